#include "tools/base/words.h"
#include "tools/output/results.h"

/* Graphviz reads HTML's entities even in a plain label. */
static void add_escaped(text_buffer *dot, const char *text) {
    SCOPED text_buffer printable = {0};
    text_add_printable(&printable, text, strlen(text));
    for (size_t i = 0; i < printable.length; i++) {
        char byte = printable.bytes[i];
        text_add(dot, byte == '"' || byte == '\\' ? "\\" : "");
        text_add_bytes(dot, &byte, 1);
        text_add(dot, byte == '&' ? "amp;" : "");
    }
}

static void add_node(text_buffer *dot, const ets_script *script, int handler,
                     const graph_node *node) {
    SCOPED char *name = handler_name(script, handler);
    text_printf(dot, "    h%d [label=\"", handler);
    add_escaped(dot, name);
    text_printf(dot, "\\nline %d\"%s%s];\n", handler_line(script, handler),
                node->decides ? ", style=\"rounded,filled\"" : "",
                node->ends ? ", peripheries=2" : "");
}

void graph_add_dot(text_buffer *dot, const trigger_graph *graph, const ets_script *script,
                   const char *name, bool ending_only) {
    static const char *const styles[] = {[LINK_TRIGGER] = "",
                                         [LINK_ENTITY] = " [arrowhead=empty]",
                                         [LINK_ENABLES] = " [style=dashed]"};
    int handler_count = ets_script_tree(script)->handler_count;
    SCOPED bool *linked = allocate((size_t)handler_count + 1, sizeof *linked);
    SCOPED text_buffer links = {0};
    FOR_EACH (link, graph->links) {
        if (ending_only ? graph->nodes[link->to].leads_to_end : link->kind != LINK_ENABLES) {
            linked[link->from] = linked[link->to] = true;
            text_printf(&links, "    h%d -> h%d%s;\n", link->from, link->to, styles[link->kind]);
        }
    }
    text_add(dot, "digraph \"");
    add_escaped(dot, name);
    text_add(dot, "\" {\n    rankdir=LR;\n    node [shape=box, style=rounded, fillcolor=gold, "
                  "fontname=Helvetica];\n");
    for (int handler = 0; handler < handler_count; handler++) {
        if (linked[handler] || graph->nodes[handler].decides) {
            add_node(dot, script, handler, &graph->nodes[handler]);
        }
    }
    text_printf(dot, "%s}\n", links.bytes ? links.bytes : "");
}
