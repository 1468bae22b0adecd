#include "tools/verify/visited.h"

enum { SMALLEST_TABLE = 1024 };

void visited_free(search_graph *graph) {
    free(graph->nodes.items);
    free(graph->edges.items);
    free(graph->table);
    *graph = (search_graph){0};
}

size_t visited_bytes(const search_graph *graph) {
    return graph->nodes.capacity * sizeof(search_node) +
           graph->edges.capacity * sizeof(search_edge) + graph->table_size * sizeof(node_id);
}

static size_t growth(size_t used, size_t capacity, size_t item_size) {
    return used > capacity - capacity / 8 ? capacity * item_size : 0;
}

size_t visited_coming_bytes(const search_graph *graph) {
    return growth(graph->nodes.count, graph->nodes.capacity, sizeof(search_node)) +
           growth(graph->edges.count, graph->edges.capacity, sizeof(search_edge)) +
           growth(2 * graph->state_count, graph->table_size, sizeof(node_id));
}

static node_id *place_of(const search_graph *graph, uint64_t hash) {
    size_t at = hash & (graph->table_size - 1);
    while (graph->table[at] && graph->nodes.items[graph->table[at] - 1].hash != hash) {
        at = (at + 1) & (graph->table_size - 1);
    }
    return &graph->table[at];
}

node_id visited_find(const search_graph *graph, uint64_t hash) {
    return graph->table ? *place_of(graph, hash) - 1 : NO_NODE;
}

static void grow_table(search_graph *graph) {
    free(graph->table);
    graph->table_size = graph->table_size ? 2 * graph->table_size : SMALLEST_TABLE;
    graph->table = allocate(graph->table_size, sizeof *graph->table);
    for (node_id node = 0; node < graph->nodes.count; node++) {
        *place_of(graph, graph->nodes.items[node].hash) = node + 1;
    }
}

node_id visited_add(search_graph *graph, search_node node) {
    if (2 * graph->state_count >= graph->table_size) {
        grow_table(graph);
    }
    node_id *place = place_of(graph, node.hash);
    graph->state_count += !*place;
    LIST_ADD(graph->nodes, node);
    *place = (node_id)graph->nodes.count;
    return *place - 1;
}

move_list visited_route(const search_graph *graph, node_id node) {
    size_t length = 0;
    for (node_id at = node; at != NO_NODE; at = graph->nodes.items[at].parent) {
        length++;
    }
    move_list route = {allocate(length + 1, sizeof(move)), length, length + 1};
    for (node_id at = node; at != NO_NODE; at = graph->nodes.items[at].parent) {
        route.items[--length] = graph->nodes.items[at].step;
    }
    return route;
}

/* Marks every node that leads to a marked one, by going back along the edges. */
static void spread_backwards(const search_graph *graph, bool *marked) {
    size_t count = graph->nodes.count;
    SCOPED uint32_t *first = allocate(count + 1, sizeof *first);
    SCOPED node_id *sources = allocate(graph->edges.count + 1, sizeof *sources);
    SCOPED node_id *stack = allocate(count + 1, sizeof *stack);
    FOR_EACH (each, graph->edges) {
        first[each->to]++;
    }
    for (size_t node = 0; node < count; node++) {
        first[node + 1] += first[node];
    }
    FOR_EACH (each, graph->edges) {
        sources[--first[each->to]] = each->from;
    }
    size_t height = 0;
    for (node_id node = 0; node < count; node++) {
        stack[height] = node;
        height += marked[node];
    }
    while (height > 0) {
        node_id node = stack[--height];
        for (uint32_t i = first[node]; i < first[node + 1]; i++) {
            if (!marked[sources[i]]) {
                marked[sources[i]] = true;
                stack[height++] = sources[i];
            }
        }
    }
}

node_id visited_find_dead_end(const search_graph *graph, ets_team team) {
    SCOPED bool *can_win = allocate(graph->nodes.count + 1, sizeof *can_win);
    for (node_id node = 0; node < graph->nodes.count; node++) {
        can_win[node] = graph->nodes.items[node].marks & NODE_WINS_FOR_AXIS << team;
    }
    spread_backwards(graph, can_win);
    node_id found = 0;
    while (found < graph->nodes.count &&
           (can_win[found] || !(graph->nodes.items[found].marks & NODE_IS_AT_REST))) {
        found++;
    }
    return found < graph->nodes.count ? found : NO_NODE;
}
