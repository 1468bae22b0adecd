/* Explanations that lie before the mark. A trial from the present measures how long a move takes to
 * make the mark; the move is then put that much earlier, and the round is played again. */
#include "tools/import/search.h"

#include <limits.h>

enum {
    MAX_WAIT_MS = 120000,
    MAX_ESCORT_MS = 600000,
    IDLE_ESCORT_MS = 3000,
};

/* Replays are judged by the marks so far; the lower, the better. */
static int disagreements(const rebuilt_round *rebuilt) {
    const matcher *marks = rebuilt->marks;
    int count = marks->tally.extras + rebuilt->refusals;
    for (size_t i = 0;
         i < marks->round->marks.count && marks->round->marks.items[i].ms <= rebuilt->now; i++) {
        count += matcher_misses(marks, i);
    }
    return count;
}

static void replay_to_present(search *self) {
    rebuilt_round_replay(self->rebuilt);
    save_point(self->rebuilt, &self->present);
}

/* How long after now the mark is made, or ETS_NEVER. `made` may be NULL, for no move at all. */
static int32_t time_taken(search *self, const round_step *made, bool escorts) {
    rebuilt_round *rebuilt = self->rebuilt;
    matcher *marks = rebuilt->marks;
    ets_round round = ets_vm_round(rebuilt->vm);
    bool possible = !made || driver_apply(&rebuilt->player, made);
    if (possible && !escorts) {
        rebuilt_round_advance(rebuilt, round.ms + MAX_WAIT_MS);
    }
    for (int32_t ms = round.ms, last_touch = ms;
         possible && escorts && marks->watched_ms == ETS_NEVER && ms < round.ms + MAX_ESCORT_MS &&
         ms < last_touch + IDLE_ESCORT_MS;) {
        ms += round.frame_ms;
        driver_advance(&rebuilt->player, ms);
        last_touch = driver_apply(&rebuilt->player, made) ? ms : last_touch;
    }
    int32_t taken = marks->watched_ms == ETS_NEVER ? ETS_NEVER : marks->watched_ms - round.ms;
    return_to_point(rebuilt, &self->present);
    return taken;
}

/* Replays with the step beginning at `ms`, and tells whether the mark is then made by now. */
static bool is_soon_enough(search *self, log_step *step, int32_t ms, int *cost) {
    rebuilt_round *rebuilt = self->rebuilt;
    step->ms = ms;
    step->number = step->kind == STEP_ESCORT ? rebuilt->now - ms + 1 : step->number;
    size_t index = insert_step(rebuilt, *step);
    rebuilt_round_replay(rebuilt);
    remove_step(rebuilt, index);
    *cost = is_explained(self) ? disagreements(rebuilt) : INT_MAX;
    return rebuilt->marks->watched_ms != ETS_NEVER;
}

/* A vehicle may have had to wait on its way, and a loop in the script may have been at another
 * point. So this looks for the latest start, a whole number of frames ago, that is soon enough. */
static int place_step(search *self, log_step *step, int32_t taken) {
    rebuilt_round *rebuilt = self->rebuilt;
    ets_round round = ets_vm_round(rebuilt->vm);
    int32_t most = (round.ms - ETS_FIRST_PLAY_MS) / round.frame_ms;
    int32_t enough = taken / round.frame_ms < most ? taken / round.frame_ms : most;
    int cost = INT_MAX;
    bool is_enough = is_soon_enough(self, step, round.ms - enough * round.frame_ms, &cost);
    if (is_explained(self)) {
        return cost;
    }
    int32_t too_few = -1;
    if (!is_enough) {
        too_few = enough;
        int32_t further = enough + ROUGH_MS / round.frame_ms;
        enough = step->kind == STEP_ESCORT || further > most ? most : further;
        if (!is_soon_enough(self, step, round.ms - enough * round.frame_ms, &cost)) {
            return INT_MAX;
        }
    }
    while (enough - too_few > 1) {
        int32_t middle = (enough + too_few) / 2;
        if (is_soon_enough(self, step, round.ms - middle * round.frame_ms, &cost)) {
            enough = middle;
        } else {
            too_few = middle;
        }
    }
    rebuilt->marks->states[self->mark].rough = true;
    is_soon_enough(self, step, round.ms - enough * round.frame_ms, &cost);
    rebuilt->marks->states[self->mark].rough = false;
    return cost;
}

typedef struct {
    log_step step;
    int32_t taken;
} lead;

typedef LIST(lead) lead_list;

static void find_leads(search *self, const step_list *moves, lead_list *leads) {
    int32_t unaided = time_taken(self, NULL, false);
    for (size_t i = 0; i < moves->count && !is_out_of_work(self); i++) {
        const round_step *made = &moves->items[i];
        lead found = {.taken = time_taken(self, made, false)};
        bool escorts = found.taken >= unaided && !made->event && made->play.verb == ETS_ENTER;
        found.taken = escorts ? time_taken(self, made, true) : found.taken;
        if (found.taken < unaided && found.taken > 0 &&
            step_for_move(self->rebuilt, made, &found.step)) {
            found.step.kind = escorts ? STEP_ESCORT : found.step.kind;
            LIST_ADD(*leads, found);
        }
    }
}

static char *remark_for(const log_step *step, const log_step *rival) {
    text_buffer remark = {0};
    text_add(&remark, step->kind == STEP_ESCORT
                          ? "a guess: the log shows only how far it had come by the end"
                          : "not in the log, but found from what the log shows later");
    if (rival) {
        text_add(&remark, "; the log fits `");
        log_add_step(&remark, rival);
        text_add(&remark, "` as well");
    }
    return text_take(&remark);
}

bool explain_by_earlier_move(search *self, const step_list *moves) {
    rebuilt_round *rebuilt = self->rebuilt;
    matcher *marks = rebuilt->marks;
    if (rebuilt->now < ETS_FIRST_PLAY_MS) {
        return false;
    }
    SCOPED lead_list leads = {0};
    marks->watched = self->mark;
    find_leads(self, moves, &leads);

    int least = leads.count > 0 ? disagreements(rebuilt) : 0;
    const log_step *best = NULL;
    const log_step *rival = NULL;
    for (size_t i = 0; i < leads.count && !is_out_of_work(self); i++) {
        log_step *step = &leads.items[i].step;
        int cost = place_step(self, step, leads.items[i].taken);
        if (cost < least) {
            least = cost;
            best = step;
            rival = NULL;
        } else if (best && cost == least && !rival &&
                   (best->team != step->team || !same_name(best->name, step->name))) {
            rival = step;
        }
    }
    marks->watched = SIZE_MAX;
    if (best) {
        remark_on(rebuilt, insert_step(rebuilt, *best), remark_for(best, rival));
    }
    if (leads.count > 0) {
        replay_to_present(self);
    }
    if (best && !is_explained(self)) {
        marks->states[self->mark].rough = true;
        replay_to_present(self);
    }
    return best != NULL;
}

/* A blast that the log shows in other words did happen. */
static bool log_has_news_at(const matcher *marks, int32_t ms) {
    const log_mark *first = marks->round->marks.items;
    return FIND(mark, marks->round->marks,
                abs(mark->ms - ms) <= marks->tolerance && mark->kind != MARK_ACTION &&
                    !marks->states[mark - first].inside);
}

bool undo_blast(rebuilt_round *rebuilt, doubtful_blast blast) {
    rebuilt->marks->work += rebuilt->marks->round->marks.count;
    if (log_has_news_at(rebuilt->marks, blast.ms)) {
        return false;
    }
    /* The entity may be gone by now, but the plant has its name. */
    int32_t frame_ms = ets_vm_round(rebuilt->vm).frame_ms;
    int before = disagreements(rebuilt);
    for (size_t i = 0; i < rebuilt->round.steps.count; i++) {
        log_step defuse = rebuilt->round.steps.items[i];
        if (defuse.kind != STEP_PLAY || defuse.verb != ETS_PLANT || defuse.team != blast.team ||
            abs(defuse.ms + ETS_FUSE_MS - blast.ms) > frame_ms) {
            continue;
        }
        defuse.verb = ETS_DEFUSE;
        defuse.ms = blast.ms - frame_ms;
        defuse.line = 0;
        size_t index = insert_step(rebuilt, defuse);
        rebuilt_round_replay(rebuilt);
        if (disagreements(rebuilt) < before) {
            remark_on(rebuilt, index,
                      copy_text("a guess: the dynamite does not explode in the log, and the log "
                                "does not show when a team defuses its own"));
            return true;
        }
        remove_step(rebuilt, index);
        rebuilt_round_replay(rebuilt);
    }
    return false;
}
