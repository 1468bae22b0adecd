/* Reads declarations of actions, one a line: NAME PARAMETER... ["help"]. Each line is copied and
 * cut up in place, and the action points into the copy. */
#include "tools/formats/mod_actions.h"

#include "tools/base/lines.h"
#include "tools/base/shipped.h"
#include "tools/files/reader.h"

#define BLANKS " \t"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const struct {
    const char *word;
    ets_argument_kind kind;
    int32_t maximum;
} types[] = {
    {"text", ETS_ARG_TEXT},
    {"message", ETS_ARG_MESSAGE},
    {"integer", ETS_ARG_INTEGER},
    {"real", ETS_ARG_REAL},
    {"team", ETS_ARG_TEAM, ETS_ALLIES},
    {"scriptname", ETS_ARG_SCRIPT_NAME},
    {"targetname", ETS_ARG_TARGET_NAME},
    {"spawnpoint", ETS_ARG_SPAWN_POINT},
};

static bool is_name(const char *word) {
    return *word && !word[strspn(word, NAME_CHARACTERS)];
}

/* Cuts the next word off the front of `*rest`. NULL at the end. */
static char *take_word(char **rest) {
    char *word = *rest + strspn(*rest, BLANKS);
    char *end = word + strcspn(word, BLANKS);
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

static bool read_bound(const char *text, const char *end, int32_t *bound) {
    char *stop = NULL;
    long long value = strtoll(text, &stop, 10);
    *bound = (int32_t)value;
    return stop > text && stop == end && value == *bound;
}

static bool read_range(ets_parameter *parameter, const char *type, diagnostic_list *cause) {
    const char *dots = strstr(type, "..");
    parameter->kind = ETS_ARG_INTEGER;
    return (read_bound(type, dots, &parameter->minimum) &&
            read_bound(dots + 2, strchr(dots, '\0'), &parameter->maximum) &&
            parameter->minimum < parameter->maximum) ||
           fail(cause,
                "`%.40s` is not a range; write two whole numbers, the lower first, as in 1..8",
                type);
}

static bool read_keywords(ets_parameter *parameter, char *type, diagnostic_list *cause) {
    if (*type == '|' || has_suffix(type, "|") || strstr(type, "||")) {
        return fail(cause, "`%.40s` needs a word on both sides of each `|`", type);
    }
    for (char *bar = type; (bar = strchr(bar, '|'));) {
        *bar = ' ';
    }
    parameter->kind = ETS_ARG_KEYWORD;
    parameter->words = type;
    return true;
}

static bool read_type(ets_parameter *parameter, char *type, diagnostic_list *cause) {
    if (strchr(type, '|')) {
        return read_keywords(parameter, type, cause);
    }
    if (strstr(type, "..")) {
        return read_range(parameter, type, cause);
    }
    SCOPED text_buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (same_name(type, types[i].word)) {
            parameter->kind = types[i].kind;
            parameter->maximum = types[i].maximum;
            return true;
        }
        text_printf(&known, "%s, ", types[i].word);
    }
    return fail(
        cause,
        "`%.40s` is not a type; the types are %sa range such as 1..8, and words such as on|off",
        type, known.bytes);
}

static bool read_parameter(ets_parameter *parameter, char *word, diagnostic_list *cause) {
    *parameter = (ets_parameter){.kind = ETS_ARG_TEXT, .optional = *word == '['};
    if (parameter->optional) {
        if (!has_suffix(word, "]")) {
            return fail(cause, "`%.40s` has no `]`; write a parameter without spaces", word);
        }
        word[strlen(word) - 1] = '\0';
        word++;
    }
    char *colon = strchr(word, ':');
    if (colon) {
        *colon = '\0';
    }
    parameter->name = word;
    if (!is_name(word)) {
        return fail(cause, "expected a parameter such as COUNT:integer, not `%.40s`", word);
    }
    return !colon || read_type(parameter, colon + 1, cause);
}

static bool is_comment(const char *text) {
    return *text == '#' || has_prefix(text, "//");
}

/* Cuts the help and any comment off the end of a line. */
static bool take_help(char *line, const char **help, diagnostic_list *cause) {
    char *end = line;
    while (*end && *end != '"' && !is_comment(end)) {
        end++;
    }
    if (*end == '"') {
        char *close = strchr(end + 1, '"');
        if (!close) {
            return fail(cause, "this quote is never closed");
        }
        const char *after = close + 1 + strspn(close + 1, BLANKS);
        if (*after && !is_comment(after)) {
            return fail(cause, "`%.40s` comes after the help text; put the help text last", after);
        }
        *close = '\0';
        *help = end + 1;
    }
    *end = '\0';
    return true;
}

static bool check_name(const mod_actions *mod, const char *name, diagnostic_list *cause) {
    if (!is_name(name)) {
        return fail(cause, "expected an action's name, of letters, digits and `_`, not `%.40s`",
                    name);
    }
    /* A declaration would take its place, and a replay would then pass over it. */
    const ets_action *action = NULL;
    for (size_t i = 0; (action = ets_action_at(i)); i++) {
        if ((action->dialects & ETS_IN_LEGACY) && same_name(action->name, name)) {
            return fail(cause, "ET: Legacy has `%s` already; declare only what a mod adds", name);
        }
    }
    if (FIND(each, mod->actions, strcmp(each->name, name) == 0)) {
        return fail(cause, "`%.40s` is declared twice", name);
    }
    return mod->actions.count < MAX_MOD_ACTIONS ||
           fail(cause, "a file may declare at most %d actions", MAX_MOD_ACTIONS);
}

static bool read_declaration(mod_actions *mod, const char *line, diagnostic_list *cause) {
    char *rest = copy_text(line);
    LIST_ADD(mod->lines, rest);
    ets_action action = {.help = "An action of a mod.", .dialects = ETS_IN_BOTH};
    if (!take_help(rest, &action.help, cause)) {
        return false;
    }
    action.name = take_word(&rest);
    if (!action.name) {
        return fail(cause, "the help needs an action's name before it, on the same line");
    }
    if (!check_name(mod, action.name, cause)) {
        return false;
    }
    char *word = NULL;
    for (int count = 0; (word = take_word(&rest)); count++) {
        if (count == ETS_MAX_PARAMETERS) {
            return fail(cause,
                        "an action may have at most %d parameters; if these words are help text, "
                        "put them in quotes",
                        ETS_MAX_PARAMETERS);
        }
        if (!read_parameter(&action.parameters[count], word, cause)) {
            return false;
        }
    }
    LIST_ADD(mod->actions, action);
    return true;
}

bool mod_actions_parse(const char *name, const char *bytes, size_t length, mod_actions *mod,
                       diagnostic_list *errors) {
    *mod = (mod_actions){0};
    SCOPED_BY(lines_close) line_reader reader = {0};
    bool usable = lines_open(&reader, name, bytes, length, errors);
    const char *line = NULL;
    while (usable && (line = lines_next(&reader))) {
        SCOPED_BY(diagnostics_free) diagnostic_list cause = {0};
        line += strspn(line, BLANKS);
        if (*line && !is_comment(line) && !read_declaration(mod, line, &cause)) {
            usable = fail_at(errors, name, reader.number, "%s", cause.items->message);
        }
    }
    if (!usable) {
        mod_actions_free(mod);
    }
    return usable;
}

static const shipped_file *find_shipped_mod(const char *name) {
    SCOPED char *path = format_text("mods/%s.actions", name);
    return shipped_find(path);
}

bool is_shipped_mod(const char *source) {
    return find_shipped_mod(source) != NULL;
}

bool mod_actions_read(const char *source, mod_actions *mod, diagnostic_list *errors) {
    *mod = (mod_actions){0};
    if (!source) {
        return true;
    }
    const shipped_file *shipped = find_shipped_mod(source);
    if (shipped) {
        return mod_actions_parse(shipped->path, shipped->bytes, shipped->length, mod, errors);
    }
    if (!is_file(source) && is_name(source)) {
        return fail_at(errors, source, 0,
                       "there is no such file, and no built-in mod of that name");
    }
    SCOPED text_buffer text = {0};
    return file_read(source, MAX_MOD_ACTIONS_BYTES, &text, errors) &&
           mod_actions_parse(file_display_name(source), text.bytes, text.length, mod, errors);
}

ets_compile_options mod_compile_options(const mod_actions *mod, ets_dialect dialect) {
    return (ets_compile_options){
        .dialect = dialect, .actions = mod->actions.items, .action_count = mod->actions.count};
}

void mod_actions_free(mod_actions *mod) {
    string_list_free(&mod->lines);
    free(mod->actions.items);
    *mod = (mod_actions){0};
}
