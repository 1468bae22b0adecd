#include "tools/formats/map_file.h"

bool find_override(file_source *files, const char *overrides, const char *map,
                   bool last_man_standing, found_file *found) {
    return *overrides &&
           files_find(files, found, "%s/%s%s.script", overrides, map,
                      last_man_standing ? "_lms" : "") &&
           !is_empty_file(found);
}

bool find_script(file_source *files, const char *overrides, const char *map, bool last_man_standing,
                 found_file *found) {
    return find_override(files, overrides, map, last_man_standing, found) ||
           files_find(files, found, "maps/%s%s.script", map, last_man_standing ? "_lms" : "");
}

bool find_entities(file_source *files, const char *map, ets_dialect dialect, found_file *found) {
    /* Only ET: Legacy reads a .ent. For the others it stands in for a .bsp that is not at hand. */
    return (dialect != ETS_LEGACY && files_find(files, found, "maps/%s.bsp", map)) ||
           (files_find(files, found, "maps/%s.ent", map) && !is_empty_file(found)) ||
           files_find(files, found, "maps/%s.bsp", map);
}

static void list_stems(const pk3_file *pk3, const char *folder, const char *extension,
                       string_list *names) {
    FOR_EACH (each, pk3->entries) {
        const char *name = each->name;
        if (has_prefix(name, folder) && has_suffix(name, extension) &&
            !strchr(name + strlen(folder), '/') && !has_suffix(name, "_lms.script")) {
            LIST_ADD(*names, path_stem(name));
        }
    }
}

void pk3_list_maps(const pk3_file *pk3, string_list *names) {
    static const char *const places[][2] = {
        {"maps/", ".bsp"}, {"maps/", ".script"}, {"mapscripts/", ".script"}, {"maps/", ".ent"}};
    size_t before = names->count;
    for (size_t i = 0; i < COUNT_OF(places) && names->count == before; i++) {
        list_stems(pk3, places[i][0], places[i][1], names);
    }
}

/* Two slips are common: zipping the folder above maps/, and naming a download that holds a .pk3. */
static void fail_without_map(const pk3_file *pk3, diagnostic_list *errors) {
    FOR_EACH (each, pk3->entries) {
        const char *name = each->name;
        if (has_suffix(name, ".pk3")) {
            fail_at(errors, pk3->path, 0,
                    "it holds no map, but has another package inside: unpack %s and use that",
                    name);
            return;
        }
        if (has_suffix(name, ".bsp")) {
            fail_at(errors, pk3->path, 0,
                    "the game finds a map only as maps/NAME.bsp, and this has %s", name);
            return;
        }
    }
    fail_at(errors, pk3->path, 0, "it holds no map: there is no maps/NAME.bsp or maps/NAME.script");
}

char *pk3_choose_map(const pk3_file *pk3, const char *preferred, diagnostic_list *errors) {
    SCOPED_BY(string_list_free) string_list names = {0};
    pk3_list_maps(pk3, &names);
    char **chosen = FIND(name, names, names.count == 1 || same_name(*name, preferred));
    if (names.count == 0) {
        fail_without_map(pk3, errors);
    } else if (!chosen) {
        SCOPED text_buffer choices = {0};
        FOR_EACH (name, names) {
            text_printf(&choices, "%s%s", choices.length ? ", " : "", *name);
        }
        fail_at(errors, pk3->path, 0, "it holds %zu maps; choose one with --map-name: %s",
                names.count, choices.bytes);
    }
    return chosen ? copy_text(*chosen) : NULL;
}
