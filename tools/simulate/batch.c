/* Each round's end is kept and summed up afterwards, in order, whichever thread played it. */
#include "tools/simulate/batch.h"

#include <math.h>

/* A round ends in the first frame after its time is up, and should not get a bin of its own. */
enum { BIN_SLACK_MS = 1000 };

typedef struct {
    const simulation *played;
    ending *rounds;
    int *handler_rounds;    /* by thread, and then by handler */
    violation_list *faults; /* by round */
} tally;

static void play_round(void *user, int thread, int index) {
    tally *kept = user;
    kept->rounds[index] = (ending){simulation_play(kept->played, thread, index + 1), 1, index + 1};
    const bot_round *game = &kept->played->games[thread];
    int *counts = &kept->handler_rounds[(size_t)thread * game->handler_count];
    for (int i = 0; i < game->handler_count; i++) {
        counts[i] += game->started[i];
    }
    FOR_EACH (fault, *referee_violations(game->judge)) {
        LIST_ADD(kept->faults[index], *fault);
    }
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_length(const void *a, const void *b) {
    return compare(((const ending *)a)->end.ms, ((const ending *)b)->end.ms);
}

static int by_frequency(const void *a, const void *b) {
    const ending *first = a, *second = b;
    int order = compare(second->rounds, first->rounds);
    return order ? order : compare(first->example, second->example);
}

static void count_ending(batch *self, const ending *round) {
    ending *known =
        FIND(each, self->endings,
             each->end.outcome == round->end.outcome && each->end.phase == round->end.phase &&
                 each->end.statement == round->end.statement);
    if (known) {
        known->rounds++;
    } else {
        LIST_ADD(self->endings, *round);
    }
}

static void count_faults(batch *self, violation_list *faults, int round) {
    FOR_EACH (fault, *faults) {
        fault_count *known = FIND(each, self->faults, same_fault(&each->fault, fault));
        if (known) {
            known->rounds++;
        } else {
            LIST_ADD(self->faults, (fault_count){*fault, 1, round});
        }
    }
    free(faults->items);
}

static int bin_of(int32_t ms, int32_t bin_ms) {
    return ms <= BIN_SLACK_MS ? 0 : (ms - BIN_SLACK_MS) / bin_ms;
}

static void count_lengths(batch *self, ending *rounds) {
    static const int32_t seconds[] = {5, 10, 15, 30, 60, 120, 180, 300, 600, 1200, 3600};
    qsort(rounds, (size_t)self->rounds, sizeof *rounds, by_length);
    self->median_ms = rounds[self->rounds / 2].end.ms;
    self->bin_count = MAX_BINS + 1;
    for (size_t i = 0; i < COUNT_OF(seconds) && self->bin_count > MAX_BINS; i++) {
        self->bin_ms = seconds[i] * 1000;
        self->bin_count = bin_of(rounds[self->rounds - 1].end.ms, self->bin_ms) + 1;
    }
    for (int i = 0; i < self->rounds; i++) {
        self->bins[bin_of(rounds[i].end.ms, self->bin_ms)][rounds[i].end.outcome]++;
    }
}

batch batch_play(const simulation *played, int rounds) {
    size_t handlers = (size_t)played->games[0].handler_count;
    size_t counters = handlers * (size_t)played->thread_count;
    tally kept = {played, allocate((size_t)rounds, sizeof(ending)),
                  allocate(counters + 1, sizeof(int)),
                  allocate((size_t)rounds, sizeof(violation_list))};
    batch self = {
        .rounds = simulation_spread(played, "round", 0, rounds, play_round, &kept),
        .handler_rounds = kept.handler_rounds,
    };
    for (size_t i = handlers; i < counters; i++) {
        self.handler_rounds[i % handlers] += kept.handler_rounds[i];
    }
    for (int i = 0; i < self.rounds; i++) {
        self.outcomes[kept.rounds[i].end.outcome]++;
        count_ending(&self, &kept.rounds[i]);
        count_faults(&self, &kept.faults[i], i + 1);
    }
    LIST_SORT(self.endings, by_frequency);
    if (self.endings.count > 0) {
        count_lengths(&self, kept.rounds);
    }

    free(kept.faults);
    free(kept.rounds);
    return self;
}

void batch_free(batch *self) {
    free(self->endings.items);
    free(self->faults.items);
    free(self->handler_rounds);
}

interval share_interval(int count, int rounds) {
    const double z = 1.96;
    double centre = (count + z * z / 2) / (rounds + z * z);
    double reach =
        z * sqrt((double)count * (rounds - count) / rounds + z * z / 4) / (rounds + z * z);
    return (interval){count == 0 ? 0 : centre - reach, count == rounds ? 1 : centre + reach};
}
