#include "tools/settings/round_settings.h"

#include "tools/base/words.h"
#include "tools/driver/replay.h"
#include "tools/server/overrides.h"

/* Scripts set a round up within its first moments; what comes later is a change. */
enum { SET_UP_MS = 5000 };

typedef struct {
    round_settings *found;
    const ets_script *script;
    const char *script_file;
    const cvar_history *cvars;
    /* By setting: the statements that have set it, each once, and the cvar that won at the last. */
    LIST(int) statements[SETTING_GAMETYPE];
    const round_cvar *override[SETTING_GAMETYPE];
} observer;

static const char *action_for(int setting) {
    return setting < OVERRIDABLE_COUNT       ? OVERRIDABLES[setting].action
           : setting == ETS_SETTING_DEFENDER ? "wm_set_defending_team"
                                             : "wm_setwinner";
}

static double value_in(const ets_round *round, int setting) {
    const double values[SETTING_COUNT] = {round->timelimit,
                                          round->respawn_ms[ETS_AXIS],
                                          round->respawn_ms[ETS_ALLIES],
                                          round->defender,
                                          round->winner,
                                          round->gametype};
    return values[setting];
}

/* The default winner is the one at the very end, which `timelimit_hit` may still change. */
static bool is_settled(const observer *self, int setting, int32_t ms) {
    return setting != SETTING_WINNER && ms > SET_UP_MS && self->statements[setting].count > 0;
}

static void on_notice(void *user, const ets_vm *vm, const ets_notice *notice) {
    observer *self = user;
    int setting = notice->kind == ETS_NOTICE_WINNER ? SETTING_WINNER : notice->index;
    if (is_settled(self, setting, notice->ms) || ets_vm_phase(vm) != ETS_RUNNING) {
        return;
    }
    LIST_KEEP(each, self->statements[setting], *each != notice->statement);
    LIST_ADD(self->statements[setting], notice->statement);
    bool is_overridden = notice->kind == ETS_NOTICE_SETTING && notice->text;
    self->override[setting] = is_overridden ? round_cvar_named(notice->text) : NULL;
}

/* Reads the values after each frame that does anything, until each is settled. */
static void play_idle_round(observer *self) {
    driver *idle = &self->found->idle;
    const ets_vm *vm = idle->vm;
    driver_start(idle);
    driver_advance(idle, SET_UP_MS);
    self->found->loads = ets_vm_phase(vm) != ETS_FAULTED;
    bool settled[SETTING_COUNT] = {false};
    for (;;) {
        ets_round round = ets_vm_round(vm);
        for (int setting = 0; setting < SETTING_COUNT; setting++) {
            if (!settled[setting]) {
                self->found->settings[setting].value = value_in(&round, setting);
            }
            settled[setting] = setting == SETTING_GAMETYPE || is_settled(self, setting, ETS_NEVER);
        }
        int32_t next = ets_vm_next_activity(vm);
        if (round.phase != ETS_RUNNING || next > REPLAY_HORIZON_MS) {
            return;
        }
        driver_advance(idle, next);
    }
}

static void add_changes(setting_sources *sources, const cvar_history *cvars, const char *name) {
    FOR_EACH (change, *cvars) {
        if (same_name(change->name, name) && change->manner != CVAR_RESET) {
            LIST_ADD(*sources, (setting_source){format_text("%s %s", name, change->value),
                                                cvar_place(change)});
        }
    }
}

static void add_line(setting_sources *sources, const observer *self, int statement, bool named) {
    text_buffer text = {0};
    add_statement(&text, self->script, statement);
    if (named) {
        SCOPED char *name = handler_name_at(self->script, statement);
        text_printf(&text, ", in %s", name);
    }
    source_place at = {self->script_file, statement_line(self->script, statement)};
    LIST_ADD(*sources, (setting_source){text_take(&text), at});
}

static void list_sources(const observer *self, int setting) {
    round_setting *result = &self->found->settings[setting];
    if (setting < OVERRIDABLE_COUNT) {
        add_changes(&result->sources, self->cvars, OVERRIDABLES[setting].cvar);
    }
    for (size_t i = 0; i < self->statements[setting].count; i++) {
        add_line(&result->sources, self, self->statements[setting].items[i], false);
    }
    const round_cvar *override = self->override[setting];
    if (override && !same_name(override->name, OVERRIDABLES[setting].override)) {
        add_changes(&result->sources, self->cvars, OVERRIDABLES[setting].override);
    }
    if (override) {
        add_changes(&result->sources, self->cvars, override->name);
    }
    /* Winning is what play is for, so the other winners are not listed. */
    const ets_tree *tree = ets_script_tree(self->script);
    for (int i = 0; setting != SETTING_WINNER && i < tree->statement_count; i++) {
        if (statement_is(&tree->statements[i], action_for(setting)) &&
            !ets_effects_of_line(self->script, i).is_cosmetic &&
            !FIND(ran, self->statements[setting], *ran == i)) {
            add_line(&result->later, self, i, true);
        }
    }
}

static void note_losers(const observer *self, int setting, diagnostic_list *problems) {
    const overridable *names = &OVERRIDABLES[setting];
    const cvar_change *plain = cvar_last(self->cvars, names->cvar);
    const cvar_change *override = cvar_last(self->cvars, names->override);
    bool has_override = override && ets_integer_of(override->value) != 0;
    bool has_acted = self->statements[setting].count > 0;
    if (plain && has_acted &&
        (double)ets_real_of(plain->value) != self->found->settings[setting].value) {
        problem_add(problems, ETS_WARNING, "setting-ignored", cvar_place(plain),
                    "%s %s has no effect: `%s` in the script overwrites it%s; set %s", names->cvar,
                    plain->value, names->action,
                    plain->manner == CVAR_LOCKED
                        ? ", and because `setl` locked it, the game then unloads the config"
                        : "",
                    names->override);
    }
    if (has_override && !has_acted && self->found->settings[setting].later.count > 0) {
        problem_add(problems, ETS_WARNING, "setting-ignored", cvar_place(override),
                    "%s %s has no effect at first: it works only through `%s`, and this script "
                    "does not run that action by itself",
                    names->override, override->value, names->action);
    } else if (has_override && self->override[setting] &&
               !same_name(self->override[setting]->name, names->override)) {
        problem_add(problems, ETS_WARNING, "setting-ignored", cvar_place(override),
                    "%s %s has no effect: %s is used instead", names->override, override->value,
                    self->override[setting]->name);
    }
}

void note_forbidden_gametype(const ets_map *map, int gametype, source_place at,
                             diagnostic_list *problems) {
    int flag = gametype == ETS_GAMETYPE_STOPWATCH           ? 2
               : gametype == ETS_GAMETYPE_LAST_MAN_STANDING ? 8
                                                            : 1;
    const char *flags = map && map->entity_count > 0 ? key_of(map->entities, "spawnflags") : NULL;
    if (gametype_name(gametype) && flags && (ets_integer_of(flags) & flag)) {
        problem_add(problems, ETS_WARNING, "setting-ignored", at,
                    "the map's worldspawn does not allow the game type %s",
                    gametype_name(gametype));
    }
}

static void note_gametype(const observer *self, const ets_map *map, diagnostic_list *problems) {
    const cvar_change *change = cvar_last(self->cvars, "g_gametype");
    int gametype = cvars_gametype(self->cvars);
    if (change && !gametype_name(gametype)) {
        problem_add(problems, ETS_WARNING, "setting-ignored", cvar_place(change),
                    "g_gametype %s is not a game type; use 2 to 6", change->value);
    } else if (change) {
        note_forbidden_gametype(map, gametype, cvar_place(change), problems);
    }
}

bool round_settings_find(round_settings *found, loaded_map *loaded, diagnostic_list *errors) {
    const cvar_history *cvars = &loaded->history;
    diagnostic_list *problems = &loaded->problems;
    *found = (round_settings){0};
    observer self = {found, loaded->script, loaded->script_file, cvars};
    if (!driver_open(&found->idle, loaded, NULL, errors)) {
        return false;
    }
    driver_watch(&found->idle, (round_observer){&self,
                                                ETS_NOTICE_BIT(ETS_NOTICE_SETTING) |
                                                    ETS_NOTICE_BIT(ETS_NOTICE_WINNER),
                                                on_notice});
    play_idle_round(&self);
    driver_drop_last_observer(&found->idle);

    for (int setting = 0; setting < SETTING_GAMETYPE; setting++) {
        list_sources(&self, setting);
        if (setting < OVERRIDABLE_COUNT) {
            note_losers(&self, setting, problems);
        }
        free(self.statements[setting].items);
    }
    add_changes(&found->settings[SETTING_GAMETYPE].sources, cvars, "g_gametype");
    note_gametype(&self, loaded->config.map, problems);
    note_idle_settings(cvars, loaded->setup.dialect, problems);
    return true;
}

static void free_sources(setting_sources *sources) {
    FOR_EACH (each, *sources) {
        free(each->text);
    }
    free(sources->items);
}

void round_settings_free(round_settings *found) {
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        free_sources(&found->settings[setting].sources);
        free_sources(&found->settings[setting].later);
    }
    driver_close(&found->idle);
    *found = (round_settings){0};
}
