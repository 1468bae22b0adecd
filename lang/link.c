/* Lays out the code, and resolves every name that the script alone can resolve: which block an
 * entity reads, which handler a trigger starts, and where a cvar is kept. */
#include "lang/actions.h"
#include "vm/format/numbers.h"

#include <string.h>

static void lay_out_code(ets_compiler *compiler, ets_instruction *code, ets_entry_point *entries) {
    for (int index = 0; index < compiler->handlers.count; index++) {
        const ets_handler *handler = &compiler->handlers.items[index];
        bool selective = handler->event && handler->event->match != ETS_MATCH_ANY;
        int address = handler->first_statement + index;
        bool is_deaf = ets_dialect_has(compiler->dialect, ETS_COMPARES_ALL_PARAMETERS) &&
                       handler->event && handler->event->match != ETS_MATCH_TEXT &&
                       *handler->parameters;
        entries[index] = (ets_entry_point){
            .event = is_deaf ? NULL : handler->event,
            .parameters = selective ? ets_intern(compiler, handler->parameters) : ETS_NO_SYMBOL,
            .threshold = selective && handler->event->match == ETS_MATCH_THRESHOLD
                             ? ets_integer_in(compiler->dialect, handler->parameters)
                             : 0,
            .address = address,
        };
        ets_lower_handler(compiler, handler, &code[address]);
        code[address + handler->statement_count] = (ets_instruction){
            .op = ETS_OP_END, .link = ETS_NONE, .statement = ETS_NONE, .handler = index};
    }
}

static void list_outer_names(ets_compiler *compiler) {
    ETS_LIST(ets_symbol) names = {0};
    for (int i = 0; i < compiler->outer_words.count; i++) {
        const char *word = compiler->outer_words.items[i];
        if (!ets_same_name(word, "entity")) {
            ETS_APPEND(compiler->arena, names, ets_intern(compiler, word));
        }
    }
    bool *seen =
        ets_arena_zeroed(&compiler->scratch, compiler->script->symbols.count, sizeof *seen);
    int count = 0;
    for (int i = 0; seen && i < names.count; i++) {
        if (!seen[names.items[i]]) {
            seen[names.items[i]] = true;
            names.items[count++] = names.items[i];
        }
    }
    compiler->script->outer_names = names.items;
    compiler->script->outer_name_count = count;
}

/* A table with an entry for each symbol, all ETS_NONE; or NULL. */
static int32_t *table_by_symbol(const ets_compiler *compiler, ets_arena *arena) {
    int count = compiler->script->symbols.count;
    int32_t *table = ets_arena_take(arena, count, sizeof *table);
    _Static_assert(ETS_NONE == -1, "all its bytes are 0xFF");
    return table ? memset(table, 0xFF, (size_t)count * sizeof *table) : NULL;
}

static void name_blocks(ets_compiler *compiler, int32_t *block_named, int32_t *block_written) {
    for (int index = 0; index < compiler->blocks.count; index++) {
        ets_block *block = &compiler->blocks.items[index];
        ets_symbol name = ets_intern(compiler, block->name);
        if (block_named[name] != ETS_NONE) {
            block->standing = ETS_BLOCK_DUPLICATE;
        } else if (block->standing == ETS_BLOCK_FOUND) {
            block_named[name] = block_written[name] = index;
        } else if (block_written[name] == ETS_NONE) {
            block_written[name] = index;
        }
    }
}

static int number_cvar(ets_compiler *compiler, int32_t *numbers, ets_symbol name) {
    if (numbers[name] == ETS_NONE && ETS_MAKE_ROOM(compiler->arena, compiler->cvars)) {
        numbers[name] = compiler->cvars.count;
        compiler->cvars.items[compiler->cvars.count++] = name;
    }
    return numbers[name];
}

/* Gives each name the first handler that a trigger of that name starts in any block. A handler
 * without a name takes all that the rest of its block would. */
static void find_first_callees(const ets_script *script, int32_t *callees) {
    for (int number = 0; number < script->tree.block_count; number++) {
        const ets_block *block = &script->tree.blocks[number];
        for (int i = block->first_handler; i < block->first_handler + block->handler_count; i++) {
            ets_symbol name = script->entry_points[i].parameters;
            if (!ets_handles(script, i, ETS_EVENT_TRIGGER)) {
                continue;
            }
            if (name == ETS_NO_SYMBOL) {
                break;
            }
            callees[name] = callees[name] == ETS_NONE ? i : callees[name];
        }
    }
}

/* `last_callees` has, by symbol, the handler that a trigger of that name was last found to start.
 */
static void resolve_trigger(ets_compiler *compiler, ets_instruction *instruction,
                            int32_t *last_callees) {
    const ets_script *script = compiler->script;
    int block = instruction->op == ETS_OP_TRIGGER_SELF
                    ? compiler->handlers.items[instruction->handler].block
                    : script->block_written[instruction->operands[ETS_NAME_OPERAND].integer];
    /* A block past the game's limit never loads, and searching it could take long. */
    if (block == ETS_NONE || compiler->blocks.items[block].handler_count > 1000) {
        return;
    }
    ets_symbol name = instruction->operands[ETS_TRIGGER_OPERAND].integer;
    int callee = last_callees[name];
    if (callee == ETS_NONE || compiler->handlers.items[callee].block != block) {
        callee = last_callees[name] = ets_select_trigger(script, block, name);
    }
    compiler->statements.items[instruction->statement].callee = callee;
    if (callee != ETS_NONE && (instruction->op == ETS_OP_TRIGGER_SELF ||
                               compiler->blocks.items[block].standing == ETS_BLOCK_FOUND)) {
        instruction->link = script->entry_points[callee].address;
        instruction->callee = &script->code[instruction->link];
    }
}

static bool is_next_rung(const ets_instruction *at, const ets_instruction *next) {
    return at->op == ETS_OP_TRIGGER_IF_EQUAL && next->op == at->op && next->scope == at->scope &&
           at->link != ETS_NONE && next->link != ETS_NONE &&
           next->operands[0].integer == at->operands[0].integer &&
           next->operands[1].integer == (int64_t)at->operands[1].integer + 1;
}

/* Its half of the route of a pair, or ETS_NONE if it cannot be in one. */
static int half_of_pair(const ets_instruction *at) {
    return ets_has_cell(at) && at->scope != ETS_CVAR ? ETS_ON_ACCUM(at->op, at->scope) : ETS_NONE;
}

static void choose_routes(ets_instruction *code, int length) {
    enum { MIN_LADDER = 4 };
    unsigned rungs = 0;
    int next_half = ETS_NONE;
    for (ets_instruction *at = code + length; at > code;) {
        at--;
        rungs = is_next_rung(at, at + 1) && rungs < ETS_MAX_LADDER ? rungs + 1 : 1;
        int half = ETS_NONE;
        int route = ETS_ROUTE_TO_FUNCTION;
        if (at->link == ETS_NONE && ets_is_trigger(at)) {
            route = ETS_ROUTE_TO_SEARCH;
        } else if (rungs >= MIN_LADDER) {
            route = ETS_ROUTE_TO_LADDER;
            at->flags = rungs;
        } else if (ets_is_inline(at)) {
            half = half_of_pair(at);
            bool pairs = half != ETS_NONE && next_half != ETS_NONE &&
                         ets_writes(at, ETS_CELL) != ets_writes(at + 1, ETS_CELL);
            route = pairs ? ETS_PAIR_ROUTE(half, next_half)
                          : ETS_ROUTE(at->op, ets_has_cell(at) ? at->scope : 0);
        }
        at->route = (uint16_t)route;
        next_half = half;
    }
}

void ets_link(ets_compiler *compiler) {
#define CVAR(id, name, initial) name,
    static const char *const known_cvars[] = {ETS_KNOWN_CVARS(CVAR)};
#undef CVAR
    ets_script *script = compiler->script;
    script->code_length = compiler->statements.count + compiler->handlers.count;
    ets_instruction *code = ets_arena_take(compiler->arena, script->code_length, sizeof *code);
    ets_entry_point *entries =
        ets_arena_take(compiler->arena, compiler->handlers.count, sizeof *entries);
    if (!code || !entries) {
        return;
    }
    script->code = code;
    script->entry_points = entries;

    /* The last symbols are made here, before the tables that have an entry for each. */
    for (int i = 0; i < compiler->blocks.count; i++) {
        ets_intern(compiler, compiler->blocks.items[i].name);
    }
    for (size_t i = 0; i < ETS_COUNT_OF(known_cvars); i++) {
        ets_intern(compiler, known_cvars[i]);
    }
    lay_out_code(compiler, code, entries);
    list_outer_names(compiler);

    int32_t *block_named = table_by_symbol(compiler, compiler->arena);
    int32_t *block_written = table_by_symbol(compiler, compiler->arena);
    int32_t *cvar_numbers = table_by_symbol(compiler, &compiler->scratch);
    int32_t *last_callees = table_by_symbol(compiler, &compiler->scratch);
    if (!block_named || !block_written || !cvar_numbers || !last_callees) {
        return;
    }
    script->block_named = block_named;
    script->block_written = block_written;
    name_blocks(compiler, block_named, block_written);
    find_first_callees(script, last_callees);
    for (size_t i = 0; i < ETS_COUNT_OF(known_cvars); i++) {
        number_cvar(compiler, cvar_numbers, ets_intern(compiler, known_cvars[i]));
    }
    for (ets_instruction *at = code, *end = code + script->code_length; at < end; at++) {
        if (at->scope == ETS_CVAR) {
            at->operands[0].integer = number_cvar(compiler, cvar_numbers, at->operands[0].integer);
        }
        if (ets_is_trigger(at) && at->op != ETS_OP_TRIGGER_GLOBAL) {
            resolve_trigger(compiler, at, last_callees);
        }
    }
    choose_routes(code, script->code_length);
    script->bodies = compiler->bodies.items;
    script->body_count = compiler->bodies.count;
    script->cvars = compiler->cvars.items;
    script->cvar_count = compiler->cvars.count;
}
