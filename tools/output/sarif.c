#include "tools/base/utf8.h"
#include "tools/output/forms.h"
#include "tools/output/reference.h"

#include <ctype.h>

static json_t *artifact_of(const char *file) {
    SCOPED text_buffer uri = {0};
    bool has_drive = path_is_absolute(file) && file[1] == ':';
    text_add(&uri, has_drive ? "file:///" : path_is_absolute(file) ? "file://" : "");
    for (const char *at = file + (strncmp(file, "./", 2) == 0 ? 2 : 0); *at; at++) {
        unsigned char byte = *at == '\\' ? '/' : (unsigned char)*at;
        bool plain =
            (byte < 128 && isalnum(byte)) || strchr("/-._~", byte) || (has_drive && at == file + 1);
        text_printf(&uri, plain ? "%c" : "%%%02X", byte);
    }
    return json_pack("{ss}", "uri", uri.bytes);
}

/* SARIF counts characters, where a place counts bytes. */
static int column_after(const source_place *place, size_t bytes) {
    bytes = bytes < place->source_length ? bytes : place->source_length;
    int column = 1;
    uint32_t character = 0;
    for (size_t at = 0; at < bytes; column += character != 0xFEFF) {
        at += utf8_decode(place->source + at, bytes - at, &character);
    }
    return column;
}

static json_t *region_of(const source_place *place) {
    int line = place->line > 0 ? place->line : 1;
    if (!place->source || place->column == 0) {
        return json_pack("{si}", "startLine", line);
    }
    size_t start = (size_t)place->column - 1;
    return json_pack("{si si si}", "startLine", line, "startColumn", column_after(place, start),
                     "endColumn", column_after(place, start + place->width));
}

static json_t *location_of(const source_place *place) {
    return json_pack("{s{so so}}", "physicalLocation", "artifactLocation", artifact_of(place->file),
                     "region", region_of(place));
}

static json_t *text_of(const char *text) {
    return json_pack("{so}", "text", json_text(text));
}

json_t *sarif_result(const diagnostic *message) {
    json_t *result = json_pack(
        "{ss ss so s[o]}", "ruleId", message->code, "level", severity_word(message->severity),
        "message", text_of(message->message), "locations", location_of(&message->place));
    if (message->note) {
        json_t *related = location_of(&message->note_place);
        json_object_set_new(related, "message", text_of(message->note));
        json_put(result, "{s[o]}", "relatedLocations", related);
    }
    const source_place *fix = &message->fix_place;
    if (message->fix && (size_t)fix->column - 1 + fix->width <= fix->source_length) {
        json_put(result, "{s[{s[{so s[{so so}]}]}]}", "fixes", "artifactChanges",
                 "artifactLocation", artifact_of(fix->file), "replacements", "deletedRegion",
                 region_of(fix), "insertedContent", text_of(message->fix));
    }
    return result;
}

static json_t *list_rules(void) {
    json_t *rules = json_array();
    for (size_t i = 0; code_at(i); i++) {
        const ets_code_help *code = code_at(i);
        json_add(rules, "{ss so so s{ss}}", "id", code->name, "shortDescription",
                 text_of(code->summary), "fullDescription", text_of(code->explanation),
                 "defaultConfiguration", "level", severity_word(code->severity));
    }
    return rules;
}

json_t *sarif_log(json_t *results, json_t *failures) {
    json_t *notifications = JSON_RANGE(
        i, json_array_size(failures),
        json_pack("{ss s{sO}}", "level", "error", "message", "text", json_array_get(failures, i)));
    json_t *program =
        json_pack("{ss ss so}", "name", "etscript", "version", ETS_VERSION, "rules", list_rules());
    return json_pack("{ss ss s[{s{so} ss s[{sb so}] sO}]}", "$schema",
                     "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                     "tool", "driver", program, "columnKind", "unicodeCodePoints", "invocations",
                     "executionSuccessful", json_array_size(failures) == 0,
                     "toolExecutionNotifications", notifications, "results", results);
}
