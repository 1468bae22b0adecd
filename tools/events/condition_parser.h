/* What the two halves of the parser of conditions share: a cursor, and ways to add nodes. There are
 * no tokens, since what ends a word depends on what is expected: `*18` and `gate-2` are names. */
#ifndef TOOLS_EVENTS_CONDITION_PARSER_H
#define TOOLS_EVENTS_CONDITION_PARSER_H

#include "tools/events/condition.h"

typedef struct {
    condition_set *set;
    const char *at; /* never at a blank */
    int nesting;
    text_buffer *error;
} condition_parser;

/* Both report a fault at the cursor, and return ETS_NONE. */
int parser_fail(condition_parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);
int parser_expected(condition_parser *parser, const char *what);

/* The length of the run of letters, digits and underscores at the cursor. */
size_t parser_word_length(const condition_parser *parser);
void parser_skip(condition_parser *parser, size_t length);
/* Steps over a whole word, in any case, or a symbol, if it is next. */
bool parser_accept(condition_parser *parser, const char *text);
/* A name or a quoted text, to be freed with free(); NULL, with no fault, if there is none. */
char *parser_take_name(condition_parser *parser);

/* A node of this kind with nothing filled in. */
condition_node blank_node(condition_kind kind);
/* These return the new node. An operand of ETS_NONE, from a fault, gives ETS_NONE. */
int parser_add(condition_parser *parser, condition_node node);
int parser_add_number(condition_parser *parser, int64_t number);
int parser_add_unary(condition_parser *parser, condition_kind kind, int operand);
int parser_add_binary(condition_parser *parser, condition_kind kind, int left, int right);

int parser_find_definition(const condition_parser *parser, const char *name);

/* A number, a state, a happening, or the use of a definition. */
int parse_atom(condition_parser *parser);
bool is_condition_keyword(const char *word);

#endif
