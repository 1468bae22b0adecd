/* Bytes that the game reads otherwise than they look, without a word of complaint. */
#include "analysis/lint/lint.h"

#include <string.h>

static bool is_wide(char byte) {
    return (unsigned char)byte > 127;
}

static bool is_letter(char byte) {
    return ets_lower(byte) >= 'a' && ets_lower(byte) <= 'z';
}

/* The block that an offset lies in, or ETS_NONE. */
static int block_at(const ets_tree *tree, uint32_t offset) {
    int low = 0;
    for (int past = tree->block_count; past - low > 1;) {
        int middle = low + (past - low) / 2;
        *(tree->blocks[middle].span.start <= offset ? &low : &past) = middle;
    }
    bool inside = tree->block_count > 0 && tree->blocks[low].span.start <= offset &&
                  offset < tree->blocks[low].span.end;
    return inside ? low : ETS_NONE;
}

static ets_draft *flag_bytes(ets_checker *checker, ets_code code, ets_span span,
                             const char *message) {
    ets_draft *draft =
        ets_flag(checker, code, block_at(checker->tree, span.start), span, "%s", message);
    ets_set_severity(draft, ETS_WARNING);
    return draft;
}

/* A CR looks like a line end in most editors. It matters if more text follows on the game's line.
 */
static void look_for_lone_return(ets_checker *checker, uint32_t start, uint32_t end) {
    const char *text = checker->tree->text;
    const char *found = memchr(text + start, '\r', end - start);
    if (!found) {
        return;
    }
    const char *next = found + strspn(found, "\r\t ");
    if (*next && *next != '\n' && strncmp(next, "//", 2) != 0) {
        uint32_t at = (uint32_t)(found - text);
        flag_bytes(checker, ETS_CODE_LONE_CARRIAGE_RETURN, (ets_span){at, at + 1},
                   "this line ends in CR alone, so the game reads the next line as part of it; "
                   "save the file with Windows or Unix line ends");
    }
}

static void check_comment(ets_checker *checker, ets_span comment) {
    const char *text = checker->tree->text + comment.start;
    if (text[1] == '/') {
        look_for_lone_return(checker, comment.start, comment.end);
    } else if (comment.end == checker->tree->length && !strstr(text + 2, "*/") &&
               strchr(text, '{')) {
        flag_bytes(checker, ETS_CODE_TEXT_NEVER_READ, (ets_span){comment.start, comment.start + 2},
                   "this comment is never closed, so the game ignores the rest of the file");
    }
}

/* Whether the bytes above 127 at `at` are a no-break space, which does no harm as a blank. */
static bool is_blank(const char *at) {
    return *at == '\xa0' || strncmp(at, "\xc2\xa0", 2) == 0;
}

/* The first brace that touches a word garbles its block, and the compiler misses the later ones. */
static void flag_touching_brace(ets_checker *checker, ets_span span) {
    for (int i = 0; i < checker->tree->diagnostic_count; i++) {
        const ets_diagnostic *known = &checker->tree->diagnostics[i];
        if (known->span.start == span.start || known->note_span.start == span.start) {
            return;
        }
    }
    ets_draft *draft = ets_flag(checker, ETS_CODE_MISPLACED_BRACE, ETS_NONE, span,
                                "this brace also touches a word, so it is part of that word");
    ets_set_severity(draft, ETS_WARNING);
    ets_add_sure_fix(draft, (ets_span){span.end - 1, span.end - 1}, "\n");
}

static void check_token(ets_checker *checker, const ets_token *token) {
    const char *text = token->text;
    const char *after = checker->tree->text + token->span.end;
    if (token->is_quoted) {
        if (memchr(text, '\n', token->length)) {
            flag_bytes(checker, ETS_CODE_UNCLOSED_STRING, token->span,
                       "this quoted text continues on the next line; is a closing quote missing?");
        }
    } else if (token->kind != ETS_TOKEN_WORD) {
        if (is_letter(text[1])) {
            ets_draft *draft = flag_bytes(checker, ETS_CODE_MISPLACED_BRACE, token->span,
                                          "the game reads this whole word as one brace, and "
                                          "ignores the rest of it; put the brace on its own line");
            bool matters =
                ets_names_an_action(text + 1) || ets_script_find_event(checker->script, text + 1);
            ets_set_severity(draft, matters ? ETS_WARNING : ETS_NOTE);
        }
    } else if (checker->any_garbled && strchr("{}", after[-1])) {
        flag_touching_brace(checker, token->span);
    } else if (is_wide(*after) && !is_blank(after) && is_letter(after[-1])) {
        flag_bytes(checker, ETS_CODE_NON_ASCII, (ets_span){token->span.start, token->span.end + 1},
                   "outside quotes the game reads accented letters and curly quotes as spaces, so "
                   "this word ends early");
    }
}

static void check_spelling(ets_checker *checker, int block, ets_span span, const char *written,
                           const char *name) {
    if (!ets_same_name(written, name)) {
        ets_draft *draft = ets_flag(checker, ETS_CODE_NAME_BY_CHECKSUM, block, span,
                                    "'%.60s' is misspelt; ET: Legacy reads it as '%s' only because "
                                    "both have the same checksum",
                                    written, name);
        ets_add_sure_fix(draft, span, name);
    }
}

static void check_header(ets_checker *checker, const ets_handler *handler) {
    if (!handler->event) {
        return;
    }
    check_spelling(checker, handler->block, handler->name_span, handler->name,
                   handler->event->name);
    const char *brace = strpbrk(handler->parameters, "{}");
    const char *comment = strstr(handler->parameters, "//");
    if (handler->event->match == ETS_MATCH_TEXT && (brace || comment)) {
        ets_draft *draft = ets_flag(
            checker, comment ? ETS_CODE_COMMENT_IN_WORD : ETS_CODE_MISPLACED_BRACE, handler->block,
            handler->parameter_span,
            "a %s that touches a word is part of that word, so this handler is named '%.60s'",
            comment ? "comment" : "brace", handler->parameters);
        ets_set_severity(draft, ETS_WARNING);
    }
}

/* Compares the tokens of a line, from the one after its name, with what its action gets. */
static void check_second_reading(ets_checker *checker, int index, int token) {
    const ets_statement *statement = &checker->tree->statements[index];
    const ets_token *tokens = checker->tree->tokens;
    int block = ets_block_of(checker, index);
    uint32_t end = statement->span.end;
    if (tokens[token - 1].shape == ETS_SHAPE_PAIRS) {
        token = ets_skip_newline(tokens, token) + 1;
    }
    size_t stored = 0;
    for (int argument = 0; tokens[token].span.start < end; token++) {
        const char *text = tokens[token].text;
        if (tokens[token].length == 0 || tokens[token].kind == ETS_TOKEN_CLOSE) {
            argument += tokens[token].length > 0;
            continue;
        }
        stored += tokens[token].length + (strchr(text, ' ') ? 2U : 0U) + (stored > 0);
        const char *read =
            argument < statement->argument_count ? statement->arguments[argument++].text : "";
        if (stored > ETS_MAX_TOKEN_BYTES ||
            tokens[token].span.end - tokens[token].span.start > ETS_MAX_TOKEN_BYTES + 2) {
            ets_flag(
                checker, ETS_CODE_TEXT_CUT, block, tokens[token].span,
                "the game keeps only the first %d bytes of an action's arguments, which end here",
                ETS_MAX_TOKEN_BYTES);
            return;
        }
        if (strcmp(read, text) != 0) {
            ets_flag(checker, ETS_CODE_ARGUMENT_SPLIT, block, tokens[token].span,
                     "the game reads this argument a second time when the line runs, and then gets "
                     "'%.60s'",
                     read);
            return;
        }
    }
}

static void check_names(ets_checker *checker, int index) {
    const ets_statement *statement = &checker->tree->statements[index];
    for (int i = 0; i < statement->argument_count; i++) {
        const ets_argument *argument = &statement->arguments[i];
        if (!ets_is_among(argument->kind, ETS_SHORT_NAMES | ETS_ENTITY_NAMES)) {
            continue;
        }
        const char *comment = strstr(argument->text, "//");
        if (comment) {
            uint32_t at = argument->span.start + (uint32_t)(comment - argument->text);
            ets_add_sure_fix(
                ets_flag_line(checker, ETS_CODE_COMMENT_IN_WORD, index, i,
                              "a comment that touches a word is part of that word, so the "
                              "game looks for '%.60s'; put a space before the comment",
                              argument->text),
                (ets_span){at, at}, " ");
        } else if (ets_is_among(argument->kind, ETS_SHORT_NAMES) &&
                   strlen(argument->text) > ETS_MAX_SHORT_NAME) {
            ets_flag_line(checker, ETS_CODE_TEXT_CUT, index, i,
                          "the game keeps only the first %d bytes of this name",
                          ETS_MAX_SHORT_NAME);
        }
    }
}

static void check_statements(ets_checker *checker) {
    const ets_token *tokens = checker->tree->tokens;
    int token = 0;
    for (int i = 0; i < checker->tree->statement_count; i++) {
        const ets_statement *statement = &checker->tree->statements[i];
        int block = ets_block_of(checker, i);
        /* One block may read on into the text of the next, which has been passed by then. */
        if (!statement->action || checker->garbled[block] ||
            tokens[token].span.start > statement->span.start) {
            continue;
        }
        while (tokens[token].span.end <= statement->span.start) {
            token++;
        }
        check_spelling(checker, block, statement->name_span, statement->name,
                       statement->action->name);
        check_second_reading(checker, i, token + 1);
        check_names(checker, i);
        look_for_lone_return(checker, statement->span.start,
                             tokens[token].shape == ETS_SHAPE_PAIRS ? statement->span.start
                                                                    : statement->span.end);
    }
}

void ets_lint_text(ets_checker *checker) {
    for (int i = 0; i < checker->tree->comment_count; i++) {
        check_comment(checker, checker->tree->comments[i]);
    }
    for (int i = 0; i < checker->tree->token_count; i++) {
        if (checker->tree->tokens[i].length > 0) {
            check_token(checker, &checker->tree->tokens[i]);
        }
    }
    for (int i = 0; i < checker->tree->handler_count; i++) {
        check_header(checker, &checker->tree->handlers[i]);
    }
    check_statements(checker);
}
