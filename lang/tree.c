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
        .block = compiler->blocks.count - 1,
        .name = name,
        .next = name,
        .limit = limit,
        .brace = ETS_NONE,
        .abandoned_at = ETS_NONE,
        .blamed = ETS_NONE,
        .suspect.token = ETS_NONE,
        .outdented.token = ETS_NONE,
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

void ets_open_handler(ets_parser *parser, int event, int brace) {
    ets_compiler *compiler = parser->compiler;
    if (!ETS_MAKE_ROOM(compiler->arena, compiler->handlers)) {
        return;
    }
    const char *name = ets_token_at(parser, event)->text;
    ets_span name_span = ets_token_at(parser, event)->span;
    ets_handler *handler = &compiler->handlers.items[compiler->handlers.count++];
    *handler = (ets_handler){
        .name = name,
        .event = ets_look_up_event(compiler, name),
        .block = parser->block,
        .first_statement = compiler->statements.count,
        .span = {name_span.start, ets_token_at(parser, brace)->span.end},
        .name_span = name_span,
        .parameter_span = {name_span.end, name_span.end},
    };
    read_parameters(compiler, handler, event + 1, brace);
    parser->handler_brace = brace;
    ets_look_for_suspects(parser, event, brace + 1, true);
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
        ets_look_for_suspects(parser, brace, brace + 1, false);
        ets_check_indentation(parser, brace);
    }
}

/* The arguments are the tokens from `first` to before `end`; `last` is the statement's last. */
static void add_statement(ets_parser *parser, int action, int first, int end, int last) {
    ets_compiler *compiler = parser->compiler;
    ets_handler *handler = current_handler(parser);
    if (!handler || !ETS_MAKE_ROOM(compiler->arena, compiler->statements)) {
        return;
    }
    const char *name = ets_token_at(parser, action)->text;
    ets_span name_span = ets_token_at(parser, action)->span;
    ets_statement *statement = &compiler->statements.items[compiler->statements.count++];
    *statement = (ets_statement){
        .name = name,
        .action = ets_look_up_action(compiler, name),
        .handler = compiler->handlers.count - 1,
        .callee = ETS_NONE,
        .span = {name_span.start, ets_token_at(parser, last)->span.end},
        .name_span = name_span,
    };
    ets_read_arguments(compiler, statement, first, end);
    handler->span.end = statement->span.end;
    if (!statement->action && !parser->is_lost) {
        ets_count_unknown_name(parser, action,
                               ets_report_unknown_action(compiler, statement, parser->block));
    }
    if (++handler->statement_count == MAX_ACTIONS + 1) {
        ets_count_fault(
            parser,
            ets_report(compiler, ETS_CODE_TOO_MANY_ACTIONS, ETS_WHEN_READ, parser->block, name_span,
                       "this handler has more than %d actions: move some to another handler",
                       MAX_ACTIONS));
    }
}

void ets_add_line(ets_parser *parser, int action, int end) {
    add_statement(parser, action, action + 1, end, end - 1);
    ets_look_for_suspects(parser, action, end, false);
}

void ets_add_pairs(ets_parser *parser, int action, int opening, int closing) {
    add_statement(parser, action, opening + 1, closing, closing);
    if (ets_token_at(parser, opening)->kind != ETS_TOKEN_OPEN &&
        parser->suspect.token == ETS_NONE) {
        parser->suspect = (ets_suspect){action, ETS_CODE_MISSING_OPEN_BRACE,
                                        "this action needs a '{' before its keys and values"};
    }
    ets_look_for_suspects(parser, opening + 1, closing, false);
}
