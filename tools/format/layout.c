/* Writes the pieces out with their gaps, tabs and comments. */
#include "tools/base/lines.h"
#include "tools/base/utf8.h"
#include "tools/format/pieces.h"

/* One long line must not push its neighbours' comments out of sight. */
enum { MAX_ALIGNED_WIDTH = 60, BLANKS_BEFORE_COMMENT = 2 };

/* A `//` comment after something else. The blanks before it are put in last. */
typedef struct {
    size_t offset, width_before;
    int line, depth;
} side_comment;

typedef struct {
    const char *text, *line_end;
    text_buffer written;
    size_t line_start; /* after its tabs */
    int line, depth;
    LIST(side_comment) side_comments;
} writer;

/* Those inside quotes are part of a text, and stay as they are. */
static const char *usual_line_end(const ets_tree *tree) {
    long lead_of_crlf = 0;
    uint32_t at = 0;
    for (const ets_token *token = tree->tokens; token < tree->tokens + tree->token_count; token++) {
        for (; at < token->span.start; at++) {
            if (tree->text[at] == '\n') {
                lead_of_crlf += at > 0 && tree->text[at - 1] == '\r' ? 1 : -1;
            }
        }
        at = token->span.end;
    }
    return lead_of_crlf > 0 ? "\r\n" : "\n";
}

static void add_repeated(text_buffer *text, const char *string, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text_add(text, string);
    }
}

static void end_line(writer *self) {
    text_add(&self->written, self->line_end);
    self->line++;
}

static void indent(writer *self, int depth) {
    add_repeated(&self->written, "\t", (size_t)depth);
    self->line_start = self->written.length;
}

static ets_span trimmed(const char *text, ets_span span) {
    while (span.start < span.end && strchr(WHITE_SPACE, text[span.start])) {
        span.start++;
    }
    while (span.start < span.end && strchr(WHITE_SPACE, text[span.end - 1])) {
        span.end--;
    }
    return span;
}

static void add_span(writer *self, ets_span span) {
    text_add_bytes(&self->written, self->text + span.start, span.end - span.start);
}

/* ---- Comments of several lines -------------------------------------------------------------- */

/* Most hold code that is switched off, so their braces count. Returns the depth of the line. */
static int count_braces(const char *text, ets_span line, int *open) {
    int depth = depth_by_counting(text[line.start], open);
    for (uint32_t at = line.start + 1; at < line.end; at++) {
        if (strchr(WHITE_SPACE "*", text[at - 1])) {
            depth_by_counting(text[at], open);
        }
    }
    return depth;
}

/* A column of stars stands under the star that opens the comment. */
static bool is_in_star_column(const char *text, ets_span line, bool was_in_column) {
    return text[line.start] == '*' &&
           (was_in_column || line.end == line.start + 1 || strchr(" \t", text[line.start + 1]));
}

static void add_comment(writer *self, ets_span comment) {
    comment = trimmed(self->text, comment);
    int open = 0;
    bool has_stars = false;
    for (uint32_t at = comment.start; at < comment.end;) {
        const char *line_feed = memchr(self->text + at, '\n', comment.end - at);
        uint32_t end = line_feed ? (uint32_t)(line_feed - self->text) : comment.end;
        ets_span line = trimmed(self->text, (ets_span){at, end});
        int depth = line.start < line.end ? count_braces(self->text, line, &open) : 0;
        if (at > comment.start) {
            end_line(self);
        }
        if (at > comment.start && line.start < line.end) {
            has_stars = is_in_star_column(self->text, line, has_stars);
            indent(self, self->depth + depth);
            text_add(&self->written, has_stars ? " " : "");
        }
        add_span(self, line);
        at = end + 1;
    }
}

/* ---- Comments at the side ------------------------------------------------------------------- */

static void note_side_comment(writer *self) {
    size_t offset = self->written.length;
    size_t width =
        printable_width(self->written.bytes + self->line_start, offset - self->line_start);
    LIST_ADD(self->side_comments, (side_comment){offset, width, self->line, self->depth});
}

static bool lines_up_with(const side_comment *upper, const side_comment *lower) {
    return lower->line == upper->line + 1 && lower->depth == upper->depth &&
           upper->width_before <= MAX_ALIGNED_WIDTH && lower->width_before <= MAX_ALIGNED_WIDTH;
}

static void add_with_comments_lined_up(text_buffer *result, const writer *self) {
    const side_comment *all = self->side_comments.items;
    size_t count = self->side_comments.count;
    size_t copied = 0;
    for (size_t first = 0, past; first < count; first = past) {
        size_t widest = all[first].width_before;
        for (past = first + 1; past < count && lines_up_with(&all[past - 1], &all[past]); past++) {
            widest = all[past].width_before > widest ? all[past].width_before : widest;
        }
        for (size_t i = first; i < past; i++) {
            text_add_bytes(result, self->written.bytes + copied, all[i].offset - copied);
            add_repeated(result, " ", widest - all[i].width_before + BLANKS_BEFORE_COMMENT);
            copied = all[i].offset;
        }
    }
    text_add_bytes(result, self->written.bytes + copied, self->written.length - copied);
}

/* ---- The whole ------------------------------------------------------------------------------ */

static void add_piece(writer *self, const piece *next, bool is_first) {
    for (piece_gap gap = AFTER_LINE_END; !is_first && gap <= next->gap; gap++) {
        end_line(self);
    }
    if (is_first || next->gap >= AFTER_LINE_END) {
        self->depth = next->depth;
        indent(self, next->depth);
    } else if (next->gap == AFTER_BLANK && next->kind == PIECE_LINE_COMMENT) {
        note_side_comment(self);
    } else if (next->gap == AFTER_BLANK) {
        text_add(&self->written, " ");
    }
    if (next->kind == PIECE_LINE_COMMENT || next->kind == PIECE_BLOCK_COMMENT) {
        add_comment(self, next->span);
    } else {
        add_span(self, next->span);
    }
}

/* A line end would then become part of the text in it. */
static bool may_end_in_open_quote(const ets_tree *tree, const piece *last) {
    return tree->text[last->span.start] == '"' && last->span.end == tree->length;
}

void add_laid_out(text_buffer *result, const ets_tree *tree) {
    size_t start = strspn(tree->text, WHITE_SPACE);
    size_t mark_length = byte_order_mark_length(tree->text + start, tree->length - start);
    text_add_bytes(result, tree->text + start, mark_length);
    SCOPED piece_list pieces = cut_into_pieces(tree, (uint32_t)(start + mark_length));
    choose_gaps(&pieces, tree->text);
    writer self = {tree->text, usual_line_end(tree)};
    FOR_EACH (each, pieces) {
        add_piece(&self, each, each == pieces.items);
    }
    if (pieces.count > 0) {
        text_add(&self.written,
                 may_end_in_open_quote(tree, &pieces.items[pieces.count - 1]) ? "" : self.line_end);
        add_with_comments_lined_up(result, &self);
    }
    free(self.written.bytes);
    free(self.side_comments.items);
}
