/* Comments that silence codes:
 *
 *     // etscript: ignore CODE, CODE         for its own line, or if it stands alone, the next one
 *     // etscript: ignore-file CODE, CODE    for the whole file
 *
 * Whatever follows ` - ` is the author's reason. */
#include "analysis/lint/lint.h"

#include <stdlib.h>
#include <string.h>

#define MARK "etscript:"

enum { WHOLE_FILE = 0 };

typedef struct {
    int line;
    const char *code;
} directive;

typedef struct {
    ets_checker *checker;
    ETS_LIST(directive) directives;
    int token; /* the first after the comment that is being read */
    uint32_t at, end;
    ets_span word_span;
} reader;

/* The comment's next word, or "" at its end. */
static const char *next_word(reader *r) {
    const char *text = r->checker->tree->text;
    while (r->at < r->end && strchr(" \t\r\n,*/", text[r->at])) {
        r->at++;
    }
    r->word_span.start = r->at;
    while (r->at < r->end && !strchr(" \t\r\n,*/", text[r->at])) {
        r->at++;
    }
    r->word_span.end = r->at;
    return ets_arena_copy(&r->checker->scratch, text + r->word_span.start,
                          r->at - r->word_span.start);
}

static int line_at(const reader *r, uint32_t offset) {
    return ets_script_position(r->checker->script, offset).line;
}

static int line_meant(reader *r, ets_span comment) {
    const ets_token *tokens = r->checker->tree->tokens;
    while (tokens[r->token].span.start < comment.end ||
           tokens[r->token].kind == ETS_TOKEN_NEWLINE) {
        r->token++;
    }
    int before = r->token - 1;
    before -= before >= 0 && tokens[before].kind == ETS_TOKEN_NEWLINE;
    int line = line_at(r, comment.start);
    bool stands_alone = before < 0 || line_at(r, tokens[before].span.end) < line;
    return stands_alone ? line_at(r, tokens[r->token].span.start) : line;
}

static void flag_unknown_code(reader *r, const char *word) {
    ets_nearest nearest = {.word = word};
    for (size_t i = 0; ets_code_at(i); i++) {
        ets_compare(r->checker, &nearest, ets_code_at(i)->name);
    }
    ets_draft *draft = ets_flag(r->checker, ETS_CODE_BAD_DIRECTIVE, ETS_NONE, r->word_span,
                                "'%.60s' is not the code of a diagnostic", word);
    draft->ending = "; a reason goes after ' - '";
    ets_propose(r->checker, draft, nearest.best);
}

static void read_directive(reader *r, ets_span comment) {
    int verb = ets_word_index("ignore ignore-file", next_word(r));
    const char *word = verb == ETS_NONE ? "" : next_word(r);
    if (!*word) {
        ets_flag(r->checker, ETS_CODE_BAD_DIRECTIVE, ETS_NONE, comment,
                 "this comment hides no message; write '" MARK " ignore CODE' or '" MARK
                 " ignore-file CODE'");
        return;
    }
    int line = verb == 0 ? line_meant(r, comment) : WHOLE_FILE;
    for (; *word && *word != '-'; word = next_word(r)) {
        const ets_code_help *code = ets_find_code(word);
        if (!code) {
            flag_unknown_code(r, word);
            return;
        }
        ETS_APPEND(&r->checker->scratch, r->directives, (directive){line, code->name});
    }
}

static int compare_directives(const void *first, const void *second) {
    const directive *a = first;
    const directive *b = second;
    return a->line != b->line ? a->line - b->line : strcmp(a->code, b->code);
}

static bool is_silenced(const reader *r, int line, const char *code) {
    directive key = {line, code};
    return bsearch(&key, r->directives.items, (size_t)r->directives.count, sizeof key,
                   compare_directives);
}

void ets_silence(ets_checker *checker) {
    reader r = {.checker = checker};
    const char *text = checker->tree->text;
    for (int i = 0; i < checker->tree->comment_count; i++) {
        ets_span comment = checker->tree->comments[i];
        uint32_t start = comment.start + 2 + (uint32_t)strspn(text + comment.start + 2, " \t");
        if (ets_name_begins(text + start, MARK)) {
            r.at = start + (uint32_t)strlen(MARK);
            r.end = comment.end;
            read_directive(&r, comment);
        }
    }
    if (r.directives.count == 0) {
        return;
    }
    qsort(r.directives.items, (size_t)r.directives.count, sizeof(directive), compare_directives);
    for (int i = 0; i < checker->drafts.count; i++) {
        ets_draft *draft = &checker->drafts.items[i];
        const ets_diagnostic *diagnostic = &draft->finding.diagnostic;
        if (!draft->dropped &&
            (is_silenced(&r, WHOLE_FILE, diagnostic->code) ||
             (draft->finding.map_line == 0 &&
              is_silenced(&r, line_at(&r, diagnostic->span.start), diagnostic->code)))) {
            draft->dropped = true;
            checker->silenced++;
        }
    }
}
