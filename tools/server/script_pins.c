#include "tools/server/script_pins.h"

#include "tools/files/folder.h"
#include "tools/server/league_config.h"
#include "tools/server/search_path.h"

#include <sha1.h>

/* A script may lie at the top of a whole disk. */
enum { MAX_NAMES_SEARCHED = 20000 };

_Static_assert(sizeof(script_hash) == SHA1_DIGEST_STRING_LENGTH, "a hash is SHA-1 in hexadecimal");

script_hash hash_of_script(const char *text) {
    script_hash made;
    SHA1Data((const uint8_t *)text, strlen(text), made.text);
    return made;
}

static script_hash hash_with_other_line_ends(const char *text) {
    bool to_crlf = !strchr(text, '\r');
    SCOPED text_buffer converted = {0};
    text_add(&converted, "");
    for (const char *c = text; *c; c++) {
        if (*c == '\n' && to_crlf) {
            text_add(&converted, "\r");
        }
        text_add_bytes(&converted, c, *c != '\r');
    }
    return hash_of_script(converted.bytes);
}

bool matches_with_other_line_ends(const char *text, const char *hash) {
    return same_name(hash_with_other_line_ends(text).text, hash);
}

static void read_pins(pins_in_folder *pins, const found_file *file, file_source *server) {
    SCOPED char *identity = file_identity(file->label);
    int number = (int)pins->files.strings.count;
    SCOPED text_buffer text = {0};
    SCOPED_BY(league_config_free) league_config config = {0};
    if (!pool_add_new(&pins->files, identity) ||
        !read_found_file(file, MAX_CONFIG_BYTES, &text, NULL) ||
        !league_config_parse(&config, file->label, text.bytes, server, NULL)) {
        return;
    }
    FOR_EACH (each, config.statements) {
        if (each->verb == LEAGUE_HASH) {
            const char *hash = string_list_keep(&pins->strings, copy_text(each->value));
            const char *name = string_list_keep(&pins->strings, copy_text(each->at.file));
            LIST_ADD(pins->all, (script_pin){hash, name, each->at.line, number});
        }
    }
}

/* The top folder of the Git repository that a file is in, to be freed; or NULL. */
static char *repository_around(const char *path) {
    char *folder = path_made_absolute(path);
    for (;;) {
        SCOPED char *below = folder;
        folder = path_dirname(below);
        SCOPED char *mark = path_join(folder, ".git");
        if (is_folder(mark) || is_file(mark)) {
            return folder;
        }
        if (strlen(folder) >= strlen(below)) {
            free(folder);
            return NULL;
        }
    }
}

static void forget_pins(pins_in_folder *pins) {
    free(pins->path);
    pool_free(&pins->files);
    free(pins->all.items);
    string_list_free(&pins->strings);
    *pins = (pins_in_folder){0};
}

static void find_pins(pins_in_folder *pins, const char *folder) {
    if (folder && pins->path && strcmp(pins->path, folder) == 0) {
        return;
    }
    forget_pins(pins);
    if (!folder) {
        return;
    }
    pins->path = copy_text(folder);
    file_source *server = server_open(folder, &(server_options){.ignores_case = true}, NULL);
    SCOPED found_file_list served = {0};
    files_list(server, "configs", ".config", &served);
    FOR_EACH (each, served) {
        read_pins(pins, each, server);
    }
    SCOPED_BY(string_list_free) string_list paths = {0};
    folder_walk_up_to(folder, MAX_NAMES_SEARCHED, &paths, NULL);
    FOR_EACH (each, paths) {
        if (has_suffix(*each, ".config")) {
            read_pins(pins, &(found_file){*each, *each}, server);
        }
    }
    files_close(server);
}

typedef struct {
    const char *path, *new_text;
    script_hash old_hash, old_hash_converted;
} script_change;

static void warn_if_broken(const script_pin *pin, const script_change *change,
                           diagnostic_list *warnings) {
    bool is_exact = same_name(pin->hash, change->old_hash.text);
    if (is_exact || same_name(pin->hash, change->old_hash_converted.text)) {
        problem_add(warnings, ETS_WARNING, "script-hash", (source_place){pin->config, pin->line},
                    "this mapscripthash is for the old text of %s, and the config does not "
                    "load with the new text, whose hash is %s%s",
                    change->path, hash_of_script(change->new_text).text,
                    is_exact ? "" : " (with the line ends that it has here)");
    }
}

void warn_of_pins(script_pins *pins, const char *path, const char *old_text, const char *new_text,
                  diagnostic_list *warnings) {
    SCOPED char *server = server_path_around(path);
    SCOPED char *repository = repository_around(path);
    find_pins(&pins->server, server);
    find_pins(&pins->repository, repository);
    if (pins->server.all.count + pins->repository.all.count == 0) {
        return;
    }
    script_change change = {path, new_text, hash_of_script(old_text),
                            hash_with_other_line_ends(old_text)};
    FOR_EACH (pin, pins->server.all) {
        warn_if_broken(pin, &change, warnings);
    }
    FOR_EACH (pin, pins->repository.all) {
        if (pool_find(&pins->server.files, pool_text(&pins->repository.files, pin->file)) < 0) {
            warn_if_broken(pin, &change, warnings);
        }
    }
}

void script_pins_free(script_pins *pins) {
    forget_pins(&pins->server);
    forget_pins(&pins->repository);
}
