/* accum, globalaccum and cvar: one set of commands on three kinds of cell. */
#include "lang/actions.h"

#include <string.h>

typedef struct {
    const char *name;
    size_t length; /* many names begin alike */
    ets_opcode op;
    ets_opcode cvar_op; /* the game computes a cvar's new value, and stores it only for `inc` */
} command;

#define NAMED(name) name, sizeof(name) - 1
static const command commands[] = {
    {NAMED("set"), ETS_OP_SET, ETS_OP_NOTHING},
    {NAMED("inc"), ETS_OP_ADD, ETS_OP_BUMP_CVAR},
    {NAMED("trigger_if_equal"), ETS_OP_TRIGGER_IF_EQUAL, ETS_OP_TRIGGER_IF_EQUAL},
    {NAMED("bitset"), ETS_OP_SET_BIT, ETS_OP_NOTHING},
    {NAMED("bitreset"), ETS_OP_CLEAR_BIT, ETS_OP_NOTHING},
    {NAMED("abort_if_bitset"), ETS_OP_ABORT_IF_BIT, ETS_OP_ABORT_IF_BIT},
    {NAMED("abort_if_not_bitset"), ETS_OP_ABORT_IF_NO_BIT, ETS_OP_ABORT_IF_NO_BIT},
    {NAMED("abort_if_equal"), ETS_OP_ABORT_IF_EQUAL, ETS_OP_ABORT_IF_EQUAL},
    {NAMED("abort_if_not_equal"), ETS_OP_ABORT_IF_UNEQUAL, ETS_OP_ABORT_IF_UNEQUAL},
    {NAMED("abort_if_not_equals"), ETS_OP_ABORT_IF_UNEQUAL, ETS_OP_ABORT_IF_UNEQUAL},
    {NAMED("abort_if_less_than"), ETS_OP_ABORT_IF_LESS, ETS_OP_ABORT_IF_LESS},
    {NAMED("abort_if_greater_than"), ETS_OP_ABORT_IF_GREATER, ETS_OP_ABORT_IF_GREATER},
    {NAMED("wait_while_equal"), ETS_OP_WAIT_WHILE_EQUAL, ETS_OP_WAIT_WHILE_EQUAL},
    {NAMED("random"), ETS_OP_RANDOM, ETS_OP_NOTHING},
    {NAMED("set_to_dynamitecount"), ETS_OP_COUNT_DYNAMITE, ETS_OP_TRAP},
};

/* With ETS_HAS_ARITHMETIC. Each may end in _accum or _globalaccum, and then takes an index. */
typedef struct {
    const char *name;
    ets_operation operation;
    bool is_new; /* even without such an ending */
} calculation;

static const calculation calculations[] = {
    {"set", ETS_ASSIGN},
    {"inc", ETS_PLUS},
    {"dec", ETS_MINUS, true},
    {"mul", ETS_TIMES, true},
    {"div", ETS_DIVIDED_BY, true},
    {"random", ETS_DRAW_BELOW},
    {"abort_if_equal", ETS_IS_EQUAL},
    {"abort_if_not_equal", ETS_IS_UNEQUAL},
    {"abort_if_not_equals", ETS_IS_UNEQUAL},
    {"abort_if_less_than", ETS_IS_LESS},
    {"abort_if_greater_than", ETS_IS_GREATER},
};

static const ets_parameter number = {"NUMBER", ETS_ARG_INTEGER};

const ets_parameter ets_accum_indexes[] = {
    [ETS_OWN_ACCUM] = {"INDEX", ETS_ARG_ACCUM, false, 0, ETS_ACCUM_COUNT - 1},
    [ETS_GLOBAL_ACCUM] = {"INDEX", ETS_ARG_GLOBAL_ACCUM, false, 0, ETS_ACCUM_COUNT - 1},
};

const char *ets_accum_command_at(size_t index) {
    return index < ETS_COUNT_OF(commands) ? commands[index].name : NULL;
}

static bool is_offered(const command *candidate, ets_scope scope) {
    return candidate->op != ETS_OP_COUNT_DYNAMITE || scope == ETS_OWN_ACCUM;
}

static const command *find_command(ets_line *line, ets_scope scope) {
    const char *word = line->arguments[1].text;
    if (scope == ETS_CVAR && ets_same_name(word, "abort_if_equals")) {
        word = "abort_if_equal";
    }
    const command *end = commands + ETS_COUNT_OF(commands);
    size_t length = strlen(word);
    for (const command *candidate = commands; candidate < end; candidate++) {
        if (candidate->length == length && ets_same_name(candidate->name, word) &&
            is_offered(candidate, scope)) {
            return candidate;
        }
    }
    ets_nearest nearest = {.word = word};
    for (const command *candidate = commands; candidate < end; candidate++) {
        ets_nearest_offer(&nearest, is_offered(candidate, scope) ? candidate->name : NULL);
    }
    /* By their letters these are nearest to their opposites. */
    if (ets_word_index("abort_if_unequal abort_if_inequal abort_if_nequal abort_if_!equal", word) !=
        ETS_NONE) {
        nearest = (ets_nearest){word, "abort_if_not_equal", 1, .has_rival = true};
    } else if (ets_word_index("abort_if_bitreset abort_if_bitunset", word) != ETS_NONE) {
        nearest = (ets_nearest){word, "abort_if_not_bitset", 1, .has_rival = true};
    }
    bool is_dec = ets_same_name(word, "dec");
    ets_fail(line, ETS_CODE_BAD_ARGUMENT, 1, "%s has no command '%.40s'%s",
             line->statement->action->name, word, is_dec ? ": write 'inc -1' to count down" : "");
    if (!is_dec) {
        ets_suggest(line->compiler, line->fault, line->arguments[1].span, nearest);
    }
    return NULL;
}

static void read_trigger(ets_line *line) {
    static const ets_parameter name = {"NAME", ETS_ARG_SCRIPT_NAME};
    static const ets_parameter trigger = {"TRIGGER", ETS_ARG_TRIGGER_NAME};
    ets_take(line, &name);
    ets_take(line, &trigger);
    if (line->fault != ETS_NONE) {
        line->instruction->flags |= ETS_TRAP_NEEDS_EQUAL;
        return;
    }
    line->instruction->operands[ETS_NAME_OPERAND].integer = ets_short_name(line, 3);
    line->instruction->operands[ETS_TRIGGER_OPERAND].integer = ets_short_name(line, 4);
}

static void calculate(ets_instruction *instruction, ets_operation operation) {
    bool compares = operation == ETS_IS_EQUAL || operation == ETS_IS_UNEQUAL ||
                    operation == ETS_IS_LESS || operation == ETS_IS_GREATER;
    instruction->op = compares ? ETS_OP_COMPARE : ETS_OP_COMPUTE;
    instruction->operands[2].integer = (int32_t)operation;
}

/* False if the command is not one of these. */
static bool read_calculation(ets_line *line) {
    ets_instruction *instruction = line->instruction;
    const char *word = line->arguments[1].text;
    if (ets_same_name(word, "set_to_playingclients")) {
        calculate(instruction, ETS_COUNT_PLAYERS);
        return true;
    }
    for (size_t i = 0; i < ETS_COUNT_OF(calculations); i++) {
        const calculation *each = &calculations[i];
        const char *ending = ets_name_begins(word, each->name) ? word + strlen(each->name) : NULL;
        int scope = ending && *ending ? ets_word_index("_accum _globalaccum", ending) : ETS_NONE;
        if (scope != ETS_NONE || (ending && !*ending && each->is_new)) {
            calculate(instruction, each->operation);
            instruction->operands[1] =
                ets_take(line, scope == ETS_NONE ? &number : &ets_accum_indexes[scope]);
            instruction->operands[3].integer = scope;
            instruction->flags |= scope == ETS_NONE ? 0 : ETS_OPERAND_IS_CELL;
            return true;
        }
    }
    return false;
}

static ets_opcode cvar_op_of(const ets_line *line, const command *found) {
    unsigned traits = ets_rules_of(line)->traits;
    return traits & ETS_STORES_CVARS                                  ? found->op
           : (traits & ETS_PROTECTS_CVARS) && found->op == ETS_OP_ADD ? ETS_OP_NOTHING
                                                                      : found->cvar_op;
}

static void read_command(ets_line *line, ets_scope scope) {
    static const ets_parameter objective = {"TARGETNAME", ETS_ARG_TARGET_NAME};
    ets_instruction *instruction = line->instruction;
    if (scope != ETS_CVAR && (ets_rules_of(line)->traits & ETS_HAS_ARITHMETIC) &&
        read_calculation(line)) {
        instruction->scope = (uint8_t)scope;
        return;
    }
    const command *found = find_command(line, scope);
    if (!found) {
        return;
    }
    instruction->scope = (uint8_t)scope;
    instruction->op = (uint8_t)(scope == ETS_CVAR ? cvar_op_of(line, found) : found->op);
    int32_t *value = &instruction->operands[1].integer;
    *value = ets_take(line, found->op == ETS_OP_COUNT_DYNAMITE ? &objective : &number).integer;
    if (line->fault != ETS_NONE) {
        return;
    }
    if (ets_opcodes[found->op].operands[1] == 'm') {
        *value = (int32_t)(UINT32_C(1) << ((uint32_t)*value % 32)); /* as x86 shifts */
    } else if (found->op == ETS_OP_RANDOM && *value == 0) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 2, "random needs a number other than 0");
    } else if (found->op == ETS_OP_TRIGGER_IF_EQUAL) {
        read_trigger(line);
    }
}

void ets_refine_accum(ets_line *line) {
    read_command(line, ETS_OWN_ACCUM);
}

static void check_index(ets_line *line) {
    const ets_dialect_row *rules = ets_rules_of(line);
    if (line->instruction->operands[0].integer >= rules->global_accums) {
        ets_fail(line, ETS_CODE_BAD_ACCUM_INDEX, 0, "%s can use only the accums 0 to %d here",
                 rules->facts.title, rules->global_accums - 1);
    }
}

void ets_refine_globalaccum(ets_line *line) {
    if (!(ets_rules_of(line)->traits & ETS_OVERLAYS_GLOBAL_ACCUMS)) {
        check_index(line);
    }
    read_command(line, ETS_GLOBAL_ACCUM);
}

/* The operand holds the cvar's symbol until the linker numbers the cvars. */
void ets_refine_cvar(ets_line *line) {
    line->instruction->operands[0].integer = ets_short_name(line, 0);
    read_command(line, ETS_CVAR);
    const char *name = line->arguments[0].text;
    ets_opcode op = line->instruction->op;
    if (ets_same_name(name, "timelimit") && (op == ETS_OP_SET || op == ETS_OP_ADD)) {
        calculate(line->instruction,
                  op == ETS_OP_SET ? ETS_ASSIGN : ETS_PLUS); /* it moves the clock */
    }
    if (op == ETS_OP_BUMP_CVAR && ets_word_index("fs_basepath fs_homepath", name) != ETS_NONE) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 0, "a script may not change '%s'", name);
    }
}

void ets_refine_print_cell(ets_line *line) {
    bool global = line->arguments[0].kind == ETS_ARG_GLOBAL_ACCUM;
    line->instruction->scope = global ? ETS_GLOBAL_ACCUM : ETS_OWN_ACCUM;
    check_index(line);
}

void ets_refine_debug_level(ets_line *line) {
    ets_instruction *instruction = line->instruction;
    instruction->scope = ETS_CVAR;
    instruction->operands[1] = instruction->operands[0];
    instruction->operands[0].integer = ets_intern(line->compiler, "g_scriptDebugLevel");
}
