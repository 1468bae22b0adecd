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
    const ets_token *tokens;
    int block;
    int name;
    int next, last; /* the token to read next, and the one read last */
    int limit;      /* the grammar is told that the file ends here */
    int brace;      /* the block's opening one, or ETS_NONE */
    int handler_brace;
    int abandoned_at; /* where a lost brace was last reported: one report for each place */
    int blamed;       /* a name that has been reported for a brace in it, or ETS_NONE */
    bool is_lost;     /* the rest of the block is out of step, and its errors would mislead */
    ets_suspect suspect;
    int closed_handler, closed_from, closed_at; /* the last to be closed, and its two braces */

    int end;         /* results: one past the block's last token, */
    int fault;       /* its first diagnostic, */
    int brace_fault; /* and its first about braces or quotes */
} ets_parser;

static inline const ets_token *ets_token_at(const ets_parser *parser, int token) {
    return &parser->tokens[token];
}

static inline void ets_pass_line_end(ets_parser *parser) {
    parser->next += parser->next < parser->limit &&
                    ets_token_at(parser, parser->next)->kind == ETS_TOKEN_NEWLINE;
}

/* Reads the last block in the compiler's list, from its name up to the token `limit` at most. */
ets_parser ets_parse_block(ets_compiler *compiler, int name, int limit);
int ets_grammar_parse(ets_parser *parser);

void ets_see_block_brace(ets_parser *parser, int brace);
void ets_close_block(ets_parser *parser, int brace);
void ets_open_handler(ets_parser *parser, int event, int brace);
void ets_close_handler(ets_parser *parser, int brace);
void ets_add_line(ets_parser *parser, int action, int end);
/* Takes the lines that come next, for as long as they have only words. */
void ets_add_plain_lines(ets_parser *parser);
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

/* Records a diagnostic as one that the block's owner meets, and returns it. */
int ets_count_fault(ets_parser *parser, int diagnostic);

/* Mends a statement's arguments where its action sees them otherwise than they are written. */
void ets_split_as_run(ets_compiler *compiler, ets_statement *statement, const ets_token *first,
                      const ets_token *end);

/* A statement's arguments as the game stores them: joined by spaces, and quoted if they hold one.
 */
const char *ets_stored_text(ets_compiler *compiler, const ets_statement *statement);

#endif
