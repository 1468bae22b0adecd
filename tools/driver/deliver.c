/* Carries out a log's events and plays, and says what is wrong with those that come to nothing. */
#include "tools/base/words.h"
#include "tools/driver/replayer.h"
#include "tools/events/names.h"
#include "tools/events/playable.h"

/* A word of the step, in the encoding of the script or the map. */
static const char *spelt(const replayer *self, const log_step *step, const char *word) {
    return step->is_ascii ? word : spelt_as_in(self->loaded, word);
}

static bool is_verb(const char *word) {
    return verb_named(word) != ETS_VERB_COUNT || same_name(word, "escort");
}

/* A line that is not quite a play reads as an event for an entity that does not exist. */
static bool explain_mistyped_play(const log_step *step, text_buffer *message) {
    const char *rest = step->argument ? step->argument : "";
    if (team_named(step->name) != ETS_NO_TEAM && is_verb(rest)) {
        text_printf(message, "the verb comes before the name: `%s %s %s`", step->name, rest,
                    step->event);
    } else if (is_verb(step->name) && team_named(step->event) != ETS_NO_TEAM) {
        text_printf(message, "the team comes first: `%s %s %s`", step->event, step->name,
                    *rest ? rest : "NAME");
    } else if (team_named(step->name) != ETS_NO_TEAM) {
        ets_nearest nearest = {.word = step->event};
        for (ets_verb verb = 0; verb < ETS_VERB_COUNT; verb++) {
            ets_nearest_offer(&nearest, ets_verb_name(verb));
        }
        ets_nearest_offer(&nearest, "escort");
        text_printf(message, "there is no play `%s`", step->event);
        add_suggestion(message, &nearest);
        for (ets_verb verb = 0; !nearest.best && verb < ETS_VERB_COUNT; verb++) {
            text_printf(message, "%s%s%s", verb == 0 ? "; there are " : ", ", ets_verb_name(verb),
                        verb + 1 == ETS_VERB_COUNT ? " and escort" : "");
        }
    } else if (is_verb(step->event)) {
        text_printf(message, "a play starts with `axis` or `allies`, not `%s`", step->name);
    } else if (is_verb(step->name)) {
        text_printf(message, "say who plays, as in `allies %s %s`", step->name, step->event);
    } else {
        ets_nearest nearest = {.word = step->name};
        ets_nearest_offer(&nearest, "expect");
        if (nearest.best) {
            text_printf(message, "the script has no block `%s`", step->name);
            add_suggestion(message, &nearest);
        }
    }
    return message->length > 0;
}

static void report_missing_entity(replayer *self, const log_step *step) {
    if (ets_vm_find_ever(self->vm, spelt(self, step, step->name)) != ETS_NONE) {
        report_problem(self, PROBLEM_TOO_LATE, step, "`%s` has been removed, so nothing happens",
                       step->name);
        return;
    }
    SCOPED text_buffer message = {0};
    if (!explain_mistyped_play(step, &message)) {
        explain_unknown_scriptname(self->loaded, self->vm, step->name, &message);
    }
    report_problem(self, PROBLEM_UNKNOWN_NAME, step, "%s", message.bytes);
}

static bool has_handler_for(const ets_script *script, int block, const ets_event *event) {
    const ets_tree *tree = ets_script_tree(script);
    const ets_block *owner = &tree->blocks[block];
    return FIND_AMONG(each, tree->handlers + owner->first_handler, owner->handler_count,
                      each->event == event);
}

static void report_missing_handler(replayer *self, const log_step *step, int entity,
                                   const ets_event *event) {
    const ets_script *script = self->loaded->script;
    int block = ets_vm_entity(self->vm, entity).block;
    SCOPED text_buffer message = {0};
    if (block == ETS_NONE) {
        explain_unknown_block(script, step->name, &message);
    } else if (event->match == ETS_MATCH_THRESHOLD && has_handler_for(script, block, event)) {
        return; /* A hit that crosses no threshold is no typo. */
    } else {
        explain_unknown_handler(script, block, event, step->argument, &message);
    }
    report_problem(self, PROBLEM_UNKNOWN_NAME, step, "%s", message.bytes);
}

static bool has_trigger(const replayer *self, int entity, const char *name) {
    const ets_script *script = self->loaded->script;
    int handler = ets_script_find_handler(script, ets_vm_entity(self->vm, entity).block,
                                          ets_script_find_event(script, "trigger"), name);
    return handler != ETS_NONE &&
           same_name(ets_script_tree(script)->handlers[handler].parameters, name);
}

static void report_unknown_event(replayer *self, const log_step *step, int entity) {
    SCOPED text_buffer message = {0};
    if (has_trigger(self, entity, step->event)) {
        text_printf(&message, "`%s` is a trigger's name; write `%s trigger %s`", step->event,
                    step->name, step->event);
    } else if (!explain_mistyped_play(step, &message)) {
        explain_unknown_event(step->event, &message);
    }
    report_problem(self, PROBLEM_UNKNOWN_NAME, step, "%s", message.bytes);
}

static inline const ets_letter *letter_of(replayer *self, const log_step *step) {
    known_event *known = &self->known_events[(uintptr_t)step->event % KNOWN_EVENT_PLACES];
    if (!known->step || !share_their_words(known->step, step)) {
        known->step = step;
        known->letter =
            ets_vm_write_letter(self->vm, spelt(self, step, step->name),
                                ets_script_find_event(self->loaded->script, step->event),
                                spelt(self, step, step->argument));
    }
    return &known->letter;
}

/* Fails, with a report, if the step's entity or its event is not there. */
static inline bool need_both(replayer *self, const log_step *step, int entity,
                             const ets_event *event) {
    if (entity == ETS_NONE) {
        report_missing_entity(self, step);
    } else if (!event) {
        report_unknown_event(self, step, entity);
    }
    return entity != ETS_NONE && event;
}

void deliver_event(replayer *self, const log_step *step) {
    const ets_letter *letter = letter_of(self, step);
    int entity = ets_vm_find_receiver(self->vm, letter);
    if (!need_both(self, step, entity, letter->event)) {
        return;
    }
    report_step(self, step, entity);
    if (!driver_send(self->round, entity, letter) && is_running(self->round)) {
        report_missing_handler(self, step, entity, letter->event);
    }
}

/* Fails if a name finds nothing. */
static bool find_play(const replayer *self, const log_step *step, ets_play *play) {
    const char *goal = spelt(self, step, step->argument);
    *play = (ets_play){
        .team = step->team,
        .verb = step->verb,
        .entity = ets_vm_find_playable(self->vm, step->verb, spelt(self, step, step->name)),
        .amount = step->verb == ETS_DAMAGE ? step->number : 0,
        .goal = goal ? ets_vm_find_goal(self->vm, goal) : ETS_NONE,
        .disguised = step->disguised,
    };
    return play->entity != ETS_NONE && (!step->argument || play->goal != ETS_NONE);
}

static void warn_once_if_idle(replayer *self, const log_step *step, const ets_play *play) {
    SCOPED text_buffer message = {0};
    if (!FIND(each, self->told_idle, *each == play->entity) &&
        explain_idle_play(self->loaded, self->vm, play, &message)) {
        LIST_ADD(self->told_idle, play->entity);
        report_problem(self, PROBLEM_NEEDS_MAP, step, "%s", message.bytes);
    }
}

bool try_play(replayer *self, const log_step *step) {
    ets_play play;
    if (!find_play(self, step, &play) || !ets_vm_can_play(self->vm, &play, NULL)) {
        return false;
    }
    if (step->kind == STEP_PLAY) {
        report_step(self, step, play.entity);
    }
    warn_once_if_idle(self, step, &play);
    return driver_apply(self->round, &(round_step){STEP_PLAY, play});
}

void report_refusal(replayer *self, const log_step *step) {
    SCOPED text_buffer message = {0};
    problem_kind kind = PROBLEM_REFUSED;
    ets_play play;
    bool found = find_play(self, step, &play);
    const char *missing = spelt(self, step, play.entity == ETS_NONE ? step->name : step->argument);
    ets_refusal refusal = {.reason = "there was no time for it", .entity = ETS_NONE};
    if (found) {
        ets_vm_can_play(self->vm, &play, &refusal);
        explain_refusal(self->loaded->script, self->vm, &play, &refusal, &message);
        if (step->timing == TIME_ABSOLUTE && step->ms > 0 && step->ms < ETS_FIRST_PLAY_MS) {
            text_printf(&message,
                        "; a number without a unit means milliseconds, and %ds would be seconds",
                        step->ms);
        }
    } else if (is_removed_name(self->vm, missing)) {
        text_printf(&message, "`%s` is gone", missing);
    } else if (play.entity == ETS_NONE) {
        kind = PROBLEM_UNKNOWN_NAME;
        explain_unplayable(self->loaded, self->vm, step->verb, missing, &message);
    } else {
        kind = PROBLEM_UNKNOWN_NAME;
        explain_unknown_goal(self->vm, missing, &message);
    }
    self->refused = found ? &play : NULL;
    self->refusal = found ? &refusal : NULL;
    report_problem(self, kind, step, "%s", message.bytes);
    self->refused = NULL;
    self->refusal = NULL;
}

void look_up_names(replayer *self, const log_step *step) {
    if (step->kind == STEP_EVENT) {
        int entity = ets_vm_find_ever(self->vm, spelt(self, step, step->name));
        const ets_event *event = ets_script_find_event(self->loaded->script, step->event);
        if (need_both(self, step, entity, event) &&
            ets_script_find_handler(self->loaded->script, ets_vm_entity(self->vm, entity).block,
                                    event, spelt(self, step, step->argument)) == ETS_NONE) {
            report_missing_handler(self, step, entity, event);
        }
    } else if ((step->kind == STEP_PLAY || step->kind == STEP_ESCORT) &&
               !find_play(self, step, &(ets_play){0})) {
        report_refusal(self, step);
    }
}

void deliver_play(replayer *self, const log_step *step) {
    self->result.expectations += step->expects_refusal;
    if (!try_play(self, step)) {
        report_refusal(self, step);
    } else if (step->expects_refusal) {
        report_problem(self, PROBLEM_EXPECTATION, step,
                       "expected a refusal, but the play is possible");
    }
}

void deliver_pause(replayer *self, const log_step *step) {
    static const char *const reasons[] = {
        [ETS_NOT_PAUSED] = "the round is not paused",
        [ETS_PAUSED] = "the round is paused already",
        [ETS_COUNTING_DOWN] = "the countdown to the end of the pause has begun",
    };
    ets_pause_phase phase = ets_vm_round(self->vm).pause;
    self->result.expectations += step->expects_refusal;
    if (phase != (step->kind == STEP_PAUSE ? ETS_NOT_PAUSED : ETS_PAUSED)) {
        report_problem(self, PROBLEM_REFUSED, step, "%s", reasons[phase]);
        return;
    }
    if (step->expects_refusal) {
        report_problem(self, PROBLEM_EXPECTATION, step, "expected a refusal, but it is possible");
    }
    self->last_pause = step->kind == STEP_PAUSE ? step : self->last_pause;
    report_step(self, step, ETS_NONE);
    driver_apply(self->round, &(round_step){step->kind});
}
