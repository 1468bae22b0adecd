/* Explanations that lie at the mark's own time. */
#include "tools/import/search.h"

/* Long enough to see a fuse burn down. */
enum { LOOK_AHEAD_MS = 35000, MAX_RIVALS_SHOWN = 3, MAX_REPEATS = 8 };

/* Most doors and guns are wired to nothing. A log shows only the repair of a gun. */
static bool may_leave_a_trace(const ets_vm *vm, const ets_play *play) {
    if (play->verb != ETS_USE && play->verb != ETS_MOUNT) {
        return true;
    }
    ets_entity entity = ets_vm_entity(vm, play->entity);
    return entity.target || entity.block != ETS_NONE;
}

/* Without a map, which goal takes an object is a guess, and the log may show that it is wrong. */
static void add_other_goals(const ets_vm *vm, ets_play delivery, step_list *plays) {
    int guessed_goal = delivery.goal;
    for (delivery.goal = 0; delivery.goal < ets_vm_entity_count(vm); delivery.goal++) {
        if (delivery.goal != guessed_goal &&
            ets_vm_entity(vm, delivery.goal).role == ETS_ROLE_GOAL &&
            ets_vm_can_play(vm, &delivery, NULL)) {
            LIST_ADD(*plays, step_of_play(delivery));
        }
    }
}

void list_plays(const rebuilt_round *rebuilt, step_list *plays) {
    size_t count = ets_vm_plays(rebuilt->vm, NULL, 0);
    SCOPED ets_play *listed = allocate(count + 1, sizeof *listed);
    ets_vm_plays(rebuilt->vm, listed, count);
    plays->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (may_leave_a_trace(rebuilt->vm, &listed[i])) {
            LIST_ADD(*plays, step_of_play(listed[i]));
        }
        if (listed[i].verb == ETS_SECURE && !rebuilt->player.loaded->config.map) {
            add_other_goals(rebuilt->vm, listed[i], plays);
        }
    }
    rebuilt->marks->work += count;
}

bool is_spent(const rebuilt_round *rebuilt) {
    return rebuilt->marks->work > 2 * MAX_WORK || rebuilt->round.steps.count >= MAX_STEPS;
}

bool is_explained(const search *self) {
    return self->rebuilt->marks->states[self->mark].ticked;
}

bool is_out_of_work(const search *self) {
    return self->rebuilt->marks->work > MAX_WORK;
}

static int64_t score_since(const rebuilt_round *rebuilt, const match_tally *before) {
    const match_tally *tally = &rebuilt->marks->tally;
    return 4 * (int64_t)(tally->ticked - before->ticked) -
           8 * (int64_t)(tally->extras - before->extras) - (tally->strays - before->strays);
}

typedef struct {
    round_step made;
    log_step step;
    int64_t score;
} idea;

typedef LIST(idea) idea_list;

static void keep_if_best(idea_list *best, idea tried) {
    if (best->count > 0 && tried.score > best->items[0].score) {
        best->count = 0;
    }
    if (best->count == 0 || tried.score == best->items[0].score) {
        LIST_ADD(*best, tried);
    }
}

/* Leaves the round at `from` again. */
static void find_best(search *self, const import_point *from, const step_list *moves,
                      bool may_disagree, idea_list *best) {
    rebuilt_round *rebuilt = self->rebuilt;
    SCOPED idea_list tied = {0};
    for (size_t i = 0; i < moves->count; i++) {
        idea tried = {moves->items[i]};
        bool fits = driver_apply(&rebuilt->player, &tried.made) && is_explained(self) &&
                    (may_disagree || rebuilt->marks->tally.extras == from->tally.extras);
        tried.score = score_since(rebuilt, &from->tally);
        return_to_point(rebuilt, from);
        if (fits && step_for_move(rebuilt, &tried.made, &tried.step)) {
            keep_if_best(&tied, tried);
        }
    }
    FOR_EACH (each, tied) {
        if (tied.count > 1 && !is_out_of_work(self)) {
            driver_apply(&rebuilt->player, &each->made);
            rebuilt_round_advance(rebuilt, rebuilt->now + LOOK_AHEAD_MS);
            each->score = score_since(rebuilt, &from->tally);
            return_to_point(rebuilt, from);
        }
        keep_if_best(best, *each);
    }
}

/* Another way to do the same to the same thing is no rival. */
static bool is_rival(const log_step *a, const log_step *b) {
    return a->kind == STEP_EVENT || a->team != b->team || !same_name(a->name, b->name);
}

static size_t take_best(search *self, const idea_list *best) {
    rebuilt_round *rebuilt = self->rebuilt;
    driver_apply(&rebuilt->player, &best->items[0].made);
    size_t index = insert_step(rebuilt, best->items[0].step);
    if (rebuilt->marks->round->is_debug) {
        return index;
    }
    if (best->items[0].made.event) {
        remark_on(rebuilt, index,
                  copy_text("no play causes this, so it is written as a raw event"));
    }
    text_buffer rivals = {0};
    for (size_t i = 1, shown = 0; i < best->count && shown < MAX_RIVALS_SHOWN; i++) {
        if (is_rival(&best->items[i].step, &best->items[0].step) &&
            is_rival(&best->items[i].step, &best->items[i - 1].step)) {
            text_add(&rivals, shown++ == 0 ? "a guess: the log fits `" : " or `");
            log_add_step(&rivals, &best->items[i].step);
            text_add(&rivals, "`");
        }
    }
    if (rivals.length > 0) {
        text_add(&rivals, " as well");
        remark_on(rebuilt, index, text_take(&rivals));
    }
    return index;
}

bool explain_by_move(search *self, const step_list *moves, bool may_disagree) {
    SCOPED idea_list best = {0};
    find_best(self, &self->present, moves, may_disagree, &best);
    if (best.count > 0) {
        take_best(self, &best);
    }

    return best.count > 0;
}

static bool leaves_no_trace(search *self, const round_step *prelude) {
    const match_tally *tally = &self->rebuilt->marks->tally;
    return driver_apply(&self->rebuilt->player, prelude) &&
           tally->extras == self->present.tally.extras &&
           tally->ticked == self->present.tally.ticked;
}

/* Makes the play among `plays` that does the same again, such as securing another copy. */
static bool repeat_without_trace(search *self, const ets_play *first, const step_list *plays,
                                 log_step *step) {
    const round_step *again =
        FIND(each, *plays,
             each->play.verb == first->verb && each->play.entity == first->entity &&
                 each->play.team == first->team);
    return again && step_for_move(self->rebuilt, again, step) && leaves_no_trace(self, again);
}

static bool explain_after(search *self, const round_step *prelude) {
    rebuilt_round *rebuilt = self->rebuilt;
    import_point between = {0};
    SCOPED step_list sequels = {0};
    SCOPED idea_list best = {0};
    log_step steps[MAX_REPEATS];
    size_t count = 0;
    bool goes_on = step_for_move(rebuilt, prelude, steps) && leaves_no_trace(self, prelude);
    while (goes_on) {
        count++;
        save_point(rebuilt, &between);
        list_plays(rebuilt, &sequels);
        find_best(self, &between, &sequels, false, &best);
        goes_on = best.count == 0 && count < MAX_REPEATS &&
                  repeat_without_trace(self, &prelude->play, &sequels, &steps[count]);
    }
    if (best.count == 0) {
        return_to_point(rebuilt, &self->present);
    } else {
        for (size_t i = 0; i < count; i++) {
            remark_on(
                rebuilt, insert_step(rebuilt, steps[i]),
                copy_text(
                    "a guess: not in the log, but the next lines need it to happen by this time"));
        }
        take_best(self, &best);
    }
    checkpoint_free(&between.round);

    return best.count > 0;
}

bool explain_by_unseen_plays(search *self) {
    return FIND(play, self->plays, !is_out_of_work(self) && explain_after(self, play));
}
