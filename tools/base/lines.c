#include "tools/base/lines.h"

size_t byte_order_mark_length(const char *bytes, size_t length) {
    return length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool is_utf16(const char *bytes, size_t length) {
    if (length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)) {
        return true;
    }
    return length >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] &&
           !bytes[0] != !bytes[1];
}

bool fail_as_utf16(diagnostic_list *errors, const char *name) {
    return fail_at(errors, name, 1,
                   "this file is saved as UTF-16 (\"Unicode\" in Notepad); save it again "
                   "with the encoding UTF-8 or ANSI");
}

static const char *find_byte(const line_reader *reader, char byte) {
    const char *found = memchr(reader->next, byte, (size_t)(reader->end - reader->next));
    return found ? found : reader->end;
}

bool lines_open(line_reader *reader, const char *name, const char *bytes, size_t length,
                diagnostic_list *errors) {
    *reader = (line_reader){0};
    if (length == 0) {
        return true;
    }
    if (is_utf16(bytes, length)) {
        return fail_as_utf16(errors, name);
    }
    const char *nul = memchr(bytes, '\0', length);
    if (nul) {
        int line = 1;
        for (const char *at = bytes; at < nul; at++) {
            line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        }
        return fail_at(errors, name, line, "this is not a text file: it has a NUL byte");
    }
    reader->next = bytes + byte_order_mark_length(bytes, length);
    reader->end = bytes + length;
    return true;
}

const char *lines_next_in_place(line_reader *reader, size_t *length) {
    if (reader->next == reader->end) {
        return NULL;
    }
    /* The next of each kind of line end is remembered, as a file may have none of one. */
    if (reader->number == 0 || reader->line_feed < reader->next) {
        reader->line_feed = find_byte(reader, '\n');
    }
    if (reader->number == 0 || reader->carriage_return < reader->next) {
        reader->carriage_return = find_byte(reader, '\r');
    }
    const char *at =
        reader->line_feed < reader->carriage_return ? reader->line_feed : reader->carriage_return;
    const char *line = reader->next;
    *length = (size_t)(at - line);
    if (reader->end - at >= 2 && at[0] == '\r' && at[1] == '\n') {
        at++;
    }
    reader->next = at < reader->end ? at + 1 : at;
    reader->number++;
    return line;
}

char *lines_next(line_reader *reader) {
    size_t length = 0;
    const char *line = lines_next_in_place(reader, &length);
    if (!line) {
        return NULL;
    }
    text_add_bytes(text_clear(&reader->line), line, length);
    return reader->line.bytes;
}

void lines_close(line_reader *reader) {
    free(reader->line.bytes);
    *reader = (line_reader){0};
}

const char *line_end_of(const char *text) {
    ptrdiff_t crlf_lead = 0;
    for (const char *at = text; (at = strchr(at, '\n')); at++) {
        crlf_lead += at > text && at[-1] == '\r' ? 1 : -1;
    }
    return crlf_lead > 0 ? "\r\n" : "\n";
}
