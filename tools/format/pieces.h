/* A script as a row of pieces with white space between them, and the line that each belongs on. */
#ifndef TOOLS_FORMAT_PIECES_H
#define TOOLS_FORMAT_PIECES_H

#include "tools/format/format.h"

/* Braces that the game only skips may nest without end. */
enum { MAX_DEPTH = 12 };

typedef enum {
    PIECE_WORD,    /* any token but these two, even a brace that is an action's argument */
    PIECE_OPENING, /* of a block, a handler or an action's body */
    PIECE_CLOSING,
    PIECE_LINE_COMMENT,
    PIECE_BLOCK_COMMENT,
    PIECE_STRAY, /* bytes that the game takes for white space, such as the end of `café` */
} piece_kind;

typedef enum { AFTER_NOTHING, AFTER_BLANK, AFTER_LINE_END, AFTER_EMPTY_LINE } piece_gap;

typedef struct {
    ets_span span;
    piece_kind kind;
    piece_gap gap;
    int depth; /* in tabs */
} piece;

typedef LIST(piece) piece_list;

static inline bool is_token(const piece *one) {
    return one->kind <= PIECE_CLOSING;
}

/* pieces.c: cuts the text from `start` on, and gives the gaps that it has. */
piece_list cut_into_pieces(const ets_tree *tree, uint32_t start);

/* The depth of a line that starts with this word, among braces that mean nothing to the game.
 * `open` counts them from word to word. */
int depth_by_counting(char first_byte, int *open);

/* gaps.c: gives the gaps that it should have. Lines are broken, but never joined. */
void choose_gaps(piece_list *pieces, const char *text);

/* layout.c: adds the whole of a tree's text, laid out. */
void add_laid_out(text_buffer *result, const ets_tree *tree);

#endif
