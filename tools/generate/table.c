/* Reads a table's sections and keys. It stops at the first fault. */
#include "tools/base/blanks.h"
#include "tools/base/utf8.h"
#include "tools/base/words.h"
#include "tools/events/condition_parser.h"
#include "tools/files/text_file.h"
#include "tools/generate/table_reader.h"

#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

/* Names that scripts or event logs take for something else. Conditions have more. */
#define RESERVED_NAMES                                                                   \
    "game_manager self global player activator entity axis allies allied pause unpause " \
    "draw wait expect survivors"

enum {
    MAX_TABLE_BYTES = MEGABYTES(1),
    MAX_MINUTES = 600,
    MAX_WEIGHT = 1000,
    MAX_NAME = 24,
    /* The game shows 63 bytes of an objective's name, to which its owner's may be added. */
    MAX_LABEL_BYTES = 48,
    MAX_TEXT_BYTES = 180,
    MAX_RESPAWN_SECONDS = 600,
    RESPAWN_SECONDS = 20,
    DEFENDER_RESPAWN_SECONDS = 30,
};

/* Each list ends in NULL. */
static const char *const round_keys[] = {
    "minutes", "defender", "axis_respawn", "allied_respawn", "allies_respawn", "summary", NULL};
static const char *const objective_keys[] = {"verb",         "team",   "weight",   "text",
                                             "title",        "after",  "optional", "spawn",
                                             "command_post", "blocks", NULL};
static const char *const verb_words[] = {
    [TO_DESTROY] = "destroy", [TO_SECURE] = "secure", [TO_BUILD] = "build",
    [TO_CAPTURE] = "capture", [TO_ESCORT] = "escort", NULL};
static const char *const defender_words[] = {[ETS_AXIS] = "axis", [ETS_ALLIES] = "allies", NULL};
enum { BOTH_TEAMS = 2 };
static const char *const team_words[] = {
    [ETS_AXIS] = "axis", [ETS_ALLIES] = "allies", [BOTH_TEAMS] = "both", NULL};
static const char *const answer_words[] = {"yes", "no", NULL};

/* ---- Values. A reader that is given no entry leaves the value as it is. ---------------------- */

static int place_among(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++) {
        if (same_name(words[i], word)) {
            return i;
        }
    }
    return ETS_NONE;
}

/* "`a`, `b` or `c`", and the nearest to `typed` if that is not NULL; to be freed. */
static char *offer(const char *const *words, const char *typed) {
    text_buffer text = {0};
    ets_nearest nearest = {.word = typed};
    for (int i = 0; words[i]; i++) {
        text_printf(&text, "%s`%s`", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
        if (typed) {
            ets_nearest_offer(&nearest, words[i]);
        }
    }
    add_suggestion(&text, &nearest);
    return text_take(&text);
}

/* What to add to a message about a value that has something in it by mistake. */
static const char *hint_for(const char *value) {
    if (strpbrk(value, ";#") || strstr(value, "//")) {
        return "; a comment needs a blank and `;` before it";
    }
    if (strchr(value, '"')) {
        return "; leave out the quotes";
    }
    return is_ascii(value, strlen(value))
               ? ""
               : "; it has a character that is not on an English keyboard, so type it again";
}

static bool read_word(const table_reader *self, const ini_entry *entry, const char *const *words,
                      int *place) {
    if (entry && (*place = place_among(words, entry->value)) == ETS_NONE) {
        const char *hint = hint_for(entry->value);
        SCOPED char *choices = offer(words, *hint ? NULL : entry->value);
        return REFUSE(self, entry->line, "`%s` cannot be `%s`: write %s%s", entry->key,
                      entry->value, choices, hint);
    }
    return true;
}

static bool read_answer(const table_reader *self, const ini_entry *entry, bool *is_yes) {
    *is_yes = entry && same_name(entry->value, "yes");
    return read_word(self, entry, answer_words, &(int){0});
}

static bool read_number(const table_reader *self, const ini_entry *entry, int least, int most,
                        int *number) {
    if (!entry) {
        return true;
    }
    long long value = strtoll(entry->value, NULL, 10);
    if (entry->value[strspn(entry->value, DIGITS)] || value < least || value > most) {
        return REFUSE(self, entry->line,
                      "`%s` cannot be `%s`: write a whole number from %d to %d%s", entry->key,
                      entry->value, least, most, hint_for(entry->value));
    }
    *number = (int)value;
    return true;
}

static bool read_text(const table_reader *self, const ini_entry *entry, size_t most, char **text) {
    if (!entry) {
        return true;
    }
    const char *value = entry->value;
    size_t length = strlen(value);
    const char *bad = strpbrk(value, "\"\\{}");
    if (bad) {
        return REFUSE(self, entry->line, "the game cannot have `%c` in a text; take it out of `%s`",
                      *bad, entry->key);
    }
    if (FIND_AMONG(byte, value, length, (unsigned char)*byte < ' ')) {
        return REFUSE(self, entry->line,
                      "`%s` has a tab or another hidden character in it; use only blanks",
                      entry->key);
    }
    if (length > most) {
        return REFUSE(self, entry->line,
                      "`%s` has %zu bytes, and the limit is %zu; make it shorter", entry->key,
                      length, most);
    }
    *text = copy_text(value);
    return true;
}

/* The game sends these to players in strings that a `;` would break. */
static bool read_label(const table_reader *self, const ini_entry *entry, char **text) {
    if (entry && strchr(entry->value, ';')) {
        return REFUSE(self, entry->line,
                      "the game cannot have `;` in a name; take it out, or put a blank before it "
                      "to start a comment");
    }
    return read_text(self, entry, MAX_LABEL_BYTES, text);
}

/* The game reads a one-word argument a second time without its quotes. It then cuts it short at
 * such a character, finds no spawn point of that name, and stops the server. */
static bool read_spawn(const table_reader *self, const ini_entry *entry, char **name) {
    if (entry && (!is_ascii(entry->value, strlen(entry->value)) || strchr(entry->value, '/'))) {
        return REFUSE(self, entry->line,
                      "the game may not find a spawn point with this name; use only English "
                      "letters, and no `/`");
    }
    return read_label(self, entry, name);
}

/* ---- Keys ----------------------------------------------------------------------------------- */

static bool refuse_key(const table_reader *self, const ini_entry *entry, const char *const *keys) {
    if (place_among(round_keys, entry->key) != ETS_NONE) {
        return REFUSE(self, entry->line, "`%s` is about the whole round; move it under `[round]`",
                      entry->key);
    }
    if (place_among(objective_keys, entry->key) != ETS_NONE) {
        return REFUSE(self, entry->line,
                      "`%s` is about one objective; put a name such as `[gate]` above it",
                      entry->key);
    }
    SCOPED char *choices = offer(keys, entry->key);
    return REFUSE(self, entry->line, "there is no key `%s`: write %s%s", entry->key, choices,
                  hint_for(entry->key));
}

static bool check_keys(const table_reader *self, const ini_section *section,
                       const char *const *keys) {
    FOR_EACH (entry, section->entries) {
        const ini_entry *first = ini_find(section, entry->key);
        if (place_among(keys, entry->key) == ETS_NONE) {
            return refuse_key(self, entry, keys);
        }
        if (first != entry) {
            return REFUSE(self, entry->line, "`[%s]` has `%s` on line %d already; keep only one",
                          section->name, entry->key, first->line);
        }
        if (!*entry->value) {
            return REFUSE(self, entry->line,
                          "`%s` has no value; write one after `=`, or remove the line", entry->key);
        }
    }
    return true;
}

static bool need(const table_reader *self, const ini_section *section, const char *key,
                 const char *const *words) {
    SCOPED char *choices = offer(words, NULL);
    return ini_find(section, key) ||
           REFUSE(self, section->line, "`[%s]` has no `%s`; add a line `%s = ...` with %s",
                  section->name, key, key, choices);
}

static bool read_round(const table_reader *self) {
    const ini_section *section = self->round;
    round_table *table = self->table;
    int defender = ETS_NO_TEAM;
    const ini_entry *defence = ini_find(section, "defender");
    if (defence && is_one_of(defence->value, "none nobody no both")) {
        return REFUSE(self, defence->line,
                      "`defender` cannot be `%s`: if both teams attack, remove this line",
                      defence->value);
    }
    if (!check_keys(self, section, round_keys) ||
        !read_word(self, defence, defender_words, &defender)) {
        return false;
    }
    if (!ini_find(section, "minutes")) {
        return REFUSE(self, section->line,
                      "`[round]` has no `minutes`; add a line such as `minutes = 20`");
    }
    const ini_entry *allied = ini_find(section, "allied_respawn");
    const ini_entry *allies = ini_find(section, "allies_respawn");
    if (allied && allies) {
        return REFUSE(self, allies->line,
                      "`allies_respawn` is the same as `allied_respawn` on line %d; keep only one",
                      allied->line);
    }

    table->defender = (ets_team)defender;
    const ini_entry *respawns[] = {ini_find(section, "axis_respawn"), allied ? allied : allies};
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        int *seconds = &table->respawn_seconds[team];
        *seconds = team == table->defender ? DEFENDER_RESPAWN_SECONDS : RESPAWN_SECONDS;
        if (!read_number(self, respawns[team], 1, MAX_RESPAWN_SECONDS, seconds)) {
            return false;
        }
    }
    return read_number(self, ini_find(section, "minutes"), 1, MAX_MINUTES, &table->minutes) &&
           read_text(self, ini_find(section, "summary"), MAX_TEXT_BYTES, &table->summary);
}

/* Finds the objective that a name in an entry stands for. */
static bool read_name(const table_reader *self, const ini_entry *entry, const char *name,
                      int *objective) {
    ets_nearest nearest = {.word = name};
    for (*objective = 0; *objective < self->table->count; ++*objective) {
        if (same_name(self->table->objectives[*objective].name, name)) {
            return true;
        }
        ets_nearest_offer(&nearest, self->table->objectives[*objective].name);
    }
    SCOPED text_buffer advice = {0};
    text_add(&advice, hint_for(name));
    if (advice.length == 0) {
        add_suggestion(&advice, &nearest);
    }
    return REFUSE(self, entry->line, "there is no objective `%s`%s", name,
                  advice.length ? advice.bytes : "; use a name that stands between `[` and `]`");
}

static bool read_after(const table_reader *self, const ini_entry *entry, unsigned *after) {
    static const char separators[] = ", \t";
    if (!entry) {
        return true;
    }
    const char *next = entry->value;
    while (*(next += strspn(next, separators))) {
        SCOPED char *name = copy_bytes(next, strcspn(next, separators));
        int objective = 0;
        if (same_name(name, "and") || same_name(name, "or")) {
            return REFUSE(self, entry->line,
                          "put commas between the names, not `%s`; all of them must be done", name);
        }
        if (!read_name(self, entry, name, &objective)) {
            return false;
        }
        *after |= 1U << objective;
        next += strlen(name);
    }
    return true;
}

static bool read_team(const table_reader *self, const ini_section *section, bool is_for[2]) {
    int team = ets_enemy_of(self->table->defender);
    if ((team == ETS_NO_TEAM && !need(self, section, "team", team_words)) ||
        !read_word(self, ini_find(section, "team"), team_words, &team)) {
        return false;
    }
    is_for[ETS_AXIS] = team != ETS_ALLIES;
    is_for[ETS_ALLIES] = team != ETS_AXIS;
    return true;
}

static bool read_verb(const table_reader *self, const ini_section *section, objective_verb *verb) {
    static const struct {
        const char *key;
        objective_verb verb;
    } special_keys[] = {{"spawn", TO_CAPTURE}, {"command_post", TO_BUILD}, {"blocks", TO_BUILD}};
    int place = 0;
    if (!need(self, section, "verb", verb_words) ||
        !read_word(self, ini_find(section, "verb"), verb_words, &place)) {
        return false;
    }
    *verb = (objective_verb)place;
    for (size_t i = 0; i < COUNT_OF(special_keys); i++) {
        const ini_entry *entry = ini_find(section, special_keys[i].key);
        if (entry && special_keys[i].verb != *verb) {
            return REFUSE(self, entry->line, "`%s` is only for `verb = %s`; remove this line",
                          entry->key, verb_words[special_keys[i].verb]);
        }
    }
    return true;
}

static bool read_title(const table_reader *self, const ini_section *section, char **title) {
    SCOPED char *written = NULL;
    if (!read_label(self, ini_find(section, "title"), &written)) {
        return false;
    }
    *title = title_from(written ? written : section->name);
    return true;
}

static bool read_objective(const table_reader *self, const ini_section *section,
                           table_objective *objective) {
    const ini_entry *blocks = ini_find(section, "blocks");
    return check_keys(self, section, objective_keys) &&
           read_verb(self, section, &objective->verb) &&
           read_team(self, section, objective->is_for) &&
           read_number(self, ini_find(section, "weight"), 0, MAX_WEIGHT, &objective->weight) &&
           read_text(self, ini_find(section, "text"), MAX_TEXT_BYTES, &objective->text) &&
           read_title(self, section, &objective->title) &&
           read_spawn(self, ini_find(section, "spawn"), &objective->spawn) &&
           read_after(self, ini_find(section, "after"), &objective->after) &&
           read_answer(self, ini_find(section, "optional"), &objective->is_optional) &&
           read_answer(self, ini_find(section, "command_post"), &objective->is_command_post) &&
           (!blocks || read_name(self, blocks, blocks->value, &objective->blocks));
}

/* ---- Sections ------------------------------------------------------------------------------- */

static bool check_name(const table_reader *self, const ini_section *section) {
    const char *name = section->name;
    if (strspn(name, SMALL_LETTERS) == 0 || name[strspn(name, SMALL_LETTERS DIGITS "_")]) {
        return REFUSE(self, section->line,
                      "`%s` cannot be an objective's name: start with a letter, and use only a to "
                      "z, digits and `_`; the name that players see goes in `title`",
                      name);
    }
    if (strlen(name) > MAX_NAME) {
        return REFUSE(self, section->line, "this name is too long; use at most %d characters",
                      MAX_NAME);
    }
    if (is_one_of(name, RESERVED_NAMES) || is_condition_keyword(name)) {
        return REFUSE(self, section->line,
                      "`%s` has another meaning in scripts or tests; choose another name, such as "
                      "`%s_1`",
                      name, name);
    }
    return true;
}

static bool add_objective_section(table_reader *self, const ini_section *section) {
    if (section->entries.count == 0) {
        return REFUSE(self, section->line,
                      "`[%s]` is empty; add `verb` and `team` under it, or remove it",
                      section->name);
    }
    if (self->table->count == ETS_OBJECTIVE_COUNT) {
        return REFUSE(self, section->line,
                      "the game has room for only %d objectives; remove `[%s]` or another",
                      ETS_OBJECTIVE_COUNT, section->name);
    }
    self->sections[self->table->count] = section;
    self->table->objectives[self->table->count++] = (table_objective){
        .name = copy_text(section->name), .line = section->line, .weight = 1, .blocks = ETS_NONE};
    return check_name(self, section);
}

static bool refuse_for_lack_of_round(const table_reader *self, const ini_file *file) {
    const ini_section *meant = FIND(section, *file, ini_find(section, "minutes"));
    if (meant && !ini_find(meant, "verb")) {
        return REFUSE(self, meant->line, "`[%s]` is no objective; did you mean `[round]`?",
                      meant->name);
    }
    return REFUSE(self, 1,
                  "the table has no `[round]`; start it with that line, and `minutes = 20` below");
}

static bool sort_sections(table_reader *self, const ini_file *file) {
    self->round = FIND(section, *file, same_name(section->name, "round"));
    if (!self->round) {
        return refuse_for_lack_of_round(self, file);
    }
    FOR_EACH (section, *file) {
        const ini_section *first = FIND(each, *file, same_name(each->name, section->name));
        if (first != section) {
            return REFUSE(self, section->line, "line %d has `[%s]` already; %s", first->line,
                          section->name,
                          first == self->round ? "keep only one" : "give this one another name");
        }
        if (section != self->round && !add_objective_section(self, section)) {
            return false;
        }
    }
    return true;
}

bool table_parse(round_table *self, const char *name, const char *bytes, size_t length,
                 diagnostic_list *errors) {
    *self = (round_table){.defender = ETS_NO_TEAM};
    text_add_bytes(&self->source, bytes, length);
    table_reader reader = {.table = self, .path = name, .errors = errors};
    SCOPED_BY(ini_file_free) ini_file file = {0};
    if (!ini_file_parse(&file, name, bytes, length, errors) || !sort_sections(&reader, &file) ||
        !read_round(&reader)) {
        return false;
    }
    table_objective *next = self->objectives;
    FOR_EACH (section, file) {
        if (section != reader.round && !read_objective(&reader, section, next++)) {
            return false;
        }
    }
    return check_table(&reader);
}

bool table_read(round_table *self, const char *path, diagnostic_list *errors) {
    *self = (round_table){0};
    SCOPED char *as_notepad_saves = format_text("%s.txt", path);
    if (!is_file(path) && is_file(as_notepad_saves)) {
        return fail_at(errors, path, 0,
                       "there is no such file, but there is %s; take the `.txt` off its name",
                       as_notepad_saves);
    }
    SCOPED text_buffer text = {0};
    return file_read_text(path, MAX_TABLE_BYTES, &text, errors) &&
           table_parse(self, file_display_name(path), text.bytes, text.length, errors);
}

void table_free(round_table *self) {
    for (int i = 0; i < self->count; i++) {
        table_objective *objective = &self->objectives[i];
        free(objective->name);
        free(objective->text);
        free(objective->title);
        free(objective->spawn);
    }
    free(self->summary);
    free(self->source.bytes);
    *self = (round_table){0};
}
