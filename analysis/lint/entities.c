/* What the lints of the map's entities share. */
#include "vm/entities.h"
#include "analysis/lint/startup.h"

const char *ets_entity_title(ets_checker *checker, const ets_actor *actor) {
    const ets_vm *vm = checker->startup->vm;
    ets_entity facts = ets_vm_entity(vm, ets_number_of(actor));
    const char *name = facts.role == ETS_ROLE_SPAWN_POINT && actor->message
                           ? ets_spelling(vm, actor->message)
                       : facts.scriptname ? facts.scriptname
                                          : facts.targetname;
    return ets_arena_format(&checker->scratch, name ? "the %.40s '%.60s'" : "this %.40s",
                            facts.classname, name);
}

ets_draft *ets_flag_entity(ets_checker *checker, ets_code code, const ets_actor *actor,
                           const char *key, const char *format, ...) {
    const ets_vm *vm = checker->startup->vm;
    const ets_definition *keys = ets_keys_of(vm, actor);
    va_list arguments;
    va_start(arguments, format);
    const char *problem = ets_arena_vformat(&checker->scratch, format, arguments);
    va_end(arguments);
    const ets_statement *lines = checker->tree->statements;
    int set = actor->last_set ? ets_definition_at(vm, actor->last_set)->statement : ETS_NONE;
    int statement =
        set != ETS_NONE && ets_value_argument(&lines[set], key) != ETS_NONE ? set : keys->statement;
    ets_draft *draft = ets_flag(checker, code, ETS_NONE, (ets_span){0, 0}, "%s %s",
                                ets_entity_title(checker, actor), problem);
    if (statement == ETS_NONE) {
        draft->finding.map_line = ets_max(keys->line, 1);
        return draft;
    }
    int value = ets_value_argument(&lines[statement], key);
    draft->finding.diagnostic.block = ets_block_of(checker, statement);
    draft->finding.diagnostic.span =
        value == ETS_NONE ? lines[statement].name_span : lines[statement].arguments[value].span;
    return draft;
}

bool ets_knows_entities(const ets_checker *checker) {
    return checker->config->map && !checker->startup->faulted && !checker->any_garbled &&
           ets_is_complete(checker->flow);
}

bool ets_is_ever_targeted(const ets_checker *checker, ets_symbol name) {
    return checker->flow->by_value[ETS_WIRE_TARGETNAME][name] != NULL;
}

static void note_uses(const ets_flow *flow, ets_edges edges, bool *is_used) {
    ETS_FOR_EDGES (edge, edges) {
        const ets_node *node = &flow->nodes.items[edge->to];
        if (node->entity != ETS_NONE && node->cause == ETS_CAUSE_USE) {
            is_used[node->entity] = true;
        }
    }
}

bool ets_may_be_used(ets_checker *checker, const ets_actor *actor) {
    const ets_flow *flow = checker->flow;
    bool **is_used = &checker->startup->is_used;
    if (!*is_used) {
        *is_used = ets_arena_zeroed(&checker->scratch, flow->entity_count, sizeof(bool));
        for (int node = 0; *is_used && node < flow->nodes.count; node++) {
            if (flow->nodes.items[node].entity == ETS_NONE ||
                flow->nodes.items[node].cause != ETS_CAUSE_BLAST) {
                note_uses(flow, ets_edges_of_node(flow, node), *is_used);
            }
        }
    }
    return !*is_used || (*is_used)[actor->definition - 1];
}

int ets_handler_for(const ets_checker *checker, const ets_actor *actor, ets_event_id event) {
    const ets_block *block = actor->block == ETS_NONE ? NULL : &checker->tree->blocks[actor->block];
    for (int i = 0; block && i < block->handler_count; i++) {
        int handler = block->first_handler + i;
        if (ets_handles(checker->script, handler, event) &&
            checker->tree->handlers[handler].statement_count > 0) {
            return handler;
        }
    }
    return ETS_NONE;
}
