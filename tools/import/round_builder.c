#include "tools/import/round_builder.h"

#include "tools/server/cvars.h"

#include <ctype.h>

enum {
    MAX_ROUND_MS = MAX_ROUND_HOURS * 3600000,
    DAY_MS = 24 * 3600000,
    FRAMES_SETTLE_MS = 700, /* frames come at this time plus whole steps */
    SET_UP_MS = 5000,       /* what a script does by then is no sign of play */
    MAX_NAMES = 1024,
    MAX_SETTINGS = 64,
};
#define MAX_STRING_BYTES MEGABYTES(8)
#define NO_MARK SIZE_MAX

void builder_begin(round_builder *builder, const log_line *first, int number, bool is_opening) {
    *builder = (round_builder){
        .round = {.summary.first_line = number, .has_start = is_opening, .has_actions = true},
        .stamp = first->stamp,
        .stamp_start = first->stamp == STAMP_NONE ? 0 : first->stamp_ms - (is_opening ? 0 : 1000),
        .half_told = NO_MARK,
    };
    pool_add(&builder->round.strings, "");
    for (int player = 0; player < MAX_PLAYERS; player++) {
        builder->teams[player] = ETS_NO_TEAM;
        builder->carrying[player] = ETS_NONE;
    }
}

void builder_name_map(round_builder *builder, const char *name) {
    char *map = builder->round.summary.map;
    size_t length = 0;
    for (; length < MAX_MAP_NAME_BYTES && (unsigned char)name[length] > ' ' && name[length] != '\\';
         length++) {
        map[length] = name[length];
    }
    map[length] = '\0';
}

static void cut(round_builder *builder, int number) {
    builder->round.cut_at_line = builder->round.cut_at_line ? builder->round.cut_at_line : number;
}

/* Moves a clock on, never back, and narrows the grid that its times lie on. */
static void tick(round_builder *builder, int32_t *clock, int32_t *grid, int64_t ms, int number) {
    if (ms > MAX_ROUND_MS) {
        cut(builder, number);
    } else if (ms > *clock) {
        *clock = (int32_t)ms;
        for (int32_t step = *clock - FRAMES_SETTLE_MS; step > 0 && *grid != 1;) {
            int32_t remainder = *grid % step;
            *grid = step;
            step = remainder;
        }
    }
}

static log_mark *add_mark(round_builder *builder, mark_kind kind, ets_team team, const char *name,
                          const char *text, int number) {
    logged_round *round = &builder->round;
    if (round->marks.count == MAX_MARKS && round->has_actions) {
        round->has_actions = false;
        builder->half_told = NO_MARK;
        LIST_KEEP(mark, round->marks, mark->kind != MARK_ACTION);
    }
    if (round->marks.count == MAX_MARKS || round->strings.bytes > MAX_STRING_BYTES) {
        cut(builder, number);
    }
    int32_t ms = kind <= MARK_ACTION ? builder->script_ms : builder->stamp_ms;
    int32_t end = kind <= MARK_ACTION ? builder->exit_script_ms : round->summary.length_ms;
    if (round->cut_at_line || (round->summary.ending && ms > end) ||
        (kind == MARK_ACTION && !round->has_actions)) {
        return NULL;
    }
    builder->has_play |= kind != MARK_ACTION && ms > SET_UP_MS;
    LIST_ADD(round->marks,
             (log_mark){ms, number, *name ? pool_add(&round->strings, name) : 0,
                        pool_add(&round->strings, text), (uint8_t)kind, (int16_t)team});
    return &round->marks.items[round->marks.count - 1];
}

static void add_debug_line(round_builder *builder, const log_line *line, int number) {
    logged_round *round = &builder->round;
    if (!builder->has_debug_lines) {
        builder->has_debug_lines = true;
        builder->has_spawn = line->kind == LINE_EVENT && strcmp(line->text, "spawn") == 0;
        builder->script_start = line->script_ms - (builder->has_spawn ? 0 : 1000);
        round->setup.has_dialect = line->dialect != ETS_LEGACY;
        round->setup.dialect = line->dialect;
    }
    tick(builder, &builder->script_ms, &builder->script_grid,
         line->script_ms - builder->script_start, number);
    builder->has_timelimit_hit |= strcmp(line->text, "trigger timelimit_hit") == 0;
    if (strcmp(line->name, "n/a") == 0) {
        return;
    }
    if (line->kind != LINE_UNHANDLED) {
        builder->has_steal |= line->kind == LINE_EVENT && has_suffix(line->text, "_object_stolen");
        add_mark(builder, line->kind == LINE_EVENT ? MARK_EVENT : MARK_ACTION, ETS_NO_TEAM,
                 line->name, line->text, number);
        return;
    }
    log_mark *last = round->marks.count > 0 ? &round->marks.items[round->marks.count - 1] : NULL;
    if (last && last->kind == MARK_EVENT &&
        strcmp(pool_text(&round->strings, last->name), line->name) == 0 &&
        strcmp(pool_text(&round->strings, last->text), line->text) == 0) {
        last->unhandled = true;
    }
}

/* Adds a play, or completes the one that its other line has just told of. `player` is ETS_NONE for
 * a popup. */
static void add_play(round_builder *builder, mark_kind kind, ets_team team, const char *text,
                     int player, int number) {
    logged_round *round = &builder->round;
    bool is_popup = player == ETS_NONE;
    text = strcmp(text, "(null)") == 0 ? "" : text;
    log_mark *mark = builder->half_told == NO_MARK ? NULL : &round->marks.items[builder->half_told];
    /* The line of a player whose team is not known reads as a steal. */
    bool same_kind =
        mark && (mark->kind == kind ||
                 (mark->kind == MARK_STEAL && kind == MARK_RETURN && mark->team == ETS_NO_TEAM));
    if (same_kind && mark->ms == builder->stamp_ms && builder->half_told_by_popup != is_popup) {
        builder->half_told = NO_MARK;
        player = is_popup ? builder->half_told_player : player;
        if (is_popup && !round->cut_at_line) {
            *mark = (log_mark){mark->ms,      number,       0, pool_add(&round->strings, text),
                               (uint8_t)kind, (int16_t)team};
        }
    } else {
        mark = add_mark(builder, kind, team, "", text, number);
        builder->half_told = mark ? (size_t)(mark - round->marks.items) : NO_MARK;
        builder->half_told_by_popup = is_popup;
        builder->half_told_player = player;
    }
    if (mark && player != ETS_NONE && (kind == MARK_STEAL || kind == MARK_RETURN)) {
        builder->carrying[player] = kind == MARK_STEAL ? mark->text : ETS_NONE;
    }
    builder->has_steal |= kind == MARK_STEAL;
}

/* A drop has no line of its own. */
static void lose_player(round_builder *builder, int player, int number) {
    int object = builder->carrying[player];
    if (object != ETS_NONE) {
        builder->carrying[player] = ETS_NONE;
        add_mark(builder, MARK_DROP, builder->teams[player], "",
                 pool_text(&builder->round.strings, object), number);
    }
}

/* Names are gathered to tell the teams apart, and to be kept out of the output. */
static void note_name(round_builder *builder, int player, const char *name) {
    if (builder->round.players.strings.count < MAX_NAMES) {
        pool_add(&builder->round.players, name);
    }
    if (player != ETS_NONE) {
        builder->is_named[player] = true;
    }
}

static void note_kill(round_builder *builder, log_line *line, int number) {
    bool has_stranger = !builder->is_named[line->player] ||
                        (line->killer != ETS_NONE && !builder->is_named[line->killer]);
    if (has_stranger && log_line_read_names(line)) {
        note_name(builder, line->killer, line->name);
        note_name(builder, line->player, line->text);
    }
    lose_player(builder, line->player, number);
}

static void note_player(round_builder *builder, const log_line *line, int number) {
    if (builder->teams[line->player] != line->team) {
        lose_player(builder, line->player, number);
    }
    builder->teams[line->player] = line->team;
    note_name(builder, line->player, line->text);
    builder->team_names[line->player] = pool_find(&builder->round.players, line->text);
}

/* Only numbers are taken, and only for the variables of a round. */
static void note_setting(round_builder *builder, const char *name, const char *value) {
    round_setup *setup = &builder->round.setup;
    const round_cvar *cvar = round_cvar_named(name);
    SCOPED char *number = copy_bytes(value, strcspn(value, "\\"));
    char *rest = NULL;
    (void)strtod(number, &rest);
    if (cvar && isdigit((unsigned char)*number) && !*rest && strlen(number) < 12) {
        if (same_name(name, "g_gametype")) {
            builder->round.summary.gametype = ets_integer_of(number);
        } else if (setup->cvars.count < MAX_SETTINGS) {
            setup_add_cvar(setup, cvar->name, number);
        }
    }
}

static void read_server_info(round_builder *builder, const char *info) {
    const char *map = strstr(info, "\\mapname\\");
    const char *gametype = strstr(info, "\\g_gametype\\");
    builder->has_init = true;
    if (map) {
        builder_name_map(builder, map + strlen("\\mapname\\"));
    }
    if (gametype) {
        note_setting(builder, "g_gametype", gametype + strlen("\\g_gametype\\"));
    }
    if (strstr(info, "\\version\\ET 2.60") && strstr(info, "\\gamename\\etmain")) {
        builder->round.setup.has_dialect = true;
        builder->round.setup.dialect = ETS_ET260;
    }
}

static void note_exit(round_builder *builder, const log_line *line, int number) {
    load_summary *summary = &builder->round.summary;
    if (summary->ending == ENDING_NONE) {
        add_mark(builder, MARK_EXIT, ETS_NO_TEAM, "", ending_words(line->ending), number);
        summary->ending = line->ending;
        summary->ending_team = line->team;
        summary->length_ms = builder->stamp_ms;
        builder->exit_script_ms = builder->script_ms;
        for (int player = 0; player < MAX_PLAYERS; player++) {
            if (builder->teams[player] != ETS_NO_TEAM && builder->team_names[player] >= 0) {
                LIST_ADD(builder->round.teams,
                         (logged_player){builder->team_names[player], builder->teams[player]});
            }
        }
    }
}

static void note_pause(round_builder *builder, const log_line *line, int number) {
    logged_round *round = &builder->round;
    logged_pause *last =
        round->pauses.count > 0 ? &round->pauses.items[round->pauses.count - 1] : NULL;
    int32_t ms = line->stamp == STAMP_NONE ? builder->script_ms : builder->stamp_ms;
    if (round->cut_at_line || round->summary.ending) {
        return;
    }
    if (line->kind == LINE_PAUSE && (!last || last->countdown != ETS_NONE)) {
        round->has_rough_pauses |= line->stamp == STAMP_NONE;
        LIST_ADD(round->pauses, (logged_pause){ms, ETS_NONE, ETS_NONE, number});
    } else if (line->kind == LINE_COUNTDOWN && last && last->countdown == ETS_NONE) {
        last->countdown = ms;
    } else if (line->kind == LINE_FIGHT && last && last->ended == ETS_NONE) {
        /* A mod may have other words for the countdown. */
        int32_t inferred =
            ms - ETS_COUNTDOWN_MS > last->began ? ms - ETS_COUNTDOWN_MS : last->began;
        last->countdown = last->countdown == ETS_NONE ? inferred : last->countdown;
        last->ended = ms;
    }
}

static void add_game_line(round_builder *builder, log_line *line, int number) {
    static const mark_kind popups[] = {MARK_PLANT, MARK_DEFUSE, MARK_STEAL, MARK_RETURN};
    switch (line->kind) {
    case LINE_INIT:
        read_server_info(builder, line->text);
        break;
    case LINE_MAP:
        builder->round.has_announces = true;
        builder_name_map(builder, line->text);
        break;
    case LINE_GAMETYPE:
        for (int type = ETS_GAMETYPE_OBJECTIVE; gametype_name(type); type++) {
            if (same_name(gametype_name(type), line->text)) {
                builder->round.summary.gametype = type;
            }
        }
        break;
    case LINE_SETTING:
        note_setting(builder, line->name, line->text);
        break;
    case LINE_ANNOUNCE:
        builder->round.has_announces = true;
        add_mark(builder, MARK_ANNOUNCE, ETS_NO_TEAM, "", line->text, number);
        break;
    case LINE_AUTOSPAWN:
        add_mark(builder, MARK_AUTOSPAWN, line->team, "", line->text, number);
        break;
    case LINE_PLANTED:
    case LINE_DEFUSED:
    case LINE_STOLE:
    case LINE_RETURNED:
        add_play(builder, popups[line->kind - LINE_PLANTED], line->team, line->text, ETS_NONE,
                 number);
        break;
    case LINE_PLANT:
    case LINE_DEFUSE:
        add_play(builder, line->kind == LINE_PLANT ? MARK_PLANT : MARK_DEFUSE,
                 builder->teams[line->player], line->text, line->player, number);
        break;
    case LINE_FLAG:
        add_play(builder, builder->teams[line->player] == line->team ? MARK_RETURN : MARK_STEAL,
                 builder->teams[line->player], "", line->player, number);
        break;
    case LINE_DESTROYED:
        add_mark(builder, MARK_BLAST, ETS_NO_TEAM, "", line->text, number);
        break;
    case LINE_REPAIR:
        add_mark(builder, MARK_REPAIR, builder->teams[line->player], "", "", number);
        break;
    case LINE_PLAYER:
        note_player(builder, line, number);
        break;
    case LINE_CHAT:
        note_name(builder, ETS_NONE, line->text);
        break;
    case LINE_KILL:
        note_kill(builder, line, number);
        break;
    case LINE_GONE:
        lose_player(builder, line->player, number);
        builder->team_names[line->player] = ETS_NONE;
        break;
    case LINE_WINNER:
        builder->round.summary.winner = line->team;
        builder->round.summary.winner_line = number;
        break;
    case LINE_EXIT:
        note_exit(builder, line, number);
        break;
    case LINE_PAUSE:
    case LINE_COUNTDOWN:
    case LINE_FIGHT:
        note_pause(builder, line, number);
        break;
    default:
        break;
    }
}

void builder_add(round_builder *builder, log_line *line, int number) {
    builder->round.summary.last_line = number;
    bool is_debug = line->kind >= LINE_EVENT && line->kind <= LINE_ACTION;
    builder->round.shows_pauses |=
        is_debug || line->kind == LINE_BANNER || line->kind >= LINE_PAUSE;
    if (is_debug) {
        add_debug_line(builder, line, number);
        return;
    }
    if (line->stamp != STAMP_NONE) {
        int64_t ms = line->stamp_ms - builder->stamp_start;
        ms += ms < 0 && line->stamp == STAMP_TIME_OF_DAY ? DAY_MS : 0;
        /* The line that ends a load may come between frames. */
        int32_t no_grid = 1;
        tick(builder, &builder->stamp_ms,
             line->kind == LINE_SHUTDOWN ? &no_grid : &builder->stamp_grid, ms, number);
    }
    builder->has_play |=
        line->stamp == STAMP_NONE && line->kind >= LINE_PLANTED && line->kind <= LINE_FLAG;
    add_game_line(builder, line, number);
}

/* The script's own ending has the time of the debug line before it. Another has none. */
static void keep_debug_marks(round_builder *builder) {
    logged_round *round = &builder->round;
    load_summary *summary = &round->summary;
    int exit_line = 0;
    FOR_EACH (each, round->marks) {
        exit_line = each->kind == MARK_EXIT ? each->line : exit_line;
    }
    LIST_KEEP(mark, round->marks, mark->kind <= MARK_ACTION);
    if (summary->ending == ENDING_NONE) {
        summary->length_ms = builder->script_ms;
    } else if (summary->ending <= ENDING_TIMELIMIT || builder->stamp == STAMP_NONE ||
               summary->length_ms < builder->exit_script_ms) {
        summary->length_ms = builder->exit_script_ms;
    }
    /* g_scriptDebugTarget can hide the only line that tells when time ran out. */
    if (exit_line && (summary->ending != ENDING_TIMELIMIT || builder->has_timelimit_hit)) {
        int text = pool_add(&round->strings, ending_words(summary->ending));
        LIST_ADD(round->marks,
                 (log_mark){summary->length_ms, exit_line, 0, text, MARK_EXIT, ETS_NO_TEAM});
    }
}

void builder_finish(round_builder *builder) {
    logged_round *round = &builder->round;
    /* If debugging was switched on in mid-round, the stamps still tell when the round began. */
    round->is_debug = builder->has_spawn || (builder->has_debug_lines &&
                                             (builder->stamp == STAMP_NONE || !round->has_start));
    round->has_times = round->is_debug || builder->stamp != STAMP_NONE;
    if (round->is_debug) {
        round->has_start = builder->has_spawn;
        round->time_grid = builder->script_grid;
        keep_debug_marks(builder);
        return;
    }
    round->is_coarse = builder->stamp > STAMP_MS;
    round->time_grid = round->is_coarse ? 0 : builder->stamp_grid;
    round->summary.length_ms = round->summary.ending ? round->summary.length_ms : builder->stamp_ms;
    LIST_KEEP(mark, round->marks, mark->kind > MARK_ACTION);
}
