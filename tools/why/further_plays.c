/* Asks the search for a way from the middle of a round, as it would for a `possible` rule. */
#include "tools/base/threads.h"
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/driver/replay.h"
#include "tools/search/question.h"
#include "tools/verify/verdict.h"
#include "tools/why/why.h"

#define RULES_NAME "the question.rules"

enum { LONGEST_WAY_SHORTENED = 40, MOST_DRAWS_NAMED = 3 };

/* The rule needs the `let` lines that the case can see. */
static bool load_rule(rulebook *book, const event_log *log, const log_case *events,
                      const char *condition) {
    SCOPED text_buffer rules = {0};
    int next_case = events + 1 < log->cases.items + log->cases.count ? events[1].line : INT32_MAX;
    int number = 1;
    for (const char *line = log->text; line && *line; line = next_line(line), number++) {
        const char *word = line + strspn(line, " \t");
        bool is_seen =
            number < log->cases.items->line || (number >= events->line && number < next_case);
        if (is_seen && (has_prefix(word, "let ") || has_prefix(word, "let\t"))) {
            text_printf(&rules, "%.*s\n", (int)strcspn(word, "\n"), word);
        }
    }
    text_printf(&rules, "possible %s\n", condition);
    file_hold(RULES_NAME, rules.bytes, rules.length);
    bool is_loaded = rules_load(book, RULES_NAME, NULL) && book->rules.count == 1;
    file_hold(RULES_NAME, NULL, 0);
    memset(book->ignores, true, sizeof book->ignores);
    return is_loaded;
}

/* Expectations are no plays, and `end expect` would run the round out. */
static void play_the_past(driver *past, log_case *events, int32_t ms) {
    log_case plays = *events;
    while (plays.steps.count > 0 && plays.steps.items[plays.steps.count - 1].kind == STEP_EXPECT) {
        plays.steps.count--;
    }
    past->keeps_log = true;
    replay_run(past, &plays, ms == ETS_NONE ? REPLAY_TO_LAST_LINE : REPLAY_TO_TIME, ms);
}

static void keep_charges(const void *user, ets_slice *slice) {
    const ets_vm *vm = user;
    for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
        if (ets_vm_entity(vm, entity).charges > 0) {
            ets_slice_keep_charges(slice);
        }
    }
}

static target aim(void *user, space *in) {
    const rulebook *book = user;
    return target_of_states(in, states_meeting(in->in, in->reached, book->rules.items->condition),
                            true);
}

static bool shows(void *user, trial *round, bool is_through) {
    (void)user;
    (void)is_through;
    return ets_vm_phase(round->vm) != ETS_FAULTED && referee_judge_rule(round->judge, 0);
}

/* A search that has had to hurry may have found a play too many. */
static void drop_needless_plays(trial *round, round_plan *plan) {
    plan->end_ms = later_by(plan->end_ms, ETS_FUSE_MS);
    for (size_t i = plan->steps.count <= LONGEST_WAY_SHORTENED ? plan->steps.count : 0; i-- > 0;) {
        SCOPED_BY(round_plan_free) round_plan shorter = round_plan_copy(plan);
        LIST_KEEP(step, shorter.steps, step != shorter.steps.items + i);
        if (trial_run(round, &shorter, (trial_aim){shows})) {
            LIST_KEEP(step, plan->steps, step != plan->steps.items + i);
        }
    }
}

static void write_way(further_plays *self, const referee_input *shared, const round_plan *plan) {
    SCOPED_BY(trial_close) trial again;
    text_buffer events = {0};
    trial_open(&again, shared, NULL, true);
    trial_run(&again, plan, (trial_aim){shows});
    self->ms = ets_vm_clock(again.vm);
    SCOPED char *plays = describe_plays(shared, plan);
    text_buffer words = {0};
    text_add(&words, plays);
    int draws = 0;
    for (size_t i = shared->past->draws.count; i < again.round->draws.count; i++) {
        const made_draw *each = &again.round->draws.items[i];
        if (each->choice == DRAW_CHOSEN && ++draws <= MOST_DRAWS_NAMED) {
            text_printf(&words, "%s%sdraw %d", words.length > 0 ? ", " : "",
                        draws == 1 ? "with luck: " : "", each->value);
        }
    }
    text_add(&words, draws > MOST_DRAWS_NAMED ? ", ..." : "");
    self->plays = text_take(&words);
    driver_write_log_after(again.round, shared->past->steps.count, shared->past->draws.count,
                           &events);
    self->events = text_take(&events);
}

/* A `death` in a log destroys nothing, but on a server the thing would be gone. */
static const round_step *find_second_death(const driver *past, const round_plan *plan) {
    FOR_EACH (each, plan->steps) {
        bool has_died =
            each->step.kind == STEP_PLAY && each->step.play.verb == ETS_DESTROY &&
            FIND(old, past->named_steps,
                 old->kind == STEP_EVENT && same_name(old->event, "death") &&
                     same_name(old->name,
                               ets_vm_entity(past->vm, each->step.play.entity).scriptname));
        if (has_died) {
            return &each->step;
        }
    }
    return NULL;
}

further_plays find_further_plays(const loaded_map *loaded, const event_log *log, log_case *events,
                                 why_question asked, const search_limits *limits) {
    search_bounds bounds = {clock_seconds() + limits->seconds, limits->bytes, true};
    SCOPED_BY(driver_close) driver past = {0};
    SCOPED_BY(rules_free) rulebook book = {0};
    SCOPED_BY(referee_input_close) referee_input shared = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    driver_open(&past, loaded, NULL, NULL);
    play_the_past(&past, events, asked.ms);
    further_plays way = {WAY_IS_UNKNOWN, past.at.now};
    if (!is_running(&past) || ets_vm_round(past.vm).pause != ETS_NOT_PAUSED ||
        !load_rule(&book, log, events, asked.condition) ||
        !referee_input_open_with(&shared, loaded, &book, FOR_SEARCH,
                                 (slice_wish){keep_charges, past.vm}, &errors)) {
        return way;
    }
    shared.past = &past;
    SCOPED_BY(search_close) search found;
    SCOPED_BY(round_plan_free) round_plan plan = {0};
    search_open(&found, &shared, bounds);
    space all = found.rules.starts.count > 0 ? explore(&found) : (space){0};
    answer result = IS_OPEN;
    for (; all.in && result == IS_OPEN && found.stop == GOES_ON && found.effort < EFFORTS - 1;
         found.effort++) {
        result = ask(&all, &(question){aim, shows, &book}, &plan);
    }
    if (result == IS_SHOWN) {
        drop_needless_plays(&found.round, &plan);
    }
    const round_step *repeated = result == IS_SHOWN ? find_second_death(&past, &plan) : NULL;
    if (repeated) {
        way.outcome = WAY_DESTROYS_TWICE;
        way.plays = copy_text(entity_label(past.vm, repeated->play.entity));
    } else if (result == IS_SHOWN && (plan.steps.count > 0 || asked.ms != ETS_NONE)) {
        /* Without a play the round is the one that was asked about, so it must get there later. */
        way.outcome = WAY_IS_FOUND;
        write_way(&way, &shared, &plan);
    } else if (result == CANNOT_HAPPEN && !found.rules.gap && shared.unplayed.count == 0) {
        way.outcome = THERE_IS_NO_WAY;
    }
    return way;
}

void further_plays_free(further_plays *self) {
    free(self->plays);
    free(self->events);
}
