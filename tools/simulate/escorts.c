/* In a map, an area around a vehicle keeps it going, and a timer stops it once that is empty.
 * Without a map both are only triggers that nothing sends. This tells them apart, or else one touch
 * would take a vehicle all the way. It also finds the vehicles that should start as wrecks. */
#include "tools/base/words.h"
#include "tools/simulate/jobs.h"

/* The other block to which an event's handler passes it on, or ETS_NONE. */
static int block_behind(const ets_tree *tree, int handler) {
    const ets_handler *header = &tree->handlers[handler];
    const ets_statement *call =
        FIND_AMONG(line, tree->statements + header->first_statement, header->statement_count,
                   line->callee != ETS_NONE && tree->handlers[line->callee].block != header->block);
    return call ? tree->handlers[call->callee].block : ETS_NONE;
}

static bool sets_a_vehicle_going(const loaded_map *loaded, ets_flow *flow, int handler) {
    SCOPED number_list waiting = {0};
    LIST_ADD(waiting, handler);
    SCOPED bool *reached = handlers_reached(loaded, flow, &waiting, NULL);
    for (int line = 0; line < loaded->tree->statement_count; line++) {
        if (reached[loaded->tree->statements[line].handler] &&
            ets_flow_leads(flow, line) & ETS_IS_TRAVEL) {
            return true;
        }
    }
    return false;
}

static bool may_shoot(const job_list *jobs, const ets_vm *vm, ets_team team, int block) {
    return FIND(each, jobs->all,
                each->kind == JOB_SHOOT && each->play.team == team &&
                    ets_vm_entity(vm, each->play.entity).block == block);
}

/* `kill` goes by targetname, which only a map has. */
static bool starts_as_a_wreck(const ets_tree *tree, const ets_vm *vm, const job *work) {
    return work->kind == JOB_SHOOT &&
           FIND_AMONG(line, tree->statements, tree->statement_count,
                      statement_is(line, "kill") && line->argument_count > 0 &&
                          same_name(tree->handlers[line->handler].name, "spawn") &&
                          same_name(line->arguments[0].text,
                                    ets_vm_entity(vm, work->play.entity).scriptname));
}

void find_escorts(job_list *jobs, const ets_vm *vm) {
    const loaded_map *loaded = jobs->land->loaded;
    const ets_tree *tree = loaded->tree;
    if (loaded->config.map) {
        return;
    }
    FOR_EACH (work, jobs->all) {
        work->is_wreck = starts_as_a_wreck(tree, vm, work);
        work->is_escort = work->kind == JOB_SEND && block_behind(tree, work->handler) != ETS_NONE &&
                          sets_a_vehicle_going(loaded, flow_of(loaded, vm), work->handler);
    }
    FOR_EACH (work, jobs->all) {
        if (!work->is_escort) {
            continue;
        }
        int vehicle = block_behind(tree, work->handler);
        ets_team team = work->play.team;
        work->is_for_nobody =
            may_shoot(jobs, vm, team, vehicle) && !may_shoot(jobs, vm, ets_enemy_of(team), vehicle);
        FOR_EACH (timer, jobs->all) {
            if (timer->kind == JOB_SEND && !timer->is_escort &&
                block_behind(tree, timer->handler) == vehicle) {
                timer->is_for_nobody = true;
                work->answer = (int)(timer - jobs->all.items);
            }
        }
    }
}
