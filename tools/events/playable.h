/* The entities that are worth a player's while, for `objectives` and for the bots. */
#ifndef TOOLS_EVENTS_PLAYABLE_H
#define TOOLS_EVENTS_PLAYABLE_H

#include "tools/events/event_log.h"

/* By now entities have set themselves up, and `spawn` handlers have hidden some. */
enum { SETTLED_MS = 5000 };

typedef struct {
    int number;
    ets_entity entity;
    uint32_t
        verbs[2];   /* by team: a ETS_VERB_BIT for each that could ever apply, and a log can name */
    int started;    /* the first handler of another block that its plays start, or ETS_NONE */
    bool is_escort; /* an area that rides along with a vehicle */
} playable;

typedef LIST(playable) playable_list;

/* Surveys a VM that has run until SETTLED_MS. It leaves out what the script never hears of, such as
 * most windows and doors. The caller frees `items`, whose strings live as long as the VM. */
playable_list find_playables(const loaded_map *loaded, const ets_vm *vm);

/* With the least damage, the first goal, and a disguise only if it is needed. */
ets_play plainest_play(const ets_vm *vm, ets_team team, ets_verb verb, int entity);

typedef LIST(ets_play) play_list;

/* One for each of its verbs and teams. The caller frees `items`. */
play_list plays_on(const ets_vm *vm, const playable *target);

/* Without a map, the raw event for a handler that only the map can start. For any other handler the
 * step has no `name`. */
log_step outside_trigger(const loaded_map *loaded, const ets_vm *vm, int handler);

/* Whether a handler is for a trigger that neither a line nor the game sends, and that no earlier
 * handler takes. Without a map, a button, an area or a timer may be what sends it. */
bool is_unsent_trigger(const loaded_map *loaded, const ets_vm *vm, int handler);

/* An area or a switch mostly works through its targets, which only the map has. If the play would
 * therefore run no line, this adds a sentence on what to do, and returns true. */
bool explain_idle_play(const loaded_map *loaded, const ets_vm *vm, const ets_play *play,
                       text_buffer *message);

/* Whether a line would show an entity that is hidden. */
bool would_show(const ets_statement *statement, const ets_entity *entity);

/* Says why a play is not possible: adds a clause such as "`gold` is hidden until line 212 runs (in
 * `bank_door death`)". */
void explain_refusal(const ets_script *script, const ets_vm *vm, const ets_play *play,
                     const ets_refusal *refusal, text_buffer *message);

#endif
