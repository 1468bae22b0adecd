/* The server's variables as a round finds them. */
#include "vm/format/numbers.h"
#include "vm/machine.h"

static const ets_pair defaults[] = {
#define CVAR(id, name, initial) {name, initial},
    ETS_KNOWN_CVARS(CVAR)
#undef CVAR
    /* The others that bear on play and are not 0, for a script to read. Any other name reads 0. */
    {"dedicated", "1"},
    {"sv_maxclients", "20"},
    {"g_minGameClients", "8"},
    {"g_warmup", "60"},
    {"g_friendlyFire", "1"},
    {"g_speed", "320"},
    {"g_gravity", "800"},
    {"g_knockback", "1000"},
    {"g_shove", "60"},
    {"g_antilag", "1"},
    {"g_antiwarp", "1"},
    {"g_dropObjDelay", "3000"},
    {"g_soldierChargeTime", "20000"},
    {"g_medicChargeTime", "45000"},
    {"g_engineerChargeTime", "30000"},
    {"g_fieldopsChargeTime", "40000"},
    {"g_covertopsChargeTime", "30000"},
    {"g_heavyWeaponRestriction", "100"},
    {"g_landminetimeout", "1"},
    {"g_enforcemaxlives", "1"},
    {"g_lms_roundlimit", "3"},
    {"g_lms_matchlimit", "2"},
    {"g_lms_teamForceBalance", "1"},
    {"g_lms_followTeamOnly", "1"},
    {"match_latejoin", "1"},
    {"match_readypercent", "100"},
    {"match_timeoutcount", "3"},
    {"match_warmupDamage", "1"},
    {"team_maxSoldiers", "-1"},
    {"team_maxMedics", "-1"},
    {"team_maxEngineers", "-1"},
    {"team_maxFieldops", "-1"},
    {"team_maxCovertops", "-1"},
};

const char *ets_known_cvar_name(int cvar) {
    return defaults[cvar].key;
}

/* The host's settings, by symbol. NULL when memory runs out. */
static const char **settings_by_symbol(ets_vm *vm) {
    const ets_symbols *symbols = &vm->script->symbols;
    const char **settings = ets_arena_zeroed(&vm->arena, symbols->count, sizeof *settings);
    for (size_t i = 0; settings && i < vm->config.cvar_count; i++) {
        ets_symbol name = ets_symbols_find(symbols, vm->config.cvars[i].key);
        if (name != ETS_NONE) {
            settings[name] = vm->config.cvars[i].value;
        }
    }
    return settings;
}

static const char *value_of(const ets_script *script, const char *const *settings, int cvar) {
    ets_symbol name = script->cvars[cvar];
    if (settings[name] || cvar < ETS_KNOWN_CVAR_COUNT) {
        return settings[name] ? settings[name] : defaults[cvar].value;
    }
    for (size_t i = ETS_KNOWN_CVAR_COUNT; i < ETS_COUNT_OF(defaults); i++) {
        if (ets_same_name(defaults[i].key, script->symbols.entries[name].text)) {
            return defaults[i].value;
        }
    }
    return "0";
}

void ets_read_cvars(ets_vm *vm) {
    const ets_script *script = vm->script;
    int32_t *values = ets_arena_zeroed(&vm->arena, script->cvar_count, sizeof *values);
    const char **settings = settings_by_symbol(vm);
    if (!values || !settings) {
        return;
    }
    for (int i = 0; i < script->cvar_count; i++) {
        values[i] = ets_integer_in(script->tree.dialect, value_of(script, settings, i));
    }
    vm->initial_cvars = values;
    vm->initial_timelimit = ets_real_of(value_of(script, settings, ETS_CVAR_TIMELIMIT));
    vm->next_timelimit = ets_real_of(value_of(script, settings, ETS_CVAR_NEXT_TIMELIMIT));
    vm->mover_scale = ets_plays_by(vm, ETS_SCALES_MOVERS)
                          ? ets_real_of(value_of(script, settings, ETS_CVAR_MOVER_SCALE))
                          : 1;
    const char *sudden_death = ets_dialect_of(vm)->facts.sudden_death_cvar;
    for (int i = 0; sudden_death && i < ETS_KNOWN_CVAR_COUNT; i++) {
        vm->sudden_death_cvar =
            ets_same_name(defaults[i].key, sudden_death) ? i : vm->sudden_death_cvar;
    }
    vm->gametype = values[ETS_CVAR_GAMETYPE];
    int32_t fps = values[ETS_CVAR_FPS];
    vm->frame_ms = vm->config.frame_ms ? vm->config.frame_ms : fps > 0 ? 1000 / fps : 0;
    vm->adjusts_waits = !vm->config.frame_ms && fps > 20 && ets_is_legacy(vm);
}
