#include "analysis/guess/guess.h"

enum { MAX_STAGES = 4 };

/* What a block has, beyond its events. */
typedef struct {
    int flag_handler, death, built;
    bool is_checkpoint, moves, has_class, has_duration;
} signs;

/* 0 for a word that names none by its number. */
static int stage_named(ets_symbol word) {
    return word == ETS_WORD_STAGE1   ? 1
           : word == ETS_WORD_STAGE2 ? 2
           : word == ETS_WORD_STAGE3 ? 3
                                     : 0;
}

static void read_handler(const ets_script *script, int handler, ets_guess *guess, signs *seen) {
    const ets_entry_point *entry = &script->entry_points[handler];
    ets_symbol word = entry->parameters;
    ets_event_id event = ets_event_id_of(entry->event);
    guess->events |= event != ETS_EVENT_DESTROYED || word ? UINT32_C(1) << event : 0;
    if (event == ETS_EVENT_TRIGGER) {
        bool is_better = seen->flag_handler == ETS_NONE || word == ETS_WORD_STOLEN;
        if (ets_receiver_of(word) == ETS_FOR_OBJECT && is_better) {
            seen->flag_handler = handler;
        }
        seen->is_checkpoint |= ets_receiver_of(word) == ETS_FOR_CHECKPOINT &&
                               script->code[entry->address].op != ETS_OP_END;
    } else if (stage_named(word) > 0) {
        int stages =
            stage_named(word) + 1 - (event == ETS_EVENT_DESTROYED && word == ETS_WORD_STAGE1);
        guess->stages = stages > guess->stages ? stages : guess->stages;
    } else if (event == ETS_EVENT_PAIN && entry->threshold > guess->health) {
        guess->health = entry->threshold;
    }
    seen->death = event == ETS_EVENT_DEATH && seen->death == ETS_NONE ? handler : seen->death;
    seen->built =
        event == ETS_EVENT_BUILT && (!word || word == ETS_WORD_FINAL) ? handler : seen->built;
    for (const ets_instruction *at = &script->code[entry->address]; at->op != ETS_OP_END; at++) {
        if (!ets_is_inline(at)) {
            seen->moves |= ets_starts_move(at) || at->op == ETS_OP_TURN || at->op == ETS_OP_ATTACH;
            seen->has_class |= at->op == ETS_OP_SET_CLASS;
            seen->has_duration |= at->op == ETS_OP_SET_DURATION;
        }
    }
}

/* A block that has only `death` is taken for an explosive here, and looked at again later. */
static ets_role role_for(uint32_t events, const signs *seen) {
    uint32_t building = ETS_HANDLES(BUILT) | ETS_HANDLES(BUILDSTART) | ETS_HANDLES(DECAYED) |
                        ETS_HANDLES(FAILED) | ETS_HANDLES(DESTROYED);
    bool dies = events & ETS_HANDLES(DEATH);
    if ((events & building) || seen->has_duration) {
        return ETS_ROLE_CONSTRUCTIBLE;
    }
    if (seen->flag_handler != ETS_NONE || seen->is_checkpoint) {
        return seen->flag_handler != ETS_NONE ? ETS_ROLE_OBJECT : ETS_ROLE_CHECKPOINT;
    }
    bool is_activated = events & ETS_HANDLES(ACTIVATE);
    bool is_hurt = dies || ((events & ETS_HANDLES(PAIN)) && !is_activated);
    if ((events & (ETS_HANDLES(REBIRTH) | ETS_HANDLES(MG42))) || (seen->moves && is_hurt)) {
        return ETS_ROLE_MOVER;
    }
    bool takes_dynamite =
        seen->has_class || (events & (ETS_HANDLES(DYNAMITED) | ETS_HANDLES(DEFUSED)));
    if (is_activated && !(dies && takes_dynamite)) {
        return dies ? ETS_ROLE_MOVER : ETS_ROLE_SWITCH;
    }
    return dies || (events & (ETS_HANDLES(DYNAMITED) | ETS_HANDLES(PAIN))) ? ETS_ROLE_EXPLOSIVE
                                                                           : ETS_ROLE_NONE;
}

static bool mentions(const char *text, const char *const *words) {
    while (*words && !ets_name_contains(text, *words)) {
        words++;
    }
    return *words != NULL;
}

/* Parts of the names that mappers use for each kind of thing. */
static const char *const area_words[] = {"trigger", "abler", NULL};
static const char *const goal_words[] = {"cap",  "secure", "transmit", "deliver",
                                         "goal", "exit",   "flag",     NULL};
static const char *const defence_words[] = {"defen", "barri", "block", "fence",
                                            "gate",  "door",  "wall",  NULL};

static bool is_goal(ets_flow *flow, int block, int death) {
    const ets_script *script = flow->script;
    ets_scoring score = ets_scoring_of(flow, death);
    return score.counts || score.ends || mentions(script->tree.blocks[block].name, goal_words);
}

static void guess_block(ets_flow *flow, int block, bool has_objects, ets_guess *guess) {
    const ets_script *script = flow->script;
    const ets_block *source = &script->tree.blocks[block];
    signs seen = {ETS_NONE, ETS_NONE, ETS_NONE};
    *guess = (ets_guess){.actor = ETS_NO_TEAM, .stages = 1, .copies = 1, .partner = ETS_NONE};
    for (int i = 0; i < source->handler_count; i++) {
        read_handler(script, source->first_handler + i, guess, &seen);
    }
    if (source->standing != ETS_BLOCK_FOUND || ets_same_name(source->name, "game_manager")) {
        return;
    }
    guess->role = role_for(guess->events, &seen);
    guess->survives =
        (guess->events & (ETS_HANDLES(TRIGGER) | ETS_HANDLES(ACTIVATE))) && !seen.has_class;
    guess->stages = guess->stages < MAX_STAGES ? guess->stages : MAX_STAGES;
    bool builds = guess->role == ETS_ROLE_CONSTRUCTIBLE && seen.built != ETS_NONE;
    guess->handler = builds                           ? seen.built
                     : guess->role == ETS_ROLE_OBJECT ? seen.flag_handler
                                                      : seen.death;
    if (guess->role == ETS_ROLE_SWITCH && mentions(source->name, area_words)) {
        guess->role = ETS_ROLE_AREA;
    } else if (guess->role == ETS_ROLE_EXPLOSIVE && has_objects && !seen.has_class &&
               (guess->events & ~(ETS_HANDLES(SPAWN) | ETS_HANDLES(TRIGGER))) ==
                   ETS_HANDLES(DEATH)) {
        guess->role = is_goal(flow, block, seen.death) ? ETS_ROLE_GOAL : guess->role;
    }
}

static ets_team guess_builder(ets_flow *flow, int block, const ets_guess *guess) {
    const ets_script *script = flow->script;
    const char *name = script->tree.blocks[block].name;
    bool is_built = guess->events & ETS_HANDLES(BUILT);
    ets_team team = ets_team_in_name(name);
    if (team == ETS_NO_TEAM && is_built) {
        team = ets_team_behind(flow, guess->handler, true);
    }
    if (team == ETS_NO_TEAM) {
        ets_message death = {&ets_events[ETS_EVENT_DEATH], ETS_NO_SYMBOL, 0, 0};
        int handler = ets_select_handler(script, block, &death);
        team = ets_enemy_of(ets_team_behind(flow, handler, false));
    }
    if (team != ETS_NO_TEAM) {
        return team;
    }
    bool is_defence = !is_built || mentions(name, defence_words);
    return is_defence ? ets_enemy_of(ets_attackers(flow)) : ets_attackers(flow);
}

static ets_team guess_actor(ets_flow *flow, int block, const ets_guess *guess) {
    const ets_script *script = flow->script;
    if (guess->role == ETS_ROLE_CONSTRUCTIBLE) {
        return guess_builder(flow, block, guess);
    }
    ets_team team = ets_team_behind(flow, guess->handler, false);
    if (team == ETS_NO_TEAM) {
        ets_team named = ets_team_in_name(script->tree.blocks[block].name);
        team = guess->role == ETS_ROLE_GOAL ? named : ets_enemy_of(named);
    }
    if (team != ETS_NO_TEAM) {
        return team;
    }
    return guess->role == ETS_ROLE_MOVER ? ets_enemy_of(ets_attackers(flow)) : ets_attackers(flow);
}

static void apply_hint(const ets_guesser *self, const ets_class_hint *hint) {
    int block = ets_script_find_block(self->script, hint->scriptname);
    if (block != ETS_NONE && ets_guessed_class(&(ets_guess){hint->role}) != ETS_CLASS_UNKNOWN) {
        ets_guess *guess = &self->guesses[block];
        guess->role = hint->role;
        guess->copies = hint->role == ETS_ROLE_GOAL ? hint->deliveries : 1;
        guess->actor = hint->team;
        guess->actor_is_certain = hint->team != ETS_NO_TEAM;
    }
}

static void guess_all(const ets_guesser *self, const ets_class_hint *hints, size_t hint_count) {
    const ets_script *script = self->script;
    bool has_objects = false;
    for (int handler = 0; handler < script->tree.handler_count; handler++) {
        has_objects |= ets_receiver_of(script->entry_points[handler].parameters) == ETS_FOR_OBJECT;
    }
    for (int block = 0; block < script->tree.block_count; block++) {
        guess_block(self->flow, block, has_objects, &self->guesses[block]);
    }
    for (size_t i = 0; i < hint_count; i++) {
        apply_hint(self, &hints[i]);
    }
    for (int block = 0; block < script->tree.block_count; block++) {
        ets_guess *guess = &self->guesses[block];
        if (guess->role && !guess->actor_is_certain) {
            guess->actor = guess_actor(self->flow, block, guess);
        }
    }
    ets_find_partners(self);
}

/* The guesses follow the arena that they lie in. */
typedef struct {
    ets_arena arena;
    ets_guess guesses[];
} owned_guesses;

ets_status ets_guess_classes(const ets_script *script, const ets_class_hint *hints,
                             size_t hint_count, ets_guess **guesses) {
    ets_flow *flow = ets_build_flow(script, NULL);
    size_t size = sizeof(owned_guesses) + (size_t)script->tree.block_count * sizeof(ets_guess);
    owned_guesses *owned = flow ? ets_arena_owner(script->options.allocator, size) : NULL;
    *guesses = owned ? owned->guesses : NULL;
    if (owned) {
        guess_all(&(ets_guesser){script, flow, *guesses}, hints, hint_count);
    }
    ets_flow_free(flow);
    return owned ? ETS_OK : ETS_NO_MEMORY;
}

void ets_guesses_free(ets_guess *guesses) {
    if (guesses) {
        ets_arena_free((ets_arena *)((char *)guesses - offsetof(owned_guesses, guesses)));
    }
}
