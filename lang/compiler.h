/* The state of one compilation, which its passes share:
 *
 *   scanner.l    bytes to tokens
 *   shapes.c     marks the words that begin handlers and blocks, and lists those outside braces
 *   outline.c    finds the blocks by counting braces, as an entity does that skips them
 *   grammar.y    reads each block as its owner does, and tree.c builds the tree
 *   lower.c      each statement to an instruction, by its row in vm/format/actions.def
 *   link.c       lays out the code and resolves triggers */
#ifndef LANG_COMPILER_H
#define LANG_COMPILER_H

#include "lang/diagnostics.h"
#include "lang/tokens.h"
#include "vm/format/program.h"

enum { ETS_ACTION_BUCKETS = 256 };

typedef struct ets_action_row ets_action_row;

/* What a word was last found to mean. Scripts use the same few again and again. */
typedef struct {
    const char *text; /* or NULL */
    const void *meaning;
} ets_known_word;

enum { ETS_KNOWN_WORD_PLACES = 128, ETS_KNOWN_LINE_BITS = 10 };

typedef struct {
    ets_script *script;
    ets_arena *arena;  /* the script's */
    ets_arena scratch; /* freed when the compilation ends */
    ets_dialect dialect;
    ets_tokens tokens;

    /* The dialect's actions by checksum, each as its row's index plus one. */
    uint8_t action_buckets[ETS_ACTION_BUCKETS];
    uint32_t action_checksums[ETS_ACTION_BUCKETS];
    uint32_t event_checksums[ETS_EVENT_COUNT];
    ets_known_word known_actions[ETS_KNOWN_WORD_PLACES], known_events[ETS_KNOWN_WORD_PLACES];
    int32_t known_lines[1 << ETS_KNOWN_LINE_BITS]; /* by hash: 1 + a statement that is lowered */

    ETS_LIST(const char *) outer_words; /* those outside all braces */
    ETS_LIST(ets_block) blocks;
    ETS_LIST(int32_t) block_faults;
    ETS_LIST(ets_handler) handlers;
    ETS_LIST(ets_statement) statements;
    ETS_LIST(ets_diagnostic) diagnostics;
    ETS_LIST(ets_symbol) cvars;
    ETS_LIST(int32_t) bodies;
    ets_diagnostic spare; /* takes the writes meant for a diagnostic that could not be kept */
} ets_compiler;

/* Adds a diagnostic and returns its index, or ETS_NONE when memory has run out. `format` says what
 * is wrong; what that does to the game follows from `when`. */
int ets_report(ets_compiler *compiler, ets_code code, ets_when when, int block, ets_span span,
               const char *format, ...) ETS_PRINTF(6, 7);

/* The diagnostic, for adding a note or a fix. Never NULL. */
ets_diagnostic *ets_reported(ets_compiler *compiler, int diagnostic);

/* Whether so much has been reported that looking for fixes is a waste of time. */
bool ets_is_flooded(const ets_compiler *compiler);

/* Adds "did you mean" and the fix to a diagnostic, if there is a word. */
void ets_suggest(ets_compiler *compiler, int diagnostic, ets_span span, ets_nearest meant);

static inline ets_symbol ets_intern(ets_compiler *compiler, const char *text) {
    return ets_symbols_add(&compiler->script->symbols, text, compiler->arena);
}

void ets_mark_shapes(ets_compiler *compiler);
void ets_read_outline(ets_compiler *compiler);
void ets_link(ets_compiler *compiler);

#endif
