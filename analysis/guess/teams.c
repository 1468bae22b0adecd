/* Which team a handler speaks of. Scripts say so only in passing: in what they announce, which
 * voice lines each team hears, whose objective they tick off, and whom they make the winner. */
#include "analysis/guess/guess.h"

#include <string.h>

/* Finds the first team that a text names, and moves past that word. */
static ets_team next_team(const char **text) {
    for (const char *at = *text; *at; at++) {
        bool is_axis = ets_lower(*at) == 'a' && ets_name_begins(at, "axis");
        if (is_axis || (ets_lower(*at) == 'a' && ets_name_begins(at, "allie"))) {
            *text = at + strcspn(at, " ");
            return is_axis ? ETS_AXIS : ETS_ALLIES;
        }
    }
    return ETS_NO_TEAM;
}

ets_team ets_team_in_name(const char *name) {
    return next_team(&name);
}

/* "Allies have destroyed the gate" names who did it; "Axis gate destroyed" whose it was. */
static ets_team doer_in(const char *text, bool builds) {
    static const char *const verbs[] = {" have",  " has",  " team",  " are",   " destroy",
                                        " stole", " capt", " secur", " breach"};
    ets_team team = next_team(&text);
    for (size_t i = 0; i < ETS_COUNT_OF(verbs); i++) {
        builds = builds || ets_name_begins(text, verbs[i]);
    }
    return builds || !*text || *text == '!' ? team : ets_enemy_of(team);
}

/* The game's voice lines end in what their hearers are to do about a construction, or in what has
 * been done. Above 0, the hearers are likelier to be its builders. */
static int builders_hear(const char *sound) {
    static const struct {
        const char *ending;
        int weight;
    } endings[] = {{"_construct", 2}, {"_defend", 2}, {"_constructed", 1}, {"_destroy", -2}};
    const char *ending = strrchr(sound, '_');
    for (size_t i = 0; ending && i < ETS_COUNT_OF(endings); i++) {
        if (ets_same_name(ending, endings[i].ending)) {
            return endings[i].weight;
        }
    }
    return 0;
}

static ets_team builders_by_voice(const ets_script *script, int handler) {
    const ets_handler *built = &script->tree.handlers[handler];
    int for_allies = 0;
    for (int i = 0; i < built->statement_count; i++) {
        const ets_statement *line = &script->tree.statements[built->first_statement + i];
        if (line->argument_count > 1 && line->arguments[0].kind == ETS_ARG_TEAM &&
            line->arguments[1].kind == ETS_ARG_SOUND) {
            int weight = builders_hear(line->arguments[1].text);
            for_allies += line->arguments[0].integer ? weight : -weight;
        }
    }
    return for_allies > 0 ? ETS_ALLIES : for_allies < 0 ? ETS_AXIS : ETS_NO_TEAM;
}

typedef struct {
    const ets_script *script;
    bool builds;
    ets_team announced, credited;
    bool wins[2];
} evidence;

static void note_evidence(void *user, const ets_instruction *at) {
    evidence *found = user;
    if (at->op == ETS_OP_ANNOUNCE && found->announced == ETS_NO_TEAM) {
        const ets_argument *argument = found->script->tree.statements[at->statement].arguments;
        found->announced = doer_in(argument[argument->kind != ETS_ARG_MESSAGE].text, found->builds);
    } else if (at->op == ETS_OP_SET_OBJECTIVE && at->operands[2].integer == 1 &&
               found->credited == ETS_NO_TEAM) {
        found->credited = at->operands[1].integer ? ETS_ALLIES : ETS_AXIS;
    } else if (at->op == ETS_OP_SET_WINNER && at->operands[0].integer != ETS_NO_TEAM) {
        found->wins[at->operands[0].integer] = true;
    }
}

ets_team ets_team_behind(ets_flow *flow, int handler, bool builds) {
    const ets_script *script = flow->script;
    evidence found = {script, builds, ETS_NO_TEAM, ETS_NO_TEAM};
    ets_visit_nearby(flow, handler, note_evidence, &found);
    if (found.wins[ETS_AXIS] != found.wins[ETS_ALLIES]) {
        return found.wins[ETS_AXIS] ? ETS_AXIS : ETS_ALLIES;
    }
    ets_team team = found.announced;
    if (team == ETS_NO_TEAM && builds && handler != ETS_NONE) {
        team = builders_by_voice(script, handler);
    }
    return team != ETS_NO_TEAM ? team : found.credited;
}

static void note_defender(void *user, const ets_instruction *at) {
    ets_team *defender = user;
    bool names_one =
        at->op == ETS_OP_SET_WINNER || (at->op == ETS_OP_SET_DEFENDER && *defender == ETS_NO_TEAM);
    if (names_one && at->operands[0].integer != ETS_NO_TEAM) {
        *defender = (ets_team)at->operands[0].integer;
    }
}

ets_team ets_attackers(ets_flow *flow) {
    const ets_script *script = flow->script;
    ets_message spawn = {&ets_events[ETS_EVENT_SPAWN], ETS_NO_SYMBOL, 0, 0};
    int block = ets_block_named(script, ETS_WORD_GAME_MANAGER);
    ets_team defender = ETS_NO_TEAM;
    ets_visit_nearby(flow, ets_select_handler(script, block, &spawn), note_defender, &defender);
    return defender == ETS_ALLIES ? ETS_AXIS : ETS_ALLIES;
}
