/* The inside of a referee. referee.c ties it to the driver; endings.c has the built-in rules, and
 * monitor.c the user's. */
#ifndef TOOLS_RULES_REFEREE_PARTS_H
#define TOOLS_RULES_REFEREE_PARTS_H

#include "tools/rules/referee.h"

/* For each rule, with `blames_lines`. */
typedef struct {
    bool held;
    int statement; /* after which that last changed */
} rule_blame;

struct referee {
    const referee_input *shared;
    bool blames_lines;
    driver round;
    const ets_vm *vm;
    violation_list violations;

    lookahead *ahead;
    permit to_look_ahead;
    suspicion_list suspicions;
    bool counts_called_off, overlooks_endings;
    referee_reader reader;               /* a search's */
    int decider;                         /* the only one that a search asks about */
    bool went_into_overtime, time_is_up; /* in the step that is under way */

    int32_t *memory; /* a rule_memory for each rule, then the conditions' bits */
    uint32_t rule_notices;
    bool *seen;
    bool *answered; /* by rule: the B of a `whenever` has come in the step that is under way */
    rule_blame *blames;
    int last_statement;
};

void referee_record(referee *self, const violation *fault);

/* endings.c */
uint32_t ending_notices(const referee_input *shared);
/* `resetscript` says that discarding is what the handler is for. */
bool discards_on_purpose(const referee *self, int handler);
void watch_endings(referee *self, const ets_notice *notice);
void judge_endings(referee *self);

/* monitor.c */
void begin_rules(referee *self);
void watch_rules(referee *self, const ets_notice *notice, const ets_play *play);
void count_event(referee *self, int handler);
void judge_rules(referee *self, int32_t now);
int32_t next_rule_time(const referee *self);
/* The play of an `every` line that is due, whose next time is then set; or NULL. */
const ets_play *take_assumed_play(referee *self, int32_t now);

#endif
