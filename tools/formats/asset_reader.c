#include "tools/formats/asset_files.h"

#include "tools/base/lines.h"

#define MAX_ASSET_BYTES MEGABYTES(1)

bool asset_open(asset_reader *self, const found_file *file, const char *code,
                diagnostic_list *problems, diagnostic_list *errors) {
    *self = (asset_reader){file->label, .code = code, .problems = problems};
    bool is_read = read_found_file(file, MAX_ASSET_BYTES, &self->text, errors);
    if (is_utf16(self->text.bytes, self->text.length)) {
        problem_add(problems, ETS_WARNING, code, (source_place){self->label},
                    "the game cannot read this file, because it is saved as UTF-16 (Unicode); save "
                    "it as ANSI");
        self->problem_count++;
        self->has_stopped = true;
        self->text.length = 0;
    }
    tokens_open(&self->tokens, self->text.bytes, self->text.length);
    return is_read;
}

void asset_close(asset_reader *self) {
    free(self->text.bytes);
}

void asset_problem(asset_reader *self, ets_severity severity, int line, const char *format, ...) {
    enum { MOST_PROBLEMS = 100 };
    if (!self->problems || self->problem_count++ >= MOST_PROBLEMS) {
        return;
    }
    SCOPED text_buffer message = {0};
    TEXT_ADD_FORMATTED(&message, format);
    problem_add(self->problems, severity, self->code,
                place_in_text(self->label, self->text.bytes, self->text.length, line, 0), "%s",
                message.bytes);
}

bool asset_next(asset_reader *self, const char *lost) {
    bool has_token = tokens_next(&self->tokens);
    if (self->tokens.is_left_open) {
        asset_problem(self, ETS_WARNING, self->tokens.line,
                      "this text has no closing quote on its line, so the game stops reading %s "
                      "here, and %s; add the quote",
                      path_basename(self->label), lost);
        self->tokens.next = self->tokens.end;
        self->has_stopped = true;
    }
    return has_token && !self->tokens.is_left_open;
}

char *asset_suggestion(const asset_reader *self, const char *const *words, size_t count) {
    ets_nearest nearest = {.word = self->tokens.text};
    for (size_t i = 0; i < count; i++) {
        ets_nearest_offer(&nearest, words[i]);
    }
    return nearest.best ? format_text(" (did you mean '%s'?)", nearest.best) : copy_text("");
}
