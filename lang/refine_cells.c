/* accum, globalaccum and cvar: one set of commands on three kinds of cell. */
#include "lang/actions.h"

typedef struct {
    const char *name;
    ets_opcode op;
    ets_opcode cvar_op; /* the game computes a cvar's new value, and stores it only for `inc` */
} command;

static const command commands[] = {
    {"set", ETS_OP_SET, ETS_OP_NOTHING},
    {"inc", ETS_OP_ADD, ETS_OP_BUMP_CVAR},
    {"trigger_if_equal", ETS_OP_TRIGGER_IF_EQUAL, ETS_OP_TRIGGER_IF_EQUAL},
    {"bitset", ETS_OP_SET_BIT, ETS_OP_NOTHING},
    {"bitreset", ETS_OP_CLEAR_BIT, ETS_OP_NOTHING},
    {"abort_if_bitset", ETS_OP_ABORT_IF_BIT, ETS_OP_ABORT_IF_BIT},
    {"abort_if_not_bitset", ETS_OP_ABORT_IF_NO_BIT, ETS_OP_ABORT_IF_NO_BIT},
    {"abort_if_equal", ETS_OP_ABORT_IF_EQUAL, ETS_OP_ABORT_IF_EQUAL},
    {"abort_if_not_equal", ETS_OP_ABORT_IF_UNEQUAL, ETS_OP_ABORT_IF_UNEQUAL},
    {"abort_if_not_equals", ETS_OP_ABORT_IF_UNEQUAL, ETS_OP_ABORT_IF_UNEQUAL},
    {"abort_if_less_than", ETS_OP_ABORT_IF_LESS, ETS_OP_ABORT_IF_LESS},
    {"abort_if_greater_than", ETS_OP_ABORT_IF_GREATER, ETS_OP_ABORT_IF_GREATER},
    {"wait_while_equal", ETS_OP_WAIT_WHILE_EQUAL, ETS_OP_WAIT_WHILE_EQUAL},
    {"random", ETS_OP_RANDOM, ETS_OP_NOTHING},
    {"set_to_dynamitecount", ETS_OP_COUNT_DYNAMITE, ETS_OP_TRAP},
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
    for (const command *candidate = commands; candidate < end; candidate++) {
        if (*candidate->name == ets_lower(*word) && ets_same_name(candidate->name, word) &&
            is_offered(candidate, scope)) {
            return candidate;
        }
    }
    ets_nearest nearest = {.word = word};
    for (const command *candidate = commands; candidate < end; candidate++) {
        ets_nearest_offer(&nearest, is_offered(candidate, scope) ? candidate->name : NULL);
    }
    bool is_dec = ets_same_name(word, "dec");
    ets_fail(line, ETS_CODE_BAD_ARGUMENT, 1, "%s has no command '%.40s'%s",
             line->statement->action->name, word, is_dec ? ": write 'inc -1' to count down" : "");
    ets_suggest(line->compiler, line->fault, line->arguments[1].span, is_dec ? NULL : nearest.best);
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

static void read_command(ets_line *line, ets_scope scope) {
    static const ets_parameter number = {"NUMBER", ETS_ARG_INTEGER};
    static const ets_parameter objective = {"TARGETNAME", ETS_ARG_TARGET_NAME};
    const command *found = find_command(line, scope);
    if (!found) {
        return;
    }
    ets_instruction *instruction = line->instruction;
    instruction->scope = scope & 3;
    instruction->op = (uint8_t)(scope == ETS_CVAR ? found->cvar_op : found->op);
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

void ets_refine_globalaccum(ets_line *line) {
    read_command(line, ETS_GLOBAL_ACCUM);
}

/* The operand holds the cvar's symbol until the linker numbers the cvars. */
void ets_refine_cvar(ets_line *line) {
    line->instruction->operands[0].integer = ets_short_name(line, 0);
    read_command(line, ETS_CVAR);
    const char *name = line->arguments[0].text;
    if (line->instruction->op == ETS_OP_BUMP_CVAR &&
        ets_word_index("fs_basepath fs_homepath", name) != ETS_NONE) {
        ets_fail(line, ETS_CODE_BAD_ARGUMENT, 0, "a script may not change '%s'", name);
    }
}

void ets_refine_print_cell(ets_line *line) {
    bool global = line->arguments[0].kind == ETS_ARG_GLOBAL_ACCUM;
    line->instruction->scope = global ? ETS_GLOBAL_ACCUM : ETS_OWN_ACCUM;
    if (line->compiler->dialect == ETS_ET260 && line->instruction->operands[0].integer > 7) {
        ets_fail(line, ETS_CODE_BAD_ACCUM_INDEX, 0, "ET 2.60 prints only accums 0 to 7");
    }
}

void ets_refine_debug_level(ets_line *line) {
    ets_instruction *instruction = line->instruction;
    instruction->scope = ETS_CVAR;
    instruction->operands[1] = instruction->operands[0];
    instruction->operands[0].integer = ets_intern(line->compiler, "g_scriptDebugLevel");
}
