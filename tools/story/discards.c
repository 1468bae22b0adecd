/* Judges a discarded handler by the lines that it had yet to run. */
#include "tools/base/words.h"
#include "tools/story/story.h"

unsigned leads_of(const loaded_map *loaded, const ets_vm *vm, int statement) {
    const ets_flow *flow = flow_of(loaded, vm);
    return flow ? ets_flow_leads(flow, statement)
                : ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END | ETS_LEADS_NEARBY;
}

/* A caller that is cut off in a ladder of `trigger_if_equal` has made its choice. */
static bool is_other_branch(const ets_tree *tree, const ets_notice *notice, int statement) {
    enum { TRIGGER_ARGUMENT = 4 }; /* accum INDEX trigger_if_equal NUMBER NAME TRIGGER */
    const ets_statement *line = &tree->statements[statement];
    return !notice->was_waiting && line->argument_count > TRIGGER_ARGUMENT &&
           line->arguments[TRIGGER_ARGUMENT].kind == ETS_ARG_TRIGGER_NAME;
}

discard_weight weigh_discard(const loaded_map *loaded, const ets_vm *vm, const ets_notice *notice) {
    const ets_tree *tree = loaded->tree;
    int handler = tree->statements[notice->statement].handler;
    int end = tree->handlers[handler].first_statement + tree->handlers[handler].statement_count;
    int first = notice->statement + 1;
    while (first < end && is_other_branch(tree, notice, first)) {
        first++;
    }
    if (first == end) {
        return DISCARD_HARMLESS;
    }
    /* For a caller, only an ending that was close at hand counts. */
    if (leads_of(loaded, vm, first - 1) &
        (notice->was_waiting ? ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END : ETS_LEADS_NEARBY)) {
        return DISCARD_MAY_LOSE_ENDING;
    }
    bool loops = notice->cause == handler;
    for (int i = first; i < end; i++) {
        if (is_other_branch(tree, notice, i)) {
            continue;
        }
        ets_line_effects lost = ets_effects_of_line(loaded->script, i);
        /* This is how every vehicle stops: a handler in its loop calls one that waits. */
        if (tree->statements[i].callee == handler ||
            (!notice->was_waiting && (leads_of(loaded, vm, i) & ETS_CLOSES_LOOP))) {
            loops = true;
        } else if (!lost.may_abort && !lost.is_cosmetic) {
            return DISCARD_NOTABLE;
        }
    }
    return notice->was_waiting && !loops ? DISCARD_NOTABLE : DISCARD_HARMLESS;
}

void describe_discard(const ets_script *script, const ets_vm *vm, const ets_notice *notice,
                      int ending, text_buffer *text) {
    const ets_tree *tree = ets_script_tree(script);
    SCOPED char *name = handler_name_at(script, notice->statement);
    text_printf(text, "`%s` is discarded %s line %d", name,
                notice->was_waiting ? "while it waits at" : "at",
                statement_line(script, notice->statement));
    if (notice->cause == ETS_NONE) {
        text_printf(text, ", as `%s` is removed", entity_label(vm, notice->entity));
    } else {
        SCOPED char *cause = handler_name(script, notice->cause);
        text_printf(text, ", by `%s` (line %d)", cause, handler_line(script, notice->cause));
    }
    if (ending != ETS_NONE) {
        text_printf(text, ", so it never reaches `%s` at line %d", tree->statements[ending].name,
                    statement_line(script, ending));
    }
}
