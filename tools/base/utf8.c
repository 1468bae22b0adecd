#include "tools/base/utf8.h"

enum { SPELT_OUT_WIDTH = sizeof "\\x00" - 1 };

size_t utf8_decode(const char *bytes, size_t length, uint32_t *character) {
    static const uint32_t smallest_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)bytes[0];
    size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    *character = lead;
    if (lead < 0xC2 || lead > 0xF4 || size > length) {
        return 1;
    }
    uint32_t decoded = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 1;
        }
        decoded = decoded << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = decoded >= 0xD800 && decoded <= 0xDFFF;
    if (decoded < smallest_of_size[size] || decoded > 0x10FFFF || is_surrogate) {
        return 1;
    }
    *character = decoded;
    return size;
}

static uint32_t take_folded(const char **text) {
    uint32_t character = 0;
    *text += utf8_decode(*text, strnlen(*text, 4), &character);
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool same_characters(const char *a, const char *b) {
    while (*a && *b) {
        if (take_folded(&a) != take_folded(&b)) {
            return false;
        }
    }
    return *a == *b;
}

static bool is_control(uint32_t character) {
    return (character < ' ' && character != '\t') || (character >= 0x7F && character <= 0x9F);
}

static const uint64_t EACH_BYTE = UINT64_C(0x0101010101010101);
static const uint64_t TOP_BITS = UINT64_C(0x8080808080808080);

size_t plain_length(const char *bytes, size_t length) {
    size_t at = 0;
    for (uint64_t eight; at + sizeof eight <= length; at += sizeof eight) {
        memcpy(&eight, bytes + at, sizeof eight);
        /* A byte below a blank, or above a tilde, gets its top bit set by one of these. */
        if ((eight | (eight - EACH_BYTE * ' ') | (eight + EACH_BYTE)) & TOP_BITS) {
            break;
        }
    }
    while (at < length && bytes[at] >= ' ' && bytes[at] <= '~') {
        at++;
    }
    return at;
}

bool is_ascii(const char *bytes, size_t length) {
    uint64_t seen = 0;
    size_t at = 0;
    for (uint64_t four[4]; at + sizeof four <= length; at += sizeof four) {
        memcpy(four, bytes + at, sizeof four);
        seen |= four[0] | four[1] | four[2] | four[3];
    }
    for (; at < length; at++) {
        seen |= (unsigned char)bytes[at];
    }
    return (seen & TOP_BITS) == 0;
}

static void add_characters(text_buffer *text, const char *bytes, size_t length, bool printable) {
    size_t copied = 0;
    for (size_t at = plain_length(bytes, length), size; at < length; at += size) {
        uint32_t character;
        size = utf8_decode(bytes + at, length - at, &character);
        bool spell_out = printable && is_control(character);
        if (spell_out || (size == 1 && character >= 0x80)) {
            text_add_bytes(text, bytes + copied, at - copied);
            copied = at + size;
            if (spell_out) {
                text_printf(text, "\\x%02x", (unsigned)character);
            } else {
                char pair[] = {(char)(0xC0 | character >> 6), (char)(0x80 | (character & 0x3F))};
                text_add_bytes(text, pair, sizeof pair);
            }
        }
    }
    text_add_bytes(text, length > 0 ? bytes + copied : "", length - copied);
}

void text_add_utf8(text_buffer *text, const char *bytes, size_t length) {
    add_characters(text, bytes, length, false);
}

void text_add_printable(text_buffer *text, const char *bytes, size_t length) {
    add_characters(text, bytes, length, true);
}

size_t printable_width(const char *bytes, size_t length) {
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character;
        at += utf8_decode(bytes + at, length - at, &character);
        width += is_control(character) ? SPELT_OUT_WIDTH : 1;
    }
    return width;
}
