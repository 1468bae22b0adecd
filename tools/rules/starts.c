/* Finds the ways in which random draws can start a round, and slices the round for them all. */
#include "tools/rules/referee_input.h"

typedef struct {
    const ets_slice *slice; /* says which draws may go more than one way; NULL for none */
    choice_path choices;
    draw_plan plan; /* that is being made, or followed */
    bool follows_plan, has_drawn;
    driver round;
} starter;

static draw_choice on_draw(void *user, const ets_draw *draw, int32_t *value) {
    starter *self = user;
    *value = 0;
    if (self->round.loaded->config.zero_draws && !draw->is_choice) {
        return DRAW_BY_SEED;
    }
    self->has_drawn = true;
    if (self->follows_plan) {
        take_planned_draw(&self->plan, draw, value);
    } else if (self->slice && ets_slice_has_draw(self->slice, draw)) {
        *value = choose_draw(&self->choices, draw);
        LIST_ADD(self->plan, (planned_draw){draw->entity, draw->statement, *value});
    }
    return DRAW_CHOSEN;
}

static void start(starter *self) {
    driver_start(&self->round);
    driver_advance(&self->round, ETS_FIRST_PLAY_MS);
}

static void keep_what_is_asked(const referee_input *input, ets_slice *slice) {
    rules_keep(input->book, slice);
    spawns_keep(&input->spawns, slice);
    if (input->wish.keep) {
        input->wish.keep(input->wish.user, slice);
    }
    if (input->purpose == FOR_UNSLICED_SEARCH) {
        ets_slice_keep_everything(slice);
    }
}

/* Adds each start to a slice until none adds anything. */
static void add_starts(const referee_input *input, starter *self, ets_slice *slice) {
    self->follows_plan = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (plan, input->starts) {
            if (input->starts.count > 1) {
                self->plan.count = 0;
                add_planned_draws(&self->plan, plan->items, plan->count);
                start(self);
            }
            /* A line is kept only once its block is known to have an entity. */
            bool is_new = ets_slice_add_start(slice, self->round.vm);
            keep_what_is_asked(input, slice);
            is_new |= ets_slice_add_start(slice, self->round.vm);
            has_grown |= is_new && input->starts.count > 1;
        }
    }
    self->follows_plan = false;
}

static void forget_starts(referee_input *input) {
    FOR_EACH (plan, input->starts) {
        free(plan->items);
    }
    input->starts.count = 0;
}

static void list_starts(referee_input *input, starter *self) {
    forget_starts(input);
    do {
        self->plan.count = 0;
        start(self);
        LIST_ADD(input->starts, self->plan);
        self->plan = (draw_plan){0};
        input->has_more_starts = input->starts.count > MAX_STARTS;
    } while (!input->has_more_starts && choose_again(&self->choices));
}

/* A start may have an entity that the first lacks, and so make more draws matter. */
static ets_status find_starts(referee_input *input, starter *self) {
    ets_slice *wide = NULL;
    ets_status status = ets_slice_new(self->round.vm, &wide);
    if (status == ETS_OK) {
        ets_slice_keep_start_up(wide);
        driver_start(&self->round); /* nothing has been removed yet */
        ets_slice_add_start(wide, self->round.vm);
        driver_advance(&self->round, ETS_FIRST_PLAY_MS);
    }
    self->slice = wide;
    for (size_t known = 0;
         status == ETS_OK && known < input->starts.count && !input->has_more_starts;) {
        known = input->starts.count;
        add_starts(input, self, wide);
        status = ets_slice_status(wide);
        list_starts(input, self);
    }
    self->slice = NULL;
    ets_slice_free(wide);
    return status;
}

ets_status slice_every_start(referee_input *input) {
    starter self = {0};
    driver_open(&self.round, input->loaded, NULL, NULL);
    driver_watch(&self.round, (round_observer){&self, .on_draw = on_draw});
    list_starts(input, &self);
    ets_status status =
        self.has_drawn && input->purpose != FOR_SIMULATION ? find_starts(input, &self) : ETS_OK;
    status = status == ETS_OK ? ets_slice_new(self.round.vm, &input->slice) : status;
    if (status == ETS_OK) {
        add_starts(input, &self, input->slice);
        status = ets_slice_status(input->slice);
    }
    driver_close(&self.round);
    free(self.choices.made.items);
    free(self.plan.items);
    return status;
}

void starts_free(referee_input *input) {
    forget_starts(input);
    free(input->starts.items);
}
