/* Turns the library's reason for a refusal into a sentence, and finds the lines that would lift it.
 */
#include "tools/base/words.h"
#include "tools/events/playable.h"

enum { MAX_LINES_NAMED = 3 };

/* `setstate` undoes only a `setstate`. What the map has hidden from the start needs a use. */
bool would_show(const ets_statement *statement, const ets_entity *entity) {
    if (statement->argument_count == 0 ||
        !same_name(statement->arguments[0].text, entity->targetname)) {
        return false;
    }
    return entity->state == ETS_STATE_DEFAULT
               ? statement_is(statement, "alertentity")
               : statement_is(statement, "setstate") && statement->argument_count > 1 &&
                     same_name(statement->arguments[1].text, "default");
}

/* A block is over once its entity is gone. A `spawn` handler has had its turn, unless it is still
 * on its way to the line. */
static bool may_still_run(const ets_script *script, const ets_vm *vm, int statement) {
    const ets_tree *tree = ets_script_tree(script);
    int handler = tree->statements[statement].handler;
    int owner = ets_vm_find(vm, tree->blocks[tree->handlers[handler].block].name);
    if (owner == ETS_NONE || !same_name(tree->handlers[handler].name, "spawn")) {
        return owner != ETS_NONE;
    }
    int waiting_at = ets_vm_entity(vm, owner).waiting_at;
    return waiting_at != ETS_NONE && tree->statements[waiting_at].handler == handler &&
           waiting_at < statement;
}

/* An objective's trigger only points at its target. */
static int find_user(const ets_vm *vm, const ets_entity *entity) {
    for (int i = 0; i < ets_vm_entity_count(vm); i++) {
        ets_entity other = ets_vm_entity(vm, i);
        if (other.live && other.role != ETS_ROLE_OBJECTIVE &&
            same_name(other.target, entity->targetname)) {
            return i;
        }
    }
    return ETS_NONE;
}

static void add_what_is_missing(const ets_vm *vm, const ets_entity *entity, text_buffer *message) {
    bool needs_use = entity->state == ETS_STATE_DEFAULT;
    int user = needs_use ? find_user(vm, entity) : ETS_NONE;
    if (user != ETS_NONE) {
        text_printf(message, " until `%s` uses it", entity_label(vm, user));
    } else if (entity->targetname) {
        text_printf(message, "; it needs `%s %s%s`, and no line that can still run does that",
                    needs_use ? "alertentity" : "setstate", entity->targetname,
                    needs_use ? "" : " default");
    }
}

static void add_lines_that_show(const ets_script *script, const ets_vm *vm,
                                const ets_entity *entity, text_buffer *message) {
    const ets_tree *tree = ets_script_tree(script);
    int found = 0;
    int first = ETS_NONE;
    for (int i = 0; i < tree->statement_count; i++) {
        if (would_show(&tree->statements[i], entity) && may_still_run(script, vm, i)) {
            first = found ? first : i;
            if (found++ < MAX_LINES_NAMED) {
                text_printf(message, "%s%d", found == 1 ? " until line " : " or ",
                            statement_line(script, i));
            }
        }
    }
    if (found == 0) {
        add_what_is_missing(vm, entity, message);
    } else if (found == 1) {
        SCOPED char *name = handler_name_at(script, first);
        text_printf(message, " runs (in `%s`)", name);
    } else {
        text_add(message, found > MAX_LINES_NAMED ? " or another like them runs" : " runs");
    }
}

void explain_refusal(const ets_script *script, const ets_vm *vm, const ets_play *play,
                     const ets_refusal *refusal, text_buffer *message) {
    if (refusal->entity == ETS_NONE) {
        text_add(message, refusal->reason);
        return;
    }
    ets_entity entity = ets_vm_entity(vm, refusal->entity);
    if (refusal->entity != play->entity) {
        text_add(message, entity.role == ETS_ROLE_GOAL        ? "the goal "
                          : entity.role == ETS_ROLE_OBJECTIVE ? "its trigger "
                                                              : "");
    }
    text_printf(message, "`%s` %s", entity_label(vm, refusal->entity), refusal->reason);
    if (refusal->hidden) {
        add_lines_that_show(script, vm, &entity, message);
    }
}
