/* Finds a map's file, and hands it to the reader for its kind. */
#include "tools/formats/map_file.h"

/* In order of preference: first what the game would load, and last what has yet to be compiled. */
const char *const map_extensions[] = {".ent", ".bsp", ".pk3", ".map"};

bool is_map_path(const char *path) {
    return FIND_ROW(extension, map_extensions, has_suffix(path, *extension));
}

bool is_map_script(const char *path) {
    return has_suffix(path, ".script") && !strstr(path, "animations/scripts") &&
           !strstr(path, "animations\\scripts");
}

char *map_name_of_script(const char *script_path) {
    char *name = path_stem(script_path);
    if (has_suffix(name, "_lms")) {
        name[strlen(name) - strlen("_lms")] = '\0';
    }
    return name;
}

char *map_file_beside(const char *script_path) {
    SCOPED char *folder = path_dirname(script_path);
    char *stems[] = {path_stem(script_path), map_name_of_script(script_path)};
    size_t stem_count = strcmp(stems[0], stems[1]) == 0 ? 1 : 2;
    char *found = NULL;
    for (size_t i = 0; !found && i < stem_count * COUNT_OF(map_extensions); i++) {
        SCOPED char *name = format_text("%s%s", stems[i / COUNT_OF(map_extensions)],
                                        map_extensions[i % COUNT_OF(map_extensions)]);
        found = folder_find(folder, name);
    }
    free(stems[0]);
    free(stems[1]);
    return found;
}

bool map_file_read(const found_file *source, map_file *file, diagnostic_list *errors) {
    *file = (map_file){0};
    if (has_suffix(source->name, ".bsp")) {
        return map_file_from_bsp(source, file, errors);
    }
    bool is_source = has_suffix(source->name, ".map");
    SCOPED text_buffer text = {0};
    return read_found_file(source, is_source ? MAX_RADIANT_MAP_BYTES : MAX_ENTITY_TEXT_BYTES, &text,
                           errors) &&
           (is_source ? map_file_from_radiant : map_file_from_entity_text)(
               file_display_name(source->label), text.bytes, text.length, file, errors);
}
