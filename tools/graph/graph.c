/* Finds the links between handlers, and then works backwards from those that decide the round. */
#include "tools/graph/graph.h"

#include "tools/base/words.h"

/* Lines compared, over the whole graph. The largest published scripts need a hundredth of it. */
enum { MAX_WORK = 200000000 };

typedef struct {
    const ets_script *script;
    const ets_tree *tree;
    trigger_graph *graph;
    ets_flow *flow;
    const ets_vm *vm;
    bool has_map;
    int *linked_from; /* by handler: 1 + the last handler that was linked to it */
    int *first_in;    /* by handler: 1 + the last link into it; `next_in` goes on from there */
    LIST(int) next_in;
    LIST(int) leading; /* the handlers that lead to the end, nearest first */
    int64_t work;
} builder;

const char *link_word(link_kind kind) {
    return kind == LINK_TRIGGER ? "trigger" : kind == LINK_ENTITY ? "entity" : "enables";
}

static bool may_spend(builder *self, int work) {
    self->work += work;
    self->graph->cut_short |= self->work > MAX_WORK;
    return self->work <= MAX_WORK;
}

static void add_link(builder *self, int statement, int to, link_kind kind) {
    int from = self->tree->statements[statement].handler;
    if (to == ETS_NONE || self->linked_from[to] == from + 1) {
        return;
    }
    if (self->graph->links.count == MAX_GRAPH_LINKS) {
        self->graph->cut_short = true;
        return;
    }
    self->linked_from[to] = from + 1;
    LIST_ADD(self->graph->links, (graph_link){from, to, statement, kind});
    LIST_ADD(self->next_in, self->first_in[to]);
    self->first_in[to] = (int)self->graph->links.count;
}

static void link_statement(builder *self, int statement) {
    ets_line_effects effects = ets_effects_of_line(self->script, statement);
    graph_node *node = &self->graph->nodes[self->tree->statements[statement].handler];
    node->ends |= effects.ends_round;
    node->decides |= effects.ends_round || effects.sets_winner;
    ets_handlers started = self->flow && may_spend(self, 1)
                               ? ets_flow_from_line(self->flow, statement, ETS_SOONER_OR_LATER)
                               : (ets_handlers){0};
    for (int i = 0; i < started.count && may_spend(self, 1); i++) {
        add_link(self, statement, started.items[i],
                 effects.is_trigger ? LINK_TRIGGER : LINK_ENTITY);
    }
}

/* ---- What leads to the end ------------------------------------------------------------------ */

static void mark_leading(builder *self, int handler) {
    if (!self->graph->nodes[handler].leads_to_end) {
        self->graph->nodes[handler].leads_to_end = true;
        LIST_ADD(self->leading, handler);
    }
}

/* A line that may open the way for another handler. */
typedef struct {
    int statement;
    ets_line_effects effects;
    const char *shown; /* the targetname of a `setstate NAME default`, or NULL */
} enabler;

typedef LIST(enabler) enabler_list;

static enabler_list find_enablers(const builder *self) {
    const ets_tree *tree = self->tree;
    enabler_list found = {0};
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_statement *statement = &tree->statements[i];
        ets_line_effects effects = ets_effects_of_line(self->script, i);
        bool shows = statement_is(statement, "setstate") && statement->argument_count > 1 &&
                     same_name(statement->arguments[1].text, "default");
        if ((shows || (effects.accum != ETS_NONE && effects.writes)) &&
            !same_name(tree->handlers[statement->handler].name, "spawn")) {
            LIST_ADD(found, (enabler){i, effects, shows ? statement->arguments[0].text : NULL});
        }
    }
    return found;
}

/* Links the lines that write what `test` reads, or that show `name`, to a handler. */
static void link_enablers(builder *self, const enabler_list *enablers, int handler,
                          ets_line_effects test, const char *name) {
    for (size_t i = 0; i < enablers->count && may_spend(self, 1); i++) {
        const enabler *line = &enablers->items[i];
        int from = self->tree->statements[line->statement].handler;
        bool enables = name ? same_name(line->shown, name)
                            : line->effects.accum == test.accum &&
                                  line->effects.is_global == test.is_global &&
                                  (line->effects.bits & test.bits) &&
                                  (test.is_global || self->tree->handlers[from].block ==
                                                         self->tree->handlers[handler].block);
        if (enables && !self->graph->nodes[from].leads_to_end) {
            add_link(self, line->statement, handler, LINK_ENABLES);
            mark_leading(self, from);
        }
    }
}

static void find_what_enables(builder *self, const enabler_list *enablers, int handler) {
    const ets_handler *found = &self->tree->handlers[handler];
    bool may_be_hidden =
        self->has_map && !self->first_in[handler] && !same_name(found->name, "spawn");
    for (int i = 0; i < found->statement_count; i++) {
        ets_line_effects line = ets_effects_of_line(self->script, found->first_statement + i);
        if (line.accum != ETS_NONE && line.tests) {
            link_enablers(self, enablers, handler, line, NULL);
        }
    }
    for (int i = 0; may_be_hidden && i < ets_vm_entity_count(self->vm) && may_spend(self, 4); i++) {
        ets_entity entity = ets_vm_entity(self->vm, i);
        if (entity.block == found->block && entity.targetname) {
            link_enablers(self, enablers, handler, (ets_line_effects){0}, entity.targetname);
        }
    }
}

/* Callers go first, so that a handler gets a weaker link only if it needs one. */
static void find_leading(builder *self) {
    SCOPED enabler_list enablers = find_enablers(self);
    for (int handler = 0; handler < self->tree->handler_count; handler++) {
        if (self->graph->nodes[handler].decides) {
            mark_leading(self, handler);
        }
    }
    for (size_t called = 0, enabled = 0; enabled < self->leading.count;) {
        if (called == self->leading.count) {
            find_what_enables(self, &enablers, self->leading.items[enabled++]);
            continue;
        }
        for (int link = self->first_in[self->leading.items[called++]]; link;
             link = self->next_in.items[link - 1]) {
            mark_leading(self, self->graph->links.items[link - 1].from);
        }
    }
}

trigger_graph graph_build(const loaded_map *loaded, const ets_vm *vm) {
    const ets_tree *tree = loaded->tree;
    size_t handlers = (size_t)tree->handler_count;
    SCOPED int *linked_from = allocate(handlers, sizeof(int));
    SCOPED int *first_in = allocate(handlers, sizeof(int));
    ets_flow *flow = flow_of(loaded, vm);
    trigger_graph graph = {allocate(handlers, sizeof(graph_node)), .cut_short = !flow};
    builder self = {loaded->script, tree,    &graph, flow, vm, loaded->config.map != NULL,
                    linked_from,    first_in};
    for (int i = 0; i < tree->statement_count; i++) {
        link_statement(&self, i);
    }
    find_leading(&self);
    free(self.next_in.items);
    free(self.leading.items);
    return graph;
}

void graph_free(trigger_graph *graph) {
    free(graph->nodes);
    free(graph->links.items);
}
