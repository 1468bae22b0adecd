/* Cuts a script into pieces. Only the tree can tell a brace that opens or closes something from one
 * that is an argument, so depths come from there. */
#include "tools/format/pieces.h"

enum { BLOCK_DEPTH, HANDLER_DEPTH, ACTION_DEPTH, BODY_DEPTH };

/* It moves through the tree as the tokens go by. */
typedef struct {
    const ets_tree *tree;
    int block, handler, statement; /* the first of each that is not over yet */
    bool is_past_opening;          /* of that handler */
    int tokens_of_statement;       /* so far */
    int open;                      /* braces that are only counted */
} tree_walk;

int depth_by_counting(char first_byte, int *open) {
    *open -= first_byte == '}' && *open > 0;
    int depth = *open < MAX_DEPTH ? *open : MAX_DEPTH;
    *open += first_byte == '{';
    return depth;
}

static void move_to(tree_walk *self, uint32_t offset) {
    const ets_tree *tree = self->tree;
    for (; self->block < tree->block_count && tree->blocks[self->block].span.end <= offset;
         self->block++) {
        self->open = 0;
    }
    for (; self->handler < tree->handler_count && tree->handlers[self->handler].span.end <= offset;
         self->handler++) {
        self->is_past_opening = false;
    }
    for (; self->statement < tree->statement_count &&
           tree->statements[self->statement].span.end <= offset;
         self->statement++) {
        self->tokens_of_statement = self->open = 0;
    }
}

static piece_kind kind_of_brace(const ets_token *token) {
    return token->kind == ETS_TOKEN_OPEN    ? PIECE_OPENING
           : token->kind == ETS_TOKEN_CLOSE ? PIECE_CLOSING
                                            : PIECE_WORD;
}

static bool has_body(const ets_statement *line) {
    return is_one_of(line->name, "set create delete") ||
           (line->action && (line->action->traits & ETS_TAKES_BODY));
}

static piece piece_of_statement(tree_walk *self, const ets_token *token) {
    const ets_statement *line = &self->tree->statements[self->statement];
    int place = self->tokens_of_statement++;
    if (place == 0 || !has_body(line)) {
        return (piece){token->span, PIECE_WORD, .depth = ACTION_DEPTH};
    }
    if (place == 1 || token->span.end == line->span.end) {
        return (piece){token->span, kind_of_brace(token), .depth = ACTION_DEPTH};
    }
    return (piece){token->span, PIECE_WORD,
                   .depth = BODY_DEPTH + depth_by_counting(*token->text, &self->open)};
}

static piece piece_of_handler(tree_walk *self, const ets_token *token) {
    bool is_last = token->span.end == self->tree->handlers[self->handler].span.end;
    if (!self->is_past_opening) {
        self->is_past_opening = token->kind == ETS_TOKEN_OPEN;
        return (piece){token->span, self->is_past_opening ? PIECE_OPENING : PIECE_WORD,
                       .depth = HANDLER_DEPTH};
    }
    return is_last ? (piece){token->span, kind_of_brace(token), .depth = HANDLER_DEPTH}
                   : (piece){token->span, PIECE_WORD, .depth = ACTION_DEPTH};
}

static piece piece_of_token(tree_walk *self, const ets_token *token) {
    const ets_tree *tree = self->tree;
    uint32_t at = token->span.start;
    move_to(self, at);
    if (self->statement < tree->statement_count &&
        tree->statements[self->statement].span.start <= at) {
        return piece_of_statement(self, token);
    }
    if (self->handler < tree->handler_count && tree->handlers[self->handler].span.start <= at) {
        return piece_of_handler(self, token);
    }
    if (self->block < tree->block_count && tree->blocks[self->block].span.start <= at) {
        return (piece){token->span, kind_of_brace(token), .depth = BLOCK_DEPTH};
    }
    return (piece){token->span, PIECE_WORD, .depth = depth_by_counting(*token->text, &self->open)};
}

typedef struct {
    const char *text;
    uint32_t at;
    int depth; /* of whatever is no token */
    piece_list pieces;
} cutter;

static piece_gap take_gap(cutter *self) {
    piece_gap gap = AFTER_NOTHING;
    for (; self->text[self->at] && strchr(WHITE_SPACE, self->text[self->at]); self->at++) {
        if (self->text[self->at] == '\n') {
            gap = gap < AFTER_LINE_END ? AFTER_LINE_END : AFTER_EMPTY_LINE;
        } else if (gap == AFTER_NOTHING) {
            gap = AFTER_BLANK;
        }
    }
    return gap;
}

/* Returns the gap that is left before `end`. */
static piece_gap take_strays(cutter *self, uint32_t end) {
    piece_gap gap = take_gap(self);
    while (self->at < end) {
        uint32_t start = self->at;
        while (self->at < end && !strchr(WHITE_SPACE, self->text[self->at])) {
            self->at++;
        }
        LIST_ADD(self->pieces, (piece){{start, self->at}, PIECE_STRAY, gap, self->depth});
        gap = take_gap(self);
    }
    return gap;
}

static void take(cutter *self, piece next) {
    next.gap = take_strays(self, next.span.start);
    LIST_ADD(self->pieces, next);
    self->at = next.span.end;
    self->depth = next.depth + (next.kind == PIECE_OPENING);
}

piece_list cut_into_pieces(const ets_tree *tree, uint32_t start) {
    cutter self = {tree->text, start};
    tree_walk walk = {tree};
    int comment = 0;
    for (const ets_token *token = tree->tokens; token < tree->tokens + tree->token_count; token++) {
        for (; comment < tree->comment_count && tree->comments[comment].start < token->span.start;
             comment++) {
            ets_span span = tree->comments[comment];
            bool is_line = tree->text[span.start + 1] == '/';
            take(&self, (piece){span, is_line ? PIECE_LINE_COMMENT : PIECE_BLOCK_COMMENT,
                                .depth = self.depth});
        }
        if (token->kind != ETS_TOKEN_NEWLINE && token->kind != ETS_TOKEN_END) {
            take(&self, piece_of_token(&walk, token));
        }
    }
    take_strays(&self, (uint32_t)tree->length);
    return self.pieces;
}
