#include "analysis/lint/startup.h"

#include "vm/spawn.h"

/* Long enough for the waits with which scripts put off their set-up. */
enum { SETTLED_MS = 6000 };

static void mark_name(ets_checker *checker, const char *name, unsigned bits) {
    ets_symbol symbol = name ? ets_symbols_find(&checker->script->symbols, name) : ETS_NONE;
    if (symbol > ETS_NO_SYMBOL) {
        checker->startup->symbols[symbol] |= (uint8_t)bits;
    }
}

static void note_entity_of_block(ets_checker *checker, ets_block_use *use, int index,
                                 const ets_entity *entity) {
    int32_t life = ets_life_after_death(checker->startup->vm, index);
    use->has_area = use->has_area || (entity->role == ETS_ROLE_AREA && !entity->guessed);
    use->has_switch = use->has_switch || entity->role == ETS_ROLE_SWITCH;
    use->survives = use->survives || life == ETS_NEVER;
    if (life != ETS_NEVER && life != ETS_NONE &&
        (!use->freed_class || life > use->ms_after_death)) {
        use->freed_class = entity->classname;
        use->ms_after_death = life;
    }
    use->targetname = ets_symbols_find(
        &checker->script->symbols, entity->targetname ? entity->targetname : entity->scriptname);
}

static void note_entity(ets_checker *checker, int index, bool removed) {
    ets_startup *startup = checker->startup;
    ets_entity entity = ets_vm_entity(startup->vm, index);
    if (!entity.live) {
        return;
    }
    mark_name(checker, entity.targetname, ETS_IS_TARGETNAME | (removed ? ETS_WAS_REMOVED : 0));
    mark_name(checker, entity.scriptname, removed ? ETS_WAS_REMOVED : 0);

    if (!entity.scriptname) {
        return;
    }
    int block =
        entity.block != ETS_NONE ? entity.block : ets_block_called(checker, entity.scriptname);
    if (block != ETS_NONE) {
        startup->blocks[block].has_entity = true;
    } else if (checker->config->map ||
               ets_keys_of(startup->vm, &startup->vm->actors[index])->statement != ETS_NONE) {
        ETS_APPEND(&checker->scratch, startup->without_block, entity.scriptname);
    }
    if (block != ETS_NONE && !removed) {
        startup->blocks[block].entity = index;
        note_entity_of_block(checker, &startup->blocks[block], index, &entity);
    }
}

static void note_loading_action(ets_checker *checker, int statement) {
    ets_startup *startup = checker->startup;
    const ets_instruction *at = ets_code_of(checker, statement);
    if (!checker->tree->statements[statement].action || (at->flags & ETS_TRAP_IS_WAIT) ||
        checker->garbled[ets_block_of(checker, statement)]) {
        startup->load_is_unsure = true;
    }
    bool missed = false;
    if (at->op == ETS_OP_TRIGGER) {
        missed =
            !ets_finds(startup->vm, ETS_ARG_SCRIPT_NAME, at->operands[ETS_NAME_OPERAND].integer);
    } else if (ets_may_match_nothing(at)) {
        missed = !ets_finds(startup->vm, ETS_ARG_TARGET_NAME, at->operands[0].integer);
    } else if (at->op == ETS_OP_SET_KEYS &&
               ets_value_argument(&checker->tree->statements[statement], "classname") != ETS_NONE) {
        startup->class_changer = statement;
    }
    if ((missed || ets_has_trait(at, ETS_DELETES)) && !startup->load_is_unsure) {
        startup->lines[statement] |= ETS_LINE_MISSED;
    }
    startup->uses_at_load =
        startup->uses_at_load || ets_effects_of(at)->starts == ETS_STARTS_BY_USE;
}

static void listen(void *user, const ets_notice *notice) {
    ets_checker *checker = user;
    ets_startup *startup = checker->startup;
    if (notice->kind == ETS_NOTICE_REMOVED) {
        if (startup->stage != ETS_TRYING_LINES) {
            note_entity(checker, notice->entity, true);
        }
    } else if (notice->kind == ETS_NOTICE_RESUMED) {
        /* A delete that has waited has found something. */
        if (ets_has_trait(ets_code_of(checker, notice->statement), ETS_DELETES)) {
            startup->lines[notice->statement] |= ETS_LINE_DELETED;
        }
    } else if (startup->stage == ETS_LOADING || startup->stage == ETS_SETTLING) {
        startup->statement = notice->statement;
        startup->lines[notice->statement] |= ETS_LINE_RAN;
        const ets_instruction *at = ets_code_of(checker, notice->statement);
        if (ets_has_trait(at, ETS_DELETES) && ets_can_delete(startup->vm, at)) {
            startup->lines[notice->statement] |= ETS_LINE_DELETED;
        }
        ets_watch_pads(checker, notice->statement);
        ets_watch_triggers(checker, notice->statement);
        if (startup->stage == ETS_LOADING) {
            note_loading_action(checker, notice->statement);
        }
    }
}

/* A create that has not run may yet do so on another server, or once an error is mended. */
static void note_script_names(ets_checker *checker) {
    ets_startup *startup = checker->startup;
    for (int i = 0; i < checker->tree->statement_count; i++) {
        const ets_instruction *at = ets_code_of(checker, i);
        const ets_statement *line = &checker->tree->statements[i];
        bool pending =
            (at->op == ETS_OP_CREATE || at->op == ETS_OP_TRAP) && startup->lines[i] != ETS_LINE_RAN;
        for (int key = 0;
             key + 1 < line->argument_count && line->arguments[key].kind == ETS_ARG_KEY; key += 2) {
            const char *value = line->arguments[key + 1].text;
            int field = ets_word_index("scriptname targetname message description",
                                       line->arguments[key].text);
            if (field != ETS_NONE && (pending || at->op == ETS_OP_SET_KEYS)) {
                mark_name(checker, value, pending ? ETS_MAY_BE_CREATED : ETS_IS_NEW_NAME);
            }
            if (field == 0 && pending && ets_block_called(checker, value) != ETS_NONE) {
                startup->blocks[ets_block_called(checker, value)].has_entity = true;
            }
        }
    }
}

/* Junk is whatever follows the last block that has a '{', if it has none itself. */
static void find_junk(ets_checker *checker) {
    const ets_tree *tree = checker->tree;
    int token = checker->tree->token_count - 1;
    while (token >= 0 && checker->tree->tokens[token].kind != ETS_TOKEN_OPEN) {
        token--;
    }
    uint32_t *from = &checker->startup->junk_from;
    *from = (uint32_t)tree->length + 1;
    for (int i = 0; token >= 0 && i < tree->block_count; i++) {
        ets_span brace = checker->tree->tokens[token].span;
        if (tree->blocks[i].span.start < brace.start) {
            *from = tree->blocks[i].span.end > brace.start ? tree->blocks[i].span.end : brace.start;
        }
    }
}

/* Without a map there is an entity for each word outside the braces, but none for the junk. */
static void assume_entities(ets_checker *checker) {
    ets_startup *startup = checker->startup;
    const ets_script *script = checker->script;
    bool *junk = ets_arena_zeroed(&checker->scratch, script->symbols.count, sizeof *junk);
    for (int i = checker->tree->token_count - 1;
         junk && i >= 0 && checker->tree->tokens[i].span.start >= startup->junk_from; i--) {
        ets_symbol word = ets_symbols_find(&script->symbols, checker->tree->tokens[i].text);
        junk[word == ETS_NONE ? ETS_NO_SYMBOL : word] = true;
    }
    for (int i = 0; i < checker->tree->block_count; i++) {
        const ets_block *block = &checker->tree->blocks[i];
        startup->blocks[i].has_entity =
            block->span.start < startup->junk_from && ets_block_called(checker, block->name) == i;
    }
    for (int i = 0; junk && i < script->outer_name_count; i++) {
        ets_symbol name = script->outer_names[i];
        if (!junk[name] && checker->script->block_written[name] == ETS_NONE) {
            ETS_APPEND(&checker->scratch, startup->without_block, ets_name_of(checker, name));
        }
    }
}

static ets_status make_room(ets_checker *checker) {
    const ets_tree *tree = checker->tree;
    ets_startup *startup = checker->startup;
    ets_arena *scratch = &checker->scratch;
    startup->blocks = ets_arena_zeroed(scratch, tree->block_count, sizeof *startup->blocks);
    startup->lines = ets_arena_zeroed(scratch, tree->statement_count, 1);
    startup->symbols = ets_arena_zeroed(scratch, checker->script->symbols.count, 1);
    startup->met = ets_arena_zeroed(scratch, tree->diagnostic_count, sizeof(bool));
    if (scratch->failed) {
        return ETS_NO_MEMORY;
    }
    for (int i = 0; i < tree->block_count; i++) {
        startup->blocks[i].entity = ETS_NONE;
    }
    startup->statement = startup->class_changer = ETS_NONE;
    ets_vm_config config = *checker->config;
    config.user = checker;
    config.notices = ETS_NOTICE_BIT(ETS_NOTICE_ACTION) | ETS_NOTICE_BIT(ETS_NOTICE_REMOVED) |
                     ETS_NOTICE_BIT(ETS_NOTICE_RESUMED);
    config.on_notice = listen;
    config.on_draw = NULL;
    config.on_action = NULL;
    ets_status status = ETS_OK;
    if (!config.map && !config.guesses) {
        status = ets_guess_classes(checker->script, NULL, 0, &startup->guesses);
        config.guesses = startup->guesses;
    }
    status = status == ETS_OK ? ets_vm_new(&config, &startup->vm) : status;
    if (status == ETS_OK) {
        startup->snapshot = ets_arena_take(scratch, ets_vm_snapshot_size(startup->vm), 1);
        checker->flow = ets_build_flow(checker->script, startup->vm);
        status = checker->flow ? ETS_OK : ETS_NO_MEMORY;
    }
    if (status == ETS_OK) {
        ets_find_certainties(checker);
    }
    return scratch->failed ? ETS_NO_MEMORY : status;
}

ets_status ets_start_up(ets_checker *checker) {
    ets_startup *startup = checker->startup;
    ets_status status = make_room(checker);
    if (status != ETS_OK) {
        return status;
    }
    ets_vm *vm = startup->vm;
    vm->on_fault = ets_take_fault;
    ets_vm_start(vm);
    startup->stage = ETS_SETTLING;
    for (int32_t next = 0; next <= SETTLED_MS && !startup->gave_up;
         next = ets_vm_next_activity(vm)) {
        ets_vm_advance(vm, next);
    }
    if (ets_vm_fault(vm)) {
        ets_take_fault(checker, ets_vm_fault(vm));
    }
    startup->round = ets_vm_round(vm);
    for (int i = 0; i < ets_vm_entity_count(vm); i++) {
        note_entity(checker, i, false);
    }
    ets_note_settled_pads(checker);
    ets_note_settled_triggers(checker);
    note_script_names(checker);
    find_junk(checker);
    if (!checker->config->map) {
        assume_entities(checker);
    }
    startup->stage = ETS_REVEALING;
    ets_reveal_entities(vm);
    startup->stage = ETS_TRYING_LINES;
    ets_vm_save(vm, startup->snapshot);
    return ETS_OK;
}

void ets_try_line(ets_checker *checker, int statement) {
    ets_startup *startup = checker->startup;
    int entity = startup->blocks[ets_block_of(checker, statement)].entity;
    if (entity != ETS_NONE || ets_code_of(checker, statement)->op != ETS_OP_SET_KEYS) {
        startup->statement = statement;
        ets_try_action(startup->vm, entity, statement, startup->snapshot);
    }
}
