#include "tools/base/words.h"
#include "tools/events/playable.h"
#include "tools/why/inquest.h"

static const char *word_at(const ets_statement *line, int index) {
    return index < line->argument_count ? line->arguments[index].text : NULL;
}

static int32_t number_at(const ets_statement *line, int index) {
    return ets_integer_of(index < line->argument_count ? line->arguments[index].text : "");
}

static bool is_in_block(const inquest *self, const ets_statement *line, int entity) {
    return self->loaded->tree->handlers[line->handler].block ==
           ets_vm_entity(self->vm, entity).block;
}

goal goal_of_wish(const inquest *self, const accum_wish *wish, int since) {
    const ets_tree *tree = self->loaded->tree;
    int32_t value = ets_vm_accum(self->vm, wish->entity, wish->index);
    goal wanted = goal_since(since);
    wanted.adds_up = true;
    for (int i = 0; i < tree->statement_count; i++) {
        if (may_grant(&self->book, i, wish, value) &&
            (wish->entity == ETS_NONE || is_in_block(self, &tree->statements[i], wish->entity))) {
            LIST_ADD(wanted.statements, i);
        }
    }
    return wanted;
}

goal goal_of_showing(const inquest *self, int entity, int since) {
    ets_entity facts = ets_vm_entity(self->vm, entity);
    goal wanted = goal_since(since);
    wanted.named = entity;
    for (int i = 0; i < self->loaded->tree->statement_count; i++) {
        if (would_show(&self->loaded->tree->statements[i], &facts)) {
            LIST_ADD(wanted.statements, i);
        }
    }
    return wanted;
}

/* ---- Entities ------------------------------------------------------------------------------- */

typedef struct {
    const char *actions; /* that name it */
    const char *state;   /* the last word of a `setstate` */
    uint32_t verbs;
} ways_to_state;

/* By property: first to give it, and then to take it away. */
static const ways_to_state ways[][2] = {
    [PROPERTY_VISIBLE] = {{""}, {"setstate", "invisible"}},
    [PROPERTY_INVISIBLE] = {{"setstate", "invisible"}, {""}},
    [PROPERTY_UNDER_CONSTRUCTION] = {{"setstate", "underconstruction", ETS_VERB(START)},
                                     {"setstate", "default", ETS_VERB(BUILD)}},
    [PROPERTY_REMOVED] = {{"kill", NULL, ETS_VERB(DESTROY)}, {""}},
    [PROPERTY_BUILT] = {{"construct", NULL, ETS_VERB(BUILD)}, {"kill", NULL, ETS_VERB(DESTROY)}},
    [PROPERTY_DESTROYED] = {{"kill", NULL, ETS_VERB(DESTROY)},
                            {"alertentity repairmg42", NULL, ETS_VERB(REPAIR)}},
    [PROPERTY_CARRIED] = {{"", NULL, ETS_VERB(STEAL) | ETS_VERB(PICKUP)},
                          {"", NULL, ETS_VERB(DROP) | ETS_VERB(SECURE)}},
    [PROPERTY_DROPPED] = {{"", NULL, ETS_VERB(DROP)},
                          {"", NULL, ETS_VERB(RETURN) | ETS_VERB(PICKUP)}},
    [PROPERTY_SECURED] = {{"", NULL, ETS_VERB(SECURE) | ETS_VERB(STEAL)}, {""}},
    [PROPERTY_ACTIVE] = {{"alertentity", NULL, ETS_VERB(USE)}, {"alertentity"}},
    [PROPERTY_INACTIVE] = {{"alertentity"}, {"alertentity", NULL, ETS_VERB(USE)}},
    [PROPERTY_OWNER] = {{"alertentity", NULL, ETS_VERB(CAPTURE)},
                        {"alertentity", NULL, ETS_VERB(CAPTURE)}},
    [PROPERTY_HEALTH] = {{"", NULL, ETS_VERB(DAMAGE)}, {"", NULL, ETS_VERB(DAMAGE)}},
    [PROPERTY_STAGE] = {{"construct", NULL, ETS_VERB(BUILD)}, {"construct", NULL, ETS_VERB(BUILD)}},
};

static goal goal_of_entity(const inquest *self, const condition_node *node, bool outcome,
                           int since) {
    if (node->property == (outcome ? PROPERTY_VISIBLE : PROPERTY_INVISIBLE)) {
        return goal_of_showing(self, node->entity, since);
    }
    const ways_to_state *way = &ways[node->property][!outcome];
    ets_entity facts = ets_vm_entity(self->vm, node->entity);
    bool is_to_go =
        outcome && (node->property == PROPERTY_REMOVED || node->property == PROPERTY_DESTROYED);
    goal wanted = goal_since(since);
    wanted.entity = wanted.named = node->entity;
    wanted.verbs = way->verbs;
    wanted.team = node->property == PROPERTY_OWNER && outcome ? node->team : ETS_NO_TEAM;
    for (int i = 0; i < self->loaded->tree->statement_count; i++) {
        const ets_statement *line = &self->loaded->tree->statements[i];
        bool blows_up =
            is_to_go && facts.role == ETS_ROLE_EXPLOSIVE && statement_is(line, "alertentity");
        bool names_it = (blows_up || is_one_of(line->name, way->actions)) &&
                        same_name(word_at(line, 0), facts.targetname);
        if ((names_it && (!way->state || same_name(word_at(line, 1), way->state))) ||
            (is_to_go && node->property == PROPERTY_REMOVED && statement_is(line, "remove") &&
             is_in_block(self, line, node->entity))) {
            LIST_ADD(wanted.statements, i);
        }
    }
    return wanted;
}

/* ---- The round ------------------------------------------------------------------------------ */

static bool names_team(const ets_statement *line, int index, ets_team team) {
    return (number_at(line, index) != 0) == (team == ETS_ALLIES);
}

static bool may_fit(const accum_wish *wish, int64_t value) {
    return wish->test == CONDITION_NUMBER || wish_holds(wish, (int32_t)value);
}

static bool would_do(const condition_node *node, const accum_wish *wish,
                     const ets_statement *line) {
    switch (node->kind) {
    case CONDITION_WINNER:
        return statement_is(line, "wm_setwinner") &&
               (number_at(line, 0) == node->team) == wish->outcome;
    case CONDITION_ENDED:
        return statement_is(line, "wm_endround") && wish->outcome;
    case CONDITION_PHASE:
        return statement_is(line, "wm_endround") &&
               node->number == (wish->outcome ? ETS_ENDED_BY_SCRIPT : ETS_RUNNING);
    case CONDITION_OBJECTIVE:
        return statement_is(line, "wm_objective_status") && number_at(line, 0) == node->number &&
               names_team(line, 1, node->team) && may_fit(wish, number_at(line, 2));
    case CONDITION_AUTOSPAWN:
        return statement_is(line, "setautospawn") && names_team(line, 1, node->team) &&
               same_name(word_at(line, 0), node->text) == wish->outcome;
    case CONDITION_TIMELIMIT:
        return statement_is(line, "wm_set_round_timelimit") &&
               may_fit(wish, number_at(line, 0) * INT64_C(60000));
    case CONDITION_RESPAWN:
        return statement_is(line, node->team == ETS_AXIS ? "wm_axis_respawntime"
                                                         : "wm_allied_respawntime") &&
               may_fit(wish, number_at(line, 0) * INT64_C(1000));
    default:
        return false;
    }
}

goal goal_of_condition(const inquest *self, const condition_node *node, const accum_wish *wish,
                       int since) {
    if (node->kind == CONDITION_ACCUM || node->kind == CONDITION_ENTITY) {
        return node->kind == CONDITION_ACCUM ? goal_of_wish(self, wish, since)
                                             : goal_of_entity(self, node, wish->outcome, since);
    }
    goal wanted = goal_since(since);
    if (node->kind == CONDITION_RAN) {
        wanted.handler = node->handler;
    } else if (node->kind == CONDITION_PLAYED) {
        wanted.entity = node->entity;
        wanted.verbs = ETS_VERB_BIT(node->verb);
        wanted.team = node->team;
    }
    FOR_EACH (statement, node->statements) {
        LIST_ADD(wanted.statements, *statement);
    }
    for (int i = 0; i < self->loaded->tree->statement_count; i++) {
        if (would_do(node, wish, &self->loaded->tree->statements[i])) {
            LIST_ADD(wanted.statements, i);
        }
    }
    return wanted;
}
