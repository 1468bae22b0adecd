#include "tools/import/logged_round.h"

#include "tools/base/times.h"
#include "tools/base/utf8.h"
#include "tools/base/words.h"
#include "tools/load/loaded_map.h"

#include <ctype.h>

void logged_round_free(logged_round *round) {
    free(round->marks.items);
    free(round->pauses.items);
    free(round->teams.items);
    pool_free(&round->strings);
    pool_free(&round->players);
    setup_free(&round->setup);
    *round = (logged_round){0};
}

int32_t played_ms(const logged_round *round) {
    int32_t length = round->summary.length_ms;
    int32_t played = length;
    FOR_EACH (pause, round->pauses) {
        int32_t end = pause->countdown == ETS_NONE ? length
                      : pause->ended == ETS_NONE || round->has_rough_pauses
                          ? pause->countdown + ETS_COUNTDOWN_MS + ETS_STANDARD_FRAME_MS
                          : pause->ended;
        played -= (end < length ? end : length) - pause->began;
    }
    return played > 0 ? played : 0;
}

side_change compare_sides(const logged_round *earlier, const logged_round *later) {
    int stayed = 0;
    int moved = 0;
    FOR_EACH (player, later->teams) {
        int name = pool_find(&earlier->players, pool_text(&later->players, player->name));
        const logged_player *before = FIND(each, earlier->teams, each->name == name);
        stayed += before && before->team == player->team;
        moved += before && before->team != player->team;
    }
    if (earlier->teams.count == 0 || later->teams.count == 0) {
        return SIDES_UNKNOWN;
    }
    /* One team may stay on to play another, and then only half are known. */
    size_t fewer =
        later->teams.count < earlier->teams.count ? later->teams.count : earlier->teams.count;
    if (2 * (size_t)abs(stayed - moved) <= fewer) {
        return SIDES_OTHER_PLAYERS;
    }
    return stayed > moved ? SIDES_SAME : SIDES_SWAPPED;
}

bool setup_of_logged(round_setup *setup, const logged_round *round, const char *log_path,
                     const char *script, diagnostic_list *errors) {
    setup_override(setup, &round->setup);
    setup_replace(&setup->script, script);
    if (gametype_name(round->summary.gametype)) {
        setup_add_number(setup, "g_gametype", round->summary.gametype);
    }
    if (names_server(script) && *round->summary.map) {
        setup_replace(&setup->map_name, round->summary.map);
    }
    return round->has_times ||
           fail_at(errors, file_display_name(log_path), round->summary.first_line,
                   "the log has no times; use the game log with g_logTimestamp 1, or a console log "
                   "with g_scriptDebug 1");
}

void describe_load(text_buffer *out, const load_summary *load) {
    if (load->kind == LOAD_ROUND) {
        text_printf(out, "round %-4d", load->number);
    } else {
        text_printf(out, "%-10s", load->kind == LOAD_WARM_UP ? "warm-up" : "no play");
    }
    text_printf(out, " line %-8d %-7s ", load->first_line,
                format_time(load->length_ms / 1000 * 1000).text);
    add_anonymous(out, NULL, *load->map ? load->map : "(map not named)");
    if (gametype_name(load->gametype)) {
        text_printf(out, ", %s", gametype_name(load->gametype));
    }
    if (load->ending != ENDING_NONE) {
        text_printf(out, ", ended by %s", ending_words(load->ending));
    } else if (load->kind == LOAD_ROUND) {
        text_add(out, ", unfinished");
    }
}

static int count_of(char wanted, const char *text, size_t length) {
    int count = 0;
    for (size_t i = 0; i < length; i++) {
        count += text[i] == wanted;
    }
    return count;
}

/* The length of the address, of either version, or the GUID that starts a text; or 0. */
static size_t identifier_length(const char *text) {
    enum { SHORTEST_GUID = 8 };
    size_t address = strspn(text, "0123456789abcdefABCDEF.:");
    if (strpbrk(text, "0123456789") && address > 4 &&
        (count_of('.', text, strspn(text, "0123456789.")) >= 3 ||
         count_of(':', text, address) >= 2)) {
        return address;
    }
    size_t hex = strspn(text, "0123456789abcdefABCDEF");
    return hex >= SHORTEST_GUID ? hex : 0;
}

/* The length of the longest player's name at `at`. A short name counts only as a whole word. */
static size_t name_length(const logged_round *round, const char *text, const char *at) {
    size_t longest = 0;
    for (size_t i = 0; i < round->players.strings.count; i++) {
        const char *name = pool_text(&round->players, (int)i);
        size_t length = strlen(name);
        if (length > longest && has_prefix(at, name) &&
            (length > 3 || ((at == text || !isalnum((unsigned char)at[-1])) &&
                            !isalnum((unsigned char)at[length])))) {
            longest = length;
        }
    }
    return longest;
}

void add_anonymous(text_buffer *out, const logged_round *round, const char *text) {
    SCOPED text_buffer kept = {0};
    text_add(&kept, "");
    for (const char *at = text; *at;) {
        size_t hidden = round ? name_length(round, text, at) : 0;
        hidden = hidden || !round ? hidden : identifier_length(at);
        text_add_bytes(&kept, hidden ? "[player]" : at, hidden ? strlen("[player]") : 1);
        at += hidden ? hidden : 1;
    }
    text_add(out, "");
    text_add_printable(out, kept.bytes, kept.length);
}

void describe_mark(text_buffer *out, const logged_round *round, mark_kind kind, ets_team team,
                   const char *name, const char *text) {
    static const char *const words[MARK_KIND_COUNT] = {
        [MARK_EVENT] = "the event",           [MARK_ACTION] = "the action",
        [MARK_ANNOUNCE] = "the announcement", [MARK_AUTOSPAWN] = "a default spawn at",
        [MARK_PLANT] = "a plant at",          [MARK_DEFUSE] = "a defuse at",
        [MARK_BLAST] = "a blast at",          [MARK_STEAL] = "a steal of",
        [MARK_RETURN] = "a return of",        [MARK_DROP] = "a drop of",
        [MARK_REPAIR] = "work finished on",   [MARK_EXIT] = "the end of the round by",
    };
    const char *quote = kind == MARK_EXIT ? "" : kind <= MARK_ACTION ? "`" : "\"";
    if (*text || kind == MARK_ANNOUNCE) {
        text_printf(out, "%s %s", words[kind], quote);
        add_anonymous(out, kind == MARK_EXIT ? NULL : round, text);
        text_add(out, quote);
    } else {
        text_printf(out, "%s something", words[kind]);
    }
    if (*name) {
        text_add(out, " on ");
        add_anonymous(out, round, name);
    }
    if (team != ETS_NO_TEAM) {
        text_printf(out, " (%s)", team_title(team));
    }
}

const char *ending_words(log_ending ending) {
    static const char *const words[] = {
        [ENDING_NONE] = "nothing",
        [ENDING_SCRIPT] = "the script",
        [ENDING_TIMELIMIT] = "the time limit",
        [ENDING_ELIMINATED] = "a team being wiped out",
        [ENDING_SURVIVORS] = "the count of survivors",
        [ENDING_FIRST_BLOOD] = "first blood",
        [ENDING_SURRENDER] = "surrender",
        [ENDING_UNKNOWN] = "something outside the script",
    };
    return words[ending];
}
