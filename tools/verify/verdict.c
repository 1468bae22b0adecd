/* A search's result in words: the verdict, who can win, and the model within which that holds. */
#include "tools/verify/verdict.h"
#include "tools/base/times.h"
#include "tools/base/words.h"
#include "tools/events/playable.h"

#include <float.h>
#include <math.h>

enum { MAX_NAMED = 8, MAX_PLAYS_DESCRIBED = 12 };

verdict_kind kind_of_verdict(const verdict *self) {
    const search_result *result = self->result;
    return result->findings.count > 0 || result->known_findings > 0 ? VERDICT_VIOLATED
           : is_complete(result)                                    ? VERDICT_VERIFIED
                                                                    : VERDICT_INCOMPLETE;
}

verdict_kind news_in_verdict(const verdict *self) {
    const search_result *result = self->result;
    return result->findings.count > 0                                 ? VERDICT_VIOLATED
           : is_complete(result) || result->is_known_to_be_incomplete ? VERDICT_VERIFIED
                                                                      : VERDICT_INCOMPLETE;
}

const char *subject_of_fault(const referee_input *shared, const violation *fault) {
    return fault->rule != ETS_NONE      ? shared->book->rules.items[fault->rule].text
           : fault->team != ETS_NO_TEAM ? team_word(fault->team)
                                        : "";
}

void apply_baseline(baseline *known, const referee_input *shared, search_result *result) {
    size_t kept = 0;
    FOR_EACH (each, result->findings) {
        if (baseline_knows(known, shared->loaded, &each->said,
                           subject_of_fault(shared, &each->fault))) {
            finding_free(each);
            result->known_findings++;
        } else {
            result->findings.items[kept++] = *each;
        }
    }
    result->findings.count = kept;
    diagnostic open = {
        ETS_WARNING, verdict_word(VERDICT_INCOMPLETE), "", {shared->loaded->script_file}};
    result->is_known_to_be_incomplete = !is_complete(result) && result->stop != INTERRUPTED &&
                                        baseline_knows(known, NULL, &open, "");
}

const char *verdict_word(verdict_kind kind) {
    return kind == VERDICT_VERIFIED   ? "verified"
           : kind == VERDICT_VIOLATED ? "violated"
                                      : "incomplete";
}

static void add_reason_to_stop(text_buffer *text, const verdict *self) {
    switch (self->result->stop) {
    case OUT_OF_TIME:
        text_printf(text, "it reached its limit of %g s (raise it with --max-seconds)",
                    self->limits->seconds);
        break;
    case OUT_OF_MEMORY:
        text_printf(text, "it reached its limit of %d MB (raise it with --max-memory)",
                    (int)(self->limits->bytes >> 20));
        break;
    default:
        text_add(text, "it was interrupted");
    }
}

static void add_doubt(text_buffer *text, const verdict *self, const violation *fault) {
    text_printf(text, " It could neither show nor rule out the fault %s", fault_code(fault->kind));
    if (fault->rule != ETS_NONE) {
        text_printf(text, " (`%s`)", self->shared->book->rules.items[fault->rule].text);
    } else if (fault->statement != ETS_NONE && fault->kind != FAULT_DEAD_END) {
        text_printf(text, " at line %d",
                    statement_line(self->shared->loaded->script, fault->statement));
    } else if (fault->team != ETS_NO_TEAM) {
        text_printf(text, " of the %s", team_title(fault->team));
    }
    text_add(text, ".");
}

char *verdict_headline(const verdict *self) {
    const search_result *result = self->result;
    text_buffer text = {0};
    size_t count = result->findings.count;
    int known = result->known_findings;
    if (known > 0 && count == 0) {
        text_printf(&text, "Nothing new: %d known fault%s", known, known == 1 ? "" : "s");
    } else if (known > 0) {
        text_printf(&text, "Violated: %d new and %d known faults", (int)count, known);
    } else if (count > 0) {
        text_printf(&text, "Violated: %d fault%s", (int)count, count == 1 ? "" : "s");
    } else {
        text_add(&text, kind_of_verdict(self) == VERDICT_VERIFIED ? "Verified: no fault"
                                                                  : "Incomplete: no fault");
    }
    if (result->states == 0 && result->stop != GOES_ON) { /* it did not get to count them */
        text_add(&text, " so far.");
    } else if (result->states < 1e12) {
        text_printf(&text, " in %.0f situation%s.", result->states, result->states == 1 ? "" : "s");
    } else {
        text_printf(&text, " in over 10^%d situations.", (int)log10(fmin(result->states, DBL_MAX)));
    }
    if (result->gap) {
        text_printf(&text, " But %s.", result->gap);
    }
    if (result->stop != GOES_ON) {
        text_add(&text, " The search stopped when ");
        add_reason_to_stop(&text, self);
        text_add(&text, kind_of_verdict(self) == VERDICT_VIOLATED
                            ? ", so there may be more."
                            : ". `etscript simulate` can try other orders at random.");
    }
    FOR_EACH (each, result->doubts) {
        add_doubt(&text, self, each);
    }
    return text_take(&text);
}

enum { MAX_VISITS = 9 }; /* more is a stay in an area, as an escort makes */

static bool is_same_step(const round_step *a, const round_step *b) {
    return a->kind == b->kind && a->play.entity == b->play.entity && a->play.verb == b->play.verb &&
           a->play.team == b->play.team && a->handler == b->handler &&
           (a->play.verb != ETS_DAMAGE || a->play.amount == b->play.amount);
}

static void add_step(text_buffer *text, const referee_input *shared, const round_step *step) {
    if (step->kind == STEP_EVENT) {
        add_handler_name(text, shared->loaded->script, step->handler);
        return;
    }
    const char *name = ets_vm_play_name(shared->ready, step->play.verb, step->play.entity);
    text_printf(text, "%s %s %s", team_word(step->play.team), ets_verb_name(step->play.verb),
                name ? name : entity_label(shared->ready, step->play.entity));
    if (step->play.verb == ETS_DAMAGE) {
        text_printf(text, " %d", step->play.amount);
    }
}

char *describe_plays(const referee_input *shared, const round_plan *plan) {
    text_buffer text = {0};
    int described = 0;
    FOR_EACH (each, plan->steps) {
        if (FIND(other, plan->steps, is_same_step(&other->step, &each->step)) != each) {
            continue;
        }
        if (++described > MAX_PLAYS_DESCRIBED) {
            text_add(&text, ", ...");
            break;
        }
        text_add(&text, described > 1 ? ", " : "");
        add_step(&text, shared, &each->step);
        int times = 0;
        int32_t last_ms = each->ms;
        FOR_EACH (other, plan->steps) {
            times += is_same_step(&other->step, &each->step);
            last_ms = is_same_step(&other->step, &each->step) ? other->ms : last_ms;
        }
        if (times > MAX_VISITS && each->step.kind == STEP_PLAY &&
            each->step.play.verb == ETS_ENTER) {
            text_printf(&text, " (again and again for %s)",
                        format_time((last_ms - each->ms + 999) / 1000 * 1000).text);
        } else if (times > 1) {
            text_printf(&text, " (%d times)", times);
        }
    }
    return text_take(&text);
}

static void add_way(text_buffer *text, const verdict *self, const way_to_end *way) {
    if (way->ending.winner == ETS_NO_TEAM) {
        text_add(text, "It can be a draw");
    } else {
        text_printf(text, "The %s can win", team_title(way->ending.winner));
    }
    text_add(text, way->ending.by_clock ? " when time is up" : "");
    if (way->ending.statement != ETS_NONE) {
        text_printf(text, " at line %d",
                    statement_line(self->shared->loaded->script, way->ending.statement));
    }
    SCOPED char *plays = describe_plays(self->shared, &way->plan);
    text_printf(text, *plays ? ", after: %s\n" : ", with no play at all.%s\n", plays);
}

char *verdict_winners(const verdict *self) {
    static const ets_team teams[] = {ETS_AXIS, ETS_ALLIES, ETS_NO_TEAM};
    const search_result *result = self->result;
    text_buffer text = {0};
    for (size_t team = 0; team < COUNT_OF(teams); team++) {
        size_t before = text.length;
        FOR_EACH (each, result->ways) {
            if (each->ending.winner == teams[team]) {
                add_way(&text, self, each);
            }
        }
        FOR_EACH (each, result->open_ways) {
            if (each->winner == teams[team] && teams[team] != ETS_NO_TEAM) {
                text_printf(&text, "It is not known whether the %s can win at line %d.\n",
                            team_title(teams[team]),
                            statement_line(self->shared->loaded->script, each->statement));
            }
        }
        if (text.length == before && teams[team] != ETS_NO_TEAM) {
            text_printf(&text,
                        result->cannot_win[teams[team]] ? "The %s cannot win.\n"
                                                        : "No win was found for the %s.\n",
                        team_title(teams[team]));
        }
    }
    return text_take(&text);
}

static void add_names(text_buffer *text, const ets_vm *vm, const int *entities, size_t count) {
    for (size_t i = 0; i < count && i < MAX_NAMED; i++) {
        ets_entity facts = ets_vm_entity(vm, entities[i]);
        bool is_numbered =
            !facts.scriptname && !facts.targetname && facts.model && *facts.model == '*';
        text_printf(text, "%s`%s`", i ? ", " : "",
                    is_numbered ? facts.model : entity_label(vm, entities[i]));
    }
    if (count > MAX_NAMED) {
        text_printf(text, " and %d more", (int)(count - MAX_NAMED));
    }
}

static bool is_assumed(const rulebook *book, int handler) {
    return FIND(each, book->rules, each->kind == ASSUME_EVENT && each->handler == handler);
}

/* The commonest reason why a search with a map does not get far. */
static void add_unheard_deaths(text_buffer *text, const verdict *self) {
    const referee_input *shared = self->shared;
    const ets_script *script = shared->loaded->script;
    int count = 0;
    for (int entity = 0; shared->loaded->config.map && entity < ets_vm_entity_count(shared->ready);
         entity++) {
        ets_entity facts = ets_vm_entity(shared->ready, entity);
        bool is_bare = facts.role == ETS_ROLE_EXPLOSIVE && facts.owner == ETS_NO_TEAM &&
                       facts.block != ETS_NONE;
        int death = is_bare ? ets_script_find_handler(script, facts.block,
                                                      ets_script_find_event(script, "death"), NULL)
                            : ETS_NONE;
        if (!facts.live || death == ETS_NONE || self->result->reached[death]) {
            continue;
        }
        if (count++ == 0) {
            text_add(text,
                     "A func_explosive without a trigger_objective_info gets no `death` when it is "
                     "shot. To search as if it did, put in a rules file:\n");
        }
        text_printf(text, "  assume %s death may happen once\n", facts.scriptname);
    }
}

static bool takes_plays(const ets_vm *vm, int entity) {
    ets_verb verb = 0;
    while (verb < ETS_VERB_COUNT && !verb_fits(vm, verb, entity)) {
        verb++;
    }
    return verb < ETS_VERB_COUNT;
}

static void add_plays(text_buffer *text, const referee_input *shared) {
    SCOPED LIST(int) ignored = {0};
    for (int entity = 0; entity < ets_vm_entity_count(shared->ready); entity++) {
        if (ets_slice_verbs(shared->slice, entity) == 0 && takes_plays(shared->ready, entity)) {
            LIST_ADD(ignored, entity);
        }
    }
    text_add(text, "Players can reach everything at once, unless the script hides it or an "
                   "`assume` line forbids it.\n");
    if (ignored.count > 0) {
        text_add(text, "Plays on these have no effect on any rule, so they were not tried: ");
        add_names(text, shared->ready, ignored.items, ignored.count);
        text_add(text, ".\n");
    }
    size_t listed = 0;
    FOR_EACH (each, shared->events) {
        int handler = each->handler;
        if (ets_slice_has_handler(shared->slice, handler) && !is_assumed(shared->book, handler)) {
            SCOPED char *name = handler_name(shared->loaded->script, handler);
            text_printf(text, "%s`%s`", listed++ ? ", " : "These may be sent at any time: ", name);
        }
    }
    text_add(text, listed ? ".\n" : "");
    if (shared->unplayed.count > 0) {
        text_add(text,
                 "There is no play that uses these, so the search did not look for dead ends: ");
        add_names(text, shared->ready, shared->unplayed.items, shared->unplayed.count);
        text_add(text, ".\n");
    } else if (!shared->loaded->config.map) {
        text_add(text, "Without a map, classes are guesses, `alertentity` and `setstate` do "
                       "nothing, and the search does not look for dead ends.\n");
    }
}

char *verdict_model(const verdict *self) {
    const referee_input *shared = self->shared;
    text_buffer text = {0};
    text_add(
        &text,
        self->result->stop == GOES_ON
            ? "Any play may come at any moment, and any number of times. Pauses were not tried.\n"
            : "The search did not try all orders of plays. Pauses were not tried.\n");
    if (ets_vm_round(shared->ready).gametype == ETS_GAMETYPE_LAST_MAN_STANDING) {
        text_add(&text, "Wiping a team out was not tried.\n");
    }
    SCOPED char *rules = shared->book->file.path || !shared->loaded->setup.script
                             ? NULL
                             : file_beside(shared->loaded->setup.script, ".rules");
    if (rules) {
        text_printf(&text, "%s was not used. To use it, name it after the script.\n",
                    path_basename(rules));
    }
    add_plays(&text, shared);
    add_unheard_deaths(&text, self);
    text_add(&text, shared->loaded->config.zero_draws ? "Every random number is 0.\n" : "");
    text_add(&text, ets_slice_has_sudden_death(shared->slice) ? "Sudden death is on.\n" : "");
    FOR_EACH (each, shared->book->rules) {
        if (is_assumption(each->kind)) {
            text_printf(&text, "The rules say: `%s`.\n", each->text);
        }
    }
    for (fault_kind kind = 0; kind < FAULT_BROKEN_RULE; kind++) {
        if (shared->book->ignores[kind]) {
            text_printf(&text, "The rules say: `ignore %s`.\n", fault_code(kind));
        }
    }
    return text_take(&text);
}
