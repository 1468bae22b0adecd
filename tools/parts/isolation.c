#include "tools/parts/isolation.h"

#include "tools/base/words.h"
#include "tools/driver/driver.h"

#define EVERY_PLAY UINT32_MAX

static bool has_old_lines(const ets_tree *old, ets_handlers started) {
    return FIND_AMONG(each, started.items, started.count,
                      *each < old->handler_count && old->handlers[*each].statement_count > 0);
}

static bool is_of_part(const ets_tree *old, const ets_map *entities, const ets_entity *entity) {
    return entity->block >= old->block_count ||
           FIND_AMONG(each, entities->entities, entities->entity_count,
                      same_name(key_of(each, "targetname"), entity->targetname) ||
                          same_name(key_of(each, "target"), entity->target));
}

bool starts_no_old_line(const loaded_map *old, const loaded_map *whole, const ets_map *entities) {
    SCOPED_BY(driver_close) driver round = {0};
    ets_flow *flow = NULL;
    if (!driver_open(&round, whole, NULL, NULL) || ets_flow_new(round.vm, &flow) != ETS_OK) {
        return false;
    }
    driver_start(&round);
    bool may_start_one = ets_vm_fault(round.vm) != NULL;
    for (int line = old->tree->statement_count; line < whole->tree->statement_count; line++) {
        may_start_one |=
            has_old_lines(old->tree, ets_flow_from_line(flow, line, ETS_SOONER_OR_LATER));
    }
    for (int index = 0; index < ets_vm_entity_count(round.vm); index++) {
        ets_entity entity = ets_vm_entity(round.vm, index);
        may_start_one |=
            entity.live && is_of_part(old->tree, entities, &entity) &&
            has_old_lines(old->tree, ets_flow_from_plays(flow, round.vm, index, EVERY_PLAY,
                                                         ETS_SOONER_OR_LATER));
    }
    ets_flow_free(flow);
    return !may_start_one;
}
