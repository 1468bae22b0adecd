/* What each line of a script shows, by the rows of shown.def. */
#include "tools/base/name_pool.h"
#include "tools/base/words.h"
#include "tools/diff/sight.h"

typedef struct {
    const char *actions;
    sight_level level;
    sight_form form;
    const char *topic, *key, *usual;
} shown_row;

static const shown_row rows[] = {
#define SHOWN(...) {__VA_ARGS__},
#include "tools/diff/shown.def"
#undef SHOWN
};

/* Its topic is the whole line. */
static const shown_row any_other = {"", GAMEPLAY, HAPPENS, NULL, "", NULL};

enum { MAX_RELAYS = 8 /* in a row */ };

bool is_decoration(const char *classname) {
    return is_one_of(classname,
                     "misc_commandmap_marker misc_constructiblemarker info_limbo_camera corona "
                     "dlight light lightJunior misc_beam misc_model target_speaker target_smoke "
                     "target_print target_fog target_rumble target_location misc_firetrails");
}

/* ---- Which row ------------------------------------------------------------------------------ */

static bool has_word(const ets_statement *line, const char *word) {
    return FIND_AMONG(each, line->arguments, (size_t)line->argument_count,
                      same_name(each->text, word));
}

static const char *value_in(const ets_statement *line, const char *key) {
    for (int i = 0; i + 1 < line->argument_count; i += 2) {
        if (same_name(line->arguments[i].text, key)) {
            return line->arguments[i + 1].text;
        }
    }
    return NULL;
}

static shown_row row_of(const ets_statement *line) {
    bool loops = statement_is(line, "playsound") && has_word(line, "looping");
    const shown_row *row = FIND_ROW(each, rows,
                                    loops ? same_name(each->actions, "playsound looping")
                                          : is_one_of(line->action->name, each->actions));
    return row ? *row : any_other;
}

static bool passes_use_on(const ets_entity *entity) {
    return is_one_of(entity->classname, "target_relay target_delay target_counter func_timer");
}

/* Any entity may swap a shader as it uses its targets. */
static bool swaps_shader(const loaded_map *loaded, const ets_entity *entity) {
    const ets_map *map = loaded->config.map;
    size_t first = 0; /* on its line; a map's entities are in the order of their lines */
    for (size_t end = map->entity_count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (map->entities[middle].line < entity->map_line) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (size_t i = first; i < map->entity_count && map->entities[i].line == entity->map_line;
         i++) {
        if (key_of(&map->entities[i], "targetShaderName")) {
            return true;
        }
    }
    return false;
}

/* What comes of using the entities of a name, beyond what the VM knows of. */
static sight_level level_of_use(const version *own, const char *name, int depth) {
    sight_level level = UNSEEN;
    for (int entity = 0; entity < own->entity_count; entity++) {
        ets_entity facts = ets_vm_entity(own->idle.vm, entity);
        if (!same_name(facts.targetname, name)) {
            continue;
        }
        bool is_known =
            facts.role != ETS_ROLE_NONE || same_name(facts.classname, "target_script_trigger");
        sight_level its = is_known ? UNSEEN
                          : passes_use_on(&facts) && depth < MAX_RELAYS
                              ? level_of_use(own, facts.target, depth + 1)
                          : is_decoration(facts.classname) ? PRESENTATION
                                                           : GAMEPLAY;
        its = its == UNSEEN && swaps_shader(own->loaded, &facts) ? PRESENTATION : its;
        level = its > level ? its : level;
    }
    return level;
}

bool is_only_for_show(const ets_vm *vm, const ets_entity *entity) {
    bool is_for_show = passes_use_on(entity) || is_decoration(entity->classname);
    for (int i = 0; is_for_show && passes_use_on(entity) && i < ets_vm_entity_count(vm); i++) {
        ets_entity other = ets_vm_entity(vm, i);
        is_for_show =
            !same_name(other.targetname, entity->target) || is_decoration(other.classname);
    }
    return is_for_show;
}

/* The usual `wm_set_main_objective 1 0` names nothing. */
static bool names_an_objective(const version *own, const ets_statement *line) {
    const char *name = line->argument_count > 0 ? line->arguments->text : "";
    for (int entity = 0; entity < own->entity_count; entity++) {
        if (same_name(ets_vm_entity(own->idle.vm, entity).target, name)) {
            return true;
        }
    }
    return !own->loaded->config.map && name[strspn(name, "0123456789")];
}

static bool is_overridden(const loaded_map *loaded, const char *cvar) {
    return FIND(each, loaded->cvars, same_name(each->key, cvar) && ets_integer_of(each->value) > 0);
}

/* The time limit is read from the round, and a cvar of the script's own is like an accum. */
static bool changes_the_server(const ets_statement *line) {
    const char *name = line->argument_count > 1 ? line->arguments->text : "";
    return ets_is_server_cvar(name) && !same_name(name, "timelimit") &&
           is_one_of(line->arguments[1].text, "set inc bitset bitreset random");
}

static bool sets_only_icons(const ets_statement *line) {
    for (int i = 0; i < line->argument_count; i += 2) {
        if (!has_prefix(line->arguments[i].text, "custom")) {
            return false;
        }
    }
    return true;
}

static sight_level level_of(const version *own, const ets_statement *line, sight_level usual) {
    const char *action = line->action->name;
    if (own->loaded->config.map &&
        is_one_of(action, "setstate construct repairmg42 remove delete")) {
        return UNSEEN; /* the entities show it */
    }
    if (own->loaded->config.map && same_name(action, "alertentity") && line->argument_count > 0) {
        return level_of_use(own, line->arguments->text, 0);
    }
    if ((own->loaded->config.map && same_name(action, "kill")) ||
        (same_name(action, "wm_set_main_objective") && !names_an_objective(own, line)) ||
        (same_name(action, "cvar") && !changes_the_server(line)) ||
        (same_name(action, "wm_axis_respawntime") &&
         is_overridden(own->loaded, "g_userAxisRespawnTime")) ||
        (same_name(action, "wm_allied_respawntime") &&
         is_overridden(own->loaded, "g_userAlliedRespawnTime"))) {
        return UNSEEN;
    }
    bool is_looks = same_name(action, "create") ? is_decoration(value_in(line, "classname"))
                                                : same_name(action, "set") && sets_only_icons(line);
    return is_looks ? PRESENTATION : usual;
}

/* ---- Its words ------------------------------------------------------------------------------ */

/* Words that the game reads alike are spelt alike. */
static char *plain_word(const ets_statement *line, int index) {
    const ets_argument *word = index < line->argument_count ? &line->arguments[index] : NULL;
    if (!word || word->kind == ETS_ARG_MESSAGE || word->kind == ETS_ARG_VALUE) {
        return copy_text(word ? word->text : "");
    }
    if (word->kind == ETS_ARG_TEAM) {
        return format_text("%d", word->integer != 0);
    }
    char *end = NULL;
    double number = strtod(word->text, &end);
    bool is_number = end != word->text && !*end;
    return is_number && word->kind == ETS_ARG_REAL ? format_text("%g", number)
           : is_number && word->kind == ETS_ARG_INTEGER
               ? format_text("%d", ets_integer_of(word->text))
               : in_small_letters(word->text);
}

/* The game reads a place, a direction or a colour as three numbers, however they are spelt. */
static char *plain_value(const char *key, const char *value) {
    bool is_vector =
        is_one_of(key, "origin mins maxs angles rotate color _color baseangle baseorigin") &&
        !value[strspn(value, "0123456789+-. ")];
    const char *rest = value;
    double parts[3] = {0};
    for (int i = 0; is_vector && i < 3; i++) {
        char *end = NULL;
        parts[i] = strtod(rest, &end) + 0.0; /* which makes 0 of -0 */
        is_vector = end != rest && (*end == ' ' || !*end);
        rest = end;
    }
    return is_vector ? format_text("%.15g %.15g %.15g", parts[0], parts[1], parts[2])
                     : copy_text(value);
}

/* The options may come in any order, and a volume of 0 or none is the full one. */
static void add_sound(text_buffer *text, const ets_statement *line) {
    enum { FULL_VOLUME = 255 };
    SCOPED char *sound = plain_word(line, 0);
    text_printf(text, strchr(sound, ' ') ? " \"%s\"" : " %s", sound);
    int volume = 0;
    for (int i = 1; i + 1 < line->argument_count; i++) {
        if (same_name(line->arguments[i].text, "volume")) {
            volume = ets_integer_of(line->arguments[++i].text);
        }
    }
    text_add(text, has_word(line, "looping") ? " looping" : "");
    text_add(text, has_word(line, "private") ? " private" : "");
    if (volume != 0 && volume != FULL_VOLUME) {
        text_printf(text, " volume %d", volume);
    }
}

/* The order of a body's keys is of no account, unless one comes twice. */
static void add_body(text_buffer *text, const ets_statement *line) {
    SCOPED_BY(string_list_free) string_list pairs = {0};
    for (int i = 0; i + 1 < line->argument_count; i += 2) {
        SCOPED char *key = plain_word(line, i);
        SCOPED char *value = plain_value(key, line->arguments[i + 1].text);
        LIST_ADD(pairs, format_text("%s \"%s\"", key, value));
        for (size_t at = pairs.count - 1;
             at > 0 && strncmp(pairs.items[at - 1], pairs.items[at], strlen(key) + 1) > 0; at--) {
            char *earlier = pairs.items[at - 1];
            pairs.items[at - 1] = pairs.items[at];
            pairs.items[at] = earlier;
        }
    }
    text_add(text, " {");
    FOR_EACH (pair, pairs) {
        text_printf(text, " %s", *pair);
    }
    text_add(text, " }");
}

static char *plain_line(const ets_statement *line) {
    text_buffer text = {0};
    text_add(&text, line->action->name);
    if (line->argument_count > 0 && line->arguments->kind == ETS_ARG_KEY) {
        add_body(&text, line);
        return text_take(&text);
    }
    if (statement_is(line, "playsound") && line->argument_count > 0) {
        add_sound(&text, line);
        return text_take(&text);
    }
    for (int i = 0; i < line->argument_count && line->arguments[i].kind != ETS_ARG_SURPLUS; i++) {
        SCOPED char *word = plain_word(line, i);
        text_printf(&text, strchr(word, ' ') ? " \"%s\"" : " %s", word);
    }
    return text_take(&text);
}

/* In a mapper's words where the line's own are hard to read. */
static int phrase_of_line(sight *self, const ets_statement *line, const char *topic,
                          const char *entity) {
    const ets_argument *words = line->arguments;
    int count = line->argument_count;
    if (has_suffix(topic, " respawn") && count > 0) {
        return phrase_of(self, "the %s respawn time becomes %s s",
                         has_prefix(topic, "axis") ? "Axis" : "Allied", words->text);
    }
    if (same_name(topic, "objective") && count > 2 && (unsigned)words[2].integer <= 2) {
        return phrase_of(self, "objective %d of the %s becomes %s", words->integer,
                         team_title(words[1].integer != 0), objective_word(words[2].integer));
    }
    if (same_name(topic, "defender") && count > 0) {
        return phrase_of(self, "the %s become the defenders", team_title(words->integer != 0));
    }
    if (same_name(topic, "autospawn") && count > 1) {
        return phrase_of(self, "the %s spawn at \"%s\" by default",
                         team_title(words[1].integer != 0), words->text);
    }
    if (statement_is(line, "wm_announce") && count > 0) {
        return phrase_of(self, "players read \"%s\"", words->text);
    }
    SCOPED char *text = plain_line(line);
    return entity ? phrase_of(self, "`%s` runs `%s`", entity, text)
                  : phrase_of(self, "`%s` runs", text);
}

static bool is_as_at_start(const ets_statement *line, const shown_row *row) {
    int last = line->argument_count - 1;
    while (last > 0 && line->arguments[last].kind == ETS_ARG_SURPLUS) {
        last--;
    }
    SCOPED char *value = last >= 0 ? plain_word(line, last) : NULL;
    return row->usual && (!*row->usual || same_name(value, row->usual));
}

static observation observation_of(sight *self, const version *own, int statement) {
    const ets_tree *tree = own->loaded->tree;
    const ets_statement *line = &tree->statements[statement];
    shown_row row = line->action ? row_of(line) : rows[0];
    sight_level level = line->action ? level_of(own, line, row.level) : UNSEEN;
    if (level == UNSEEN) {
        SCOPED char *text =
            line->action && is_one_of(line->name, "setstate alertentity kill delete")
                ? plain_line(line)
                : NULL;
        return (observation){ETS_NONE, text ? phrase_of(self, "`%s` runs", text) : AS_AT_START};
    }
    bool is_own =
        strchr(row.key, 'e') || (!row.topic && !is_one_of(line->name, "create delete cvar"));
    SCOPED char *entity =
        is_own ? in_small_letters(tree->blocks[tree->handlers[line->handler].block].name) : NULL;
    int phrase = phrase_of_line(self, line, row.topic, entity);
    SCOPED text_buffer name = {0};
    text_printf(&name, "%d %s\n%s", level,
                row.topic ? row.topic : pool_text(&self->phrases, phrase), entity ? entity : "");
    for (const char *digit = row.key + strspn(row.key, "e"); *digit; digit++) {
        SCOPED char *word = plain_word(line, *digit - '0');
        text_printf(&name, "\n%s", word);
    }
    return (observation){topic_named(self, name.bytes, level, row.form == MOVES), phrase,
                         row.form == SETS && !is_as_at_start(line, &row) ? phrase : AS_AT_START,
                         row.form, statement};
}

/* ---- Lines whose order matters ------------------------------------------------------------- */

static bool works_on(const ets_statement *line, const ets_statement *create) {
    if (!statement_is(line, "delete")) {
        return line->argument_count > 0 &&
               same_name(line->arguments->text, value_in(create, "targetname"));
    }
    for (int i = 0; i + 1 < line->argument_count; i += 2) {
        if (same_name(value_in(create, line->arguments[i].text), line->arguments[i + 1].text)) {
            return true;
        }
    }
    return false;
}

/* A name for what this line creates, or for the created thing that it works on; or NULL. */
static const char *created_subject(const ets_tree *tree, const ets_statement *line) {
    const ets_statement *create =
        statement_is(line, "create") ? line
        : is_one_of(line->name, "delete setstate alertentity kill setdamagable")
            ? FIND_AMONG(each, tree->statements, (size_t)tree->statement_count,
                         statement_is(each, "create") && works_on(line, each))
            : NULL;
    const char *name = create ? value_in(create, "targetname") : NULL;
    return name || !create ? name : value_in(create, "classname");
}

static int order_of(sight *self, const version *own, const ets_statement *line, bool has_create) {
    const ets_tree *tree = own->loaded->tree;
    const char *block = tree->blocks[tree->handlers[line->handler].block].name;
    bool is_set = statement_is(line, "set");
    bool sets_model = is_set && (value_in(line, "model") || value_in(line, "model2"));
    const char *made = has_create ? created_subject(tree, line) : NULL;
    SCOPED char *name = NULL;
    if (has_prefix(line->name, "wm_announce")) {
        return TOPIC_OF_ANNOUNCEMENTS;
    }
    if (has_prefix(line->name, "remapshader")) {
        return topic_of_order(self, "`remapshader` and `remapshaderflush`", PRESENTATION, true);
    }
    if (is_one_of(line->name, "wm_voiceannounce wm_teamvoiceannounce") &&
        line->argument_count > 0) {
        name = format_text("the voice lines of the %s", team_title(line->arguments->integer != 0));
        return topic_of_order(self, name, PRESENTATION, false);
    }
    SCOPED char *subject = in_small_letters(made ? made : block);
    if (sets_model || statement_is(line, "changemodel")) {
        name = format_text("the lines that give `%s` a model", subject);
        return topic_of_order(self, name, PRESENTATION, true);
    }
    name = format_text("the lines that change `%s`", subject);
    return made || is_set || row_of(line).form == MOVES ||
                   statement_is(line, "setmodelfrombrushmodel")
               ? topic_of_order(self, name, GAMEPLAY, true)
               : ETS_NONE;
}

void study_lines(sight *self, side of) {
    const version *own = &self->both->of[of];
    const ets_tree *tree = own->loaded->tree;
    bool has_create = find_action(own->loaded->script, "create") != ETS_NONE;
    self->lines[of] = allocate((size_t)tree->statement_count + 1, sizeof(observation));
    self->orders[of] = allocate((size_t)tree->statement_count + 1, sizeof(int));
    for (int i = 0; i < tree->statement_count; i++) {
        const ets_statement *line = &tree->statements[i];
        self->lines[of][i] = observation_of(self, own, i);
        self->orders[of][i] = line->action ? order_of(self, own, line, has_create) : ETS_NONE;
        pool_add(&self->phrases, line->name);
    }
}
