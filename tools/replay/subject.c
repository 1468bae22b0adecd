/* A subject as commands open it, start it and speak of it. subject_load.c reads its files. */
#include "tools/replay/subject.h"

#include "tools/base/json.h"
#include "tools/base/terminal.h"
#include "tools/messages/diagnostics.h"
#include "tools/messages/words.h"

#include <stdlib.h>

bool subject_open(subject *opened, const invocation *call, const char *script,
                  const round_setup *header) {
    round_setup setup = {0};
    if (header) {
        setup_override(&setup, header);
    }
    if (script) {
        setup_replace(&setup.script, script);
    }
    char *error = NULL;
    bool usable = setup_apply_options(&setup, call) && subject_load(opened, &setup, &error);
    if (error) {
        print_error("%s", error);
    }
    if (usable) {
        problems_print(&opened->problems, stderr, option_given(call, OPTION_JSON));
    }
    free(error);
    setup_free(&setup);
    return usable;
}

bool subject_open_for_case(subject *opened, const invocation *call, const char *script,
                           const event_log *log, size_t index) {
    const log_case *cases = log->cases.items;
    if (opened->script && index > 0 && !cases[index].has_setup && !cases[index - 1].has_setup) {
        return true;
    }
    subject_close(opened);
    round_setup setup = setup_of_case(log, &cases[index]);
    bool usable = subject_open(opened, call, script, &setup);
    setup_free(&setup);
    return usable;
}

void subject_print(const subject *opened, bool json) {
    if (json) {
        json_print(json_pack("{ss so so}", "type", "subject", "script",
                             json_text(opened->script_file), "map", json_text(opened->map_file)));
    } else if (opened->map_file) {
        print(stdout, "%s, with the map %s%s\n", opened->script_file, opened->map_file,
              opened->map_found ? " (found beside it)" : "");
    } else {
        print(stdout, "%s, without a map\n", opened->script_file);
    }
    if (!json && opened->setup.actions) {
        print(stdout, "The actions of %s are checked, but do nothing here.\n",
              opened->setup.actions);
    }
}

exit_status subject_complain(const subject *opened, ets_status status) {
    if (status == ETS_INVALID) {
        return complain("sv_fps must be from 1 to 1000");
    }
    const char *file = opened->map_file ? opened->map_file : opened->script_file;
    if (status == ETS_TOO_LARGE) {
        return complain("%s: too large; the limits are 60,000 entities and, for a search, "
                        "8,000,000 links between lines",
                        file);
    }
    return complain("%s: %s", file, ets_status_text(status));
}

exit_status subject_start(const subject *opened, bool json, ets_vm **vm) {
    ets_status status = ets_vm_new(&opened->config, vm);
    if (status != ETS_OK) {
        *vm = NULL;
        return subject_complain(opened, status);
    }
    ets_vm_start(*vm);
    if (ets_vm_phase(*vm) != ETS_FAULTED) {
        return STATUS_OK;
    }
    subject_print_fault(opened, json, *vm);
    ets_vm_free(*vm);
    *vm = NULL;
    return STATUS_FAULT;
}

void subject_print_fault(const subject *opened, bool json, const ets_vm *vm) {
    print_fault(json, opened->script_file, opened->map_file, opened->script, vm);
}

/* The team that a `class` line would name: the builders of a constructible, else its enemies. */
static ets_team acting_team(const ets_entity *entity) {
    if (entity->owner == ETS_NO_TEAM || entity->role == ETS_ROLE_CHECKPOINT) {
        return ETS_NO_TEAM;
    }
    if (entity->role == ETS_ROLE_EXPLOSIVE || entity->role == ETS_ROLE_OBJECT ||
        entity->role == ETS_ROLE_MOVER) {
        return ets_enemy_of(entity->owner);
    }
    return entity->owner;
}

void subject_print_guesses(const ets_vm *vm, bool json) {
    bool first = true;
    for (int index = 0; index < ets_vm_entity_count(vm); index++) {
        ets_entity entity = ets_vm_entity(vm, index);
        if (!entity.guessed || entity.role == ETS_ROLE_NONE || entity.role > ETS_ROLE_SWITCH) {
            continue;
        }
        ets_team team = acting_team(&entity);
        const char *team_name = team == ETS_NO_TEAM ? NULL : team_word(team);
        if (json) {
            json_print(json_pack("{ss so ss so}", "type", "guess", "entity",
                                 json_text(entity.scriptname), "class", role_word(entity.role),
                                 "team", json_text(team_name)));
            continue;
        }
        if (first) {
            print(stdout,
                  "These classes are guesses. To correct one, put such a line at the top:\n");
            first = false;
        }
        print(stdout, "  class %s %s%s%s\n", entity_label(vm, index), role_word(entity.role),
              team_name ? " " : "", team_name ? team_name : "");
    }
}
