/* Puts notices and results into words. */
#include "tools/story/story.h"

#include "tools/base/times.h"
#include "tools/base/words.h"

#include <math.h>

story story_begin(const loaded_map *loaded, bool everything) {
    size_t statements = (size_t)loaded->tree->statement_count;
    return (story){
        .loaded = loaded,
        .everything = everything,
        .settings = {NAN, NAN, NAN, NAN},
        .discard_told = allocate(statements + 1, sizeof(bool)),
        .harmless_calls = allocate(statements + 1, sizeof(bool)),
    };
}

void story_end(story *self) {
    free(self->autospawn[ETS_AXIS]);
    free(self->autospawn[ETS_ALLIES]);
    free(self->discard_told);
    free(self->harmless_calls);
    lookahead_free(self->ahead);
}

uint32_t story_notices(const story *self) {
    uint32_t news = ETS_NOTICE_BIT(ETS_NOTICE_DISCARDED) | ETS_NOTICE_BIT(ETS_NOTICE_ANNOUNCE) |
                    ETS_NOTICE_BIT(ETS_NOTICE_PRINT) | ETS_NOTICE_BIT(ETS_NOTICE_OBJECTIVE) |
                    ETS_NOTICE_BIT(ETS_NOTICE_WINNER) | ETS_NOTICE_BIT(ETS_NOTICE_SETTING) |
                    ETS_NOTICE_BIT(ETS_NOTICE_AUTOSPAWN) | ETS_NOTICE_BIT(ETS_NOTICE_WORLD) |
                    ETS_NOTICE_BIT(ETS_NOTICE_TIME_UP);
    uint32_t detail = ETS_NOTICE_BIT(ETS_NOTICE_HANDLER) | ETS_NOTICE_BIT(ETS_NOTICE_ACTION) |
                      ETS_NOTICE_BIT(ETS_NOTICE_ACCUM) | ETS_NOTICE_BIT(ETS_NOTICE_RESUMED) |
                      ETS_NOTICE_BIT(ETS_NOTICE_REMOVED);
    return self->everything ? news | detail : news;
}

/* ---- Notices -------------------------------------------------------------------------------- */

static void add_line_of(const story *self, const ets_notice *notice, text_buffer *text) {
    if (notice->statement != ETS_NONE) {
        text_printf(text, " (line %d)", statement_line(self->loaded->script, notice->statement));
    }
}

/* Texts may hold line breaks, which would pass for lines of the story. */
static void add_on_one_line(text_buffer *text, const char *coloured) {
    size_t start = text->length;
    add_without_colours(text, coloured);
    text_join_lines(text, start);
}

static void add_quoted(text_buffer *text, const char *coloured) {
    text_add(text, "\"");
    add_on_one_line(text, coloured);
    text_add(text, "\"");
}

static bool tell_objective(const story *self, const ets_notice *notice, text_buffer *text) {
    if (notice->value == notice->previous) {
        return false;
    }
    text_printf(text, "Objective %d is %s for %s", notice->index, objective_word(notice->value),
                team_title(notice->team));
    const char *meaning = self->loaded->objective_texts[notice->team][notice->index - 1];
    if (meaning) {
        text_add(text, ": ");
        add_on_one_line(text, meaning);
    }
    return true;
}

static bool tell_winner(story *self, const ets_notice *notice, text_buffer *text) {
    if (self->winner_told && (int32_t)notice->team == notice->previous) {
        return false;
    }
    self->winner_told = true;
    text_printf(text, "The winner is set to %s",
                notice->team == ETS_NO_TEAM ? "a draw" : team_title(notice->team));
    add_line_of(self, notice, text);
    return true;
}

static bool tell_setting(story *self, const ets_vm *vm, const ets_notice *notice,
                         text_buffer *text) {
    ets_round round = ets_vm_round(vm);
    ets_team team = notice->index == ETS_SETTING_AXIS_RESPAWN ? ETS_AXIS : ETS_ALLIES;
    double value = notice->index == ETS_SETTING_TIMELIMIT  ? round.timelimit
                   : notice->index == ETS_SETTING_DEFENDER ? (double)round.defender
                                                           : round.respawn_ms[team] / 1000.0;
    if (value == self->settings[notice->index]) {
        return false;
    }
    self->settings[notice->index] = value;
    if (notice->index == ETS_SETTING_TIMELIMIT) {
        text_printf(text, "The time limit is %g minute%s", value, value == 1 ? "" : "s");
    } else if (notice->index == ETS_SETTING_DEFENDER) {
        text_printf(text, "%s defend", team_title(round.defender));
    } else {
        text_printf(text, "%s respawn every %g s", team_title(team), value);
    }
    if (notice->text) {
        text_printf(text, ", because %s overrides the script", notice->text);
    }
    add_line_of(self, notice, text);
    return true;
}

static bool tell_autospawn(story *self, const ets_notice *notice, text_buffer *text) {
    if (notice->team == ETS_NO_TEAM || same_name(self->autospawn[notice->team], notice->text)) {
        return false;
    }
    setup_replace(&self->autospawn[notice->team], notice->text);
    text_printf(text, "%s spawn at ", team_title(notice->team));
    add_quoted(text, notice->text);
    return true;
}

static void tell_happening(const ets_vm *vm, const ets_notice *notice, text_buffer *text) {
    const char *name = notice->entity == ETS_NONE ? "" : entity_label(vm, notice->entity);
    const char *team = notice->team == ETS_AXIS ? "Axis" : "Allied";
    switch ((ets_happening)notice->index) {
    case ETS_HAPPENING_BLAST:
        text_printf(text, "%s dynamite explodes at `%s`", team, name);
        break;
    case ETS_HAPPENING_DECAY:
        text_printf(text, "The unfinished work on `%s` falls down", name);
        break;
    case ETS_HAPPENING_GOES_HOME:
        text_printf(text, "Nobody has picked up `%s`, so it returns to its place", name);
        break;
    case ETS_HAPPENING_SUDDEN_DEATH:
        text_printf(text, "Time is up, but %s dynamite is ticking: sudden death", team);
        break;
    case ETS_HAPPENING_OVERTIME:
        text_add(text, "Time is up, but the winner is set to a draw, so the round continues");
        break;
    case ETS_HAPPENING_PAUSE_EXPIRES:
        text_add(text,
                 "The pause has used up its time (match_timeoutlength), so the countdown begins");
        break;
    case ETS_HAPPENING_PAUSE_ENDS:
        text_add(text, "The pause is over, and the round's clock runs again");
        break;
    }
}

/* A loop or a countdown has not all but decided the round, and is meant to be stopped. */
static bool may_be_about_to_end(const loaded_map *loaded, const ets_vm *vm, int statement) {
    unsigned leads = length_of_wait(loaded->script, statement) > ETS_FAR_MS
                         ? 0
                         : leads_of(loaded, vm, statement);
    return (leads & (ETS_LEADS_TO_WINNER | ETS_LEADS_TO_END)) &&
           !(leads & (ETS_IS_IN_LOOP | ETS_IS_TRAVEL));
}

static future ending_ahead(story *self, const ets_vm *vm, int entity, int statement) {
    if (statement == ETS_NONE || ets_vm_phase(vm) != ETS_RUNNING ||
        !may_be_about_to_end(self->loaded, vm, statement)) {
        return (future){ETS_NONE, ETS_NONE};
    }
    if (!self->ahead) {
        self->ahead = lookahead_new(&self->loaded->config, flow_of(self->loaded, vm));
    }
    return look_ahead_from(self->ahead, vm, entity, statement, ETS_FAR_MS);
}

/* The clock may run out just ahead of the line that would have turned the round. */
static bool tell_time_up(story *self, const ets_vm *vm, text_buffer *text) {
    const ets_script *script = self->loaded->script;
    for (int entity = 0; entity < ets_vm_entity_count(vm); entity++) {
        self->stopped_at = ets_vm_entity(vm, entity).waiting_at;
        self->lost_ending = ending_ahead(self, vm, entity, self->stopped_at).winner_statement;
        if (self->lost_ending != ETS_NONE) {
            SCOPED char *name = handler_name_at(script, self->stopped_at);
            SCOPED char *ending = statement_text(script, self->lost_ending);
            text_printf(text,
                        "Time is up while `%s` waits at line %d, before it reaches `%s` at line %d",
                        name, statement_line(script, self->stopped_at), ending,
                        statement_line(script, self->lost_ending));
            return true;
        }
    }
    return false;
}

static bool tell_discard(story *self, const ets_vm *vm, const ets_notice *notice,
                         text_buffer *text) {
    const ets_script *script = self->loaded->script;
    if (notice->statement == ETS_NONE) {
        return false;
    }
    /* A caller's loss weighs the same each time, and vehicles lose several at every step. */
    bool *is_harmless =
        notice->was_waiting ? &(bool){false} : &self->harmless_calls[notice->statement];
    discard_weight weight =
        *is_harmless ? DISCARD_HARMLESS : weigh_discard(self->loaded, vm, notice);
    *is_harmless = weight == DISCARD_HARMLESS;
    future lost = ending_ahead(self, vm, notice->entity,
                               weight == DISCARD_MAY_LOSE_ENDING ? notice->statement : ETS_NONE);
    self->stopped_at = notice->statement;
    self->lost_ending = future_ending(&lost);
    bool is_news = self->lost_ending != ETS_NONE ||
                   (weight != DISCARD_HARMLESS && !self->discard_told[notice->statement]);
    self->discard_told[notice->statement] |= is_news;
    if (is_news || self->everything) {
        describe_discard(script, vm, notice, self->lost_ending, text);
    }
    return is_news || self->everything;
}

static void tell_detail(const story *self, const ets_vm *vm, const ets_notice *notice,
                        text_buffer *text) {
    const ets_script *script = self->loaded->script;
    if (notice->kind == ETS_NOTICE_ACTION) {
        text_printf(text, "line %d: ", statement_line(script, notice->statement));
        add_statement(text, script, notice->statement);
    } else if (notice->kind == ETS_NOTICE_ACCUM) {
        text_printf(text, "%s %d: %d -> %d", notice->global ? "globalaccum" : "accum",
                    notice->index, notice->previous, notice->value);
    } else if (notice->kind == ETS_NOTICE_REMOVED) {
        text_printf(text, "`%s` is removed", entity_label(vm, notice->entity));
    } else {
        add_handler_name(text, script, notice->handler);
        text_add(text, notice->kind == ETS_NOTICE_RESUMED ? " goes on" : "");
    }
}

bool story_tell(story *self, const ets_vm *vm, const ets_notice *notice, text_buffer *text) {
    switch (notice->kind) {
    case ETS_NOTICE_DISCARDED:
        return tell_discard(self, vm, notice, text);
    case ETS_NOTICE_TIME_UP:
        return tell_time_up(self, vm, text);
    case ETS_NOTICE_ANNOUNCE:
        add_quoted(text, notice->text);
        return true;
    case ETS_NOTICE_PRINT:
        text_add(text, "Console: ");
        add_on_one_line(text, notice->text);
        return true;
    case ETS_NOTICE_OBJECTIVE:
        return tell_objective(self, notice, text);
    case ETS_NOTICE_WINNER:
        return tell_winner(self, notice, text);
    case ETS_NOTICE_SETTING:
        return tell_setting(self, vm, notice, text);
    case ETS_NOTICE_AUTOSPAWN:
        return tell_autospawn(self, notice, text);
    case ETS_NOTICE_WORLD:
        tell_happening(vm, notice, text);
        return true;
    default:
        if (!(story_notices(self) & ETS_NOTICE_BIT(notice->kind))) {
            return false;
        }
        tell_detail(self, vm, notice, text);
        return true;
    }
}

void story_tell_step(const ets_vm *vm, const log_step *step, int entity, text_buffer *text) {
    log_add_step(text, step);
    const char *known_as = entity == ETS_NONE || step->kind != STEP_PLAY
                               ? NULL
                               : ets_vm_entity(vm, entity).display_name;
    if (known_as) {
        text_add(text, "  (");
        add_on_one_line(text, known_as);
        text_add(text, ")");
    }
}

void story_tell_problem(const replay_problem *problem, text_buffer *text) {
    const log_step *step = problem->step;
    if (problem->kind != PROBLEM_EXPECTATION) {
        log_add_step(text, step);
        text_add(text, problem->kind == PROBLEM_REFUSED && !step->expects_refusal ? " is refused: "
                                                                                  : ": ");
    }
    text_add(text, problem->said.message);
}

/* ---- The result ----------------------------------------------------------------------------- */

static void tell_of_pauses(const ets_round *round, text_buffer *text) {
    if (round->paused_ms > 0) {
        text_printf(
            text,
            "  That is by the round's clock, which stood still for %s. The server's time is %s.\n",
            format_time(round->paused_ms).text, format_time(round->ms).text);
    }
}

static void tell_why_winner(const ets_script *script, const ets_round *round, text_buffer *text) {
    if (round->winner_statement != ETS_NONE) {
        text_add(text, "  The winner was set at ");
        add_line_and_handler(text, script, round->winner_statement);
        text_add(text, ".\n");
    } else if (round->gametype != ETS_GAMETYPE_LAST_MAN_STANDING) {
        text_add(text, "  No line set a winner, so the game gives the win to Axis.\n");
    } else if (round->phase == ETS_ENDED_BY_TIMELIMIT) {
        text_add(text, "  The number of survivors decided it, or else the first kill.\n");
    }
}

static void tell_ending(const ets_script *script, const ets_round *round, text_buffer *text) {
    if (round->winner == ETS_NO_TEAM) {
        text_add(text, "The round is a draw");
    } else {
        text_printf(text, "%s win", team_title(round->winner));
    }
    text_printf(text, " at %s", format_time(clock_of(round)).text);
    text_add(text, round->phase == ETS_ENDED_BY_TIMELIMIT ? ", as time runs out.\n"
                   : round->phase == ETS_ENDED_BY_WIPEOUT
                       ? ", because all players of the other team are dead.\n"
                       : ".\n");
    tell_of_pauses(round, text);
    tell_why_winner(script, round, text);
    if (round->end_statement != ETS_NONE) {
        text_add(text, "  The round was ended at ");
        add_line_and_handler(text, script, round->end_statement);
        text_add(text, ".\n");
    }
}

static void tell_endless(const ets_script *script, const ets_round *round, replay_endless endless,
                         text_buffer *text) {
    text_add(text, "The round does not end.\n");
    if (round->timelimit_ms > ETS_MAX_TIME) {
        text_add(text, "  It has no time limit. Set one with `wm_set_round_timelimit`.\n");
    } else if (round->gametype == ETS_GAMETYPE_LAST_MAN_STANDING) {
        text_add(
            text,
            "  When time is up, no team has more survivors, and no team got the first kill.\n");
    } else if (round->winner_statement != ETS_NONE) {
        text_add(
            text,
            "  The time limit ends a round only if a team is the winner, but a draw is set at ");
        add_line_and_handler(text, script, round->winner_statement);
        text_add(text, ".\n");
    }
    if (endless == ENDLESS_AT_REST) {
        text_printf(text, "  Nothing happens after %s unless a player acts.\n",
                    format_time(round->ms).text);
    } else {
        text_printf(text, "  After %s the script only repeats itself (checked for %d minutes).\n",
                    format_time(round->ms).text, REPLAY_HORIZON_MINUTES);
    }
}

void story_tell_result(const ets_script *script, const replay_result *result, text_buffer *text) {
    ets_round round = ets_vm_round(result->vm);
    if (round.phase == ETS_FAULTED && is_load_error(ets_vm_fault(result->vm))) {
        text_add(text, "The script does not load.\n");
    } else if (is_past_limit(result->vm)) {
        text_printf(text, "The replay stops at %s, past a limit. It cannot tell who wins.\n",
                    format_time(clock_of(&round)).text);
    } else if (round.phase == ETS_FAULTED) {
        text_printf(text, "The server stops at %s.\n", format_time(clock_of(&round)).text);
        tell_of_pauses(&round, text);
    } else if (round.phase != ETS_RUNNING) {
        tell_ending(script, &round, text);
    } else if (result->endless != ENDLESS_NO) {
        tell_endless(script, &round, result->endless, text);
    } else {
        text_printf(text, "The round is %s at %s, with %s set to win.\n",
                    round.pause == ETS_NOT_PAUSED ? "still running" : "paused",
                    format_time(clock_of(&round)).text, team_title(round.winner));
        tell_of_pauses(&round, text);
    }
}
