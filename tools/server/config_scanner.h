/* The parts of the reader of config_tokens.h: config_scanner.c finds the tokens of one text,
 * config_condition.c works out an #if, and config_tokens.c obeys the directives. */
#ifndef TOOLS_SERVER_CONFIG_SCANNER_H
#define TOOLS_SERVER_CONFIG_SCANNER_H

#include "tools/server/config_tokens.h"

typedef struct {
    config_tokens *tokens; /* keeps the tokens' text, and the first fault */
    const char *next;
    source_place at;
} config_scanner;

/* False at the end of the text, or after a fault. */
bool scan_token(config_scanner *in, config_token *token);
/* Also false at the end of `*line`, which moves on where a `\` joins two lines. */
bool scan_token_on_line(config_scanner *in, int *line, config_token *token);

/* These end the tokens at a fault of the text, or at a limit of ours, and return false. */
bool stop_tokens(config_tokens *tokens, source_place at, const char *fault);
bool stop_tokens_at_limit(config_tokens *tokens, source_place at, const char *limit);

/* Works out the numbers and marks of a condition. False if they are not one. */
bool evaluate_condition(const config_token *tokens, size_t count, bool *is_true);

#endif
