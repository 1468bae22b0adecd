#include "tools/diff/slices.h"

/* A line that does nothing to a thing at rest may show on one that is half built, mined or dropped.
 */
static const uint32_t halfway_verbs =
    ETS_VERB_BIT(ETS_START) | ETS_VERB_BIT(ETS_PLANT) | ETS_VERB_BIT(ETS_DROP);

static void keep_what_is_watched(const void *user, ets_slice *slice) {
    const slice_request *asked = user;
    const sight *eyes = asked->eyes;
    const version *own = &eyes->both->of[asked->of];
    for (int i = 0; i < own->loaded->tree->statement_count; i++) {
        if (is_watched(eyes, eyes->lines[asked->of][i].topic)) {
            ets_slice_keep_statement(slice, i);
        }
    }
    for (int entity = 0; entity < own->entity_count; entity++) {
        bool is_looked_at = is_watched(eyes, eyes->looks[asked->of][entity]);
        if (asked->verbs[entity] || is_looked_at) {
            ets_slice_keep_entity(slice, entity,
                                  asked->verbs[entity] | (is_looked_at ? halfway_verbs : 0));
        }
    }
}

/* Returns whether either has a play that the other lacks. */
static bool share_verbs(slices *self, const versions *both) {
    bool has_grown = false;
    for (side of = OLD; of < SIDES; of++) {
        for (int entity = 0; entity < both->of[of].entity_count; entity++) {
            int twin = both->of[of].entity_twins[entity];
            uint32_t *asked = &self->requests[of].verbs[entity];
            uint32_t theirs =
                twin == ETS_NONE ? 0 : ets_slice_verbs(self->of[other_side(of)].slice, twin);
            has_grown |= (theirs & ~*asked & ~ets_slice_verbs(self->of[of].slice, entity)) != 0;
            *asked |= theirs;
        }
    }
    return has_grown;
}

/* A trigger that either script sends itself needs no sender in the map. */
static void share_events(slices *self, const versions *both) {
    for (side of = OLD; of < SIDES; of++) {
        const int *twins = both->of[of].handler_twins;
        LIST_KEEP(event, self->of[of].events,
                  twins[event->handler] == ETS_NONE ||
                      FIND(other, self->of[other_side(of)].events,
                           other->handler == twins[event->handler]));
    }
}

static bool may_be_started_by_play(const referee_input *input, int handler) {
    ets_flow *flow = flow_of(input->loaded, input->ready);
    for (int entity = 0; entity < ets_vm_entity_count(input->ready); entity++) {
        ets_handlers started =
            ets_flow_from_plays(flow, input->ready, entity, UINT32_MAX, ETS_SOONER_OR_LATER);
        if (FIND_AMONG(each, started.items, (size_t)started.count, *each == handler)) {
            return true;
        }
    }
    return false;
}

/* Without a map, game_manager may hear of an object or a flag that has no block. */
static void add_news_of_unknown_things(referee_input *input) {
    const ets_tree *tree = input->loaded->tree;
    int manager = input->loaded->config.map ? ETS_NONE : ets_vm_find(input->ready, "game_manager");
    int block = manager == ETS_NONE ? ETS_NONE : ets_vm_entity(input->ready, manager).block;
    for (int i = 0; i < tree->handler_count; i++) {
        const ets_handler *handler = &tree->handlers[i];
        if (handler->block == block && same_name(handler->name, "trigger") &&
            !same_name(handler->parameters, "timelimit_hit") &&
            (ets_flow_senders(input->flow, i) & ETS_SENT_BY_GAME) &&
            !may_be_started_by_play(input, i)) {
            LIST_ADD(input->events, (outside_event){manager, i});
        }
    }
}

bool slices_open(slices *self, const sight *eyes, diagnostic_list *errors) {
    const versions *both = eyes->both;
    *self = (slices){0};
    memset(self->book.ignores, true, sizeof self->book.ignores);
    for (side of = OLD; of < SIDES; of++) {
        self->requests[of] = (slice_request){
            eyes, of, allocate((size_t)both->of[of].entity_count + 1, sizeof(uint32_t))};
    }
    do {
        for (side of = OLD; of < SIDES; of++) {
            referee_input_close(&self->of[of]);
            if (!referee_input_open_with(
                    &self->of[of], both->of[of].loaded, &self->book, FOR_SEARCH,
                    (slice_wish){keep_what_is_watched, &self->requests[of]}, errors)) {
                return false;
            }
        }
    } while (share_verbs(self, both));
    add_news_of_unknown_things(&self->of[OLD]);
    add_news_of_unknown_things(&self->of[NEW]);
    share_events(self, both);
    return true;
}

void slices_close(slices *self) {
    for (side of = OLD; of < SIDES; of++) {
        referee_input_close(&self->of[of]);
        free(self->requests[of].verbs);
    }
    rules_free(&self->book);
}

bool slices_are_touched(const slices *self) {
    for (side of = OLD; of < SIDES; of++) {
        const version *own = &self->requests->eyes->both->of[of];
        for (int i = 0; i < own->loaded->tree->statement_count; i++) {
            if (own->touched_lines[i] && ets_slice_has_statement(self->of[of].slice, i)) {
                return true;
            }
        }
    }
    return false;
}
