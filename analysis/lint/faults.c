/* Makes findings of the faults that the VM meets, in the start-up or in trying a line. */
#include "analysis/lint/startup.h"

#include <string.h>

/* Once a table is full, each later entity of its kind overflows it too. */
enum { MAX_OVERFLOWS = 20 };

/* Adds a finding that says what the VM has said, after `lead`. */
static ets_draft *flag_fault(ets_checker *checker, ets_code code, int block, ets_span span,
                             const char *lead) {
    const ets_vm *vm = checker->startup->vm;
    ets_draft *draft = ets_flag(checker, code, block, span, "%s%s", lead, vm->fault_problem);
    draft->failure = vm->failure;
    draft->is_at_line =
        checker->startup->stage == ETS_TRYING_LINES && code != ETS_CODE_BAD_MAP_ENTITY;
    return draft;
}

static ets_code code_of(const ets_fault *fault) {
    const ets_code_help *help = ets_find_code(fault->code);
    return help ? (ets_code)(help - ets_code_at(0)) : ETS_CODE_BAD_MAP_ENTITY;
}

/* The argument that a look-up has failed on, or ETS_NONE. */
static int sought_name(const ets_checker *checker, int statement, bool missing) {
    const ets_statement *line = &checker->tree->statements[statement];
    int first = ETS_NONE;
    for (int i = line->argument_count; i-- > 0;) {
        const ets_argument *argument = &line->arguments[i];
        if (ets_is_among(argument->kind, ETS_MAP_NAMES)) {
            ets_symbol name = ets_symbols_find(&checker->script->symbols, argument->text);
            bool found = name != ETS_NONE && ets_finds(checker->startup->vm, argument->kind, name);
            first = first == ETS_NONE || !(missing && found) ? i : first;
        }
    }
    return first;
}

static void take_line_fault(ets_checker *checker, const ets_fault *fault, ets_code code) {
    ets_startup *startup = checker->startup;
    int statement = fault->statement;
    const ets_statement *line = &checker->tree->statements[statement];
    bool missing = code == ETS_CODE_MISSING_ENTITY;
    if (startup->stage == ETS_LOADING && startup->load_is_unsure &&
        ets_code_of(checker, statement)->op != ETS_OP_CREATE && code != ETS_CODE_TABLE_FULL) {
        startup->lines[statement] &= (uint8_t)~ETS_LINE_RAN; /* so it is tried once all is there */
        return;
    }
    int argument = sought_name(checker, statement, missing);
    ets_symbol name = argument == ETS_NONE ? ETS_NONE
                                           : ets_symbols_find(&checker->script->symbols,
                                                              line->arguments[argument].text);
    unsigned known = name == ETS_NONE ? 0 : startup->symbols[name];
    bool is_trial = startup->stage == ETS_TRYING_LINES;
    bool could_be_given =
        checker->tree->dialect != ETS_LEGACY ||
        (argument != ETS_NONE &&
         ets_is_among(line->arguments[argument].kind, ETS_KIND(SPAWN_POINT) | ETS_KIND(PARENT)));
    if (missing && ((known & ETS_MAY_BE_CREATED) || (could_be_given && (known & ETS_IS_NEW_NAME)) ||
                    (checker->any_garbled && checker->script->body_count > 0))) {
        return;
    }
    startup->lines[statement] |= ETS_LINE_FAULTED;
    bool has_keys = line->argument_count > 0 && line->arguments[0].kind == ETS_ARG_KEY;
    ets_span span = has_keys               ? line->name_span
                    : argument == ETS_NONE ? line->span
                                           : line->arguments[argument].span;
    ets_draft *draft = flag_fault(checker, code, ets_block_of(checker, statement), span, "");
    if (missing && is_trial && (known & ETS_WAS_REMOVED)) {
        draft->aside = "the map has one, but it is removed in the first seconds";
        if (!ets_surely_runs_late(checker, statement)) {
            ets_demote(checker, draft, "if this line runs after that");
        }
    } else if (missing && argument != ETS_NONE) {
        ets_explain_name(checker, draft, &line->arguments[argument]);
    }
}

/* Without a map, the class that a `set` names may well be the one that the entity has already. */
static void take_class_change(ets_checker *checker) {
    int statement = checker->startup->class_changer;
    if (checker->startup->lines[statement] & ETS_LINE_FAULTED) {
        return;
    }
    checker->startup->lines[statement] |= ETS_LINE_FAULTED;
    ets_draft *draft = ets_flag(
        checker, ETS_CODE_SPAWNING_IS_OVER, ets_block_of(checker, statement),
        checker->tree->statements[statement].name_span,
        "no more entities can spawn after 'set' changes a classname: use classname_nospawn");
    draft->failure = ETS_NO_LOAD;
    if (!checker->config->map) {
        ets_demote(checker, draft, "if the entity had another class");
    }
}

/* The last `create` that has made an entity of this class and has not been blamed, or ETS_NONE. */
static int last_create_of(const ets_checker *checker, const char *classname) {
    for (int i = checker->tree->statement_count; i-- > 0;) {
        const ets_statement *line = &checker->tree->statements[i];
        bool ran = ets_code_of(checker, i)->op == ETS_OP_CREATE &&
                   checker->startup->lines[i] == ETS_LINE_RAN;
        int value = ran ? ets_value_argument(line, "classname") : ETS_NONE;
        if (value != ETS_NONE && strcmp(line->arguments[value].text, classname) == 0) {
            return i;
        }
    }
    return ETS_NONE;
}

/* A map's entity overflows a table because the script, which ran first, has added its own. */
static bool blame_create(ets_checker *checker, const ets_fault *fault) {
    const ets_map *map = checker->config->map;
    for (size_t i = 0; map && i < map->entity_count; i++) {
        int statement = map->entities[i].line == fault->map_line
                            ? last_create_of(checker, ets_map_value(&map->entities[i], "classname"))
                            : ETS_NONE;
        if (statement != ETS_NONE) {
            checker->startup->lines[statement] |= ETS_LINE_FAULTED;
            flag_fault(checker, ETS_CODE_TABLE_FULL, ets_block_of(checker, statement),
                       checker->tree->statements[statement].name_span, "with this create, ");
            return true;
        }
    }
    return false;
}

static void take_map_fault(ets_checker *checker, const ets_fault *fault, ets_code code) {
    if (code == ETS_CODE_TABLE_FULL) {
        bool again = checker->startup->overflows++ >= MAX_OVERFLOWS;
        if (again || blame_create(checker, fault)) {
            return;
        }
    }
    ets_draft *draft = flag_fault(checker, code, ETS_NONE, (ets_span){0, 0}, "");
    draft->finding.map_line = checker->config->map && fault->map_line < 1 ? 1 : fault->map_line;
    if (checker->startup->stage == ETS_REVEALING) {
        ets_demote(checker, draft, "if a setstate showed this entity");
    }
}

void ets_take_fault(void *user, const ets_fault *fault) {
    ets_checker *checker = user;
    ets_startup *startup = checker->startup;
    ets_code code = code_of(fault);
    bool endless = code == ETS_CODE_TRIGGER_STORM || code == ETS_CODE_ENDLESS_RECURSION;
    if (startup->stage == ETS_TRYING_LINES) {
        /* What the handlers that it starts do depends on the round, and on how little work it has.
         */
        if (fault->statement != startup->statement || fault->diagnostic ||
            code == ETS_CODE_TRIGGER_STORM || code == ETS_CODE_TABLE_FULL) {
            return;
        }
    } else {
        bool follows_from_another = endless && startup->gave_up;
        startup->faulted = startup->faulted || startup->stage != ETS_REVEALING;
        startup->gave_up = startup->gave_up || endless;
        if (follows_from_another) {
            return;
        }
    }
    if (fault->diagnostic) {
        startup->met[fault->diagnostic - checker->tree->diagnostics] = checker->config->map != NULL;
    } else if (code == ETS_CODE_SPAWNING_IS_OVER && startup->stage == ETS_LOADING &&
               startup->class_changer != ETS_NONE) {
        take_class_change(checker);
    } else if (code == ETS_CODE_OUT_OF_MEMORY) {
        int block = ets_vm_entity(startup->vm, fault->entity).block;
        flag_fault(checker, code, ETS_NONE, checker->tree->blocks[block].name_span, "");
    } else if (fault->statement == ETS_NONE) {
        take_map_fault(checker, fault, code);
    } else if (!(startup->lines[fault->statement] & ETS_LINE_FAULTED)) {
        take_line_fault(checker, fault, code);
    }
}
