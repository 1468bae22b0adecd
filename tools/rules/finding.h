/* A violation in a mapper's words, with an event log that shows it. */
#ifndef TOOLS_RULES_FINDING_H
#define TOOLS_RULES_FINDING_H

#include "tools/rules/referee.h"

/* It owns its strings. */
typedef struct {
    violation fault;
    const loaded_map *loaded;
    const char *title; /* such as "A lost ending" */
    diagnostic said;   /* for a fatal error, with the code of that */
    int line;          /* in the script; 0 if no line is to blame */
    int rule_line;
    char *cure;
    char
        *expectation; /* an `expect` that would hold then, or at `end`, if all were well; or NULL */
    char *events;     /* a case of a log; NULL if the fault lies in what cannot happen */
    int32_t window_ms; /* in which one of the last plays must come, if it is a race; or 0 */

    /* In a simulation: the rounds that showed it, the first of them, and that in a sentence. */
    int rounds, example;
    char *how_often;
} finding;

typedef LIST(finding) finding_list;

/* wording.c: `judge` has just recorded it, and its round stands as it then did. */
finding describe_violation(const referee *judge, const violation *fault);
void finding_free(finding *found);
void findings_free(finding_list *findings);

/* Adds a failing case of an event log for each finding that has events. */
void add_findings_as_cases(const finding_list *findings, text_buffer *cases);
/* Adds an event log, for a file at `path`, that has those cases. `book` may be NULL. */
#define TITLE_OF_FINDINGS "What etscript found. A case for a fault fails until the script is fixed."
void write_cases(text_buffer *log, const loaded_map *loaded, const char *title,
                 const rulebook *book, const char *cases, const char *path);

#endif
