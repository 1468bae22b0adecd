/* One block, as the entity that owns it reads it: line by line.
 *
 * Every value is the index of a token. The actions only call the tree builder. The game accepts
 * nearly any token anywhere, so a syntax error can only be a lost brace, found at the end of the
 * file or at a word that plainly begins a handler or a block. Each `error` rule closes what was left
 * open and goes on from that very word.
 *
 * A rule that ends in a token is reduced before another is read. So its action may take what comes
 * next without the grammar, which is how most of a script is read: line ends that mean nothing, and
 * lines of mere words. */

%require "3.6"
%define api.pure full
%define api.prefix {ets_grammar_}
%define api.token.prefix {TOKEN_}
%define api.token.raw
%define api.value.type {int}
%param {ets_parser *parser}
%expect 0

%code requires {
#include "lang/parser.h"
}

%code {
/* All recursion is on the left, so the stack never outgrows its first size. */
#define YYMAXDEPTH YYINITDEPTH

static int ets_grammar_lex(int *value, ets_parser *parser);

static void ets_grammar_error(ets_parser *parser, const char *message) {
    (void)parser, (void)message; /* the `error` rules say it better */
}
}

%token WORD PAIRS_WORD HEADER_WORD BLOCK_WORD OPEN CLOSE EMPTY NEWLINE

%%

block
    : word members CLOSE                 { ets_close_block(parser, $3); YYACCEPT; }
    | word members error                 { ets_abandon_block(parser); YYACCEPT; }
    ;

members
    : %empty
    | members NEWLINE
    | members OPEN                       { ets_see_block_brace(parser, $2); }
    | members EMPTY                      { ets_see_empty_string(parser, $2); }
    | members handler CLOSE              { ets_close_handler(parser, $3); ets_pass_line_end(parser); }
    | members handler error              { ets_abandon_handler(parser); yyerrok; }
    ;

/* An event and its parameters. Its value is the event. */
header
    : WORD
    | PAIRS_WORD
    | HEADER_WORD
    | header WORD                        { ets_pass_line_end(parser); }
    | header shaped_word
    | header NEWLINE
    | header CLOSE
    | header EMPTY                       { ets_see_empty_string(parser, $2); }
    ;

/* All of one but its closing brace. */
handler
    : header OPEN                        {
                                             ets_open_handler(parser, $1, $2);
                                             ets_pass_line_end(parser);
                                             ets_add_plain_lines(parser);
                                         }
    | header error                       { ets_abandon_header(parser, $1); yyerrok; }
    | handler NEWLINE                    { ets_add_plain_lines(parser); }
    | handler OPEN                       { ets_see_stray_open(parser, $2); }
    | handler EMPTY                      { ets_see_empty_string(parser, $2); }
    | handler WORD arguments NEWLINE     { ets_add_line(parser, $2, $4); ets_add_plain_lines(parser); }
    | handler WORD arguments EMPTY       { ets_add_line(parser, $2, $4); }
    | handler PAIRS_WORD opening pairs CLOSE { ets_add_pairs(parser, $2, $3, $5); }
    | handler PAIRS_WORD opening pairs error { ets_abandon_pairs(parser, $2); yyerrok; }
    ;

arguments
    : %empty
    | arguments WORD
    | arguments shaped_word
    | arguments OPEN
    | arguments CLOSE
    ;

/* This should be a brace, but the game takes whatever comes. */
opening
    : any
    | NEWLINE any                        { $$ = $2; }
    ;

any: word | OPEN | CLOSE | EMPTY ;

pairs
    : %empty
    | pairs word
    | pairs OPEN
    | pairs EMPTY
    | pairs NEWLINE
    ;

word: WORD | shaped_word ;

shaped_word: PAIRS_WORD | HEADER_WORD | BLOCK_WORD ;

%%

static int ets_grammar_lex(int *value, ets_parser *parser) {
    static const uint8_t by_kind[] = {
        [ETS_TOKEN_OPEN] = TOKEN_OPEN,
        [ETS_TOKEN_CLOSE] = TOKEN_CLOSE,
        [ETS_TOKEN_EMPTY] = TOKEN_EMPTY,
        [ETS_TOKEN_NEWLINE] = TOKEN_NEWLINE,
        [ETS_TOKEN_END] = TOKEN_YYEOF,
    };
    static const uint8_t by_shape[] = {
        [ETS_SHAPE_PLAIN] = TOKEN_WORD,
        [ETS_SHAPE_PAIRS] = TOKEN_PAIRS_WORD,
        [ETS_SHAPE_HEADER] = TOKEN_HEADER_WORD,
        [ETS_SHAPE_TRIGGER_BRACE] = TOKEN_WORD,
        [ETS_SHAPE_BLOCK] = TOKEN_BLOCK_WORD,
    };
    if (parser->next >= parser->limit) {
        /* A block that is cut short still ends its last line. */
        *value = parser->last = parser->limit;
        return parser->next++ == parser->limit ? TOKEN_NEWLINE : TOKEN_YYEOF;
    }
    *value = parser->last = parser->next++;
    const ets_token *token = ets_token_at(parser, *value);
    return token->kind == ETS_TOKEN_WORD ? by_shape[token->shape] : by_kind[token->kind];
}
