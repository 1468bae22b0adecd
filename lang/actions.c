/* The rows of vm/format/actions.def, as the compiler, the checks, help and completion read them. */
#include "lang/actions.h"

/* clang-format off */
#define ARG(kind, name)          {name, ETS_ARG_##kind}
#define MAYBE(kind, name)        {name, ETS_ARG_##kind, true}
#define RANGE(kind, name, a, b)  {name, ETS_ARG_##kind, false, a, b}
#define WORD(name, list)         {name, ETS_ARG_KEYWORD, .words = (list)}
#define NOT_NEGATIVE(kind, name) {name, ETS_ARG_##kind, true, 0, INT32_MAX}
#define INT(name)                ARG(INTEGER, name)
#define TEAM                     ARG(TEAM, "TEAM")
#define STRICT_TEAM              RANGE(TEAM, "TEAM", 0, 1)
#define TARGET                   ARG(TARGET_NAME, "TARGETNAME")
#define INDEX(kind)              RANGE(kind, "INDEX", 0, ETS_ACCUM_COUNT - 1)
#define COMMAND                  ARG(KEYWORD, "COMMAND")
#define NONE                     {NULL}

/* The form: the options, whether the action blocks, and the dialects that have it. */
#define PLAIN                    NULL, ETS_NEVER_BLOCKS, ETS_IN_ALL
#define OPTIONS(text)            text, ETS_NEVER_BLOCKS, ETS_IN_ALL
#define MAY_BLOCK(text)          text, ETS_MAY_BLOCK, ETS_IN_ALL
#define BLOCKS(text)             text, ETS_ALWAYS_BLOCKS, ETS_IN_ALL
#define ONLY(dialects, text)     text, ETS_NEVER_BLOCKS, dialects
#define NOT_IN(dialects, text)   text, ETS_NEVER_BLOCKS, ETS_IN_ALL_BUT(dialects)
#define CAMERA                   NULL, ETS_ALWAYS_BLOCKS, ETS_IN_ALL_BUT(ETS_IN(LEGACY) | ETS_IN(NOQUARTER) | ETS_IN(NITMOD))
#define WITH_BOTS                (ETS_IN(ET260) | ETS_IN(ETPRO))
#define WITH_BOT_GOALS           (WITH_BOTS | ETS_IN(JAYMOD))

const ets_action_row ets_action_rows[] = {
#define UNPACK(...) __VA_ARGS__
#define OP(id, ...) ETS_OP_##id, 0
#define REFINE(name) ets_refine_##name
#define AS_IS NULL
#define AS(id) ETS_OP_##id, 0
#define EFFECT(part) ETS_OP_EFFECT, part
#define ACTION(name, parameters, form, opcode, refiner, help, example, remarks) \
    {{name, {UNPACK parameters}, help, form, example, remarks}, opcode, refiner},
#include "vm/format/actions.def"
};
/* clang-format on */

const size_t ets_action_row_count = ETS_COUNT_OF(ets_action_rows);

_Static_assert(ETS_COUNT_OF(ets_action_rows) < ETS_ACTION_BUCKETS, "a bucket must stay empty");

const ets_action *ets_action_at(size_t index) {
    return index < ets_action_row_count ? &ets_action_rows[index].action : NULL;
}
