/* Making a flow graph, and what it has ready. */
#include "analysis/flow/flow.h"

ets_flow *ets_build_flow(const ets_script *script, const ets_vm *vm) {
    ets_flow *flow =
        ets_arena_owner(vm ? vm->config.allocator : script->options.allocator, sizeof *flow);
    if (!flow) {
        return NULL;
    }
    flow->script = script;
    flow->vm = vm;
    if (vm) {
        ets_find_wiring(flow);
    }
    if (!flow->arena.failed) {
        ets_find_edges(flow);
    }
    flow->vm = NULL;
    size_t count = (size_t)flow->nodes.count;
    flow->queue = ets_arena_take(&flow->arena, count, sizeof(int));
    flow->found = ets_arena_take(&flow->arena, count, sizeof(int));
    flow->seen = ets_arena_zeroed(&flow->arena, count, sizeof(int));
    if (flow->arena.failed) {
        ets_flow_free(flow);
        return NULL;
    }
    return flow;
}

ets_status ets_flow_new(const ets_vm *vm, ets_flow **flow) {
    ets_flow *made = ets_build_flow(vm->script, vm);
    if (made && ets_is_complete(made)) {
        ets_find_leads(made);
    }
    ets_status status = !made || made->arena.failed ? ETS_NO_MEMORY
                        : ets_is_complete(made)     ? ETS_OK
                                                    : ETS_TOO_LARGE;
    *flow = status == ETS_OK ? made : NULL;
    ets_flow_free(*flow ? NULL : made);
    return status;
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
