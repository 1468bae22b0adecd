/* Finds the waits that a pause has let get ahead of the round. A wait gains all the paused time
 * that it spans, and hands that lead on to the next wait in its chain of lines. The lead is told
 * once the chain does something that it makes a difference to. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/driver/replayer.h"

/* A lead below this is told only if it changes the order of things. */
enum { NOTABLE_LEAD_MS = 1000, SOON_AFTER_PLANT_MS = 1000 };

/* A chain of lines and waits, from one thing that happens in the round. */
typedef struct {
    int32_t lead_ms;
    int first_wait;  /* that has gained time, or ETS_NONE */
    int fuse, mover; /* the entities whose dynamite or move the chain began with, or ETS_NONE */
} chain;

typedef struct {
    chain of;
    int32_t paused_ms; /* as the wait began */
} waiting;

struct pause_watch {
    replayer *replay;
    LIST(waiting) waits;      /* by entity */
    bool *told, *is_harmless; /* by statement */
    chain running;
    bool has_tested, has_counted; /* in the running chain, since its last wait */
    int planted_at;
    int32_t planted_ms;
};

static void begin_chain(pause_watch *self, int32_t ms) {
    bool follows_plant =
        self->planted_at != ETS_NONE && ms - self->planted_ms <= SOON_AFTER_PLANT_MS;
    self->running = (chain){0, ETS_NONE, follows_plant ? self->planted_at : ETS_NONE, ETS_NONE};
    self->has_tested = self->has_counted = false;
}

static waiting *wait_of(pause_watch *self, int entity) {
    while (self->waits.count <= (size_t)entity) {
        LIST_ADD(self->waits, (waiting){{0, ETS_NONE, ETS_NONE, ETS_NONE}});
    }
    return &self->waits.items[entity];
}

/* A loop that only looks whether its time has come keeps no time, so it has no lead to hand on. */
static void note_wait(pause_watch *self, const ets_vm *vm, const ets_notice *notice) {
    waiting *wait = wait_of(self, notice->entity);
    *wait = (waiting){self->running, ets_vm_round(vm).paused_ms};
    if (self->has_tested && !self->has_counted) {
        wait->of.lead_ms = 0;
        wait->of.first_wait = ETS_NONE;
    }
}

static void go_on_after_wait(pause_watch *self, const ets_vm *vm, const ets_notice *notice) {
    const waiting *wait = wait_of(self, notice->entity);
    ets_line_effects line = ets_effects_of_line(self->replay->loaded->script, notice->statement);
    int32_t gained = line.waits_a_time ? ets_vm_round(vm).paused_ms - wait->paused_ms : 0;
    begin_chain(self, notice->ms);
    if (!line.tests) {
        self->running = wait->of;
        self->running.lead_ms += gained;
    }
    if (gained > 0 && self->running.first_wait == ETS_NONE) {
        self->running.first_wait = notice->statement;
    }
}

static bool is_ahead_of(const pause_watch *self, int32_t ms, int32_t due) {
    int32_t lead = self->running.lead_ms;
    return due != ETS_NEVER && due > ms && (lead >= NOTABLE_LEAD_MS || due - ms <= lead);
}

/* What the running chain is ahead of, as a new string; or NULL if that makes no difference here. */
static char *overtaken(const pause_watch *self, const ets_vm *vm, int32_t ms, bool changes_round) {
    const chain *running = &self->running;
    if (is_ahead_of(self, ms, ets_vm_entity(vm, running->mover).arrival_ms)) {
        return format_text("the move of `%s`", entity_label(vm, running->mover));
    }
    if (is_ahead_of(self, ms, ets_vm_entity(vm, running->fuse).blast_ms)) {
        return format_text("the dynamite at `%s`", entity_label(vm, running->fuse));
    }
    return changes_round && running->lead_ms >= NOTABLE_LEAD_MS ? copy_text("the round's clock")
                                                                : NULL;
}

/* Whether a line writes an accum that another handler tests on its way to an ending. */
static bool opens_an_ending(pause_watch *self, const ets_vm *vm, int statement,
                            const ets_line_effects *line) {
    const loaded_map *loaded = self->replay->loaded;
    const ets_tree *tree = loaded->tree;
    const ets_flow *flow =
        line->accum == ETS_NONE || self->is_harmless[statement] ? NULL : flow_of(loaded, vm);
    int handler = tree->statements[statement].handler;
    for (int i = 0; flow && i < tree->statement_count; i++) {
        int other = tree->statements[i].handler;
        ets_line_effects test = ets_effects_of_line(loaded->script, i);
        if (test.tests && other != handler && test.accum == line->accum &&
            test.is_global == line->is_global && (test.bits & line->bits) &&
            (line->is_global || tree->handlers[other].block == tree->handlers[handler].block) &&
            (ets_flow_leads(flow, test.is_trigger ? i - 1 : i) & ETS_LEADS_NEARBY)) {
            return true;
        }
    }
    self->is_harmless[statement] = true;
    return false;
}

static void judge_action(pause_watch *self, const ets_vm *vm, const ets_notice *notice,
                         const ets_line_effects *line) {
    const ets_script *script = self->replay->loaded->script;
    int wait = self->running.first_wait;
    bool changes_round =
        line->writes ? opens_an_ending(self, vm, notice->statement, line) : !line->only_speaks;
    SCOPED char *what = overtaken(self, vm, notice->ms, changes_round);
    if (!what) {
        return;
    }
    if (!self->told[wait]) {
        SCOPED char *name = handler_name_at(script, wait);
        report_problem(self->replay, PROBLEM_WAIT_AHEAD, self->replay->last_pause,
                       "this pause lets the wait at line %d (in `%s`) get ahead of %s: `%s` at "
                       "line %d runs %s too early",
                       statement_line(script, wait), name, what,
                       self->replay->loaded->tree->statements[notice->statement].name,
                       statement_line(script, notice->statement),
                       format_time(self->running.lead_ms).text);
    }
    self->told[wait] = true;
    self->running.lead_ms = 0;
    self->running.first_wait = ETS_NONE;
}

static void note_action(pause_watch *self, const ets_vm *vm, const ets_notice *notice) {
    ets_line_effects line = ets_effects_of_line(self->replay->loaded->script, notice->statement);
    self->has_tested |= line.tests;
    self->has_counted |= line.adds;
    if (self->running.lead_ms > 0 && !line.is_cosmetic && !line.is_trigger && !line.tests &&
        !line.may_abort) {
        judge_action(self, vm, notice, &line);
    }
    self->running.mover = line.starts_move ? notice->entity : self->running.mover;
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    pause_watch *self = user;
    if (notice->kind == ETS_NOTICE_ACTION) {
        note_action(self, vm, notice);
    } else if (notice->kind == ETS_NOTICE_BLOCKED) {
        note_wait(self, vm, notice);
    } else if (notice->kind == ETS_NOTICE_RESUMED) {
        go_on_after_wait(self, vm, notice);
    } else if (notice->depth == 0) {
        begin_chain(self, notice->ms);
    }
}

static void on_apply(void *user, const ets_vm *vm, const round_step *step) {
    pause_watch *self = user;
    if (step->kind == STEP_PLAY && step->play.verb == ETS_PLANT) {
        self->planted_at = step->play.entity;
        self->planted_ms = ets_vm_clock(vm);
    }
}

pause_watch *pause_watch_begin(replayer *replay) {
    pause_watch *self = allocate(1, sizeof *self);
    self->replay = replay;
    self->told = allocate((size_t)replay->loaded->tree->statement_count + 1, sizeof(bool));
    self->is_harmless = allocate((size_t)replay->loaded->tree->statement_count + 1, sizeof(bool));
    self->planted_at = ETS_NONE;
    uint32_t notices = ETS_NOTICE_BIT(ETS_NOTICE_ACTION) | ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED) |
                       ETS_NOTICE_BIT(ETS_NOTICE_RESUMED) | ETS_NOTICE_BIT(ETS_NOTICE_HANDLER);
    driver_watch(replay->round, (round_observer){self, notices, on_notice, on_apply});
    return self;
}

void pause_watch_end(pause_watch *self) {
    driver_drop_last_observer(self->replay->round);
    free(self->waits.items);
    free(self->told);
    free(self->is_harmless);
    free(self);
}
