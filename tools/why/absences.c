/* When no handler has come near a goal: a play that was refused or never made, a slip in a name, or
 * that nothing leads there. */
#include "tools/base/words.h"
#include "tools/events/names.h"
#include "tools/events/playable.h"
#include "tools/why/approach.h"

void tell_why_refused(inquest *self, const ets_refusal *refusal, int before) {
    const journal *book = &self->book;
    int change = refusal->entity == ETS_NONE ? 0 : before - 1;
    for (; change > 0; change--) {
        const journal_entry *each = entry_of(book, change);
        bool is_change =
            each->kind == ETS_NOTICE_STATE || each->kind == ETS_NOTICE_REMOVED ||
            (each->kind == ENTRY_OF_STEP && each->previous != ETS_NONE && !refusal->hidden);
        if (is_change && each->entity == refusal->entity) {
            break;
        }
    }
    ets_entity facts = change > 0 ? ets_vm_entity(self->vm, refusal->entity) : (ets_entity){0};
    if (change > 0 && (!refusal->hidden || facts.state != ETS_STATE_DEFAULT)) {
        tell_chain(self, entry_of(book, change)->kind == ENTRY_OF_STEP
                             ? change
                             : entry_of(book, change)->cause);
    }
    if (refusal->hidden) {
        goal wanted = goal_of_showing(self, refusal->entity, change);
        wanted.statements.count > 0 ? go_deeper(self, wanted) : free(wanted.statements.items);
    }
}

static bool is_wanted_play(const approach *self, const ets_play *play, int *handler) {
    *handler = ETS_NONE;
    if (play->entity == self->wanted.entity && (self->wanted.verbs >> play->verb & 1)) {
        return self->wanted.team == ETS_NO_TEAM || self->wanted.team == play->team;
    }
    ets_handlers started = self->flow
                               ? ets_flow_from_plays(self->flow, self->in->vm, play->entity,
                                                     ETS_VERB_BIT(play->verb), ETS_SOONER_OR_LATER)
                               : (ets_handlers){0};
    for (int i = 0; i < started.count; i++) {
        int each = started.items[i];
        const char *header = self->tree->handlers[each].parameters;
        bool is_for_enemy = has_prefix(header, play->team == ETS_AXIS ? "allie" : "axis");
        if (self->leads_to[each] != ETS_NONE && !is_for_enemy &&
            (*handler == ETS_NONE || distance_of(self, each) < distance_of(self, *handler))) {
            *handler = each;
        }
    }
    return *handler != ETS_NONE;
}

static bool tell_refused_play(const approach *self) {
    for (size_t i = self->in->refusals.count; i-- > 0;) {
        const noted_refusal *each = &self->in->refusals.items[i];
        if (each->entry >= self->wanted.since && is_wanted_play(self, &each->play, &(int){0})) {
            SCOPED text_buffer play = {0};
            log_add_step(&play, entry_of(self->book, each->entry)->step);
            tell_of_entry(self->in, each->entry, rank_at(self->in, IS_THE_POINT),
                          "`%s` is refused: %s", play.bytes, each->message);
            tell_why_refused(self->in, &each->refusal, each->entry);
            return true;
        }
    }
    return false;
}

/* The flow graph has all that a play may start: to destroy may hurt, and to build may be left half
 * done. But such a handler has a play of its own. */
static bool has_surer_play(const approach *self, int handler, ets_verb verb) {
    const char *name = self->tree->handlers[handler].name;
    return (same_name(name, "pain") && verb != ETS_DAMAGE) ||
           (same_name(name, "decayed") && verb != ETS_START);
}

/* The play that leads there by the fewest handlers. It fails if there is none. */
static bool find_wanted_play(const approach *self, ets_play *best, int *handler) {
    static const ets_verb plainest_first[] = {
        ETS_DESTROY, ETS_BUILD,  ETS_SECURE, ETS_STEAL,  ETS_CAPTURE, ETS_ENTER,
        ETS_USE,     ETS_REPAIR, ETS_PLANT,  ETS_DEFUSE, ETS_DAMAGE,  ETS_START,
        ETS_DROP,    ETS_RETURN, ETS_PICKUP, ETS_MOUNT,  ETS_UNMOUNT};
    const ets_vm *vm = self->in->playable;
    int least = FAR;
    for (size_t i = 0; i < 2 * COUNT_OF(plainest_first); i++) {
        for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
            ets_play play =
                plainest_play(vm, i % 2 ? ETS_AXIS : ETS_ALLIES, plainest_first[i / 2], entity);
            int started = ETS_NONE;
            ets_play listed = play; /* the VM knows how much damage starts a `pain` */
            if (play.verb == ETS_DAMAGE) {
                ets_vm_plays_on(vm, entity, ETS_VERB(DAMAGE), &listed, 1);
            }
            play.amount = listed.amount;
            if (ets_vm_play_fits(vm, &play) && is_wanted_play(self, &play, &started)) {
                int distance = started == ETS_NONE ? -3
                                                   : 2 * distance_of(self, started) +
                                                         has_surer_play(self, started, play.verb);
                *best = distance < least ? play : *best;
                *handler = distance < least ? started : *handler;
                least = distance < least ? distance : least;
            }
        }
    }
    return least < FAR;
}

static int last_run_of(const approach *self, int statement) {
    int entry = (int)self->book->entries.count - 1;
    while (entry >= self->wanted.since && (entry_of(self->book, entry)->kind != ETS_NOTICE_ACTION ||
                                           entry_of(self->book, entry)->statement != statement)) {
        entry--;
    }
    return entry < self->wanted.since ? ETS_NONE : entry;
}

/* The goal's own line, to which a handler leads. */
static int end_of_way(const approach *self, int handler) {
    int line = self->leads_to[handler];
    while (line != FAR && self->distances[line] > (self->wanted.handler != ETS_NONE ? -1 : 0)) {
        line = self->leads_to[self->starts[line]];
    }
    return line;
}

/* Returns the line that it tells of. */
static int add_what_is_needed(const approach *self, int handler, text_buffer *text) {
    const ets_script *script = self->in->loaded->script;
    int statement = end_of_way(self, handler);
    SCOPED char *name = statement == FAR ? handler_name(script, self->wanted.handler)
                                         : handler_name_at(script, statement);
    SCOPED char *action = statement == FAR ? NULL : statement_text(script, statement);
    text_printf(text, action ? "`%s` would run `%s`, but has not started" : "`%s` has not started",
                name, action);
    text_add(text, self->wanted.since > 1 ? " since then: " : ": ");
    return statement == FAR ? handler_line(script, self->wanted.handler)
                            : statement_line(script, statement);
}

/* Whether a line that has found nothing has a near miss of the name that is needed. */
static bool is_slip_for(const approach *self, const ets_statement *line, const char **written) {
    const char *name = self->wanted.named == ETS_NONE
                           ? NULL
                           : ets_vm_entity(self->in->vm, self->wanted.named).targetname;
    const ets_argument *word =
        FIND_AMONG(each, line->arguments, (size_t)line->argument_count,
                   each->kind == ETS_ARG_TRIGGER_NAME || each->kind == ETS_ARG_TARGET_NAME);
    ets_nearest nearest = {.word = *written = word ? word->text : ""};
    if (word && word->kind == ETS_ARG_TARGET_NAME && name && self->handlers.count == 0) {
        bool names_another = false;
        for (int entity = 0; entity < ets_vm_entity_count(self->in->vm); entity++) {
            names_another |= same_name(ets_vm_entity(self->in->vm, entity).targetname, word->text);
        }
        ets_nearest_offer(&nearest, names_another ? "" : name);
    }
    FOR_EACH (handler, self->handlers) {
        const ets_handler *each = &self->tree->handlers[*handler];
        if (word && word->kind == ETS_ARG_TRIGGER_NAME && line->callee == ETS_NONE &&
            (same_name(word[-1].text, self->tree->blocks[each->block].name) ||
             (same_name(word[-1].text, "self") &&
              self->tree->handlers[line->handler].block == each->block))) {
            ets_nearest_offer(&nearest, each->parameters);
        }
    }
    *written = nearest.best;
    return nearest.best && *nearest.best;
}

static bool tell_of_slip(const approach *self) {
    SCOPED bool *is_seen = allocate((size_t)self->tree->statement_count + 1, sizeof *is_seen);
    for (int entry = (int)self->book->entries.count; entry-- > self->wanted.since;) {
        const journal_entry *each = entry_of(self->book, entry);
        const char *meant = NULL;
        if (each->kind != ETS_NOTICE_ACTION || is_seen[each->statement]) {
            continue;
        }
        is_seen[each->statement] = true;
        if (is_slip_for(self, &self->tree->statements[each->statement], &meant)) {
            SCOPED char *text = statement_text(self->in->loaded->script, each->statement);
            tell_origin(self->in, entry, rank_at(self->in, IS_NEEDED));
            tell_of_entry(self->in, entry, rank_at(self->in, IS_THE_POINT),
                          "`%s` finds nothing of that name; did you mean `%s`?", text, meant);
            return true;
        }
    }
    return false;
}

static void tell_of_no_line(const approach *self) {
    inquest *in = self->in;
    SCOPED text_buffer text = {0};
    if (self->wanted.named != ETS_NONE && !ets_vm_entity(in->vm, self->wanted.named).present &&
        self->wanted.entity == ETS_NONE) {
        explain_refusal(in->loaded->script, in->playable, &(ets_play){.entity = self->wanted.named},
                        &(ets_refusal){"is hidden", self->wanted.named, true}, &text);
    } else if (self->wanted.named == ETS_NONE && self->wanted.verbs != 0) {
        ets_team team = self->wanted.team == ETS_NO_TEAM ? ETS_ALLIES : self->wanted.team;
        ets_play play = plainest_play(in->vm, team, (ets_verb)__builtin_ctz(self->wanted.verbs),
                                      self->wanted.entity);
        ets_refusal refusal = {0};
        text_add(&text, "that play is never possible");
        if (!ets_vm_can_play(in->playable, &play, &refusal)) {
            text_add(&text, ": ");
            explain_refusal(in->loaded->script, in->playable, &play, &refusal, &text);
        }
    } else if (in->test_line > 0) {
        text_printf(&text, "no line of the script would let the test at line %d pass",
                    in->test_line);
    } else if (in->part) {
        text_printf(&text, "no line of the script would help with `%s`", in->part);
    } else {
        text_add(&text, "no line of the script would make it so");
    }
    tell_of_state(in, 0, "%s", text.bytes);
}

/* Of the handler that is furthest from the goal. */
static void tell_of_no_sender(const approach *self) {
    inquest *in = self->in;
    int handler = self->handlers.items[self->handlers.count - 1];
    const char *block = self->tree->blocks[self->tree->handlers[handler].block].name;
    int owner = ets_vm_find_ever(in->vm, block);
    SCOPED char *name = handler_name(in->loaded->script, handler);
    SCOPED text_buffer text = {0};
    int line = add_what_is_needed(self, handler, &text);
    if (owner == ETS_NONE) {
        text_printf(&text, "no entity has the scriptname `%s`", block);
    } else if (!ets_vm_entity(in->vm, owner).live) {
        text_printf(&text, "`%s` has been removed", block);
    } else if (FIND(each, self->book->entries,
                    each->kind == ETS_NOTICE_HANDLER && each->handler == handler &&
                        entry_of(self->book, each->cause)->kind == ENTRY_OF_STEP)) {
        text_printf(&text, "it needs `%s` once more", name);
    } else if (same_name(self->tree->handlers[handler].name, "spawn")) {
        text_printf(&text, "`%s` spawns only once", block);
    } else {
        text_printf(&text, "no line and no play starts `%s`%s", name,
                    in->loaded->config.map ? "" : "; if the map does, give it with --map");
    }
    tell_of_state(in, line, "%s", text.bytes);
}

static void tell_of_needed_play(const approach *self, const ets_play *play, int handler) {
    inquest *in = self->in;
    SCOPED text_buffer text = {0};
    int line = handler == ETS_NONE ? 0 : add_what_is_needed(self, handler, &text);
    log_step named = name_play(in->vm, play);
    named.name = named.name ? named.name : entity_label(in->vm, play->entity);
    text_add(&text, "it needs `");
    log_add_step(&text, &named);
    text_add(&text, "`");
    if (handler != ETS_NONE && same_name(self->tree->handlers[handler].name, "decayed")) {
        text_add(&text, " and then no more work on it");
    }
    ets_refusal refusal = {0};
    bool is_barred = !ets_vm_can_play(in->playable, play, &refusal) && refusal.entity != ETS_NONE;
    if (is_barred) {
        text_add(&text, ", but ");
        explain_refusal(in->loaded->script, in->playable, play, &refusal, &text);
    }
    tell_of_state(in, line, "%s", text.bytes);
    if (is_barred && refusal.hidden) {
        tell_why_refused(in, &refusal, (int)self->book->entries.count);
    } else if (is_barred && (play->verb == ETS_SECURE || play->verb == ETS_DROP) &&
               refusal.entity == play->entity) {
        goal theft = goal_since(self->wanted.since);
        theft.entity = play->entity;
        theft.verbs = ETS_VERB(STEAL);
        go_deeper(in, theft);
    }
}

static void tell_of_no_start(const approach *self) {
    ets_play play = {0};
    int handler = ETS_NONE;
    if (find_wanted_play(self, &play, &handler)) {
        tell_of_needed_play(self, &play, handler);
    } else if (self->handlers.count > 0) {
        tell_of_no_sender(self);
    } else {
        tell_of_no_line(self);
    }
}

/* A line that has run in vain says more than any that has not. */
static bool tell_of_idle_line(const approach *self) {
    FOR_EACH (statement, self->wanted.statements) {
        int entry = self->wanted.adds_up ? ETS_NONE : last_run_of(self, *statement);
        if (entry != ETS_NONE) {
            SCOPED char *text = statement_text(self->in->loaded->script, *statement);
            tell_origin(self->in, entry, rank_at(self->in, IS_NEEDED));
            tell_of_entry(
                self->in, entry, rank_at(self->in, IS_THE_POINT), "`%s` runs, but %s", text,
                entry < self->wanted.overruled ? "a later line undoes that"
                : self->in->loaded->config.map ? "does not make it so"
                                               : "does not make it so; it may need the map");
            return true;
        }
    }
    return false;
}

void tell_why_none_came_near(const approach *self) {
    bool is_undone = self->wanted.since > 0 && !self->wanted.adds_up &&
                     self->in->depth == 0; /* and that is told */
    if (!tell_of_idle_line(self) && !tell_refused_play(self) && !tell_of_slip(self) && !is_undone) {
        tell_of_no_start(self);
    }
}
