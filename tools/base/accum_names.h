/* Accums have only numbers, so mappers say in comments what they are for. This reads those. */
#ifndef TOOLS_BASE_ACCUM_NAMES_H
#define TOOLS_BASE_ACCUM_NAMES_H

#include "etscript.h"

/* A few words on an accum, to be freed; or NULL. `block` is ETS_NONE for a global accum, and `bit`
 * for the whole accum. They come from a legend such as "accum 3: track position", or else from the
 * comment of a line that sets it. One that is only about that line's value reads "0 = closed".
 * Like the script's text, they need not be UTF-8. */
char *accum_name(const ets_script *script, int block, int index, int bit);

#endif
