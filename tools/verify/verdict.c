/* A search's result in words: the verdict, who can win, and the model within which that holds. */
#include "tools/verify/verdict.h"
#include "tools/base/words.h"

enum { MAX_NAMED = 8 };

verdict_kind kind_of_verdict(const verdict *self) {
    const search_result *result = self->result;
    return result->findings.count > 0                     ? VERDICT_VIOLATED
           : result->is_complete && !result->doubts.count ? VERDICT_VERIFIED
                                                          : VERDICT_INCOMPLETE;
}

const char *verdict_word(verdict_kind kind) {
    return kind == VERDICT_VERIFIED   ? "verified"
           : kind == VERDICT_VIOLATED ? "violated"
                                      : "incomplete";
}

static void add_reason_to_stop(text_buffer *text, const verdict *self) {
    switch (self->result->stop) {
    case SEARCH_OUT_OF_TIME:
        text_printf(text, "it reached its limit of %g s (raise it with --max-seconds)",
                    self->limits->seconds);
        break;
    case SEARCH_OUT_OF_MEMORY:
        text_printf(text, "it reached its limit of %d MB (raise it with --max-memory)",
                    (int)(self->limits->bytes >> 20));
        break;
    case SEARCH_INTERRUPTED:
        text_add(text, "it was interrupted");
        break;
    case SEARCH_LEFT_DRAWS_OUT:
        text_printf(text, "it had tried %d combinations of the random numbers in one frame",
                    MAX_CHOICES);
        break;
    default:
        text_add(text, "it found something (add --bound 1 to search further)");
    }
}

char *verdict_headline(const verdict *self) {
    const search_result *result = self->result;
    text_buffer text = {0};
    size_t count = result->findings.count;
    if (count > 0) {
        text_printf(&text, "Violated: %d fault%s", (int)count, count == 1 ? "" : "s");
    } else {
        text_add(&text, kind_of_verdict(self) == VERDICT_VERIFIED ? "Verified: no fault"
                                                                  : "Incomplete: no fault");
    }
    text_printf(&text, " in %llu situation%s.", (unsigned long long)result->states,
                result->states == 1 ? "" : "s");
    if (result->stop == SEARCH_HAS_A_GAP) {
        text_printf(&text, " But the mod's %s.", self->rules->gap);
    } else if (!result->is_complete) {
        text_add(&text, " The search stopped when ");
        add_reason_to_stop(&text, self);
        text_add(&text, count > 0 ? ", so there may be more."
                                  : ". `etscript simulate` can try other orders at random.");
    }
    FOR_EACH (each, result->doubts) {
        const violation *fault = &each->fault;
        text_printf(&text, " It found a possible %s", fault_code(fault->kind));
        if (fault->rule != ETS_NONE) {
            text_printf(&text, " (`%s`)", self->rules->shared->book->rules.items[fault->rule].text);
        } else if (fault->statement != ETS_NONE) {
            text_printf(&text, " at line %d",
                        statement_line(self->loaded->script, fault->statement));
        }
        text_add(&text, ", but no timing of the plays that makes it happen.");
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
                    statement_line(self->loaded->script, way->ending.statement));
    }
    SCOPED char *plays = describe_route(self->rules, &way->route);
    text_printf(text, *plays ? ", after: %s\n" : ", with no play at all.%s\n", plays);
}

/* That the clock may cut into an ordinary ending, or meet it in the last frame, is no way of its
 * own. */
static bool is_ordinary_ending_cut_by_clock(const search_result *result, const way_to_end *way) {
    return way->ending.by_clock &&
           FIND(other, result->ways,
                other->ending.winner == way->ending.winner && !other->is_in_passing &&
                    (way->is_in_passing || (!other->ending.by_clock &&
                                            other->ending.statement == way->ending.statement)));
}

char *verdict_winners(const verdict *self) {
    static const ets_team teams[] = {ETS_AXIS, ETS_ALLIES, ETS_NO_TEAM};
    const search_result *result = self->result;
    text_buffer text = {0};
    for (size_t team = 0; team < COUNT_OF(teams); team++) {
        size_t before = text.length;
        FOR_EACH (each, result->ways) {
            if (each->ending.winner == teams[team] &&
                !is_ordinary_ending_cut_by_clock(result, each)) {
                add_way(&text, self, each);
            }
        }
        if (text.length == before && teams[team] != ETS_NO_TEAM) {
            text_printf(&text,
                        result->is_complete ? "The %s cannot win.\n"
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

static void add_timing(text_buffer *text, const search_result *result) {
    search_depth depth = result->covered;
    if (depth.bound < 0) {
        text_add(text,
                 "The search did not try all orders of plays, not even while the map is quiet.\n");
        return;
    }
    text_add(text, "Every order of plays was tried while the map is quiet");
    if (depth.bound > 0 && result->is_unbounded) {
        text_add(text, ", and any number of plays while it is busy");
    } else if (depth.bound > 0) {
        text_printf(text, ", with up to %d more each time that it is busy", depth.bound);
    }
    if (depth.bound > 0) {
        text_printf(text, " (waits, moves or ticking dynamite): %s",
                    depth.every_frame ? "in every frame"
                    : depth.late      ? "just before and just after each thing that happens"
                                      : "just after each thing that happens");
    }
    text_add(text, ".\n"
                   "Nobody plays while the map is starting up, for 10 s at most.\n"
                   "Time may run out at any moment at which a play was tried.");
    text_add(text, result->was_cut
                       ? " An order of plays was not followed past the real time limit.\n"
                       : "\n");
}

static bool is_assumed(const rulebook *book, int handler) {
    return FIND(each, book->rules, each->kind == ASSUME_EVENT && each->handler == handler);
}

/* The commonest reason why a search with a map does not get far. */
static void add_unheard_deaths(text_buffer *text, const verdict *self) {
    const referee_input *shared = self->rules->shared;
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

static void add_plays(text_buffer *text, const verdict *self) {
    const model *rules = self->rules;
    const referee_input *shared = rules->shared;
    text_add(text, "Players can reach everything at once, unless the script hides it or an "
                   "`assume` line forbids it.\n");
    if (rules->ignored.count > 0) {
        text_add(text, "Plays on these have no effect on any rule, so they were not tried: ");
        add_names(text, shared->ready, rules->ignored.items, rules->ignored.count);
        text_add(text, ".\n");
    }
    size_t listed = 0;
    FOR_EACH (each, rules->shared->events) {
        int handler = each->handler;
        if (ets_slice_has_handler(shared->slice, handler) && !is_assumed(shared->book, handler)) {
            SCOPED char *name = handler_name(shared->loaded->script, handler);
            text_printf(text, "%s`%s`", listed++ ? ", " : "These may be sent at any time: ", name);
        }
    }
    text_add(text, listed ? ".\n" : "");
    if (rules->shared->unplayed.count > 0) {
        text_add(text,
                 "There is no play that uses these, so the search did not look for dead ends: ");
        add_names(text, shared->ready, rules->shared->unplayed.items,
                  rules->shared->unplayed.count);
        text_add(text, ".\n");
    } else if (!shared->loaded->config.map) {
        text_add(text, "Without a map, classes are guesses, `alertentity` and `setstate` do "
                       "nothing, and the search does not look for dead ends.\n");
    }
}

char *verdict_model(const verdict *self) {
    const referee_input *shared = self->rules->shared;
    text_buffer text = {0};
    add_timing(&text, self->result);
    add_plays(&text, self);
    add_unheard_deaths(&text, self);
    text_add(&text, shared->loaded->config.zero_draws ? "Every random number is 0.\n" : "");
    text_add(&text, shared->sudden_death ? "Sudden death is on.\n" : "");
    FOR_EACH (each, shared->book->rules) {
        if (each->kind >= ASSUME_NEVER) {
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
