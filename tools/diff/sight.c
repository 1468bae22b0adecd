#include "tools/diff/sight.h"

#include "tools/base/name_pool.h"
#include "tools/base/words.h"

int topic_named(sight *self, const char *name, sight_level level, bool splits) {
    int number = pool_add(&self->names, name);
    if ((size_t)number == self->topics.count) {
        LIST_ADD(self->topics, (topic_facts){level, splits, .also_settles = ETS_NONE});
    }
    return number;
}

int phrase_of(sight *self, const char *format, ...) {
    SCOPED text_buffer text = {0};
    TEXT_ADD_FORMATTED(&text, format);
    return pool_add(&self->phrases, text.bytes);
}

/* ---- Entities and the round ----------------------------------------------------------------- */

int topic_of_plays(sight *self, int shared) {
    SCOPED char *name = format_text("plays on %d", shared);
    int number = topic_named(self, name, GAMEPLAY, true);
    self->topics.items[number].is_refusal = true;
    return number;
}

int topic_of_order(sight *self, const char *name, sight_level level, bool needs_two_actions) {
    int number = topic_named(self, name, level, false);
    self->topics.items[number].is_order = true;
    self->topics.items[number].needs_two_actions = needs_two_actions;
    return number;
}

/* Without a map, an entity that only one version has a block for is there in both. What a script
 * creates is told by that line. */
static int topic_of_look(sight *self, side of, int entity) {
    const version *own = &self->both->of[of];
    ets_entity facts = ets_vm_entity(own->idle.vm, entity);
    if (own->entity_twins[entity] == ETS_NONE && (facts.map_line == 0 || !facts.live)) {
        return ETS_NONE;
    }
    int shared = shared_number(self->both, of, entity);
    SCOPED char *name = format_text("look of %d", shared);
    int plays = topic_of_plays(self, shared);
    int number = topic_named(
        self, name, is_only_for_show(own->idle.vm, &facts) ? PRESENTATION : GAMEPLAY, false);
    self->topics.items[number].also_settles = plays;
    self->topics.items[number].map_line = facts.map_line;
    return number;
}

int topic_of_ending(sight *self, side of, int statement) {
    int twin =
        of == NEW && statement != ETS_NONE ? self->both->of[NEW].line_twins[statement] : statement;
    SCOPED char *name = format_text(
        "ending at %d", twin == ETS_NONE && statement != ETS_NONE ? NEW_ONLY + statement : twin);
    return topic_named(self, name, GAMEPLAY, true);
}

static const char *const look_words[] = {
    "there",   "gone",      "invisible", "under construction", "hidden",
    "active",  "destroyed", "built",     "being built",        "mined with dynamite",
    "carried", "dropped",   "secured",   "held by the Axis",   "held by the Allies"};

enum { GONE = 1 << 1, WORDS_OF_PLACE = 5, ACTIVE = 1 << 5, OF_A_TEAM = 3 << 13 };

uint32_t look_at(const ets_vm *vm, int entity) {
    ets_entity facts = ets_vm_entity(vm, entity);
    const bool has[COUNT_OF(look_words)] = {facts.present,
                                            false,
                                            facts.state == ETS_STATE_INVISIBLE,
                                            facts.state == ETS_STATE_UNDER_CONSTRUCTION,
                                            !facts.present && facts.state != ETS_STATE_INVISIBLE,
                                            facts.active,
                                            facts.destroyed,
                                            facts.stage > 0,
                                            facts.building,
                                            facts.charges > 0,
                                            facts.carried > 0,
                                            facts.dropped > 0,
                                            facts.secured > 0,
                                            facts.owner == ETS_AXIS,
                                            facts.owner == ETS_ALLIES};
    uint32_t look = (uint32_t)facts.stage << COUNT_OF(has);
    for (size_t i = 0; i < COUNT_OF(has); i++) {
        look |= (uint32_t)has[i] << i;
    }
    return facts.live ? look : GONE;
}

/* The first few words each tell where it is, so one that ends needs no telling. */
int phrase_of_look(sight *self, const char *label, uint32_t look, uint32_t before) {
    SCOPED char *name = in_small_letters(label);
    SCOPED text_buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(look_words); i++) {
        bool has_it = look >> i & 1;
        if (((look ^ before) >> i & 1) && (has_it || (i >= WORDS_OF_PLACE && look != GONE &&
                                                      !(OF_A_TEAM >> i & 1 && look & OF_A_TEAM)))) {
            text_printf(&text, "%s%s%s", text.length ? ", " : "", has_it ? "" : "no longer ",
                        look_words[i]);
        }
    }
    uint32_t stage = look >> COUNT_OF(look_words);
    if (stage > 1 || (stage == 1 && before >> COUNT_OF(look_words) > 1)) {
        text_printf(&text, "%sat stage %u", text.length ? ", " : "", stage);
    }
    return phrase_of(self, "`%s` is %s", name, text.length ? text.bytes : look_words[0]);
}

uint32_t plain_look(uint32_t look) {
    return look & (ACTIVE | OF_A_TEAM);
}

int ending_of(sight *self, ets_phase phase, ets_team winner) {
    return phase == ETS_RUNNING    ? AS_AT_START
           : phase == ETS_FAULTED  ? phrase_of(self, "the server stops")
           : winner == ETS_NO_TEAM ? phrase_of(self, "the round ends in a draw")
                                   : phrase_of(self, "the %s win the round", team_title(winner));
}

void sight_open(sight *self, const versions *both) {
    *self = (sight){both};
    pool_add(&self->phrases, "");
    topic_named(self, "ending", GAMEPLAY, true);
    topic_named(self, "limit", GAMEPLAY, false);
    topic_of_order(self, "the announcements", PRESENTATION, false);
    self->topics.items[TOPIC_OF_ENDING].is_watched = true;
    self->topics.items[TOPIC_OF_LIMIT].is_watched = true;
    for (side of = OLD; of < SIDES; of++) {
        study_lines(self, of);
        self->looks[of] = allocate((size_t)both->of[of].entity_count + 1, sizeof(int));
        for (int entity = 0; entity < both->of[of].entity_count; entity++) {
            self->looks[of][entity] = topic_of_look(self, of, entity);
        }
    }
}

void sight_close(sight *self) {
    pool_free(&self->names);
    pool_free(&self->phrases);
    free(self->topics.items);
    for (side of = OLD; of < SIDES; of++) {
        free(self->lines[of]);
        free(self->looks[of]);
        free(self->orders[of]);
    }
}

/* ---- What to watch -------------------------------------------------------------------------- */

/* Returns whether it is of just that level. */
static bool watch(sight *self, int number, sight_level level) {
    topic_facts *watched = number == ETS_NONE ? NULL : &self->topics.items[number];
    if (watched && watched->level >= level) {
        watched->is_watched = true;
    }
    return watched && watched->level == level;
}

/* A line that has changed may have changed places with any of its like that comes in its moment.
 */
static void watch_lines_around(sight *self, side of, sight_level level) {
    const version *own = &self->both->of[of];
    const ets_tree *tree = own->loaded->tree;
    SCOPED bool *is_listed = allocate((size_t)tree->handler_count + 1, sizeof *is_listed);
    SCOPED LIST(int) handlers = {0};
    for (int i = 0; i < tree->statement_count; i++) {
        int handler = tree->statements[i].handler;
        if (own->line_twins[i] == ETS_NONE && !is_listed[handler]) {
            is_listed[LIST_ADD(handlers, handler)] = true;
        }
    }
    for (size_t next = 0; next < handlers.count; next++) {
        const ets_handler *handler = &tree->handlers[handlers.items[next]];
        for (int i = handler->first_statement;
             i < handler->first_statement + handler->statement_count; i++) {
            watch(self, is_watched(self, self->orders[of][i]) ? self->lines[of][i].topic : ETS_NONE,
                  level);
            ets_handlers started =
                ets_flow_from_line(flow_of(own->loaded, own->idle.vm), i, ETS_AT_ONCE);
            for (const int *each = started.items; each && each < started.items + started.count;
                 each++) {
                if (!is_listed[*each]) {
                    is_listed[LIST_ADD(handlers, *each)] = true;
                }
            }
        }
    }
}

bool sight_watch(sight *self, sight_level level) {
    bool has_any = false;
    bool touches_order = false;
    for (side of = OLD; of < SIDES; of++) {
        const version *own = &self->both->of[of];
        for (int i = 0; i < own->loaded->tree->statement_count; i++) {
            if (own->touched_lines[i]) {
                has_any |= watch(self, self->lines[of][i].topic, level);
                touches_order |= watch(self, self->orders[of][i], level);
            }
        }
        for (int entity = 0; entity < own->entity_count; entity++) {
            has_any |= own->touched_entities[entity] && watch(self, self->looks[of][entity], level);
        }
    }
    if (touches_order) {
        watch_lines_around(self, OLD, level);
        watch_lines_around(self, NEW, level);
    }
    return has_any || touches_order;
}

/* ---- One moment ----------------------------------------------------------------------------- */

/* Of settings in a row only the last counts. */
static observation sum_of(sight *self, const observation *first, const observation *end) {
    observation sum = end[-1];
    SCOPED text_buffer words = {0};
    for (const observation *each = first; each < end && end - first > 1; each++) {
        if (each->form != SETS || each + 1 == end || each[1].form != SETS) {
            text_printf(&words, "%s%s", words.length ? ", then " : "",
                        pool_text(&self->phrases, each->phrase));
            sum.form = each->form == SETS ? sum.form : each->form;
        }
    }
    sum.phrase = words.length ? pool_add(&self->phrases, words.bytes) : sum.phrase;
    return sum;
}

/* In such an observation, `state` stands for the action. Fails if there is only one. */
static bool sort_within_actions(observation *first, const observation *end) {
    for (observation *next = first + 1; next < end; next++) {
        for (observation *at = next;
             at > first && at[-1].state == at->state && at[-1].phrase > at->phrase; at--) {
            observation earlier = at[-1];
            at[-1] = *at;
            *at = earlier;
        }
    }
    return FIND_AMONG(each, first, (size_t)(end - first), each->state != first->state);
}

void sum_up(sight *self, observation_list *seen) {
    for (size_t sorted = 1; sorted < seen->count; sorted++) {
        observation next = seen->items[sorted];
        size_t place = sorted;
        for (; place > 0 && seen->items[place - 1].topic > next.topic; place--) {
            seen->items[place] = seen->items[place - 1];
        }
        seen->items[place] = next;
    }
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < seen->count; first = end) {
        while (end < seen->count && seen->items[end].topic == seen->items[first].topic) {
            end++;
        }
        if (!self->topics.items[seen->items[first].topic].needs_two_actions ||
            sort_within_actions(seen->items + first, seen->items + end)) {
            seen->items[kept++] = sum_of(self, seen->items + first, seen->items + end);
        }
    }
    seen->count = kept;
}

void see_line(const sight *self, side of, int statement, observation_list *seen) {
    observation line = self->lines[of][statement];
    if (is_watched(self, line.topic)) {
        LIST_ADD(*seen, line);
    }
    int order = self->orders[of][statement];
    if (is_watched(self, order) && (line.topic == ETS_NONE || is_watched(self, line.topic))) {
        const ets_statement *written = &self->both->of[of].loaded->tree->statements[statement];
        LIST_ADD(*seen, (observation){order, line.phrase, pool_find(&self->phrases, written->name),
                                      HAPPENS, statement});
    }
}
