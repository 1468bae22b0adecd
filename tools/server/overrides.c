#include "tools/server/overrides.h"

#include "tools/base/words.h"

const overridable OVERRIDABLES[OVERRIDABLE_COUNT] = {
    [ETS_SETTING_TIMELIMIT] = {"wm_set_round_timelimit", "timelimit", "g_userTimeLimit"},
    [ETS_SETTING_AXIS_RESPAWN] = {"wm_axis_respawntime", "g_redlimbotime", "g_userAxisRespawnTime"},
    [ETS_SETTING_ALLIES_RESPAWN] = {"wm_allied_respawntime", "g_bluelimbotime",
                                    "g_userAlliedRespawnTime"},
};

static const cvar_change *in_force(const cvar_history *cvars, const char *name) {
    const cvar_change *change = cvar_last(cvars, name);
    return change && ets_real_of(change->value) != 0 ? change : NULL;
}

/* Where a script sets up its round, and so where a missing action belongs. */
static int set_up_line(const ets_script *script) {
    int handler = find_handler(script, "game_manager", "spawn", "");
    return handler == ETS_NONE ? 1 : handler_line(script, handler);
}

void note_unheard_overrides(const ets_script *script, const char *script_file,
                            const cvar_history *cvars, diagnostic_list *problems) {
    for (size_t i = 0; i < OVERRIDABLE_COUNT; i++) {
        const overridable *setting = &OVERRIDABLES[i];
        const cvar_change *change = in_force(cvars, setting->override);
        if (change && find_action(script, setting->action) == ETS_NONE) {
            SCOPED char *origin =
                change->file ? format_text(" (%s:%d)", change->file, change->line) : NULL;
            problem_add(problems, ETS_WARNING, "setting-ignored",
                        (source_place){script_file, set_up_line(script)},
                        "%s %s%s has no effect: it works only through `%s`, and this script does "
                        "not have that action; add it, or set %s",
                        setting->override, change->value, origin ? origin : "", setting->action,
                        setting->cvar);
        }
    }
}

static void note(diagnostic_list *problems, const cvar_change *change, const char *consequence) {
    problem_add(problems, ETS_WARNING, "setting-ignored", cvar_place(change), "%s %s %s",
                change->name, change->value, consequence);
}

static void note_resets(const cvar_history *cvars, diagnostic_list *problems) {
    for (size_t i = 0; i < cvars->count; i++) {
        const cvar_change *reset = &cvars->items[i];
        const cvar_change *lost =
            reset->manner == CVAR_RESET ? cvar_before(cvars, reset->name, i) : NULL;
        if (lost && lost->manner == CVAR_SET && !same_name(lost->value, reset->value) &&
            !same_name(lost->value, cvar_value(cvars, lost->name, ""))) {
            SCOPED char *why =
                same_name(lost->file, reset->file)
                    ? copy_text("has no effect in a `command`, which runs only after the map has "
                                "loaded; write a plain `set` line")
                    : format_text("has no effect: loading %s resets it, so set it there",
                                  reset->file);
            note(problems, lost, why);
        }
    }
}

void note_fractions(const cvar_history *cvars, diagnostic_list *problems) {
    for (size_t i = 0; i < OVERRIDABLE_COUNT; i++) {
        const cvar_change *change = cvar_last(cvars, OVERRIDABLES[i].override);
        if (change && change->value[strspn(change->value, "-0123456789")] &&
            (ets_real_of(change->value) != (float)ets_integer_of(change->value) ||
             change->value[strspn(change->value, "-0123456789.")])) {
            int32_t whole = ets_integer_of(change->value);
            SCOPED char *why =
                whole ? format_text("counts as %d: the game reads a whole number", whole)
                      : copy_text("has no effect: the game reads a whole number, and 0 "
                                  "is off");
            note(problems, change, why);
        }
    }
}

void note_lua_modules(const cvar_history *cvars, diagnostic_list *problems) {
    const cvar_change *change = cvar_last(cvars, "lua_modules");
    if (change && *change->value) {
        problem_add(problems, ETS_NOTE, "lua-not-read", cvar_place(change),
                    "etscript does not read Lua modules; if one of these changes the round, what "
                    "it shows may be wrong");
    }
}

/* Only the long names are looked at: a mod has many short ones that are a letter apart. */
void note_misspelling(const char *name, source_place at, diagnostic_list *problems) {
    ets_nearest nearest = {.word = name};
    for (size_t i = 0; problems && i < OVERRIDABLE_COUNT; i++) {
        ets_nearest_offer(&nearest, OVERRIDABLES[i].override);
    }
    if (nearest.best && !round_cvar_named(name) && !mentions_secret(name)) {
        problem_add(problems, ETS_WARNING, "setting-ignored", at,
                    "the game has no variable %s; did you mean `%s`?", name, nearest.best);
    }
}

void note_carry_over(const cvar_change *change, const cvar_change *general,
                     diagnostic_list *problems) {
    const char *expected = general ? general->value : change->round->usual;
    bool is_set_by_scripts = FIND_ROW(row, OVERRIDABLES, same_name(row->cvar, change->name));
    bool is_same =
        same_name(change->value, expected) || (expected && ets_real_of(expected) != 0 &&
                                               ets_real_of(expected) == ets_real_of(change->value));
    if (!is_set_by_scripts && !is_same) {
        problem_add(problems, ETS_WARNING, "setting-carries-over", cvar_place(change),
                    "%s %s is meant for %s, but stays set on the maps after it; set it back in %s",
                    change->name, change->value, change->map,
                    change->manner == CVAR_SET ? "default.cfg, in the folder of g_mapConfigs"
                                               : "a `map default` block above this one");
    }
}

void note_idle_settings(const cvar_history *cvars, ets_dialect dialect, diagnostic_list *problems) {
    note_resets(cvars, problems);
    note_fractions(cvars, problems);
    note_lua_modules(cvars, problems);

    int gametype = cvars_gametype(cvars);
    const cvar_change *to_beat = in_force(cvars, "g_nextTimeLimit");
    const cvar_change *sudden_death = in_force(cvars, "g_suddenDeath");
    const cvar_change *limit = in_force(cvars, "g_userTimeLimit");
    if (to_beat && gametype != ETS_GAMETYPE_STOPWATCH) {
        note(problems, to_beat, "has no effect outside stopwatch (g_gametype 3)");
    }
    if (sudden_death && !same_name(ets_facts_of(dialect)->sudden_death_cvar, "g_suddenDeath")) {
        SCOPED char *why = format_text("has no effect in %s", ets_facts_of(dialect)->title);
        note(problems, sudden_death, why);
    } else if (sudden_death && gametype == ETS_GAMETYPE_STOPWATCH) {
        note(problems, sudden_death, "has no effect in stopwatch");
    }
    int32_t minutes = limit ? ets_integer_of(limit->value) : 0;
    if (gametype == ETS_GAMETYPE_LAST_MAN_STANDING && (minutes == 1 || minutes == 2)) {
        note(problems, limit, "counts as 3, the lowest value in Last Man Standing");
    }
}
