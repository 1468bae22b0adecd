#include "tools/diff/telling.h"

#include "tools/base/times.h"
#include "tools/base/utf8.h"
#include "tools/base/words.h"
#include "tools/search/model.h"

enum { MINUTE_MS = 60000 };

typedef struct {
    comparison *result;
    sight *eyes;
    const round_plan *plan;
    duel played;
} teller;

/* How many steps of the plan have been made by then. */
static size_t steps_until(const round_plan *plan, moment at) {
    size_t steps = (size_t)at.step;
    while (at.step == 0 && steps < plan->steps.count && plan->steps.items[steps].ms < at.ms) {
        steps++;
    }
    return steps;
}

static const char *words_of(const teller *self, const history_entry *entry) {
    return pool_text(&self->eyes->phrases, entry->seen.phrase);
}

static void add_occasion(const teller *self, moment at, text_buffer *text) {
    size_t steps = steps_until(self->plan, at);
    if (steps == 0) {
        text_add(text, at.ms <= LEFT_ALONE_MS ? "At the start" : "If nobody plays");
        return;
    }
    const versions *both = self->eyes->both;
    round_step step;
    side of = own_step(both, OLD, self->plan->steps.items[steps - 1].step, &step) ? OLD : NEW;
    own_step(both, of, self->plan->steps.items[steps - 1].step, &step);
    log_step named = name_step(both->of[of].idle.vm, &step);
    named.name = named.name ? named.name : entity_label(both->of[of].idle.vm, step.play.entity);
    text_add(text, "After `");
    log_add_step(text, &named);
    text_add(text, "`");
}

/* What the other version shows next is the same thing, unless more plays lie between. */
static bool is_put_off(const teller *self, const mismatch *found) {
    const history_entry *first = found->of[found->first];
    const history_entry *second = found->of[other_side(found->first)];
    return second && first->seen.phrase == second->seen.phrase && first->at.ms != second->at.ms &&
           steps_until(self->plan, first->at) == steps_until(self->plan, second->at);
}

/* Of "the limit becomes 12 minutes" only the value, if the other words are about the same. */
static const char *without_subject_of(const char *other, const char *words) {
    const char *verb = strstr(words, " becomes ");
    size_t length = verb ? (size_t)(verb - words) + strlen(" becomes ") : 0;
    return *words != '`' && !has_prefix(words, "players") && strncmp(words, other, length) == 0
               ? words + length
               : words;
}

static void add_ending(const teller *self, const history_entry *ending, text_buffer *text) {
    bool is_by_clock = ending->seen.statement == ETS_NONE &&
                       ending->seen.phrase != ending_of(self->eyes, ETS_FAULTED, ETS_NO_TEAM);
    if (is_by_clock) {
        text_printf(text, "%s when time runs out", words_of(self, ending));
    } else {
        text_printf(text, "%s at %s", words_of(self, ending), format_time(ending->at.ms).text);
    }
}

/* `lone` is the entry that comes first. */
static void add_what_differs(const teller *self, mismatch *found, const history_entry *lone,
                             text_buffer *text) {
    const history_entry *old = found->of[OLD];
    const history_entry *new = found->of[NEW];
    const char *which = found->first == OLD ? "old" : "new";
    const history_entry *last = found->of[other_side(found->first)];
    bool are_endings = last && last->seen.topic == TOPIC_OF_ENDING;
    bool lasts_to_the_limit =
        are_endings && last->seen.statement == ETS_NONE && lone->seen.statement != ETS_NONE;
    const ets_fault *fault = ets_vm_fault(self->played.of[found->first].round.vm);
    if (fault && lone->seen.topic == TOPIC_OF_ENDING && !is_put_off(self, found)) {
        found->of[other_side(found->first)] = NULL;
        text_printf(text, ", the %s version has an error: %s", which,
                    locate_fault(self->eyes->both->of[found->first].loaded, fault).message);
    } else if (old && new &&is_put_off(self, found) && !lasts_to_the_limit) {
        int32_t apart = abs(new->at.ms - old->at.ms);
        SCOPED char *seconds = format_text("%g s", apart / 1000.0);
        text_printf(text, ", %s %s %s", words_of(self, new),
                    apart < MINUTE_MS ? seconds : format_time(apart).text,
                    found->first == NEW ? "sooner" : "later");
    } else if (old && new &&moments_apart(old->at, new->at) == 0) {
        bool needs_all = old->seen.phrase == new->seen.phrase;
        const char *is =
            pool_text(&self->eyes->phrases, needs_all ? new->seen.state : new->seen.phrase);
        const char *was =
            pool_text(&self->eyes->phrases, needs_all ? old->seen.state : old->seen.phrase);
        SCOPED char *read_now = comparable_text(is);
        SCOPED char *read_before = comparable_text(was);
        bool is_recoded = strcmp(read_now, read_before) == 0 && !strchr(is, '^') &&
                          !strchr(was, '^') && strlen(is) != strlen(was) &&
                          !is_ascii(is, strlen(is));
        text_printf(text, ", %s; in the old version %s", is,
                    is_recoded ? "that is saved in another encoding" : without_subject_of(is, was));
    } else if (old && new &&are_endings) {
        text_add(text, ", ");
        add_ending(self, new, text);
        text_add(text, "; in the old version ");
        add_ending(self, old, text);
    } else {
        found->of[other_side(found->first)] = NULL;
        bool may_run_in_both =
            lone->seen.form == SETS && has_suffix(words_of(self, lone), "` runs") &&
            self->eyes->both->of[found->first].line_twins[lone->seen.statement] != ETS_NONE;
        text_printf(text, ", %s, but %sonly in the %s version", words_of(self, lone),
                    may_run_in_both ? "has an effect " : "", which);
    }
}

static difference describe(const teller *self, mismatch *found) {
    moment at = moment_of(found);
    difference told = {self->eyes->topics.items[found->topic].level, .ms = at.ms,
                       .quotes_line = *words_of(self, found->of[found->first]) == '`'};
    text_buffer text = {0};
    add_occasion(self, at, &text);
    if (self->eyes->topics.items[found->topic].is_order) {
        text_printf(&text, ", %s come in another order",
                    pool_text(&self->eyes->names, found->topic));
    } else if (is_refusal(self->eyes, found->topic)) {
        memmove(text.bytes, text.bytes + strlen("After "), text.length - strlen("After ") + 1);
        text.length -= strlen("After ");
        text_printf(&text, " is possible only in the %s version",
                    found->first == OLD ? "new" : "old");
    } else {
        add_what_differs(self, found, found->of[found->first], &text);
    }
    for (side of = OLD; of < SIDES; of++) {
        told.lines[of] = statement_line(self->eyes->both->of[of].loaded->script,
                                        found->of[of] ? found->of[of]->seen.statement : ETS_NONE);
        if (told.lines[of]) {
            text_printf(&text, "%s%s line %d", of == NEW && told.lines[OLD] ? ", " : " (",
                        of == OLD ? "old" : "new", told.lines[of]);
        }
    }
    int map_line = self->eyes->topics.items[found->topic].map_line;
    if (told.lines[OLD] || told.lines[NEW]) {
        text_add(&text, ").");
    } else {
        text_printf(&text, map_line ? " (line %d of the map)." : ".", map_line);
    }
    told.message = text_take(&text);
    return told;
}

/* The action of a changed line that only one version runs then, or NULL. */
static const char *lone_action(const teller *self, const mismatch *found) {
    const version *own = &self->eyes->both->of[found->first];
    const history_entry *other = found->of[other_side(found->first)];
    int statement = found->of[found->first]->seen.statement;
    bool is_lone = statement != ETS_NONE && own->line_twins[statement] == ETS_NONE &&
                   !self->eyes->topics.items[found->topic].is_settled &&
                   (!other || moments_apart(moment_of(found), other->at) != 0);
    return is_lone ? own->loaded->tree->statements[statement].name : NULL;
}

static void settle(const teller *self, const mismatch *found) {
    topic_facts *topics = self->eyes->topics.items;
    topics[found->topic].is_settled = true;
    if (topics[found->topic].also_settles != ETS_NONE) {
        topics[topics[found->topic].also_settles].is_settled = true;
    }
}

/* A line that is reworded is one difference, and not two. */
static void join_rewording(const teller *self, mismatch *found) {
    const char *action = lone_action(self, found);
    const mismatch *other = FIND(each, self->played.mismatches,
                                 action && each->first != found->first &&
                                     moments_apart(moment_of(each), moment_of(found)) == 0 &&
                                     same_name(lone_action(self, each), action));
    if (other) {
        found->of[other->first] = other->of[other->first];
        settle(self, other);
    }
}

static void add_difference(teller *self, mismatch *found, int example, clue_list *clues) {
    join_rewording(self, found);
    settle(self, found);
    difference told = describe(self, found);
    told.example = example;
    if (FIND(each, self->result->differences,
             strncmp(each->message, told.message, strlen(told.message) - 1) == 0)) {
        free(told.message); /* of a namesake, or once more without its lines */
        return;
    }
    LIST_ADD(self->result->differences, told);
    for (side of = OLD; of < SIDES; of++) {
        if (found->of[of]) {
            LIST_ADD(*clues, (clue){found->of[of], of});
        }
    }
}

void tell_differences(comparison *result, sight *eyes, const slices *sliced,
                      const round_plan *plan) {
    teller self = {result, eyes, plan};
    duel_open(&self.played, eyes, sliced, false);
    duel_play(&self.played, plan, plan->steps.count, later_by(plan->end_ms, LONGEST_ROUND_MS));
    for (size_t steps = 0; steps <= plan->steps.count; steps++) {
        SCOPED clue_list clues = {0};
        FOR_EACH (each, self.played.mismatches) {
            if (!eyes->topics.items[each->topic].is_settled &&
                steps_until(plan, moment_of(each)) == steps) {
                add_difference(&self, each, (int)result->examples.count, &clues);
            }
        }
        if (clues.count > 0) {
            LIST_ADD(result->examples, make_example(eyes, sliced, plan, steps, &clues));
        }
    }
    duel_close(&self.played);
}

void tell_of_no_load(comparison *result, side of, const loaded_map *loaded,
                     const ets_fault *fault) {
    diagnostic cause = locate_fault(loaded, fault);
    difference told = {GAMEPLAY, .example = ETS_NONE};
    told.lines[of] = same_name(cause.place.file, loaded->script_file) ? cause.place.line : 0;
    told.message = format_text("The %s version stops the server as the map starts: %s.",
                               of == OLD ? "old" : "new", cause.message);
    LIST_ADD(result->differences, told);
}
