/* Diagnostics have stable codes that users see. errors.def has a row for each of the compiler's
 * and the VM's, and the checker adds its own:
 *
 *   CODE(ID, name, usual severity, summary, explanation, example, its map, its dialect)
 *
 * The VM names the codes of its faults as text, since it does not know this table. */
#ifndef LANG_DIAGNOSTICS_H
#define LANG_DIAGNOSTICS_H

#include "vm/format/arena.h"

/* What an error comes to in play. A message ends in one of these. */
#define ETS_NO_LOAD "the map does not load"
#define ETS_STOPS "the server stops when this line runs"

typedef int ets_code;
enum {
#define CODE(id, ...) ETS_CODE_##id,
#include "lang/errors.def"
#undef CODE
    ETS_ERROR_CODE_COUNT
};

/* The message with a remark, or "did you mean", put in between the fault and its consequence. */
const char *ets_with_aside(ets_arena *arena, const char *message, const char *aside);
const char *ets_with_suggestion(ets_arena *arena, const char *message, const char *word);

#endif
