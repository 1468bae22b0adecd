#include "tools/server/start_scripts.h"

#include "tools/base/lines.h"
#include "tools/files/reader.h"
#include "tools/server/console_config.h"

enum { MAX_SCRIPT_BYTES = 65536 };

typedef struct {
    char *value, *file;
    bool is_disputed;
} mention;

static void note_value(mention *seen, const char *value, const char *file) {
    seen->is_disputed |= seen->value && strcmp(seen->value, value) != 0;
    if (!seen->value) {
        *seen = (mention){copy_text(value), copy_text(file)};
    }
}

static void mention_free(mention *seen) {
    free(seen->value);
    free(seen->file);
}

static void split_line(const char *line, string_list *words) {
    while (*(line += strspn(line, " \t"))) {
        text_buffer word = {0};
        for (char quote = '\0'; *line && (quote || !strchr(" \t", *line)); line++) {
            if (quote ? *line == quote : *line == '"' || *line == '\'') {
                quote = (char)(quote ? '\0' : *line);
            } else {
                text_add_bytes(&word, line, 1);
            }
        }
        LIST_ADD(*words, text_take(&word));
    }
}

/* Scripts have several ways to say "this folder". */
static char *home_path(const char *folder, const char *written) {
    static const char *const here[] = {"$PWD", "${PWD}", "$(pwd)", "`pwd`", "%CD%", "%~dp0"};
    const char *const *prefix = FIND_ROW(each, here, has_prefix(written, *each));
    SCOPED char *name = copy_text(written + (prefix ? strlen(*prefix) : 0));
    use_forward_slashes(name);
    return path_join(folder, name + (prefix ? strspn(name, "/") : has_prefix(name, "./") ? 2 : 0));
}

typedef struct {
    mention home, mod, config, before, after;
    bool has_variables;
    text_buffer commands[2]; /* of the script that is being read: before its +exec, and after */
    bool has_exec;
} mentions;

static void add_command(mentions *seen, char *const *word, size_t count) {
    SCOPED text_buffer command = {0};
    text_add(&command, *word + 1);
    for (size_t i = 1; i < count && !strchr("+\\^&|<>", *word[i]) && strcmp(word[i], "2>&1") != 0 &&
                       !is_one_of(word[i], "$@ $* %*");
         i++) {
        text_printf(&command, " \"%s\"", word[i]);
    }
    if (!may_change_round(command.bytes)) {
        return;
    }
    if (strpbrk(command.bytes, "$%")) {
        seen->has_variables = true;
    } else {
        text_printf(&seen->commands[seen->has_exec], "%s\n", command.bytes);
    }
}

static void read_line(mentions *seen, const char *folder, const char *file, const char *line) {
    SCOPED_BY(string_list_free) string_list words = {0};
    split_line(line, &words);
    char **word = words.items;
    if (words.count == 0 || **word == '#' || has_prefix(*word, "::") ||
        is_one_of(*word, "rem @rem")) {
        return;
    }
    for (size_t i = 0; i + 1 < words.count; i++) {
        bool sets = i + 2 < words.count && is_one_of(word[i], "+set +seta");
        if (sets && same_name(word[i + 1], "fs_homepath")) {
            SCOPED char *path = home_path(folder, word[i + 2]);
            note_value(&seen->home, *path ? path : ".", file);
        } else if (sets && same_name(word[i + 1], "fs_game")) {
            note_value(&seen->mod, word[i + 2], file);
        } else if (same_name(word[i], "+exec") && !seen->has_exec) {
            seen->has_exec = true;
            SCOPED char *name =
                format_text("%s%s", word[i + 1], *path_extension(word[i + 1]) ? "" : ".cfg");
            note_value(&seen->config, name, file);
        } else if (*word[i] == '+' && strlen(word[i]) > strlen("+rx")) { /* not `chmod +x` */
            add_command(seen, &word[i], words.count - i);
        }
    }
}

static void read_script(mentions *seen, const char *folder, const char *file) {
    SCOPED text_buffer text = {0};
    SCOPED_BY(lines_close) line_reader lines = {0};
    if (stamp_of(file).size > 0 && file_read(file, MAX_SCRIPT_BYTES, &text, NULL) &&
        lines_open(&lines, file, text.bytes, text.length, NULL)) {
        for (const char *line; (line = lines_next(&lines));) {
            read_line(seen, folder, file, line);
        }
    }
    if (seen->has_exec || seen->commands[0].length > 0 || seen->has_variables) {
        SCOPED char *before = text_take(&seen->commands[0]);
        SCOPED char *after = text_take(&seen->commands[1]);
        note_value(&seen->before, before, file);
        note_value(&seen->after, after, file);
    }
    seen->has_exec = false;
}

static char *agreed(const mention *seen) {
    return seen->is_disputed ? NULL : copy_text(seen->value);
}

start_options read_start_scripts(const char *folder) {
    SCOPED_BY(string_list_free) string_list paths = {0};
    folder_list(folder, &paths, NULL);
    mentions seen = {0};
    FOR_EACH (path, paths) {
        if (ends_in_one_of(*path, ".sh .bat .cmd .service")) {
            read_script(&seen, folder, *path);
        }
    }
    start_options found = {agreed(&seen.home),
                           copy_text(seen.home.file),
                           agreed(&seen.mod),
                           agreed(&seen.config),
                           agreed(&seen.before),
                           agreed(&seen.after),
                           copy_text(seen.before.file),
                           seen.has_variables || seen.before.is_disputed || seen.after.is_disputed};
    mention_free(&seen.before);
    mention_free(&seen.after);
    mention_free(&seen.home);
    mention_free(&seen.mod);
    mention_free(&seen.config);
    return found;
}

void start_options_free(start_options *self) {
    free(self->home);
    free(self->home_named_in);
    free(self->mod);
    free(self->config);
    free(self->before);
    free(self->after);
    free(self->commands_named_in);
    *self = (start_options){0};
}
