/* Finds the line behind a state that nothing mends, by playing its plan again under watch. */
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/verify/verifier.h"

enum { PAUSE_MS = 40000 /* in which a fuse burns down */ };

/* ---- Entities that a line changes ----------------------------------------------------------- */

typedef struct {
    int entity;
    uint32_t standing;
    int changed_by; /* a statement; ETS_NONE for a play or a timer */
    uint64_t when;
} watched_entity;

typedef struct {
    trial round;
    const ets_script *script;
    LIST(watched_entity) entities;
    uint64_t lines;     /* that have run */
    uint64_t *last_run; /* by statement, from 1 */
    int statement;      /* that is running */
    LIST(int) aborts;
    LIST(ets_notice) discards;
    ets_team last_team;
} onlooker;

static uint32_t standing_of(const ets_vm *vm, int entity) {
    ets_entity facts = ets_vm_entity(vm, entity);
    return (uint32_t)(facts.live | facts.present << 1 | facts.active << 2 | (int)facts.state << 3 |
                      (facts.owner + 1) << 5);
}

static void look_at_entities(onlooker *self) {
    FOR_EACH (each, self->entities) {
        uint32_t standing = standing_of(self->round.vm, each->entity);
        if (standing != each->standing) {
            bool is_removal =
                (each->standing & 1) && !(standing & 1) && self->statement == ETS_NONE;
            *each = (watched_entity){each->entity, standing,
                                     is_removal ? each->changed_by : self->statement, self->lines};
        }
    }
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    (void)vm;
    onlooker *self = user;
    look_at_entities(self);
    if (notice->kind == ETS_NOTICE_ACTION) {
        self->statement = notice->statement;
        self->last_run[notice->statement] = ++self->lines;
        return;
    }
    if (notice->kind == ETS_NOTICE_FINISHED && notice->statement != ETS_NONE) {
        LIST_ADD(self->aborts, notice->statement);
    }
    if (notice->kind == ETS_NOTICE_DISCARDED && notice->statement != ETS_NONE) {
        LIST_ADD(self->discards, *notice);
        return;
    }
    self->statement = ETS_NONE;
}

static void on_apply(void *user, const ets_vm *vm, const round_step *step) {
    (void)vm;
    onlooker *self = user;
    self->last_team = step->kind == STEP_PLAY ? step->play.team : self->last_team;
}

static void onlooker_open(onlooker *self, const referee_input *shared) {
    *self = (onlooker){
        .script = shared->loaded->script,
        .statement = ETS_NONE,
        .last_team = ETS_NO_TEAM,
        .last_run = allocate((size_t)shared->loaded->tree->statement_count + 1, sizeof(uint64_t))};
    trial_open(&self->round, shared, NULL, false);
    uint32_t notices = ETS_NOTICE_BIT(ETS_NOTICE_ACTION) | ETS_NOTICE_BIT(ETS_NOTICE_FINISHED) |
                       ETS_NOTICE_BIT(ETS_NOTICE_BLOCKED) | ETS_NOTICE_BIT(ETS_NOTICE_DISCARDED);
    driver_watch(self->round.round, (round_observer){self, notices, on_notice, on_apply});
}

static void onlooker_close(onlooker *self) {
    trial_close(&self->round);
    free(self->entities.items);
    free(self->last_run);
    free(self->aborts.items);
    free(self->discards.items);
}

static void watch_entity(onlooker *self, int entity) {
    LIST_ADD(self->entities, (watched_entity){entity, 0, ETS_NONE});
}

static void play_again(onlooker *self, const round_plan *plan) {
    trial_run(&self->round, plan, (trial_aim){0});
    look_at_entities(self);
}

static const watched_entity *last_changed(const onlooker *self) {
    const watched_entity *last = NULL;
    FOR_EACH (each, self->entities) {
        last = each->changed_by != ETS_NONE && (!last || each->when > last->when) ? each : last;
    }
    return last;
}

static int end_of_handler(const ets_tree *tree, int statement) {
    const ets_handler *handler = &tree->handlers[tree->statements[statement].handler];
    return handler->first_statement + handler->statement_count;
}

void blame_for_no_limit(verifier *self, const round_plan *plan, violation *fault) {
    const ets_tree *tree = self->shared->loaded->tree;
    SCOPED_BY(onlooker_close) onlooker watch = {0};
    onlooker_open(&watch, self->shared);
    play_again(&watch, plan);
    FOR_EACH (discard, watch.discards) {
        for (int line = discard->statement + 1; line < end_of_handler(tree, discard->statement);
             line++) {
            if (statement_is(&tree->statements[line], "wm_set_round_timelimit") &&
                discard->cause != ETS_NONE) {
                fault->statement = discard->statement;
                fault->cause = discard->cause;
                fault->skipped = line;
            }
        }
    }
}

/* ---- Spawns --------------------------------------------------------------------------------- */

static int last_default_line(const onlooker *self, ets_team team) {
    const ets_tree *tree = ets_script_tree(self->script);
    int last = ETS_NONE;
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_statement *line = &tree->statements[i];
        if (self->last_run[i] > (last == ETS_NONE ? 0 : self->last_run[last]) &&
            statement_is(line, "setautospawn") && line->argument_count > 1 &&
            (line->arguments[1].integer != 0) == (team == ETS_ALLIES)) {
            last = i;
        }
    }
    return last;
}

void blame_for_spawns(verifier *self, const round_plan *plan, violation *fault) {
    const spawn_layout *spawns = &self->shared->spawns;
    SCOPED_BY(onlooker_close) onlooker watch = {0};
    onlooker_open(&watch, self->shared);
    if (fault->kind == FAULT_WRONG_SPAWN && fault->entity == ETS_NONE) {
        play_again(&watch, plan);
        fault->entity = find_wrong_default(spawns, watch.round.vm, fault->team);
    }
    if (fault->entity != ETS_NONE) {
        watch_entity(&watch, fault->entity);
    }
    FOR_EACH (pad, spawns->pads) {
        if (fault->kind == FAULT_NO_SPAWN ? pad->team == fault->team
                                          : pad->marker == fault->entity) {
            watch_entity(&watch, pad->entity);
        }
    }
    play_again(&watch, plan);
    const watched_entity *last = last_changed(&watch);
    fault->statement = last ? last->changed_by : ETS_NONE;
    if (fault->kind == FAULT_NO_SPAWN) {
        return;
    }
    const watched_entity *marker = watch.entities.items;
    bool is_given_away =
        marker->changed_by != ETS_NONE &&
        ets_vm_entity(watch.round.vm, marker->entity).owner == ets_enemy_of(watch.last_team);
    int default_line =
        fault->team == ETS_NO_TEAM ? ETS_NONE : last_default_line(&watch, fault->team);
    bool is_stale =
        default_line == ETS_NONE || (last && watch.last_run[default_line] < last->when &&
                                     watch.last_run[default_line] < marker->when);
    fault->statement = is_given_away ? marker->changed_by
                       : is_stale    ? fault->statement
                                     : default_line;
}

/* ---- Dead ends ------------------------------------------------------------------------------ */

/* Makes the plays that would have won, as far as they can be made. Gives what stood in the way of
 * the first that was refused and had not been made before, or ETS_NONE. */
static int try_to_win(onlooker *self, const round_plan *made, const round_plan *winning) {
    driver *round = self->round.round;
    int obstacle = ETS_NONE;
    int32_t previous = winning->steps.count > 0 ? winning->steps.items->ms - PAUSE_MS : 0;
    FOR_EACH (each, winning->steps) {
        const ets_play *play = &each->step.play;
        ets_refusal refusal = {NULL, ETS_NONE};
        driver_advance(round, later_by(round->at.now, each->ms - previous));
        previous = each->ms;
        if (each->step.kind == STEP_PLAY && !ets_vm_can_play(round->vm, play, &refusal) &&
            obstacle == ETS_NONE &&
            !FIND(done, made->steps,
                  done->step.play.entity == play->entity && done->step.play.verb == play->verb)) {
            obstacle = refusal.entity != ETS_NONE ? refusal.entity
                       : play->verb == ETS_SECURE ? play->goal
                                                  : play->entity;
        }
        driver_apply(round, &each->step);
    }
    driver_advance(round, later_by(round->at.now, winning->end_ms - previous));
    look_at_entities(self);
    return obstacle;
}

static bool names(const ets_statement *line, const char *name) {
    return name && FIND_AMONG(word, line->arguments, (size_t)line->argument_count,
                              same_name(word->text, name));
}

/* An abort that skips a line of the way to win: if possible, one that names the obstacle. */
static bool find_skipped_line(const onlooker *lost, const onlooker *won, const char *obstacle,
                              violation *fault) {
    const ets_tree *tree = ets_script_tree(lost->script);
    FOR_EACH (abort, lost->aborts) {
        for (int line = *abort + 1; line < end_of_handler(tree, *abort); line++) {
            if (won->last_run[line] && !lost->last_run[line] &&
                ets_effects_of_line(lost->script, *abort).may_abort &&
                (obstacle ? names(&tree->statements[line], obstacle)
                          : ets_slice_has_statement(lost->round.shared->slice, line))) {
                fault->statement = *abort;
                fault->skipped = line;
                return true;
            }
        }
    }
    return false;
}

void blame_for_dead_end(verifier *self, const round_plan *plan, violation *fault) {
    const round_plan *winning = &scripted_win(self->result, fault->team)->plan;
    SCOPED_BY(onlooker_close) onlooker won = {0};
    SCOPED_BY(onlooker_close) onlooker lost = {0};
    onlooker_open(&won, self->shared);
    onlooker_open(&lost, self->shared);
    play_again(&won, winning);
    play_again(&lost, plan);
    int obstacle = try_to_win(&lost, plan, winning);
    const char *name = ets_vm_entity(self->shared->ready, obstacle).targetname;
    if (name && find_skipped_line(&lost, &won, name, fault)) {
        return;
    }
    if (obstacle != ETS_NONE) {
        watch_entity(&lost, obstacle);
        play_again(&lost, plan);
        try_to_win(&lost, plan, winning);
        const watched_entity *last = last_changed(&lost);
        if (last && !won.last_run[last->changed_by]) {
            fault->statement = last->changed_by;
            return;
        }
    }
    find_skipped_line(&lost, &won, NULL, fault);
}
