#include "tools/server/cvars.h"

static const round_cvar ROUND_CVARS[] = {
    {"g_gametype"},
    {"timelimit"},
    {"g_userTimeLimit", "0"},
    {"g_nextTimeLimit"},
    {"g_currentRound"},
    {"g_altStopwatchMode", "0"},
    {"g_userAxisRespawnTime", "0"},
    {"g_userAlliedRespawnTime", "0"},
    {"g_redlimbotime"},
    {"g_bluelimbotime"},
    {"sv_fps"},
    {"g_moverScale"},
    {"g_suddenDeath"},
    {"g_dyno"},
    {"match_timeoutlength"},
    {"g_dropObjDelay"},
    {"g_engineerChargeTime", "30000"},
    {"g_lms_roundlimit"},
    {"g_mapScriptDirectory"},
    {"g_mapScriptDir"},
    {"b_mapscriptdirectory"},
    {"g_useAPI"},
    {"g_mapConfigs"},
    {"g_customConfig"},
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
        if (FIND_ROW(sign, signs, has_prefix(rest, *sign))) {
            return true;
        }
    }
    return ends_in_one_of(text, "pass pwd key");
}

void cvar_record(cvar_history *history, const char *name, const char *value, source_place at,
                 cvar_manner manner) {
    if (!mentions_secret(name)) {
        LIST_ADD(*history, (cvar_change){copy_text(name), copy_text(value), copy_text(at.file),
                                         at.line, manner});
    }
}

void cvars_truncate(cvar_history *history, size_t count) {
    while (history->count > count) {
        cvar_change *change = &history->items[--history->count];
        free(change->name);
        free(change->value);
        free(change->file);
    }
}

void cvars_free(cvar_history *history) {
    cvars_truncate(history, 0);
    free(history->items);
    *history = (cvar_history){0};
}

const cvar_change *cvar_last(const cvar_history *history, const char *name) {
    for (size_t i = history->count; i-- > 0;) {
        if (same_name(history->items[i].name, name)) {
            return &history->items[i];
        }
    }
    return NULL;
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
