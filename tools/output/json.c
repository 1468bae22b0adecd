#include "tools/output/json.h"

#include "tools/base/utf8.h"

json_t *json_text(const char *text) {
    return text ? json_bytes(text, strlen(text)) : json_null();
}

json_t *json_bytes(const char *bytes, size_t length) {
    SCOPED text_buffer valid = {0};
    if (length == 0 || !is_ascii(bytes, length)) {
        text_add_utf8(&valid, bytes, length);
        bytes = valid.bytes;
        length = valid.length;
    }
    json_t *string = json_stringn_nocheck(bytes, length);
    if (!string) {
        out_of_memory();
    }
    return string;
}

/* Jansson escapes every control character but DEL. */
static int add_piece(const char *piece, size_t length, void *text) {
    for (const char *del; (del = memchr(piece, 0x7F, length));) {
        text_add_bytes(text, piece, (size_t)(del - piece));
        text_add(text, "\\u007F");
        length -= (size_t)(del + 1 - piece);
        piece = del + 1;
    }
    text_add_bytes(text, piece, length);
    return 0;
}

static void add_by_jansson(text_buffer *text, const json_t *value) {
    size_t flags = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9);
    if (json_dump_callback(value, add_piece, text, flags) != 0) {
        out_of_memory();
    }
}

static inline void add_mark(text_buffer *text, char mark) {
    text->bytes = reserve(text->bytes, &text->capacity, text->length + 2, 1);
    text->bytes[text->length++] = mark;
    text->bytes[text->length] = '\0';
}

static void add_string(text_buffer *text, const char *bytes, size_t length) {
    text->bytes = reserve(text->bytes, &text->capacity, text->length + length + sizeof "\"\"", 1);
    char *out = text->bytes + text->length;
    size_t at = 0;
    for (char byte; (byte = bytes[at]) >= ' ' && byte <= '~' && byte != '"' && byte != '\\';) {
        out[++at] = byte;
    }
    if (at == length) {
        out[0] = out[length + 1] = '"';
        out[length + 2] = '\0';
        text->length += length + 2;
        return;
    }
    json_t *string = json_stringn_nocheck(bytes, length);
    add_by_jansson(text, string);
    json_decref(string);
}

/* Jansson's own writer is slow, as it looks for cycles and calls printf for each number. It is left
 * with what needs care: escapes and reals. */
static void add_value(text_buffer *text, json_t *value) {
    if (json_is_object(value)) {
        add_mark(text, '{');
        for (void *each = json_object_iter(value); each;) {
            const char *key = json_object_iter_key(each);
            add_string(text, key, strlen(key));
            add_mark(text, ':');
            add_value(text, json_object_iter_value(each));
            if ((each = json_object_iter_next(value, each))) {
                add_mark(text, ',');
            }
        }
        add_mark(text, '}');
    } else if (json_is_array(value)) {
        add_mark(text, '[');
        for (size_t i = 0, count = json_array_size(value); i < count; i++) {
            if (i > 0) {
                add_mark(text, ',');
            }
            add_value(text, json_array_get(value, i));
        }
        add_mark(text, ']');
    } else if (json_is_string(value)) {
        add_string(text, json_string_value(value), json_string_length(value));
    } else if (json_is_integer(value)) {
        text_add_number(text, json_integer_value(value));
    } else {
        add_by_jansson(text, value);
    }
}

void text_add_json(text_buffer *text, json_t *value) {
    enum { USUAL_BYTES = 240 };
    text->bytes = reserve(text->bytes, &text->capacity, text->length + USUAL_BYTES, 1);
    add_value(text, value);
    json_decref(value);
}

json_t *json_taken(char *text) {
    SCOPED char *taken = text;
    return json_text(taken);
}

json_t *record_of(const char *type, json_t *keys) {
    json_t *record = json_pack("{ss}", "type", type);
    json_object_update_new(record, keys);
    return record;
}
