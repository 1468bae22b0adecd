/* Which handler starts which, and which of them lead to the end of the round. It is the flow
 * graph cut down to handlers, so it shows what may happen, not what must. */
#ifndef TOOLS_GRAPH_GRAPH_H
#define TOOLS_GRAPH_GRAPH_H

#include "tools/load/loaded_map.h"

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

/* `vm` has just started. */
trigger_graph graph_build(const loaded_map *loaded, const ets_vm *vm);
void graph_free(trigger_graph *graph);

/* "trigger", "entity" or "enables". */
const char *link_word(link_kind kind);

#endif
