#include "vm/format/symbols.h"

#include <string.h>

bool ets_same_bytes_but_case(const char *a, const char *b) {
    for (size_t i = 0;; i++) {
        char byte = a[i];
        if (byte == b[i]) {
            if (!byte) {
                return true;
            }
        } else if (!ets_may_be_same_byte(byte, b[i]) || ets_lower(byte) != ets_lower(b[i])) {
            return false;
        }
    }
}

bool ets_name_begins(const char *text, const char *prefix) {
    while (*prefix && ets_lower(*text) == ets_lower(*prefix)) {
        text++;
        prefix++;
    }
    return !*prefix;
}

bool ets_name_contains(const char *text, const char *part) {
    for (; *text; text++) {
        if (ets_name_begins(text, part)) {
            return true;
        }
    }
    return false;
}

int ets_word_index(const char *list, const char *word) {
    for (int index = 0; *list; index++) {
        const char *rest = word;
        while (*list && *list != ' ' && (*list == *rest || ets_lower(*list) == ets_lower(*rest))) {
            list++;
            rest++;
        }
        if (!*rest && (!*list || *list == ' ')) {
            return index;
        }
        list += strcspn(list, " ");
        list += *list == ' ';
    }
    return ETS_NONE;
}

/* Mixes in the bytes at two places, blind to the bit that tells upper case from lower. */
static inline uint64_t mix(uint64_t hash, const char *first, const char *second) {
    uint32_t halves[2];
    memcpy(&halves[0], first, sizeof *halves);
    memcpy(&halves[1], second, sizeof *halves);
    hash ^= (uint64_t)halves[1] << 32 | halves[0] | UINT64_C(0x2020202020202020);
    return __builtin_bswap64(hash * UINT64_C(0x9E3779B97F4A7C15)); /* the top bits are the best */
}

/* It takes eight bytes at a time. The last eight may overlap those before. `text` is not empty. */
static inline uint32_t hash_of(const char *text) {
    size_t length = strlen(text);
    if (length < 4) {
        const char padded[4] = {text[0], text[1], text[length - 1]};
        return (uint32_t)mix(length, padded, padded);
    }
    uint64_t hash = length;
    const char *last = text + length - 4;
    for (; text + 4 < last; text += 8) {
        hash = mix(hash, text, text + 4);
    }
    return (uint32_t)mix(hash, text < last ? text : last, last);
}

/* The bucket that holds the text, or the empty one where it belongs. */
static inline ets_symbol *bucket_of(const ets_symbols *symbols, const char *text, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        ets_symbol *bucket = &symbols->buckets[at & symbols->bucket_mask];
        const ets_symbol_entry *entry = &symbols->entries[*bucket];
        /* A name is nearly always spelt the same way again, which strcmp tells much sooner. */
        if (!*bucket || (entry->hash == hash &&
                         (strcmp(entry->text, text) == 0 || ets_same_name(entry->text, text)))) {
            return bucket;
        }
    }
}

/* Moves the table to memory of its own, with room to spare. */
static bool resize(ets_symbols *symbols, int expected, ets_arena *arena) {
    int capacity = 256;
    while (capacity <= symbols->count || capacity < expected) {
        capacity *= 2;
    }
    ets_symbol_entry *entries = ets_arena_take(arena, capacity, sizeof *entries);
    ets_symbol *buckets = ets_arena_zeroed(arena, (size_t)capacity * 2, sizeof *buckets);
    if (!entries || !buckets) {
        return false;
    }
    uint32_t mask = (uint32_t)capacity * 2 - 1;
    entries[ETS_NO_SYMBOL] = (ets_symbol_entry){"", 0};
    for (ets_symbol symbol = 1; symbol < symbols->count; symbol++) {
        entries[symbol] = symbols->entries[symbol];
        uint32_t at = entries[symbol].hash;
        while (buckets[at & mask]) {
            at++;
        }
        buckets[at & mask] = symbol;
    }
    *symbols = (ets_symbols){entries, symbols->count, capacity, buckets, mask};
    return true;
}

ets_symbols ets_symbols_after(const ets_symbols *base) {
    ets_symbols symbols = *base;
    symbols.capacity = base->count; /* so that the first new symbol moves it */
    return symbols;
}

void ets_symbols_begin(ets_symbols *symbols, int expected, ets_arena *arena) {
#define WORD(id, text, receiver) text,
    static const char *const known_words[] = {ETS_KNOWN_WORDS(WORD)};
#undef WORD
    *symbols = (ets_symbols){.count = 1};
    if (resize(symbols, expected, arena)) {
        for (size_t i = 0; i < ETS_COUNT_OF(known_words); i++) {
            ets_symbols_add(symbols, known_words[i], arena);
        }
    }
}

static ets_symbol add_new(ets_symbols *symbols, ets_symbol *bucket, ets_symbol_entry entry,
                          ets_arena *arena) {
    if (symbols->count == symbols->capacity) {
        if (!resize(symbols, 0, arena)) {
            return ETS_NO_SYMBOL;
        }
        bucket = bucket_of(symbols, entry.text, entry.hash);
    }
    symbols->entries[symbols->count] = entry;
    return *bucket = symbols->count++;
}

ets_symbol ets_symbols_add(ets_symbols *symbols, const char *text, ets_arena *arena) {
    if (!*text || arena->failed) {
        return ETS_NO_SYMBOL;
    }
    uint32_t hash = hash_of(text);
    ets_symbol *bucket = bucket_of(symbols, text, hash);
    return *bucket ? *bucket : add_new(symbols, bucket, (ets_symbol_entry){text, hash}, arena);
}

ets_symbol ets_symbols_find(const ets_symbols *symbols, const char *text) {
    if (!text || !*text) {
        return ETS_NO_SYMBOL;
    }
    ets_symbol symbol = *bucket_of(symbols, text, hash_of(text));
    return symbol ? symbol : ETS_NONE;
}
