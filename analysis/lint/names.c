/* Names that the map lacks. Where that is fatal, the VM says so when it tries the line. */
#include "analysis/lint/startup.h"
#include "vm/spawn.h"

const char *ets_map_value(const ets_map_entity *entity, const char *key) {
    for (size_t i = entity->pair_count; i-- > 0;) {
        if (ets_same_name(entity->pairs[i].key, key)) {
            return entity->pairs[i].value;
        }
    }
    return "";
}

/* The map's entity that has the name, though not as the action wants it; or NULL. */
static const ets_map_entity *namesake(ets_checker *checker, const char *key, const char *name) {
    const ets_map *map = checker->config->map;
    for (size_t i = 1; i < map->entity_count && checker->comparisons_left > 0; i++) {
        checker->comparisons_left--;
        if (ets_same_name(ets_map_value(&map->entities[i], key), name)) {
            return &map->entities[i];
        }
    }
    return NULL;
}

static const char *near_name(ets_checker *checker, const ets_argument *name, bool is_fatal) {
    ets_nearest nearest = {.word = name->text};
    const char *overlapping = NULL;
    const char *candidate = NULL;
    for (int cursor = 0; checker->comparisons_left > 0 &&
                         (candidate = ets_next_name(checker->startup->vm, name->kind, &cursor));) {
        (is_fatal ? ets_compare : ets_compare_name)(checker, &nearest, candidate);
        /* A description is prose, and is misremembered by whole words. */
        if (name->kind == ETS_ARG_SPAWN_POINT && *candidate &&
            (ets_name_contains(name->text, candidate) ||
             ets_name_contains(candidate, name->text))) {
            overlapping = candidate;
        }
    }
    const char *best = nearest.best ? nearest.best : overlapping;
    return best && !ets_same_name(best, name->text) ? best : NULL;
}

void ets_explain_name(ets_checker *checker, ets_draft *draft, const ets_argument *name) {
    ets_arena *scratch = &checker->scratch;
    const ets_map_entity *other = namesake(checker, "targetname", name->text);
    if (other) {
        bool loading = checker->startup->stage == ETS_LOADING;
        draft->aside = ets_arena_format(
            scratch, "the map's %.40s of that name %s", ets_map_value(other, "classname"),
            loading ? "may be there after a 'wait 200'" : "is not one that this action can find");
        return;
    }
    other = name->kind == ETS_ARG_SPAWN_POINT ? NULL : namesake(checker, "scriptname", name->text);
    if (!other) {
        ets_propose(checker, draft,
                    near_name(checker, name, draft->finding.diagnostic.severity == ETS_ERROR));
        return;
    }
    const char *targetname = ets_map_value(other, "targetname");
    draft->aside =
        ets_arena_format(scratch,
                         *targetname ? "that is the scriptname of '%.60s'"
                                     : "that is the scriptname of an entity without a targetname",
                         targetname);
    if (*targetname) {
        ets_replace_with(checker, draft, targetname);
    }
}

void ets_propose_target(ets_checker *checker, ets_draft *draft, ets_symbol target) {
    ets_argument name = {.kind = ETS_ARG_TARGET_NAME,
                         .text = ets_spelling(checker->startup->vm, target)};
    ets_propose(checker, draft, near_name(checker, &name, false));
}

static void flag_too_early(ets_checker *checker, int statement, ets_span span) {
    ets_flag(checker, ETS_CODE_TOO_EARLY, ets_block_of(checker, statement), span,
             "this runs while the map loads, before that entity has spawned, so it does nothing; "
             "put a 'wait 200' before it")
        ->cause = "";
}

static void check_match(ets_checker *checker, int statement) {
    const ets_startup *startup = checker->startup;
    const ets_statement *line = &checker->tree->statements[statement];
    unsigned known = startup->symbols[ets_code_of(checker, statement)->operands[0].integer];
    if (known & ETS_IS_TARGETNAME) {
        const ets_instruction *at = ets_code_of(checker, statement);
        bool changes_nothing =
            at->op == ETS_OP_SET_STATE && at->operands[1].integer == ETS_STATE_DEFAULT;
        if ((startup->lines[statement] & ETS_LINE_MISSED) && !changes_nothing) {
            flag_too_early(checker, statement, line->arguments[0].span);
        }
    } else if (!(known & (ETS_MAY_BE_CREATED | ETS_IS_NEW_NAME))) {
        ets_draft *draft =
            ets_flag_line(checker, ETS_CODE_NO_MATCH, statement, 0,
                          "no entity has targetname '%.60s'", line->arguments[0].text);
        draft->effect =
            ets_arena_format(&checker->scratch, "this %s does nothing", line->action->name);
        ets_explain_name(checker, draft, line->arguments);
        draft->cause = line->arguments[0].text;
    }
}

static void flag_stuck_delete(ets_checker *checker, int statement, int matches) {
    ets_flag(checker, ETS_CODE_NO_MATCH, ets_block_of(checker, statement),
             checker->tree->statements[statement].name_span,
             "%s, so in %s this delete waits for ever, and no line after it runs",
             matches ? "more than one entity has these keys and values"
                     : "no entity has these keys and values",
             ets_title_of(checker));
}

static void check_delete(ets_checker *checker, int statement) {
    const ets_statement *line = &checker->tree->statements[statement];
    const ets_instruction *at = ets_code_of(checker, statement);
    const ets_vm *vm = checker->startup->vm;
    uint8_t *fate = &checker->startup->lines[statement];
    if (*fate & ETS_LINE_DELETED) {
        return;
    }
    if (ets_can_delete(vm, at)) {
        if (*fate & ETS_LINE_MISSED) {
            flag_too_early(checker, statement, line->name_span);
        }
    } else if (at->op == ETS_OP_DELETE_OR_WAIT) {
        flag_stuck_delete(checker, statement,
                          ets_count_sought(vm, &vm->definitions[at->operands[0].integer]));
    } else {
        ets_flag(checker, ETS_CODE_NO_MATCH, ets_block_of(checker, statement), line->name_span,
                 "no entity has all of these keys and values, so this delete does nothing")
            ->cause = "delete";
    }
}

static void check_spawn_point(ets_checker *checker, int statement) {
    const ets_startup *startup = checker->startup;
    const ets_statement *line = &checker->tree->statements[statement];
    ets_team team = ets_code_of(checker, statement)->operands[1].integer ? ETS_ALLIES : ETS_AXIS;
    ets_team owner =
        ets_lasting_owner(startup->vm, ets_code_of(checker, statement)->operands[0].integer);
    if (owner == ETS_NO_TEAM || owner == team) {
        return;
    }
    ets_flag_line(
        checker, ETS_CODE_ENEMY_AUTOSPAWN, statement, 0,
        "this sends the %s to '%.60s', which belongs to the %s and never changes its owner",
        ets_team_title(team), line->arguments[0].text, ets_team_title(owner));
}

static void check_hosts_block(ets_checker *checker, int statement, int argument, ets_symbol name) {
    if (checker->script->block_written[name] != ETS_NONE || checker->any_garbled ||
        ets_finds(checker->startup->vm, ETS_ARG_SCRIPT_NAME, name)) {
        return;
    }
    ets_nearest nearest = {.word = checker->tree->statements[statement].arguments[argument].text};
    for (int i = 0; i < checker->tree->block_count && checker->comparisons_left > 0; i++) {
        ets_compare_name(checker, &nearest, checker->tree->blocks[i].name);
    }
    ets_draft *draft = ets_flag_line(checker, ETS_CODE_MISSING_BLOCK, statement, argument,
                                     "there is no block '%.60s'", nearest.word);
    ets_propose(checker, draft, nearest.best);
}

/* What a host's action does about a name that is not there is unknown, so these are warnings. */
static void check_hosts_names(ets_checker *checker, int statement) {
    const ets_statement *line = &checker->tree->statements[statement];
    for (int i = 0; i < line->argument_count; i++) {
        const ets_argument *argument = &line->arguments[i];
        ets_argument_kind kind = argument->kind;
        ets_symbol name = ets_symbols_find(&checker->script->symbols, argument->text);
        unsigned known = name == ETS_NONE ? 0 : checker->startup->symbols[name];
        if (name == ETS_NONE || (known & (ETS_MAY_BE_CREATED | ETS_IS_NEW_NAME))) {
            continue;
        }
        if (kind == ETS_ARG_SCRIPT_NAME) {
            check_hosts_block(checker, statement, i, name);
        } else if (checker->config->map && ets_is_among(kind, ETS_MAP_NAMES) &&
                   !ets_finds(checker->startup->vm, kind, name) &&
                   (kind == ETS_ARG_SPAWN_POINT || !(known & ETS_IS_TARGETNAME))) {
            ets_draft *draft =
                ets_flag_line(checker, ETS_CODE_NO_MATCH, statement, i,
                              "%s finds no '%.60s' in the map", line->action->name, argument->text);
            ets_explain_name(checker, draft, argument);
        }
    }
}

void ets_lint_names(ets_checker *checker) {
    const ets_startup *startup = checker->startup;
    for (int i = 0; i < checker->tree->statement_count; i++) {
        if (ets_has_trait(ets_code_of(checker, i), ETS_IS_DECLARED) &&
            startup->blocks[ets_block_of(checker, i)].has_entity) {
            check_hosts_names(checker, i);
        }
    }
    for (int i = 0; checker->config->map && i < checker->tree->statement_count; i++) {
        const ets_instruction *at = ets_code_of(checker, i);
        if (ets_has_trait(at, ETS_NEEDS_NAMED)) {
            if (!(startup->lines[i] & ETS_LINE_RAN) || ets_surely_runs_late(checker, i)) {
                ets_try_line(checker, i);
            }
            if (at->op == ETS_OP_SET_AUTOSPAWN) {
                check_spawn_point(checker, i);
            }
        } else if (!startup->blocks[ets_block_of(checker, i)].has_entity ||
                   ets_has_trait(at, ETS_IS_DECLARED)) {
            continue;
        } else if (ets_may_match_nothing(at)) {
            check_match(checker, i);
        } else if (ets_has_trait(at, ETS_DELETES)) {
            check_delete(checker, i);
        } else if (at->op == ETS_OP_TRIGGER && (startup->lines[i] & ETS_LINE_MISSED) &&
                   checker->callees[i] != ETS_NONE &&
                   startup->blocks[checker->tree->handlers[checker->callees[i]].block].has_entity) {
            flag_too_early(checker, i, checker->tree->statements[i].arguments[0].span);
        }
    }
}
