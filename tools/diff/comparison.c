#include "tools/diff/comparison.h"

#include "tools/base/threads.h"
#include "tools/base/times.h"
#include "tools/diff/product.h"
#include "tools/diff/telling.h"
#include "tools/search/question.h"

#include <math.h>

/* Of the time that is left. */
#define SHARE_FOR_GAMEPLAY 0.7
#define SHARE_FOR_PLAIN_DIFFERENCES 0.2
/* For each search that can only add to the list, and no longer change the verdict. */
#define SHARE_FOR_MORE 0.03
#define LEAST_SECONDS_FOR_MORE 2.0

enum {
    AFTERMATH_MS = 60000, /* for which a plan is watched after its end */
    MAX_EXAMPLES = 10,    /* of one level */
    NEARBY_MOVES = 12,
    WORK_FOR_ONE_MOVE = 1000000,
    WORK_FOR_A_SMALL_SPACE = 3000000,
};

/* The search for differences of one level. */
typedef struct {
    comparison *result;
    sight *eyes;
    sight_level level;
    slices sliced;
    duel rounds;
    product joint;
    int asked_for; /* a topic, or ETS_NONE for any */
    round_plan shown;
    size_t examples_before;
    double deadline, seconds_for_more;
} inquiry;

static bool is_open(const inquiry *self, int number) {
    const topic_facts *about = &self->eyes->topics.items[number];
    return !about->is_settled && about->level >= self->level;
}

static bool has_room(const inquiry *self) {
    return self->result->examples.count < self->examples_before + MAX_EXAMPLES;
}

/* ---- Showing one ---------------------------------------------------------------------------- */

static bool shows_news(inquiry *self, const round_plan *plan, int32_t until) {
    duel_play(&self->rounds, plan, plan->steps.count, until);
    if (!FIND(each, self->rounds.mismatches, is_open(self, each->topic))) {
        return false;
    }
    round_plan_free(&self->shown);
    self->shown = round_plan_copy(plan);
    LIST_KEEP(step, self->shown.steps, step->clock == ETS_NONE);
    return true;
}

/* A plan has one length for a `wait random`, which may well suit both versions. */
static bool shows_news_at_extremes(inquiry *self, const round_plan *plan) {
    SCOPED_BY(round_plan_free) round_plan extreme = round_plan_copy(plan);
    int32_t until = later_by(plan->end_ms, AFTERMATH_MS);
    FOR_EACH (wait, extreme.waits) {
        wait->until = ETS_NEVER;
    }
    bool is_shown = shows_news(self, &extreme, until);
    extreme.waits.count = 0;
    return is_shown || shows_news(self, &extreme, until);
}

static bool tries(void *user, const round_plan *plan) {
    inquiry *self = user;
    SCOPED_BY(round_plan_free) round_plan fitted = {0};
    bool has_guesses = FIND(step, plan->steps, step->clock != ETS_NONE);
    return (has_guesses &&
            duel_fit(&self->rounds, plan, self->joint.found.rules.timeless, &fitted) &&
            shows_news(self, &fitted, later_by(fitted.end_ms, AFTERMATH_MS))) ||
           shows_news(self, plan, later_by(plan->end_ms, AFTERMATH_MS)) ||
           (plan->waits.count > 0 && shows_news_at_extremes(self, plan));
}

static bool has_difference(const comparison *self, sight_level level) {
    return FIND(each, self->differences, each->level >= level);
}

/* Once the verdict is known, the rest of the list is not worth a long wait. */
static void hurry_if_decided(inquiry *self) {
    search_bounds *bounds = &self->joint.found.bounds;
    if (has_difference(self->result, self->level)) {
        self->deadline = fmin(self->deadline, clock_seconds() + self->seconds_for_more);
        bounds->deadline = fmin(bounds->deadline, self->deadline);
    }
}

static void tell(inquiry *self) {
    tell_differences(self->result, self->eyes, &self->sliced, &self->shown);
    hurry_if_decided(self);
}

static void play_without_players(inquiry *self) {
    const referee_input *both = &self->joint.shared;
    for (size_t i = 0; i == 0 || i < both->starts.count; i++) {
        round_plan plan = {.draws =
                               both->starts.count > 0 ? both->starts.items[i] : (draw_plan){0}};
        if (has_room(self) &&
            shows_news(self, &plan, i == 0 ? LONGEST_ROUND_MS : ETS_FIRST_PLAY_MS)) {
            tell(self);
        }
    }
}

/* ---- Asking the search ---------------------------------------------------------------------- */

static bool differs(const void *user, const transition *step) {
    const inquiry *self = user;
    topic_span topics = topics_of(&self->joint, step);
    return FIND(each, topics,
                is_open(self, *each) && (self->asked_for == ETS_NONE || *each == self->asked_for));
}

static target aim(void *user, space *in) {
    return target_of_step(in, (transition_filter){differs, user}, NO_STATES);
}

/* Until nothing more is shown. */
static answer ask_about(inquiry *self, space *in, int number) {
    answer found = IS_SHOWN;
    self->asked_for = number;
    while (found == IS_SHOWN && has_room(self)) {
        SCOPED_BY(round_plan_free) round_plan plan = {0};
        bool has_suspect = FIND(step, in->in->rules.transitions, differs(self, step));
        found = has_suspect ? ask(in, &(question){aim, .user = self, .tries = tries}, &plan)
                            : CANNOT_HAPPEN;
        if (found == IS_SHOWN) {
            tell(self);
        }
    }
    return found;
}

/* The shortest way to any suspect may be no real one, so then each is asked about alone. Returns
 * whether all are shown or ruled out. */
static bool ask_about_all(inquiry *self, space *in) {
    bool is_done = ask_about(self, in, ETS_NONE) == CANNOT_HAPPEN;
    if (is_done) {
        return true;
    }
    is_done = true;
    for (int number = 0; number < (int)self->eyes->topics.count; number++) {
        is_done &= !is_open(self, number) || ask_about(self, in, number) == CANNOT_HAPPEN;
    }
    return is_done;
}

static const char *why_it_stopped(search_stop stop) {
    return stop == OUT_OF_TIME ? "the search reached its time limit (raise it with --max-seconds)"
           : stop == OUT_OF_MEMORY
               ? "the search reached its memory limit (raise it with --max-memory)"
               : "the search was interrupted";
}

/* Most differences lie a few moves from the start, where even a huge space is small. */
static void search_nearby(inquiry *self) {
    search *found = &self->joint.found;
    begin_diagram(found);
    space near = space_of_starts(found, NULL, (transition_filter){0});
    for (int moves = 0; moves < NEARBY_MOVES; moves++) {
        begin_attempt(found, WORK_FOR_ONE_MOVE);
        explore_one_move(&near);
        if (!end_attempt(found)) {
            return;
        }
        ask_about_all(self, &near);
    }
}

static space explore_product(inquiry *self) {
    search *found = &self->joint.found;
    for (bool is_huge = false;;) {
        begin_attempt(found, is_huge ? UINT64_MAX / 2 : WORK_FOR_A_SMALL_SPACE);
        space all = explore(found);
        bool is_whole = end_attempt(found);
        if (found->stop != GOES_ON || (is_whole && !self->joint.wants_more_memory)) {
            return all;
        }
        if (!is_whole) {
            is_huge = true;
            search_nearby(self);
        }
        if (self->joint.wants_more_memory) {
            search_bounds bounds = found->bounds;
            product_close(&self->joint);
            product_open(&self->joint, self->eyes, &self->sliced, &self->rounds, bounds);
        }
    }
}

/* Returns why there may be more, or NULL. */
static const char *search_for_differences(inquiry *self) {
    search *found = &self->joint.found;
    found->bounds.deadline -= SHARE_FOR_PLAIN_DIFFERENCES * (self->deadline - clock_seconds());
    space all = explore_product(self);
    bool is_done = false;
    for (; !is_done && found->stop == GOES_ON && found->effort < EFFORTS &&
           (found->effort == 0 || !has_difference(self->result, self->level));
         found->effort++) {
        is_done = ask_about_all(self, &all);
    }
    search_stop stop = found->stop;
    if (stop == OUT_OF_TIME || stop == OUT_OF_MEMORY) { /* from state to state, then */
        found->stop = GOES_ON;
        found->effort = 0;
        found->bounds.deadline = self->deadline;
        space guess = begin_guessing(found);
        ask_about_all(self, &guess);
    }
    return stop != GOES_ON   ? why_it_stopped(stop)
           : !has_room(self) ? "only the first differences are listed"
           : !is_done        ? "a difference could be neither shown nor ruled out"
                             : product_gap(&self->joint);
}

static bool compare_level(comparison *result, sight *eyes, sight_level level, search_bounds bounds,
                          double seconds_for_more, diagnostic_list *errors) {
    inquiry self = {result,
                    eyes,
                    level,
                    .examples_before = result->examples.count,
                    .deadline = bounds.deadline,
                    .seconds_for_more = seconds_for_more};
    if (!sight_watch(eyes, level) && level == PRESENTATION) {
        return true;
    }
    bool is_sliced = slices_open(&self.sliced, eyes, errors);
    if (is_sliced) {
        duel_open(&self.rounds, eyes, &self.sliced, false);
        product_open(&self.joint, eyes, &self.sliced, &self.rounds, bounds);
        hurry_if_decided(&self);
        play_without_players(&self);
        if (self.joint.found.rules.starts.count > 0 && slices_are_touched(&self.sliced)) {
            result->doubts[level] = copy_text(search_for_differences(&self));
        }
        product_close(&self.joint);
        duel_close(&self.rounds);
    }
    slices_close(&self.sliced);
    round_plan_free(&self.shown);
    return is_sliced;
}

/* ---- The whole ------------------------------------------------------------------------------ */

static bool both_load(comparison *self, const versions *both) {
    const ets_fault *faults[] = {ets_vm_fault(both->of[OLD].idle.vm),
                                 ets_vm_fault(both->of[NEW].idle.vm)};
    side broken = faults[NEW] ? NEW : OLD;
    if (faults[OLD] && faults[NEW]) {
        self->doubts[GAMEPLAY] =
            both->has_change ? copy_text("neither version loads; `etscript check` says why") : NULL;
    } else if (faults[broken]) {
        tell_of_no_load(self, broken, both->of[broken].loaded, faults[broken]);
    }
    return !faults[broken];
}

static int order_by_level(const void *a, const void *b) {
    const difference *first = a;
    const difference *second = b;
    return first->level != second->level       ? (int)second->level - (int)first->level
           : first->example != second->example ? first->example - second->example
           : first->ms != second->ms           ? (first->ms > second->ms) - (first->ms < second->ms)
           : first->quotes_line != second->quotes_line ? first->quotes_line - second->quotes_line
                                                       : strcmp(first->message, second->message);
}

bool compare_versions(comparison *self, const loaded_map *const loaded[SIDES],
                      const search_limits *limits, diagnostic_list *errors) {
    double deadline = clock_seconds() + limits->seconds;
    *self = (comparison){0};
    SCOPED_BY(versions_close) versions both = {0};
    if (!versions_open(&both, loaded, compare_maps(self, loaded), errors)) {
        return false;
    }
    search_limits brief = *limits;
    brief.seconds =
        fmax(fmin(limits->seconds, LEAST_SECONDS_FOR_MORE), SHARE_FOR_MORE * limits->seconds);
    bool is_compared = true;
    if (both_load(self, &both) && both.has_change) {
        SCOPED_BY(sight_close) sight eyes;
        sight_open(&eyes, &both);
        search_bounds bounds = {deadline - (1 - SHARE_FOR_GAMEPLAY) * limits->seconds,
                                limits->bytes, !limits->is_one_of_many};
        is_compared = compare_level(self, &eyes, GAMEPLAY, bounds, brief.seconds, errors);
        bounds.deadline = deadline;
        is_compared =
            is_compared && compare_level(self, &eyes, PRESENTATION, bounds, brief.seconds, errors);
    }
    LIST_SORT(self->differences, order_by_level);
    compare_findings(&self->findings, loaded,
                     has_difference(self, GAMEPLAY) || self->doubts[GAMEPLAY], &brief);
    return is_compared;
}

comparison_verdict verdict_of(const comparison *self) {
    return has_difference(self, GAMEPLAY)       ? DIFFER_IN_GAMEPLAY
           : self->doubts[GAMEPLAY]             ? ARE_UNDECIDED
           : has_difference(self, PRESENTATION) ? DIFFER_IN_PRESENTATION
           : self->doubts[PRESENTATION]         ? ARE_UNDECIDED
                                                : ARE_THE_SAME;
}

const char *comparison_word(comparison_verdict result) {
    static const char *const words[] = {[ARE_THE_SAME] = "same",
                                        [DIFFER_IN_PRESENTATION] = "presentation",
                                        [DIFFER_IN_GAMEPLAY] = "gameplay",
                                        [ARE_UNDECIDED] = "incomplete"};
    return words[result];
}

const char *level_word(sight_level level) {
    return comparison_word(level == GAMEPLAY ? DIFFER_IN_GAMEPLAY : DIFFER_IN_PRESENTATION);
}

void comparison_free(comparison *self) {
    FOR_EACH (each, self->differences) {
        free(each->message);
    }
    for (side of = OLD; of < SIDES; of++) {
        FOR_EACH (example, self->examples) {
            FOR_EACH (line, example->stories[of]) {
                free(line->text);
            }
            free(example->stories[of].items);
        }
        diagnostics_free(&self->findings.only_in[of]);
    }
    FOR_EACH (example, self->examples) {
        free(example->events);
        free(example->expectations);
    }
    free(self->differences.items);
    free(self->examples.items);
    free(self->doubts[PRESENTATION]);
    free(self->doubts[GAMEPLAY]);
    *self = (comparison){0};
}
