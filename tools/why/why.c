#include "tools/base/words.h"
#include "tools/why/inquest.h"

enum { MOST_PARTS = 6 /* of one condition, that are explained */, MOST_WARNINGS = 3 };

/* A part of the condition that is read from the round. */
typedef struct {
    int node;
    int64_t value;
    int changed_by, changed_at; /* entries; or ETS_NONE and 0 */
    int changed_before_by;
    ets_entity_state state; /* of its entity */
} watched_part;

typedef struct {
    inquest in;
    const condition_set *set;
    LIST(watched_part) parts;
    int part_count, parts_told;
    const log_step *last_step; /* at whose problem the question is asked, or NULL */
    int asked_entry;           /* or at which entry; or 0 */
    int last_entry;            /* of either, once it has come; or ETS_NONE */
    driver then, before_end;   /* copies of the round */
    diagnostic_list *warnings; /* or NULL */
} questioner;

static const condition_node *node_at(const questioner *self, int index) {
    return &self->set->nodes.items[index];
}

static bool is_part(const condition_node *node) {
    return node->kind != CONDITION_NUMBER && node->left == ETS_NONE;
}

/* ---- The replay ----------------------------------------------------------------------------- */

static void watch_parts(questioner *self, int index) {
    if (index == ETS_NONE || FIND(each, self->parts, each->node == index)) {
        return;
    }
    const condition_node *node = node_at(self, index);
    self->part_count += is_part(node);
    if (is_part(node) && node->kind != CONDITION_CLOCK && node->kind != CONDITION_ACCUM) {
        LIST_ADD(self->parts, (watched_part){index, INT64_MIN, ETS_NONE, 0, ETS_NONE});
    }
    watch_parts(self, node->left);
    watch_parts(self, node->right);
}

static void copy_round(driver *copy, const ets_vm *vm) {
    driver_take_state(copy, ets_vm_state(vm, &(size_t){0}));
}

static void look_at_parts(questioner *self, const ets_vm *vm, int entry, int earlier_context) {
    const journal *book = &self->in.book;
    FOR_EACH (part, self->parts) {
        const condition_node *node = node_at(self, part->node);
        if (node->kind == CONDITION_ENTITY && node->entity >= ets_vm_entity_count(vm)) {
            continue; /* it is still to spawn */
        }
        int64_t value = condition_value(self->set, part->node, vm, book->memory);
        bool is_news =
            value != part->value && (part->value != INT64_MIN || (node->bit != ETS_NONE && value));
        if (node->kind == CONDITION_ENTITY && node->property == PROPERTY_INVISIBLE) {
            /* A line may hide an object before it has first appeared. */
            ets_entity_state state = ets_vm_entity(vm, node->entity).state;
            is_news |=
                state != part->state && part->changed_by == ETS_NONE && part->value != INT64_MIN;
            part->state = state;
        }
        if (is_news) {
            part->changed_before_by = part->changed_by;
            part->changed_by = node->bit == ETS_NONE         ? earlier_context
                               : node->kind == CONDITION_RAN ? entry
                                                             : book->context;
            part->changed_at = entry;
        }
        part->value = value;
    }
}

static void stop_at(questioner *self, const ets_vm *vm, int entry) {
    self->last_entry = entry;
    self->in.book.is_full = true; /* nothing later is of account */
    copy_round(&self->then, vm);
    self->in.vm = self->then.vm;
}

static void on_entry(void *user, const ets_vm *vm, int entry, int earlier_context) {
    questioner *self = user;
    const journal_entry *made = entry_of(&self->in.book, entry);
    if (self->last_entry == ETS_NONE) {
        look_at_parts(self, vm, entry, earlier_context);
    }
    bool may_end = made->kind == ETS_NOTICE_TIME_UP ||
                   (made->kind == ETS_NOTICE_ACTION &&
                    effects_at(&self->in.book, made->statement)->ends_round);
    if (may_end && ets_vm_phase(vm) == ETS_RUNNING) {
        copy_round(&self->before_end, vm);
        self->in.playable = self->before_end.vm;
    }
    if (entry > 0 && entry == self->asked_entry) {
        stop_at(self, vm, entry);
        self->in.next_line = made->kind == ETS_NOTICE_ACTION ? entry : 0;
    }
}

static void on_problem(void *user, const replay_problem *problem) {
    questioner *self = user;
    inquest *in = &self->in;
    int entry = (int)in->book.entries.count - 1;
    if (problem->kind == PROBLEM_REFUSED && problem->refusal) {
        LIST_ADD(in->refusals, (noted_refusal){entry, *problem->play, *problem->refusal,
                                               copy_text(problem->said.message)});
    }
    if (self->warnings && self->warnings->count < MOST_WARNINGS &&
        (problem->kind == PROBLEM_UNKNOWN_NAME || problem->kind == PROBLEM_NEEDS_MAP)) {
        diagnostics_add(self->warnings, &problem->said);
    }
    if (self->last_step && problem->step == self->last_step) {
        stop_at(self, in->round.vm, entry);
    }
}

static void questioner_open(questioner *self, const loaded_map *loaded, const log_case *events) {
    *self = (questioner){{loaded}, &events->conditions, .last_entry = ETS_NONE};
    journal_open(&self->in.book, loaded);
    driver_open(&self->then, loaded, NULL, NULL);
    driver_open(&self->before_end, loaded, NULL, NULL);
    driver_open(&self->in.round, loaded, NULL, NULL);
    self->in.vm = self->in.round.vm;
}

static void replay(questioner *self, log_case *events, int condition, replay_extent extent,
                   int32_t until) {
    journal *book = &self->in.book;
    book->conditions = self->set;
    book->memory = allocate(conditions_memory_size(self->set) + 1, 1);
    book->user = self;
    book->on_entry = on_entry;
    book->on_problem = on_problem;
    watch_parts(self, condition);
    journal_replay(book, &self->in.round, events, extent, until);
    if (self->last_entry == ETS_NONE) {
        look_at_parts(self, self->in.vm, (int)book->entries.count - 1, book->context);
    }
    book->entries.count = self->in.next_line ? (size_t)self->in.next_line : book->entries.count;
    self->in.ms = extent == REPLAY_TO_TIME && ets_vm_phase(self->in.vm) == ETS_RUNNING
                      ? until
                      : ets_vm_clock(self->in.vm);
    if (ets_vm_phase(self->in.vm) == ETS_RUNNING || !self->in.playable) {
        self->in.playable = self->in.vm;
    }
}

static void questioner_close(questioner *self) {
    FOR_EACH (each, self->in.refusals) {
        free(each->message);
    }
    free(self->in.refusals.items);
    free(self->in.causes.items);
    free(self->in.book.memory);
    free(self->parts.items);
    journal_close(&self->in.book);
    driver_close(&self->in.round);
    driver_close(&self->then);
    driver_close(&self->before_end);
}

/* ---- Taking the condition apart ------------------------------------------------------------- */

static int64_t value_at(const questioner *self, int index) {
    return condition_value(self->set, index, self->in.vm, self->in.book.memory);
}

static void tell_of_ending(inquest *in) {
    const journal *book = &in->book;
    int end = (int)book->entries.count - 1;
    while (end > 0 && entry_of(book, end)->kind != ETS_NOTICE_ROUND_END) {
        end--;
    }
    const ets_fault *fault = ets_vm_fault(in->round.vm);
    if (fault && ets_vm_phase(in->vm) == ETS_FAULTED) {
        tell_chain(in, book->context);
        tell_of_state(in, locate_fault(in->loaded, fault).place.line, "%s", fault->message);
    } else if (end > 0) {
        tell_chain(in, entry_of(book, end)->cause);
    }
}

/* The last line that has set the winner counts, even if that changed nothing. */
static int setter_of_winner(const inquest *in) {
    int statement = ets_vm_round(in->vm).winner_statement;
    int entry = (int)in->book.entries.count - 1;
    while (entry > 0 && (entry_of(&in->book, entry)->kind != ETS_NOTICE_ACTION ||
                         entry_of(&in->book, entry)->statement != statement)) {
        entry--;
    }
    return entry > 0 ? entry : ETS_NONE;
}

static void explain_accum(inquest *in, const condition_node *node, accum_wish wish,
                          bool is_as_wanted) {
    wish.entity = node->entity;
    wish.index = (int)node->number;
    int last_write = tell_writes(in, &wish, (int)in->book.entries.count,
                                 is_as_wanted ? IS_THE_POINT : IS_NEEDED);
    if (is_as_wanted && last_write > 0) {
        tell_chain(in, last_write);
    } else if (is_as_wanted) {
        tell_of_state(in, 0, "no line has changed %s`%s`",
                      wish.test == CONDITION_BIT ? "that bit of " : "", node->source);
    } else {
        tell_miss(in, goal_of_wish(in, &wish, last_write + 1));
    }
}

/* `wish` is what the asker would have it be. */
static void explain_part(questioner *self, int index, accum_wish wish, bool is_as_wanted) {
    inquest *in = &self->in;
    const condition_node *node = node_at(self, index);
    const watched_part *part = FIND(each, self->parts, each->node == index);
    bool is_about_end = node->kind == CONDITION_CLOCK || node->kind == CONDITION_ENDED ||
                        node->kind == CONDITION_PHASE;
    if (node->kind == CONDITION_NUMBER || ++self->parts_told > MOST_PARTS) {
        return;
    }
    in->part = self->part_count > 1 ? node->source : NULL;
    if (node->kind == CONDITION_ACCUM) {
        explain_accum(in, node, wish, is_as_wanted);
        return;
    }
    int change = node->kind == CONDITION_WINNER ? setter_of_winner(in)
                 : part                         ? part->changed_by
                                                : ETS_NONE;
    size_t told = in->causes.count;
    if (is_about_end) {
        tell_of_ending(in);
    } else if (change != ETS_NONE) {
        tell_chain(in, change);
    }
    if (!is_as_wanted && !is_about_end && part && part->changed_before_by != ETS_NONE &&
        node->kind != CONDITION_WINNER) {
        tell_chain(in, part->changed_before_by);
    }
    if (node->kind == CONDITION_RAN && change != ETS_NONE) {
        SCOPED char *name = handler_name(in->loaded->script, node->handler);
        tell_of_state(in, handler_line(in->loaded->script, node->handler), "`%s` starts", name);
        in->causes.items[in->causes.count - 1].told.ms = entry_of(&in->book, change)->ms;
        in->causes.items[in->causes.count - 1].entry = change;
    }
    bool can_change = node->kind != CONDITION_CLOCK && (node->bit == ETS_NONE || wish.outcome);
    /* What keeps a thing from having happened is the reason that it has not. */
    bool is_absent = node->bit != ETS_NONE ? !value_at(self, index)
                                           : is_as_wanted && in->causes.count == told &&
                                                 wish.test == CONDITION_NUMBER && !wish.outcome;
    wish.outcome |= is_absent;
    if ((!is_as_wanted && can_change) || is_absent) {
        goal wanted = goal_of_condition(
            in, node, &wish,
            !is_about_end && part && node->kind != CONDITION_WINNER ? part->changed_at : 0);
        wanted.overruled = node->kind == CONDITION_WINNER && change != ETS_NONE ? change : 0;
        bool needs_no_line = is_about_end && wanted.statements.count == 0;
        if (needs_no_line && ets_vm_phase(in->vm) == ETS_RUNNING) {
            tell_of_state(in, 0, "the round is still running");
        }
        if (needs_no_line && in->causes.count > told) {
            return;
        }
        tell_miss(in, wanted);
    } else if (in->causes.count == told && !is_about_end) {
        tell_of_state(in, 0,
                      node->kind == CONDITION_WINNER
                          ? "no line has set a winner, so the game gives the win to the Axis"
                          : "that is as it was at the start");
    }
}

static accum_wish wish_of_comparison(condition_kind kind, int32_t operand, bool wanted) {
    bool is_opposite =
        kind == CONDITION_UNEQUAL || kind == CONDITION_AT_MOST || kind == CONDITION_AT_LEAST;
    condition_kind test = kind == CONDITION_UNEQUAL    ? CONDITION_EQUAL
                          : kind == CONDITION_AT_MOST  ? CONDITION_GREATER
                          : kind == CONDITION_AT_LEAST ? CONDITION_LESS
                                                       : kind;
    return (accum_wish){.test = test, operand, wanted != is_opposite};
}

static void explain_truth(questioner *self, int index, bool wanted);

static void explain_number(questioner *self, int index, bool is_as_wanted) {
    const condition_node *node = index == ETS_NONE ? NULL : node_at(self, index);
    if (node && is_part(node)) {
        explain_part(self, index, (accum_wish){.test = CONDITION_NUMBER, .outcome = true},
                     is_as_wanted || node->kind != CONDITION_ACCUM);
    } else if (node && reads_a_number(node) && node->right != ETS_NONE) {
        explain_number(self, node->left, is_as_wanted);
        explain_number(self, node->right, is_as_wanted);
    } else if (node && node->kind == CONDITION_NEGATE) {
        explain_number(self, node->left, is_as_wanted);
    } else if (node && value_at(self, index)) {
        explain_truth(self, index, true);
    }
}

static void explain_truth(questioner *self, int index, bool wanted) {
    const condition_node *node = node_at(self, index);
    bool is_true = value_at(self, index) != 0;
    bool is_as_wanted = is_true == wanted;
    if (node->kind == CONDITION_NOT) {
        explain_truth(self, node->left, !wanted);
    } else if (node->kind == CONDITION_AND || node->kind == CONDITION_OR) {
        bool one_decides = is_true == (node->kind == CONDITION_OR);
        bool left_decides = (value_at(self, node->left) != 0) == is_true;
        if (left_decides) {
            explain_truth(self, node->left, wanted);
        }
        if (!left_decides || !one_decides) {
            explain_truth(self, node->right, wanted);
        }
    } else if (node->kind == CONDITION_BEFORE) {
        explain_truth(self, node->left, true);
        if (value_at(self, node->right)) {
            explain_truth(self, node->right, true);
        }
    } else if (node->kind == CONDITION_BIT && is_part(node_at(self, node->left))) {
        explain_part(self, node->left,
                     (accum_wish){.test = CONDITION_BIT, (int32_t)node->number, wanted},
                     is_as_wanted);
    } else if (is_comparison(node) && is_part(node_at(self, node->left)) &&
               node_at(self, node->right)->kind == CONDITION_NUMBER) {
        explain_part(
            self, node->left,
            wish_of_comparison(node->kind, (int32_t)node_at(self, node->right)->number, wanted),
            is_as_wanted);
    } else if (node->kind == CONDITION_ACCUM) {
        explain_part(self, index, (accum_wish){.test = CONDITION_EQUAL, 0, !wanted}, is_as_wanted);
    } else if (is_part(node)) {
        explain_part(self, index, (accum_wish){.test = CONDITION_NUMBER, .outcome = wanted},
                     is_as_wanted);
    } else {
        explain_number(self, node->left, is_as_wanted);
        explain_number(self, node->right, is_as_wanted);
    }
}

/* ---- The questions -------------------------------------------------------------------------- */

bool explain_condition(explanation *self, const loaded_map *loaded, log_case *events,
                       why_question asked, diagnostic_list *warnings, diagnostic_list *errors) {
    SCOPED_BY(questioner_close) questioner asker;
    SCOPED text_buffer text = {0};
    *self = (explanation){0};
    questioner_open(&asker, loaded, events);
    asker.warnings = warnings;
    asker.asked_entry = asked.entry;
    int condition =
        read_condition_for(&asker.in.round, &events->conditions, asked.condition, &text);
    if (condition == ETS_NONE) {
        return fail(errors, "in the condition `%s`: %s", asked.condition, text.bytes);
    }
    replay(&asker, events, condition, asked.ms == ETS_NONE ? REPLAY_TO_END : REPLAY_TO_TIME,
           asked.ms);
    if (asker.in.book.is_full && asker.last_entry == ETS_NONE) {
        return fail(errors,
                    "more than %d things happen in this round, which is the limit; ask about an "
                    "earlier time with --at",
                    MAX_JOURNAL_ENTRIES);
    }
    if (!ets_vm_fault(asker.in.vm) || value_at(&asker, condition)) {
        explain_truth(&asker, condition, true);
    }
    if (ets_vm_fault(asker.in.vm)) {
        tell_of_ending(&asker.in);
    }
    condition_describe_actual(asker.set, condition, asker.in.vm, asker.in.book.memory,
                              text_clear(&text));
    *self = (explanation){value_at(&asker, condition) != 0, asker.in.ms, text_take(&text)};
    take_causes(&asker.in, MOST_CAUSES, self);
    return true;
}

void explain_problem(explanation *self, const loaded_map *loaded, log_case *events,
                     const log_step *step) {
    SCOPED_BY(questioner_close) questioner asker;
    *self = (explanation){0};
    questioner_open(&asker, loaded, events);
    asker.last_step = step;
    replay(&asker, events, step->kind == STEP_EXPECT ? step->condition : ETS_NONE,
           REPLAY_TO_LAST_LINE, 0);
    const noted_refusal *refused = FIND(each, asker.in.refusals, each->entry == asker.last_entry);
    if (refused) {
        asker.in.depth = -1; /* its own message is the first miss */
        tell_why_refused(&asker.in, &refused->refusal, refused->entry);
    } else if (asker.last_entry != ETS_NONE && step->kind == STEP_EXPECT) {
        explain_truth(&asker, step->condition, true);
    }
    take_causes(&asker.in, MOST_CAUSES_IN_SHORT, self);
}

void explanation_free(explanation *self) {
    FOR_EACH (each, self->causes) {
        free(each->message);
    }
    free(self->causes.items);
    free(self->facts);
    *self = (explanation){0};
}
