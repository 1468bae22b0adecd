/* The findings that a team knows of, and does not want to hear again. A finding is told by what
 * stands at its place, and not by its line number or its wording: see docs/check.md. */
#ifndef TOOLS_LOAD_BASELINE_H
#define TOOLS_LOAD_BASELINE_H

#include "tools/load/loaded_map.h"

typedef struct baseline baseline;

/* For the findings of `command`. Either path may be NULL, and so is the result if both are. */
bool baseline_open(baseline **opened, const char *command, const char *to_read,
                   const char *to_write, diagnostic_list *errors);
void baseline_close(baseline **self);

/* Notes a finding, and says whether it is known. Each entry stands for one finding. `self` and
 * `loaded` may be NULL. So may `subject`, unless the place is not enough to tell it from others.
 * Threads may call it at once. */
bool baseline_knows(baseline *self, const loaded_map *loaded, const diagnostic *found,
                    const char *subject);

/* What its entry would say of it, but for its file; to be freed. */
char *identity_of_finding(const loaded_map *loaded, const diagnostic *found, const char *subject);

/* The file to write: all that was noted, and what it has for other commands. Returns how many
 * findings were noted. */
size_t baseline_write(baseline *self, text_buffer *file);

bool is_baseline(const text_buffer *file);

#endif
