/* Turns a statement into an instruction, by its action's row. The game checks arguments only when a
 * line runs, so a line that would stop the server becomes a trap, with a diagnostic. */
#include "lang/actions.h"
#include "lang/vocabulary.h"
#include "vm/format/numbers.h"

#include <string.h>

void ets_fail(ets_line *line, ets_code code, int argument, const char *what, ...) {
    if (line->fault != ETS_NONE) {
        return;
    }
    ets_compiler *compiler = line->compiler;
    va_list arguments;
    va_start(arguments, what);
    const char *text =
        ets_is_flooded(compiler) ? "" : ets_arena_vformat(&compiler->scratch, what, arguments);
    va_end(arguments);
    ets_span span = argument == ETS_NONE ? line->statement->span : line->arguments[argument].span;
    bool is_at_load = ets_is_listed(ets_rules_of(line)->checked_at_load, line->statement->action);
    line->fault = ets_report(compiler, code, is_at_load ? ETS_WHEN_READ : ETS_WHEN_RUN, line->block,
                             span, "%s", text);
    if (is_at_load && compiler->block_faults.items[line->block] == ETS_NONE) {
        compiler->block_faults.items[line->block] = line->fault;
    }
}

ets_symbol ets_short_name(ets_line *line, int index) {
    const char *text = line->arguments[index].text;
    if (strlen(text) > ETS_MAX_SHORT_NAME) {
        text = ets_arena_copy(line->compiler->arena, text, ETS_MAX_SHORT_NAME);
    }
    return ets_intern(line->compiler, text);
}

static void fail_out_of_range(ets_line *line, const ets_parameter *parameter) {
    int argument = line->taken - 1;
    const char *action = line->statement->action->name;
    const char *text = line->arguments[argument].text;
    bool is_index = parameter->kind == ETS_ARG_ACCUM || parameter->kind == ETS_ARG_GLOBAL_ACCUM;
    if (parameter->maximum == INT32_MAX) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, argument, "%s needs %s to be %d or more, not '%.40s'",
                 action, parameter->name, (int)parameter->minimum, text);
    } else {
        ets_fail(line, is_index ? ETS_CODE_BAD_ACCUM_INDEX : ETS_CODE_BAD_ARGUMENT, argument,
                 "%s needs %s to be from %d to %d, not '%.40s'", action, parameter->name,
                 (int)parameter->minimum, (int)parameter->maximum, text);
    }
}

static inline void check_range(ets_line *line, const ets_parameter *parameter, double value) {
    if ((parameter->minimum != 0 || parameter->maximum != 0) &&
        (value < parameter->minimum || value > parameter->maximum)) {
        fail_out_of_range(line, parameter);
    }
}

/* The keyword that `text` was most likely meant to be, or NULL. */
static const char *keyword_meant(ets_compiler *compiler, const char *words, const char *text) {
    /* By its letters `visible` is nearest to its opposite. */
    static const char *const synonyms[][2] = {
        {"default", "visible show shown normal on"},
        {"invisible", "hidden hide off"},
    };
    for (size_t i = 0; i < ETS_COUNT_OF(synonyms); i++) {
        if (ets_word_index(words, synonyms[i][0]) != ETS_NONE &&
            ets_word_index(synonyms[i][1], text) != ETS_NONE) {
            return synonyms[i][0];
        }
    }
    return ets_is_flooded(compiler) ? NULL : ets_nearest_in(compiler->arena, words, text);
}

static int32_t read_keyword(ets_line *line, const ets_parameter *parameter, const char *text) {
    int index = ets_word_index(parameter->words, text);
    if (index != ETS_NONE || line->fault != ETS_NONE) {
        return index;
    }
    const char *meant = keyword_meant(line->compiler, parameter->words, text);
    ets_fail(line, ETS_CODE_BAD_ARGUMENT, line->taken - 1, "%s does not know the %s '%.40s'%s%s",
             line->statement->action->name, parameter->name, text,
             meant ? "" : "; use one of: ", meant ? "" : parameter->words);
    ets_suggest(
        line->compiler, line->fault, line->arguments[line->taken - 1].span,
        (ets_nearest){text, meant, 1, .has_rival = meant && ets_lower(*text) != ets_lower(*meant)});
    return ETS_NONE;
}

/* The game's own actions cut some kinds of name short first. */
static bool is_whole_name(const ets_line *line, ets_argument_kind kind) {
    return ets_is_among(kind, ETS_ENTITY_NAMES) ||
           (ets_is_among(kind, ETS_KIND(SCRIPT_NAME) | ETS_KIND(SPAWN_POINT)) &&
            line->instruction->op == ETS_OP_HOST);
}

__attribute__((always_inline)) static inline ets_operand take(ets_line *line,
                                                              const ets_parameter *parameter) {
    ets_operand operand = {0};
    if (line->taken == line->count) {
        if (!parameter->optional) {
            ets_fail(line, ETS_CODE_MISSING_ARGUMENT, ETS_NONE, "%s is missing its argument %s",
                     line->statement->action->name, parameter->name);
        }
        return operand;
    }
    ets_argument *argument = &line->arguments[line->taken++];
    argument->kind = parameter->kind;
    if (parameter->kind == ETS_ARG_REAL) {
        operand.real = argument->real = ets_real_of(argument->text);
        check_range(line, parameter, operand.real);
    } else if (ets_is_among(parameter->kind, ETS_NUMBERS)) {
        operand.integer = argument->integer =
            ets_integer_in(line->compiler->dialect, argument->text);
        check_range(line, parameter, operand.integer);
    } else if (parameter->kind == ETS_ARG_KEYWORD) {
        operand.integer = argument->integer =
            parameter->words ? read_keyword(line, parameter, argument->text) : 0;
    } else if (is_whole_name(line, parameter->kind)) {
        operand.integer = ets_intern(line->compiler, argument->text);
    }
    return operand;
}

ets_operand ets_take(ets_line *line, const ets_parameter *parameter) {
    return take(line, parameter);
}

/* An optional parameter yields to the required ones after it, as in `tracker [INDEX] set 1`. */
static bool is_left_out(const ets_line *line, const ets_parameter *parameters, int index) {
    int required = 0;
    for (int i = index; i < ETS_MAX_PARAMETERS && parameters[i].name; i++) {
        required += !parameters[i].optional;
    }
    return line->count - line->taken <= required;
}

static bool has_word_to_abort(const ets_parameter *parameter) {
    return parameter->words &&
           (ets_name_begins(parameter->words, "abort") || strstr(parameter->words, " abort"));
}

/* Leaves it to draws whether a declared action does what it may do. */
static void refine_declared(ets_line *line) {
    const ets_action *action = line->statement->action;
    unsigned may = action->traits & (ETS_MAY_ABORT | ETS_MAY_DELAY);
    bool needs_word = false;
    bool has_word = false;
    ets_symbol used = ETS_NO_SYMBOL;
    for (int i = 0; i < ETS_MAX_PARAMETERS; i++) {
        needs_word |= has_word_to_abort(&action->parameters[i]);
    }
    for (int i = 0; i < line->count; i++) {
        const ets_argument *at = &line->arguments[i];
        has_word |= at->kind == ETS_ARG_KEYWORD && ets_name_begins(at->text, "abort");
        if (at->kind == ETS_ARG_TARGET_NAME && (action->traits & ETS_MAY_USE) && !used) {
            used = ets_intern(line->compiler, at->text);
        }
    }
    may &= needs_word && !has_word ? ~(unsigned)ETS_MAY_ABORT : ~0U;
    if (may || used) {
        line->instruction->op = used ? ETS_OP_UNSURE_USE : ETS_OP_UNSURE;
        line->instruction->operands[0].integer = used;
        line->instruction->operands[1].integer = (int32_t)may;
    }
}

static void lower_statement(ets_compiler *compiler, int block, int index,
                            ets_instruction *instruction) {
    const ets_statement *statement = &compiler->statements.items[index];
    *instruction = (ets_instruction){
        .op = ETS_OP_NOTHING, .link = ETS_NONE, .statement = index, .handler = statement->handler};
    if (!statement->action /* its block does not load */ ||
        ets_is_listed(ets_dialects[compiler->dialect].idle_actions, statement->action)) {
        return;
    }
    ets_line line = {
        .compiler = compiler,
        .statement = statement,
        .arguments = (ets_argument *)statement->arguments,
        .count = statement->argument_count,
        .block = block,
        .instruction = instruction,
        .fault = ETS_NONE,
    };
    const ets_action_row *row = ets_row_of(compiler->script, statement->action);
    instruction->op = (uint8_t)(row ? row->op : ETS_OP_HOST);
    /* A move without any argument is a thing of its own, and lacks nothing. */
    if (line.count == 0 && ets_starts_move(instruction)) {
        instruction->op = ETS_OP_FINISH_MOVE;
        return;
    }
    const ets_parameter *parameters = statement->action->parameters;
    for (int i = 0; i < ETS_MAX_PARAMETERS && parameters[i].name; i++) {
        bool left_out = parameters[i].optional && is_left_out(&line, parameters, i);
        ets_operand operand = left_out ? (ets_operand){0} : take(&line, &parameters[i]);
        if (i < ETS_OPERAND_COUNT) {
            instruction->operands[i] = operand;
        }
    }
    if (row && row->refine && line.fault == ETS_NONE) {
        row->refine(&line);
    } else if (!row && line.fault == ETS_NONE) {
        refine_declared(&line);
    }
    if (line.fault != ETS_NONE) {
        unsigned traits = row ? ets_opcodes[row->op].traits : 0;
        instruction->flags |= traits & ETS_STARTS_MOVE ? ETS_TRAP_IS_MOVE : 0;
        instruction->flags |= traits & ETS_IS_WAIT ? ETS_TRAP_IS_WAIT : 0;
        instruction->op = ETS_OP_TRAP;
        instruction->link = line.fault;
    }
}

/* Where the last statement of this text is noted, unless another has taken the place. */
static int32_t *place_of(ets_compiler *compiler, const char *text, uint32_t length) {
    uint64_t middle = 0;
    uint64_t last = 0;
    if (length >= sizeof last) {
        memcpy(&middle, text + (length - sizeof middle) / 2, sizeof middle);
        memcpy(&last, text + length - sizeof last, sizeof last);
    }
    uint64_t mixed = (middle * 31 + last + length) * UINT64_C(0x9E3779B97F4A7C15);
    return &compiler->known_lines[mixed >> (64 - ETS_KNOWN_LINE_BITS)];
}

/* The event of its handler is all that lowering asks of a statement's surroundings. */
static bool come_to_the_same(const ets_compiler *compiler, const ets_statement *a,
                             const ets_statement *b) {
    const char *text = compiler->script->tree.text;
    const ets_handler *handlers = compiler->handlers.items;
    uint32_t length = a->span.end - a->span.start;
    return b->span.end - b->span.start == length &&
           memcmp(text + a->span.start, text + b->span.start, length) == 0 &&
           handlers[a->handler].event == handlers[b->handler].event;
}

static void copy_values(const ets_statement *to, const ets_statement *from) {
    ets_argument *arguments = (ets_argument *)to->arguments;
    for (int i = 0, count = to->argument_count; i < count; i++) {
        arguments[i].kind = from->arguments[i].kind;
        arguments[i].integer = from->arguments[i].integer;
    }
}

/* Scripts have the same lines again and again, so one that is sound is lowered only once. */
void ets_lower_handler(ets_compiler *compiler, const ets_handler *handler, ets_instruction *code) {
    const ets_statement *statements = compiler->statements.items;
    int end = handler->first_statement + handler->statement_count;
    for (int index = handler->first_statement; index < end; index++, code++) {
        const ets_statement *statement = &statements[index];
        int32_t *known = place_of(compiler, compiler->script->tree.text + statement->span.start,
                                  statement->span.end - statement->span.start);
        if (*known && come_to_the_same(compiler, statement, &statements[*known - 1])) {
            *code = *ets_instruction_of(compiler->script, *known - 1);
            code->statement = index;
            code->handler = statement->handler;
            copy_values(statement, &statements[*known - 1]);
            continue;
        }
        int bodies = compiler->bodies.count;
        lower_statement(compiler, handler->block, index, code);
        if (code->op != ETS_OP_TRAP && compiler->bodies.count == bodies) {
            *known = index + 1;
        }
    }
}
