/* What the studio asks about the files that a user has opened. */
#include "tools/base/utf8.h"
#include "tools/editor/studio_server.h"
#include "tools/files/text_file.h"
#include "tools/formats/ini_file.h"
#include "tools/load/folder_maps.h"
#include "tools/scene/log_edits.h"

static json_t *map_record(const folder_map *map) {
    const round_setup *setup = &map->setup;
    SCOPED char *name =
        setup->map_name ? copy_text(setup->map_name) : map_name_of_script(setup->script);
    json_t *options = json_array();
    if (setup->map_name) {
        json_add(options, "[so]", "--map-name", json_text(name));
    }
    if (map->is_last_man_standing) {
        json_add(options, "[so]", "--set",
                 json_taken(format_text("g_gametype=%d", ETS_GAMETYPE_LAST_MAN_STANDING)));
    }
    return json_pack("{so so so}", "name",
                     json_taken(format_text("%s%s", name, map->is_last_man_standing ? "_lms" : "")),
                     "script", json_text(setup->script), "options", options);
}

static json_t *dialects_record(void) {
    return JSON_RANGE(i, ETS_DIALECT_COUNT,
                      json_pack("{ss ss}", "word", ets_facts_of((ets_dialect)i)->word, "title",
                                ets_facts_of((ets_dialect)i)->title));
}

json_t *studio_maps(studio_server *self, const json_t *asked) {
    (void)asked;
    SCOPED_BY(folder_maps_close) folder_maps all = {0};
    round_setup options = *self->options;
    options.script = NULL;
    folder_maps_open(&all, self->options->script, &options, &self->problems);
    return json_pack("{so sb so}", "maps", JSON_EACH(map, all.maps, map_record(map)), "isServer",
                     all.around.server != NULL, "dialects", dialects_record());
}

/* An editor has to write back the bytes that it was given, so a file is all UTF-8 or all Latin-1.
 */
static json_t *text_record(const text_buffer *bytes) {
    json_t *text = json_stringn(bytes->bytes, bytes->length);
    bool is_latin1 = !text;
    if (is_latin1) {
        SCOPED text_buffer wide = {0};
        for (size_t i = 0; i < bytes->length; i++) {
            text_add_utf8(&wide, &bytes->bytes[i], 1);
        }
        text = json_stringn(wide.bytes, wide.length);
    }
    return json_pack("{so sb}", "text", text, "isLatin1", is_latin1);
}

json_t *studio_text(studio_server *self, const json_t *asked) {
    SCOPED text_buffer bytes = {0};
    return file_read_text(text_asked(asked, "path"), MAX_LOG_BYTES, &bytes, &self->problems)
               ? text_record(&bytes)
               : NULL;
}

/* The options with which a copy of the script, wherever it lies, plays the same round. */
static json_t *options_record(const loaded_map *loaded, bool is_on_server) {
    json_t *options = json_array();
    if (loaded->map_origin) {
        json_add(options, "[so]", "--map", json_text(loaded->map_origin));
    }
    if (loaded->map_origin && is_pk3_path(loaded->map_origin) && loaded->setup.map_name) {
        json_add(options, "[so]", "--map-name", json_text(loaded->name));
    }
    const cvar_pairs *cvars = is_on_server ? &loaded->cvars : &loaded->setup.cvars;
    FOR_EACH (cvar, *cvars) {
        if (is_one_of(cvar->key, "g_customConfig g_mapConfigs")) {
            continue; /* what those files set is among the rest */
        }
        json_add(options, "[so]", "--set",
                 json_taken(format_text("%s=%s", cvar->key, cvar->value)));
    }
    return options;
}

json_t *studio_script(studio_server *self, const json_t *asked) {
    nearby_maps nearby = {text_asked(asked, "folder"), SIZE_MAX};
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    bool is_loaded =
        load_map(&loaded, self->options, (surroundings){.nearby = &nearby}, &self->problems);
    nearby_maps_free(&nearby);
    if (!is_loaded) {
        return NULL;
    }
    bool is_loose = loaded.script_origin && strcmp(loaded.script_origin, loaded.script_file) == 0;
    json_t *packed =
        is_loose ? json_null()
                 : text_record(&(text_buffer){(char *)loaded.tree->text, loaded.tree->length});
    return json_pack("{so so so so so ss so}", "name", json_text(loaded.name), "file",
                     json_text(loaded.script_file), "origin", json_text(loaded.script_origin),
                     "map", json_text(loaded.map_file), "packed", packed, "dialect",
                     ets_facts_of(loaded.setup.dialect)->word, "options",
                     options_record(&loaded, names_server(self->options->script)));
}

static json_t *section_record(const ini_section *section) {
    return json_pack("{so si so}", "name", json_text(section->name), "line", section->line,
                     "entries",
                     JSON_EACH(entry, section->entries,
                               json_pack("{so so si}", "key", json_text(entry->key), "value",
                                         json_text(entry->value), "line", entry->line)));
}

json_t *studio_table(studio_server *self, const json_t *asked) {
    const char *path = text_asked(asked, "path");
    SCOPED text_buffer text = {0};
    SCOPED_BY(ini_file_free) ini_file table = {0};
    return file_read_text(path, MAX_LOG_BYTES, &text, &self->problems) &&
                   ini_file_parse(&table, path, text.bytes, text.length, &self->problems)
               ? JSON_EACH(section, table, section_record(section))
               : NULL;
}

json_t *studio_cases(studio_server *self, const json_t *asked) {
    enum { MAX_CASES_LISTED = 200 };
    SCOPED_BY(event_log_free) event_log log = {0};
    if (!event_log_load(&log, text_asked(asked, "path"), &self->problems)) {
        return NULL;
    }
    return JSON_RANGE(i, log.cases.count < MAX_CASES_LISTED ? log.cases.count : MAX_CASES_LISTED,
                      json_pack("{so si so}", "title", json_text(log.cases.items[i].title), "line",
                                log.cases.items[i].line, "events",
                                json_taken(log_of_case(&log, (size_t)i))));
}
