/* What players can see and hear. Each thing that can differ is a topic, such as the Axis respawn
 * time or one announcement. What is seen of it is a phrase, which also serves to tell of it. */
#ifndef TOOLS_DIFF_SIGHT_H
#define TOOLS_DIFF_SIGHT_H

#include "tools/diff/versions.h"

typedef enum { UNSEEN, PRESENTATION, GAMEPLAY } sight_level;
typedef enum { HAPPENS, SETS, MOVES } sight_form;

typedef struct {
    sight_level level;
    bool splits;            /* the two rounds go their own ways once it differs */
    bool is_refusal;        /* of a play */
    bool is_order;          /* of lines in one moment that bear on each other */
    bool needs_two_actions; /* the order of lines with the same action is of no account */
    int map_line;           /* of the entity whose look it is, or 0 */
    bool is_watched, is_remembered;
    bool is_settled;  /* a difference in it has been told of, or ruled out */
    int also_settles; /* a topic, or ETS_NONE */
} topic_facts;

enum { AS_AT_START = 0 /* the phrase for that, whatever it is */ };

typedef struct {
    int topic, phrase;
    int state; /* what it leaves, as a phrase */
    sight_form form;
    int statement; /* or ETS_NONE */
} observation;

typedef LIST(observation) observation_list;

/* The topics that every round has. */
enum { TOPIC_OF_ENDING, TOPIC_OF_LIMIT, TOPIC_OF_ANNOUNCEMENTS };

typedef struct {
    const versions *both;
    string_pool names, phrases;
    LIST(topic_facts) topics;  /* by name */
    observation *lines[SIDES]; /* by statement; its `topic` is ETS_NONE if it shows nothing */
    int *looks[SIDES];         /* by entity: its topic */
    int *orders[SIDES]; /* by statement: the topic of its place among its like, or ETS_NONE */
} sight;

void sight_open(sight *self, const versions *both);
void sight_close(sight *self);
int topic_named(sight *self, const char *name, sight_level level, bool splits);

/* Watches the topics of that level, or above, that the change may touch. Returns whether there
 * are any of just that level. */
bool sight_watch(sight *self, sight_level level);
static inline bool is_watched(const sight *self, int topic) {
    return topic != ETS_NONE && self->topics.items[topic].is_watched;
}

static inline bool is_refusal(const sight *self, int topic) {
    return self->topics.items[topic].is_refusal;
}

/* Each is one phrase. */
int phrase_of(sight *self, const char *format, ...) PRINTF_LIKE(2, 3);
/* It tells only what is not as `before`. */
int phrase_of_look(sight *self, const char *label, uint32_t look, uint32_t before);
int ending_of(sight *self, ets_phase phase, ets_team winner);
/* A number, above 0, for all that can be seen of an entity. */
uint32_t look_at(const ets_vm *vm, int entity);
/* What goes without saying of it at the start. */
uint32_t plain_look(uint32_t look);
/* Each line that ends the round is a topic of its own, and so is the clock, as ETS_NONE. */
int topic_of_ending(sight *self, side of, int statement);
/* `name` says whose order it is, such as "the announcements". */
int topic_of_order(sight *self, const char *name, sight_level level, bool needs_two_actions);
/* That a play on this entity, by its shared number, is refused. */
int topic_of_plays(sight *self, int shared);

static inline bool look_alike(const observation *a, const observation *b) {
    return a->form == SETS && b->form == SETS ? a->state == b->state : a->phrase == b->phrase;
}

/* Adds what a line shows as it starts, if that is watched. */
void see_line(const sight *self, side of, int statement, observation_list *seen);
/* Turns all that is seen at one moment into one observation for each topic, in the order of those.
 */
void sum_up(sight *self, observation_list *seen);

/* shown.c: fills in `lines` and `orders`. */
void study_lines(sight *self, side of);
/* Whether an entity of this class is only there to be seen or heard. */
bool is_decoration(const char *classname);
/* The same, or a relay or a timer that works only such things. */
bool is_only_for_show(const ets_vm *vm, const ets_entity *entity);

#endif
