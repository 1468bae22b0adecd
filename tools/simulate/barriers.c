/* Finds which jobs must wait for which. A map's entities do not say where its walls run, so this
 * goes by what a thing does to the script, and by where it lies as seen from the team's first
 * spawn. */
#include "tools/base/words.h"
#include "tools/simulate/jobs.h"

typedef enum {
    PART_OTHER,
    PART_PRIZE,
    PART_WALL,     /* an explosive that takes dynamite, and is no prize */
    PART_CONTROLS, /* what opens doors elsewhere, once it is built or blown up */
} part;

typedef struct {
    const loaded_map *loaded;
    const ets_vm *vm;
    ets_flow *flow;
    job_list *jobs;
    part *parts;            /* by job */
    const bool *of_vehicle; /* by handler */
    spot start;
} survey;

/* A gate that lets a truck through leads to the win as well, but is still only in the way. So the
 * search for an ending stops at vehicles. */
static bool *handlers_of_vehicles(const ets_tree *tree, const ets_flow *flow) {
    bool *flags = allocate((size_t)tree->handler_count + 1, sizeof *flags);
    for (int line = 0; line < tree->statement_count; line++) {
        const ets_block *block =
            &tree->blocks[tree->handlers[tree->statements[line].handler].block];
        if (ets_flow_leads(flow, line) & ETS_IS_TRAVEL) {
            memset(&flags[block->first_handler], true, (size_t)block->handler_count);
        }
    }
    return flags;
}

static bool counts_for_the_win(const survey *self, const job *work) {
    const ets_tree *tree = self->loaded->tree;
    SCOPED number_list started = handlers_started_by(self->flow, self->vm, work);
    SCOPED bool *reached = handlers_reached(self->loaded, self->flow, &started, self->of_vehicle);
    for (int line = 0; line < tree->statement_count; line++) {
        if (reached[tree->statements[line].handler]) {
            ets_line_effects effects = ets_effects_of_line(self->loaded->script, line);
            if (effects.sets_winner || effects.ends_round) {
                return true;
            }
        }
    }
    return false;
}

static bool slides_or_swings(const ets_tree *tree, int handler) {
    return handler_has(tree, handler, "gotomarker") || handler_has(tree, handler, "faceangles");
}

static bool opens_doors(const survey *self, const job *work) {
    const ets_tree *tree = self->loaded->tree;
    SCOPED number_list started = handlers_started_by(self->flow, self->vm, work);
    FOR_EACH (number, started) {
        const ets_handler *handler = &tree->handlers[*number];
        if (FIND_AMONG(line, tree->statements + handler->first_statement, handler->statement_count,
                       line->callee != ETS_NONE &&
                           tree->handlers[line->callee].block != handler->block &&
                           slides_or_swings(tree, line->callee))) {
            return true;
        }
    }
    return false;
}

static part part_of(const survey *self, const job *work) {
    if (work->kind == JOB_STEAL) {
        return PART_PRIZE;
    }
    ets_role role = ets_vm_entity(self->vm, work->play.entity).role;
    if (work->kind != JOB_DYNAMITE && work->kind != JOB_BUILD) {
        return PART_OTHER;
    }
    if (role != ETS_ROLE_EXPLOSIVE && role != ETS_ROLE_CONSTRUCTIBLE) { /* it becomes one later */
        return work->kind == JOB_DYNAMITE ? PART_PRIZE : PART_OTHER;
    }
    bool is_explosive = role == ETS_ROLE_EXPLOSIVE;
    if (counts_for_the_win(self, work)) {
        return work->kind == JOB_DYNAMITE ? PART_PRIZE : PART_OTHER;
    }
    if ((is_explosive || work->kind == JOB_BUILD) && opens_doors(self, work)) {
        return PART_CONTROLS;
    }
    return is_explosive ? PART_WALL : PART_OTHER;
}

/* ---- What lies behind what ------------------------------------------------------------------ */

static bool is_placed(const survey *self, const job *work) {
    return self->start.is_known && work->where.first.is_known && !work->where.is_guess;
}

/* A prize is worth a long way round: the wall need only be nearer to both ends than they are to
 * each other. For anything else it must lie in the circle that the way crosses. */
static bool is_on_the_way(const survey *self, const job *wall, const job *work) {
    int64_t way = distance_between(self->start, work->where.first);
    int64_t before = distance_between(self->start, wall->where.first);
    int64_t after = distance_between(wall->where.first, work->where.first);
    return work->is_prize ? before < way && after < way
                          : before * before + after * after < way * way;
}

/* Walls that stand side by side are ways into the same place. One is behind another only if the
 * step between them is long, and leads mostly away from the start. */
static bool is_behind(const survey *self, const job *wall, const job *further) {
    enum { LEAST_STEP = 512 };
    int32_t step = distance_between(wall->where.first, further->where.first);
    int32_t gain = distance_between(self->start, further->where.first) -
                   distance_between(self->start, wall->where.first);
    return is_placed(self, wall) && is_placed(self, further) && step > LEAST_STEP &&
           4 * gain > 3 * step;
}

/* A flag at the enemy's spawn is as a rule the way to a wall, and not behind it. */
static bool is_deep_in_enemy_ground(const survey *self, const job *work) {
    spot place = work->where.first;
    spot enemy = nearest_spawn(self->jobs->land, self->vm, ets_enemy_of(work->play.team), place);
    return work->kind != JOB_CAPTURE && is_placed(self, work) && enemy.is_known &&
           distance_between(enemy, place) < distance_between(self->start, place);
}

static bool shields(const survey *self, int wall_index, int index) {
    const job *wall = &self->jobs->all.items[wall_index];
    const job *work = &self->jobs->all.items[index];
    if (self->parts[index] == PART_WALL) {
        return is_behind(self, wall, work);
    }
    if (is_placed(self, wall) && is_placed(self, work)) {
        return is_on_the_way(self, wall, work);
    }
    return work->is_prize || is_deep_in_enemy_ground(self, work);
}

static void find_barriers_of(const survey *self, int index) {
    job *all = self->jobs->all.items;
    job *work = &all[index];
    ets_team team = work->play.team;
    SCOPED number_list walls = {0};
    work->walls.count = work->controls.count = 0;
    for (int i = 0; i < (int)self->jobs->all.count; i++) {
        if (all[i].play.team != team) {
            continue;
        }
        if (self->parts[i] == PART_WALL && shields(self, i, index)) {
            LIST_ADD(walls, i);
        } else if (self->parts[i] == PART_CONTROLS && work->is_prize) {
            LIST_ADD(work->controls, i);
        }
    }
    FOR_EACH (wall, walls) {
        if (!FIND(other, walls, is_behind(self, &all[*wall], &all[*other]))) {
            LIST_ADD(work->walls, *wall);
        }
    }
}

/* To blow up what the enemy builds is a defender's work. */
static bool attacks(const survey *self, ets_team team) {
    return FIND(work, self->jobs->all,
                work->play.team == team && work->is_prize && work->bears_on_ending &&
                    (work->kind == JOB_STEAL ||
                     !FIND(other, self->jobs->all,
                           other->kind == JOB_BUILD && other->play.entity == work->play.entity)));
}

void find_barriers(job_list *jobs, const ets_vm *vm) {
    const ground *land = jobs->land;
    SCOPED part *parts = allocate(jobs->all.count + 1, sizeof *parts);
    ets_flow *flow = flow_of(land->loaded, vm);
    SCOPED bool *of_vehicle = handlers_of_vehicles(land->loaded->tree, flow);
    survey self = {land->loaded, vm, flow, jobs, parts, of_vehicle};
    for (size_t i = 0; i < jobs->all.count; i++) {
        job *work = &jobs->all.items[i];
        parts[i] = part_of(&self, work);
        work->is_prize = parts[i] == PART_PRIZE;
        work->is_barrier = parts[i] == PART_WALL || parts[i] == PART_CONTROLS;
        work->can_wait = ets_vm_entity(vm, work->play.entity).role == ETS_ROLE_CONSTRUCTIBLE &&
                         !counts_for_the_win(&self, work);
    }
    jobs->both_attack = attacks(&self, ETS_AXIS) && attacks(&self, ETS_ALLIES);
    for (int i = 0; i < (int)jobs->all.count; i++) {
        const job *work = &jobs->all.items[i];
        /* The script stops a vehicle by itself, and the enemy's work is undone where it is. */
        if (work->where.vehicle == ETS_NONE && !is_answer(work)) {
            self.start = nearest_spawn(land, vm, work->play.team, work->where.first);
            find_barriers_of(&self, i);
        }
    }
}
