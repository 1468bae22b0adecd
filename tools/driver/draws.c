#include "tools/driver/draws.h"

enum { MOST_TARGETS_OF_A_RELAY = 32 };

uint32_t choose(choice_path *path, uint32_t outcomes) {
    if (outcomes < 2) {
        return 0;
    }
    if (path->next == path->made.count) {
        LIST_ADD(path->made, (made_choice){0, outcomes});
    }
    return path->made.items[path->next++].taken;
}

bool choose_again(choice_path *path) {
    path->made.count = path->next;
    path->next = 0;
    for (; path->made.count > 0; path->made.count--) {
        made_choice *last = &path->made.items[path->made.count - 1];
        if (++last->taken < last->outcomes) {
            path->ways++;
            return true;
        }
    }
    path->ways = 0;
    return false;
}

bool is_spread(const ets_draw *draw) {
    return draw->statement == ETS_NONE && draw->outcomes > MOST_TARGETS_OF_A_RELAY;
}

int32_t choose_draw(choice_path *path, const ets_draw *draw) {
    bool has_two_ways = (is_spread(draw) || draw->only_zero_matters) && draw->outcomes > 1;
    uint32_t taken = choose(path, has_two_ways ? 2 : draw->outcomes);
    return (int32_t)(is_spread(draw) ? taken * (draw->outcomes - 1) : taken);
}

bool take_planned_draw(draw_plan *plan, const ets_draw *draw, int32_t *value) {
    planned_draw *next =
        FIND(each, *plan, each->entity == draw->entity && each->statement == draw->statement);
    if (next) {
        *value = next->value;
        memmove(next, next + 1, (size_t)(plan->items + --plan->count - next) * sizeof *next);
    }
    return next != NULL;
}

void add_planned_draws(draw_plan *plan, const planned_draw *draws, size_t count) {
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(*plan, draws[i]);
    }
}
