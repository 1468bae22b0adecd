/* Who would win if time ran out, for every frame of a round. The winner that is set does not say:
 * `timelimit_hit` may change it, and dynamite or a tie may keep the round going. So it is tried, on
 * a copy of the round. */
#ifndef TOOLS_STORY_STANDINGS_H
#define TOOLS_STORY_STANDINGS_H

#include "tools/driver/driver.h"

typedef enum {
    STANDING_ENDS,
    STANDING_GOES_ON,
    STANDING_BY_CHANCE, /* `timelimit_hit` draws a random number */
    STANDING_ERROR,
    STANDING_UNKNOWN, /* it has changed too often to keep */
} standing_kind;

/* What comes of a time limit that falls in the frame at `ms`, or in a later one before the next. */
typedef struct {
    int32_t ms;
    standing_kind kind;
    ets_team winner; /* if the round ends */
    int statement;   /* that set that winner, or ETS_NONE */
} standing;

typedef struct {
    LIST(standing) list; /* in order of time; the last may lie after the round's end */
    driver *round;
    driver copy;
    bool is_stale;
    bool is_time_up, has_drawn; /* in the copy */
} standings;

/* Becomes the round's judge, so it must not move, and must be closed before the round. */
void standings_open(standings *self, driver *round);
/* Call it for each step of a log. The driver tells a judge only of plays and events. */
void standings_note_step(standings *self);
void standings_close(standings *self);

/* For the next frame of a round that is running and has no judge. */
standing standing_now(driver *round);

#endif
