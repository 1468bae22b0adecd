/* Each group, and each short row of groups, is tried in every place and left where that costs
 * least. What two groups tell of each other multiplies the nodes of all the levels between them. A
 * move costs by the levels that it spans, and by those below it, which have to be saturated again.
 */
#include "tools/search/lineup.h"

enum {
    MAX_PASSES = 4,
    MAX_WORK = 40000000,
    LONGEST_ROW = 8,
    COST_OF_A_LOW_COUNTER = 4,
    COST_OF_A_BOND = 24,
};

double *weight_of(weighted_lists *self, const int *groups, size_t count) {
    uint32_t list = byte_pool_add(&self->lists, groups, count * sizeof *groups);
    if (list == self->weights.count) {
        LIST_ADD(self->weights, 0);
        self->length += count;
    }
    return &self->weights.items[list];
}

/* The depths at which some groups begin and end, and that of the lowest counter among them. */
typedef struct {
    double top, bottom, counter;
} extent;

static extent extent_of(const lineup *self, const pooled_bytes *list) {
    const int *groups = list->bytes;
    extent found = {self->depth[*groups], 0, self->depth[*groups]};
    double counter = 0;
    for (size_t i = 0; i < list->size / sizeof *groups; i++) {
        double top = self->depth[groups[i]];
        double bottom = top + self->bits[groups[i]];
        found.top = top < found.top ? top : found.top;
        found.bottom = bottom > found.bottom ? bottom : found.bottom;
        counter = self->counts[groups[i]] && top > counter ? top : counter;
    }
    found.counter = counter > found.top ? counter : found.top;
    return found;
}

/* A counter below the top of its moves has its wide node made anew for each step that it takes. */
static double cost_of(lineup *self) {
    double total = 0;
    for (int place = 0; place < self->count; place++) {
        self->depth[self->order[place]] = total;
        total += self->bits[self->order[place]];
    }
    double cost = 0;
    for (size_t i = 0; i < self->ties.weights.count; i++) {
        extent tie = extent_of(self, &self->ties.lists.runs.items[i]);
        cost += self->ties.weights.items[i] * ((tie.bottom - tie.top) / 2 + (total - tie.top) +
                                               COST_OF_A_LOW_COUNTER * (tie.counter - tie.top));
    }
    for (size_t i = 0; i < self->bonds.weights.count; i++) {
        extent bond = extent_of(self, &self->bonds.lists.runs.items[i]);
        cost += self->bonds.weights.items[i] * COST_OF_A_BOND * (bond.bottom - bond.top);
    }
    return cost;
}

static void move_row(lineup *self, int from, int length, int to) {
    int row[LONGEST_ROW];
    int *order = self->order;
    memcpy(row, order + from, (size_t)length * sizeof *order);
    if (from < to) {
        memmove(order + from, order + from + length, (size_t)(to - from) * sizeof *order);
    } else {
        memmove(order + to + length, order + to, (size_t)(from - to) * sizeof *order);
    }
    memcpy(order + to, row, (size_t)length * sizeof *order);
}

/* Returns whether it has found a better place for the row that begins at `from`. */
static bool place_row(lineup *self, int from, int length, double *least, permit to_go_on) {
    int best = from;
    int now = from;
    for (int place = 0; place + length <= self->count && is_permitted(to_go_on); now = place++) {
        move_row(self, now, length, place);
        double cost = cost_of(self);
        if (cost < *least - 1e-6) {
            *least = cost;
            best = place;
        }
    }
    move_row(self, now, length, best);
    return best != from;
}

/* Tries the row of each group that holds anything, for as long as there is work left. */
static bool place_rows(lineup *self, int length, double *least, int64_t *work_left,
                       permit to_go_on) {
    bool has_moved = false;
    for (int group = 0; *work_left > 0 && group < self->count; group++) {
        int from =
            (int)(FIND_AMONG(each, self->order, (size_t)self->count, *each == group) - self->order);
        if (self->bits[group] > 0 && from + length <= self->count) {
            has_moved |= place_row(self, from, length, least, to_go_on);
            *work_left -=
                self->count * (self->count + (int64_t)(self->ties.length + self->bonds.length));
        }
    }
    return has_moved;
}

void line_up_groups(lineup *self, permit to_go_on) {
    self->order = allocate((size_t)self->count, sizeof *self->order);
    self->depth = allocate((size_t)self->count, sizeof *self->depth);
    for (int group = 0; group < self->count; group++) {
        self->order[group] = group;
    }
    double least = cost_of(self);
    int64_t work_left = MAX_WORK;
    int longest = self->bonds.length > 0 ? LONGEST_ROW : 1; /* a bond holds a lone group back */
    bool has_moved = true;
    for (int pass = 0; has_moved && pass < MAX_PASSES; pass++) {
        has_moved = false;
        for (int length = 1; length <= longest; length++) {
            has_moved |= place_rows(self, length, &least, &work_left, to_go_on);
        }
    }
}

void lineup_free(lineup *self) {
    void *lists[] = {self->bits,
                     self->counts,
                     self->order,
                     self->depth,
                     self->ties.weights.items,
                     self->bonds.weights.items};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
    byte_pool_free(&self->ties.lists);
    byte_pool_free(&self->bonds.lists);
}
