#include "tools/output/forms.h"
#include "tools/output/terminal.h"

enum {
    SHOWN_BEFORE = 100, /* of a long line, this many bytes before the caret... */
    SHOWN_IN_ALL = 160, /* ...and this many in all */
    TAB_WIDTH = 4,
    REPEATS_LISTED = 12,
};

static text_style severity_style(ets_severity severity) {
    return severity == ETS_ERROR ? STYLE_RED : severity == ETS_WARNING ? STYLE_YELLOW : STYLE_CYAN;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Tabs become blanks, so that the caret lines up anywhere. Returns the width of what it adds. */
static size_t add_source(text_buffer *line, const char *bytes, size_t length) {
    text_add(line, "");
    size_t start = line->length;
    for (const char *end = bytes + length; bytes < end;) {
        const char *tab = memchr(bytes, '\t', (size_t)(end - bytes));
        text_add_printable(line, bytes, (size_t)((tab ? tab : end) - bytes));
        text_printf(line, "%*s", tab ? TAB_WIDTH : 0, "");
        bytes = tab ? tab + 1 : end;
    }
    return printable_width(line->bytes + start, line->length - start);
}

static void print_source(FILE *stream, const source_place *place, text_style style) {
    size_t caret = smaller(place->column > 0 ? (size_t)place->column - 1 : 0, place->source_length);
    size_t first = caret > SHOWN_BEFORE ? caret - SHOWN_BEFORE : 0;
    size_t last = smaller(first + SHOWN_IN_ALL, place->source_length);
    size_t after = smaller(caret + place->width, last);

    SCOPED text_buffer line = {0};
    size_t indent = add_source(&line, "...", first > 0 ? 3 : 0);
    indent += add_source(&line, place->source + first, caret - first);
    size_t width = add_source(&line, place->source + caret, after - caret);
    add_source(&line, place->source + after, last - after);
    print(stream, "%5d | %s%s\n", place->line, line.bytes,
          last < place->source_length ? "..." : "");

    if (place->column > 0) {
        SCOPED text_buffer underline = {0};
        do {
            text_add(&underline, underline.length ? "~" : "^");
        } while (underline.length < width);
        int margin = snprintf(NULL, 0, "%5d", place->line);
        print(stream, "%*s | %*s", margin, "", (int)indent, "");
        print_styled(stream, style, "%s", underline.bytes);
        print(stream, "\n");
    }
}

static void print_part(FILE *stream, const source_place *place, ets_severity severity,
                       const char *message, const char *code) {
    print_styled(stream, STYLE_BOLD, "%s:", place->file);
    if (place->line > 0) {
        print_styled(stream, STYLE_BOLD, "%d:", place->line);
    }
    if (place->line > 0 && place->column > 0) {
        print_styled(stream, STYLE_BOLD, "%d:", place->column);
    }
    print_styled(stream, severity_style(severity), " %s:", severity_word(severity));
    print(stream, " %s", message);
    if (code) {
        print_styled(stream, STYLE_DIM, " [%s]", code);
    }
    print(stream, "\n");
    if (place->source && place->line > 0) {
        print_source(stream, place, severity_style(severity));
    }
}

char *describe_fix(const diagnostic *found) {
    const char *fix = found->fix;
    const source_place *place = &found->fix_place;
    size_t start = smaller((size_t)place->column - 1, place->source_length);
    int length = (int)smaller(smaller(place->width, place->source_length - start), SHOWN_IN_ALL);
    const char *old = place->source ? place->source + start : "";
    size_t blanks = strspn(fix, " \t\r\n");
    size_t end = strlen(fix);
    while (end > blanks && strchr(" \t\r\n", fix[end - 1])) {
        end--;
    }
    SCOPED text_buffer shown = {0};
    text_add(&shown, "");
    for (size_t i = blanks; i < end; i++) {
        text_add_bytes(&shown, strchr("\t\r\n", fix[i]) ? " " : &fix[i], 1);
    }
    const char *blank = strchr(fix, '\n') ? "a line break" : "a blank";

    if (!*fix) {
        return format_text("remove `%.*s`", length, old);
    }
    if (!shown.length) {
        return format_text("put %s at line %d, column %d", blank, place->line, place->column);
    }
    return length == 0 ? format_text("put `%s` at line %d, column %d", shown.bytes, place->line,
                                     place->column)
                       : format_text("write `%s` in place of `%.*s`", shown.bytes, length, old);
}

void print_diagnostic(FILE *stream, const diagnostic *group, size_t count) {
    if (!group->code) {
        SCOPED char *line = diagnostic_as_line(group);
        print(stream, "etscript: %s\n", line);
        return;
    }
    print_part(stream, &group->place, group->severity, group->message, group->code);
    if (group->fix) {
        SCOPED char *fix = describe_fix(group);
        print_styled(stream, STYLE_GREEN, "  fix:");
        print(stream, " %s\n", fix);
    }
    if (group->note) {
        print_part(stream, &group->note_place, ETS_NOTE, group->note, NULL);
    }
    if (count > 1) {
        print(stream, "  and %zu more like it, at line%s", count - 1, count > 2 ? "s" : "");
        for (size_t i = 1; i < count && i <= REPEATS_LISTED; i++) {
            print(stream, "%s %d", i > 1 ? "," : "", group[i].place.line);
        }
        print(stream, "%s\n", count - 1 > REPEATS_LISTED ? ", ..." : "");
    }
}

void print_diagnostic_line(FILE *stream, const diagnostic *found) {
    SCOPED text_buffer text = {0};
    text_add(&text, found->message);
    text_join_lines(&text, 0);
    const source_place *at = &found->place;
    print(stream, "%s:%d:%d: %s: %s [%s]\n", at->file, at->line > 0 ? at->line : 1,
          at->column > 0 ? at->column : 1, severity_word(found->severity), text.bytes, found->code);
}
