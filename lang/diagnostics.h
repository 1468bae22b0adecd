/* Diagnostics have stable codes that users see. errors.def has a row for each of the compiler's
 * and the VM's, and the checker adds its own:
 *
 *   CODE(ID, name, usual severity, summary, explanation, example, its map, its dialect)
 *
 * The VM names the codes of its faults as text, since it does not know this table. */
#ifndef LANG_DIAGNOSTICS_H
#define LANG_DIAGNOSTICS_H

#include "vm/format/arena.h"
#include "vm/format/failures.h"

typedef int ets_code;
enum {
#define CODE(id, ...) ETS_CODE_##id,
#include "lang/errors.def"
#undef CODE
    ETS_ERROR_CODE_COUNT
};

static inline ets_failure ets_failure_at(ets_when when) {
    return when == ETS_WHEN_NEVER ? ETS_NO_FAILURE : when == ETS_WHEN_RUN ? ETS_STOPS : ETS_NO_LOAD;
}

#define ETS_SUGGESTION "did you mean '%s'?"

#endif
