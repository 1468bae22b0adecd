/* etscript new: copies one of the built-in maps, with its tests, under a new name.
 *
 * The copy gets a folder of its own. Beside a compiled map of the same name, its .ent would take
 * the place of that map's entities in ET: Legacy. */
#include "tools/base/shipped.h"
#include "tools/cli/cli.h"

#define TEMPLATE_FOLDER "maps/"
#define MAP_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

/* The game's paths hold 63 bytes, and the longest for a map is mapscripts/NAME_lms.script. */
enum { MAX_MAP_NAME = 63 - (sizeof "mapscripts/_lms.script" - 1) };

typedef struct {
    const char *from; /* the template's name */
    const char *to;   /* the new map's */
    const char *folder;
} renaming;

static bool is_template_script(const shipped_file *file) {
    return has_prefix(file->path, TEMPLATE_FOLDER) && has_suffix(file->path, ".script");
}

static bool belongs_to(const shipped_file *file, const char *template) {
    SCOPED char *stem = path_stem(file->path);
    return has_prefix(file->path, TEMPLATE_FOLDER) && same_name(stem, template);
}

/* A template's script opens with a line that sums it up. */
static void list_templates(void) {
    for (const shipped_file *file = shipped_files; file->path; file++) {
        if (is_template_script(file)) {
            SCOPED char *name = path_stem(file->path);
            const char *summary = file->bytes + strspn(file->bytes, "/ ");
            say("  %-17s %.*s\n", name, (int)strcspn(summary, "\r\n"), summary);
        }
    }
}

/* Its name as the files spell it, to be freed; or NULL. */
static char *find_template(const char *name) {
    for (const shipped_file *file = shipped_files; file->path; file++) {
        if (is_template_script(file) && belongs_to(file, name)) {
            return path_stem(file->path);
        }
    }
    return NULL;
}

/* Renames the template's files wherever `text` names one. The bare name may be an ordinary word. */
static char *renamed(const renaming *names, const char *text) {
    text_buffer result = {0};
    size_t length = strlen(names->from);
    for (const char *found = NULL; (found = strstr(text, names->from)); text = found + length) {
        bool names_a_file = found[length] == '.' && found[length + 1] >= 'a';
        text_add_bytes(&result, text, (size_t)(found - text));
        text_add(&result, names_a_file ? names->to : names->from);
    }
    text_add(&result, text);
    return text_take(&result);
}

static char *destination_of(const renaming *names, const shipped_file *file) {
    SCOPED char *name = renamed(names, file->path + strlen(TEMPLATE_FOLDER));
    return path_join(names->folder, name);
}

static bool write_copy(const renaming *names, const shipped_file *file, string_list *written,
                       diagnostic_list *errors) {
    SCOPED char *path = destination_of(names, file);
    SCOPED char *folder = path_dirname(path);
    SCOPED char *text = renamed(names, file->bytes);
    return folder_make(folder, errors) && file_write(path, text, strlen(text), errors) &&
           string_list_keep(written, copy_text(path));
}

static bool check_nothing_is_in_the_way(const renaming *names, diagnostic_list *errors) {
    for (const shipped_file *file = shipped_files; file->path; file++) {
        SCOPED char *path = belongs_to(file, names->from) ? destination_of(names, file) : NULL;
        if (path && (is_file(path) || is_folder(path))) {
            return fail_at(errors, path, 0,
                           "this file already exists, so nothing was written; choose another name "
                           "for the map");
        }
    }
    return true;
}

static bool copy_template(const renaming *names, string_list *written, diagnostic_list *errors) {
    for (const shipped_file *file = shipped_files; file->path; file++) {
        if (belongs_to(file, names->from) && !write_copy(names, file, written, errors)) {
            return false;
        }
    }
    return true;
}

static void tell_next_steps(const renaming *names, const string_list *written) {
    for (size_t i = 0; i < written->count; i++) {
        say("wrote %s\n", written->items[i]);
    }
    say("\nThe game needs %s.script and %s.objdata, in your .pk3's maps folder.\n"
        "%s.ent lists the entities that your map must have; keep it out of the .pk3.\n"
        "After each change, in that folder:\n"
        "  etscript check %s.script\n"
        "  etscript test\n"
        "  etscript verify %s.script %s.rules\n",
        names->to, names->to, names->to, names->to, names->to, names->to);
}

static exit_status make_map(const char *template, const char *folder) {
    renaming names = {template, path_basename(folder), folder};
    size_t length = strlen(names.to);
    if (length == 0 || length > MAX_MAP_NAME || strspn(names.to, MAP_NAME_CHARACTERS) < length) {
        return complain("`%s` cannot be a map's name: use 1 to %d letters, digits, `_` or `-`",
                        names.to, (int)MAX_MAP_NAME);
    }

    SCOPED_BY(string_list_free) string_list written = {0};
    if (check_nothing_is_in_the_way(&names, sink_errors()) &&
        copy_template(&names, &written, sink_errors())) {
        tell_next_steps(&names, &written);
        return STATUS_OK;
    }
    /* Part of a map would be in the way of the next try. */
    FOR_EACH (path, written) {
        remove(*path);
    }
    return STATUS_UNUSABLE;
}

exit_status command_new(const invocation *call) {
    if (call->operand_count == 0) {
        say("Start a map with `etscript new TEMPLATE NAME`. The templates:\n");
        list_templates();
        return STATUS_OK;
    }
    SCOPED char *template = find_template(call->operands[0]);
    exit_status status = STATUS_UNUSABLE;
    if (!template) {
        complain("there is no template `%s`. The templates:", call->operands[0]);
        sink_make_way_for_file();
        list_templates();
    } else if (call->operand_count == 1) {
        complain("name your map too, as in `etscript new %s harbour`", template);
    } else {
        const char *typed = call->operands[1];
        /* A shell's completion ends a folder's name with a separator. */
        SCOPED char *folder = *path_basename(typed) ? copy_text(typed) : path_dirname(typed);
        status = make_map(template, folder);
    }
    return status;
}
