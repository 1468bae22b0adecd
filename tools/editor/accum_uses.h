/* Who writes an accum and each of its bits, and who tests them. */
#ifndef TOOLS_EDITOR_ACCUM_USES_H
#define TOOLS_EDITOR_ACCUM_USES_H

#include "tools/editor/place.h"

/* A few lines of text, to be freed; or NULL if the word at the place is no accum. */
char *describe_accum_at(const ets_script *script, const tree_place *place);

#endif
