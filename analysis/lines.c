/* What the table of opcodes says of a line: its effects, and its instruction as text. */
#include "etscript_analysis.h"
#include "lang/actions.h"
#include "lang/vocabulary.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char *at;
    size_t room;
} writer;

ETS_PRINTF(2, 3) static void put(writer *out, const char *format, ...) {
    if (out->room == 0) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->at, out->room, format, arguments);
    va_end(arguments);
    size_t length = strlen(out->at);
    out->at += length;
    out->room -= length;
}

static void put_cell(writer *out, const ets_script *script, const ets_instruction *instruction) {
    int index = instruction->operands[0].integer;
    if (instruction->scope == ETS_CVAR) {
        put(out, " cvar[%s]", script->symbols.entries[script->cvars[index]].text);
    } else {
        put(out, " %s[%d]", instruction->scope == ETS_OWN_ACCUM ? "accum" : "global", index);
    }
}

static void put_operand(writer *out, const ets_script *script, char letter, ets_operand operand) {
    if (letter == 'n' && operand.integer != ETS_NO_SYMBOL) {
        put(out, " %s", script->symbols.entries[operand.integer].text);
    } else if (letter == 'o') {
        static const char *const operations[] = {
            [ETS_ASSIGN] = "set",
            [ETS_PLUS] = "inc",
            [ETS_MINUS] = "dec",
            [ETS_TIMES] = "mul",
            [ETS_DIVIDED_BY] = "div",
            [ETS_DRAW_BELOW] = "random",
            [ETS_COUNT_PLAYERS] = "players",
            [ETS_IS_EQUAL] = "equal",
            [ETS_IS_UNEQUAL] = "unequal",
            [ETS_IS_LESS] = "less",
            [ETS_IS_GREATER] = "greater",
        };
        put(out, " %s", operations[operand.integer]);
    } else if (letter == 'i' || letter == 'x') {
        put(out, " %d", (int)operand.integer);
    } else if (letter == 'm') {
        put(out, " 0x%x", (unsigned)operand.integer);
    } else if (letter == 'r') {
        put(out, " %g", (double)operand.real);
    } else if (letter == 't') {
        put(out, " %s", operand.integer == -1 ? "nobody" : operand.integer ? "allies" : "axis");
    }
}

int ets_script_disassemble(const ets_script *script, int statement, char *buffer, size_t size) {
    const ets_instruction *instruction = ets_instruction_of(script, statement);
    writer out = {.room = size};
    out.at = buffer;
    put(&out, "%s", ets_opcodes[instruction->op].name);
    const char *letters = ets_opcodes[instruction->op].operands;
    for (int i = 0; letters[i]; i++) {
        if (letters[i] == 'c' || (i == 0 && (instruction->flags & ETS_DIRECTION_IN_CELL))) {
            put_cell(&out, script, instruction);
        } else if (letters[i] == 'x' && (instruction->flags & ETS_OPERAND_IS_CELL)) {
            ets_instruction other = ets_with_other_cell(instruction);
            put_cell(&out, script, &other);
        } else {
            put_operand(&out, script, letters[i], instruction->operands[i]);
        }
    }
    if (instruction->op == ETS_OP_TRAP) {
        put(&out, " %s", script->tree.diagnostics[instruction->link].code);
    } else if (instruction->link != ETS_NONE) {
        put(&out, " -> %d", (int)instruction->link);
    } else if (instruction->flags & ETS_MOVE_WAITS) {
        put(&out, " wait");
    } else if (instruction->flags & ETS_TURN_LASTS_THE_MOVE) {
        put(&out, " gototime");
    }
    return (int)(instruction - script->code);
}

ets_line_effects ets_effects_of_line(const ets_script *script, int statement) {
    const ets_instruction *at = ets_instruction_of(script, statement);
    const ets_opcode_row *opcode = ets_effects_of(at);
    const ets_action_row *row = at->op == ETS_OP_EFFECT
                                    ? ets_row_of(script, script->tree.statements[statement].action)
                                    : NULL;
    uint32_t writes = row && row->effect ? row->effect : opcode->writes;
    bool has_accum = ets_has_cell(at) && at->scope != ETS_CVAR;
    return (ets_line_effects){
        .sets_winner = writes & ETS_WINNER,
        .ends_round = writes & ETS_ENDING,
        .may_abort = ets_may_abort(at),
        .is_trigger = ets_is_trigger(at),
        .is_cosmetic = !(writes & ~(uint32_t)(ETS_NO_PART | ETS_LOOKS | ETS_OWN_TURN)) &&
                       !ets_affects_flow(at),
        .only_speaks = writes == ETS_WORDS,
        .starts_move = ets_starts_move(at),
        .waits_a_time = opcode->waits == ETS_WAITS_FOR_MS || opcode->waits == ETS_WAITS_PAST_MS,
        .adds = opcode->traits & ETS_ADDS,
        .tests = opcode->traits & ETS_TESTS,
        .writes = writes & ETS_CELL,
        .accum = has_accum ? at->operands[0].integer : ETS_NONE,
        .is_global = has_accum && at->scope == ETS_GLOBAL_ACCUM,
        .bits = ets_bits_of(at),
        .blocking = ets_blocking_of(script, at),
    };
}
