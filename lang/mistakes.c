/* Messages for lost braces and quotes. The game says only that the file ended too soon; these point
 * at the brace that was never closed, and at the token that is most likely to blame. */
#include "lang/parser.h"
#include "lang/vocabulary.h"

#include <string.h>

static ets_suspect suspicion_of_word(const ets_parser *parser, int index) {
    const ets_token *token = ets_token_at(parser, index);
    const char *text = ets_token_at(parser, index)->text;
    if (token->is_quoted) {
        if (memchr(text, '\n', token->length)) {
            return (ets_suspect){index, ETS_CODE_UNCLOSED_STRING,
                                 "this quoted text has no closing quote on its line"};
        }
    } else if (ets_ends_in_brace(token)) {
        return (ets_suspect){
            index, ETS_CODE_MISPLACED_BRACE,
            "a brace that touches a word is part of that word: give it a line of its own"};
    }
    return (ets_suspect){.token = ETS_NONE};
}

/* `structural` is a brace that the grammar took for one. */
static ets_suspect suspicion_of_brace(const ets_parser *parser, int index, bool structural) {
    const ets_token *token = ets_token_at(parser, index);
    const char *explanation = NULL;
    if (structural) {
        explanation = token->length > 1 ? "the game reads only the first character of this word, "
                                          "as one brace: give each brace a line of its own"
                                        : NULL;
    } else if (token->kind == ETS_TOKEN_CLOSE) {
        explanation = "a '}' on an action's line is read as one of its arguments and closes "
                      "nothing: give it a line of its own";
    } else {
        explanation = "this '{' is read as an argument of the action: if a handler begins here, "
                      "the one before it is missing its '}'";
    }
    return (ets_suspect){explanation ? index : ETS_NONE, ETS_CODE_MISPLACED_BRACE, explanation};
}

void ets_look_for_suspects(ets_parser *parser, int first, int end, bool in_header) {
    for (int i = first; i < end && parser->suspect.token == ETS_NONE; i++) {
        ets_token_kind kind = ets_token_at(parser, i)->kind;
        if (kind == ETS_TOKEN_WORD) {
            ets_suspect found = suspicion_of_word(parser, i);
            if (found.token != ETS_NONE) {
                parser->suspect = found;
            }
        } else if (kind == ETS_TOKEN_CLOSE && in_header) {
            parser->suspect =
                (ets_suspect){first, ETS_CODE_MISSING_OPEN_BRACE, "this handler has no '{'"};
        } else if (kind == ETS_TOKEN_OPEN || kind == ETS_TOKEN_CLOSE) {
            parser->suspect = suspicion_of_brace(parser, i, in_header || end == first + 1);
        }
    }
}

/* The blanks before an offset, or ETS_NONE if something else stands there on its line. */
static int indentation_at(const ets_parser *parser, uint32_t offset) {
    const char *text = parser->compiler->script->tree.text;
    int width = 0;
    for (; offset > 0 && text[offset - 1] != '\n'; offset--) {
        if (text[offset - 1] != ' ' && text[offset - 1] != '\t') {
            return ETS_NONE;
        }
        width += text[offset - 1] == '\t' ? 4 : 1;
    }
    return width;
}

/* Whether the brace that has closed the last handler looks like the block's. */
static bool is_outdented(const ets_parser *parser) {
    const ets_handler *handler = &parser->compiler->handlers.items[parser->closed_handler];
    int width = indentation_at(parser, ets_token_at(parser, parser->closed_at)->span.start);
    return width != ETS_NONE && width < indentation_at(parser, handler->span.start) &&
           width <= indentation_at(parser, ets_token_at(parser, parser->name)->span.start);
}

static int count_brace_fault(ets_parser *parser, int diagnostic) {
    if (parser->brace_fault == ETS_NONE) {
        parser->brace_fault = diagnostic;
    }
    return ets_count_fault(parser, diagnostic);
}

void ets_count_unknown_name(ets_parser *parser, int token, int diagnostic) {
    if (!strpbrk(ets_token_at(parser, token)->text, "{}")) {
        ets_count_fault(parser, diagnostic);
        return;
    }
    count_brace_fault(parser, diagnostic);
    parser->blamed = token;
}

/* A handler without its '{' takes that of a set or create below it, whose keys are no actions. */
void ets_check_header(ets_parser *parser, int event, int brace) {
    int word =
        brace - 1 - (brace > event && ets_token_at(parser, brace - 1)->kind == ETS_TOKEN_NEWLINE);
    if (parser->is_lost || word <= event || ets_token_at(parser, word)->shape != ETS_SHAPE_PAIRS ||
        ets_token_at(parser, word - 1)->kind != ETS_TOKEN_NEWLINE) {
        return;
    }
    int key = ets_skip_newline(parser->compiler->tokens.tokens, brace + 1);
    if (ets_token_at(parser, key)->kind == ETS_TOKEN_WORD &&
        !ets_look_up_action(parser->compiler, ets_token_at(parser, key)->text)) {
        count_brace_fault(parser,
                          ets_report(parser->compiler, ETS_CODE_MISSING_OPEN_BRACE, ETS_WHEN_READ,
                                     parser->block, ets_token_at(parser, event)->span,
                                     "this handler has no '{'"));
        parser->is_lost = true;
    }
}

void ets_see_empty_string(ets_parser *parser, int token) {
    count_brace_fault(
        parser,
        ets_report(parser->compiler, ETS_CODE_EMPTY_STRING, ETS_WHEN_READ, parser->block,
                   ets_token_at(parser, token)->span,
                   "the game reads \"\" as the end of the file: put a space between the quotes"));
}

void ets_see_stray_open(ets_parser *parser, int brace) {
    count_brace_fault(parser, ets_report(parser->compiler, ETS_CODE_STRAY_BRACE, ETS_WHEN_READ,
                                         parser->block, ets_token_at(parser, brace)->span,
                                         "this '{' is in the place of an action"));
}

/* Reports that what began at `token` was still open at the token read last. */
static void report_unclosed(ets_parser *parser, int token, ets_code code, const char *what) {
    if (parser->abandoned_at == parser->last || parser->is_lost) {
        return;
    }
    parser->abandoned_at = parser->last;
    ets_compiler *compiler = parser->compiler;
    ets_suspect suspect = parser->suspect;
    parser->suspect.token = ETS_NONE;
    if (suspect.token != ETS_NONE && suspect.token == parser->blamed) {
        return;
    }
    /* A lost quote or '{' is the mistake itself, and what is left open only follows from it. */
    bool is_cause = suspect.token != ETS_NONE && suspect.code != ETS_CODE_MISPLACED_BRACE;
    if (is_cause) {
        token = suspect.token;
        code = suspect.code;
        what = suspect.explanation;
    }
    int diagnostic = ets_report(compiler, code, ETS_WHEN_READ, parser->block,
                                ets_token_at(parser, token)->span, "%s", what);
    ets_diagnostic *reported = ets_reported(compiler, count_brace_fault(parser, diagnostic));
    const ets_token *last = ets_token_at(parser, parser->last);
    if (is_cause) {
        return;
    }
    if (suspect.token != ETS_NONE) {
        reported->note = suspect.explanation;
        reported->note_span = ets_token_at(parser, suspect.token)->span;
    } else if (last->kind == ETS_TOKEN_WORD) {
        reported->note = last->shape == ETS_SHAPE_HEADER
                             ? "a '}' is missing before this next handler"
                             : "a '}' is missing before this next block";
        reported->note_span = last->span;
    }
}

static const char *describe_unclosed_handler(const ets_parser *parser) {
    ets_compiler *compiler = parser->compiler;
    const ets_handler *handler = &compiler->handlers.items[compiler->handlers.count - 1];
    return ets_arena_format(&compiler->scratch, "the '{' of handler '%.30s%s%.60s' is never closed",
                            handler->name, *handler->parameters ? " " : "", handler->parameters);
}

void ets_abandon_pairs(ets_parser *parser, int action) {
    report_unclosed(
        parser, action, ETS_CODE_UNCLOSED_BRACE,
        "a '}' is missing after this action's keys and values, which makes the server hang");
}

void ets_abandon_header(ets_parser *parser, int event) {
    ets_open_handler(parser, event, event);
    ets_look_for_suspects(parser, event, parser->last, true);
    report_unclosed(parser, event, ETS_CODE_MISSING_OPEN_BRACE, "this handler has no '{'");
}

void ets_abandon_handler(ets_parser *parser) {
    if (!parser->compiler->arena->failed) {
        report_unclosed(parser, parser->handler_brace, ETS_CODE_UNCLOSED_BRACE,
                        describe_unclosed_handler(parser));
    }
}

void ets_abandon_block(ets_parser *parser) {
    ets_compiler *compiler = parser->compiler;
    ets_block *block = &compiler->blocks.items[parser->block];
    parser->end = parser->last;
    block->span.end = ets_token_at(parser, parser->last - 1)->span.end;
    if (compiler->arena->failed) {
        return;
    }
    if (parser->closed_handler != ETS_NONE && is_outdented(parser)) {
        report_unclosed(parser, parser->closed_from, ETS_CODE_UNCLOSED_BRACE,
                        describe_unclosed_handler(parser));
    } else if (parser->brace != ETS_NONE) {
        report_unclosed(parser, parser->brace, ETS_CODE_UNCLOSED_BRACE,
                        ets_arena_format(&compiler->scratch,
                                         "the '{' of block '%.60s' is never closed", block->name));
    } else {
        report_unclosed(parser, parser->name, ETS_CODE_MISSING_OPEN_BRACE,
                        ets_arena_format(&compiler->scratch,
                                         "'%.60s' is read as a block's name, but no '{' follows it",
                                         block->name));
    }
}
