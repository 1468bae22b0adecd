/* Accums and cvars. */
#include "analysis/lint/lint.h"

#include <string.h>

/* All bits for an instruction that does not say which cell. */
static uint64_t bit_of_cell(const ets_instruction *instruction) {
    int index = instruction->scope == ETS_CVAR ? 0 : (int)instruction->operands[0].integer;
    return ets_has_cell(instruction) ? UINT64_C(1) << (instruction->scope * ETS_ACCUM_COUNT + index)
                                     : UINT64_MAX;
}

bool ets_tests_stay_the_same(const ets_checker *checker, int first, int last) {
    uint64_t written = 0;
    uint64_t tested = 0;
    for (int at = first; at <= last; at++) {
        const ets_instruction *instruction = ets_code_of(checker, at);
        written |= ets_writes(instruction, ETS_CELL) ? bit_of_cell(instruction) : 0;
        tested |= ets_has_trait(instruction, ETS_TESTS) ? bit_of_cell(instruction) : 0;
        if (!ets_is_inline(instruction) && ets_may_abort(instruction)) {
            return false; /* it goes by more than its cell */
        }
    }
    return (written & tested) == 0;
}

/* Whether a test does anything to a cell that holds 0. */
static bool acts_on_zero(const ets_instruction *instruction) {
    int32_t value = instruction->operands[1].integer;
    switch (instruction->op) {
    case ETS_OP_ABORT_IF_LESS:
        return value > 0;
    case ETS_OP_ABORT_IF_GREATER:
        return value < 0;
    case ETS_OP_ABORT_IF_UNEQUAL:
        return value != 0;
    case ETS_OP_ABORT_IF_BIT:
        return false;
    case ETS_OP_ABORT_IF_NO_BIT:
        return true;
    default:
        return value == 0;
    }
}

/* A bit for each accum of the scope that these statements write. A line that is at fault already
 * may have been meant to. */
static unsigned written_by(const ets_checker *checker, int first, int end, ets_scope scope) {
    unsigned written = 0;
    for (int i = first; i < end; i++) {
        const ets_instruction *instruction = ets_code_of(checker, i);
        uint32_t index = (uint32_t)instruction->operands[0].integer;
        bool writes = ets_writes(instruction, ETS_CELL);
        if (ets_has_trait(instruction, ETS_IS_DECLARED) || !checker->tree->statements[i].action ||
            (writes && !ets_has_cell(instruction))) {
            return ~0U;
        }
        if ((instruction->op == ETS_OP_TRAP || (writes && instruction->scope == scope)) &&
            index < ETS_ACCUM_COUNT) {
            written |= 1U << index;
        }
    }
    return written;
}

/* The accums that the comments in a span would write: switches that an admin may turn on. */
static unsigned written_in_comments(const ets_checker *checker, ets_span span, ets_scope scope) {
    const ets_tree *tree = checker->tree;
    const char *word = scope == ETS_OWN_ACCUM ? "accum" : "globalaccum";
    int first = 0;
    for (int end = tree->comment_count; first < end;) {
        int middle = (first + end) / 2;
        *(tree->comments[middle].start < span.start ? &first : &end) =
            middle + (tree->comments[middle].start < span.start);
    }
    unsigned written = 0;
    for (int i = first; i < tree->comment_count && tree->comments[i].start < span.end; i++) {
        for (const char *at = tree->text + tree->comments[i].start;
             at < tree->text + tree->comments[i].end; at++) {
            if (!strchr("/* \t\n", *at) || !ets_name_begins(at + 1, word)) {
                continue;
            }
            const char *index = at + 1 + strlen(word) + strspn(at + 1 + strlen(word), " \t");
            const char *command =
                *index >= '0' && *index <= '9' ? index + 1 + strspn(index + 1, " \t") : "";
            if (ets_name_begins(command, "set") || ets_name_begins(command, "inc") ||
                ets_name_begins(command, "bitset") || ets_name_begins(command, "random")) {
                written |= 1U << (*index - '0');
            }
        }
    }
    return written;
}

/* ---- Values that never come --- */

typedef struct {
    uint32_t of_accum[ETS_ACCUM_COUNT]; /* the bits that any line can set */
} settable_bits;

static settable_bits bits_set_by(const ets_checker *checker, int first, int end, ets_scope scope,
                                 unsigned in_comments) {
    settable_bits bits = {0};
    for (int index = 0; index < ETS_ACCUM_COUNT; index++) {
        bits.of_accum[index] = in_comments >> index & 1 ? UINT32_MAX : 0;
    }
    for (int i = first; i < end; i++) {
        const ets_instruction *at = ets_code_of(checker, i);
        uint32_t index = (uint32_t)at->operands[0].integer;
        if (index < ETS_ACCUM_COUNT &&
            (at->op == ETS_OP_TRAP ||
             (ets_writes(at, ETS_CELL) && ets_has_cell(at) && at->scope == scope))) {
            bits.of_accum[index] |= ets_bits_set_by(at);
        }
    }
    return bits;
}

/* Scripts keep tests that are left over, so this is only for one that bars the way to an ending. */
static void check_awaited_value(ets_checker *checker, int statement, uint32_t settable) {
    const ets_instruction *at = ets_code_of(checker, statement);
    const ets_statement *line = &checker->tree->statements[statement];
    int callee = checker->callees[statement];
    bool bars =
        at->op == ETS_OP_TRIGGER_IF_EQUAL
            ? callee != ETS_NONE && ets_decides_round(checker, &checker->tree->handlers[callee])
            : at->op == ETS_OP_ABORT_IF_NO_BIT || at->op == ETS_OP_ABORT_IF_UNEQUAL;
    if (!bars || !((uint32_t)at->operands[1].integer & ~settable) ||
        (at->op != ETS_OP_TRIGGER_IF_EQUAL && !ets_rest_decides_round(checker, statement))) {
        return;
    }
    const char *cell = at->scope == ETS_OWN_ACCUM ? "accum" : "globalaccum";
    ets_flag_line(checker, ETS_CODE_VALUE_NEVER_SET, statement, 2,
                  at->op == ETS_OP_ABORT_IF_NO_BIT ? "no line sets bit %.20s of %s %d"
                                                   : "no line can give the value %.20s to %s %d",
                  line->arguments[2].text, cell, (int)at->operands[0].integer)
        ->effect = "the ending behind this test never comes";
}

/* ---- Lines --- */

static void flag_never_written(ets_checker *checker, int statement, unsigned written_globally) {
    const ets_instruction *instruction = ets_code_of(checker, statement);
    int index = (int)instruction->operands[0].integer;
    const char *block = checker->tree->blocks[ets_block_of(checker, statement)].name;
    bool own = instruction->scope == ETS_OWN_ACCUM;
    const char *cell =
        own ? ets_arena_format(&checker->scratch, "block '%.60s' never writes its accum %d", block,
                               index)
            : ets_arena_format(&checker->scratch, "nothing writes globalaccum %d", index);
    const char *verb = ets_is_trigger(instruction)  ? "triggers"
                       : ets_may_abort(instruction) ? "aborts"
                                                    : "waits";
    ets_draft *draft =
        ets_flag_line(checker, ETS_CODE_ACCUM_NEVER_WRITTEN, statement, ETS_NONE,
                      "%s, so it is always 0 and this line %s %s%s", cell,
                      acts_on_zero(instruction) ? "always" : "never", verb,
                      own && (written_globally >> index & 1U) ? "; should it be globalaccum?" : "");
    draft->cause = cell;
}

bool ets_is_server_cvar(const char *name) {
    static const char *const prefixes[] = {"g_",     "sv_",    "com_",  "fs_",   "net_",
                                           "pmove_", "match_", "team_", "vote_", "b_"};
    for (size_t i = 0; i < ETS_COUNT_OF(prefixes); i++) {
        if (ets_name_begins(name, prefixes[i])) {
            return true;
        }
    }
    return ets_word_index("timelimit gamestate mapname nextmap developer dedicated rconpassword",
                          name) != ETS_NONE;
}

static void check_cvar(ets_checker *checker, int statement) {
    const ets_instruction *instruction = ets_code_of(checker, statement);
    const ets_argument *arguments = checker->tree->statements[statement].arguments;
    int32_t amount = instruction->operands[1].integer;
    if (instruction->op == ETS_OP_NOTHING) {
        ets_flag_line(
            checker, ETS_CODE_CVAR_NO_EFFECT, statement, 1,
            "'cvar ... %s' does nothing: the game never stores the new value; use a globalaccum",
            arguments[1].text)
            ->cause = "";
    } else if (instruction->op != ETS_OP_BUMP_CVAR) {
        if (ets_writes(instruction, ETS_CELL) && arguments->kind == ETS_ARG_CVAR &&
            ets_is_server_cvar(arguments[0].text)) {
            ets_flag_line(checker, ETS_CODE_WRITES_SERVER_CVAR, statement, ETS_NONE,
                          "this changes the server's own setting '%.60s'", arguments[0].text);
        }
    } else if (ets_is_server_cvar(arguments[0].text)) {
        const char *by = ets_arena_format(&checker->scratch, ", and by 1, not %d", (int)amount);
        ets_draft *draft = ets_flag_line(checker, ETS_CODE_WRITES_SERVER_CVAR, statement, ETS_NONE,
                                         "this changes the server's own setting '%.60s'%s",
                                         arguments[0].text, amount == 1 ? "" : by);
        bool is_time_bonus = amount == 1 && instruction->operands[0].integer == ETS_CVAR_TIMELIMIT;
        ets_set_severity(draft, is_time_bonus ? ETS_NOTE : ETS_WARNING);
    } else if (amount != 1) {
        ets_flag_line(checker, ETS_CODE_CVAR_NO_EFFECT, statement, 2,
                      "'cvar ... inc' always adds 1, not %d", (int)amount);
    }
}

static void check_bounds(ets_checker *checker, int statement) {
    const ets_instruction *instruction = ets_code_of(checker, statement);
    const ets_statement *line = &checker->tree->statements[statement];
    if (ets_bits_of(instruction) != UINT32_MAX) {
        uint32_t bit = (uint32_t)ets_integer_of(line->arguments[2].text);
        if (bit > 31) {
            ets_flag_line(checker, ETS_CODE_BIT_OUT_OF_RANGE, statement, 2,
                          "an accum has the bits 0 to 31; most servers read %.20s as bit %d",
                          line->arguments[2].text, (int)(bit % 32));
        }
    }
    const ets_dialect_row *rules = &ets_dialects[checker->tree->dialect];
    if (instruction->scope == ETS_GLOBAL_ACCUM &&
        instruction->operands[0].integer >= rules->global_accums) {
        ets_flag_line(
            checker, ETS_CODE_STRAY_WRITE, statement, ETS_NONE,
            "%s has only the global accums 0 to %d; number %d uses the memory of other data",
            rules->facts.title, rules->global_accums - 1, (int)instruction->operands[0].integer);
    }
}

typedef struct {
    unsigned written; /* a bit for each accum */
    settable_bits bits;
} scope_facts;

static scope_facts study_scope(const ets_checker *checker, int first, int end, ets_span span,
                               ets_scope scope) {
    unsigned written = written_by(checker, first, end, scope);
    unsigned vague = written == ~0U ? written : written_in_comments(checker, span, scope);
    return (scope_facts){written | vague, bits_set_by(checker, first, end, scope, vague)};
}

static void check_block(ets_checker *checker, const ets_block *block, scope_facts globals) {
    const ets_handler *handlers = &checker->tree->handlers[block->first_handler];
    int first = handlers->first_statement;
    int end = ets_end_of(&handlers[block->handler_count - 1]);
    const scope_facts scopes[] = {
        [ETS_OWN_ACCUM] = study_scope(checker, first, end, block->span, ETS_OWN_ACCUM),
        [ETS_GLOBAL_ACCUM] = globals,
    };
    for (int i = first; i < end; i++) {
        const ets_instruction *instruction = ets_code_of(checker, i);
        int32_t index = instruction->operands[0].integer;
        if (instruction->op == ETS_OP_TRAP) {
            continue;
        }
        check_bounds(checker, i);
        if (instruction->scope == ETS_CVAR) {
            check_cvar(checker, i);
        } else if (!ets_has_trait(instruction, ETS_TESTS)) {
            continue;
        } else if (scopes[instruction->scope].written >> index & 1U) {
            check_awaited_value(checker, i, scopes[instruction->scope].bits.of_accum[index]);
        } else {
            flag_never_written(checker, i, globals.written);
        }
    }
}

void ets_lint_cells(ets_checker *checker) {
    const ets_tree *tree = checker->tree;
    scope_facts globals = study_scope(checker, 0, tree->statement_count,
                                      (ets_span){0, (uint32_t)tree->length}, ETS_GLOBAL_ACCUM);
    for (int i = 0; i < tree->block_count; i++) {
        if (tree->blocks[i].handler_count > 0) {
            check_block(checker, &tree->blocks[i], globals);
        }
    }
}
