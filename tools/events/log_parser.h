/* What the parser of an event log's header (event_log.c) and of its timed lines (log_steps.c)
 * share. A line is cut into words in place, and the steps keep pointers to them. */
#ifndef TOOLS_EVENTS_LOG_PARSER_H
#define TOOLS_EVENTS_LOG_PARSER_H

#include "tools/events/event_log.h"

/* What a timed line of this case says after its time. */
typedef struct {
    const char *source;
    uint32_t length; /* 0 in a place that is free */
    uint32_t step;
} known_line;

enum { KNOWN_LINE_PLACES = 64 };

typedef struct {
    event_log *log;
    log_case *round; /* the one being read */
    diagnostic_list *errors;
    const char *code; /* of the diagnostic for a malformed line */
    int line_number;
    const char *source; /* the line as it was read */
    const char *line, *line_end;
    bool is_ascii; /* the whole text is known to be */
    char *at;      /* the next word, or the NUL */
    bool quoted;   /* the word last taken was, which keeps it from being a keyword */
    /* The last timed line of this case happens no sooner than `start`, and is over no sooner than
     * `finish`. */
    int64_t start, finish;
    known_line known_lines[KNOWN_LINE_PLACES];
} log_parser;

/* A file that has a log's header, comments and definitions, but other lines than timed ones. */
typedef struct {
    const char *code; /* of the diagnostic for a malformed line */
    /* `nearest` has been offered the header's words, in case the line is a slip for one. */
    bool (*read_line)(void *user, log_parser *parser, const char *word, ets_nearest *nearest);
    void *user;
} log_variant;

/* Like event_log_parse and event_log_load. */
bool log_parse_variant(event_log *log, const char *path, const char *text, size_t length,
                       const log_variant *variant, diagnostic_list *errors);
bool log_load_variant(event_log *log, const char *path, const log_variant *variant,
                      diagnostic_list *errors);

/* Fails unless the word is a number from 1 to MAX_DELIVERIES. */
bool read_deliveries(const char *word, int *deliveries);

/* Reports a fault at `where`, which points into the line, and returns false. */
bool log_fail(log_parser *parser, const char *where, const char *format, ...) PRINTF_LIKE(3, 4);

enum { NO_BREAK_SPACE = 0xA0 };

/* A line that is copied from a web page has no-break spaces. Those in quotes are left alone. */
void log_make_spaces_plain(char *line);
/* Cuts off a line's comment, checks its quotes, and moves to its first word. */
bool log_begin_line(log_parser *parser, char *line);

/* The next word without its quotes, or NULL at the end of the line. */
char *log_take_word(log_parser *parser);
bool log_accept_whole(log_parser *parser, const char *word);
/* Steps over a word if it is next. */
static inline bool log_accept(log_parser *parser, const char *word) {
    return (*parser->at | ' ') == *word && log_accept_whole(parser, word);
}
/* These fail if there is no word, or if there is one. */
bool log_need_word(log_parser *parser, const char **word, const char *what);
bool log_need_end(log_parser *parser);

/* Reads a condition, and stops at the first word that cannot continue it. ETS_NONE after a fault.
 */
int log_take_leading_condition(log_parser *parser,
                               int (*parse)(condition_set *set, const char **text,
                                            text_buffer *error));

/* Reads the rest of the line with condition_parse or condition_define. ETS_NONE after a fault. */
int log_take_condition(log_parser *parser,
                       int (*parse)(condition_set *set, const char **text, text_buffer *error));

/* Reads a line that starts with `time`, and adds its step. */
bool log_read_step(log_parser *parser, const char *time);

#endif
