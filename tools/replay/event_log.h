/* Event logs, read and written. docs/event-logs.md has the format. Reading needs no script: names
 * are looked up when a log is replayed. */
#ifndef TOOLS_REPLAY_EVENT_LOG_H
#define TOOLS_REPLAY_EVENT_LOG_H

#include "etscript_analysis.h"
#include "tools/messages/diagnostics.h"
#include "tools/replay/condition.h"
#include "tools/replay/setup.h"

enum {
    MAX_LOG_BYTES = 16 * 1024 * 1024,
    MAX_LOG_CASES = 100000,
    MAX_LOG_CONDITION_NODES = 1000000, /* shared definitions count once for each case */
    MAX_LOG_CONFIGS = 100,
    MAX_ESCORT_MINUTES = 600,
    MAX_DAMAGE = 1000000,
    MAX_DELIVERIES = 30,
};

/* The comments name the fields that a kind uses. */
typedef enum {
    STEP_EVENT,       /* name, event, argument: the parameters or NULL */
    STEP_PLAY,        /* team, verb, name, number: the damage, argument: the goal or NULL */
    STEP_ESCORT,      /* team, name, and number: the duration, or else condition */
    STEP_WAIT,        /* condition */
    STEP_DRAW,        /* number */
    STEP_EXPECT,      /* condition */
    STEP_WIPE_OUT,    /* team */
    STEP_FIRST_BLOOD, /* team */
    STEP_SURVIVORS,   /* survivors */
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
    uint32_t offset; /* of its line in the log's text */
    ets_team team;
    ets_verb verb;
    int32_t number;
    int32_t survivors[2]; /* by team */
    int condition;        /* in its case's set, or ETS_NONE */
    bool expects_refusal; /* of a play */
    const char *name, *event, *argument;
    const char *condition_text;
} log_step;

/* One round. A log without `case` lines has one, with no title. */
typedef struct {
    const char *title; /* or NULL */
    int line;
    bool has_setup;
    round_setup setup; /* its own header lines, which outrank the log's */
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

typedef struct {
    int line, column;
    char *message; /* to be freed with free() */
} log_error;

/* Parses a copy of `text`. Paths in the header are taken as relative to the folder of `path`.
 * Free the log whether or not this succeeds. */
bool event_log_parse(event_log *log, const char *path, const char *text, size_t length,
                     log_error *error);

/* Reads and parses a file, or standard input for "-". On failure it has said why. */
bool event_log_load(event_log *log, const char *path, bool json);
void event_log_free(event_log *log);

source_place place_of_step(const event_log *log, const log_step *step);

/* The log's header with the case's own put over it. Free it with setup_free. */
round_setup setup_of_case(const event_log *log, const log_case *round);

/* These add whole lines. Without a name that finds its entity, a play adds nothing and fails. */
bool log_write_play(text_buffer *log, int32_t ms, const ets_vm *vm, const ets_play *play);
void log_write_event(text_buffer *log, int32_t ms, const char *scriptname, const char *event,
                     const char *parameters);
void log_write_draw(text_buffer *log, int32_t ms, int32_t value);
/* Paths are written as seen from the log at `log_path`, or as they stand if that is NULL. */
void log_write_header(text_buffer *log, const round_setup *setup, const char *log_path);

/* These add parts of lines: a time with the blanks after it, "TEAM VERB NAME [ARGUMENT]", and a
 * step as it would be written after its time. */
void log_add_time(text_buffer *log, int32_t ms);
bool log_add_play(text_buffer *log, const ets_vm *vm, const ets_play *play);
void log_add_step(text_buffer *log, const log_step *step);

#endif
