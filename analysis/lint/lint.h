/* The state of one check, which the lints share. Each file here looks for one family of faults:
 *
 *   startup.c       loads the map in a VM, and notes what exists and what stops the load
 *   trial.c         tries single lines in that VM
 *   faults.c        makes findings of what stops that VM
 *   certainty.c     works out what is certain to wait or to run; reports nothing
 *   text.c          bytes that the game reads otherwise than they look
 *   arguments.c     arguments that are accepted, but not as they were meant
 *   pairs.c         the bodies of set, create and delete
 *   cells.c         accums and cvars
 *   handlers.c      blocks and handlers that never run
 *   triggers.c      triggers that reach nothing, or never end
 *   lost_lines.c    lines that are cut off by a wait
 *   round.c         the winner, the defender and the end of the round
 *   names.c         names that the map lacks
 *   later_stops.c   lines that work, and then make the server stop later
 *   spawns.c        where players appear, and the flags that change it
 *   wiring.c        entities that lack a partner, a target or a class
 *   map_keys.c      slips of the pen in the map's entities
 *   teams.c         lines that were copied from the other team
 *   events.c        handlers for events that their entities cannot get
 *   messages.c      announcements and voice lines that do not fit
 *   assets.c        sounds, speakers and objective texts that the map's files lack
 *
 * Then severity.c settles which faults really stop the game, silence.c applies the script's
 * comments, and findings.c sorts and groups what is left. */
#ifndef ANALYSIS_LINT_LINT_H
#define ANALYSIS_LINT_LINT_H

#include "analysis/flow/flow.h"
#include "lang/diagnostics.h"
#include "lang/tokens.h"

/* The lints' codes follow those of lang/errors.def. */
enum {
    ETS_BEFORE_LINT_CODES = ETS_ERROR_CODE_COUNT - 1,
#define CODE(id, ...) ETS_CODE_##id,
#include "analysis/lint/warnings.def"
#undef CODE
};

bool ets_has_code(const ets_diagnostic *diagnostic, ets_code code);

/* A finding on its way to the caller. Its message is put together last, from those of these parts
 * that it has: "PROBLEM (ASIDE), so EFFECT; FAILURE ENDING". */
typedef struct {
    ets_finding finding;
    const char *aside, *effect;
    ets_failure failure;
    bool is_at_line;    /* the failure comes when the line runs */
    const char *ending; /* a condition or advice, with the blank or mark before it */
    const char *cause; /* of one code, those with the same cause are grouped; NULL is the message */
    int source;        /* its index among the compiler's diagnostics, or ETS_NONE */
    bool dropped;
} ets_draft;

typedef struct {
    ets_blocking waiting; /* what a call of it does to its own entity */
    bool may_end_caller;  /* it starts other handlers that may wait, and so may end its caller */
    int first_wait;  /* the first statement that is sure to wait if it is reached, or the end */
    bool is_flagged; /* as one that never runs */
    bool at_load;    /* it may start while the entities spawn */
    bool after_load; /* something is bound to start it later than that */
} ets_handler_facts;

typedef struct {
    const ets_vm_config *config;
    const ets_assets *assets;
    const ets_script *script;
    const ets_tree *tree;
    ets_arena *arena;  /* the findings' */
    ets_arena scratch; /* freed when the check ends */

    ETS_LIST(ets_draft) drafts;
    ets_draft spare;      /* takes the writes meant for a draft that could not be kept */
    int comparisons_left; /* comparisons for "did you mean", which keeps the work linear */
    int silenced;

    bool *garbled; /* by block: its braces or quotes are wrong, so lints would mislead */
    bool any_garbled;
    ets_flow *flow;
    int32_t *callees; /* by statement: the handler that it triggers by name, or ETS_NONE */
    ets_handler_facts *facts;
    struct ets_startup *startup;
} ets_checker;

/* Adds a finding. The result is never NULL, and lasts until the next is added. */
ets_draft *ets_flag(ets_checker *checker, ets_code code, int block, ets_span span,
                    const char *format, ...) ETS_PRINTF(5, 6);

/* The same for one of a statement's arguments, or with ETS_NONE for the whole line. */
ets_draft *ets_flag_line(ets_checker *checker, ets_code code, int statement, int argument,
                         const char *format, ...) ETS_PRINTF(5, 6);

void ets_set_severity(ets_draft *draft, ets_severity severity);
/* Makes an error a warning, and its failure a matter of `condition`. */
void ets_demote(ets_checker *checker, ets_draft *draft, const char *condition);
void ets_add_note(ets_draft *draft, ets_span span, const char *note);
void ets_add_fix(ets_draft *draft, ets_span span, const char *text);
void ets_add_sure_fix(ets_draft *draft, ets_span span, const char *text);

/* Adds the fix that writes a name in the finding's own span. */
void ets_replace_with(ets_checker *checker, ets_draft *draft, const char *word);

/* Adds "did you mean" and the fix for the finding's own span, if there is a `word`. */
void ets_propose(ets_checker *checker, ets_draft *draft, const char *word);

/* ets_nearest_offer, within the check's allowance. False once that is spent. */
bool ets_compare(ets_checker *checker, ets_nearest *nearest, const char *candidate);

/* The same for a name that the author chose. One that differs in a number, or in a whole part, is
 * another thing's. */
bool ets_compare_name(ets_checker *checker, ets_nearest *nearest, const char *candidate);

/* ets_nearest_in, within the same allowance. */
const char *ets_nearest_listed(ets_checker *checker, const char *list, const char *word);

static inline const ets_instruction *ets_code_of(const ets_checker *checker, int statement) {
    return ets_instruction_of(checker->script, statement);
}

static inline int ets_block_of(const ets_checker *checker, int statement) {
    return checker->tree->handlers[checker->tree->statements[statement].handler].block;
}

static inline ets_span ets_header_of(const ets_handler *handler) {
    return (ets_span){handler->name_span.start, handler->parameter_span.end};
}

/* One past a handler's last statement. */
static inline int ets_end_of(const ets_handler *handler) {
    return handler->first_statement + handler->statement_count;
}

static inline const char *ets_name_of(const ets_checker *checker, ets_symbol symbol) {
    return checker->script->symbols.entries[symbol].text;
}

/* ETS_SENT_BY bits. A graph that is not complete may lack any sender. */
static inline unsigned ets_senders_of(const ets_checker *checker, int handler) {
    return ets_is_complete(checker->flow) ? ets_flow_senders(checker->flow, handler)
                                          : ETS_SENT_BY_SCRIPT | ETS_SENT_BY_GAME;
}

static inline bool ets_is_called(const ets_checker *checker, int handler) {
    return ets_senders_of(checker, handler) & ETS_SENT_BY_SCRIPT;
}

/* Whether a statement is this one of the game's actions. */
bool ets_is_action(const ets_checker *checker, int statement, const char *name);

/* In a set, create or delete: the argument that is the value of a common key, or ETS_NONE. */
int ets_value_argument(const ets_statement *line, const char *key);

/* The block of this name, though the game may not find it; or ETS_NONE. */
int ets_block_called(const ets_checker *checker, const char *name);

/* What the action itself does, leaving aside the handlers that it starts. */
ets_blocking ets_waiting_of(const ets_checker *checker, int statement);

/* The handler that a statement is sure to start on its own entity, or ETS_NONE. */
int ets_own_callee(const ets_checker *checker, int statement);

/* Whether the handler that a statement triggers, if any, leaves the caller running. */
bool ets_call_returns(const ets_checker *checker, int statement);

/* Whether something is bound to run a statement after the load, with no abort in the way. */
bool ets_surely_runs_late(const ets_checker *checker, int statement);

static inline const char *ets_team_title(ets_team team) {
    return team == ETS_AXIS ? "Axis" : "Allies";
}

/* Whether a line from `first` to the end of its handler sets the winner or ends the round, itself
 * or by a handler that it triggers. */
bool ets_rest_decides_round(const ets_checker *checker, int first);

/* Whether a handler sets the winner or ends the round, itself or by one that it triggers. */
bool ets_decides_round(const ets_checker *checker, const ets_handler *handler);

/* Whether the statements from `first` to `last` write no accum or cvar that they test. */
bool ets_tests_stay_the_same(const ets_checker *checker, int first, int last);

static inline const char *ets_title_of(const ets_checker *checker) {
    return ets_facts_of(checker->tree->dialect)->title;
}

/* Whether a word is the name of an action, in any dialect. */
bool ets_names_an_action(const char *word);

void ets_find_certainties(ets_checker *checker);

/* Lints of the whole script. */
void ets_lint_text(ets_checker *checker);
void ets_lint_cells(ets_checker *checker);
void ets_lint_blocks(ets_checker *checker);
void ets_lint_triggers(ets_checker *checker);
void ets_lint_lost_lines(ets_checker *checker);
void ets_lint_round(ets_checker *checker);
void ets_lint_names(ets_checker *checker);
void ets_lint_later_stops(ets_checker *checker);
void ets_lint_spawns(ets_checker *checker);
void ets_lint_wiring(ets_checker *checker);
void ets_lint_events(ets_checker *checker);
void ets_lint_teams(ets_checker *checker);
void ets_lint_map_keys(ets_checker *checker);
void ets_lint_messages(ets_checker *checker);
void ets_lint_assets(ets_checker *checker);

/* Lints of one line that is not fatal already. */
void ets_lint_arguments(ets_checker *checker, int statement);
void ets_lint_pairs(ets_checker *checker, int statement);

void ets_settle_severity(ets_checker *checker);
void ets_silence(ets_checker *checker);
void ets_publish(ets_checker *checker, ets_findings *findings);

#endif
