/* Which handler starts which, and which of them lead to the end of the round. It is read from the
 * script and the map without playing, so it shows what may happen, not what must. */
#ifndef TOOLS_REPORT_GRAPH_H
#define TOOLS_REPORT_GRAPH_H

#include "etscript_analysis.h"
#include "tools/base/memory.h"
#include "tools/base/text.h"

enum { MAX_GRAPH_LINKS = 200000 };

typedef enum {
    LINK_TRIGGER, /* `trigger`, or `trigger_if_equal` */
    LINK_ENTITY,  /* alertentity, kill or construct, by way of the map's entities */
    LINK_ENABLES, /* it writes an accum that the other tests, or shows the other's entity */
} link_kind;

typedef struct {
    int from, to;  /* handlers */
    int statement; /* the first line of `from` that makes the link */
    link_kind kind;
} graph_link;

typedef struct {
    bool decides;      /* it has a wm_setwinner or a wm_endround */
    bool ends;         /* it has a wm_endround */
    bool leads_to_end; /* it decides, or links lead from it to one that does */
} graph_node;

typedef struct {
    graph_node *nodes; /* by handler */
    /* A LINK_ENABLES is there only for a handler that would not lead to the end without it. */
    LIST(graph_link) links;
    bool cut_short; /* there are too many links, and some are missing */
} trigger_graph;

/* Fails as ets_vm_new does, and then there is nothing to free. */
ets_status graph_build(const ets_vm_config *config, trigger_graph *graph);
void graph_free(trigger_graph *graph);

/* "trigger", "entity" or "enables". */
const char *link_word(link_kind kind);

/* Adds the graph in Graphviz's DOT language: the handlers that have a link or decide, or only those
 * that lead to the end. */
void graph_add_dot(text_buffer *dot, const trigger_graph *graph, const ets_script *script,
                   const char *name, bool ending_only);

#endif
