/* "Format Document", by the engine of `etscript fmt`. */
#include "tools/editor/features.h"
#include "tools/format/format.h"

/* One for each run of white space that differs, so that the cursor and any marks keep their words.
 */
static json_t *edits_between(source *text, const char *before, const char *after) {
    json_t *edits = json_array();
    for (uint32_t at = 0; before[at] || *after;) {
        uint32_t old_length = (uint32_t)strspn(before + at, WHITE_SPACE);
        size_t new_length = strspn(after, WHITE_SPACE);
        if (old_length != new_length || memcmp(before + at, after, new_length) != 0) {
            json_add(edits, "{so so}", "range", source_range(text, (ets_span){at, at + old_length}),
                     "newText", json_bytes(after, new_length));
        }
        at += old_length;
        after += new_length;
        for (; before[at] && before[at] == *after && !strchr(WHITE_SPACE, *after); after++) {
            at++;
        }
    }
    return edits;
}

static const ets_diagnostic *obstacle_in(const request *asked) {
    document *file = asked->file;
    loaded_map loaded = {.script = file->script, .tree = asked->tree, .script_file = file->uri};
    ets_vm_defaults(&loaded.config);
    loaded.config.script = file->script;
    loaded.config.map = file->map.name ? &file->map.map : NULL;
    return find_load_obstacle(&loaded);
}

static char *warning_of_pins(const request *asked, const char *new_text) {
    SCOPED_BY(script_pins_free) script_pins pins = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list warnings = {0};
    warn_of_pins(&pins, asked->file->path, asked->tree->text, new_text, &warnings);
    return warnings.count > 0 ? diagnostic_as_line(warnings.items) : NULL;
}

json_t *answer_formatting(request *asked) {
    document *file = asked->file;
    const ets_diagnostic *obstacle = obstacle_in(asked);
    if (obstacle) {
        asked->warning = format_text(
            "This script is left as it is, because the game cannot load it. Line %zu: %s",
            source_line(&file->source, obstacle->span.start) + 1, obstacle->message);
        return NULL;
    }
    SCOPED text_buffer text = {0};
    if (!format_script(file->script, &file->language, &text)) {
        asked->warning = copy_text(CANNOT_KEEP_MEANING);
        return NULL;
    }
    json_t *edits = edits_between(&file->source, asked->tree->text, text.bytes);
    if (file->path && json_array_size(edits) > 0) {
        asked->warning = warning_of_pins(asked, text.bytes);
    }
    return edits;
}
