/* Sends what the engines return, where more than one command has it to tell. */
#ifndef TOOLS_OUTPUT_RESULTS_H
#define TOOLS_OUTPUT_RESULTS_H

#include "tools/driver/coverage.h"
#include "tools/graph/graph.h"
#include "tools/output/sink.h"
#include "tools/verify/verdict.h"

/* loaded_map.c: which script and map are in use. */
void send_loaded_map(const loaded_map *loaded);
/* The classes that a started VM has guessed for want of a map, if any. */
void send_guesses(const ets_vm *vm);
/* Why a VM has stopped, with the chain of triggers; for a script that does not load, all its
 * errors. */
void send_fault(const loaded_map *loaded, const ets_vm *vm);

/* findings.c: sends them to the page too. */
void send_findings(const finding_list *findings, const rulebook *book);
/* A long run of lines that say the same, such as an escort, is cut short. */
void say_events(const char *margin, const char *events);
/* Writes the cases of an event log to a file, if there are any. See write_cases. */
bool save_cases(const loaded_map *loaded, const char *title, const rulebook *book,
                const text_buffer *cases, const char *path);
/* `who` is such as "the tests". Unless `in_full`, a long list of handlers is cut short. */
void send_coverage(const coverage *self, const char *who, bool in_full);
void send_verdict(const verdict *self, bool in_full);

/* timeline.c: a case without a title sends nothing. */
void send_title_of_case(const log_case *events, bool is_first);

/* Which part of a trace to show. Zeroed, it is all. */
typedef struct {
    int32_t from;
    const char *only;         /* an entity's name, or NULL */
    const char *watched_text; /* or NULL. Its changes are shown, in place of all but `only` */
    condition_set conditions;
    int watched;
} trace_options;

/* Replays a case as replay_run does, and tells its story, any fault and the result. With a `trace`
 * it tells of each handler and action too. */
replay_result send_replay(driver *round, log_case *events, replay_extent extent, int32_t until,
                          const trace_options *trace);

/* Sends a problem as a diagnostic at the log's line. */
void send_problem(const replay_problem *problem, ets_severity severity);

/* Writes a graph of handlers for Graphviz. */

/* Adds the graph in Graphviz's DOT language: the handlers that have a link or decide, or only those
 * that lead to the end. */
void graph_add_dot(text_buffer *dot, const trigger_graph *graph, const ets_script *script,
                   const char *name, bool ending_only);

#endif
