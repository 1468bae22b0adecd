/* Lays out the code, and resolves every name that the script alone can resolve: which block an
 * entity reads, which handler a trigger starts, and where a cvar is kept. */
#include "lang/actions.h"
#include "vm/format/numbers.h"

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
            .threshold = ets_integer_in(compiler->dialect, handler->parameters),
            .address = address,
        };
        for (int i = 0; i < handler->statement_count; i++) {
            ets_lower_statement(compiler, handler->first_statement + i, &code[address++]);
        }
        code[address] = (ets_instruction){
            .op = ETS_OP_END, .link = ETS_NONE, .statement = ETS_NONE, .handler = index};
    }
}

/* The words outside all braces, with repeats. */
static void list_outer_names(ets_compiler *compiler) {
    const ets_tokens *tokens = &compiler->tokens;
    ETS_LIST(ets_symbol) names = {0};
    int depth = 0;
    for (int i = 0; i < tokens->count; i++) {
        ets_token_kind kind = tokens->tokens[i].kind;
        depth += (kind == ETS_TOKEN_OPEN) - (kind == ETS_TOKEN_CLOSE && depth > 0);
        if (depth == 0 && kind == ETS_TOKEN_WORD &&
            !ets_same_name(tokens->tokens[i].text, "entity")) {
            ETS_APPEND(compiler->arena, names, ets_intern(compiler, tokens->tokens[i].text));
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
    for (int i = 0; table && i < count; i++) {
        table[i] = ETS_NONE;
    }
    return table;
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

static void resolve_trigger(ets_compiler *compiler, ets_instruction *instruction) {
    const ets_script *script = compiler->script;
    int block = instruction->op == ETS_OP_TRIGGER_SELF
                    ? compiler->handlers.items[instruction->handler].block
                    : script->block_written[instruction->operands[ETS_NAME_OPERAND].integer];
    /* A block past the game's limit never loads, and searching it could take long. */
    if (block == ETS_NONE || compiler->blocks.items[block].handler_count > 1000) {
        return;
    }
    int callee =
        ets_select_trigger(script, block, instruction->operands[ETS_TRIGGER_OPERAND].integer);
    compiler->statements.items[instruction->statement].callee = callee;
    if (callee != ETS_NONE && (instruction->op == ETS_OP_TRIGGER_SELF ||
                               compiler->blocks.items[block].standing == ETS_BLOCK_FOUND)) {
        instruction->link = script->entry_points[callee].address;
    }
}

static bool is_next_rung(const ets_instruction *at, const ets_instruction *next) {
    return at->op == ETS_OP_TRIGGER_IF_EQUAL && next->op == at->op && next->scope == at->scope &&
           at->link != ETS_NONE && next->link != ETS_NONE &&
           next->operands[0].integer == at->operands[0].integer &&
           next->operands[1].integer == (int64_t)at->operands[1].integer + 1;
}

static void choose_routes(ets_instruction *code, int length) {
    enum { MIN_LADDER = 4 };
    unsigned rungs = 0;
    for (int address = length - 1; address >= 0; address--) {
        ets_instruction *at = &code[address];
        rungs = is_next_rung(at, at + 1) && rungs < ETS_MAX_LADDER ? rungs + 1 : 1;
        at->route =
            (uint8_t)(ets_is_inline(at) ? ETS_ROUTE(at->op, ets_has_cell(at) ? at->scope : 0)
                                        : ETS_ROUTE_TO_FUNCTION);
        if (ets_is_trigger(at) && at->link == ETS_NONE) {
            at->route = ETS_ROUTE_TO_SEARCH;
        } else if (rungs >= MIN_LADDER) {
            at->route = ETS_ROUTE_TO_LADDER;
            at->flags = rungs & ETS_MAX_LADDER;
        }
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
    if (!block_named || !block_written || !cvar_numbers) {
        return;
    }
    script->block_named = block_named;
    script->block_written = block_written;
    name_blocks(compiler, block_named, block_written);
    for (size_t i = 0; i < ETS_COUNT_OF(known_cvars); i++) {
        number_cvar(compiler, cvar_numbers, ets_intern(compiler, known_cvars[i]));
    }
    for (ets_instruction *at = code; at < code + script->code_length; at++) {
        if (at->scope == ETS_CVAR) {
            at->operands[0].integer = number_cvar(compiler, cvar_numbers, at->operands[0].integer);
        }
        if (ets_is_trigger(at) && at->op != ETS_OP_TRIGGER_GLOBAL) {
            resolve_trigger(compiler, at);
        }
    }
    choose_routes(code, script->code_length);
    script->cvars = compiler->cvars.items;
    script->cvar_count = compiler->cvars.count;
}
