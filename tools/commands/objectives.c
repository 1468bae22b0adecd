/* `etscript objectives`: lists what players can do on a map, as an event log to start from. */
#include "tools/base/json.h"
#include "tools/base/terminal.h"
#include "tools/messages/words.h"
#include "tools/replay/playable.h"
#include "tools/replay/refusal.h"
#include "tools/replay/subject.h"

#include <stdlib.h>

enum { EXAMPLE_DAMAGE = 100, EXAMPLE_ESCORT_MS = 60000, NOTE_COLUMN = 52 };

/* The verbs that move a round on get a line each; the rest are only named. */
static const uint32_t main_verbs = ETS_VERB(DESTROY) | ETS_VERB(BUILD) | ETS_VERB(STEAL) |
                                   ETS_VERB(SECURE) | ETS_VERB(CAPTURE) | ETS_VERB(ENTER) |
                                   ETS_VERB(USE);

static const struct {
    ets_role role;
    const char *heading;
} sections[] = {
    {ETS_ROLE_EXPLOSIVE, "To destroy"}, {ETS_ROLE_CONSTRUCTIBLE, "To build"},
    {ETS_ROLE_OBJECT, "To steal"},      {ETS_ROLE_CHECKPOINT, "To capture"},
    {ETS_ROLE_MOVER, "Vehicles"},       {ETS_ROLE_AREA, "To stand in"},
    {ETS_ROLE_SWITCH, "To press"},
};

typedef LIST(ets_play) play_list;

static play_list plays_for(const playable *target) {
    play_list plays = {0};
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
        for (ets_team team = ETS_ALLIES; team >= ETS_AXIS; team--) {
            if (target->verbs[team] & ETS_VERB_BIT(verb)) {
                LIST_ADD(plays, (ets_play){team, verb, target->number, EXAMPLE_DAMAGE, ETS_NONE});
            }
        }
    }
    return plays;
}

/* Whatever a map's text holds, it must not leave the comment that it is in. */
static void print_comment(text_buffer *line) {
    for (size_t i = 0; i < line->length; i++) {
        if (line->bytes[i] == '\n' || line->bytes[i] == '\r') {
            line->bytes[i] = ' ';
        }
    }
    print(stdout, "#%s\n", line->bytes);
    free(line->bytes);
}

static void print_play(const ets_script *script, const ets_vm *vm, const playable *target,
                       const ets_play *play) {
    text_buffer line = {0};
    text_add(&line, "+10s ");
    if (target->is_escort) {
        log_add_step(&line,
                     &(log_step){STEP_ESCORT, .team = play->team, .number = EXAMPLE_ESCORT_MS,
                                 .name = ets_vm_play_name(vm, ETS_ENTER, play->entity)});
    } else {
        log_add_play(&line, vm, play);
    }
    ets_refusal refusal;
    if (!ets_vm_can_play(vm, play, &refusal) && refusal.hidden) {
        int gap = line.length < NOTE_COLUMN ? NOTE_COLUMN - (int)line.length : 1;
        text_printf(&line, "%*s# ", gap, "");
        explain_refusal(script, vm, play, &refusal, &line);
    }
    print_comment(&line);
}

static void print_title(const ets_vm *vm, const playable *target, const play_list *plays) {
    const ets_entity *entity = &target->entity;
    text_buffer line = {0};
    text_add(&line, " ");
    add_without_colours(&line, entity->display_name
                                   ? entity->display_name
                                   : ets_vm_play_name(vm, plays->items[0].verb, target->number));
    ets_entity used = ets_vm_entity(vm, target->scripted_target);
    if (entity->role >= ETS_ROLE_AREA && same_name(used.classname, "target_script_trigger") &&
        used.target) {
        text_printf(&line, ": starts `%s trigger %s`", used.scriptname, used.target);
    }
    if (entity->stage_count > 1) {
        text_printf(&line, ": %d stages, a `build` for each", entity->stage_count);
    }
    uint32_t others = (target->verbs[ETS_AXIS] | target->verbs[ETS_ALLIES]) & ~main_verbs;
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
        if (others & ETS_VERB_BIT(verb)) {
            text_printf(&line, "%s%s", others & (ETS_VERB_BIT(verb) - 1) ? ", " : " (also ",
                        ets_verb_name(verb));
        }
    }
    text_add(&line, others ? ")" : "");
    print_comment(&line);
}

static void print_record(const ets_vm *vm, const playable *target, const play_list *plays) {
    json_t *list = json_array();
    for (size_t i = 0; i < plays->count; i++) {
        text_buffer words = {0};
        log_add_play(&words, vm, &plays->items[i]);
        json_array_append_new(list, json_text(words.bytes));
        free(words.bytes);
    }
    const ets_entity *entity = &target->entity;
    json_print(json_pack("{ss so so ss sb so}", "type", "playable", "entity",
                         json_text(entity_label(vm, target->number)), "display_name",
                         json_text(entity->display_name), "class", role_word(entity->role),
                         "guessed", entity->guessed, "plays", list));
}

static void print_playable(const ets_script *script, const ets_vm *vm, const playable *target,
                           bool json) {
    play_list plays = plays_for(target);
    if (json) {
        print_record(vm, target, &plays);
    } else if (plays.count > 0) {
        print(stdout, "\n");
        print_title(vm, target, &plays);
        for (size_t i = 0; i < plays.count; i++) {
            if (main_verbs & ETS_VERB_BIT(plays.items[i].verb)) {
                print_play(script, vm, target, &plays.items[i]);
            }
        }
    }
    free(plays.items);
}

static void print_preamble(const subject *opened) {
    text_buffer header = {0};
    log_write_header(&header, &opened->setup, NULL);
    print(stdout,
          "# What players can do here. Take the # off the plays that you want, and put\n"
          "# them in order; +10s is the time since the line before.\n%s%s",
          opened->map_file ? ""
                           : "# There is no map, so these are guesses. A line such as\n"
                             "# `class gate explosive allies` corrects one.\n",
          header.bytes);
    free(header.bytes);
    for (ets_team team = ETS_ALLIES; team >= ETS_AXIS; team--) {
        bool first = true;
        for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
            if (opened->objective_texts[team][i]) {
                text_buffer line = {0};
                text_printf(&line, " %s %d: ", team_title(team), i + 1);
                add_without_colours(&line, opened->objective_texts[team][i]);
                print(stdout, "%s", first ? "\n" : "");
                print_comment(&line);
                first = false;
            }
        }
    }
}

/* Without a map, a `trigger` that no line sends may be a target_script_trigger's: a button, an area
 * or a timer of the map would send it. Returns how many there are. */
static int print_outside_triggers(const ets_script *script, const ets_vm *vm, bool json) {
    const ets_tree *tree = ets_script_tree(script);
    ets_flow *flow = NULL;
    if (ets_flow_new(vm, &flow) != ETS_OK) {
        return 0;
    }
    int count = 0;
    for (int i = 0; i < tree->handler_count; i++) {
        const ets_handler *handler = &tree->handlers[i];
        const char *name = tree->blocks[handler->block].name;
        if (!handler->event || ets_flow_senders(flow, i) || handler->statement_count == 0 ||
            ets_vm_find(vm, name) == ETS_NONE ||
            ets_script_find_handler(script, ets_script_find_block(script, name), handler->event,
                                    handler->parameters) != i) {
            continue;
        }
        text_buffer line = {0};
        text_add(&line, json ? "" : "+10s ");
        log_add_step(&line, &(log_step){STEP_EVENT, .name = name, .event = handler->event->name,
                                        .argument = handler->parameters});
        if (json) {
            json_print(json_pack("{ss so so}", "type", "outside", "entity", json_text(name),
                                 "event", json_text(line.bytes)));
            free(line.bytes);
        } else {
            print(stdout, "%s",
                  count > 0
                      ? ""
                      : "\n# ---- Triggers that only the map can send ----\n"
                        "# Each may come from a button, an area or a timer, or from nothing.\n\n");
            print_comment(&line);
        }
        count++;
    }
    ets_flow_free(flow);
    return count;
}

static void print_objectives(const subject *opened, const ets_vm *vm, bool json) {
    playable_list found = find_playables(opened->script, vm);
    if (json) {
        subject_print(opened, true);
    } else {
        print_preamble(opened);
    }
    for (size_t section = 0; section < COUNT_OF(sections); section++) {
        bool needs_heading = !json;
        for (size_t i = 0; i < found.count; i++) {
            if (found.items[i].entity.role != sections[section].role) {
                continue;
            }
            if (needs_heading) {
                print(stdout, "\n# ---- %s ----\n", sections[section].heading);
                needs_heading = false;
            }
            print_playable(opened->script, vm, &found.items[i], json);
        }
    }
    int outside = opened->map_file ? 0 : print_outside_triggers(opened->script, vm, json);
    if (found.count == 0 && outside == 0 && !json) {
        print(stdout, "\n# The script hears of nothing that players do here.\n");
    }
    free(found.items);
}

exit_status command_objectives(const invocation *call) {
    subject opened;
    if (!subject_open(&opened, call, call->operands[0], NULL)) {
        return STATUS_UNUSABLE;
    }
    bool json = option_given(call, OPTION_JSON);
    ets_vm *vm = NULL;
    exit_status status = subject_start(&opened, json, &vm);
    if (status == STATUS_OK) {
        ets_vm_advance(vm, SETTLED_MS);
        if (ets_vm_fault(vm)) {
            subject_print_fault(&opened, json, vm);
            status = STATUS_FAULT;
        } else {
            print_objectives(&opened, vm, json);
        }
        ets_vm_free(vm);
    }
    subject_close(&opened);
    return status;
}
