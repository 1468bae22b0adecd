/* Blocks and handlers that never run. */
#include "analysis/lint/startup.h"

#include <string.h>

/* Whether two stretches of statements say the same. */
static bool same_lines(const ets_tree *tree, int a, int b, int count) {
    for (; count > 0; count--, a++, b++) {
        const ets_statement *first = &tree->statements[a];
        const ets_statement *second = &tree->statements[b];
        bool same =
            first->action == second->action && first->argument_count == second->argument_count;
        for (int i = 0; same && i < first->argument_count; i++) {
            same = ets_same_name(first->arguments[i].text, second->arguments[i].text);
        }
        if (!same) {
            return false;
        }
    }
    return true;
}

/* Whether nothing is lost when `earlier` runs in place of `later`. */
static bool stands_in_for(const ets_tree *tree, const ets_handler *earlier,
                          const ets_handler *later) {
    return later->statement_count == 0 ||
           (later->statement_count == earlier->statement_count &&
            same_lines(tree, earlier->first_statement, later->first_statement,
                       later->statement_count));
}

static bool is_copy(const ets_tree *tree, const ets_block *earlier, const ets_block *later) {
    bool same = later->handler_count <= earlier->handler_count;
    for (int i = 0; same && i < later->handler_count; i++) {
        const ets_handler *first = &tree->handlers[earlier->first_handler + i];
        const ets_handler *second = &tree->handlers[later->first_handler + i];
        same = first->event == second->event &&
               ets_same_name(first->parameters, second->parameters) &&
               stands_in_for(tree, first, second);
    }
    return same;
}

static void flag_duplicate_block(ets_checker *checker, const ets_block *block,
                                 const ets_block *first) {
    bool harmless = is_copy(checker->tree, first, block);
    ets_draft *draft =
        ets_flag(checker, ETS_CODE_DUPLICATE_BLOCK, ETS_NONE, block->name_span,
                 "this second block '%.60s' never runs%s", block->name,
                 harmless ? ", but it adds nothing to the first"
                          : ": the game reads only the first block with a name; join the two");
    ets_add_note(draft, first->name_span, "the first is here");
    ets_set_severity(draft, harmless ? ETS_NOTE : ETS_WARNING);
    draft->cause = harmless ? "" : NULL;
}

/* The first handler before `index` that takes all of its events, or ETS_NONE. */
static int shadow_of(const ets_checker *checker, const ets_block *block, int index) {
    const ets_entry_point *entries = checker->script->entry_points;
    const ets_entry_point *entry = &entries[index];
    for (int i = block->first_handler; i < index; i++) {
        bool same =
            entry->event->match == ETS_MATCH_THRESHOLD
                ? entry->parameters != ETS_NO_SYMBOL && entries[i].threshold == entry->threshold
                : entries[i].parameters == entry->parameters;
        if (entries[i].event == entry->event && (same || entries[i].parameters == ETS_NO_SYMBOL)) {
            return i;
        }
    }
    return ETS_NONE;
}

static void flag_shadowed(ets_checker *checker, const ets_handler *handler,
                          const ets_handler *first) {
    bool duplicate = ets_same_name(handler->parameters, first->parameters);
    const char *reason =
        duplicate ? "an earlier one is the same"
        : handler->event->match == ETS_MATCH_ANY
            ? "the game ignores what follows this event's name, and runs the first handler"
            : "an earlier one gets all its events; move this one above it";
    bool harmless = stands_in_for(checker->tree, first, handler);
    ets_draft *draft = ets_flag(
        checker, duplicate ? ETS_CODE_DUPLICATE_HANDLER : ETS_CODE_SHADOWED_HANDLER, handler->block,
        ets_header_of(handler), "the handler '%s%s%.60s' never runs: %s", handler->event->name,
        *handler->parameters ? " " : "", handler->parameters,
        duplicate && !harmless ? "the game runs only the first handler with a name; join the two"
                               : reason);
    ets_add_note(draft, ets_header_of(first), "this one runs instead");
    ets_set_severity(draft, harmless ? ETS_NOTE : ETS_WARNING);
    draft->cause = harmless ? "" : NULL;
}

static void check_parameter(ets_checker *checker, const ets_handler *handler) {
    const ets_event *event = handler->event;
    const ets_block_use *use = &checker->startup->blocks[handler->block];
    if (checker->tree->dialect != ETS_LEGACY && event == &ets_events[ETS_EVENT_ACTIVATE] &&
        use->has_area && !use->has_switch) {
        ets_flag(checker, ETS_CODE_EVENT_NEVER_SENT, handler->block, handler->parameter_span,
                 "this handler never runs: in %s a trigger_multiple or trigger_once sends "
                 "activate without a team",
                 ets_title_of(checker));
        return;
    }
    if (event->match == ETS_MATCH_THRESHOLD && ets_integer_of(handler->parameters) == 0 &&
        *handler->parameters != '0') {
        ets_flag(checker, ETS_CODE_MISREAD_NUMBER, handler->block, handler->parameter_span,
                 "the game reads '%.40s' as 0, because it needs a number here",
                 handler->parameters);
    }
    if (event->match != ETS_MATCH_TEXT || !event->sent_with ||
        ets_word_index(event->sent_with, handler->parameters) != ETS_NONE) {
        return;
    }
    const char *near = ets_nearest_listed(checker, event->sent_with, handler->parameters);
    bool is_first_stage = ets_same_name(handler->parameters, "stage1");
    ets_draft *draft =
        ets_flag(checker, ETS_CODE_EVENT_NEVER_SENT, handler->block, handler->parameter_span,
                 "this handler never runs: the game sends %s only with one of: %s%s", event->name,
                 event->sent_with, is_first_stage ? "; use 'death' for the first stage" : "");
    ets_propose(checker, draft, is_first_stage ? NULL : near);
}

/* The event that the first word of a trigger's name is, or is a slip away from; or NULL. */
static const char *event_alike(ets_checker *checker, const char *word) {
    ets_nearest nearest = {.word = word};
    for (ets_event_id event = ETS_EVENT_SPAWN; event <= ETS_EVENT_DEFUSED; event++) {
        ets_compare(checker, &nearest, ets_events[event].name);
    }
    bool is_slip = nearest.best && nearest.distance <= 1 && ets_lower(*word) == *nearest.best &&
                   !strpbrk(word, "0123456789");
    return is_slip ? nearest.best : NULL;
}

/* Such a line may be meant to send it, and have a slip of its own. */
static bool is_named_by_a_line(ets_checker *checker, const ets_handler *handler) {
    for (int i = 0; i < checker->tree->statement_count && checker->comparisons_left > 0; i++) {
        const ets_statement *line = &checker->tree->statements[i];
        checker->comparisons_left--;
        if (line->argument_count > 0 &&
            ets_same_name(line->arguments[line->argument_count - 1].text, handler->parameters)) {
            return true;
        }
    }
    return checker->comparisons_left == 0;
}

/* As `trigger death` for `death`. Returns whether it is one. Maps do send such names to switches,
 * and to blocks that serve others, so without the map those count only if they decide the round. */
static bool flag_event_as_trigger(ets_checker *checker, const ets_handler *handler) {
    size_t length = strcspn(handler->parameters, " ");
    const char *event =
        event_alike(checker, ets_arena_copy(&checker->scratch, handler->parameters, length));
    const ets_block *block = &checker->tree->blocks[handler->block];
    bool may_be_sent = event == ets_events[ETS_EVENT_ACTIVATE].name;
    for (int i = block->first_handler; event && i < block->first_handler + block->handler_count;
         i++) {
        const ets_handler *other = &checker->tree->handlers[i];
        may_be_sent |= other != handler && other->event == handler->event;
        event = other->event->name == event && !*other->parameters ? NULL : event;
    }
    if (!event || (may_be_sent && !checker->config->map && !ets_decides_round(checker, handler))) {
        return false;
    }
    ets_span span = {handler->name_span.start, handler->parameter_span.start + (uint32_t)length};
    (checker->config->map && !is_named_by_a_line(checker, handler) ? ets_add_sure_fix
                                                                   : ets_add_fix)(
        ets_flag(
            checker, ETS_CODE_EVENT_NEVER_SENT, handler->block, ets_header_of(handler),
            "%s sends 'trigger %.60s': '%s' is an event of its own, so write it without 'trigger'",
            checker->config->map ? "nothing" : "no line", handler->parameters, event),
        span, event);
    return true;
}

static void check_uncalled(ets_checker *checker, int index) {
    const ets_handler *handler = &checker->tree->handlers[index];
    if (ets_senders_of(checker, index) || checker->any_garbled || checker->config->frame_ms > 0) {
        return;
    }
    if (flag_event_as_trigger(checker, handler)) {
        return;
    }
    ets_nearest nearest = {.word = handler->parameters};
    for (ets_symbol word = 0; word < ETS_WORD_COUNT; word++) {
        if (ets_receiver_of(word) != ETS_FOR_NOBODY &&
            ets_select_trigger(checker->script, handler->block, word) == ETS_NONE) {
            ets_compare(checker, &nearest, ets_name_of(checker, word));
        }
    }
    if (nearest.best && nearest.distance <= 2) {
        ets_propose(
            checker,
            ets_flag(checker, ETS_CODE_EVENT_NEVER_SENT, handler->block, handler->parameter_span,
                     "neither the game nor the script sends 'trigger %.60s'", handler->parameters),
            nearest.best);
    } else if (checker->config->map) {
        ets_flag(checker, ETS_CODE_UNUSED_HANDLER, handler->block, ets_header_of(handler),
                 "neither the script nor the map sends 'trigger %.60s' to '%.60s'",
                 handler->parameters, checker->tree->blocks[handler->block].name)
            ->cause = "";
    }
}

static void check_handlers(ets_checker *checker, const ets_block *block) {
    for (int i = block->first_handler; i < block->first_handler + block->handler_count; i++) {
        const ets_handler *handler = &checker->tree->handlers[i];
        int drafts = checker->drafts.count;
        bool is_deaf = !checker->script->entry_points[i].event;
        int shadow = is_deaf ? ETS_NONE : shadow_of(checker, block, i);
        if (is_deaf && handler->statement_count > 0) {
            ets_flag(checker, ETS_CODE_EVENT_NEVER_SENT, handler->block, handler->parameter_span,
                     "this handler never runs: %s starts %s only if nothing follows its name",
                     ets_title_of(checker), handler->event->name);
        } else if (shadow != ETS_NONE) {
            flag_shadowed(checker, handler, &checker->tree->handlers[shadow]);
        } else if (handler->statement_count == 0) {
            continue;
        } else if (handler->event->is_never_sent) {
            ets_flag(checker, ETS_CODE_EVENT_NEVER_SENT, handler->block, handler->name_span,
                     "this handler never runs: a multiplayer server does not send %s",
                     handler->event->name);
        } else if (*handler->parameters && handler->event == &ets_events[ETS_EVENT_TRIGGER]) {
            check_uncalled(checker, i);
        } else if (*handler->parameters) {
            check_parameter(checker, handler);
        }
        checker->facts[i].is_flagged = checker->drafts.count > drafts;
    }
}

static void flag_without_entity(ets_checker *checker, const ets_block *block) {
    const ets_startup *startup = checker->startup;
    bool decides = false;
    bool empty = true;
    for (int i = block->first_handler; i < block->first_handler + block->handler_count; i++) {
        decides = decides || ets_decides_round(checker, &checker->tree->handlers[i]);
        empty = empty && checker->tree->handlers[i].statement_count == 0;
    }
    ets_nearest nearest = {.word = block->name};
    for (int i = 0; i < startup->without_block.count &&
                    ets_compare_name(checker, &nearest, startup->without_block.items[i]);) {
        i++;
    }
    ets_draft *draft = ets_flag(checker, ETS_CODE_BLOCK_WITHOUT_ENTITY, ETS_NONE, block->name_span,
                                "no entity has scriptname '%.60s'", block->name);
    draft->effect =
        decides ? "this block never runs and cannot decide the round" : "this block never runs";
    ets_propose(checker, draft, nearest.best);
    ets_set_severity(draft, empty ? ETS_NOTE : ETS_WARNING);
    draft->cause = decides || nearest.best ? NULL : "";
}

/* Past the limit the VM has said so. */
static void check_memory(ets_checker *checker) {
    enum { SAFE_PERCENT = 95 };
    int most = ets_most_handlers(checker->tree->dialect);
    int count = checker->startup->vm->state->handlers_read;
    if (count <= most && count * 100 > most * SAFE_PERCENT) {
        ets_draft *draft =
            ets_flag(checker, ETS_CODE_OUT_OF_MEMORY, ETS_NONE,
                     checker->tree->blocks[checker->tree->block_count - 1].name_span,
                     "the entities have %d handlers in all, and %s has memory for about %d", count,
                     ets_title_of(checker), most / 100 * 100);
        draft->failure = ETS_NO_LOAD;
        ets_demote(checker, draft, "if their texts fill the rest");
    }
}

void ets_lint_blocks(ets_checker *checker) {
    const ets_tree *tree = checker->tree;
    check_memory(checker);
    if (tree->block_count == 0 && checker->drafts.count == 0) {
        ets_flag(checker, ETS_CODE_NO_BLOCKS, ETS_NONE, (ets_span){0, 0},
                 "this script has no block, so it does nothing");
    }
    for (int i = 0; i < tree->block_count; i++) {
        const ets_block *block = &tree->blocks[i];
        int first = ets_block_called(checker, block->name);
        if (checker->garbled[i] || checker->garbled[first]) {
            continue;
        }
        if (first != i) {
            flag_duplicate_block(checker, block, &tree->blocks[first]);
        } else if (!checker->startup->blocks[i].has_entity) {
            flag_without_entity(checker, block);
        } else if (block->standing == ETS_BLOCK_HIDDEN &&
                   checker->script->search_fault == ETS_NONE) {
            ets_flag(
                checker, ETS_CODE_TEXT_NEVER_READ, ETS_NONE, block->name_span,
                "the game never finds block '%.60s', because of an extra brace or \"\" above it",
                block->name)
                ->cause = "hidden";
        } else {
            check_handlers(checker, block);
        }
    }
}
