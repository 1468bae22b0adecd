/* The variables by which an admin overrides a script, and the ways in which they come to nothing.
 */
#ifndef TOOLS_SERVER_OVERRIDES_H
#define TOOLS_SERVER_OVERRIDES_H

#include "tools/server/cvars.h"

/* The action writes `cvar`; while `override` is not 0, it writes that in place of its argument. */
typedef struct {
    const char *action, *cvar, *override;
} overridable;

/* By ets_setting, from the time limit to the Allies' respawn time. */
enum { OVERRIDABLE_COUNT = ETS_SETTING_ALLIES_RESPAWN + 1 };
extern const overridable OVERRIDABLES[OVERRIDABLE_COUNT];

/* Warns of each override whose action the script lacks. */
void note_unheard_overrides(const ets_script *script, const char *script_file,
                            const cvar_history *cvars, diagnostic_list *problems);

/* Warns if a name is a near miss of an override's. */
void note_misspelling(const char *name, source_place at, diagnostic_list *problems);

/* Warns that a change which was made for one map is not undone for the next, if that matters.
 * `general` is the change that would be in force without it, or NULL. */
void note_carry_over(const cvar_change *change, const cvar_change *general,
                     diagnostic_list *problems);

/* Warns of values that the game does not read as they were meant. */
void note_fractions(const cvar_history *cvars, diagnostic_list *problems);

/* Says that Lua modules are not read, if there are any. */
void note_lua_modules(const cvar_history *cvars, diagnostic_list *problems);

/* Warns of those, and of the other settings that have no effect whatever the script does. */
void note_idle_settings(const cvar_history *cvars, ets_dialect dialect, diagnostic_list *problems);

#endif
