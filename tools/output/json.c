#include "tools/output/json.h"

#include "tools/base/utf8.h"

json_t *json_text(const char *text) {
    return text ? json_bytes(text, strlen(text)) : json_null();
}

json_t *json_bytes(const char *bytes, size_t length) {
    SCOPED text_buffer valid = {0};
    text_add_utf8(&valid, bytes, length);
    json_t *string = json_stringn_nocheck(valid.bytes, valid.length);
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

void text_add_json(text_buffer *text, json_t *value) {
    size_t flags = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9);
    if (json_dump_callback(value, add_piece, text, flags) != 0) {
        out_of_memory();
    }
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
