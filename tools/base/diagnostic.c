#include "tools/base/diagnostic.h"

#include "tools/base/lines.h"

source_place place_in_script(const char *file, const ets_script *script, ets_span span) {
    ets_position position = ets_script_position(script, span.start);
    return (source_place){
        .file = file,
        .line = position.line,
        .column = position.column,
        .source = ets_script_tree(script)->text + position.line_span.start,
        .source_length = position.line_span.end - position.line_span.start,
        .width = span.end - span.start,
    };
}

static const char *end_of_line(const char *at, const char *end) {
    while (at < end && *at != '\n' && *at != '\r') {
        at++;
    }
    return at;
}

source_place place_in_text(const char *file, const char *text, size_t length, int line,
                           int column) {
    const char *end = text + length;
    const char *at = text + byte_order_mark_length(text, length);
    for (int number = 1; number < line && at < end; number++) {
        at = end_of_line(at, end);
        at += end - at >= 2 && at[0] == '\r' && at[1] == '\n' ? 2 : at < end;
    }
    source_place place = {file, line, column, at, (size_t)(end_of_line(at, end) - at), 0};
    for (size_t i = (size_t)column - 1; i < place.source_length && at[i] != ' ' && at[i] != '\t';
         i++) {
        place.width++;
    }
    return place;
}

diagnostic locate_diagnostic(const char *file, const ets_script *script,
                             const ets_diagnostic *found) {
    diagnostic message = {
        .severity = found->severity,
        .code = found->code,
        .message = found->message,
        .place = place_in_script(file, script, found->span),
        .note = found->note,
        .fix = found->fix,
    };
    if (message.note) {
        message.note_place = place_in_script(file, script, found->note_span);
    }
    if (message.fix) {
        message.fix_place = place_in_script(file, script, found->fix_span);
    }
    return message;
}

const char *severity_word(ets_severity severity) {
    return severity == ETS_ERROR ? "error" : severity == ETS_WARNING ? "warning" : "note";
}

char *diagnostic_as_line(const diagnostic *found) {
    const source_place *at = &found->place;
    return at->line > 0 ? format_text("%s:%d: %s", at->file, at->line, found->message)
           : at->file   ? format_text("%s: %s", at->file, found->message)
                        : copy_text(found->message);
}

/* ---- Lists ---------------------------------------------------------------------------------- */

static const char *keep(diagnostic_list *list, const char *text, size_t length) {
    return text ? string_list_keep(&list->strings, copy_bytes(text, length)) : NULL;
}

void diagnostics_add(diagnostic_list *list, const diagnostic *added) {
    if (!list) {
        return;
    }
    source_place at = added->place;
    at.file = at.file || !added->code ? at.file : "command line";
    SCOPED char *key = at.file ? format_text("%s\n%d\n%s", at.file, at.line, added->message) : NULL;
    if (key && !pool_add_new(&list->known, key)) {
        return;
    }
    at.file = keep(list, at.file, at.file ? strlen(at.file) : 0);
    at.source = keep(list, at.source, at.source_length);
    const char *message = keep(list, added->message, strlen(added->message));
    LIST_ADD(*list, (diagnostic){added->severity, added->code, message, at});
}

void diagnostics_add_all(diagnostic_list *list, const diagnostic_list *more) {
    FOR_EACH (each, *more) {
        diagnostics_add(list, each);
    }
}

void problem_add(diagnostic_list *list, ets_severity severity, const char *code, source_place at,
                 const char *format, ...) {
    SCOPED text_buffer message = {0};
    TEXT_ADD_FORMATTED(&message, format);
    diagnostics_add(list, &(diagnostic){severity, code, message.bytes, at});
}

bool fail(diagnostic_list *errors, const char *format, ...) {
    SCOPED text_buffer message = {0};
    TEXT_ADD_FORMATTED(&message, format);
    return fail_at(errors, NULL, 0, "%s", message.bytes);
}

bool fail_at(diagnostic_list *errors, const char *file, int line, const char *format, ...) {
    SCOPED text_buffer message = {0};
    TEXT_ADD_FORMATTED(&message, format);
    diagnostics_add(errors, &(diagnostic){ETS_ERROR, NULL, message.bytes, {file, line}});
    return false;
}

void diagnostics_give_code(diagnostic_list *list, const char *code) {
    for (size_t i = 0; list && i < list->count; i++) {
        list->items[i].code = list->items[i].code ? list->items[i].code : code;
    }
}

void diagnostics_soften(diagnostic_list *list) {
    FOR_EACH (each, *list) {
        each->severity = each->severity == ETS_NOTE ? ETS_NOTE : ETS_WARNING;
    }
}

void diagnostics_free(diagnostic_list *list) {
    free(list->items);
    string_list_free(&list->strings);
    pool_free(&list->known);
    *list = (diagnostic_list){0};
}
