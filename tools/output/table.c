#include "tools/output/table.h"

#include "tools/output/sink.h"

static size_t width_of(const char *cell) {
    return printable_width(cell, strlen(cell));
}

static void say_row(const char *const *cells, const size_t *widths, size_t columns,
                    text_style style) {
    for (size_t i = 0; i + 1 < columns; i++) {
        say_styled(style, "%s%*s", cells[i], (int)(widths[i] - width_of(cells[i])) + 2, "");
    }
    say_styled(style, "%s\n", cells[columns - 1]);
}

void say_table(const char *const *headings, size_t columns, const string_list *cells) {
    SCOPED size_t *widths = allocate(columns, sizeof *widths);
    for (size_t i = 0; i < columns; i++) {
        widths[i] = width_of(headings[i]);
        for (size_t cell = i; cell < cells->count; cell += columns) {
            size_t width = width_of(cells->items[cell]);
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
    say_row(headings, widths, columns, STYLE_BOLD);
    for (size_t cell = 0; cell < cells->count; cell += columns) {
        say_row((const char *const *)&cells->items[cell], widths, columns, STYLE_PLAIN);
    }
}
