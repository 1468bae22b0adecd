/* `etscript objectives`: lists what players can do on a map, as an event log to start from. */
#include "tools/base/words.h"
#include "tools/cli/cli.h"
#include "tools/events/playable.h"

enum { EXAMPLE_ESCORT_MS = 60000, NOTE_COLUMN = 52 };

static const struct {
    ets_role role;
    const char *heading;
} sections[] = {
    {ETS_ROLE_EXPLOSIVE, "To destroy"},
    {ETS_ROLE_CONSTRUCTIBLE, "To build"},
    {ETS_ROLE_OBJECT, "To steal"},
    {ETS_ROLE_CHECKPOINT, "To capture"},
    {ETS_ROLE_MOVER, "Vehicles"},
    {ETS_ROLE_AREA, "To stand in"},
    {ETS_ROLE_SWITCH, "To press"},
    {ETS_ROLE_BUTTON, "Buttons"},
    {ETS_ROLE_DOOR, "Doors"},
    {ETS_ROLE_STATIC, "To shoot at"},
    {ETS_ROLE_GUN, "Guns"},
};

/* The verbs that move a round on get a line each; the rest are only named. */
static uint32_t main_verbs_of(ets_role role) {
    if (role == ETS_ROLE_GUN || role == ETS_ROLE_STATIC) {
        return role == ETS_ROLE_GUN ? ETS_VERB(MOUNT) : ETS_VERB(DAMAGE);
    }
    return ETS_VERB(DESTROY) | ETS_VERB(BUILD) | ETS_VERB(STEAL) | ETS_VERB(SECURE) |
           ETS_VERB(CAPTURE) | ETS_VERB(ENTER) | ETS_VERB(USE);
}

/* Each part is added to the log, and sent as a record. */
typedef struct {
    const loaded_map *loaded;
    const ets_vm *vm;
    text_buffer log;
} listing;

/* Whatever a map's text holds, it must not leave the comment that it is in. This empties `line`. */
static void add_comment(listing *self, text_buffer *line) {
    text_join_lines(line, 0);
    text_printf(&self->log, "#%s\n", line->bytes);
    free(text_take(line));
}

static void add_play(listing *self, const playable *target, const ets_play *play) {
    const ets_vm *vm = self->vm;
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
    SCOPED text_buffer note = {0};
    if (!ets_vm_can_play(vm, play, &refusal) &&
        (refusal.hidden || target->entity.role == ETS_ROLE_DOOR)) {
        explain_refusal(self->loaded->script, vm, play, &refusal, &note);
    } else {
        explain_idle_play(self->loaded, vm, play, &note);
    }
    if (note.length > 0) {
        int gap = line.length < NOTE_COLUMN ? NOTE_COLUMN - (int)line.length : 1;
        text_printf(&line, "%*s# %s", gap, "", note.bytes);
    }
    add_comment(self, &line);
}

static void add_title(listing *self, const playable *target, const play_list *plays) {
    const ets_vm *vm = self->vm;
    const ets_entity *entity = &target->entity;
    text_buffer line = {0};
    text_add(&line, " ");
    add_without_colours(&line, entity->display_name
                                   ? entity->display_name
                                   : ets_vm_play_name(vm, plays->items[0].verb, target->number));
    bool only_passes_on = entity->role == ETS_ROLE_AREA || entity->role == ETS_ROLE_SWITCH ||
                          !may_be_guessed(entity->role);
    if (only_passes_on && target->started != ETS_NONE) {
        SCOPED char *name = handler_name(self->loaded->script, target->started);
        text_printf(&line, ": starts `%s`", name);
    }
    if (entity->stage_count > 1) {
        text_printf(&line, ": %d stages, a `build` for each", entity->stage_count);
    }
    uint32_t others =
        (target->verbs[ETS_AXIS] | target->verbs[ETS_ALLIES]) & ~main_verbs_of(entity->role);
    for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
        if (others & ETS_VERB_BIT(verb)) {
            text_printf(&line, "%s%s", others & (ETS_VERB_BIT(verb) - 1) ? ", " : " (also ",
                        ets_verb_name(verb));
        }
    }
    text_add(&line, others ? ")" : "");
    add_comment(self, &line);
}

static void send_playable(const ets_vm *vm, const playable *target, const play_list *plays) {
    json_auto_t *list = json_array();
    FOR_EACH (each, *plays) {
        SCOPED text_buffer words = {0};
        log_add_play(&words, vm, each);
        json_array_append_new(list, json_text(words.bytes));
    }
    const ets_entity *entity = &target->entity;
    send_as("playable", "{so so ss sb sO}", "entity", json_text(entity_label(vm, target->number)),
            "display_name", json_text(entity->display_name), "class", role_word(entity->role),
            "guessed", entity->guessed, "plays", list);
}

static void add_preamble(listing *self) {
    const loaded_map *loaded = self->loaded;
    SCOPED text_buffer header = {0};
    log_write_header(&header, &loaded->setup, NULL);
    text_printf(&self->log,
                "# What players can do here. Remove the # from the plays that you want, and put\n"
                "# them in order; +10s is the time since the line before.\n"
                "%s%s",
                loaded->map_file ? ""
                                 : "# There is no map, so these are guesses. A line such as\n"
                                   "# `class gate explosive allies` corrects one.\n",
                header.bytes);
    for (ets_team team = ETS_ALLIES; team >= ETS_AXIS; team--) {
        bool first = true;
        for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
            if (loaded->objective_texts[team][i]) {
                text_buffer line = {0};
                text_printf(&line, " %s %d: ", team_title(team), i + 1);
                add_without_colours(&line, loaded->objective_texts[team][i]);
                text_printf(&self->log, "%s", first ? "\n" : "");
                add_comment(self, &line);
                first = false;
            }
        }
    }
}

static void list_playable(listing *self, const playable *target) {
    SCOPED play_list plays = plays_on(self->vm, target);
    send_playable(self->vm, target, &plays);
    if (plays.count > 0) {
        text_add(&self->log, "\n");
        add_title(self, target, &plays);
    }
    FOR_EACH (each, plays) {
        if (main_verbs_of(target->entity.role) & ETS_VERB_BIT(each->verb)) {
            add_play(self, target, each);
        }
    }
}

static void list_outside_triggers(listing *self) {
    const ets_tree *tree = self->loaded->tree;
    const char *heading = "\n# ---- Triggers that only the map can send ----\n"
                          "# Each may come from a button, an area or a timer, or from nothing.\n\n";
    for (int i = 0; i < tree->handler_count; i++) {
        log_step event = outside_trigger(self->loaded, self->vm, i);
        if (event.name) {
            SCOPED text_buffer step = {0};
            log_add_step(&step, &event);
            send_as("outside", "{so so}", "entity", json_text(event.name), "event",
                    json_text(step.bytes));
            text_printf(&self->log, "%s#+10s %s\n", heading, step.bytes);
            heading = "";
        }
    }
}

/* One thing may be made of several brushes, each an entity with the same names. */
static bool is_same_thing(const playable *first, const playable *later) {
    uint32_t new_verbs = (later->verbs[ETS_AXIS] & ~first->verbs[ETS_AXIS]) |
                         (later->verbs[ETS_ALLIES] & ~first->verbs[ETS_ALLIES]);
    return first->entity.role == later->entity.role &&
           same_name(first->entity.scriptname, later->entity.scriptname) &&
           first->started == later->started && !(new_verbs & main_verbs_of(later->entity.role)) &&
           (!later->entity.display_name ||
            same_name(first->entity.display_name, later->entity.display_name));
}

static void list_objectives(listing *self) {
    SCOPED playable_list found = find_playables(self->loaded, self->vm);
    size_t before = self->log.length;
    for (size_t section = 0; section < COUNT_OF(sections); section++) {
        for (size_t i = 0, listed = 0; i < found.count; i++) {
            if (found.items[i].entity.role != sections[section].role ||
                FIND_AMONG(earlier, found.items, i, is_same_thing(earlier, &found.items[i]))) {
                continue;
            }
            if (listed++ == 0) {
                text_printf(&self->log, "\n# ---- %s ----\n", sections[section].heading);
            }
            list_playable(self, &found.items[i]);
        }
    }
    if (!self->loaded->map_file) {
        list_outside_triggers(self);
    }
    if (self->log.length == before) {
        text_add(&self->log, "\n# Nothing that players do here starts a handler of the script.\n");
    }
}

exit_status command_objectives(const invocation *call) {
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    SCOPED_BY(driver_close) driver round = {0};
    sink_make_way_for_file();
    exit_status status = load_and_warn(&loaded, call, call->operands[0], NULL)
                             ? start_round(&round, &loaded, SETTLED_MS)
                             : STATUS_UNUSABLE;
    if (status == STATUS_OK) {
        listing self = {&loaded, round.vm};
        if (wants_records()) {
            send_loaded_map(&loaded);
        }
        add_preamble(&self);
        list_objectives(&self);
        send_file(NULL, &self.log);
        free(self.log.bytes);
    }
    return status;
}
