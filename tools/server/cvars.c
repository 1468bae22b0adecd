#include "tools/server/cvars.h"

#include "tools/base/name_pool.h"

static const round_cvar ROUND_CVARS[] = {
    {"g_gametype", "4"},
    {"timelimit", "0"},
    {"g_userTimeLimit", "0", true},
    {"g_nextTimeLimit", "0"},
    {"g_currentRound", "0"},
    {"g_altStopwatchMode", "0", true},
    {"g_userAxisRespawnTime", "0", true},
    {"g_userAlliedRespawnTime", "0", true},
    {"g_redlimbotime", "30000"},
    {"g_bluelimbotime", "30000"},
    {"sv_fps", "20"},
    {"g_moverScale", "1"},
    {"g_suddenDeath", "0"},
    {"g_dyno", "0"},
    {"match_timeoutlength", "180"},
    {"g_dropObjDelay", "3000"},
    {"g_engineerChargeTime", "30000", true},
    {"g_lms_roundlimit", "3"},
    {"g_mapScriptDirectory"},
    {"g_mapScriptDir"},
    {"b_mapscriptdirectory"},
    {"g_useAPI", "0"},
    {"g_mapConfigs", ""},
    {"g_customConfig"},
    {"lua_modules", ""},
};

const round_cvar *round_cvar_at(size_t index) {
    return index < COUNT_OF(ROUND_CVARS) ? &ROUND_CVARS[index] : NULL;
}

const round_cvar *round_cvar_named(const char *name) {
    return FIND_ROW(row, ROUND_CVARS, same_name(row->name, name));
}

const char *gametype_name(int gametype) {
    static const char *const names[] = {"Objective", "Stopwatch", "Campaign", "Last Man Standing",
                                        "Map Voting"};
    bool known = gametype >= ETS_GAMETYPE_OBJECTIVE && gametype <= ETS_GAMETYPE_MAP_VOTING;
    return known ? names[gametype - ETS_GAMETYPE_OBJECTIVE] : NULL;
}

bool mentions_secret(const char *text) {
    static const char *const signs[] = {"passw", "passphrase", "secret", "token", "rcon", "apikey"};
    for (const char *rest = text; *rest; rest++) {
        if (FIND_ROW(sign, signs, (*rest | ' ') == **sign && has_prefix(rest, *sign))) {
            return true;
        }
    }
    return ends_in_one_of(text, "pass pwd key");
}

static const char *keep(cvar_history *history, const char *text) {
    return text ? pool_text(&history->texts, pool_add(&history->texts, text)) : NULL;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

void cvar_record(cvar_history *history, const char *name, const char *value, source_place at,
                 cvar_manner manner) {
    const cvar_change *last = cvar_last(history, name);
    if (last ? last->line == at.line && last->manner == manner && same_text(last->value, value) &&
                   same_text(last->file, at.file) && same_text(last->map, history->map)
             : mentions_secret(name)) {
        return;
    }
    cvar_change change = {
        .name = keep(history, name),
        .value = keep(history, value),
        .file = keep(history, at.file),
        .line = at.line,
        .manner = manner,
        .map = keep(history, history->map),
        .round = last ? last->round : round_cvar_named(name),
    };
    size_t number = (size_t)pool_add_name(&history->names, name);
    if (number == history->by_name.count) {
        LIST_ADD(history->by_name, (cvar_positions){0});
    }
    LIST_ADD(history->by_name.items[number], history->count);
    LIST_ADD(*history, change);
}

void cvars_free(cvar_history *history) {
    FOR_EACH (each, history->by_name) {
        free(each->items);
    }
    free(history->by_name.items);
    pool_free(&history->names);
    pool_free(&history->texts);
    free(history->items);
    *history = (cvar_history){0};
}

static cvar_positions positions_of(const cvar_history *history, const char *name) {
    int number = history->count > 0 ? pool_find_name(&history->names, name) : -1;
    return number < 0 ? (cvar_positions){0} : history->by_name.items[number];
}

const cvar_change *cvar_before(const cvar_history *history, const char *name, size_t count) {
    cvar_positions positions = positions_of(history, name);
    size_t earlier = 0;
    for (size_t limit = positions.count; earlier < limit;) {
        size_t middle = (earlier + limit) / 2;
        if (positions.items[middle] < count) {
            earlier = middle + 1;
        } else {
            limit = middle;
        }
    }
    if (earlier == 0) {
        return history->base ? cvar_before(history->base, name, history->base_count) : NULL;
    }
    const cvar_change *change = &history->items[positions.items[earlier - 1]];
    return change->manner == CVAR_CLEARED ? NULL : change;
}

const cvar_change *cvar_last(const cvar_history *history, const char *name) {
    return cvar_before(history, name, history->count);
}

const cvar_change *cvar_first(const cvar_history *history, const char *name) {
    const cvar_change *inherited = history->base ? cvar_first(history->base, name) : NULL;
    if (inherited && inherited < history->base->items + history->base_count) {
        return inherited;
    }
    cvar_positions positions = positions_of(history, name);
    return positions.count > 0 ? &history->items[positions.items[0]] : NULL;
}

const char *cvar_value(const cvar_history *history, const char *name, const char *otherwise) {
    const cvar_change *change = cvar_last(history, name);
    return change ? change->value : otherwise;
}

int cvars_gametype(const cvar_history *history) {
    return ets_integer_of(cvar_value(history, "g_gametype", "0"));
}

source_place cvar_place(const cvar_change *change) {
    return (source_place){change->file, change->line};
}
