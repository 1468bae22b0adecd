/* Making a flow graph, and what it has ready. */
#include "analysis/flow/flow.h"

static ets_status build(const ets_script *script, const ets_vm *vm, ets_flow **result) {
    *result = NULL;
    ets_arena arena = {.allocator = vm ? vm->config.allocator : script->options.allocator};
    ets_flow *flow = ets_arena_take(&arena, 1, sizeof *flow);
    if (!flow) {
        return ETS_NO_MEMORY;
    }
    *flow = (ets_flow){.arena = arena, .script = script, .vm = vm};
    if (vm) {
        ets_find_wiring(flow);
    }
    if (ets_may_work(flow, 0)) {
        ets_find_edges(flow);
    }
    size_t count = (size_t)flow->nodes.count;
    flow->queue = ets_arena_take(&flow->arena, count, sizeof(int));
    flow->found = ets_arena_take(&flow->arena, count, sizeof(int));
    flow->seen = ets_arena_zeroed(&flow->arena, count, sizeof(int));
    if (vm && ets_may_work(flow, 0)) {
        ets_find_leads(flow);
    }
    flow->vm = NULL;
    if (vm ? ets_may_work(flow, 0) : !flow->arena.failed) {
        *result = flow;
        return ETS_OK;
    }
    ets_status status = flow->arena.failed ? ETS_NO_MEMORY : ETS_TOO_LARGE;
    ets_flow_free(flow);
    return status;
}

ets_status ets_flow_new(const ets_vm *vm, ets_flow **flow) {
    return build(vm->script, vm, flow);
}

ets_status ets_flow_of_script(const ets_script *script, ets_flow **flow) {
    return build(script, NULL, flow);
}

void ets_flow_free(ets_flow *flow) {
    if (flow) {
        ets_arena_free(&flow->arena);
    }
}

unsigned ets_flow_senders(const ets_flow *flow, int handler) {
    const ets_entry_point *entry = &flow->script->entry_points[handler];
    bool is_the_games = entry->event != &ets_events[ETS_EVENT_TRIGGER] ||
                        ets_receiver_of(entry->parameters) != ETS_FOR_NOBODY;
    return flow->senders[handler] | (is_the_games ? ETS_SENT_BY_GAME : 0);
}

unsigned ets_flow_leads(const ets_flow *flow, int statement) {
    return flow->lines[statement].leads;
}
