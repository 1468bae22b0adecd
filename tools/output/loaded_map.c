/* Tells of a loaded script and map, and of what stops them. */
#include "tools/base/words.h"
#include "tools/output/results.h"

enum { LINKS_SHOWN = 8 };

void send_loaded_map(const loaded_map *loaded) {
    send_as("subject", "{so so}", "script", json_text(loaded->script_file), "map",
            json_text(loaded->map_file));
    say("%s, %s%s%s\n", loaded->script_file, loaded->map_file ? "with the map " : "without a map",
        loaded->map_file ? loaded->map_file : "", loaded->map_found ? " (found beside it)" : "");
    if (loaded->sizeless_line) {
        say("The door or button at its line %d has no size, so it opens faster than in the game. "
            "Put the .bsp beside the map, or add `_mins` and `_maxs`.\n",
            loaded->sizeless_line);
    }
    if (loaded->dialect_is_implied) {
        say("The folder is %s's, so its rules apply. --dialect chooses others.\n",
            ets_facts_of(loaded->setup.dialect)->title);
    }
    if (loaded->setup.actions) {
        say("The actions of %s are checked, but do no more here than it declares.\n",
            loaded->setup.actions);
    }
}

void send_guesses(const ets_vm *vm) {
    const char *heading =
        "These classes are guesses. To correct one, put a line like these at the top:\n";
    for (int index = 0; index < ets_vm_entity_count(vm); index++) {
        ets_entity entity = ets_vm_entity(vm, index);
        if (entity.guessed && is_for_players(entity.role)) {
            const char *team =
                acting_team(&entity) == ETS_NO_TEAM ? NULL : team_word(acting_team(&entity));
            send_as("guess", "{so ss so}", "entity", json_text(entity.scriptname), "class",
                    role_word(entity.role), "team", json_text(team));
            say("%s  class %s %s%s%s\n", heading, entity_label(vm, index), role_word(entity.role),
                team ? " " : "", team ? team : "");
            heading = "";
        }
    }
}

static json_t *link_record(const ets_script *script, const ets_vm *vm, ets_chain_link link) {
    return link.statement == ETS_NONE
               ? NULL
               : json_pack("{so si}", "entity", json_text(entity_label(vm, link.entity)), "line",
                           statement_line(script, link.statement));
}

static void say_chain(const ets_script *script, const ets_fault *fault) {
    int shown = fault->chain_length < LINKS_SHOWN ? fault->chain_length : LINKS_SHOWN;
    for (int i = 0; i < shown; i++) {
        int statement = fault->chain[i].statement;
        if (statement == ETS_NONE) {
            continue;
        }
        SCOPED char *name = handler_name_at(script, statement);
        SCOPED char *text = statement_text(script, statement);
        say("  %s line %d, in %s: %s\n", i == 0 && statement == fault->statement ? "at  " : "from",
            statement_line(script, statement), name, text);
    }
    if (fault->depth > shown) {
        say("  and %d more\n", fault->depth - shown);
    }
}

/* The game stops at the first. Showing them all saves a round trip for each. */
static void send_load_errors(const loaded_map *loaded, const ets_fault *fault) {
    const ets_tree *tree = loaded->tree;
    for (int i = 0; i < tree->diagnostic_count; i++) {
        const ets_diagnostic *found = &tree->diagnostics[i];
        if (found == fault->diagnostic || (is_met_at_load(found) && found->severity == ETS_ERROR)) {
            diagnostic located = locate_diagnostic(loaded->script_file, loaded->script, found);
            located.severity = ETS_ERROR;
            send_diagnostics(&located, 1);
        }
    }
}

void send_fault(const loaded_map *loaded, const ets_vm *vm) {
    const ets_fault *fault = ets_vm_fault(vm);
    diagnostic located = locate_fault(loaded, fault);
    if (is_load_error(fault)) {
        send_load_errors(loaded, fault);
    } else if (wants_records()) {
        json_t *record = diagnostic_record(&located, 1);
        json_put(
            record, "{si so}", "ms", ets_vm_clock(vm), "chain",
            JSON_RANGE(i, fault->chain_length, link_record(loaded->script, vm, fault->chain[i])));
        send_record(record);
    } else {
        send_diagnostics(&located, 1);
        say_chain(loaded->script, fault);
    }
}
