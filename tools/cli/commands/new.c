/* etscript new: writes a map from a table, or copies a built-in one under a new name.
 *
 * The map gets a folder of its own. Beside a compiled map of the same name, its .ent would take
 * the place of that map's entities in ET: Legacy. */
#include "tools/base/shipped.h"
#include "tools/cli/cli.h"
#include "tools/generate/round_folder.h"

#define TEMPLATE_FOLDER "maps/"
#define MAP_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

/* The game's paths hold 63 bytes, and the longest for a map is mapscripts/NAME_lms.script. */
enum { MAX_MAP_NAME = 63 - (sizeof "mapscripts/_lms.script" - 1) };

typedef struct {
    const char *from; /* the template's name */
    const char *to;   /* the new map's */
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
            const char *start = file->bytes + strspn(file->bytes, "/ ");
            SCOPED char *summary = copy_bytes(start, strcspn(start, "\r\n"));
            say("  %-17s %s\n", name, summary);
            send_as("template", "{ss ss}", "name", name, "summary", summary);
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

static void plan_copy(const renaming *names, const char *folder, file_change_list *changes) {
    for (const shipped_file *file = shipped_files; file->path; file++) {
        if (belongs_to(file, names->from)) {
            SCOPED char *name = renamed(names, file->path + strlen(TEMPLATE_FOLDER));
            SCOPED char *text = renamed(names, file->bytes);
            file_change change = {.path = path_join(folder, name)};
            text_add(&change.after, text);
            LIST_ADD(*changes, change);
        }
    }
}

static bool check_nothing_is_in_the_way(const file_change_list *changes) {
    const file_change *taken = FIND(each, *changes, is_file(each->path) || is_folder(each->path));
    return !taken || fail_at(sink_errors(), taken->path, 0,
                             "this file already exists, so nothing was written; choose another "
                             "name for the map");
}

static bool check_map_name(const char *name) {
    size_t length = strlen(name);
    return (length > 0 && length <= MAX_MAP_NAME && strspn(name, MAP_NAME_CHARACTERS) == length) ||
           fail(sink_errors(),
                "`%s` cannot be a map's name: use 1 to %d letters, digits, `_` or `-`", name,
                (int)MAX_MAP_NAME);
}

static exit_status write_map(const folder_plan *plan, const char *name, bool has_table) {
    const file_change_list *changes = &plan->changes;
    if (!file_write_all(changes->items, changes->count, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    FOR_EACH (change, *changes) {
        say("wrote %s\n", change->path);
        send_as("file", "{so so}", "path", json_text(change->path), "text",
                json_text(change->after.bytes));
    }
    FOR_EACH (handler, plan->idle_handlers) {
        say("\nYour `%s` in %s.script is kept, but nothing calls it now.\n"
            "Move its lines to another block, or delete it.\n",
            *handler, name);
        send_as("idle", "{so}", "handler", json_text(*handler));
    }
    send_as("made", "{ss si}", "name", name, "written", (int)changes->count);
    if (changes->count == 0) {
        say("The files already match the table, so nothing was written.\n");
        return STATUS_OK;
    }
    say("\nThe game needs %s.script and %s.objdata, in your .pk3's maps folder.\n", name, name);
    if (has_table) {
        say("Its menus need %s.arena, in the scripts folder.\n", name);
    }
    say("%s.ent lists the entities that your map must have; keep it out of the .pk3.\n", name);
    if (has_table) {
        say("%s" PREFAB_ENDING " has them for Radiant. It has not been compiled or played.\n"
            "Your own sounds and effects go at the end of %s.script.\n"
            "To change the round, edit %s.ini and run, in that folder:\n"
            "  etscript new . --from %s.ini\n",
            name, name, name, name);
    }
    say("After each change, in that folder:\n"
        "  etscript check %s.script\n"
        "  etscript test\n"
        "  etscript verify %s.script %s.rules\n",
        name, name, name);
    return STATUS_OK;
}

static exit_status make_from_template(const char *template, const char *folder) {
    const char *name = path_basename(folder);
    if (!check_map_name(name)) {
        return STATUS_UNUSABLE;
    }
    SCOPED char *table_path = format_text(TEMPLATE_FOLDER "%s.ini", template);
    const shipped_file *source = shipped_find(table_path);
    SCOPED_BY(table_free) round_table table = {0};
    SCOPED_BY(folder_plan_free) folder_plan plan = {0};
    folder_order order = {.table = &table, .folder = folder, .name = name, .is_new = true};
    if (!source) {
        plan_copy(&(renaming){template, name}, folder, &plan.changes);
    } else if (!table_parse(&table, source->path, source->bytes, source->length, sink_errors()) ||
               !plan_round_folder(&order, &plan, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    return check_nothing_is_in_the_way(&plan.changes) ? write_map(&plan, name, source != NULL)
                                                      : STATUS_UNUSABLE;
}

/* A shell's completion ends a folder's name with a separator. */
static char *folder_typed_as(const char *typed) {
    return *path_basename(typed) || !*typed ? copy_text(typed) : path_dirname(typed);
}

static exit_status make_from_table(const invocation *call, const char *table_path) {
    if (call->operand_count != 1) {
        return complain(
            "with --from, give only your map's name, as in `etscript new harbour --from "
            "%s`",
            table_path);
    }
    SCOPED char *folder = folder_typed_as(call->operands[0]);
    SCOPED char *name = *folder ? name_of_folder(folder) : copy_text("");
    SCOPED_BY(table_free) round_table table = {0};
    SCOPED_BY(folder_plan_free) folder_plan plan = {0};
    folder_order order = {.table = &table,
                          .table_path = table_path,
                          .folder = folder,
                          .name = name,
                          .replaces_edits = option_given(call, OPTION_FORCE)};
    if (!check_map_name(name) || !table_read(&table, table_path, sink_errors()) ||
        !plan_round_folder(&order, &plan, sink_errors())) {
        return STATUS_UNUSABLE;
    }
    return write_map(&plan, name, true);
}

exit_status command_new(const invocation *call) {
    sink_record_refusals();
    if (option_given(call, OPTION_FROM_TABLE)) {
        return make_from_table(call, option_text(call, OPTION_FROM_TABLE));
    }
    char **table =
        FIND_AMONG(each, call->operands, (size_t)call->operand_count, has_suffix(*each, ".ini"));
    if (table) {
        return complain("a table needs --from before it, as in `etscript new harbour --from %s`",
                        *table);
    }
    if (option_given(call, OPTION_FORCE)) {
        return complain("--force goes only with --from; a template never replaces a file");
    }
    if (call->operand_count == 0) {
        say("Start a map from your own table with `etscript new NAME --from FILE.ini`,\n"
            "or from a template with `etscript new TEMPLATE NAME`. The templates:\n");
        list_templates();
        return STATUS_OK;
    }
    SCOPED char *template = find_template(call->operands[0]);
    if (!template) {
        if (wants_records()) {
            return complain("there is no template `%s`", call->operands[0]);
        }
        complain("there is no template `%s`. The templates:", call->operands[0]);
        sink_make_way_for_file();
        list_templates();
        return STATUS_UNUSABLE;
    }
    if (call->operand_count == 1) {
        return complain("name your map too, as in `etscript new %s harbour`", template);
    }
    SCOPED char *folder = folder_typed_as(call->operands[1]);
    return make_from_template(template, folder);
}
