/* The reading of one block by the grammar, and the tree builder that the grammar calls. */
#ifndef LANG_PARSER_H
#define LANG_PARSER_H

#include "lang/compiler.h"

/* A token that the game reads otherwise than it looks, and the likely cause of a brace error. */
typedef struct {
    int token; /* or ETS_NONE */
    ets_code code;
    const char *explanation;
} ets_suspect;

/* Tokens are given by their index. */
typedef struct {
    ets_compiler *compiler;
    int block;
    int name;
    int next, last; /* the token to read next, and the one read last */
    int limit;      /* the grammar is told that the file ends here */
    int brace;      /* the block's opening one, or ETS_NONE */
    int handler_brace;
    bool begins_line; /* the next token does, inside a handler */
    int abandoned_at; /* where a lost brace was last reported: one report for each place */
    int blamed;       /* a name that has been reported for a brace in it, or ETS_NONE */
    bool is_lost;     /* the rest of the block is out of step, and its errors would mislead */
    ets_suspect suspect;
    ets_suspect outdented; /* a handler whose closing brace looks like the block's */

    int end;         /* results: one past the block's last token, */
    int fault;       /* its first diagnostic, */
    int brace_fault; /* and its first about braces or quotes */
} ets_parser;

static inline const ets_token *ets_token_at(const ets_parser *parser, int token) {
    return &parser->compiler->tokens.tokens[token];
}

/* Reads the last block in the compiler's list, from its name up to the token `limit` at most. */
ets_parser ets_parse_block(ets_compiler *compiler, int name, int limit);
int ets_grammar_parse(ets_parser *parser);

void ets_see_block_brace(ets_parser *parser, int brace);
void ets_close_block(ets_parser *parser, int brace);
void ets_open_handler(ets_parser *parser, int event, int brace);
void ets_close_handler(ets_parser *parser, int brace);
void ets_add_line(ets_parser *parser, int action, int end);
void ets_add_pairs(ets_parser *parser, int action, int opening, int closing);

/* What the grammar does on a mistake: in mistakes.c. */
void ets_count_unknown_name(ets_parser *parser, int token, int diagnostic);
void ets_check_header(ets_parser *parser, int event, int brace);
void ets_see_empty_string(ets_parser *parser, int token);
void ets_see_stray_open(ets_parser *parser, int brace);
void ets_abandon_pairs(ets_parser *parser, int action);
void ets_abandon_header(ets_parser *parser, int event);
void ets_abandon_handler(ets_parser *parser);
void ets_abandon_block(ets_parser *parser);

/* Notes the tokens from `first` to before `end` that could be behind a brace error. */
void ets_look_for_suspects(ets_parser *parser, int first, int end, bool in_header);
void ets_check_indentation(ets_parser *parser, int closing_brace);

/* Records a diagnostic as one that the block's owner meets, and returns it. */
int ets_count_fault(ets_parser *parser, int diagnostic);

/* Gives a statement its arguments, the tokens from `first` to before `end`, as its action sees them
 * when it runs. */
void ets_read_arguments(ets_compiler *compiler, ets_statement *statement, int first, int end);

/* A statement's arguments as the game stores them: joined by spaces, and quoted if they hold one.
 */
const char *ets_stored_text(ets_compiler *compiler, const ets_statement *statement);

#endif
