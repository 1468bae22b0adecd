/* Lines that are for the wrong team, or that lack their twin: what is left when a block or a line
 * is copied from the other team's. */
#include "analysis/lint/startup.h"
#include "vm/entities.h"
#include "vm/life/constructible.h"

static const ets_statement *line_at(const ets_checker *checker, int statement) {
    return &checker->tree->statements[statement];
}

/* The team of a sound line of this action, or ETS_NO_TEAM. */
static ets_team team_of(const ets_checker *checker, int statement, const char *action) {
    const ets_statement *line = line_at(checker, statement);
    return line->argument_count > 1 && ets_is_action(checker, statement, action) &&
                   ets_code_of(checker, statement)->op != ETS_OP_TRAP
               ? (ets_team)(line->arguments[0].integer != 0)
               : ETS_NO_TEAM;
}

static void offer_team(ets_checker *checker, ets_draft *draft, ets_team team) {
    ets_replace_with(checker, draft, team == ETS_AXIS ? "0" : "1");
}

/* ---- Constructions --- */

/* The construction that a handler's block is for, if there is just one; or NULL. */
static const ets_actor *construction_of(const ets_checker *checker, int handler) {
    const ets_vm *vm = checker->startup->vm;
    int entity = checker->startup->blocks[checker->tree->handlers[handler].block].entity;
    const ets_actor *actor = entity == ETS_NONE ? NULL : &vm->actors[entity];
    return actor && vm->names[actor->scriptname].only &&
                   ets_role_of(actor) == ETS_ROLE_CONSTRUCTIBLE
               ? actor
               : NULL;
}

static ets_team builders_in(const ets_checker *checker, int statement) {
    int handler = line_at(checker, statement)->handler;
    const ets_actor *actor = construction_of(checker, handler);
    return actor && ets_handles(checker->script, handler, ETS_EVENT_BUILT) ? (ets_team)actor->team
                                                                           : ETS_NO_TEAM;
}

static bool names_team(const char *text, ets_team team) {
    return ets_name_contains(text, team == ETS_AXIS ? "axis" : "allie");
}

static bool is_said_for(ets_checker *checker, const char *text, ets_team team) {
    for (int i = 0; i < checker->tree->statement_count && checker->comparisons_left > 0; i++) {
        const ets_argument *message = ets_announcement_of(checker, i);
        checker->comparisons_left -= message != NULL;
        if (message && ets_same_name(message->text, text) && builders_in(checker, i) == team) {
            return true;
        }
    }
    return false;
}

static void check_announcement(ets_checker *checker, int statement, ets_team team) {
    ets_team enemy = ets_enemy_of(team);
    const ets_argument *message = ets_announcement_of(checker, statement);
    if (message && names_team(message->text, enemy) && !names_team(message->text, team) &&
        is_said_for(checker, message->text, enemy)) {
        ets_flag_line(
            checker, ETS_CODE_WRONG_TEAM_LINE, statement, ETS_NONE,
            "only the %s can build '%.60s', but this is the message for when the %s build theirs",
            ets_team_title(team), checker->tree->blocks[ets_block_of(checker, statement)].name,
            ets_team_title(enemy));
    }
}

/* What a command post gives a team, or takes from it again. */
typedef struct {
    ets_team team;    /* ETS_NO_TEAM for any other line */
    const char *what; /* the class whose charge bar it is, or "" for the post itself */
    bool is_given;
} benefit;

static benefit benefit_of(const ets_checker *checker, int statement) {
    const ets_argument *words = line_at(checker, statement)->arguments;
    ets_team team = team_of(checker, statement, "sethqstatus");
    if (team != ETS_NO_TEAM) {
        return (benefit){team, "", words[1].integer != 0};
    }
    team = team_of(checker, statement, "setchargetimefactor");
    return team == ETS_NO_TEAM ? (benefit){ETS_NO_TEAM}
                               : (benefit){team, words[1].text, words[2].real < 1};
}

static bool is_ever_taken(ets_checker *checker, benefit given) {
    for (int i = 0; i < checker->tree->statement_count && checker->comparisons_left > 0; i++) {
        benefit other = benefit_of(checker, i);
        checker->comparisons_left -= other.team != ETS_NO_TEAM;
        if (other.team == given.team && !other.is_given && ets_same_name(other.what, given.what) &&
            !ets_handles(checker->script, line_at(checker, i)->handler, ETS_EVENT_SPAWN)) {
            return true;
        }
    }
    return checker->comparisons_left == 0;
}

static void check_benefit(ets_checker *checker, int statement, ets_team team) {
    benefit given = benefit_of(checker, statement);
    if (!given.is_given) {
        return;
    }
    const ets_actor *post = construction_of(checker, line_at(checker, statement)->handler);
    const char *name = checker->tree->blocks[ets_block_of(checker, statement)].name;
    const char *what = *given.what ? "a faster charge bar" : "a command post";
    if (given.team != team) {
        offer_team(checker,
                   ets_flag_line(checker, ETS_CODE_WRONG_TEAM_LINE, statement, 0,
                                 "only the %s can build '%.60s', but this gives the %s %s",
                                 ets_team_title(team), name, ets_team_title(given.team), what),
                   team);
    } else if (!(post->spawnflags & ETS_IS_INDESTRUCTIBLE) && !is_ever_taken(checker, given)) {
        ets_flag_line(checker, ETS_CODE_NEVER_UNDONE, statement, ETS_NONE,
                      "the %s keep %s after '%.60s' is destroyed; write '%s %d %.20s%s' in its "
                      "death handler",
                      ets_team_title(team), what, name, line_at(checker, statement)->action->name,
                      (int)team, given.what, *given.what ? " 1" : "0");
    }
}

/* ---- Voices --- */

static void check_headquarters(ets_checker *checker, int statement, const char *action) {
    ets_team team = team_of(checker, statement, action);
    if (team != ETS_NO_TEAM && ets_name_begins(line_at(checker, statement)->arguments[1].text,
                                               team == ETS_AXIS ? "allies_hq_" : "axis_hq_")) {
        ets_draft *draft = ets_flag_line(
            checker, ETS_CODE_WRONG_TEAM_LINE, statement, 0,
            "this plays a voice line of the %s to the %s; change the number or the name",
            ets_team_title(ets_enemy_of(team)), ets_team_title(team));
        draft->cause = "voice";
        ets_set_severity(draft, ETS_NOTE); /* The words are mostly the same. */
    }
}

static void check_removal(ets_checker *checker, int statement) {
    ets_team team = team_of(checker, statement, "wm_removeteamvoiceannounce");
    if (team == ETS_NO_TEAM) {
        return;
    }
    const char *sound = line_at(checker, statement)->arguments[1].text;
    bool enemy_keeps_it = false;
    for (int i = 0; i < checker->tree->statement_count; i++) {
        ets_team adds = team_of(checker, i, "wm_addteamvoiceannounce");
        ets_team removes = team_of(checker, i, "wm_removeteamvoiceannounce");
        if (adds == ETS_NO_TEAM && removes == ETS_NO_TEAM) {
            continue;
        }
        bool is_same = ets_same_name(line_at(checker, i)->arguments[1].text, sound);
        if (checker->comparisons_left == 0 ||
            (is_same && (adds == team || removes == ets_enemy_of(team)))) {
            return;
        }
        checker->comparisons_left--;
        enemy_keeps_it |= is_same && adds != ETS_NO_TEAM;
    }
    if (enemy_keeps_it) {
        offer_team(checker,
                   ets_flag_line(checker, ETS_CODE_WRONG_TEAM_LINE, statement, 0,
                                 "'%.80s' is in the briefing of the %s and not of the %s, so it "
                                 "stays there",
                                 sound, ets_team_title(ets_enemy_of(team)), ets_team_title(team)),
                   ets_enemy_of(team));
    }
}

/* ---- Respawn times --- */

static void check_respawn_times(ets_checker *checker) {
    static const char *const actions[] = {
        [ETS_AXIS] = "wm_axis_respawntime", [ETS_ALLIES] = "wm_allied_respawntime"};
    int last[] = {ETS_NONE, ETS_NONE};
    int repeat = ETS_NONE;
    for (int i = 0; i < checker->tree->statement_count; i++) {
        for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
            if (ets_is_action(checker, i, actions[team])) {
                bool follows = i > 0 && last[team] == i - 1 &&
                               line_at(checker, i)->handler == line_at(checker, i - 1)->handler;
                repeat = follows && repeat == ETS_NONE ? i : repeat;
                last[team] = i;
            }
        }
    }
    ets_team unset = last[ETS_AXIS] == ETS_NONE ? ETS_AXIS : ETS_ALLIES;
    if (repeat != ETS_NONE && last[unset] == ETS_NONE) {
        ets_span name = line_at(checker, repeat)->name_span;
        ets_add_fix(ets_flag(checker, ETS_CODE_WRONG_TEAM_LINE, ets_block_of(checker, repeat), name,
                             "this sets the respawn time of the %s again, and no line sets that of "
                             "the %s",
                             ets_team_title(ets_enemy_of(unset)), ets_team_title(unset)),
                    name, actions[unset]);
    }
}

void ets_lint_teams(ets_checker *checker) {
    bool knows_entities = ets_knows_entities(checker);
    for (int i = 0; i < checker->tree->statement_count; i++) {
        check_headquarters(checker, i, "wm_teamvoiceannounce");
        check_headquarters(checker, i, "wm_addteamvoiceannounce");
        if (checker->comparisons_left > 0) {
            check_removal(checker, i);
        }
        ets_team team = knows_entities ? builders_in(checker, i) : ETS_NO_TEAM;
        if (team != ETS_NO_TEAM) {
            check_announcement(checker, i, team);
            check_benefit(checker, i, team);
        }
    }
    check_respawn_times(checker);
}
