/* Chooses where lines break and where one is left empty. A line end closes an action's arguments,
 * so none is ever taken away, and one is added only before a line's first token or beside a brace
 * that opens or closes something. */
#include "tools/format/pieces.h"

static piece *end_of_line(piece *first, const piece *end) {
    piece *past = first + 1;
    while (past < end && past->gap < AFTER_LINE_END) {
        past++;
    }
    return past;
}

static bool spans_lines(const piece *one, const char *text) {
    return memchr(text + one->span.start, '\n', one->span.end - one->span.start) != NULL;
}

static bool is_brace(const piece *one) {
    return one->kind == PIECE_OPENING || one->kind == PIECE_CLOSING;
}

/* Such a comment is about its own line, which must therefore stay whole. */
static bool is_directive(const piece *one, const char *text) {
    if (one->kind != PIECE_LINE_COMMENT) {
        return false;
    }
    const char *words = text + one->span.start + strlen("//");
    return has_prefix(words + strspn(words, " \t"), "etscript:");
}

static void break_line(piece *first, const piece *past, const char *text) {
    const piece *last_token = NULL;
    bool has_comment = false;
    bool has_long_comment = false;
    for (piece *each = first; each < past; each++) {
        if (!is_token(each)) {
            has_comment |= each->kind != PIECE_STRAY;
            has_long_comment |= spans_lines(each, text);
            continue;
        }
        if (last_token ? is_brace(last_token) || is_brace(each)
                       : has_long_comment || (has_comment && is_brace(each))) {
            each->gap = AFTER_LINE_END;
        }
        last_token = each;
    }
}

static void space_words(piece *first, const piece *past) {
    for (piece *each = first + 1; each < past; each++) {
        if (each->gap == AFTER_NOTHING && each->kind != PIECE_STRAY &&
            each[-1].kind != PIECE_STRAY) {
            each->gap = AFTER_BLANK;
        }
    }
}

/* One empty line follows each block and handler, and none stands just inside or before a brace. */
static piece_gap gap_between(const piece *token_above, const piece *token_below,
                             piece_gap written) {
    if ((token_above && token_above->kind == PIECE_OPENING) ||
        (token_below && is_brace(token_below))) {
        return AFTER_LINE_END;
    }
    bool ends_handler =
        token_above && token_above->kind == PIECE_CLOSING && token_above->depth <= 1;
    return ends_handler ? AFTER_EMPTY_LINE : written;
}

void choose_gaps(piece_list *pieces, const char *text) {
    if (pieces->count == 0) {
        return;
    }
    const piece *end = pieces->items + pieces->count;
    for (piece *first = pieces->items, *past; first < end; first = past) {
        past = end_of_line(first, end);
        space_words(first, past);
        if (!is_directive(past - 1, text)) {
            break_line(first, past, text);
        }
    }
    const piece *token_above = NULL;
    for (piece *first = pieces->items, *past; first < end; first = past) {
        past = end_of_line(first, end);
        const piece *token = FIND_AMONG(each, first, (size_t)(past - first), is_token(each));
        first->gap = gap_between(token_above, token, first->gap);
        first->depth = token ? token->depth : first->depth;
        token_above = NULL;
        for (const piece *each = first; each < past; each++) {
            token_above = is_token(each) ? each : token_above;
        }
    }
}
