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

bool matches_with_other_line_ends(const char *text, const char *hash) {
    bool to_crlf = !strchr(text, '\r');
    SCOPED text_buffer converted = {0};
    text_add(&converted, "");
    for (const char *c = text; *c; c++) {
        if (*c == '\n' && to_crlf) {
            text_add(&converted, "\r");
        }
        text_add_bytes(&converted, c, *c != '\r');
    }
    return same_name(hash_of_script(converted.bytes).text, hash);
}

static void read_pins(script_pins *pins, const found_file *file, file_source *server) {
    SCOPED text_buffer text = {0};
    SCOPED_BY(league_config_free) league_config config = {0};
    if (!read_found_file(file, MAX_CONFIG_BYTES, &text, NULL) ||
        !league_config_parse(&config, file->label, text.bytes, server, NULL)) {
        return;
    }
    FOR_EACH (each, config.statements) {
        if (each->verb == LEAGUE_HASH) {
            const char *hash = string_list_keep(&pins->strings, copy_text(each->value));
            const char *name = string_list_keep(&pins->strings, copy_text(each->at.file));
            LIST_ADD(pins->all, (script_pin){hash, name, each->at.line});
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

static void find_pins(script_pins *pins, const char *path) {
    SCOPED char *server_path = server_path_around(path);
    file_source *server = server_open(server_path, &(server_options){.ignores_case = true}, NULL);
    SCOPED found_file_list served = {0};
    files_list(server, "configs", ".config", &served);
    FOR_EACH (each, served) {
        read_pins(pins, each, server);
    }
    SCOPED char *repository = repository_around(path);
    SCOPED_BY(string_list_free) string_list paths = {0};
    folder_walk_up_to(server_path, MAX_NAMES_SEARCHED, &paths, NULL);
    if (repository) {
        folder_walk_up_to(repository, MAX_NAMES_SEARCHED, &paths, NULL);
    }
    SCOPED_BY(pool_free) string_pool known = {0};
    FOR_EACH (each, paths) {
        SCOPED char *identity = has_suffix(*each, ".config") ? file_identity(*each) : NULL;
        if (identity && pool_add_new(&known, identity) &&
            !FIND(file, served, same_file(file->label, *each))) {
            read_pins(pins, &(found_file){*each, *each}, server);
        }
    }
    files_close(server);
}

void warn_of_pins(script_pins *pins, const char *path, const char *old_text, const char *new_text,
                  diagnostic_list *warnings) {
    SCOPED char *folder = path_dirname(path);
    if (!pins->folder || strcmp(pins->folder, folder) != 0) {
        pins->all.count = 0;
        free(pins->folder);
        pins->folder = copy_text(folder);
        find_pins(pins, path);
    }
    script_hash old_hash = hash_of_script(old_text);
    FOR_EACH (pin, pins->all) {
        bool is_exact = same_name(pin->hash, old_hash.text);
        if (is_exact || (*pin->hash && matches_with_other_line_ends(old_text, pin->hash))) {
            problem_add(warnings, ETS_WARNING, "script-hash",
                        (source_place){pin->config, pin->line},
                        "this mapscripthash is for the old text of %s, and the config does not "
                        "load with the new text, whose hash is %s%s",
                        path, hash_of_script(new_text).text,
                        is_exact ? "" : " (with the line ends that it has here)");
        }
    }
}

void script_pins_free(script_pins *pins) {
    string_list_free(&pins->strings);
    free(pins->all.items);
    free(pins->folder);
    *pins = (script_pins){0};
}
