#include "tools/base/utf8.h"
#include "tools/editor/server.h"

#define LENGTH_FIELD "Content-Length:"

void inbox_add(inbox *box, const char *bytes, size_t length) {
    if (box->taken > 0) {
        box->pending.length -= box->taken;
        memmove(box->pending.bytes, box->pending.bytes + box->taken, box->pending.length + 1);
        box->taken = 0;
    }
    text_add_bytes(&box->pending, bytes, length);
}

/* The size of the header with its empty line, or 0 if that is not among the bytes. */
static size_t read_header(const char *bytes, size_t available, long long *length) {
    const char *end = bytes + (available < MAX_HEADER_BYTES ? available : MAX_HEADER_BYTES);
    for (const char *line = bytes, *feed; (feed = memchr(line, '\n', (size_t)(end - line)));
         line = feed + 1) {
        if (line > bytes && feed - line == (*line == '\r')) {
            return (size_t)(feed + 1 - bytes);
        }
        if (has_prefix(line, LENGTH_FIELD)) {
            const char *digits = line + strlen(LENGTH_FIELD);
            digits += strspn(digits, " \t");
            *length = *digits >= '0' && *digits <= '9' ? strtoll(digits, NULL, 10) : -1;
        }
    }
    return 0;
}

/* Whether `at` is an escape such as \uD83D, with one of these digits after the D. */
static bool is_surrogate(const char *at, const char *digits) {
    return has_prefix(at, "\\ud") && at[3] && strchr(digits, at[3]) && at[4] && at[5];
}

/* An editor can hold half of a surrogate pair, which Jansson refuses. To lose the edit would put
 * our copy of the text out of step, so the half becomes U+FFFD, which is as wide. */
static void replace_lone_surrogates(char *json) {
    for (char *at = json; (at = strchr(at, '\\')) && at[1]; at += 2) {
        if (is_surrogate(at, "89abAB") && is_surrogate(at + 6, "cdefCDEF")) {
            at += 6;
        } else if (is_surrogate(at, "89abcdefABCDEF")) {
            memset(at + 2, 'F', 3);
            at[5] = 'D';
        }
    }
}

static json_t *parse(const char *bytes, size_t length) {
    SCOPED text_buffer valid = {0};
    text_add_utf8(&valid, bytes, length);
    replace_lone_surrogates(valid.bytes);
    return json_loadb(valid.bytes, valid.length, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
}

bool inbox_take(inbox *box, json_t **message, diagnostic_list *errors) {
    const char *next = box->pending.bytes + box->taken;
    size_t available = box->pending.length - box->taken;
    long long length = -1;
    size_t header = read_header(next, available, &length);
    if (header == 0 && available < MAX_HEADER_BYTES) {
        return false;
    }
    if (header == 0 || length < 0) {
        return fail(
            errors,
            "a message has no Content-Length header; this command is for an editor to start");
    }
    if (length > (long long)MAX_MESSAGE_BYTES) {
        return fail(errors, "a message from the editor is too large; the limit is %d MB",
                    (int)(MAX_MESSAGE_BYTES / MEGABYTES(1)));
    }
    if (available - header < (size_t)length) {
        return false;
    }
    *message = parse(next + header, (size_t)length);
    box->taken += header + (size_t)length;
    return true;
}

void add_framed_bytes(text_buffer *output, const text_buffer *body) {
    text_printf(output, LENGTH_FIELD " %zu\r\n\r\n", body->length);
    text_add_bytes(output, body->bytes ? body->bytes : "", body->length);
}

void add_framed(text_buffer *output, json_t *message) {
    SCOPED text_buffer body = {0};
    text_add_json(&body, message);
    add_framed_bytes(output, &body);
}
