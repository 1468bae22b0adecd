/* What a server's log tells of one load of a map: a list of marks, which are the lines that a
 * replay of the round should produce again. */
#ifndef TOOLS_IMPORT_LOGGED_ROUND_H
#define TOOLS_IMPORT_LOGGED_ROUND_H

#include "tools/base/string_pool.h"
#include "tools/import/log_line.h"
#include "tools/load/setup.h"

enum { MAX_MARKS = 500000, MAX_ROUND_HOURS = 12, MAX_MAP_NAME_BYTES = 63 };

typedef enum {
    MARK_EVENT, /* these two come from g_scriptDebug, and have a name */
    MARK_ACTION,
    MARK_ANNOUNCE,
    MARK_AUTOSPAWN,
    MARK_PLANT, /* the text of these six is what players call the objective, or is empty */
    MARK_DEFUSE,
    MARK_BLAST,
    MARK_STEAL,
    MARK_RETURN,
    MARK_DROP,
    MARK_REPAIR,
    MARK_EXIT,
    MARK_KIND_COUNT,
} mark_kind;

typedef struct {
    int32_t ms; /* from the start of the round */
    int line;
    int name, text; /* in the round's strings */
    uint8_t kind;
    int16_t team;
    bool unhandled; /* an event that started no handler */
} log_mark;

/* The later two are ETS_NONE if the log does not have them. */
typedef struct {
    int32_t began, countdown, ended;
    int line;
} logged_pause;

typedef enum {
    LOAD_WARM_UP,
    LOAD_IDLE, /* it follows warm-up, but nothing happened in it */
    LOAD_ROUND,
} load_kind;

typedef struct {
    load_kind kind;
    int number; /* among the rounds, from 1; 0 for any other load */
    int first_line, last_line;
    char map[MAX_MAP_NAME_BYTES + 1]; /* empty if the log does not say */
    int gametype;                     /* or 0 */
    int32_t length_ms;                /* to its ending, or else to its last line */
    log_ending ending;
    ets_team ending_team;
    int winner_line; /* that names the winner, or 0 */
    ets_team winner;
} load_summary;

typedef struct {
    int name; /* among the round's players */
    ets_team team;
} logged_player;

/* Empty when zeroed. */
typedef struct {
    load_summary summary;
    LIST(log_mark) marks; /* in order of time */
    LIST(logged_pause) pauses;
    string_pool strings;
    string_pool players;
    LIST(logged_player) teams; /* as they are at its ending */
    round_setup setup;         /* the dialect and variables that the log shows */

    bool is_debug;         /* then its marks are events, actions and the exit, and else none are */
    bool has_times;        /* without them every mark is at 0 */
    bool has_start;        /* if not, times count from a second before the first line */
    bool has_announces;    /* it is of a mod that logs them */
    bool has_actions;      /* they are the first to go when there are too many marks */
    bool is_coarse;        /* its times are whole seconds */
    bool shows_pauses;     /* it is a console log */
    bool has_rough_pauses; /* their lines have no times, so they got those of the lines before */
    int32_t time_grid;     /* the largest step that its frames' times fit, or 0 */
    int cut_at_line;       /* where it grew past a limit, or 0 */
} logged_round;

void logged_round_free(logged_round *round);

/* Its length by the round's clock, which leaves out pauses. */
int32_t played_ms(const logged_round *round);

typedef enum { SIDES_UNKNOWN, SIDES_SAME, SIDES_SWAPPED, SIDES_OTHER_PLAYERS } side_change;

/* Whether most of those who play in both rounds do so on the same side. */
side_change compare_sides(const logged_round *earlier, const logged_round *later);

/* Fills in what the log shows of the settings, which outranks a config, with the script or the
 * server to play it on. It fails for a round that cannot be replayed. */
bool setup_of_logged(round_setup *setup, const logged_round *round, const char *log_path,
                     const char *script, diagnostic_list *errors);

/* Adds a line of the list of a log's loads, without its end. */
void describe_load(text_buffer *out, const load_summary *load);

/* Adds a text from the log for people to read, without what could identify a player: the names of
 * those in the round, addresses and GUIDs. */
void add_anonymous(text_buffer *out, const logged_round *round, const char *text);

/* Adds what a mark says, such as `the announcement "Gate down!"`. `round` is for add_anonymous, and
 * is NULL if the words are the script's own. */
void describe_mark(text_buffer *out, const logged_round *round, mark_kind kind, ets_team team,
                   const char *name, const char *text);

/* How a round ended, such as "the time limit". */
const char *ending_words(log_ending ending);

#endif
