/* Reads declarations, one a line. Each line is copied and cut up in place, and what it declares
 * points into the copy. */
#include "tools/formats/mod_file.h"

#include "tools/base/lines.h"
#include "tools/base/shipped.h"
#include "tools/files/text_file.h"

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

typedef struct {
    mod_file *mod;
    mod_file earlier; /* only its counts: what an earlier file has declared may come again */
    char *rest;       /* of the line */
    const char *help;
    diagnostic_list *cause;
} declaration;

static bool take_name(declaration *self, const char *kind, const char **name) {
    *name = take_word(&self->rest);
    if (!*name) {
        return fail(self->cause, "this line needs %s name, before any help", kind);
    }
    return is_name(*name) ||
           fail(self->cause, "expected %s name, of letters, digits and `_`, not `%.40s`", kind,
                *name);
}

/* `found` is the index of a declaration of the same name, or ETS_NONE. */
static bool is_only_one(declaration *self, const char *name, ptrdiff_t found, size_t earlier,
                        size_t count) {
    if (found >= (ptrdiff_t)earlier) {
        return fail(self->cause, "`%.40s` is declared twice", name);
    }
    return count - earlier < MAX_MOD_DECLARATIONS ||
           fail(self->cause,
                "a file may declare at most %d actions, and as many events and classes",
                MAX_MOD_DECLARATIONS);
}

/* Adds `item` to one of the mod's lists, unless an earlier file has. */
#define DECLARE(self, list, item, same)                                                      \
    __extension__({                                                                          \
        const __typeof__(item) *twin = FIND(each, (self)->mod->list, same);                  \
        bool is_fine =                                                                       \
            is_only_one(self, (item).name, twin ? twin - (self)->mod->list.items : ETS_NONE, \
                        (self)->earlier.list.count, (self)->mod->list.count);                \
        if (is_fine && !twin) {                                                              \
            LIST_ADD((self)->mod->list, item);                                               \
        }                                                                                    \
        is_fine;                                                                             \
    })

static bool refuse_known(declaration *self, const char *name) {
    return fail(self->cause, "ET: Legacy has `%s` already; declare only what a mod adds", name);
}

static bool read_trait(ets_action *action, const char *word, diagnostic_list *cause) {
    static const struct {
        const char *word;
        unsigned trait;
    } traits[] = {{"+abort", ETS_MAY_ABORT},
                  {"+use", ETS_MAY_USE},
                  {"+wait", ETS_MAY_DELAY},
                  {"+unknown", ETS_IS_UNKNOWN},
                  {"{...}", ETS_TAKES_BODY}};
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        if (same_name(word, traits[i].word)) {
            action->traits |= traits[i].trait;
            return true;
        }
    }
    return fail(cause, "expected +abort, +use, +wait, +unknown or {...}, not `%.40s`", word);
}

static bool read_form(declaration *self, ets_action *action) {
    int count = 0;
    int names = 0;
    for (char *word = NULL; (word = take_word(&self->rest));) {
        if (*word == '+' || *word == '{') {
            if (!read_trait(action, word, self->cause)) {
                return false;
            }
        } else if (count == ETS_MAX_PARAMETERS) {
            return fail(self->cause,
                        "an action may have at most %d parameters; if these words are help text, "
                        "put them in quotes",
                        ETS_MAX_PARAMETERS);
        } else if (read_parameter(&action->parameters[count], word, self->cause)) {
            names += action->parameters[count++].kind == ETS_ARG_TARGET_NAME;
        } else {
            return false;
        }
    }
    action->blocking = action->traits & ETS_MAY_DELAY ? ETS_MAY_BLOCK : ETS_NEVER_BLOCKS;
    action->options = action->traits & ETS_TAKES_BODY ? "{ ... }" : NULL;
    if (action->options && count > 0) {
        return fail(self->cause, "an action with a body has no parameters");
    }
    return names == 1 || !(action->traits & ETS_MAY_USE) ||
           fail(self->cause, "+use needs just one parameter such as NAME:targetname, for the "
                             "entity that is used");
}

static bool read_action(declaration *self) {
    ets_action action = {.help = self->help ? self->help : "An action of a mod.",
                         .dialects = ETS_IN_ALL};
    if (!take_name(self, "an action's", &action.name)) {
        return false;
    }
    /* A declaration would take the place of the game's action, and a replay would pass over it. */
    unsigned dialects = 0;
    for (size_t i = 0; ets_action_at(i); i++) {
        dialects |= same_name(ets_action_at(i)->name, action.name) ? ets_action_at(i)->dialects : 0;
    }
    if (dialects & ETS_IN_LEGACY) {
        return refuse_known(self, action.name);
    }
    return read_form(self, &action) &&
           ((dialects >> self->mod->dialect & 1U) ||
            DECLARE(self, actions, action, strcmp(each->name, action.name) == 0));
}

static bool read_event(declaration *self) {
    ets_event event = {.match = ETS_MATCH_TEXT,
                       .help = self->help ? self->help : "An event of a mod.",
                       .dialects = ETS_IN_ALL};
    if (!take_name(self, "an event's", &event.name)) {
        return false;
    }
    for (size_t i = 0; ets_event_at(i); i++) {
        if (same_name(ets_event_at(i)->name, event.name)) {
            return refuse_known(self, event.name);
        }
    }
    const char *surplus = take_word(&self->rest);
    return surplus ? fail(self->cause, "`%.40s` follows the event's name; put help text in quotes",
                          surplus)
                   : DECLARE(self, events, event, same_name(each->name, event.name));
}

static bool read_class(declaration *self) {
    ets_mod_class class = {0};
    if (!take_name(self, "a class's", &class.name)) {
        return false;
    }
    const char *word = take_word(&self->rest);
    if (same_name(word, "like")) {
        class.like = take_word(&self->rest);
        if (!ets_is_class(class.like)) {
            return fail(self->cause,
                        "`like` needs a class of the game after it, such as trigger_multiple");
        }
    }
    class.is_touched = same_name(word, "+touch");
    class.may_use = class.is_touched || same_name(word, "+use");
    word = class.like || class.may_use ? take_word(&self->rest) : word;
    return word ? fail(self->cause,
                       "a class takes one of `like CLASS`, +use and +touch, not `%.40s`", word)
                : DECLARE(self, classes, class, same_name(each->name, class.name));
}

static bool read_declaration(declaration *self, const char *line) {
    self->rest = copy_text(line);
    self->help = NULL;
    LIST_ADD(self->mod->lines, self->rest);
    if (!take_help(self->rest, &self->help, self->cause)) {
        return false;
    }
    bool is_class = has_prefix(self->rest, "class:");
    if (!is_class && !has_prefix(self->rest, "event:")) {
        return read_action(self);
    }
    self->rest = strchr(self->rest, ':') + 1;
    return is_class ? read_class(self) : read_event(self);
}

bool mod_file_parse(const char *name, const char *bytes, size_t length, mod_file *mod,
                    diagnostic_list *errors) {
    SCOPED_BY(lines_close) line_reader reader = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list cause = {0};
    declaration next = {mod, *mod, .cause = &cause};
    bool usable = lines_open(&reader, name, bytes, length, errors);
    const char *line = NULL;
    while (usable && (line = lines_next(&reader))) {
        line += strspn(line, BLANKS);
        if (*line && !is_comment(line) && !read_declaration(&next, line)) {
            usable = fail_at(errors, name, reader.number, "%s", cause.items->message);
        }
    }
    if (!usable) {
        mod_file_free(mod);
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

static bool add_shipped(const shipped_file *file, mod_file *mod, diagnostic_list *errors) {
    return !file || mod_file_parse(file->path, file->bytes, file->length, mod, errors);
}

/* Each of `mods` is empty but for its dialect. */
static bool read_into(const char *source, mod_file *mods, size_t count, diagnostic_list *errors) {
    const shipped_file *shipped = source ? find_shipped_mod(source) : NULL;
    bool is_path = source && !shipped;
    if (is_path && !is_file(source) && is_name(source)) {
        return fail_at(errors, source, 0,
                       "there is no such file, and no built-in mod of that name");
    }
    SCOPED text_buffer text = {0};
    bool usable = !is_path || file_read_text(source, MAX_MOD_FILE_BYTES, &text, errors);
    for (mod_file *mod = mods; usable && mod < mods + count; mod++) {
        usable = is_path ? mod_file_parse(file_display_name(source), text.bytes, text.length, mod,
                                          errors)
                         : add_shipped(shipped, mod, errors);
        usable =
            usable && add_shipped(find_shipped_mod(ets_facts_of(mod->dialect)->word), mod, errors);
    }
    return usable;
}

bool mod_file_read(const char *source, ets_dialect dialect, mod_file *mod,
                   diagnostic_list *errors) {
    *mod = (mod_file){dialect};
    return read_into(source, mod, 1, errors);
}

bool mod_file_read_for_all(const char *source, mod_file mods[ETS_DIALECT_COUNT],
                           diagnostic_list *errors) {
    for (ets_dialect dialect = 0; dialect < ETS_DIALECT_COUNT; dialect++) {
        mods[dialect] = (mod_file){dialect};
    }
    return read_into(source, mods, ETS_DIALECT_COUNT, errors);
}

ets_compile_options mod_compile_options(const mod_file *mod) {
    return (ets_compile_options){
        .dialect = mod->dialect,
        .actions = mod->actions.items,
        .action_count = mod->actions.count,
        .events = mod->events.items,
        .event_count = mod->events.count,
        .classes = mod->classes.items,
        .class_count = mod->classes.count,
    };
}

void mod_file_free(mod_file *mod) {
    string_list_free(&mod->lines);
    free(mod->actions.items);
    free(mod->events.items);
    free(mod->classes.items);
    *mod = (mod_file){0};
}
