/* The bodies of set, create and delete. What a class needs is the VM's to say: see startup.c. */
#include "analysis/lint/startup.h"

int ets_value_argument(const ets_statement *line, const char *key) {
    int value = ETS_NONE;
    for (int i = 0; i + 1 < line->argument_count; i += 2) {
        value = ets_same_name(line->arguments[i].text, key) ? i + 1 : value;
    }
    return value;
}

/* Without a map, an entity that is used during the load might trigger any handler. */
static bool map_may_call(const ets_checker *checker, int handler) {
    return !checker->config->map && checker->startup->uses_at_load &&
           !ets_is_called(checker, handler) &&
           ets_handles(checker->script, handler, ETS_EVENT_TRIGGER);
}

/* Whether a line runs after the load, if it runs at all or at least once more. */
static bool is_late(const ets_checker *checker, int statement) {
    int handler = checker->tree->statements[statement].handler;
    const ets_handler_facts *facts = &checker->facts[handler];
    bool ran = checker->startup->lines[statement] & ETS_LINE_RAN;
    return statement > facts->first_wait || ets_surely_runs_late(checker, statement) ||
           (!facts->at_load && !ran && !map_may_call(checker, handler));
}

static void flag_late_create(ets_checker *checker, int statement) {
    const ets_statement *line = &checker->tree->statements[statement];
    int wait = checker->facts[line->handler].first_wait;
    ets_draft *draft = ets_flag(
        checker, ETS_CODE_SPAWNING_IS_OVER, ets_block_of(checker, statement), line->name_span,
        "create works only while the map loads: in a spawn handler, before any wait");
    draft->failure = ETS_STOPS;
    if (wait < statement) {
        ets_add_note(draft, checker->tree->statements[wait].span,
                     "the map has finished loading after this wait");
    }
}

static void check_allowteams(ets_checker *checker, int statement, int value) {
    const char *teams = checker->tree->statements[statement].arguments[value].text;
    if (!ets_read_allowed_teams(teams)) {
        ets_flag_line(checker, ETS_CODE_ODD_VALUE, statement, value,
                      "allowteams needs the words axis, allies or cvops; '%.40s' allows everyone",
                      teams);
    }
}

/* A trigger_objective_info sets itself up again after a `set`. Without a map, any block may be one.
 */
static bool is_read_by_objective(const ets_checker *checker, int statement, const char *key) {
    static const char keys[] =
        "customimage customaxisimage customalliesimage customalliedimage objflags score";
    int entity = checker->startup->blocks[ets_block_of(checker, statement)].entity;
    return ets_word_index(keys, key) != ETS_NONE &&
           (!checker->config->map || entity == ETS_NONE ||
            ets_vm_entity(checker->startup->vm, entity).role == ETS_ROLE_OBJECTIVE);
}

static void check_set_key(ets_checker *checker, int statement, int index) {
    const char *name = checker->tree->statements[statement].arguments[index].text;
    ets_dialect dialect = checker->tree->dialect;
    const ets_key *key = ets_find_key(dialect, name);
    if (key && key->field == ETS_KEY_TARGETNAME && dialect == ETS_LEGACY) {
        ets_flag_line(checker, ETS_CODE_SET_TARGETNAME, statement, index,
                      "after this, ET: Legacy cannot find the entity by its old targetname or by "
                      "its new one");
    }
    if (key || (ets_dialect_has(dialect, ETS_HAS_CLASSNAME_NOSPAWN) &&
                ets_same_name(name, "classname_nospawn"))) {
        return;
    }
    /* A new class reads its own keys from this body. */
    if (ets_value_argument(&checker->tree->statements[statement], "classname") != ETS_NONE ||
        is_read_by_objective(checker, statement, name)) {
        return;
    }
    ets_nearest nearest = {.word = name};
    for (size_t i = 0; ets_key_at(i); i++) {
        ets_compare(checker, &nearest,
                    ets_is_in_dialect(ets_key_at(i)->dialects, dialect) ? ets_key_at(i)->name
                                                                        : NULL);
    }
    ets_draft *draft = ets_flag_line(checker, ETS_CODE_IGNORED_KEY, statement, index,
                                     "set cannot write the key '%.40s'", name);
    draft->effect = "it ignores it";
    /* A spawn point keeps its description in its message, and scripts mostly set both. */
    if (!ets_same_name(name, "description")) {
        ets_propose(checker, draft, nearest.best);
    } else if (ets_value_argument(&checker->tree->statements[statement], "message") == ETS_NONE) {
        ets_propose(checker, draft, "message");
    } else {
        ets_set_severity(draft, ETS_NOTE);
    }
}

ets_nearest ets_nearest_class(ets_checker *checker, const char *name) {
    ets_nearest nearest = {.word = name};
    for (int id = 0; id < ETS_CLASS_COUNT; id++) {
        ets_compare(checker, &nearest, ets_classes[id].name);
    }
    for (size_t i = 0; i < checker->script->options.class_count; i++) {
        ets_compare(checker, &nearest, checker->script->options.classes[i].name);
    }
    return nearest;
}

static void check_class(ets_checker *checker, int statement) {
    const ets_statement *line = &checker->tree->statements[statement];
    int value = ets_value_argument(line, "classname");
    if (value == ETS_NONE) {
        ets_flag(checker, ETS_CODE_CREATES_NOTHING, ets_block_of(checker, statement),
                 line->name_span, "this create has no classname, so it makes nothing");
        return;
    }
    if (ets_class_named(checker->script, line->arguments[value].text) != ETS_CLASS_UNKNOWN) {
        return;
    }
    ets_nearest nearest = ets_nearest_class(checker, line->arguments[value].text);
    ets_draft *draft = ets_flag_line(checker, ETS_CODE_CREATES_NOTHING, statement, value,
                                     "the game has no class '%.60s'", nearest.word);
    draft->effect = "this create makes nothing";
    ets_propose(checker, draft, nearest.best);
}

void ets_lint_pairs(ets_checker *checker, int statement) {
    const ets_statement *line = &checker->tree->statements[statement];
    ets_opcode op = ets_code_of(checker, statement)->op;
    bool deletes = ets_has_trait(ets_code_of(checker, statement), ETS_DELETES);
    for (int i = 0; i < line->argument_count; i += 2) {
        if (op == ETS_OP_SET_KEYS) {
            check_set_key(checker, statement, i);
        } else if (op == ETS_OP_CREATE && ets_same_name(line->arguments[i].text, "allowteams")) {
            check_allowteams(checker, statement, i + 1);
        } else if (deletes &&
                   !ets_delete_compares(checker->tree->dialect, line->arguments[i].text)) {
            ets_flag_line(checker, ETS_CODE_IGNORED_KEY, statement, i,
                          "in %s, delete cannot compare the key '%.40s'", ets_title_of(checker),
                          line->arguments[i].text)
                ->effect = "it ignores it";
        }
    }
    if (op == ETS_OP_CREATE) {
        check_class(checker, statement);
    }
    unsigned fate = checker->startup->lines[statement];
    if (deletes || (fate & ETS_LINE_FAULTED)) {
        return;
    }
    bool late = !checker->startup->vm->stand_in_manager && is_late(checker, statement);
    if (op == ETS_OP_CREATE && late) {
        flag_late_create(checker, statement);
    } else if (op == ETS_OP_CREATE ? !(fate & ETS_LINE_RAN) : late && checker->config->map) {
        ets_try_line(checker, statement);
    }
}
