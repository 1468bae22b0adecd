/* Lines that work, and then make the server stop later: a turn that the entity cannot finish, a use
 * of a manned gun or a held flag, and the removal of what the game still needs. All need a map. */
#include "analysis/lint/startup.h"
#include "vm/entities.h"
#include "vm/life/constructible.h"
#include "vm/spawn.h"

enum { MAX_WORK = 4000000 };

typedef struct {
    ets_checker *checker;
    const ets_vm *vm;
    bool *is_harmless; /* by handler: the game starts it only when the removal does no harm */
    int work;
} survey;

static const char *label_of(const survey *self, const ets_actor *actor) {
    return ets_spelling(self->vm, actor->scriptname   ? actor->scriptname
                                  : actor->targetname ? actor->targetname
                                                      : actor->classname);
}

/* ---- Turns and uses ------------------------------------------------------------------------- */

static bool may_go_to_marker(const ets_checker *checker, const ets_block *block) {
    const ets_handler *handlers = checker->tree->handlers + block->first_handler;
    for (int i = handlers->first_statement; i < ets_end_of(&handlers[block->handler_count - 1]);
         i++) {
        if (ets_code_of(checker, i)->op == ETS_OP_GO_TO_MARKER) {
            return true;
        }
    }
    return false;
}

static void check_turns(const survey *self, const ets_actor *actor) {
    ets_checker *checker = self->checker;
    const ets_block *block = &checker->tree->blocks[actor->block];
    for (int i = block->first_handler; i < block->first_handler + block->handler_count; i++) {
        for (const ets_instruction *at = ets_first_of(checker->script, i);
             at->op != ETS_OP_END && at->op != ETS_OP_GO_TO_MARKER; at++) {
            uint8_t *fate = &checker->startup->lines[at->statement];
            if (at->op != ETS_OP_TURN || (at->flags & ETS_MOVE_EASES) ||
                (*fate & ETS_LINE_FAULTED)) {
                continue;
            }
            *fate |= ETS_LINE_FAULTED;
            ets_draft *draft =
                ets_flag_line(checker, ETS_CODE_CANNOT_TURN, at->statement, ETS_NONE,
                              "the %s '%.60s' cannot turn with faceangles: make it a script_mover",
                              ets_class_of(actor)->name, label_of(self, actor));
            draft->failure = ETS_STOPS;
            if (may_go_to_marker(checker, block)) {
                ets_demote(checker, draft, "if this line runs before its first gotomarker");
            }
        }
    }
}

/* What crashes the server if it is used at the wrong time. */
typedef struct {
    ets_code code;
    const char *noun, *condition;
} risky_use;

static const risky_use manned_gun = {ETS_CODE_GUN_IN_USE, "gun", "if a player is on it"};
static const risky_use held_flag = {ETS_CODE_FLAG_RETAKEN, "flag", "if the other team holds it"};

static void flag_use(const survey *self, const risky_use *risk, ets_draft *draft) {
    draft->failure = ETS_CRASHES;
    ets_demote(self->checker, draft, risk->condition);
}

static void check_uses(survey *self, const ets_actor *target, const risky_use *risk) {
    ets_checker *checker = self->checker;
    const ets_flow *flow = checker->flow;
    int used = flow->entities[target->definition - 1].nodes[ETS_CAUSE_USE];
    self->work += used ? flow->edges.count : 0;
    for (int i = 0; used && i < checker->tree->statement_count; i++) {
        if (ets_has_edge_to(ets_edges_of_line(flow, i), used) &&
            !(checker->startup->lines[i] & ETS_LINE_FAULTED)) {
            flag_use(self, risk,
                     ets_flag_line(checker, risk->code, i, 0, "this uses the %s '%.60s'",
                                   risk->noun, label_of(self, target)));
        }
    }
    ETS_FOR_LIVE (user, self->vm) {
        const int *nodes = flow->entities[user->definition - 1].nodes;
        bool uses_it = false;
        for (int cause = 0; used && user->target == target->targetname && cause < ETS_CAUSE_COUNT;
             cause++) {
            uses_it |= nodes[cause] && ets_has_edge_to(ets_edges_of_node(flow, nodes[cause]), used);
        }
        if (uses_it && user->definition != target->definition &&
            ets_role_of(user) != ETS_ROLE_OBJECTIVE) {
            ets_draft *draft = ets_flag(checker, risk->code, ETS_NONE, (ets_span){0, 0},
                                        "this %s uses the %s '%.60s'", ets_class_of(user)->name,
                                        risk->noun, label_of(self, target));
            draft->finding.map_line = ets_max(ets_keys_of(self->vm, user)->line, 1);
            flag_use(self, risk, draft);
        }
    }
}

/* ---- Removals ------------------------------------------------------------------------------- */

typedef struct {
    ets_actor *victim;
    ets_actor *sufferers[2]; /* hiding or removing either of these as well makes it safe */
    ets_failure failure;
    const char *condition;
    bool is_at_start; /* the victim is gone by the time that players can act */
} danger;

static bool names(const ets_instruction *at, const ets_actor *actor) {
    return ets_writes(at, ETS_NAMED) && actor->targetname &&
           at->operands[0].integer == actor->targetname;
}

static bool removes(const survey *self, const ets_instruction *at, ets_actor *actor) {
    if (ets_has_trait(at, ETS_DELETES)) {
        return ets_is_sought_by(self->vm, actor, &self->vm->definitions[at->operands[0].integer]);
    }
    return at->op == ETS_OP_REMOVE
               ? self->checker->tree->handlers[at->handler].block == actor->block
               : at->op == ETS_OP_KILL && names(at, actor) && !ets_is_set_up_construction(actor);
}

static bool takes_out_of_play(const survey *self, const ets_instruction *at, ets_actor *actor) {
    bool only_shows =
        (at->op == ETS_OP_SET_STATE && at->operands[1].integer == ETS_STATE_DEFAULT) ||
        (at->op == ETS_OP_SET_DAMAGEABLE && at->operands[1].integer == 1) ||
        at->op == ETS_OP_CONSTRUCT;
    return actor && (removes(self, at, actor) || (names(at, actor) && !only_shows));
}

/* The line that removes the victim after a handler starts, unless another line makes that safe. */
static int unsafe_removal_after(survey *self, const danger *risk, int handler) {
    ets_flow *flow = self->checker->flow;
    int removal = ETS_NONE;
    ets_walk walk = ets_begin_walk(flow, ETS_SOONER_OR_LATER, true);
    ets_walk_to(&walk, handler);
    for (int node = ets_walk_on(&walk); node != ETS_NONE; node = ets_walk_on(&walk)) {
        for (const ets_instruction *at =
                 ets_is_handler_node(flow, node) ? ets_first_of(flow->script, node) : NULL;
             at && at->op != ETS_OP_END; at++) {
            self->work++;
            if (takes_out_of_play(self, at, risk->sufferers[0]) ||
                takes_out_of_play(self, at, risk->sufferers[1])) {
                return ETS_NONE;
            }
            removal =
                removal == ETS_NONE && removes(self, at, risk->victim) ? at->statement : removal;
        }
    }
    return removal;
}

static bool may_be_removed(survey *self, ets_actor *actor) {
    const ets_script *script = self->checker->script;
    const ets_instruction *at = script->code;
    while (at < script->code + script->code_length && !removes(self, at, actor)) {
        at++;
    }
    self->work += script->code_length;
    return at < script->code + script->code_length;
}

/* `harmless` has been told the handlers that the game starts when the danger is over. */
static void check_removal(survey *self, const danger *risk, ets_walk *harmless) {
    ets_checker *checker = self->checker;
    int count = checker->tree->handler_count;
    for (int i = 0; i < count; i++) {
        self->is_harmless[i] =
            !(ets_flow_senders(checker->flow, i) & ETS_SENT_BY_GAME) ||
            ets_handles(checker->script, i, ETS_EVENT_SPAWN) != risk->is_at_start;
    }
    for (int node = ets_walk_on(harmless); node != ETS_NONE; node = ets_walk_on(harmless)) {
        if (node < count) {
            self->is_harmless[node] = true;
        }
    }
    for (int i = 0; i < count && self->work < MAX_WORK; i++) {
        int line = self->is_harmless[i] ? ETS_NONE : unsafe_removal_after(self, risk, i);
        if (line != ETS_NONE && !(checker->startup->lines[line] & ETS_LINE_FAULTED)) {
            checker->startup->lines[line] |= ETS_LINE_FAULTED;
            ets_draft *draft = ets_flag_line(
                checker, ETS_CODE_REMOVED_TOO_SOON, line, ETS_NONE,
                "this removes the %s '%.60s', which the game still needs: hide it with setstate",
                ets_class_of(risk->victim)->name, label_of(self, risk->victim));
            draft->failure = risk->failure;
            draft->is_at_line = false;
            ets_demote(checker, draft, risk->condition);
            ets_add_note(draft, ets_header_of(&checker->tree->handlers[i]),
                         "it can run after this event");
        }
    }
}

static void walk_to_handler(ets_walk *walk, const ets_actor *actor, ets_event_id event,
                            ets_symbol word) {
    const ets_message message = {&ets_events[event], word};
    ets_walk_to(walk,
                actor ? ets_select_handler(walk->flow->script, actor->block, &message) : ETS_NONE);
}

static void check_construction(survey *self, ets_actor *site) {
    ets_checker *checker = self->checker;
    ets_actor *trigger = ets_actor_at(self->vm, site->trigger);
    ets_actor *other_half = ets_live_actor_at(self->vm, site->partner);
    if (!trigger || ets_role_of(trigger) != ETS_ROLE_OBJECTIVE ||
        !ets_is_set_up_construction(site) ||
        ((site->spawnflags & ETS_IS_INDESTRUCTIBLE) && !ets_has(site, ETS_DAMAGEABLE))) {
        return;
    }
    bool is_gone = !ets_has(trigger, ETS_LIVE);
    if ((!is_gone || ets_is_finished(site)) && may_be_removed(self, trigger)) {
        ets_walk harmless = ets_begin_walk(checker->flow, ETS_SOONER_OR_LATER, true);
        walk_to_handler(&harmless, site, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
        walk_to_handler(&harmless, other_half, ETS_EVENT_DEATH, ETS_NO_SYMBOL);
        walk_to_handler(&harmless, site, ETS_EVENT_FAILED, ETS_NO_SYMBOL);
        const char *condition = ets_arena_format(
            &checker->scratch, "if '%.60s' is destroyed after that", label_of(self, site));
        check_removal(self, &(danger){trigger, {site}, ETS_STOPS, condition, is_gone}, &harmless);
    }
    if (other_half && !is_gone && may_be_removed(self, other_half)) {
        ets_walk harmless = ets_begin_walk(checker->flow, ETS_SOONER_OR_LATER, true);
        const char *condition = ets_arena_format(
            &checker->scratch, "if '%.60s' is destroyed and built again after that",
            label_of(self, site));
        check_removal(self, &(danger){other_half, {site, trigger}, ETS_CRASHES, condition},
                      &harmless);
    }
}

/* With one copy, nothing can lie dropped once that has been returned or secured. */
static void check_object(survey *self, ets_actor *object) {
    ets_walk harmless = ets_begin_walk(self->checker->flow, ETS_SOONER_OR_LATER, true);
    const int *nodes = harmless.flow->entities[object->definition - 1].nodes;
    if (object->count <= 1) {
        ets_walk_to(&harmless, nodes[ETS_SECURE] ? nodes[ETS_SECURE] : ETS_NONE);
        ets_walk_to(&harmless, nodes[ETS_RETURN] ? nodes[ETS_RETURN] : ETS_NONE);
    }
    check_removal(self,
                  &(danger){object,
                            {NULL},
                            ETS_CRASHES,
                            "if it has been taken, and then lies on the ground for 30 seconds"},
                  &harmless);
}

static void check_deletion(survey *self, ets_actor *trigger) {
    ets_checker *checker = self->checker;
    ets_walk walk = ets_begin_walk(checker->flow, ETS_AT_ONCE, true);
    walk_to_handler(&walk, trigger, ETS_EVENT_DYNAMITED, ETS_NO_SYMBOL);
    for (int node = ets_walk_on(&walk); node != ETS_NONE; node = ets_walk_on(&walk)) {
        for (const ets_instruction *at = ets_is_handler_node(checker->flow, node)
                                             ? ets_first_of(checker->script, node)
                                             : NULL;
             at && at->op != ETS_OP_END && (checker->flow->lines[at->statement].when & ETS_AT_ONCE);
             at++) {
            if (!ets_has_trait(at, ETS_DELETES) || !removes(self, at, trigger)) {
                continue;
            }
            ets_draft *draft = ets_flag(
                checker, ETS_CODE_REMOVED_TOO_SOON, ets_block_of(checker, at->statement),
                checker->tree->statements[at->statement].name_span,
                "this deletes '%.60s' in the middle of its own dynamited event: use remove",
                label_of(self, trigger));
            draft->failure = ETS_CRASHES;
        }
    }
}

void ets_lint_later_stops(ets_checker *checker) {
    survey self = {checker, checker->startup->vm,
                   ets_arena_take(&checker->scratch, checker->tree->handler_count, sizeof(bool))};
    if (!checker->config->map || !ets_is_complete(checker->flow) || checker->scratch.failed) {
        return;
    }
    for (ets_actor *actor = ets_next_live(self.vm, NULL); actor && self.work < MAX_WORK;
         actor = ets_next_live(self.vm, actor)) {
        ets_role role = ets_role_of(actor);
        if (ets_has(actor, ETS_ARRIVES) && !ets_has(actor, ETS_FOLLOWER) &&
            actor->block != ETS_NONE) {
            check_turns(&self, actor);
        } else if (role == ETS_ROLE_GUN) {
            check_uses(&self, actor, &manned_gun);
        } else if (ets_is_hold_flag(actor)) {
            check_uses(&self, actor, &held_flag);
        } else if (role == ETS_ROLE_CONSTRUCTIBLE) {
            check_construction(&self, actor);
        } else if (role == ETS_ROLE_OBJECT && may_be_removed(&self, actor)) {
            check_object(&self, actor);
        } else if (role == ETS_ROLE_OBJECTIVE && actor->team != ETS_NO_TEAM) {
            check_deletion(&self, actor);
        }
    }
}
