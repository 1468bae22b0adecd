#include "vm/format/symbols.h"

#include <string.h>

bool ets_same_name(const char *a, const char *b) {
    for (; *a == *b || ets_lower(*a) == ets_lower(*b); a++, b++) {
        if (!*a) {
            return true;
        }
    }
    return false;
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
        while (*list && *list != ' ' && ets_lower(*list) == ets_lower(*rest)) {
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

/* FNV-1a, blind to the bit that tells upper case from lower. */
static uint32_t hash_of(const char *text) {
    uint32_t hash = 2166136261U;
    for (; *text; text++) {
        hash = (hash ^ ((unsigned char)*text | 0x20U)) * 16777619U;
    }
    return hash ^ (hash >> 15);
}

/* The bucket that holds the text, or the empty one where it belongs. */
static ets_symbol *bucket_of(const ets_symbols *symbols, const char *text, uint32_t hash) {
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

/* Moves the table to memory of its own, with room for `capacity` symbols, a power of two. */
static bool resize(ets_symbols *symbols, int capacity, ets_arena *arena) {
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

void ets_symbols_begin(ets_symbols *symbols, const ets_symbols *base, ets_arena *arena) {
#define WORD(id, text, receiver) text,
    static const char *const known_words[] = {ETS_KNOWN_WORDS(WORD)};
#undef WORD
    *symbols = base ? *base : (ets_symbols){.count = 1, .capacity = 256};
    if (resize(symbols, symbols->capacity, arena) && !base) {
        for (size_t i = 0; i < ETS_COUNT_OF(known_words); i++) {
            ets_symbols_add(symbols, known_words[i], arena);
        }
    }
}

ets_symbol ets_symbols_add(ets_symbols *symbols, const char *text, ets_arena *arena) {
    if (!*text || arena->failed ||
        (symbols->count == symbols->capacity && !resize(symbols, symbols->capacity * 2, arena))) {
        return ETS_NO_SYMBOL;
    }
    uint32_t hash = hash_of(text);
    ets_symbol *bucket = bucket_of(symbols, text, hash);
    if (!*bucket) {
        symbols->entries[symbols->count] = (ets_symbol_entry){text, hash};
        *bucket = symbols->count++;
    }
    return *bucket;
}

ets_symbol ets_symbols_find(const ets_symbols *symbols, const char *text) {
    if (!text || !*text) {
        return ETS_NO_SYMBOL;
    }
    ets_symbol symbol = *bucket_of(symbols, text, hash_of(text));
    return symbol ? symbol : ETS_NONE;
}

ets_receiver ets_receiver_of(ets_symbol word) {
#define WORD(id, text, receiver) [ETS_WORD_##id] = ETS_FOR_##receiver,
    static const uint8_t receivers[ETS_WORD_COUNT] = {ETS_KNOWN_WORDS(WORD)};
#undef WORD
    return word > ETS_NO_SYMBOL && word < ETS_WORD_COUNT ? receivers[word] : ETS_FOR_NOBODY;
}
