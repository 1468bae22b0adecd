/* Two versions of a script, laid side by side: which lines and entities are the same in both, and
 * what the rest may bear on. */
#ifndef TOOLS_DIFF_VERSIONS_H
#define TOOLS_DIFF_VERSIONS_H

#include "tools/driver/driver.h"

typedef enum { OLD, NEW, SIDES } side;

static inline side other_side(side of) {
    return of == OLD ? NEW : OLD;
}

typedef struct {
    const loaded_map *loaded;
    driver idle; /* its map has started, and nobody has played */
    int entity_count;

    int *line_twins, *handler_twins, *entity_twins; /* in the other version, or ETS_NONE */
    bool *touched_lines, *touched_entities;         /* they may go another way than their twins */
} version;

typedef struct {
    version of[SIDES];
    /* The old number of each accum of the new version, by its block; the last row is global. */
    int (*old_accums)[ETS_ACCUM_COUNT];
    bool has_change;
} versions;

/* It must not move once it is open. With `touches_all`, no line counts as the same. Close it either
 * way. */
bool versions_open(versions *self, const loaded_map *const loaded[SIDES], bool touches_all,
                   diagnostic_list *errors);
void versions_close(versions *self);

/* Both versions' entities have one numbering: the old number, or else this plus the new one. */
enum { NEW_ONLY = 1 << 20 };

int shared_number(const versions *self, side of, int entity);
/* ETS_NONE if that version has no such entity. */
int own_number(const versions *self, side of, int shared);

/* twins.c: fills in the twins of lines and handlers, and touches the lines that have none. */
void pair_lines(versions *self);

#endif
