#include "tools/output/folding.h"

#include "tools/base/times.h"
#include "tools/output/sink.h"

enum { TIME_WIDTH = 10, INDENT = 2, DEEPEST_INDENT = 20 };

static const story_row *shown_before(const row_folder *self, size_t back) {
    return &self->shown[(self->shown_count - back) % RING_SIZE];
}

static bool read_alike(const story_row *a, const story_row *b) {
    return a->text.length == b->text.length && strcmp(a->text.bytes, b->text.bytes) == 0;
}

static void move_row(story_row *to, story_row *from) {
    text_buffer spare = to->text;
    *to = *from;
    from->text = spare;
}

/* Adds so many blanks, and returns them. */
static char *add_blanks(text_buffer *piece, size_t count) {
    piece->bytes = reserve(piece->bytes, &piece->capacity, piece->length + count + 1, 1);
    piece->length += count;
    return memset(piece->bytes + piece->length - count, ' ', count);
}

static void add_time(text_buffer *piece, int32_t ms) {
    time_text time = format_exact_time(ms);
    size_t length = strlen(time.text);
    size_t width = length < TIME_WIDTH ? TIME_WIDTH : length + 1;
    memcpy(add_blanks(piece, width) + width - 1 - length, time.text, length);
}

static void show(row_folder *self, story_row *row) {
    text_buffer *piece = text_clear(&self->piece);
    add_time(piece, row->ms);
    if (self->has_two_clocks) {
        add_time(piece, row->clock_ms);
    }
    if (says_in_colour()) {
        say_text(STYLE_DIM, piece);
        text_clear(piece);
    }
    int indent = row->indent < DEEPEST_INDENT ? row->indent : DEEPEST_INDENT;
    *add_blanks(piece, strlen("> ") + INDENT * (size_t)indent) = row->mark;
    text_add_bytes(piece, row->text.bytes, row->text.length);
    *add_blanks(piece, 1) = '\n';
    say_text(row->style, piece);
    move_row(&self->shown[self->shown_count++ % RING_SIZE], row);
}

static void end_repeats(row_folder *self) {
    if (self->repeats > 0) {
        SCOPED char *what =
            self->period == 1 ? copy_text("") : format_text("the last %zu lines, ", self->period);
        say_styled(STYLE_DIM, "%*s(%s%d more time%s, up to %s)\n",
                   (1 + self->has_two_clocks) * TIME_WIDTH + 2, "", what, self->repeats,
                   self->repeats == 1 ? "" : "s", format_time(self->last_repeat_ms).text);
        self->shown_count = 0; /* "the last lines" cannot reach past this one */
    }
    for (size_t i = 0; i < self->held_count; i++) {
        show(self, &self->held[i]);
    }
    self->repeats = 0;
    self->period = self->held_count = 0;
}

void fold_no_further(row_folder *self) {
    end_repeats(self);
    self->shown_count = 0;
}

void fold_row(row_folder *self, story_row *row) {
    if (self->period > 0 && !read_alike(row, shown_before(self, self->period - self->held_count))) {
        end_repeats(self);
    }
    for (size_t back = 1;
         self->folds && !self->period && back <= LONGEST_CYCLE && back <= self->shown_count;
         back++) {
        self->period = read_alike(row, shown_before(self, back)) ? back : 0;
    }
    if (self->period == 0) {
        show(self, row);
    } else if (self->held_count + 1 < self->period) {
        move_row(&self->held[self->held_count++], row);
    } else {
        self->held_count = 0;
        self->repeats++;
        self->last_repeat_ms = row->ms;
    }
}

bool fold_same_row(row_folder *self, int32_t ms) {
    if (self->period != 1) {
        return false;
    }
    self->repeats++;
    self->last_repeat_ms = ms;
    return true;
}

void row_folder_free(row_folder *self) {
    free(self->piece.bytes);
    for (size_t i = 0; i < RING_SIZE; i++) {
        free(self->shown[i].text.bytes);
        free(self->held[i].text.bytes);
    }
}
