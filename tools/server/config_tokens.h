/* Splits a .config or a .campaign into tokens as the game does. They are like C's: names, numbers,
 * single marks and strings, with comments and the lines of a preprocessor. */
#ifndef TOOLS_SERVER_CONFIG_TOKENS_H
#define TOOLS_SERVER_CONFIG_TOKENS_H

#include "tools/files/source.h"

#define MAX_CONFIG_BYTES MEGABYTES(1)

typedef enum {
    CONFIG_NAME,
    CONFIG_NUMBER,
    CONFIG_STRING,
    CONFIG_MARK,
    CONFIG_PLACEHOLDER, /* {{ ... }}, which a league's build fills in */
} config_token_kind;

typedef struct {
    config_token_kind kind;
    const char *text;
    source_place at;
    bool glued;  /* no blank comes before it */
    bool joined; /* it is several neighbouring strings */
} config_token;

typedef struct {
    LIST(config_token) list;
    /* Why the tokens end before the text does, or NULL. */
    const char *fault;
    source_place fault_at;
    bool is_our_limit; /* the fault is a limit of ours, and not the game's */
    string_list strings;
} config_tokens;

/* Reads text that has no NUL. `server`, which may be NULL, is where #include looks. */
void config_tokens_read(config_tokens *tokens, const char *name, const char *text,
                        file_source *server);
void config_tokens_free(config_tokens *tokens);

/* Fails if the text was past our limits. */
bool config_tokens_fit(const config_tokens *tokens, diagnostic_list *errors);

/* Reads a file, and fails unless it is text that the game could read. Free `contents` either way.
 */
bool config_read(const found_file *file, text_buffer *contents, diagnostic_list *errors);

#endif
