#include "tools/base/utf8.h"
#include "tools/files/source.h"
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
        if (plain) {
            text_add_bytes(&uri, (const char *)&byte, 1);
        } else {
            text_printf(&uri, "%%%02X", byte);
        }
    }
    return json_pack("{ss}", "uri", uri.bytes);
}

/* SARIF counts characters, where a place counts bytes. A long line may have many findings, so the
 * count for each of its bytes is kept. */
static int column_after(sarif_log *log, const source_place *place, size_t bytes) {
    if (log->line != place->line || log->columns.count != place->source_length + 1 ||
        strcmp(log->file, place->file) != 0) {
        free(log->file);
        log->file = copy_text(place->file);
        log->line = place->line;
        log->columns.count = 0;
        int column = 1;
        while (log->columns.count < place->source_length) {
            uint32_t character = 0;
            size_t at = log->columns.count;
            size_t length = utf8_decode(place->source + at, place->source_length - at, &character);
            for (; length > 0; length--) {
                LIST_ADD(log->columns, column);
            }
            column += character != 0xFEFF;
        }
        LIST_ADD(log->columns, column);
    }
    return log->columns.items[bytes < place->source_length ? bytes : place->source_length];
}

static json_t *region_of(sarif_log *log, const source_place *place) {
    int line = place->line > 0 ? place->line : 1;
    if (!place->source || place->column == 0) {
        return json_pack("{si}", "startLine", line);
    }
    size_t start = (size_t)place->column - 1;
    return json_pack("{si si si}", "startLine", line, "startColumn",
                     column_after(log, place, start), "endColumn",
                     column_after(log, place, start + place->width));
}

static json_t *location_of(sarif_log *log, const source_place *place) {
    return json_pack("{s{so so}}", "physicalLocation", "artifactLocation", artifact_of(place->file),
                     "region", region_of(log, place));
}

/* A single brace would start a placeholder. */
static json_t *text_of(const char *words) {
    SCOPED text_buffer text = {0};
    text_add(&text, "");
    while (*words) {
        size_t length = strcspn(words, "{}");
        bool has_brace = words[length];
        text_add_bytes(&text, words, length + has_brace);
        text_add_bytes(&text, words + length, has_brace);
        words += length + has_brace;
    }
    return json_pack("{so}", "text", json_text(text.bytes));
}

static void add_note_and_fix(sarif_log *log, json_t *result, const diagnostic *found) {
    if (found->note) {
        json_t *related = location_of(log, &found->note_place);
        json_object_set_new(related, "message", text_of(found->note));
        json_put(result, "{s[o]}", "relatedLocations", related);
    }
    const source_place *fix = &found->fix_place;
    if (found->fix && (size_t)fix->column - 1 + fix->width <= fix->source_length) {
        json_put(result, "{s[{s[{so s[{so s{so}}]}]}]}", "fixes", "artifactChanges",
                 "artifactLocation", artifact_of(fix->file), "replacements", "deletedRegion",
                 region_of(log, fix), "insertedContent", "text", json_text(found->fix));
    }
}

/* A code host knows a package, but not the files in it. */
void sarif_add(sarif_log *log, const diagnostic *found) {
    const char *inside = NULL;
    SCOPED char *path = split_label(found->place.file, &inside);
    diagnostic named = *found;
    named.place.file = inside;
    SCOPED char *message = inside ? diagnostic_as_line(&named) : copy_text(found->message);
    json_t *result =
        json_pack("{ss ss so s[o]}", "ruleId", found->code, "level", severity_word(found->severity),
                  "message", text_of(message), "locations",
                  location_of(log, inside ? &(source_place){path} : &found->place));
    if (!inside) {
        add_note_and_fix(log, result, found);
    }
    text_add(&log->results, log->results.length > 0 ? "," : "");
    text_add_json(&log->results, result);
}

static json_t *list_rules(void) {
    json_t *rules = json_array();
    for (size_t i = 0; code_at(i); i++) {
        const ets_code_help *code = code_at(i);
        json_add(rules, "{ss so so so s{ss}}", "id", code->name, "shortDescription",
                 text_of(code->summary), "fullDescription", text_of(code->explanation), "help",
                 text_of(code->explanation), "defaultConfiguration", "level",
                 severity_word(code->severity));
    }
    return rules;
}

void sarif_write(const sarif_log *log, text_buffer *document) {
    json_t *notifications =
        JSON_EACH(failure, log->failures,
                  json_pack("{ss so}", "level", "error", "message", text_of(*failure)));
    json_t *program =
        json_pack("{ss ss so}", "name", "etscript", "version", ETS_VERSION, "rules", list_rules());
    json_t *frame = json_pack("{ss ss s[{s{so} ss s[{sb so}] s[]}]}", "$schema",
                              "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                              "runs", "tool", "driver", program, "columnKind", "unicodeCodePoints",
                              "invocations", "executionSuccessful", log->failures.count == 0,
                              "toolExecutionNotifications", notifications, "results");
    static const char closing[] = "]}]}"; /* from inside the empty list of results */
    text_add_json(document, frame);
    document->length -= strlen(closing);
    text_printf(document, "%s%s\n", log->results.bytes ? log->results.bytes : "", closing);
}

void sarif_free(sarif_log *log) {
    free(log->results.bytes);
    string_list_free(&log->failures);
    free(log->file);
    free(log->columns.items);
}
