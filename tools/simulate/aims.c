/* Reads from the script which jobs a team needs to win. */
#include "tools/base/words.h"
#include "tools/simulate/jobs.h"

enum { OBJECTIVE_DONE = 1 };

bool *handlers_reached(const loaded_map *loaded, ets_flow *flow, number_list *waiting,
                       const bool *barred) {
    bool *reached = allocate((size_t)loaded->tree->handler_count + 1, sizeof *reached);
    while (waiting->count > 0) {
        int number = waiting->items[--waiting->count];
        const ets_handler *handler = &loaded->tree->handlers[number];
        if (reached[number] || (barred && barred[number])) {
            continue;
        }
        reached[number] = true;
        for (int line = 0; line < handler->statement_count; line++) {
            ets_handlers next =
                ets_flow_from_line(flow, handler->first_statement + line, ETS_SOONER_OR_LATER);
            for (int i = 0; i < next.count; i++) {
                LIST_ADD(*waiting, next.items[i]);
            }
        }
    }
    return reached;
}

number_list handlers_started_by(ets_flow *flow, const ets_vm *vm, const job *work) {
    number_list copy = {0};
    if (work->kind == JOB_SEND) {
        LIST_ADD(copy, work->handler);
        return copy;
    }
    ets_verb verb = work->kind == JOB_DYNAMITE ? ETS_DESTROY : work->play.verb;
    ets_handlers started =
        ets_flow_from_plays(flow, vm, work->play.entity, ETS_VERB_BIT(verb), ETS_SOONER_OR_LATER);
    for (int i = 0; i < started.count; i++) {
        LIST_ADD(copy, started.items[i]);
    }
    return copy;
}

bool handler_has(const ets_tree *tree, int handler, const char *action) {
    const ets_handler *header = &tree->handlers[handler];
    return FIND_AMONG(line, tree->statements + header->first_statement, header->statement_count,
                      statement_is(line, action));
}

static bool completes_objective(const ets_statement *line, ets_team team) {
    return statement_is(line, "wm_objective_status") && line->argument_count >= 3 &&
           line->arguments[0].integer >= 1 && line->arguments[0].integer <= ETS_OBJECTIVE_COUNT &&
           line->arguments[1].integer == team && line->arguments[2].integer == OBJECTIVE_DONE;
}

/* A vehicle whose way does not lead to the ending is there to break something open, as a tank does
 * a bank. Its last handler that both sets something off and completes an objective is taken for
 * that. */
static void find_breaches(job_list *jobs, ets_flow *flow) {
    const loaded_map *loaded = jobs->land->loaded;
    const ets_tree *tree = loaded->tree;
    SCOPED number_list legs = {0};
    for (int i = 0; i < tree->statement_count; i++) {
        if (statement_is(&tree->statements[i], "followspline") &&
            !(ets_flow_leads(flow, i) & (ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END))) {
            LIST_ADD(legs, tree->statements[i].handler);
        }
    }
    SCOPED bool *reached = handlers_reached(loaded, flow, &legs, NULL);
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_statement *line = &tree->statements[i];
        for (ets_team team = ETS_AXIS; reached[line->handler] && team <= ETS_ALLIES; team++) {
            if (completes_objective(line, team) &&
                handler_has(tree, line->handler, "alertentity")) {
                jobs->breach[team] = i;
            }
        }
    }
}

bool is_breached(const job_list *jobs, const ets_vm *vm, ets_team team) {
    if (jobs->breach[team] == ETS_NONE) {
        return true;
    }
    int number = jobs->land->loaded->tree->statements[jobs->breach[team]].arguments[0].integer;
    return ets_vm_round(vm).objectives[team][number - 1] == OBJECTIVE_DONE;
}

/* It goes by the vehicles that a job bears on: whether most of their legs lead to the ending. */
static time_of_need when_needed(const loaded_map *loaded, const ets_vm *vm, const job *work) {
    const ets_tree *tree = loaded->tree;
    ets_flow *flow = flow_of(loaded, vm);
    SCOPED number_list started = handlers_started_by(flow, vm, work);
    SCOPED bool *reached = handlers_reached(loaded, flow, &started, NULL);
    SCOPED bool *touched = allocate((size_t)tree->block_count + 1, sizeof *touched);
    for (int i = 0; i < tree->handler_count; i++) {
        touched[tree->handlers[i].block] |= reached[i];
    }
    int balance = 0;
    for (int i = 0; i < tree->statement_count; i++) {
        unsigned leads = ets_flow_leads(flow, i);
        if (leads & ETS_IS_TRAVEL && touched[tree->handlers[tree->statements[i].handler].block]) {
            balance += leads & (ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END) ? 1 : -1;
        }
    }
    return balance > 0 ? NEEDED_AFTER_BREACH : balance < 0 ? NEEDED_UNTIL_BREACH : NEEDED_ALWAYS;
}

static bool is_in_slice(const job *work, const ets_slice *slice) {
    return work->kind == JOB_SEND ? ets_slice_has_handler(slice, work->handler)
                                  : ets_slice_verbs(slice, work->play.entity) != 0;
}

/* The referee's slice will not do: it also has what the user's rules speak of. */
void find_aims(job_list *jobs, const ets_vm *vm) {
    ets_slice *slice = NULL;
    find_breaches(jobs, flow_of(jobs->land->loaded, vm));
    if (ets_slice_new(vm, &slice) != ETS_OK) {
        return;
    }
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        if (jobs->breach[team] != ETS_NONE) {
            ets_slice_keep_statement(slice, jobs->breach[team]);
        }
    }
    ets_slice_add_start(slice, vm);
    FOR_EACH (work, jobs->all) {
        work->bears_on_ending = ets_slice_status(slice) == ETS_OK && is_in_slice(work, slice);
        if (jobs->breach[work->play.team] != ETS_NONE) {
            work->needed = when_needed(jobs->land->loaded, vm, work);
        }
    }
    ets_slice_free(slice);
}
