#include "tools/editor/probe.h"

static bool is_blank(char byte) {
    return (signed char)byte <= ' ';
}

/* Where the token or comment at `at` ends, if that is on its line. An open quote counts as running
 * to the end of the line, since it is being typed. */
static uint32_t end_of_token(const char *text, uint32_t at, uint32_t line_end) {
    const char *closer = text[at] == '"' ? "\"" : has_prefix(text + at, "/*") ? "*/" : NULL;
    if (closer) {
        at += (uint32_t)strlen(closer);
        while (at < line_end && !has_prefix(text + at, closer)) {
            at++;
        }
        return at < line_end ? at + (uint32_t)strlen(closer) : line_end;
    }
    while (at < line_end && !is_blank(text[at])) {
        at++;
    }
    return at;
}

static bool find_typed(probe *found, source *text, uint32_t cursor) {
    const char *bytes = text->text.bytes;
    ets_span line = source_line_span(text, cursor);
    found->typed = (ets_span){cursor, cursor};
    for (uint32_t at = line.start; at < cursor;) {
        uint32_t end = is_blank(bytes[at]) ? at + 1 : end_of_token(bytes, at, line.end);
        if (end >= cursor && !is_blank(bytes[at])) {
            found->quoted = bytes[at] == '"';
            bool closed = found->quoted && end > at + 1 && bytes[end - 1] == '"';
            found->typed = (ets_span){at, closed ? end : cursor};
            return !strchr("{}", bytes[at]) && !has_prefix(bytes + at, "//") &&
                   !has_prefix(bytes + at, "/*") && !(closed && end == cursor);
        }
        at = end;
    }
    return true;
}

static bool lacks_brace(const char *rest) {
    return strchr("\r\n", rest[strspn(rest, " \t")]) && rest[strspn(rest, " \t\r\n")] != '{';
}

static void try_stand_in(probe *found, const document *file, const char *stand_in) {
    const text_buffer *text = &file->source.text;
    SCOPED text_buffer copy = {0};
    text_add_bytes(&copy, text->bytes, found->typed.start);
    text_add(&copy, stand_in);
    text_add_bytes(&copy, text->bytes + found->typed.end, text->length - found->typed.end);
    ets_script_free(found->script);
    found->place = ets_compile(copy.bytes, copy.length, &file->language, &found->script) == ETS_OK
                       ? place_at(ets_script_tree(found->script), found->typed.start + 1)
                       : (tree_place){AT_NOTHING};
}

bool probe_at(probe *found, document *file, size_t cursor) {
    *found = (probe){0};
    if (!find_typed(found, &file->source, (uint32_t)cursor)) {
        return false;
    }
    try_stand_in(found, file, STAND_IN " ");
    /* Without braces of its own, a new block or handler would swallow the next, or be lost. */
    found->needs_braces = found->place.kind != AT_ACTION && found->place.kind != AT_ARGUMENT &&
                          lacks_brace(file->source.text.bytes + found->typed.end);
    if (found->needs_braces) {
        try_stand_in(found, file, STAND_IN "\n{\n}");
    }
    /* A word that begins earlier is a quoted text of several lines. */
    if (found->place.kind == AT_NOTHING || (found->place.kind != AT_EVENT_PARAMETER &&
                                            found->place.span.start != found->typed.start)) {
        ets_script_free(found->script);
        return false;
    }
    return true;
}
