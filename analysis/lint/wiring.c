/* Entities that lack a partner, a target or a class, so that players cannot do what is meant. */
#include "analysis/lint/startup.h"
#include "vm/entities.h"
#include "vm/life/constructible.h"
#include "vm/life/damage.h"
#include "vm/life/object.h"
#include "vm/life/objective.h"

#include <string.h>

/* A `set` may wire it up later. */
static bool is_targeted_by(const ets_checker *checker, const ets_actor *actor, int class_id) {
    const ets_flow *flow = checker->flow;
    ETS_FOR_WIRES (name, flow, actor->definition - 1, TARGETNAME) {
        for (const ets_wire *aim = flow->by_value[ETS_WIRE_TARGET][name->value]; aim;
             aim = aim->next_of_value) {
            ETS_FOR_WIRES (class, flow, aim->entity, CLASS) {
                if (class->value == class_id) {
                    return true;
                }
            }
        }
    }
    return false;
}

static bool sets_weapon_class(const ets_checker *checker, const ets_actor *actor) {
    const ets_block *block = actor->block == ETS_NONE ? NULL : &checker->tree->blocks[actor->block];
    for (int i = 0; block && i < block->handler_count; i++) {
        for (const ets_instruction *at = ets_first_of(checker->script, block->first_handler + i);
             at->op != ETS_OP_END; at++) {
            bool is_class = at->op == ETS_OP_SET_CLASS || at->op == ETS_OP_SET_WEAPON_CLASS;
            if (is_class && !(checker->startup->lines[at->statement] & ETS_LINE_RAN)) {
                return true;
            }
        }
    }
    return false;
}

static void flag_weak(ets_checker *checker, const ets_actor *actor, const char *effect,
                      int usual_class) {
    const ets_block *block = &checker->tree->blocks[actor->block];
    ets_draft *draft =
        ets_flag(checker, ETS_CODE_WEAK_OBJECTIVE, actor->block, block->name_span,
                 actor->weapon_class ? "%s has weapon class %d" : "%s has no constructible_class",
                 ets_entity_title(checker, actor), actor->weapon_class);
    draft->effect = effect;
    draft->ending = ets_arena_format(
        &checker->scratch, "; write 'constructible_class %d' in its spawn handler", usual_class);
}

/* ---- Constructions and explosives --- */

/* The game counts a name only if a ';' follows it, and an entity has it. */
static void check_stages(ets_checker *checker, const ets_actor *actor, ets_key_field field,
                         const char *key) {
    const ets_vm *vm = checker->startup->vm;
    const char *list = ets_text_of(ets_keys_of(vm, actor), field);
    while (list && *list) {
        size_t length = strcspn(list, ";");
        const char *name = ets_arena_copy(&checker->scratch, list, length);
        ets_symbol symbol = ets_symbols_find(&vm->symbols, name);
        bool exists = symbol != ETS_NONE && ets_is_ever_targeted(checker, symbol);
        if (name[strspn(name, " \t")] && (!list[length] || !exists)) {
            ets_flag_entity(
                checker, ETS_CODE_STAGE_SKIPPED, actor, key,
                exists ? "has no ';' after '%.60s' in its %s, so the game skips that stage; add it"
                       : "has '%.60s' in its %s, but no func_brushmodel has that targetname, so "
                         "the game skips that stage",
                name, key);
        }
        list += length + (list[length] != '\0');
    }
}

static void check_construction(ets_checker *checker, const ets_actor *actor) {
    check_stages(checker, actor, ETS_KEY_CONSTAGES, "constages");
    check_stages(checker, actor, ETS_KEY_DESSTAGES, "desstages");
    if (actor->spawnflags & ETS_STARTS_BUILT) {
        return;
    }
    if (!is_targeted_by(checker, actor, ETS_CLASS_OBJECTIVE)) {
        ets_flag_entity(checker, ETS_CODE_CANNOT_BUILD, actor, "targetname",
                        "can never be built, because no trigger_objective_info has its targetname "
                        "as its target");
        return;
    }
    bool matters = ets_handler_for(checker, actor, ETS_EVENT_BUILT) != ETS_NONE ||
                   ets_handler_for(checker, actor, ETS_EVENT_DEATH) != ETS_NONE;
    if (matters && actor->weapon_class == 0 && !(actor->spawnflags & ETS_IS_INDESTRUCTIBLE) &&
        !sets_weapon_class(checker, actor)) {
        flag_weak(checker, actor, "bullets destroy it", ETS_SATCHEL);
    }
}

static void check_explosive(ets_checker *checker, const ets_actor *actor) {
    if (actor->trigger && actor->weapon_class < ETS_SATCHEL &&
        ets_handler_for(checker, actor, ETS_EVENT_DEATH) != ETS_NONE &&
        !sets_weapon_class(checker, actor) && !ets_may_be_used(checker, actor)) {
        flag_weak(checker, actor, "dynamite does not harm it, and it never gets 'death'",
                  ETS_DYNAMITE);
    }
}

static void check_objective(ets_checker *checker, const ets_actor *trigger) {
    const ets_actor *bound = ets_bound_to(checker->startup->vm, trigger);
    if (bound && ets_role_of(bound) == ETS_ROLE_EXPLOSIVE && trigger->team == ETS_NO_TEAM &&
        !bound->trigger) {
        ets_flag_entity(checker, ETS_CODE_OBJECTIVE_WITHOUT_TEAM, trigger, "spawnflags",
                        "for '%.60s' belongs to no team, so dynamite there does not count; give it "
                        "spawnflag 1 if the Axis own it, or 2 for the Allies",
                        ets_spelling(checker->startup->vm, trigger->target));
    }
}

/* ---- Triggers that are hidden too early --- */

static bool awaits_set_up(const ets_actor *actor) {
    return ets_role_of(actor) == ETS_ROLE_OBJECTIVE && actor->job == ETS_JOB_SET_UP;
}

void ets_watch_triggers(ets_checker *checker, int statement) {
    ets_startup *startup = checker->startup;
    const ets_instruction *at = ets_code_of(checker, statement);
    if (at->op != ETS_OP_SET_STATE || at->operands[1].integer == ETS_STATE_DEFAULT) {
        return;
    }
    ETS_FOR_TARGETED (actor, startup->vm, at->operands[0].integer) {
        if (awaits_set_up(actor) && actor->state == ETS_STATE_DEFAULT) {
            ETS_APPEND(&checker->scratch, startup->early_hidings,
                       (ets_hiding_line){statement, ets_number_of(actor)});
        }
    }
}

/* A blast from outside breaks an explosive that no trigger is tied to, and that sends no `death`.
 */
static bool leaves_objective_exposed(const ets_checker *checker, const ets_actor *trigger) {
    const ets_actor *target = ets_first_targeted(checker->startup->vm, trigger->target);
    return awaits_set_up(trigger) && trigger->team != ETS_NO_TEAM && target &&
           ets_role_of(target) == ETS_ROLE_EXPLOSIVE && !target->trigger &&
           target->weapon_class >= ETS_SATCHEL && ets_is_present(target) &&
           ets_is_exposed(target) && ets_handler_for(checker, target, ETS_EVENT_DEATH) != ETS_NONE;
}

void ets_note_settled_triggers(ets_checker *checker) {
    ets_startup *startup = checker->startup;
    int kept = 0;
    for (int i = 0; i < startup->early_hidings.count; i++) {
        ets_hiding_line hiding = startup->early_hidings.items[i];
        if (leaves_objective_exposed(checker, &startup->vm->actors[hiding.entity])) {
            startup->early_hidings.items[kept++] = hiding;
        }
    }
    startup->early_hidings.count = kept;
}

static void check_early_hidings(ets_checker *checker) {
    const ets_startup *startup = checker->startup;
    for (int i = 0; i < startup->early_hidings.count; i++) {
        const ets_hiding_line *hiding = &startup->early_hidings.items[i];
        ets_draft *draft =
            ets_flag_line(checker, ETS_CODE_TRIGGER_HIDDEN_EARLY, hiding->statement, ETS_NONE,
                          "this hides the trigger of '%.60s' before the game has set it up",
                          ets_spelling(startup->vm, startup->vm->actors[hiding->entity].target));
        draft->effect = "any dynamite nearby breaks the objective, and its 'death' never runs";
        draft->ending = "; hide it after a 'wait 400'";
    }
}

/* ---- Objects --- */

static bool has_goal(const ets_checker *checker, const ets_actor *object, bool *has_any) {
    const ets_vm *vm = checker->startup->vm;
    int32_t colour = object->team == ETS_AXIS ? ETS_GOAL_TAKES_RED : ETS_GOAL_TAKES_BLUE;
    for (const ets_definition *keys = vm->definitions;
         keys < vm->definitions + vm->definition_count; keys++) {
        bool is_goal = keys->class_id == ETS_CLASS_GOAL || keys->class_id == ETS_CLASS_SINGLE_GOAL;
        bool is_set = keys->statement != ETS_NONE &&
                      ets_code_of(checker, keys->statement)->op == ETS_OP_SET_KEYS;
        *has_any |= is_goal;
        if ((is_goal || is_set) && (ets_value_of(keys, ETS_KEY_SPAWNFLAGS).integer & colour)) {
            return true;
        }
    }
    return false;
}

static void check_object(ets_checker *checker, const ets_actor *object) {
    bool has_any = false;
    if (ets_has(object, ETS_SPENT)) {
        ets_flag_entity(checker, ETS_CODE_STUCK_OBJECT, object, "classname",
                        "cannot be picked up; write its classname with the capitals of %s",
                        ets_class_of(object)->name);
    } else if (object->targetname && !ets_has(object, ETS_SHOWN) &&
               !ets_may_be_used(checker, object)) {
        ets_flag_entity(checker, ETS_CODE_STUCK_OBJECT, object, "targetname",
                        "has a targetname, so it is hidden until it is used, and nothing uses it; "
                        "remove the targetname, or alertentity it");
    } else if (!has_goal(checker, object, &has_any) &&
               (has_any || ets_select_trigger(checker->script, object->block, ETS_WORD_CAPTURED) !=
                               ETS_NONE)) {
        ets_flag_entity(checker, ETS_CODE_STUCK_OBJECT, object, "classname",
                        "cannot be delivered, because no trigger_flagonly has spawnflag %d",
                        object->team == ETS_AXIS ? ETS_GOAL_TAKES_RED : ETS_GOAL_TAKES_BLUE);
    }
}

/* ---- Targets --- */

static void check_target(ets_checker *checker, const ets_actor *actor) {
    if (actor->target && !ets_is_ever_targeted(checker, actor->target)) {
        ets_draft *draft = ets_flag_entity(checker, ETS_CODE_DANGLING_TARGET, actor, "target",
                                           "targets '%.60s', but no entity has that targetname",
                                           ets_spelling(checker->startup->vm, actor->target));
        draft->effect = "it uses nothing";
        ets_propose_target(checker, draft, actor->target);
    }
}

/* One whose block has no handler to spare is a left-over. */
static void check_script_trigger(ets_checker *checker, const ets_actor *actor) {
    if (actor->block == ETS_NONE ||
        ets_select_trigger(checker->script, actor->block, actor->target) != ETS_NONE) {
        return;
    }
    const ets_block *block = &checker->tree->blocks[actor->block];
    for (int i = block->first_handler; i < block->first_handler + block->handler_count; i++) {
        const ets_handler *spare = &checker->tree->handlers[i];
        if (ets_handles(checker->script, i, ETS_EVENT_TRIGGER) && !ets_senders_of(checker, i)) {
            const char *sent =
                actor->target
                    ? ets_arena_format(&checker->scratch,
                                       "sends 'trigger %.60s', which its block does not have",
                                       ets_spelling(checker->startup->vm, actor->target))
                    : "has no target, so it sends nothing";
            ets_flag_entity(checker, ETS_CODE_DANGLING_TARGET, actor, "target",
                            "%s; to run 'trigger %.60s', make that name its target", sent,
                            spare->parameters);
            return;
        }
    }
}

static void check_main_objective(ets_checker *checker, int statement) {
    const ets_vm *vm = checker->startup->vm;
    const ets_statement *line = &checker->tree->statements[statement];
    ets_symbol name =
        line->argument_count > 0 ? ets_symbols_find(&vm->symbols, line->arguments->text) : ETS_NONE;
    if (name <= ETS_NO_SYMBOL || checker->flow->by_value[ETS_WIRE_TARGET][name]) {
        return;
    }
    ETS_FOR_LIVE (actor, vm) {
        if (ets_role_of(actor) == ETS_ROLE_OBJECTIVE && actor->target &&
            (actor->targetname == name || actor->scriptname == name)) {
            ets_draft *draft = ets_flag_line(checker, ETS_CODE_NO_MATCH, statement, 0,
                                             "wm_set_main_objective needs the target of a "
                                             "trigger_objective_info, and '%.60s' is its own name",
                                             line->arguments->text);
            draft->effect = "this line does nothing";
            draft->cause = "main objective";
            ets_replace_with(checker, draft, ets_spelling(vm, actor->target));
            return;
        }
    }
}

void ets_lint_wiring(ets_checker *checker) {
    if (!ets_knows_entities(checker)) {
        return;
    }
    check_early_hidings(checker);
    ETS_FOR_LIVE (actor, checker->startup->vm) {
        switch (actor->class_id) {
        case ETS_CLASS_CONSTRUCTIBLE:
            check_construction(checker, actor);
            break;
        case ETS_CLASS_EXPLOSIVE:
            check_explosive(checker, actor);
            break;
        case ETS_CLASS_OBJECTIVE:
            check_objective(checker, actor);
            break;
        case ETS_CLASS_RED_FLAG:
        case ETS_CLASS_BLUE_FLAG:
            check_object(checker, actor);
            break;
        case ETS_CLASS_TARGET_SCRIPT_TRIGGER:
            check_script_trigger(checker, actor);
            break;
        case ETS_CLASS_BUTTON:
        case ETS_CLASS_SWITCH:
        case ETS_CLASS_AREA:
        case ETS_CLASS_SINGLE_AREA:
        case ETS_CLASS_TARGET_RELAY:
        case ETS_CLASS_TARGET_DELAY:
        case ETS_CLASS_TARGET_COUNTER:
            check_target(checker, actor);
            break;
        default:
            break;
        }
    }
    for (int i = 0; checker->tree->dialect == ETS_LEGACY && i < checker->tree->statement_count;
         i++) {
        if (ets_is_action(checker, i, "wm_set_main_objective")) {
            check_main_objective(checker, i);
        }
    }
}
