/* Makes the fixes that leave no doubt, in the scripts themselves. */
#ifndef TOOLS_CHECK_FIXER_H
#define TOOLS_CHECK_FIXER_H

#include "tools/load/setup.h"

/* It is told of a diagnostic once the file has its fix. */
typedef void fix_listener(const diagnostic *fixed);

/* Fixes the loose scripts that `check` finds in these paths, and returns the number of fixes. A
 * file that cannot be written stays as it is, and is named in `errors`. */
int fix_scripts(const round_setup *options, char *const *paths, int count, fix_listener *on_fixed,
                diagnostic_list *errors);

#endif
