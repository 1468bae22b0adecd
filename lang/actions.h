/* The table of actions, and the functions that its rows name. */
#ifndef LANG_ACTIONS_H
#define LANG_ACTIONS_H

#include "lang/compiler.h"

/* One statement on its way to an instruction. */
typedef struct {
    ets_compiler *compiler;
    const ets_statement *statement;
    ets_argument *arguments;
    int count;
    int taken; /* the arguments that have been read */
    int block;
    ets_instruction *instruction;
    int fault; /* the diagnostic if the line is fatal, else ETS_NONE */
} ets_line;

typedef void ets_refiner(ets_line *line);

/* A row's parameters are read first, into the operands in order. Then its function, if it has one,
 * reads whatever else there is and may change the instruction. */
struct ets_action_row {
    ets_action action; /* first, so that a pointer to it is a pointer to the row */
    ets_opcode op;
    uint32_t effect; /* the part that it writes, where it comes to ETS_OP_EFFECT; or 0 */
    ets_refiner *refine;
};

extern const ets_action_row ets_action_rows[];
extern const size_t ets_action_row_count;

/* Writes an instruction for each of its statements, from `code` on. */
void ets_lower_handler(ets_compiler *compiler, const ets_handler *handler, ets_instruction *code);

/* Reads the next argument as a parameter. It is 0 if it is absent or fatal. */
ets_operand ets_take(ets_line *line, const ets_parameter *parameter);

/* The INDEX of an accum, by its scope. */
extern const ets_parameter ets_accum_indexes[];

static inline const ets_dialect_row *ets_rules_of(const ets_line *line) {
    return &ets_dialects[line->compiler->dialect];
}

/* The next argument's text without reading it, or "". */
static inline const char *ets_peek(const ets_line *line) {
    return line->taken < line->count ? line->arguments[line->taken].text : "";
}

/* Reads the next argument if it is this keyword. */
static inline bool ets_take_keyword(ets_line *line, const char *keyword) {
    if (!ets_same_name(ets_peek(line), keyword)) {
        return false;
    }
    line->arguments[line->taken++].kind = ETS_ARG_KEYWORD;
    return true;
}

/* The symbol of the argument at `index`, cut as the game cuts some names. */
ets_symbol ets_short_name(ets_line *line, int index);

/* Makes the line fatal, unless it is already. `what` is followed by the consequence. `argument` is
 * the one to point at, or ETS_NONE for the whole line. */
void ets_fail(ets_line *line, ets_code code, int argument, const char *what, ...) ETS_PRINTF(4, 5);

/* The refiners, which lie in refine_*.c. */
#define ACTION(name, parameters, form, opcode, refiner, ...) refiner
#define REFINE(name) ets_refiner ets_refine_##name;
#define AS_IS
#include "vm/format/actions.def"

#endif
