#include "tools/server/console_config.h"

#include "tools/server/config_tokens.h"
#include "tools/server/console_commands.h"

enum { MAX_DEPTH = 32, MAX_JUMPS = 2000, MAX_SETTINGS = 50000, MAX_WORDS = 1024 };
enum { BYTES_PER_UNIT_OF_WORK = 64 };
#define MAX_BYTES_READ MEGABYTES(8)

static void read_commands(console *session, const char *text, source_place at, bool counts_lines);

/* `limit` is the one that is passed. */
static void give_up(console *session, source_place at, const char *limit) {
    session->gave_up = true;
    problem_add(session->problems, ETS_ERROR, "config-loop", at,
                "the commands run each other in an endless loop, or there are too many (the "
                "limit is %s); nothing after this is read",
                limit);
}

bool console_may_jump(console *session, source_place at) {
    if (session->depth >= MAX_DEPTH) {
        give_up(session, at, "32 levels");
    } else if (++session->spent.jumps > MAX_JUMPS) {
        give_up(session, at, "2,000 `exec` and `vstr`");
    } else if (session->spent.bytes > MAX_BYTES_READ) {
        give_up(session, at, "8 MB in all");
    }
    return !session->gave_up;
}

/* A file that cannot be read has no text. */
static exec_file read_exec_file(const console *session, const char *name) {
    found_file file;
    if (!files_find(session->server, &file, "%s%s", name, *path_extension(name) ? "" : ".cfg")) {
        return (exec_file){0};
    }
    SCOPED text_buffer contents = {0};
    bool is_read = config_read(&file, &contents, session->problems);
    return (exec_file){file.label, is_read ? text_take(&contents) : NULL};
}

bool console_exec(console *session, const char *name) {
    exec_cache *cache =
        session->cache && session->cache->server == session->server ? session->cache : NULL;
    int number = cache ? pool_find(&cache->names, name) : ETS_NONE;
    exec_file file = number >= 0 ? cache->files.items[number] : read_exec_file(session, name);
    /* An unreadable one is tried again, so that each session hears why. */
    if (cache && number < 0 && (file.text || !file.label)) {
        pool_add(&cache->names, name);
        LIST_ADD(cache->files, file);
    }
    if (file.text) {
        console_read(session, file.label, file.text);
    }
    if (file.label) {
        diagnostics_give_code(session->problems, "config-syntax");
    }
    if (!cache) {
        free(file.text);
    }
    return file.label != NULL;
}

void exec_cache_free(exec_cache *cache) {
    FOR_EACH (each, cache->files) {
        free(each->text);
    }
    free(cache->files.items);
    pool_free(&cache->names);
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
    size_t length = strlen(text);
    session->spent.bytes += length;
    session->work += length / BYTES_PER_UNIT_OF_WORK;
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
            session->work++;
            console_obey(session, &words, at);
        }
        if (session->spent.settings > MAX_SETTINGS) {
            give_up(session, at, "50,000 settings");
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

void console_run(console *session, const char *commands, source_place at) {
    read_commands(session, commands, at, false);
}

bool may_change_round(const char *commands) {
    bool may = false;
    for (const char *rest = commands; *rest && !may; rest += *rest != '\0') {
        SCOPED_BY(string_list_free) string_list words = {0};
        rest = split_command(rest, &words, &(int){0}, &(bool){false});
        may = words.count > 0 && console_knows(words.items[0]);
    }
    return may;
}

void console_free(console *session) {
    FOR_EACH (each, session->stops) {
        free(each->name);
        free(each->file);
    }
    free(session->stops.items);
    *session = (console){0};
}
