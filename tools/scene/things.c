/* One thing of a scene: what state it is in, and what each team can do to it. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/events/places.h"
#include "tools/scene/scene.h"

typedef struct {
    scene *all;
    const loaded_map *loaded;
    const ets_vm *vm;
    const chronicle *story;
    const known_thing *member;
    ets_entity now;
    shown_thing thing;
} thing_builder;

/* ---- States --------------------------------------------------------------------------------- */

static const char *last_news(const thing_builder *self) {
    for (size_t i = self->story->entries.count; i-- > 0;) {
        const chronicle_entry *entry = &self->story->entries.items[i];
        if (entry->entity == self->thing.entity && entry->ms <= ets_vm_clock(self->vm)) {
            return SCENE_TEXT(self->all, "At %s: %s.", format_time(entry->ms).text, entry->text);
        }
    }
    return "No play and no move has changed it so far.";
}

static void add_state(thing_builder *self, const char *text, const char *condition) {
    LIST_ADD(self->thing.states,
             (shown_state){text, condition, condition ? NULL : last_news(self)});
}

static const char *that_it_is(thing_builder *self, const char *name, const char *state) {
    return name ? SCENE_TEXT(self->all, "%s is %s", spelt_for_condition(&self->all->strings, name),
                             state)
                : NULL;
}

/* For a state that it lacks, the question is why not. */
static void add_own_state(thing_builder *self, const char *text, const char *asked) {
    add_state(self, text, that_it_is(self, self->member->own_name, asked));
}

static void add_number(thing_builder *self, const char *text, const char *number, int value) {
    const char *name = self->member->own_name;
    add_state(self, text,
              name ? SCENE_TEXT(self->all, "%s %s == %d", number,
                                spelt_for_condition(&self->all->strings, name), value)
                   : NULL);
}

static void add_owner(thing_builder *self) {
    ets_team owner = self->now.owner;
    bool is_free = owner == ETS_NO_TEAM;
    add_own_state(self,
                  is_free ? "nobody's" : SCENE_TEXT(self->all, "held by %s", team_title(owner)),
                  SCENE_TEXT(self->all, "owned by %s", is_free ? "nobody" : team_word(owner)));
}

static void add_stage(thing_builder *self) {
    const ets_entity *now = &self->now;
    if (now->stage == 0 || now->stage == now->stage_count) {
        add_own_state(self, now->stage > 0 ? "built" : "not built", "built");
    } else {
        add_number(self, SCENE_TEXT(self->all, "stage %d of %d", now->stage, now->stage_count),
                   "stage", now->stage);
    }
    if (now->building) {
        add_state(self, "being built", NULL);
    }
}

static void add_whereabouts(thing_builder *self) {
    const ets_entity *now = &self->now;
    const char *away = now->carried ? "carried" : now->dropped ? "dropped" : NULL;
    if (away) {
        add_own_state(self, away, away);
    }
    if (now->secured) {
        add_own_state(self,
                      now->secured > 1 ? SCENE_TEXT(self->all, "secured %d times", now->secured)
                                       : "secured",
                      "secured");
    }
    if (now->present && now->carried) {
        LIST_ADD(self->thing.states,
                 (shown_state){"one at home", .reason = "The map has more than one."});
    } else if (now->present) {
        add_own_state(self, "at home", "carried");
    }
}

static void add_defaults(thing_builder *self) {
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        if (ets_vm_default_spawn(self->vm, team) == self->thing.entity) {
            add_state(self, SCENE_TEXT(self->all, "default for %s", team_title(team)),
                      SCENE_TEXT(self->all, "autospawn %s \"%s\"", team_word(team),
                                 ets_vm_round(self->vm).autospawn[team]));
            self->thing.states.items[self->thing.states.count - 1].is_detail = true;
        }
    }
}

static void add_states_of_class(thing_builder *self) {
    const ets_entity *now = &self->now;
    switch (now->role) {
    case ETS_ROLE_EXPLOSIVE:
    case ETS_ROLE_GUN:
        add_own_state(self, now->destroyed ? "destroyed" : "standing", "destroyed");
        break;
    case ETS_ROLE_MOVER:
        if (now->destroyed) {
            add_own_state(self, "broken", "destroyed");
        }
        add_state(self, now->move_ms > 0 ? "moving" : "not moving", NULL);
        break;
    case ETS_ROLE_CONSTRUCTIBLE:
        add_stage(self);
        break;
    case ETS_ROLE_OBJECT:
        add_whereabouts(self);
        break;
    case ETS_ROLE_CHECKPOINT:
    case ETS_ROLE_SPAWN_POINT:
        add_owner(self);
        add_defaults(self);
        break;
    case ETS_ROLE_DOOR:
    case ETS_ROLE_BUTTON:
        add_own_state(self, now->active ? "open" : "closed", "active");
        break;
    case ETS_ROLE_SWITCH:
        add_own_state(self, now->active ? "can be used" : "switched off", "active");
        break;
    default:
        break;
    }
}

static bool is_hidden(const ets_entity *now) {
    bool is_away = now->role == ETS_ROLE_OBJECT && (now->carried || now->dropped || now->secured);
    /* The game hides a construction until it is begun. */
    return now->role != ETS_ROLE_CONSTRUCTIBLE && !now->present && !now->destroyed && !is_away;
}

static void add_states(thing_builder *self) {
    const ets_entity *now = &self->now;
    if (!now->live && !now->destroyed && !now->secured) {
        add_state(self, "removed", that_it_is(self, self->member->shown_name, "removed"));
        return;
    }
    if (is_hidden(now) && now->state == ETS_STATE_INVISIBLE) {
        add_state(self, "hidden", that_it_is(self, self->member->shown_name, "invisible"));
    } else if (is_hidden(now)) {
        LIST_ADD(self->thing.states,
                 (shown_state){"hidden", .reason = "The map has it out of play until an "
                                                   "`alertentity` or another entity uses it."});
    }
    add_states_of_class(self);
    if (now->charges > 0) {
        add_state(self,
                  SCENE_TEXT(self->all, "dynamite, %d s left",
                             (now->blast_ms - ets_vm_clock(self->vm) + 999) / 1000),
                  NULL);
    }
}

/* ---- Plays ---------------------------------------------------------------------------------- */

static const char *refusal_of(thing_builder *self, const ets_play *play) {
    if (!self->now.live) {
        return self->now.destroyed ? "it is destroyed" : "it is gone";
    }
    ets_refusal refusal;
    text_buffer reason = {0};
    if (ets_vm_can_play(self->vm, play, &refusal)) {
        SCOPED text_buffer advice = {0};
        return explain_idle_play(self->loaded, self->vm, play, &advice)
                   ? "only the map says what this starts. Add the map, or send a trigger by hand"
                   : NULL;
    }
    explain_refusal(self->loaded->script, self->vm, play, &refusal, &reason);
    return string_list_keep(&self->all->strings, text_take(&reason));
}

static void offer(thing_builder *self, const ets_play *play, log_step step, const char *label) {
    text_buffer words = {0};
    const char *refusal = refusal_of(self, play);
    if (step.name) {
        log_add_step(&words, &step);
    } else if (!refusal) {
        refusal = "an event log has no name for it";
    }
    LIST_ADD(self->thing.plays,
             (offered_play){string_list_keep(&self->all->strings, text_take(&words)), label,
                            play->team, step.kind == STEP_ESCORT ? step.number : 0, refusal});
}

static void add_plays(thing_builder *self) {
    static const int32_t escorts_ms[] = {30000, 120000};
    SCOPED play_list plays = plays_on(self->vm, &self->member->seen);
    FOR_EACH (play, plays) {
        log_step step = name_play(self->vm, play);
        if (!self->member->seen.is_escort) {
            offer(self, play, step,
                  play->verb == ETS_DAMAGE ? SCENE_TEXT(self->all, "damage by %d", play->amount)
                  : play->disguised        ? "use in disguise"
                                           : ets_verb_name(play->verb));
            continue;
        }
        step.kind = STEP_ESCORT;
        for (size_t i = 0; i < COUNT_OF(escorts_ms); i++) {
            step.number = escorts_ms[i];
            offer(self, play, step,
                  SCENE_TEXT(self->all, "escort for %s", format_time(step.number).text));
        }
    }
}

/* ---- The whole ------------------------------------------------------------------------------ */

static bool is_minor(const known_thing *member) {
    const ets_entity *seen = &member->seen.entity;
    switch (seen->role) {
    case ETS_ROLE_EXPLOSIVE:
        return !seen->display_name && !seen->guessed;
    case ETS_ROLE_AREA:
        return !member->seen.is_escort;
    case ETS_ROLE_SWITCH:
    case ETS_ROLE_DOOR:
    case ETS_ROLE_BUTTON:
    case ETS_ROLE_STATIC:
    case ETS_ROLE_GUN:
        return true;
    default:
        return false;
    }
}

static const char *title_of(thing_builder *self, const char *name) {
    text_buffer title = {0};
    const char *known_as = self->member->seen.entity.display_name;
    const playable *seen = &self->member->seen;
    if (!known_as && !seen->entity.scriptname && seen->started != ETS_NONE) {
        const ets_tree *tree = self->loaded->tree;
        known_as = tree->blocks[tree->handlers[seen->started].block].name;
    }
    add_without_colours(&title, known_as ? known_as : name);
    return string_list_keep(&self->all->strings, text_take(&title));
}

static ets_entity state_of(const ets_vm *vm, const known_thing *member) {
    ets_entity now = ets_vm_entity(vm, member->seen.number);
    if (is_still_in_its_slot(member, &now)) {
        return now;
    }
    bool is_remembered = !now.live && now.map_line == member->seen.entity.map_line;
    ets_role role = member->seen.entity.role;
    return (ets_entity){.role = role,
                        .owner = member->seen.entity.owner,
                        .destroyed = is_remembered && now.destroyed,
                        .secured = is_remembered ? now.secured : 0};
}

void scene_add_thing(scene *self, const driver *round, const inventory *known,
                     const known_thing *member, const chronicle *story) {
    const ets_entity *seen = &member->seen.entity;
    const ets_script *script = round->loaded->script;
    thing_builder drawn = {self,  round->loaded, round->vm,
                           story, member,        state_of(round->vm, member)};
    const char *name = seen->scriptname   ? seen->scriptname
                       : seen->targetname ? seen->targetname
                                          : seen->classname;
    drawn.thing = (shown_thing){
        member->seen.number,
        member->anchor,
        title_of(&drawn, name),
        name,
        seen->role,
        drawn.now.owner,
        seen->block == ETS_NONE
            ? 0
            : ets_script_position(script, round->loaded->tree->blocks[seen->block].span.start).line,
        is_minor(member),
        drawn.now.live && !drawn.now.destroyed && !is_hidden(&drawn.now),
        drawn.now.stage > 0 || drawn.now.building,
        member->has_place};
    ets_entity anchor = ets_vm_entity(round->vm, member->anchor);
    if (!anchor.live || anchor.role != ETS_ROLE_MOVER ||
        !place_of(round->vm, known->models, member->anchor, drawn.thing.place)) {
        memcpy(drawn.thing.place, member->place, sizeof member->place);
    }
    add_states(&drawn);
    add_plays(&drawn);
    LIST_ADD(self->things, drawn.thing);
}

void scene_add_outside_triggers(scene *self, const driver *round) {
    const ets_tree *tree = round->loaded->tree;
    for (int i = 0; i < tree->handler_count; i++) {
        log_step step = outside_trigger(round->loaded, round->vm, i);
        if (!step.name) {
            continue;
        }
        int entity = ets_vm_find(round->vm, step.name);
        if (!FIND(each, self->things, each->entity == entity)) {
            LIST_ADD(self->things,
                     (shown_thing){entity, entity, step.name, step.name, .owner = ETS_NO_TEAM,
                                   .line = handler_line(round->loaded->script, i), .is_minor = true,
                                   .is_there = true});
        }
        text_buffer words = {0};
        log_add_step(&words, &step);
        shown_thing *owner = FIND(each, self->things, each->entity == entity);
        LIST_ADD(
            owner->plays,
            (offered_play){string_list_keep(&self->strings, text_take(&words)),
                           string_list_keep(&self->strings, handler_header(&tree->handlers[i])),
                           ETS_NO_TEAM, 0, is_running(round) ? NULL : "the round is over"});
    }
}
