#include "tools/story/chronicle.h"

#include "tools/base/words.h"
#include "tools/story/story.h"
#include "tools/story/vehicles.h"

typedef struct {
    chronicle *book;
    story story;
    vehicle_watch *vehicles;
    text_buffer text;
    int32_t last_ms;
} chronicle_writer;

/* Takes its text from `self->text`. */
static void add_entry(chronicle_writer *self, chronicle_entry entry) {
    chronicle *book = self->book;
    size_t count = book->entries.count;
    int32_t gap = entry.ms - self->last_ms;
    self->last_ms = entry.ms;
    if (count > 0 && gap <= MAX_GAP_IN_A_RUN_MS &&
        strcmp(book->entries.items[count - 1].text, self->text.bytes) == 0) {
        book->entries.items[count - 1].count++;
    } else if (count == MAX_CHRONICLE_ENTRIES) {
        book->left_out++;
    } else {
        entry.text = copy_text(self->text.bytes);
        entry.count = 1;
        LIST_ADD(book->entries, entry);
    }
}

static void add_stops(chronicle_writer *self, const ets_vm *vm, int32_t now,
                      const ets_notice *notice) {
    for (vehicle_stop stop;
         tell_of_stop(self->vehicles, vm, now, notice, &stop, text_clear(&self->text));) {
        add_entry(self, (chronicle_entry){TOLD_NEWS, stop.ms, .entity = stop.entity,
                                          .team = ETS_NO_TEAM});
    }
}

static chronicle_kind kind_of(const ets_notice *notice) {
    switch (notice->kind) {
    case ETS_NOTICE_ANNOUNCE:
        return TOLD_ANNOUNCE;
    case ETS_NOTICE_WINNER:
        return TOLD_WINNER;
    case ETS_NOTICE_DISCARDED:
    case ETS_NOTICE_TIME_UP:
        return TOLD_TROUBLE;
    default:
        return TOLD_NEWS;
    }
}

static bool is_news(chronicle_writer *self, const ets_vm *vm, const ets_notice *notice) {
    if (VEHICLE_NOTICES & ETS_NOTICE_BIT(notice->kind)) {
        add_stops(self, vm, notice->ms, notice);
        return tell_of_start(self->vehicles, vm, notice, text_clear(&self->text));
    }
    SCOPED text_buffer sentence = {0};
    if (!story_tell(&self->story, vm, notice, text_clear(&sentence)) ||
        (notice->kind == ETS_NOTICE_DISCARDED && self->story.lost_ending == ETS_NONE &&
         is_change_of_leg(self->vehicles, vm, notice))) {
        return false;
    }
    add_stops(self, vm, notice->ms, NULL);
    text_add(text_clear(&self->text), sentence.bytes);
    return true;
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    chronicle_writer *self = user;
    if (!is_news(self, vm, notice)) {
        return;
    }
    chronicle_kind kind = kind_of(notice);
    bool is_its_own = notice->kind == ETS_NOTICE_WORLD || notice->kind == ETS_NOTICE_SETS_OUT;
    bool is_harmless = notice->kind == ETS_NOTICE_DISCARDED && self->story.lost_ending == ETS_NONE;
    add_entry(self, (chronicle_entry){is_harmless ? TOLD_NEWS : kind, notice->ms, NULL,
                                      is_its_own ? notice->entity : ETS_NONE,
                                      kind == TOLD_WINNER ? notice->team : ETS_NO_TEAM});
}

static void on_step(void *user, const ets_vm *vm, const log_step *step, int entity) {
    chronicle_writer *self = user;
    add_stops(self, vm, ets_vm_clock(vm) + 1, NULL);
    story_tell_step(vm, step, entity, text_clear(&self->text));
    bool is_play = step->kind == STEP_PLAY || step->kind == STEP_ESCORT;
    add_entry(self, (chronicle_entry){TOLD_STEP, ets_vm_clock(vm), .entity = entity,
                                      .team = is_play ? step->team : ETS_NO_TEAM});
}

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    chronicle_writer *self = user;
    add_stops(self, vm, ets_vm_clock(vm) + 1, NULL);
    story_tell_problem(problem, text_clear(&self->text));
    bool is_expected = problem->kind == PROBLEM_REFUSED && problem->step->expects_refusal;
    add_entry(self, (chronicle_entry){is_expected ? TOLD_STEP : TOLD_TROUBLE, ets_vm_clock(vm),
                                      .entity = ETS_NONE, .team = ETS_NO_TEAM});
}

replay_result chronicle_replay(chronicle *self, driver *round, log_case *events) {
    chronicle_writer writer = {self, story_begin(round->loaded, false),
                               vehicle_watch_new(round->loaded)};
    driver_watch(round, (round_observer){&writer, story_notices(&writer.story) | VEHICLE_NOTICES,
                                         on_notice, .on_step = on_step, .on_problem = on_problem});
    replay_result result = replay_run(round, events, REPLAY_TO_END, 0);
    driver_drop_last_observer(round);
    add_stops(&writer, round->vm, ets_vm_clock(round->vm), NULL);
    story_end(&writer.story);
    vehicle_watch_free(writer.vehicles);
    free(writer.text.bytes);
    return result;
}

void chronicle_free(chronicle *self) {
    FOR_EACH (each, self->entries) {
        free(each->text);
    }
    free(self->entries.items);
    *self = (chronicle){0};
}
