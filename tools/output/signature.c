#include "tools/output/signature.h"

#include <sha1.h>

/* Git and editors change line ends by themselves, so carriage returns do not count. */
static char *signature_of(const char *bytes, size_t length) {
    SCOPED char *kept = allocate(length + 1, 1);
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        kept[count] = bytes[i];
        count += bytes[i] != '\r';
    }
    char digest[SHA1_DIGEST_STRING_LENGTH];
    return format_text("# etscript may replace this file until you edit it (%.8s).",
                       SHA1Data((const uint8_t *)kept, count, digest));
}

void sign_event_log(text_buffer *log) {
    SCOPED char *signature = signature_of(log->bytes, log->length);
    text_printf(log, "%s\n", signature);
}

bool is_unedited_log(const text_buffer *text) {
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
