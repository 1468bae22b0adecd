/* The checker's findings as the protocol's diagnostics. */
#include "tools/editor/features.h"

static json_t *new_diagnostic(json_t *range, ets_severity severity, const char *code,
                              char *message) {
    static const int numbers[] = {[ETS_ERROR] = 1, [ETS_WARNING] = 2, [ETS_NOTE] = 3};
    return json_pack("{so si ss* ss so}", "range", range, "severity", numbers[severity], "code",
                     code, "source", "etscript", "message", json_taken(message));
}

/* What has no place in the script goes on its first line. */
static json_t *first_line(document *file) {
    return source_range(&file->source, source_line_span(&file->source, 0));
}

static void relate(json_t *sent, json_t *location, const char *message) {
    if (location) {
        json_put(sent, "{s[{so so}]}", "relatedInformation", "location", location, "message",
                 json_text(message));
    }
}

static json_t *diagnostic_in_map(const client_abilities *client, document *file,
                                 const ets_finding *finding) {
    const ets_diagnostic *found = &finding->diagnostic;
    json_t *sent = new_diagnostic(
        first_line(file), found->severity, found->code,
        format_text("%s:%d: %s", document_map_name(file), finding->map_line, found->message));
    if (client->related_places) {
        relate(sent, document_map_location(file, finding->map_line), "the entity");
    }
    return sent;
}

json_t *diagnostic_of(const client_abilities *client, document *file, const ets_finding *finding) {
    if (finding->map_line > 0) {
        return diagnostic_in_map(client, file, finding);
    }
    const ets_diagnostic *found = &finding->diagnostic;
    size_t note_line = source_line(&file->source, found->note_span.start);
    bool elsewhere = found->note && note_line != source_line(&file->source, found->span.start);
    /* The note goes in the message too, since many editors take a related place and hide it. */
    char *message =
        elsewhere     ? format_text("%s\nline %zu: %s", found->message, note_line + 1, found->note)
        : found->note ? format_text("%s\n%s", found->message, found->note)
                      : copy_text(found->message);
    json_t *sent = new_diagnostic(source_range(&file->source, found->span), found->severity,
                                  found->code, message);
    if (elsewhere && client->related_places) {
        relate(sent, document_location(file, found->note_span), found->note);
    }
    return sent;
}

static json_t *diagnostic_in_asset(document *file, const diagnostic *found) {
    const char *name = path_basename(found->place.file);
    return new_diagnostic(first_line(file), found->severity, found->code,
                          found->place.line > 0
                              ? format_text("%s:%d: %s", name, found->place.line, found->message)
                              : format_text("%s: %s", name, found->message));
}

static void add_remark(json_t *list, document *file, ets_severity severity, char *message) {
    json_array_append_new(list, new_diagnostic(first_line(file), severity, NULL, message));
}

/* The word at its column; or else the first name in its message, if the line has that. */
static ets_span span_in_log(source *text, const diagnostic *found) {
    ets_span line =
        source_span_of_line(text, found->place.line > 0 ? (size_t)found->place.line - 1 : 0);
    SCOPED char *written = copy_bytes(text->text.bytes + line.start, line.end - line.start);
    size_t column = (size_t)found->place.column;
    const char *start = column > 0 && column <= strlen(written) ? written + column - 1 : NULL;
    size_t length = start ? strcspn(start, " \t") : 0;
    const char *quote = found->place.line > 0 && column == 0 ? strchr(found->message, '`') : NULL;
    if (quote) {
        SCOPED char *name = copy_bytes(quote + 1, strcspn(quote + 1, "`"));
        start = strstr(written, name);
        length = strlen(name);
    }
    uint32_t offset = line.start + (start ? (uint32_t)(start - written) : 0);
    return start && length > 0 ? (ets_span){offset, offset + (uint32_t)length} : line;
}

static json_t *diagnostic_in_log(source *text, const diagnostic *found) {
    return new_diagnostic(source_range(text, span_in_log(text, found)), found->severity,
                          found->code, copy_text(found->message));
}

json_t *list_diagnostics(const client_abilities *client, document *file) {
    if (file->log) {
        const diagnostic_list *all = &file->log->problems;
        size_t count =
            all->count < MAX_PUBLISHED_DIAGNOSTICS ? all->count : MAX_PUBLISHED_DIAGNOSTICS;
        return JSON_RANGE(i, count, diagnostic_in_log(&file->source, &all->items[i]));
    }
    json_t *list = json_array();
    if (file->map_errors.count > 0) {
        SCOPED char *cause = diagnostic_as_line(file->map_errors.items);
        add_remark(list, file, ETS_WARNING,
                   format_text("this script is checked without its map: %s", cause));
    }
    const ets_findings *findings = file->findings;
    if (!findings) {
        add_remark(
            list, file, ETS_WARNING,
            format_text("this script cannot be checked: %s",
                        (file->script ? explain_status : explain_compile_status)(file->status)));
        return list;
    }
    int room = MAX_PUBLISHED_DIAGNOSTICS;
    FOR_EACH (each, file->assets.problems) {
        json_array_append_new(list, diagnostic_in_asset(file, each));
    }
    for (ets_severity severity = ETS_ERROR; severity <= ETS_NOTE; severity++) {
        for (int i = 0; i < findings->count && room > 0; i++) {
            if (findings->items[i].diagnostic.severity == severity) {
                json_array_append_new(list, diagnostic_of(client, file, &findings->items[i]));
                room--;
            }
        }
    }
    if (findings->count > MAX_PUBLISHED_DIAGNOSTICS) {
        add_remark(list, file, ETS_NOTE,
                   format_text("only the %d most serious of %d problems are shown",
                               MAX_PUBLISHED_DIAGNOSTICS, findings->count));
    }
    return list;
}
