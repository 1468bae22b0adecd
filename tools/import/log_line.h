/* One line of a server's console log or game log. A line is known by how it starts and by nothing
 * else, since chat and players' names can imitate anything further on. */
#ifndef TOOLS_IMPORT_LOG_LINE_H
#define TOOLS_IMPORT_LOG_LINE_H

#include "etscript_analysis.h"

enum { MAX_LINE_BYTES = 2048, MAX_PLAYERS = 64 };

/* The time that a line starts with. */
typedef enum {
    STAMP_NONE,
    STAMP_MS,
    STAMP_SECONDS,     /* M:SS */
    STAMP_TIME_OF_DAY, /* HH:MM.SS, or NoQuarter's H:MM:SS */
} stamp_kind;

/* The comments name the fields that a kind fills in. */
typedef enum {
    LINE_OTHER,
    LINE_NO_NEWS, /* a game line that tells nothing about objectives */
    LINE_SERVER,  /* text: the map that is about to load */
    LINE_BANNER,  /* a load begins, on the console */
    LINE_INIT,    /* a load begins; text: \key\value pairs */
    LINE_SHUTDOWN,
    LINE_MAP,       /* text */
    LINE_GAMETYPE,  /* text */
    LINE_SETTING,   /* a config sets name to text */
    LINE_EVENT,     /* script_ms, name, text, dialect */
    LINE_UNHANDLED, /* the same */
    LINE_ACTION,    /* the same */
    LINE_ANNOUNCE,  /* text */
    LINE_AUTOSPAWN, /* team, text */
    LINE_PLANTED,   /* these four are popups: team, text */
    LINE_DEFUSED,
    LINE_STOLE,
    LINE_RETURNED,
    LINE_PLANT,     /* player, text (which may be empty) */
    LINE_DEFUSE,    /* the same */
    LINE_DESTROYED, /* the same */
    LINE_REPAIR,    /* player */
    LINE_FLAG,      /* player touches an object of team */
    LINE_PLAYER,    /* player is in team, and is called text */
    LINE_GONE,      /* player leaves */
    LINE_KILL,      /* killer (perhaps ETS_NONE) kills player; see log_line_read_names */
    LINE_CHAT,      /* text: the name of who speaks */
    LINE_EXIT,      /* ending, team */
    LINE_WINNER,    /* team, which is none for a draw */
    LINE_PAUSE,     /* only a console has these three */
    LINE_COUNTDOWN,
    LINE_FIGHT,
} line_kind;

typedef enum {
    ENDING_NONE,
    ENDING_SCRIPT,
    ENDING_TIMELIMIT,
    ENDING_ELIMINATED,  /* team is */
    ENDING_SURVIVORS,   /* team has the most */
    ENDING_FIRST_BLOOD, /* team drew it */
    ENDING_SURRENDER,   /* team does */
    ENDING_UNKNOWN,
} log_ending;

typedef struct {
    line_kind kind;
    stamp_kind stamp;
    int64_t stamp_ms, script_ms;
    const char *name, *text; /* without colours; they lie in `plain` */
    ets_team team;
    int player, killer;
    const char *unread, *unread_end; /* the rest of a kill's line */
    log_ending ending;
    ets_dialect dialect;
    char plain[MAX_LINE_BYTES + 1];
    char respaced[MAX_LINE_BYTES];
} log_line;

/* Reads the bytes from `start` to `end`, which leave out the line feed. */
void log_line_read(log_line *line, const char *start, const char *end);

/* Sets `name` and `text` to the killer's and the victim's names, while the bytes are still there.
 * Kills are too many to read these for each. */
bool log_line_read_names(log_line *line);

#endif
