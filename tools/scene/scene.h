/* A round at one moment, as a player's command map would show it: each thing with its place, its
 * states and the plays on it. */
#ifndef TOOLS_SCENE_SCENE_H
#define TOOLS_SCENE_SCENE_H

#include "tools/events/playable.h"
#include "tools/story/chronicle.h"

/* Something that is so, and how to learn why. */
typedef struct {
    const char *text;
    const char *condition; /* to ask `why` about, or NULL */
    const char *reason;    /* where there is no condition */
    bool is_detail;        /* too much for a label on the map */
} shown_state;

typedef LIST(shown_state) state_list;

typedef struct {
    const char *step;  /* a log's line, less its time */
    const char *label; /* the same, less its team and its entity */
    ets_team team;
    int32_t lasts_ms;    /* of an escort */
    const char *refusal; /* or NULL, if it is possible now */
} offered_play;

typedef LIST(offered_play) offer_list;

typedef struct {
    int entity, anchor; /* Things with one anchor are one marker. */
    const char *title, *name;
    ets_role role;
    ets_team owner;
    int line;      /* of its block, or 0 */
    bool is_minor; /* such as a door, or a window that has a handler */
    bool is_there; /* not hidden, destroyed or removed */
    bool is_begun; /* a construction */
    bool has_place;
    float place[3];
    state_list states;
    offer_list plays;
} shown_thing;

/* An accum that the script writes, or one bit of it. */
typedef struct {
    const char *owner; /* or NULL for a global one */
    int index, bit;    /* `bit` may be ETS_NONE */
    const char *caption;
    bool is_score; /* its caption says so, or it counts towards a win */
    int32_t value;
    const char *condition;
} shown_value;

/* Empty when zeroed. */
typedef struct {
    LIST(shown_thing) things;
    LIST(shown_value) values;
    offer_list plays;   /* the referee's */
    shown_state winner; /* if time ran out now, or else of the round that is over */
    ets_team winning_team;
    int32_t limit_ms;                               /* or 0 */
    shown_state objectives[2][ETS_OBJECTIVE_COUNT]; /* without `text` if it is not in use */
    state_list settings;
    string_list strings;
} scene;

/* A thing as it was first seen. Its slot may be used for another later. */
typedef struct {
    playable seen;
    int anchor;
    const char *own_name, *shown_name; /* for conditions on its class's states, and on `visible` */
    bool has_place;
    float place[3];
} known_thing;

/* What every scene of a loaded map has in it. Empty when zeroed. */
typedef struct {
    const box_list *models;
    LIST(known_thing) members;
    LIST(shown_value) values;
    string_list strings;
} inventory;

/* It starts `round` afresh, and borrows from that and `models`. */
inventory inventory_of(driver *round, const box_list *models);
void inventory_free(inventory *self);

/* Of `round` as it stands, which is left so. `story` may go on past that. */
scene scene_of(driver *round, const inventory *known, const chronicle *story);
void scene_free(scene *self);

/* ---- The parts of this folder --------------------------------------------------------------- */

/* inventory.c: adds those that are live in `vm`, and not yet among the members. */
void inventory_add_newcomers(inventory *self, const loaded_map *loaded, const ets_vm *vm);
bool is_still_in_its_slot(const known_thing *member, const ets_entity *now);

/* things.c */
void scene_add_thing(scene *self, const driver *round, const inventory *known,
                     const known_thing *member, const chronicle *story);
void scene_add_outside_triggers(scene *self, const driver *round);

/* A string that lives as long as the scene. */
#define SCENE_TEXT(self, ...) string_list_keep(&(self)->strings, format_text(__VA_ARGS__))

#endif
