#include "tools/server/console_config.h"

#include "tools/server/config_tokens.h"

enum { MAX_DEPTH = 32, MAX_JUMPS = 2000, MAX_CHANGES = 50000, MAX_WORDS = 1024 };
#define MAX_BYTES_READ MEGABYTES(8)

static void read_commands(console *session, const char *text, source_place at, bool counts_lines);

static void give_up(console *session, source_place at) {
    session->gave_up = true;
    problem_add(session->problems, ETS_ERROR, "config-loop", at,
                "the commands run each other in an endless loop, or there are too many; nothing "
                "after this is read");
}

static bool may_jump(console *session, source_place at) {
    if (session->depth >= MAX_DEPTH || ++session->jumps > MAX_JUMPS ||
        session->bytes_read > MAX_BYTES_READ) {
        give_up(session, at);
    }
    return !session->gave_up;
}

bool console_exec(console *session, const char *name) {
    found_file file;
    if (!files_find(session->server, &file, "%s%s", name, *path_extension(name) ? "" : ".cfg")) {
        return false;
    }
    SCOPED text_buffer contents = {0};
    if (config_read(&file, &contents, session->problems)) {
        console_read(session, file.label, contents.bytes);
    }
    diagnostics_give_code(session->problems, "config-syntax");
    return true;
}

/* The commands in a variable count as written on the line that set it. */
static void follow_variable(console *session, const char *name, source_place at) {
    const cvar_change *change = cvar_last(session->cvars, name);
    if (change) {
        read_commands(session, change->value, cvar_place(change), false);
    } else if (!mentions_secret(name)) {
        problem_add(session->problems, ETS_WARNING, "rotation-broken", at,
                    "`vstr %s` does nothing, because `%s` is not set; set it, or correct the name",
                    name, name);
    }
}

static void assign(console *session, char **words, size_t count, source_place at) {
    SCOPED text_buffer value = {0};
    for (size_t i = 1; i < count; i++) {
        /* Where a `;` is missing, a password may have run into another variable's value. */
        if (i > 1 && mentions_secret(words[i])) {
            break;
        }
        text_printf(&value, "%s%s", i > 1 ? " " : "", words[i]);
    }
    if (round_cvar_named(words[0]) && mentions_secret(value.bytes)) {
        value.bytes[strcspn(value.bytes, " \t;")] = '\0';
    }
    cvar_record(session->cvars, words[0], value.bytes, at, CVAR_SET);
    if (session->cvars->count > MAX_CHANGES) {
        give_up(session, at);
    }
}

static void obey(console *session, char **words, size_t count, source_place at) {
    const char *verb = words[0];
    bool is_campaign = same_name(verb, "campaign");
    session->understood++;
    if (is_one_of(verb, "set seta sets setu")) {
        if (count > 2) {
            assign(session, words + 1, count - 1, at);
        }
    } else if (count > 1 && round_cvar_named(verb)) {
        assign(session, words, 2, at);
    } else if (count > 1 && same_name(verb, "nextmap")) {
        assign(session, words, count, at);
    } else if (count > 1 && same_name(verb, "exec")) {
        if (may_jump(session, at) && !console_exec(session, words[1])) {
            problem_add(session->problems, ETS_WARNING, "config-missing", at,
                        "%s is not on the server, so its settings are not used", words[1]);
        }
    } else if (count > 1 && same_name(verb, "vstr")) {
        if (may_jump(session, at)) {
            follow_variable(session, words[1], at);
        }
    } else if (count > 1 && (is_campaign || same_name(verb, "map") || same_name(verb, "devmap"))) {
        LIST_ADD(session->stops,
                 (rotation_stop){copy_text(words[1]), is_campaign, copy_text(at.file), at.line});
    } else {
        session->understood--;
        session->unknown++;
    }
}

static bool ends_line(char c) {
    return !c || c == '\n' || c == '\r';
}

static bool starts_comment(const char *text) {
    return text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

static const char *skip_comment(const char *text, int *lines) {
    const char *close = text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    const char *end = close ? close + 2 : text + strcspn(text, text[1] == '*' ? "" : "\r\n");
    for (; text < end; text++) {
        *lines += *text == '\n';
    }
    return end;
}

/* Splits off the words of one command, and returns where it ends. */
static const char *split_command(const char *text, string_list *words, int *lines, bool *unclosed) {
    while (!ends_line(*text) && *text != ';') {
        if ((signed char)*text <= ' ') {
            text++;
            continue;
        }
        if (starts_comment(text)) {
            text = skip_comment(text, lines);
            continue;
        }
        bool quoted = *text == '"';
        const char *start = text + quoted;
        text = start + (quoted ? strcspn(start, "\"\r\n") : 0);
        while (!quoted && (unsigned char)*text > ' ' && !strchr(";\"", *text) &&
               !starts_comment(text)) {
            text++;
        }
        if (words->count < MAX_WORDS) {
            LIST_ADD(*words, copy_bytes(start, (size_t)(text - start)));
        }
        *unclosed |= quoted && *text != '"';
        text += quoted && *text == '"';
    }
    return text;
}

static void read_commands(console *session, const char *text, source_place at, bool counts_lines) {
    session->depth++;
    session->bytes_read += strlen(text);
    while (*text && !session->gave_up) {
        SCOPED_BY(string_list_free) string_list words = {0};
        int lines = 0;
        bool unclosed = false;
        text = split_command(text, &words, &lines, &unclosed);
        if (unclosed) {
            problem_add(session->problems, ETS_WARNING, "config-syntax", at,
                        "a quote is never closed, so the rest of the line is read as one value; "
                        "add the closing quote");
        }
        if (words.count > 0) {
            obey(session, words.items, words.count, at);
        }
        lines += *text == '\n' || (text[0] == '\r' && text[1] != '\n');
        at.line += counts_lines ? lines : 0;
        text += *text != '\0';
    }
    session->depth--;
}

void console_read(console *session, const char *name, const char *text) {
    read_commands(session, text, (source_place){name, 1}, true);
}

static bool has_loaded(const console *session, const char *map, size_t since) {
    const rotation_stop *stops = session->stops.items;
    return FIND(stop, session->stops,
                stop >= stops + since && !stop->is_campaign && same_name(stop->name, map));
}

bool console_rotate(console *session, const char *map) {
    SCOPED LIST(const char *) followed = {0};
    bool loaded = has_loaded(session, map, 0);
    while (!loaded && !session->gave_up) {
        const cvar_change *next = cvar_last(session->cvars, "nextmap");
        bool is_new = next && next->file && !FIND(each, followed, same_name(*each, next->value));
        if (!is_new || !may_jump(session, cvar_place(next))) {
            break;
        }
        LIST_ADD(followed, next->value);
        size_t before = session->stops.count;
        read_commands(session, next->value, cvar_place(next), false);
        loaded = has_loaded(session, map, before);
    }
    return loaded;
}

void console_free(console *session) {
    FOR_EACH (each, session->stops) {
        free(each->name);
        free(each->file);
    }
    free(session->stops.items);
    *session = (console){0};
}
