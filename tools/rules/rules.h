/* A rules file: what a user holds a round to, and what he assumes of players. docs/verify.md has
 * the format. */
#ifndef TOOLS_RULES_RULES_H
#define TOOLS_RULES_RULES_H

#include "tools/driver/driver.h"

enum { MAX_RULES = 1000 };

/* The comments name the fields that a kind uses. */
typedef enum {
    RULE_NEVER,       /* condition */
    RULE_ALWAYS,      /* condition */
    RULE_NEVER_WHILE, /* condition: a happening; second */
    RULE_AT_END,      /* condition */
    RULE_POSSIBLE,    /* condition */
    RULE_WHENEVER,    /* condition, second, number: the time allowed */
    ASSUME_NEVER,     /* play */
    ASSUME_ONLY_IF,   /* play, condition */
    ASSUME_EVERY,     /* play, number: the period */
    ASSUME_EVENT, /* play.entity, handler, number: how often at most, or 0 for any number of times
                   */
    ASSUME_DELIVERIES, /* play.entity: the goal; number */
} rule_kind;

static inline bool is_assumption(rule_kind kind) {
    return kind == ASSUME_NEVER || kind == ASSUME_ONLY_IF || kind == ASSUME_EVERY ||
           kind == ASSUME_EVENT || kind == ASSUME_DELIVERIES;
}

typedef struct {
    rule_kind kind;
    int line;
    char *text; /* the whole line, without its comment */
    char *condition_text, *second_text;
    int condition, second; /* or ETS_NONE */
    int32_t number;
    const char *name;              /* of the play's entity, as written */
    const char *event, *parameter; /* as written, or NULL */
    ets_play play;
    LIST(int) namesakes; /* the other entities that the name stands for */
    int handler;
} rule;

/* What can be wrong with a round. All but the last are built in. */
typedef enum {
    FAULT_LOST_ENDING,
    FAULT_WRONG_WINNER,
    FAULT_FATAL,
    FAULT_DEAD_END,
    FAULT_NO_ENDING,
    FAULT_ENDLESS_ROUND,
    FAULT_CANNOT_WIN,
    FAULT_NEEDS_ENEMY,
    FAULT_STRAY_ENDING,
    FAULT_NO_SPAWN,
    FAULT_WRONG_SPAWN,
    FAULT_BROKEN_RULE,
} fault_kind;

/* As findings and `ignore` lines have it, such as "lost-ending". */
const char *fault_code(fault_kind kind);

/* Zeroed, it has only the built-in rules. */
typedef struct {
    event_log file; /* its `setup` is the header */
    LIST(rule) rules;
    bool ignores[FAULT_BROKEN_RULE];
} rulebook;

/* As event_log_parse and event_log_load. Free the book whether or not they succeed. */
bool rules_parse(rulebook *book, const char *path, const char *text, size_t length,
                 diagnostic_list *errors);
bool rules_load(rulebook *book, const char *path, diagnostic_list *errors);
void rules_free(rulebook *book);

/* The words that start a rule or an assumption. NULL past the last. */
const char *rule_word_at(size_t index);

const condition_set *conditions_of_rules(const rulebook *book);
source_place place_of_rule(const rulebook *book, const rule *item);

/* resolve.c: starts a round, runs it until players may act, and looks up the rules' names in it. */
bool rules_resolve(rulebook *book, driver *round, diagnostic_list *errors);

/* Keeps in a slice whatever the resolved rules read. */
void rules_keep(const rulebook *book, ets_slice *slice);

/* Whether an assumption about one play speaks of another too: `destroy` also of `plant`, and so on.
 */
bool assumption_covers(const rule *assumption, const ets_play *play);

#endif
