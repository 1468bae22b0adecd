/* Names as small numbers, so that the VM never compares text. Case is ignored, as in the game. */
#ifndef VM_FORMAT_SYMBOLS_H
#define VM_FORMAT_SYMBOLS_H

#include "vm/format/arena.h"

typedef int32_t ets_symbol;

/* Whom the game itself sends a word to, as `trigger WORD`. */
typedef enum { ETS_FOR_NOBODY, ETS_FOR_MANAGER, ETS_FOR_OBJECT, ETS_FOR_CHECKPOINT } ets_receiver;

/* The words that the game itself sends or looks for have the same number in every script. */
#define ETS_KNOWN_WORDS(WORD)                                     \
    WORD(GAME_MANAGER, "game_manager", NOBODY)                    \
    WORD(AXIS, "axis", NOBODY)                                    \
    WORD(ALLIES, "allies", NOBODY)                                \
    WORD(FINAL, "final", NOBODY)                                  \
    WORD(STAGE1, "stage1", NOBODY)                                \
    WORD(STAGE2, "stage2", NOBODY)                                \
    WORD(STAGE3, "stage3", NOBODY)                                \
    WORD(MOUNT, "mount", NOBODY)                                  \
    WORD(UNMOUNT, "unmount", NOBODY)                              \
    WORD(STOLEN, "stolen", OBJECT)                                \
    WORD(DROPPED, "dropped", OBJECT)                              \
    WORD(RETURNED, "returned", OBJECT)                            \
    WORD(CAPTURED, "captured", OBJECT)                            \
    WORD(AXIS_CAPTURE, "axis_capture", CHECKPOINT)                \
    WORD(ALLIED_CAPTURE, "allied_capture", CHECKPOINT)            \
    WORD(TIMELIMIT_HIT, "timelimit_hit", MANAGER)                 \
    WORD(AXIS_OBJECT_STOLEN, "axis_object_stolen", MANAGER)       \
    WORD(ALLIED_OBJECT_STOLEN, "allied_object_stolen", MANAGER)   \
    WORD(AXIS_OBJECT_DROPPED, "axis_object_dropped", MANAGER)     \
    WORD(ALLIED_OBJECT_DROPPED, "allied_object_dropped", MANAGER) \
    WORD(AXIS_OBJECT_RETURNED, "axis_object_returned", MANAGER)   \
    WORD(ALLIED_OBJECT_RETURNED, "allied_object_returned", MANAGER)

enum {
    ETS_NO_SYMBOL, /* the empty text */
#define WORD(id, text, receiver) ETS_WORD_##id,
    ETS_KNOWN_WORDS(WORD)
#undef WORD
        ETS_WORD_COUNT
};

static inline ets_receiver ets_receiver_of(ets_symbol word) {
#define WORD(id, text, receiver) [ETS_WORD_##id] = ETS_FOR_##receiver,
    static const uint8_t receivers[ETS_WORD_COUNT] = {ETS_KNOWN_WORDS(WORD)};
#undef WORD
    return word > ETS_NO_SYMBOL && word < ETS_WORD_COUNT ? receivers[word] : ETS_FOR_NOBODY;
}

static inline int32_t ets_by_team(int team, int32_t for_axis, int32_t for_allies) {
    return team == ETS_AXIS ? for_axis : for_allies;
}

typedef struct {
    const char *text;
    uint32_t hash;
} ets_symbol_entry;

typedef struct {
    ets_symbol_entry *entries;
    int count, capacity;
    ets_symbol *buckets;
    uint32_t bucket_mask;
} ets_symbols;

/* Begins a table with the known words, and room for about so many. */
void ets_symbols_begin(ets_symbols *symbols, int expected, ets_arena *arena);
/* A table that begins with the symbols of `base`, which must outlast it. */
ets_symbols ets_symbols_after(const ets_symbols *base);

/* `text` is kept, not copied. Gives ETS_NO_SYMBOL when memory runs out. */
ets_symbol ets_symbols_add(ets_symbols *symbols, const char *text, ets_arena *arena);

/* ETS_NONE if the table lacks the text. NULL counts as empty. */
ets_symbol ets_symbols_find(const ets_symbols *symbols, const char *text);

static inline char ets_lower(char byte) {
    return (char)(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
}

/* A quick test that tells most names apart. */
static inline bool ets_may_be_same_byte(char a, char b) {
    return ((a ^ b) & ~('a' - 'A')) == 0;
}

bool ets_same_bytes_but_case(const char *a, const char *b);

static inline bool ets_same_name(const char *a, const char *b) {
    return ets_may_be_same_byte(*a, *b) && ets_same_bytes_but_case(a, b);
}

bool ets_name_begins(const char *text, const char *prefix);
bool ets_name_contains(const char *text, const char *part);

/* The nearest to `word` in a list that blanks or the marks of help text divide, or NULL. */
const char *ets_nearest_in(ets_arena *arena, const char *list, const char *word);

/* The place of `word` in a list separated by spaces, ignoring case; or ETS_NONE. */
int ets_word_index(const char *list, const char *word);

#endif
