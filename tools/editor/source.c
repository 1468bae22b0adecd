#include "tools/editor/source.h"

#include "tools/base/utf8.h"

/* The last mark that is at or before both `offset` and `units`. */
static const wide_mark *last_mark(const source *text, size_t offset, size_t units) {
    size_t found = 0;
    for (size_t past = text->marks.count; past - found > 1;) {
        size_t middle = found + (past - found) / 2;
        const wide_mark *mark = &text->marks.items[middle];
        if (mark->offset <= offset && mark->units <= units) {
            found = middle;
        } else {
            past = middle;
        }
    }
    return &text->marks.items[found];
}

static size_t units_before(const source *text, size_t offset) {
    const wide_mark *mark = last_mark(text, offset, SIZE_MAX);
    return mark->units + (offset - mark->offset);
}

/* Indexes to the end of `line`, or of the text. */
static void index_through(source *text, size_t line) {
    const char *bytes = text->text.bytes;
    size_t at = text->indexed;
    while (at < text->text.length && text->line_starts.count - 1 <= line) {
        unsigned char byte = (unsigned char)bytes[at];
        if (byte >= 0x80) {
            const wide_mark *last = &text->marks.items[text->marks.count - 1];
            size_t units = last->units + (at - last->offset);
            uint32_t character;
            at += utf8_decode(bytes + at, text->text.length - at, &character);
            LIST_ADD(text->marks, (wide_mark){at, units + (character > 0xFFFF ? 2 : 1)});
            continue;
        }
        at++;
        if (byte == '\n' || (byte == '\r' && bytes[at] != '\n')) {
            LIST_ADD(text->line_starts, at);
        }
    }
    text->indexed = at;
}

static size_t indexed_line_of(const source *text, size_t offset) {
    size_t line = 0;
    for (size_t past = text->line_starts.count; past - line > 1;) {
        size_t middle = line + (past - line) / 2;
        if (text->line_starts.items[middle] <= offset) {
            line = middle;
        } else {
            past = middle;
        }
    }
    return line;
}

static size_t end_of_line(const source *text, size_t line) {
    if (line + 1 == text->line_starts.count) {
        return text->text.length;
    }
    size_t end = text->line_starts.items[line + 1] - 1;
    return end - (end > 0 && memcmp(text->text.bytes + end - 1, "\r\n", 2) == 0);
}

static size_t count_in(const json_t *position, const char *key) {
    json_int_t count = json_integer_value(json_object_get(position, key));
    return count < 0 ? 0 : count > INT32_MAX ? INT32_MAX : (size_t)count;
}

size_t source_offset(source *text, const json_t *position) {
    size_t line = count_in(position, "line");
    index_through(text, line);
    if (line >= text->line_starts.count) {
        return text->text.length;
    }
    size_t units =
        units_before(text, text->line_starts.items[line]) + count_in(position, "character");
    const wide_mark *mark = last_mark(text, SIZE_MAX, units);
    size_t offset = mark->offset + (units - mark->units);
    size_t end = end_of_line(text, line);
    /* A position between the halves of a surrogate pair stands for the character's start. */
    while (offset < end && (text->text.bytes[offset] & 0xC0) == 0x80) {
        offset--;
    }
    return offset < end ? offset : end;
}

/* The line before goes too, as a change may join its CR to an LF. */
static void forget_index_from(source *text, size_t offset) {
    size_t line = indexed_line_of(text, offset > 0 ? offset - 1 : 0);
    text->line_starts.count = line + 1;
    text->indexed = text->line_starts.items[line];
    text->marks.count = (size_t)(last_mark(text, text->indexed, SIZE_MAX) - text->marks.items) + 1;
}

void source_change(source *text, const json_t *range, const char *bytes, size_t length) {
    text_buffer *buffer = &text->text;
    if (!buffer->bytes) {
        text_add(buffer, "");
        LIST_ADD(text->line_starts, 0);
        LIST_ADD(text->marks, (wide_mark){0});
    }
    size_t start = range ? source_offset(text, json_object_get(range, "start")) : 0;
    size_t end = range ? source_offset(text, json_object_get(range, "end")) : buffer->length;
    end = end < start ? start : end;
    forget_index_from(text, start);
    size_t rest = buffer->length - end;
    buffer->length = start + length + rest;
    buffer->bytes = reserve(buffer->bytes, &buffer->capacity, buffer->length + 1, 1);
    memmove(buffer->bytes + start + length, buffer->bytes + end, rest + 1);
    memcpy(buffer->bytes + start, bytes, length);
}

void source_free(source *text) {
    free(text->text.bytes);
    free(text->line_starts.items);
    free(text->marks.items);
}

size_t source_line(source *text, size_t offset) {
    index_through(text, SIZE_MAX);
    return indexed_line_of(text, offset);
}

ets_span source_line_span(source *text, size_t offset) {
    return source_span_of_line(text, source_line(text, offset));
}

ets_span source_span_of_line(source *text, size_t line) {
    index_through(text, SIZE_MAX);
    line = line < text->line_starts.count ? line : text->line_starts.count - 1;
    return (ets_span){(uint32_t)text->line_starts.items[line], (uint32_t)end_of_line(text, line)};
}

ets_span source_indentation(source *text, size_t offset) {
    uint32_t start = source_line_span(text, offset).start;
    return (ets_span){start, start + (uint32_t)strspn(text->text.bytes + start, " \t")};
}

static json_t *new_position(size_t line, size_t units) {
    return json_pack("{sI sI}", "line", (json_int_t)line, "character", (json_int_t)units);
}

static json_t *position_of(source *text, size_t offset) {
    size_t line = source_line(text, offset);
    size_t end = end_of_line(text, line);
    return new_position(line, units_before(text, offset < end ? offset : end) -
                                  units_before(text, text->line_starts.items[line]));
}

json_t *source_range(source *text, ets_span span) {
    return json_pack("{so so}", "start", position_of(text, span.start), "end",
                     position_of(text, span.end));
}

json_t *range_at_line(int line) {
    return json_pack("{so so}", "start", new_position(line, 0), "end", new_position(line, 0));
}

json_t *source_edit(source *text, ets_span span, const char *replacement) {
    bool crlf = text->text.bytes[source_line_span(text, 0).end] == '\r';
    SCOPED text_buffer written = {0};
    for (const char *at = replacement; *at; at++) {
        text_add(&written,
                 crlf && *at == '\n' && (at == replacement || at[-1] != '\r') ? "\r" : "");
        text_add_bytes(&written, at, 1);
    }
    return json_pack("{so so}", "range", source_range(text, span), "newText",
                     json_bytes(written.bytes, written.length));
}
