/* A player who stands in a trigger fires it again and again, and a debug log has each time. Such a
 * run of touches reads better as one escort. */
#include "tools/import/search.h"

enum { FEWEST_TOUCHES = 4, MAX_PAUSE_MS = 2000 };

static bool is_touch(const log_step *step) {
    return step->kind == STEP_PLAY && step->verb == ETS_ENTER && step->line == 0;
}

/* The next touch of the same trigger by the same team, if it comes soon; or 0. */
static size_t next_touch(const log_case *round, size_t index) {
    const log_step *steps = round->steps.items;
    for (size_t i = index + 1;
         i < round->steps.count && steps[i].ms - steps[index].ms <= MAX_PAUSE_MS; i++) {
        if (is_touch(&steps[i]) && steps[i].name == steps[index].name &&
            steps[i].team == steps[index].team) {
            return steps[i].ms > steps[index].ms ? i : 0;
        }
    }
    return 0;
}

/* If touches follow at an even pace, marks them as joined and returns their escort. */
static log_step join_touches(const log_case *round, size_t first, int32_t frame_ms, bool *joined) {
    const log_step *steps = round->steps.items;
    int32_t pause = steps[next_touch(round, first)].ms - steps[first].ms;
    size_t last = first;
    int touches = 1;
    for (size_t next;
         (next = next_touch(round, last)) && steps[next].ms - steps[last].ms == pause;) {
        last = next;
        touches++;
    }
    log_step step = steps[first];
    if (touches >= FEWEST_TOUCHES && steps[last].ms - step.ms < MAX_ESCORT_MINUTES * 60000) {
        for (size_t i = first; i != last;) {
            i = next_touch(round, i);
            joined[i] = true;
        }
        step.kind = STEP_ESCORT;
        step.number = steps[last].ms - step.ms + frame_ms;
    }
    return step;
}

static void join_escorts_at(rebuilt_round *rebuilt, const char *trigger) {
    log_case single = rebuilt->round;
    int32_t frame_ms = ets_vm_round(rebuilt->vm).frame_ms;
    SCOPED bool *joined = allocate(single.steps.count + 1, sizeof *joined);
    rebuilt->round = (log_case){0};
    for (size_t i = 0; i < single.steps.count; i++) {
        const log_step *step = &single.steps.items[i];
        bool may_join = is_touch(step) && step->name == trigger;
        if (!joined[i]) {
            LIST_ADD(rebuilt->round.steps,
                     may_join ? join_touches(&single, i, frame_ms, joined) : *step);
        }
    }
    if (rebuilt->round.steps.count < single.steps.count) {
        match_tally before = rebuilt->marks->tally;
        rebuilt_round_replay(rebuilt);
        const match_tally *after = &rebuilt->marks->tally;
        if (after->ticked < before.ticked || after->extras > before.extras) {
            free(rebuilt->round.steps.items);
            rebuilt->round = single;
            rebuilt_round_replay(rebuilt);
            return;
        }
    }
    free(single.steps.items);
}

void join_escorts(rebuilt_round *rebuilt) {
    uint64_t limit = rebuilt->marks->work + MAX_WORK / 4;
    for (size_t i = 0; i < rebuilt->words.strings.count && rebuilt->marks->work < limit; i++) {
        join_escorts_at(rebuilt, pool_text(&rebuilt->words, (int)i));
        rebuilt->marks->work += rebuilt->round.steps.count / 8;
    }
}
