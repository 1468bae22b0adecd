#include "tools/base/blanks.h"

void fill_blanks(text_buffer *text, const char *pattern, blank_filler *fill, void *user) {
    for (const char *at = pattern; *at; at++) {
        const char *end = *at == '<' ? strchr(at, '>') : NULL;
        SCOPED char *blank = end ? copy_bytes(at + 1, (size_t)(end - at - 1)) : NULL;
        if (blank && fill(user, blank, text)) {
            at = end;
        } else {
            text_add_bytes(text, at, 1);
        }
    }
}

char *title_from(const char *name) {
    bool has_article =
        (has_prefix(name, "the ") || has_prefix(name, "the_")) && name[strlen("the ")];
    char *title = copy_text(name + (has_article ? strlen("the ") : 0));
    for (char *gap = title; (gap = strchr(gap, '_'));) {
        *gap = ' ';
    }
    return title;
}
