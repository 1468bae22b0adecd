/* Sets a simulation up, seeds its rounds, and shares them out among threads. */
#include "tools/simulate/simulation.h"

#include "tools/base/threads.h"

#include <stdatomic.h>

bool simulation_open(simulation *self, const driver *settled, rulebook *book, const line_up *teams,
                     int threads, diagnostic_list *errors) {
    *self = (simulation){.loaded = settled->loaded, .teams = *teams};
    if (!referee_input_open(&self->rules, self->loaded, book, FOR_SIMULATION, errors)) {
        return false;
    }
    self->land = ground_survey(self->loaded, settled->vm);
    self->jobs = jobs_find(&self->rules, &self->land, settled->vm);
    self->thread_count = threads;
    self->games = allocate((size_t)threads, sizeof *self->games);
    for (int i = 0; i < threads; i++) {
        bot_round_open(&self->games[i], &self->rules, false);
    }
    find_barriers(&self->jobs, settled->vm);
    size_t early_jobs = self->jobs.all.count;
    scout(self);
    if (self->jobs.all.count > early_jobs) {
        find_barriers(&self->jobs, settled->vm);
    }
    self->avoided = allocate(self->jobs.all.count + 1, sizeof *self->avoided);
    practise(self);
    return true;
}

void simulation_close(simulation *self) {
    for (int i = 0; i < self->thread_count; i++) {
        bot_round_close(&self->games[i]);
    }
    free(self->games);
    free(self->avoided);
    jobs_free(&self->jobs);
    ground_free(&self->land);
    referee_input_close(&self->rules);
}

/* ---- One round ------------------------------------------------------------------------------ */

round_end end_of_round(const bot_round *game) {
    ets_round round = ets_vm_round(game->vm);
    round_end end = {(outcome)round.winner, round.phase, round.winner_statement, round.ms};
    if (round.phase == ETS_FAULTED) {
        end.outcome = OUTCOME_ERROR;
        end.statement = ets_vm_fault(game->vm)->statement;
    } else if (round.phase == ETS_RUNNING) {
        end.outcome = OUTCOME_ENDLESS;
        end.statement = ETS_NONE;
    } else if (round.winner == ETS_NO_TEAM) {
        end.outcome = OUTCOME_DRAW;
    }
    return end;
}

/* It is kept short, since a log states it. */
uint64_t simulation_script_seed(const simulation *self, int number) {
    dice luck = dice_for(self->loaded->config.seed, 2 * (uint64_t)number + 1);
    return (uint64_t)dice_below(&luck, INT32_MAX);
}

round_end simulation_play(const simulation *self, int thread, int number) {
    bot_round *game = &self->games[thread];
    bot_round_start(game, simulation_script_seed(self, number));
    bots_play_round(game, &self->jobs, self->avoided, &self->teams,
                    dice_for(self->loaded->config.seed, 2 * (uint64_t)number));
    return end_of_round(game);
}

void simulation_write_round(const simulation *self, int number, const char *log_path,
                            text_buffer *log) {
    round_setup setup = self->loaded->setup;
    setup.has_random = true;
    setup.seed = simulation_script_seed(self, number);
    text_printf(log, "# Round %d of a simulation, as bots played it.\n", number);
    log_write_header(log, &setup, log_path);
    text_add(log, "\n");
    self->games[0].round->keeps_log = true;
    simulation_play(self, 0, number);
    driver_write_log(self->games[0].round, log);
    self->games[0].round->keeps_log = false;
}

/* ---- Many rounds ---------------------------------------------------------------------------- */

typedef struct {
    const char *what;
    atomic_int next;
    int end;
    void (*play)(void *user, int thread, int index);
    void *user;
} share_out;

static void take_rounds(void *shared, int thread) {
    share_out *work = shared;
    for (int index; !interrupted() && (index = atomic_fetch_add(&work->next, 1)) < work->end;) {
        work->play(work->user, thread, index);
        if (thread == 0) {
            report_progress("%s %d of %d", work->what, index + 1, work->end);
        }
    }
}

int simulation_spread(const simulation *self, const char *what, int first, int end,
                      void (*play)(void *user, int thread, int index), void *user) {
    share_out work = {what, first, end, play, user};
    run_workers(self->thread_count, take_rounds, &work);
    int taken = atomic_load(&work.next);
    return taken < end ? taken : end;
}
