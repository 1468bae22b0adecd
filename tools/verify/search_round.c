/* A round in which a search makes its moves, and decides how random draws fall. */
#include "tools/verify/model.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST_TARGETS_OF_A_RELAY = 32 };

static ets_play play_of(const move *step) {
    return (ets_play){(ets_team)step->team,
                      (ets_verb)step->verb,
                      step->entity,
                      step->verb == ETS_DAMAGE ? step->argument : 0,
                      step->verb == ETS_SECURE ? step->argument : ETS_NONE,
                      step->verb == ETS_USE && step->argument};
}

/* Of a spread of time, only the shortest and the longest are tried. */
static int32_t choose(search_round *self, const ets_draw *draw) {
    bool is_spread = draw->statement == ETS_NONE && draw->outcomes > MOST_TARGETS_OF_A_RELAY;
    uint32_t outcomes =
        (is_spread || draw->only_zero_matters) && draw->outcomes > 1 ? 2 : draw->outcomes;
    uint32_t room = MAX_CHOICES / self->weight;
    self->left_draws_out |= outcomes > room;
    outcomes = outcomes < room ? outcomes : room;
    if (outcomes < 2) {
        return 0;
    }
    uint32_t digit = self->choice / self->weight % outcomes;
    self->outcomes[self->draw_count++] = outcomes;
    self->weight *= outcomes;
    return (int32_t)(is_spread ? digit * (draw->outcomes - 1) : digit);
}

static draw_choice on_draw(void *user, const ets_draw *draw, int32_t *value) {
    search_round *self = user;
    if (self->rules->shared->loaded->config.zero_draws && !draw->is_choice) {
        return DRAW_BY_SEED;
    }
    bool matters = ets_slice_has_draw(self->rules->shared->slice, draw);
    *value = matters && self->chooses ? choose(self, draw) : 0;
    return matters ? DRAW_CHOSEN : DRAW_NO_MATTER;
}

void search_round_open(search_round *self, const model *rules, bool keeps_record) {
    const referee_input *shared = rules->shared;
    *self = (search_round){
        .rules = rules,
        .reached = allocate((size_t)shared->loaded->tree->handler_count + 1, sizeof(bool)),
        .key = allocate(ets_slice_key_size(shared->slice) + referee_memory_size(shared),
                        sizeof(int32_t)),

    };
    self->judge = referee_new(shared, self->reached, keeps_record);
    self->round = referee_driver(self->judge);
    self->round->keeps_log = keeps_record;
    self->vm = self->round->vm;
    driver_watch(self->round, (round_observer){self, .on_draw = on_draw});
}

void search_round_close(search_round *self) {
    referee_free(self->judge);
    free(self->reached);
    free(self->plays.items);
    free(self->key);
}

static void list_plays_on(search_round *self, int entity, uint32_t verbs, move_list *moves) {
    size_t count =
        ets_vm_plays_on(self->vm, entity, verbs, self->plays.items, self->plays.capacity);
    if (count > self->plays.capacity) {
        self->plays.items =
            reserve(self->plays.items, &self->plays.capacity, count, sizeof(ets_play));
        ets_vm_plays_on(self->vm, entity, verbs, self->plays.items, count);
    }
    /* Backwards, the plainer of two plays comes first: destroy before plant, build before start. */
    for (size_t i = count; i-- > 0;) {
        const ets_play *play = &self->plays.items[i];
        if (referee_allows(self->judge, play)) {
            LIST_ADD(*moves, (move){.argument = play->verb == ETS_SECURE ? play->goal
                                                : play->verb == ETS_USE  ? play->disguised
                                                                         : play->amount,
                                    .entity = (uint16_t)entity,
                                    .kind = MOVE_PLAY,
                                    .team = (uint8_t)play->team,
                                    .verb = (uint8_t)play->verb});
        }
    }
}

void list_moves(search_round *self, bool all, move_list *moves) {
    const model *rules = self->rules;
    const ets_slice *slice = rules->shared->slice;
    for (size_t i = 0; i < rules->playable.count; i++) {
        int entity = rules->playable.items[i];
        list_plays_on(self, entity, all ? UINT32_MAX : ets_slice_verbs(slice, entity), moves);
    }
    for (size_t i = 0; all && i < rules->ignored.count; i++) {
        list_plays_on(self, rules->ignored.items[i], UINT32_MAX, moves);
    }
    for (size_t i = 0; i < rules->shared->events.count; i++) {
        outside_event event = rules->shared->events.items[i];
        if ((all || ets_slice_has_handler(slice, event.handler)) &&
            referee_allows_event(self->judge, event.handler) &&
            ets_vm_entity(self->vm, event.entity).live) {
            LIST_ADD(*moves, (move){.argument = event.handler,
                                    .entity = (uint16_t)event.entity,
                                    .kind = MOVE_EVENT});
        }
    }
}

bool make_move(search_round *self, move *step) {
    bool made = true;
    self->choice = step->choice;
    self->weight = 1;
    self->draw_count = 0;
    if (step->kind == MOVE_TIME_UP) {
        step->ms = ets_vm_clock(self->vm) + self->rules->frame_ms;
        ets_vm_set_time_up(self->vm, step->ms);
    } else if (step->kind == MOVE_TIME) {
        driver_advance(self->round, step->ms - 1); /* only its last frame has choices */
    }
    self->chooses = true;
    if (step->kind == MOVE_START) {
        referee_start(self->judge);
        step->ms = self->rules->shared->first_play_ms;
    } else if (step->kind == MOVE_PLAY) {
        made = driver_apply(self->round, &(round_step){STEP_PLAY, play_of(step)});
    } else if (step->kind == MOVE_EVENT && is_running(self->round)) {
        round_step sent =
            step_of_handler(self->round->loaded->script, step->entity, step->argument);
        driver_apply(self->round, &sent);
    }
    if (step->kind == MOVE_PLAY || step->kind == MOVE_EVENT) {
        step->ms = ets_vm_clock(self->vm);
    } else {
        driver_advance(self->round, step->ms);
    }
    self->chooses = false;
    return made;
}

bool next_choice(const search_round *self, move *step) {
    uint32_t weight = self->weight;
    for (int i = self->draw_count - 1; i >= 0; i--) {
        weight /= self->outcomes[i];
        uint32_t digit = step->choice / weight % self->outcomes[i];
        if (digit + 1 < self->outcomes[i]) {
            step->choice = (uint16_t)(step->choice % weight + (digit + 1) * weight);
            return true;
        }
    }
    return false;
}

search_state look_at_state(search_round *self) {
    const referee_input *shared = self->rules->shared;
    ets_outlook outlook = ets_slice_key(shared->slice, self->vm, self->key);
    int32_t deadline = referee_key(self->judge, self->key + outlook.length);
    size_t words = outlook.length + referee_memory_size(shared);
    return (search_state){XXH3_64bits(self->key, words * sizeof *self->key),
                          deadline < outlook.next ? deadline : outlook.next, outlook.far};
}
