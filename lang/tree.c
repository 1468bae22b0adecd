/* Builds the syntax tree as the grammar recognises its parts. */
#include "lang/parser.h"
#include "lang/vocabulary.h"

#include <string.h>

enum { MAX_HANDLERS = 196, MAX_ACTIONS = 195 };

static ets_block *current_block(const ets_parser *parser) {
    return &parser->compiler->blocks.items[parser->block];
}

/* NULL once memory has run out. */
static ets_handler *current_handler(const ets_parser *parser) {
    const ets_compiler *compiler = parser->compiler;
    return compiler->arena->failed ? NULL : &compiler->handlers.items[compiler->handlers.count - 1];
}

ets_parser ets_parse_block(ets_compiler *compiler, int name, int limit) {
    ets_parser parser = {
        .compiler = compiler,
        .tokens = compiler->tokens.tokens,
        .block = compiler->blocks.count - 1,
        .name = name,
        .next = name,
        .limit = limit,
        .brace = ETS_NONE,
        .abandoned_at = ETS_NONE,
        .blamed = ETS_NONE,
        .suspect.token = ETS_NONE,
        .closed_handler = ETS_NONE,
        .end = name + 1,
        .fault = ETS_NONE,
        .brace_fault = ETS_NONE,
    };
    ets_grammar_parse(&parser);
    return parser;
}

int ets_count_fault(ets_parser *parser, int diagnostic) {
    if (parser->fault == ETS_NONE) {
        parser->fault = diagnostic;
    }
    return diagnostic;
}

void ets_see_block_brace(ets_parser *parser, int brace) {
    ets_look_for_suspects(parser, brace, brace + 1, true);
    if (parser->brace == ETS_NONE && current_block(parser)->handler_count == 0) {
        parser->brace = brace;
    }
}

void ets_close_block(ets_parser *parser, int brace) {
    current_block(parser)->span.end = ets_token_at(parser, brace)->span.end;
    parser->end = brace + 1;
}

/* Joins the tokens from `first` to before `end` into a handler's parameters. */
static void read_parameters(ets_compiler *compiler, ets_handler *handler, int first, int end) {
    const ets_tokens *tokens = &compiler->tokens;
    const ets_token *only = &tokens->tokens[first];
    if (first < end && only->length > 0 && ets_skip_newline(tokens->tokens, first + 1) == end) {
        handler->parameters = only->text;
        handler->parameter_span = only->span;
        return;
    }
    char text[ETS_MAX_TOKEN_BYTES + 1];
    size_t length = 0;
    for (int i = first; i < end; i++) {
        const ets_token *token = &tokens->tokens[i];
        if (token->length == 0) {
            continue;
        }
        if (length == 0) {
            handler->parameter_span = token->span;
        } else if (length < ETS_MAX_TOKEN_BYTES) {
            text[length++] = ' ';
        }
        handler->parameter_span.end = token->span.end;
        size_t room = ETS_MAX_TOKEN_BYTES - length;
        size_t kept = token->length < room ? token->length : room;
        memcpy(text + length, token->text, kept);
        length += kept;
    }
    handler->parameters = length ? ets_arena_copy(compiler->arena, text, length) : "";
}

static inline bool is_plain_word(const ets_token *token) {
    return token->kind == ETS_TOKEN_WORD && !token->is_quoted && !ets_ends_in_brace(token);
}

static bool is_plain_header(const ets_token *token, const ets_token *brace) {
    while (is_plain_word(token)) {
        token++;
    }
    return token + (token->kind == ETS_TOKEN_NEWLINE) == brace && brace->kind == ETS_TOKEN_OPEN &&
           brace->length == 1;
}

void ets_open_handler(ets_parser *parser, int event, int brace) {
    ets_compiler *compiler = parser->compiler;
    if (!ETS_MAKE_ROOM(compiler->arena, compiler->handlers)) {
        return;
    }
    const char *name = ets_token_at(parser, event)->text;
    ets_span name_span = ets_token_at(parser, event)->span;
    const ets_event *exact = ets_event_named(compiler, ets_token_at(parser, event));
    ets_handler *handler = &compiler->handlers.items[compiler->handlers.count++];
    *handler = (ets_handler){
        .name = name,
        .event = exact ? exact : ets_look_up_event(compiler, name),
        .block = parser->block,
        .first_statement = compiler->statements.count,
        .span = {name_span.start, ets_token_at(parser, brace)->span.end},
        .name_span = name_span,
        .parameter_span = {name_span.end, name_span.end},
    };
    read_parameters(compiler, handler, event + 1, brace);
    parser->handler_brace = brace;
    if (!is_plain_header(ets_token_at(parser, event), ets_token_at(parser, brace))) {
        ets_look_for_suspects(parser, event, brace + 1, true);
    }
    ets_check_header(parser, event, brace);
    if (!handler->event && !parser->is_lost) {
        ets_count_unknown_name(parser, event, ets_report_unknown_event(compiler, handler));
    }
    ets_block *block = current_block(parser);
    if (++block->handler_count == MAX_HANDLERS + 1) {
        ets_count_fault(
            parser,
            ets_report(compiler, ETS_CODE_TOO_MANY_HANDLERS, ETS_WHEN_READ, parser->block,
                       name_span,
                       "block '%.60s' has more than %d handlers: move some to another block",
                       block->name, MAX_HANDLERS));
    }
}

void ets_close_handler(ets_parser *parser, int brace) {
    ets_handler *handler = current_handler(parser);
    if (handler) {
        handler->span.end = ets_token_at(parser, brace)->span.end;
        if (ets_token_at(parser, brace)->length > 1) {
            ets_look_for_suspects(parser, brace, brace + 1, false);
        }
        parser->closed_handler = parser->compiler->handlers.count - 1;
        parser->closed_from = parser->handler_brace;
        parser->closed_at = brace;
    }
}

/* Returns whether they are simple: so short and so plain that they need no second look. */
static inline bool read_arguments(ets_arena *arena, ets_statement *statement,
                                  const ets_token *first, const ets_token *end) {
    /* A byte takes at most this much room when stored: with two quotes and a blank. */
    enum { SURELY_FITS = ETS_MAX_TOKEN_BYTES / 4 };
    ets_argument *next =
        first < end ? ets_arena_take(arena, (size_t)(end - first), sizeof *next) : NULL;
    if (!next) {
        return true;
    }
    statement->arguments = next;
    bool is_simple = end->span.start - first->span.start <= SURELY_FITS;
    for (const ets_token *token = first; token < end; token++) {
        if (token->length > 0) {
            *next++ = (ets_argument){token->text, token->span, ETS_ARG_SURPLUS};
            if (token->is_quoted || ets_ends_in_brace(token)) {
                is_simple = false;
            }
        }
    }
    statement->argument_count = (int)(next - statement->arguments);
    return is_simple;
}

/* The arguments are the tokens from `first` to before `end`; `last` is the statement's last.
 * Returns whether they are simple. */
static inline bool add_statement(ets_parser *parser, ets_handler *handler, const ets_token *action,
                                 const ets_token *first, const ets_token *end,
                                 const ets_token *last) {
    ets_compiler *compiler = parser->compiler;
    if (!handler || !ETS_MAKE_ROOM(compiler->arena, compiler->statements)) {
        return false;
    }
    ets_statement *statement = &compiler->statements.items[compiler->statements.count++];
    *statement = (ets_statement){
        .name = action->text,
        .action = ets_action_named(compiler, action),
        .handler = compiler->handlers.count - 1,
        .callee = ETS_NONE,
        .span = {action->span.start, last->span.end},
        .name_span = action->span,
    };
    bool is_simple = read_arguments(compiler->arena, statement, first, end);
    if (!is_simple) {
        ets_split_as_run(compiler, statement, first, end);
    }
    handler->span.end = statement->span.end;
    if (!statement->action && !parser->is_lost) {
        ets_count_unknown_name(parser, (int)(action - parser->tokens),
                               ets_report_unknown_action(compiler, statement, parser->block));
    }
    if (++handler->statement_count == MAX_ACTIONS + 1) {
        ets_count_fault(
            parser,
            ets_report(compiler, ETS_CODE_TOO_MANY_ACTIONS, ETS_WHEN_READ, parser->block,
                       action->span,
                       "this handler has more than %d actions: move some to another handler",
                       MAX_ACTIONS));
    }
    return is_simple;
}

void ets_add_line(ets_parser *parser, int action, int end) {
    const ets_token *tokens = parser->tokens;
    add_statement(parser, current_handler(parser), &tokens[action], &tokens[action + 1],
                  &tokens[end], &tokens[end - 1]);
    ets_look_for_suspects(parser, action, end, false);
}

__attribute__((flatten)) void ets_add_plain_lines(ets_parser *parser) {
    const ets_token *tokens = parser->tokens;
    const ets_token *limit = &tokens[parser->limit];
    const ets_token *action = &tokens[parser->next];
    ets_handler *handler = current_handler(parser);
    while (action < limit && action->kind == ETS_TOKEN_WORD && action->shape == ETS_SHAPE_PLAIN) {
        const ets_token *end = action + 1;
        while (end->kind == ETS_TOKEN_WORD) {
            end++;
        }
        if (end->kind != ETS_TOKEN_NEWLINE || end >= limit) {
            break;
        }
        if (!add_statement(parser, handler, action, action + 1, end, end - 1) ||
            !is_plain_word(action)) {
            ets_look_for_suspects(parser, (int)(action - tokens), (int)(end - tokens), false);
        }
        action = end + 1;
    }
    parser->next = (int)(action - tokens);
}

void ets_add_pairs(ets_parser *parser, int action, int opening, int closing) {
    const ets_token *tokens = parser->tokens;
    add_statement(parser, current_handler(parser), &tokens[action], &tokens[opening + 1],
                  &tokens[closing], &tokens[closing]);
    if (ets_token_at(parser, opening)->kind != ETS_TOKEN_OPEN &&
        parser->suspect.token == ETS_NONE) {
        parser->suspect = (ets_suspect){action, ETS_CODE_MISSING_OPEN_BRACE,
                                        "this action needs a '{' before its keys and values"};
    }
    ets_look_for_suspects(parser, opening + 1, closing, false);
}
