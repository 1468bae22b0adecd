/* Event logs, read and written. docs/event-logs.md has the format. Reading needs no script: names
 * are looked up when a log is replayed. */
#ifndef TOOLS_EVENTS_EVENT_LOG_H
#define TOOLS_EVENTS_EVENT_LOG_H

#include "tools/events/condition.h"

enum {
    MAX_LOG_BYTES = 16 * 1024 * 1024,
    MAX_LOG_CASES = 100000,
    MAX_LOG_CONDITION_NODES = 1000000, /* shared definitions count once for each case */
    MAX_LOG_CONFIGS = 100,
    MAX_ESCORT_MINUTES = 600,
    MAX_DELIVERIES = 30,
};

/* Two comments of `import` say that a log does not show who won on the server: one that starts with
 * "# error: " and the first of these, and one that starts with the second. */
#define LOG_DISAGREES "the replay and the log first disagree"
#define LOG_NO_RESULT "# no result: "

/* The comments name the fields that a kind uses. */
typedef enum {
    STEP_EVENT,    /* name, event, argument: the parameters or NULL */
    STEP_PLAY,     /* team, verb, name, number: the damage, argument: the goal or NULL; disguised */
    STEP_ESCORT,   /* team, name, and number: the duration, or else condition */
    STEP_WAIT,     /* condition */
    STEP_DRAW,     /* number */
    STEP_EXPECT,   /* condition */
    STEP_WIPE_OUT, /* team */
    STEP_FIRST_BLOOD, /* team */
    STEP_SURVIVORS,   /* survivors */
    STEP_PAUSE,
    STEP_UNPAUSE,
} step_kind;

typedef enum {
    TIME_ABSOLUTE,
    TIME_RELATIVE, /* to the step before, or to its end if that is an escort or a wait */
    TIME_END,      /* when the round is over */
} step_timing;

typedef struct {
    step_kind kind;
    step_timing timing;
    int32_t ms;
    int line;
    const char *source; /* its line in the log's text, or NULL */
    ets_team team;
    ets_verb verb;
    int32_t number;
    int32_t survivors[2]; /* by team */
    int condition;        /* in its case's set, or ETS_NONE */
    bool is_ascii;        /* known to be, so its names have only one spelling */
    bool disguised;
    bool expects_refusal; /* of a play */
    const char *name, *event, *argument;
    const char *condition_text;
    /* When the last replay began it, and was done with an escort or a wait; or ETS_NEVER. */
    int32_t played_ms, over_ms;
} log_step;

/* One round. A log without `case` lines has one, with no title. */
typedef struct {
    const char *title; /* or NULL */
    const char *file;  /* for messages */
    int line;
    bool has_setup;
    round_setup setup; /* its own header lines, which outrank the log's */
    const char *doubt; /* the reason in the first such comment, or NULL */
    int doubt_line;
    condition_set conditions;
    LIST(log_step) steps;
} log_case;

typedef struct {
    char *path; /* for messages */
    char *text; /* as read, for messages */
    size_t length;
    char *words; /* the steps' strings lie here */
    round_setup setup;
    LIST(log_case) cases;
} event_log;

/* Parses a copy of `text`. Paths in the header are taken as relative to the folder of `path`.
 * Free the log whether or not this succeeds. */
bool event_log_parse(event_log *log, const char *path, const char *text, size_t length,
                     diagnostic_list *errors);

/* The same for a file, or standard input for "-".  */
bool event_log_load(event_log *log, const char *path, diagnostic_list *errors);
void event_log_free(event_log *log);

/* NAME.events with no `script` line is about NAME.script beside it. */
void take_script_beside(event_log *log);

/* The words that start the lines of a header. NULL past the last. */
const char *header_word_at(size_t index);

static inline bool is_pause_step(step_kind kind) {
    return kind == STEP_PAUSE || kind == STEP_UNPAUSE;
}

/* Lines that say the same after their times mostly do. */
static inline bool share_their_words(const log_step *a, const log_step *b) {
    return a->name == b->name && a->event == b->event && a->argument == b->argument;
}

static inline bool has_pause(const log_case *round) {
    return FIND(step, round->steps, step->kind == STEP_PAUSE);
}

source_place place_of_step(const log_case *round, const log_step *step);

/* The log's header with the case's own put over it. Free it with setup_free. */
round_setup setup_of_case(const event_log *log, const log_case *round);

/* Adds a whole line, without its end. */
void log_add_timed_step(text_buffer *log, const log_step *step);
/* Paths are written as seen from the log at `log_path`, or as they stand if that is NULL. */
void log_write_header(text_buffer *log, const round_setup *setup, const char *log_path);

/* These add parts of lines: a time with the blanks after it, a play, and a step as it would be
 * written after its time. Without a name that finds its entity, a play adds nothing and fails. */
void log_add_time(text_buffer *log, int32_t ms);
bool log_add_play(text_buffer *log, const ets_vm *vm, const ets_play *play);
void log_add_step(text_buffer *log, const log_step *step);

/* A play as a step, whose names live as long as the VM. It has none if no name finds its entity. */
log_step name_play(const ets_vm *vm, const ets_play *play);

#endif
