#include "tools/import/log_line.h"

#include "tools/base/text.h"

#define ESCAPE '\x1b'

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Passes over one colour code or one of a terminal's escapes, if there is any at `at`. */
static const char *skip_colour(const char *at, const char *end) {
    if (end - at >= 2 && at[0] == '^' && at[1] != '^') {
        return at + 2;
    }
    if (end - at >= 2 && at[0] == ESCAPE && at[1] == '[') {
        for (at += 2; at < end && (is_digit(*at) || *at == ';');) {
            at++;
        }
        return at + (at < end);
    }
    return at;
}

/* A server that crashes can leave NULs where its last lines should be. */
static const char *skip_filler(const char *at, const char *end) {
    while (at < end) {
        const char *next = *at == ' ' || *at == '\t' || !*at ? at + 1 : skip_colour(at, end);
        if (next == at) {
            break;
        }
        at = next;
    }
    return at;
}

/* Leaves `value` alone, and returns `at`, if there are no digits or absurdly many. */
static const char *read_number(const char *at, const char *end, int64_t *value) {
    enum { MAX_DIGITS = 12 };
    int64_t number = 0;
    const char *digit = at;
    for (; digit < end && is_digit(*digit); digit++) {
        if (digit - at == MAX_DIGITS) {
            return at;
        }
        number = number * 10 + (*digit - '0');
    }
    *value = digit > at ? number : *value;
    return digit;
}

static bool starts(const char *at, const char *end, const char *prefix, size_t length) {
    return (size_t)(end - at) >= length && memcmp(at, prefix, length) == 0;
}

static bool has_two_digits_after(const char *at, const char *end, char mark) {
    return end - at >= 3 && at[0] == mark && is_digit(at[1]) && is_digit(at[2]);
}

static const char *read_stamp(log_line *line, const char *start, const char *end) {
    int64_t number = 0;
    const char *at = read_number(start, end, &number);
    line->stamp = STAMP_NONE;
    if (at == start || at == end || starts(at, end, " : ", 3)) {
        return start;
    }
    if (*at == ' ' || *at == '\t') {
        line->stamp = STAMP_MS;
        line->stamp_ms = number;
        return at;
    }
    /* From 1000 minutes on, no blank follows. */
    while (line->stamp != STAMP_TIME_OF_DAY &&
           (has_two_digits_after(at, end, ':') ||
            (line->stamp == STAMP_SECONDS && has_two_digits_after(at, end, '.')))) {
        number = number * 60 + (int64_t)(at[1] - '0') * 10 + (at[2] - '0');
        line->stamp = line->stamp == STAMP_NONE ? STAMP_SECONDS : STAMP_TIME_OF_DAY;
        at += 3;
    }
    line->stamp_ms = number * 1000;
    return line->stamp == STAMP_NONE ? start : at;
}

static char *copy_plain(log_line *line, const char *at, const char *end) {
    end = end - at > MAX_LINE_BYTES ? at + MAX_LINE_BYTES : end;
    char *out = line->plain;
    while (at < end) {
        const char *next = *at == '^' || *at == ESCAPE ? skip_colour(at, end) : at;
        if (next == at) {
            *out++ = *at++;
        } else {
            at = next;
        }
    }
    while (out > line->plain && (unsigned char)out[-1] <= ' ') {
        out--;
    }
    *out = '\0';
    return line->plain;
}

/* The rest of `text` if it starts with `prefix`, or NULL. */
static char *after(char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static char *unquoted(char *text) {
    size_t length = text ? strlen(text) : 0;
    if (length < 2 || text[0] != '"' || text[length - 1] != '"') {
        return NULL;
    }
    text[length - 1] = '\0';
    return text + 1;
}

static line_kind read_debug(log_line *line, const char *start, const char *end) {
    static const struct {
        const char *words;
        line_kind kind;
        ets_dialect dialect;
    } forms[] = {
        {"Action: ", LINE_ACTION, ETS_LEGACY},
        {"Event: ", LINE_EVENT, ETS_LEGACY},
        {"Event Not Handled: ", LINE_UNHANDLED, ETS_LEGACY},
        {"command: ", LINE_ACTION, ETS_ET260},
        {"event: ", LINE_EVENT, ETS_ET260},
    };
    const char *at = read_number(start, end, &line->script_ms);
    char *name = at > start ? after(copy_plain(line, at, end), " : (") : NULL;
    char *close = name ? strchr(name, ')') : NULL;
    char *rest = after(close, ") GScript ");
    for (size_t i = 0; rest && i < COUNT_OF(forms); i++) {
        line->text = after(rest, forms[i].words);
        if (line->text) {
            *close = '\0';
            line->name = name;
            line->dialect = forms[i].dialect;
            return forms[i].kind;
        }
    }
    return LINE_OTHER;
}

/* Reads "axis", "allies" or "allied", and returns what follows. */
static char *read_team(log_line *line, char *text) {
    line->team = has_prefix(text, "axis")    ? ETS_AXIS
                 : has_prefix(text, "allie") ? ETS_ALLIES
                                             : ETS_NO_TEAM;
    return text + (line->team == ETS_NO_TEAM ? 0 : strcspn(text, " "));
}

static line_kind read_mod_line(log_line *line, char *text) {
    static const char *const verbs[] = {" planted ", " defused ", " stole ", " returned "};
    line->text = unquoted(after(text, "announce: "));
    if (line->text) {
        return LINE_ANNOUNCE;
    }
    char *popup = after(text, "popup: ");
    char *rest = popup ? read_team(line, popup) : NULL;
    for (size_t i = 0; rest && i < COUNT_OF(verbs); i++) {
        line->text = unquoted(after(rest, verbs[i]));
        if (line->text) {
            return (line_kind)(LINE_PLANTED + i);
        }
    }
    return LINE_OTHER;
}

static line_kind read_exit(log_line *line, char *text) {
    static const char *const reasons[] = {
        [ENDING_SCRIPT] = "Wolf EndRound.",
        [ENDING_TIMELIMIT] = "Timelimit hit.",
        [ENDING_ELIMINATED] = " team eliminated.",
        [ENDING_SURVIVORS] = " team has the most survivors.",
        [ENDING_FIRST_BLOOD] = " team wins by drawing First Blood.",
        [ENDING_SURRENDER] = " Surrender",
    };
    char *reason = read_team(line, text);
    line->ending = ENDING_SCRIPT;
    while (line->ending < ENDING_UNKNOWN && !after(reason, reasons[line->ending])) {
        line->ending++;
    }
    return LINE_EXIT;
}

/* ET: Legacy's skill rating has the winner as a player's team, or -1 for a draw. */
static line_kind read_winner(log_line *line, char *text) {
    char *winner = after(strstr(text, ", Winner: "), ", Winner: ");
    line->team = after(winner, "1,") ? ETS_AXIS : after(winner, "2,") ? ETS_ALLIES : ETS_NO_TEAM;
    return line->team != ETS_NO_TEAM || after(winner, "-1,") ? LINE_WINNER : LINE_NO_NEWS;
}

/* A broadcast may begin with a player's name, so the words must be its whole first line. */
static line_kind read_broadcast(char *text) {
    static const struct {
        const char *words;
        line_kind kind;
    } forms[] = {
        {"ref PAUSED the match", LINE_PAUSE},
        {"Referee PAUSED the match", LINE_PAUSE},
        {"Match is PAUSED", LINE_PAUSE},
        {"ref UNPAUSES the match", LINE_COUNTDOWN},
        {"Referee UNPAUSES the match", LINE_COUNTDOWN},
        {"Match is UNPAUSED", LINE_COUNTDOWN},
        {"Match resuming in 10 seconds", LINE_COUNTDOWN},
        {"FIGHT", LINE_FIGHT},
    };
    while (has_prefix(text, "\\n")) {
        text += 2;
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char *rest = after(text, forms[i].words);
        char *after_dots = after(rest, " ... resuming in 10 seconds");
        rest = after_dots ? after_dots : rest;
        if (rest && strchr("\\\"", rest[strspn(rest, "!. ")])) {
            return forms[i].kind;
        }
    }
    return LINE_OTHER;
}

/* Returns what follows the number and a blank, or NULL. */
static const char *read_player(log_line *line, const char *at, const char *end) {
    int64_t slot = MAX_PLAYERS;
    at = read_number(at, end, &slot);
    line->player = (int)(slot % MAX_PLAYERS);
    return slot < MAX_PLAYERS ? at + (at < end) : NULL;
}

static line_kind read_player_info(log_line *line, char *text) {
    char *name = after(text, "n\\");
    char *team = name ? strchr(name, '\\') : NULL;
    if (!after(team, "\\t\\")) {
        return LINE_NO_NEWS;
    }
    line->team = team[3] == '1' ? ETS_AXIS : team[3] == '2' ? ETS_ALLIES : ETS_NO_TEAM;
    *team = '\0';
    line->text = name;
    return LINE_PLAYER;
}

static line_kind read_about_player(log_line *line, line_kind kind, const char *at,
                                   const char *end) {
    at = read_player(line, at, end);
    if (!at) {
        return LINE_NO_NEWS;
    }
    if (kind == LINE_FLAG) {
        line->team = starts(at, end, "team_CTF_redflag", 16)    ? ETS_AXIS
                     : starts(at, end, "team_CTF_blueflag", 17) ? ETS_ALLIES
                                                                : ETS_NO_TEAM;
        return line->team == ETS_NO_TEAM ? LINE_NO_NEWS : kind;
    }
    if (kind == LINE_PLAYER) {
        return read_player_info(line, copy_plain(line, at, end));
    }
    line->unread = at;
    line->unread_end = end;
    line->text = kind == LINE_KILL ? "" : copy_plain(line, at, end);
    return kind;
}

static line_kind read_with_text(log_line *line, line_kind kind, char *text) {
    line->text = text;
    if (kind == LINE_ANNOUNCE) {
        return read_mod_line(line, text);
    }
    if (kind == LINE_EXIT) {
        return read_exit(line, text);
    }
    if (kind == LINE_WINNER) {
        return read_winner(line, text);
    }
    if (kind == LINE_PAUSE) {
        return read_broadcast(text);
    }
    if (kind == LINE_CHAT) {
        char *colon = strstr(text, ": ");
        *(colon ? colon : text) = '\0';
    } else if (kind == LINE_AUTOSPAWN) {
        line->text = after(read_team(line, text), " autospawn to ");
    } else if (kind == LINE_SETTING) {
        char *blank = strchr(text, ' ');
        line->name = text;
        line->text = blank ? blank + 1 : NULL;
        text[strcspn(text, " ")] = '\0';
        return line->text ? kind : LINE_OTHER;
    }
    return line->text ? kind : LINE_OTHER;
}

typedef enum { THEN_NOTHING, THEN_TEXT, THEN_PLAYER, THEN_KILLER_AND_PLAYER } continuation;

#define OPENING(words, kind, then) \
    { words, sizeof(words) - 1, kind, then }

/* The commonest come first. */
static const struct {
    const char *words;
    size_t length;
    line_kind kind;
    continuation then;
} OPENINGS[] = {
    OPENING("Item: ", LINE_FLAG, THEN_PLAYER),
    OPENING("Kill: ", LINE_KILL, THEN_KILLER_AND_PLAYER),
    OPENING("say: ", LINE_CHAT, THEN_TEXT),
    OPENING("sayteam: ", LINE_CHAT, THEN_TEXT),
    OPENING("ClientUserinfoChanged: ", LINE_PLAYER, THEN_PLAYER),
    OPENING("ClientBegin: ", LINE_NO_NEWS, THEN_NOTHING),
    OPENING("ClientDisconnect: ", LINE_GONE, THEN_PLAYER),
    OPENING("legacy ", LINE_ANNOUNCE, THEN_TEXT),
    OPENING("etpro ", LINE_ANNOUNCE, THEN_TEXT),
    OPENING("Setting ", LINE_AUTOSPAWN, THEN_TEXT),
    OPENING("Dynamite_Plant: ", LINE_PLANT, THEN_PLAYER),
    OPENING("Dynamite_Diffuse: ", LINE_DEFUSE, THEN_PLAYER),
    OPENING("Objective_Destroyed: ", LINE_DESTROYED, THEN_PLAYER),
    OPENING("Repair: ", LINE_REPAIR, THEN_PLAYER),
    OPENING("Exit: ", LINE_EXIT, THEN_TEXT),
    OPENING("SkillRating: Map: ", LINE_WINNER, THEN_TEXT),
    OPENING("broadcast: print \"", LINE_PAUSE, THEN_TEXT),
    OPENING("set ", LINE_SETTING, THEN_TEXT),
    OPENING("setl ", LINE_SETTING, THEN_TEXT),
    OPENING("map: ", LINE_MAP, THEN_TEXT),
    OPENING("gametype: ", LINE_GAMETYPE, THEN_TEXT),
    OPENING("Server: ", LINE_SERVER, THEN_TEXT),
    OPENING("InitGame:", LINE_INIT, THEN_TEXT),
    OPENING("------- Game Initialization -------", LINE_BANNER, THEN_NOTHING),
    OPENING("ShutdownGame:", LINE_SHUTDOWN, THEN_NOTHING),
    OPENING("==== ShutdownGame", LINE_SHUTDOWN, THEN_NOTHING),
};

static line_kind read_body(log_line *line, const char *at, const char *end) {
    if (at == end) {
        return LINE_OTHER;
    }
    if (is_digit(*at)) {
        return read_debug(line, at, end);
    }
    for (size_t i = 0; i < COUNT_OF(OPENINGS); i++) {
        if (*at != OPENINGS[i].words[0] ||
            !starts(at, end, OPENINGS[i].words, OPENINGS[i].length)) {
            continue;
        }
        at += OPENINGS[i].length;
        int64_t killer = MAX_PLAYERS;
        switch (OPENINGS[i].then) {
        case THEN_NOTHING:
            return OPENINGS[i].kind;
        case THEN_TEXT:
            return read_with_text(line, OPENINGS[i].kind, copy_plain(line, at, end));
        case THEN_KILLER_AND_PLAYER:
            at = skip_filler(read_number(at, end, &killer), end);
            line->killer = killer < MAX_PLAYERS ? (int)killer : ETS_NONE;
            return read_about_player(line, OPENINGS[i].kind, at, end);
        case THEN_PLAYER:
            return read_about_player(line, OPENINGS[i].kind, at, end);
        }
    }
    return LINE_OTHER;
}

bool log_line_read_names(log_line *line) {
    char *killer = strstr(copy_plain(line, line->unread, line->unread_end), ": ");
    char *verb = killer ? strstr(killer + 1, " killed ") : NULL;
    char *victim = after(verb, " killed ");
    char *weapon = victim ? strstr(victim, " by MOD_") : NULL;
    if (weapon) {
        *verb = *weapon = '\0';
        line->name = killer[1] ? killer + 2 : "";
        line->text = victim;
    }
    return weapon != NULL;
}

static void read_whole(log_line *line, const char *start, const char *end) {
    line->team = ETS_NO_TEAM;
    const char *body = read_stamp(line, skip_filler(start, end), end);
    line->kind = read_body(line, skip_filler(body, end), end);
}

/* A line that is copied from a web page has no-break spaces, and then starts like no game line. */
void log_line_read(log_line *line, const char *start, const char *end) {
    read_whole(line, start, end);
    if (line->kind != LINE_OTHER || !memchr(start, '\xA0', (size_t)(end - start))) {
        return;
    }
    size_t length = 0;
    for (const char *at = start; at < end && length < MAX_LINE_BYTES; at++) {
        bool is_space = starts(at, end, "\xC2\xA0", 2);
        line->respaced[length++] = (char)(is_space ? ' ' : *at);
        at += is_space;
    }
    read_whole(line, line->respaced, line->respaced + length);
}
