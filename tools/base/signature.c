#include "tools/base/signature.h"
#include "tools/base/lines.h"

#include <sha1.h>

#define STAMP_OPENING "etscript made the lines above from the table"

typedef struct {
    char text[SHA1_DIGEST_STRING_LENGTH];
} checksum;

static checksum checksum_of(const char *bytes, size_t length) {
    SCOPED char *kept = allocate(length + 1, 1);
    size_t count = 0;
    for (size_t i = byte_order_mark_length(bytes, length); i < length; i++) {
        kept[count] = bytes[i];
        count += bytes[i] != '\r';
    }
    checksum sum;
    SHA1Data((const uint8_t *)kept, count, sum.text);
    return sum;
}

static char *signature_of(const char *bytes, size_t length) {
    return format_text("# etscript may replace this file until you edit it (%.8s).",
                       checksum_of(bytes, length).text);
}

void sign_whole_text(text_buffer *text) {
    SCOPED char *signature = signature_of(text->bytes, text->length);
    text_printf(text, "%s\n", signature);
}

bool is_signed_and_unedited(const text_buffer *text) {
    size_t end = text->length;
    while (end > 0 && (text->bytes[end - 1] == '\n' || text->bytes[end - 1] == '\r')) {
        end--;
    }
    size_t start = end;
    while (start > 0 && text->bytes[start - 1] != '\n') {
        start--;
    }
    SCOPED char *signature = signature_of(text->bytes, start);
    return end - start == strlen(signature) &&
           memcmp(text->bytes + start, signature, end - start) == 0;
}

static char *stamp_for(const char *bytes, size_t length, const char *mark) {
    return format_text("%s " STAMP_OPENING " (%.8s). Write your own below.", mark,
                       checksum_of(bytes, length).text);
}

void add_stamp(text_buffer *text, const char *mark) {
    SCOPED char *stamp = stamp_for(text->bytes, text->length, mark);
    text_printf(text, "%s\n", stamp);
}

found_stamp find_stamp(const text_buffer *text, const char *mark) {
    SCOPED char *opening = format_text("%s " STAMP_OPENING, mark);
    int number = 1;
    for (const char *line = text->bytes; line && *line; line = next_line(line), number++) {
        if (has_prefix(line + strspn(line, " \t"), opening)) {
            SCOPED char *expected = stamp_for(text->bytes, (size_t)(line - text->bytes), mark);
            size_t length = strlen(expected);
            bool is_intact = strncmp(line, expected, length) == 0 &&
                             strspn(line + length, " \t\r") == strcspn(line + length, "\n");
            return (found_stamp){number, is_intact, (size_t)(next_line(line) - text->bytes)};
        }
    }
    return (found_stamp){.own_start = text->length};
}
