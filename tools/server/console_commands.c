/* The console commands that bear on a round. A message never quotes a word that may be a password,
 * which is any word past those that the command takes. */
#include "tools/server/console_commands.h"

#include "tools/server/league_config.h"
#include "tools/server/overrides.h"

typedef struct {
    console *session;
    char *const *words; /* the first is the command's name */
    size_t count;
    source_place at;
} command;

static void note_unfollowed(const command *self, const char *what) {
    problem_add(self->session->problems, ETS_WARNING, "command-not-followed", self->at,
                "`%s` may change the round, and etscript does not follow it here; the settings "
                "that it shows may be wrong",
                what);
}

static void note_missing_separator(const command *self, size_t first_spare) {
    for (size_t i = first_spare; i < self->count; i++) {
        if (console_knows(self->words[i])) {
            problem_add(self->session->problems, ETS_WARNING, "rotation-broken", self->at,
                        "a `;` is missing before `%s`, so the game does not run that command",
                        self->words[i]);
            return;
        }
        if (mentions_secret(self->words[i])) {
            return;
        }
    }
}

/* ---- Variables ------------------------------------------------------------------------------ */

static void record(const command *self, const char *name, const char *value, cvar_manner manner) {
    self->session->spent.settings++;
    cvar_record(self->session->cvars, name, value, self->at, manner);
}

/* The word at `first` is the variable's name, and those from there to `end` are its value. */
static void assign(const command *self, size_t first, size_t end) {
    const char *name = self->words[first];
    SCOPED text_buffer value = {0};
    for (size_t i = first + 1; i < end; i++) {
        /* Where a `;` is missing, a password may have run into another variable's value. */
        if (i > first + 1 && mentions_secret(self->words[i])) {
            break;
        }
        text_printf(&value, "%s%s", i > first + 1 ? " " : "", self->words[i]);
    }
    if (round_cvar_named(name) || same_name(name, "g_campaignFile")) {
        note_missing_separator(self, first + 2);
        if (mentions_secret(value.bytes)) {
            value.bytes[strcspn(value.bytes, " \t;")] = '\0';
        }
    } else if (same_name(name, "g_scriptName") && *value.bytes) {
        note_unfollowed(self, "g_scriptName");
    }
    note_misspelling(name, self->at, self->session->problems);
    record(self, name, value.bytes, CVAR_SET);
}

static void do_set(const command *self) {
    bool is_flagged = self->count > 3 && strcmp(self->words[self->count - 1], "unsafe") == 0;
    if (self->count > 2) {
        assign(self, 1, self->count - is_flagged);
    }
}

static bool has_one_argument(const command *self) {
    if (self->count != 2) {
        problem_add(self->session->problems, ETS_WARNING, "config-syntax", self->at,
                    "this `%s` does nothing, because it must have exactly one word after it; "
                    "write `;` between commands, and `//` before a comment",
                    self->words[0]);
    }
    return self->count == 2;
}

/* Any other variable was made by a `set`, and has that first value as its default. */
static bool is_games_own(const console *session, const char *name) {
    return is_one_of(name, "g_gametype timelimit sv_fps nextmap") ||
           (session->has_map && (round_cvar_named(name) || same_name(name, "nextcampaign")));
}

static void do_reset(const command *self) {
    const char *name = has_one_argument(self) ? self->words[1] : NULL;
    const cvar_change *first = name ? cvar_first(self->session->cvars, name) : NULL;
    if (!first) {
        return;
    }
    if (is_games_own(self->session, name)) {
        record(self, name, "", CVAR_CLEARED);
        return;
    }
    if (first->round) {
        problem_add(self->session->problems, ETS_WARNING, "setting-ignored", self->at,
                    "before the first map, `reset` gives %s the first value that was set, not the "
                    "game's default; use `set`",
                    first->round->name);
    }
    record(self, name, first->value, CVAR_SET);
}

static void do_unset(const command *self) {
    const char *name = has_one_argument(self) ? self->words[1] : NULL;
    if (name && is_games_own(self->session, name)) {
        problem_add(self->session->problems, ETS_WARNING, "setting-ignored", self->at,
                    "`unset` does nothing to a variable of the game; write `reset %s`", name);
    } else if (name) {
        record(self, name, "", CVAR_CLEARED);
    }
}

static const char *present_value(const console *session, const char *name) {
    const round_cvar *cvar = is_games_own(session, name) ? round_cvar_named(name) : NULL;
    return cvar_value(session->cvars, name, cvar && cvar->usual ? cvar->usual : "");
}

/* Between 0 and 1, or on to the next of several values. */
static void do_toggle(const command *self) {
    if (self->count == 2) {
        bool is_on = ets_real_of(present_value(self->session, self->words[1])) != 0;
        record(self, self->words[1], is_on ? "0" : "1", CVAR_SET);
    } else if (self->count > 3) {
        const char *now = present_value(self->session, self->words[1]);
        char *const *place =
            FIND_AMONG(each, self->words + 2, self->count - 3, strcmp(*each, now) == 0);
        record(self, self->words[1], place ? place[1] : self->words[2], CVAR_SET);
    }
}

/* `cycle CVAR FROM TO [STEP]` counts towards TO, and what goes past it counts on from FROM. */
static void do_cycle(const command *self) {
    if (self->count != 4 && self->count != 5) {
        return;
    }
    long long from = ets_integer_of(self->words[2]);
    long long to = ets_integer_of(self->words[3]);
    long long step = self->count == 5 ? llabs(ets_integer_of(self->words[4])) : 1;
    long long direction = to < from ? -1 : 1;
    long long next = ets_integer_of(present_value(self->session, self->words[1])) +
                     direction * (step > llabs(to - from) ? 1 : step);
    long long excess = direction * (next - to);
    SCOPED char *value = format_text("%lld", excess > 0 ? from + direction * (excess - 1) : next);
    record(self, self->words[1], value, CVAR_SET);
}

/* ---- Jumps ---------------------------------------------------------------------------------- */

static void do_exec(const command *self) {
    if (has_one_argument(self) && console_may_jump(self->session, self->at) &&
        !console_exec(self->session, self->words[1])) {
        problem_add(self->session->problems, ETS_WARNING, "config-missing", self->at,
                    "%s is not on the server, so its settings are not used", self->words[1]);
    }
}

/* The commands in a variable count as written on the line that set it. */
static void do_vstr(const command *self) {
    console *session = self->session;
    if (!has_one_argument(self) || !console_may_jump(session, self->at)) {
        return;
    }
    const char *name = self->words[1];
    const cvar_change *change = cvar_last(session->cvars, name);
    if (change) {
        session->variable_depth++;
        console_run(session, change->value, cvar_place(change));
        session->variable_depth--;
    } else if (!mentions_secret(name)) {
        problem_add(session->problems, ETS_WARNING, "rotation-broken", self->at,
                    "`vstr %s` does nothing, because `%s` is not set; set it, or correct the name",
                    name, name);
    }
}

/* ---- Maps ----------------------------------------------------------------------------------- */

static void do_load(const command *self) {
    console *session = self->session;
    bool is_campaign = same_name(self->words[0], "campaign");
    if (self->count < 2) {
        return;
    }
    if (session->is_loading) {
        note_unfollowed(self, self->words[0]);
        return;
    }
    note_missing_separator(self, 2);
    LIST_ADD(session->stops,
             (rotation_stop){copy_text(self->words[1]), is_campaign, copy_text(self->at.file),
                             self->at.line, session->variable_depth > 0, session->has_map,
                             session->running_gametype});
    if (is_campaign) {
        record(self, "g_gametype", "4", CVAR_SET);
    } else {
        record(self, "nextmap", "map_restart 0", CVAR_RESET);
    }
    session->has_map = true;
    session->running_gametype = cvars_gametype(session->cvars);
}

static void do_unfollowed(const command *self) {
    note_unfollowed(self, self->words[0]);
}

static void do_referee(const command *self) {
    if (self->count > 1 &&
        is_one_of(self->words[1], "campaign comp config gametype map nextmap pub timelimit")) {
        SCOPED char *what = format_text("%s %s", self->words[0], self->words[1]);
        note_unfollowed(self, what);
    }
}

/* ---- All of them ---------------------------------------------------------------------------- */

static const struct command_row {
    const char *names;
    void (*obey)(const command *self);
} COMMANDS[] = {
    {"set seta sets setu", do_set},
    {"vstr", do_vstr},
    {"map devmap campaign", do_load},
    {"exec execq", do_exec},
    {"reset", do_reset},
    {"unset", do_unset},
    {"toggle", do_toggle},
    {"cycle", do_cycle},
    {"ref", do_referee},
    {"config loadconfig cvar_restart game_restart spmap spdevmap", do_unfollowed},
};

static bool is_known_variable(const char *name) {
    return round_cvar_named(name) ||
           is_one_of(name, "nextmap nextcampaign g_campaignFile g_scriptName");
}

bool console_knows(const char *verb) {
    return FIND_ROW(row, COMMANDS, is_one_of(verb, row->names)) || is_known_variable(verb);
}

void console_obey(console *session, const string_list *words, source_place at) {
    command self = {session, words->items, words->count, at};
    const char *verb = words->items[0];
    /* A command's variable is one of its first two words. */
    for (size_t i = 0; i < 2 && i < words->count; i++) {
        league_config_recall(session, words->items[i]);
    }
    const struct command_row *known = FIND_ROW(row, COMMANDS, is_one_of(verb, row->names));
    if (known) {
        known->obey(&self);
    } else if (self.count > 1 && (is_known_variable(verb) || cvar_last(session->cvars, verb))) {
        assign(&self, 0, round_cvar_named(verb) ? 2 : self.count);
    } else {
        session->unknown++;
        return;
    }
    session->understood++;
}
