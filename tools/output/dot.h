/* Writes a graph of handlers for Graphviz. */
#ifndef TOOLS_OUTPUT_DOT_H
#define TOOLS_OUTPUT_DOT_H

#include "tools/graph/graph.h"

/* Adds the graph in Graphviz's DOT language: the handlers that have a link or decide, or only those
 * that lead to the end. */
void graph_add_dot(text_buffer *dot, const trigger_graph *graph, const ets_script *script,
                   const char *name, bool ending_only);

#endif
