/* Marks words by the look of their surroundings, for the grammar's sake.
 *
 * The marks that steer recovery go only on words that the game would refuse as an action (a header)
 * or as both action and event (a block's name). So they never change how a good script is read. */
#include "lang/vocabulary.h"

#include <string.h>

static inline bool takes_pairs(const char *word) {
    switch (*word | ('a' - 'A')) {
    case 's':
        return ets_same_name(word, "set");
    case 'c':
        return ets_same_name(word, "create");
    case 'd':
        return ets_same_name(word, "delete");
    default:
        return false;
    }
}

static bool takes_body(const ets_compiler *compiler, const char *word) {
    const ets_compile_options *options = &compiler->script->options;
    for (size_t i = 0; i < options->action_count; i++) {
        if ((options->actions[i].traits & ETS_TAKES_BODY) &&
            strcmp(options->actions[i].name, word) == 0) {
            return true;
        }
    }
    return false;
}

/* Makes plain words of the braces inside the body that follows `word`. False if it never ends. */
static bool flatten_body(ets_tokens *all, int word) {
    ets_token *tokens = all->tokens;
    int open = ets_skip_newline(tokens, word + 1);
    int close = open;
    for (int depth = tokens[open].kind == ETS_TOKEN_OPEN; depth > 0;) {
        if (++close == all->count) {
            return false;
        }
        depth += (tokens[close].kind == ETS_TOKEN_OPEN) - (tokens[close].kind == ETS_TOKEN_CLOSE);
    }
    for (int i = open + 1; i < close; i++) {
        if (tokens[i].kind == ETS_TOKEN_OPEN || tokens[i].kind == ETS_TOKEN_CLOSE) {
            tokens[i].kind = ETS_TOKEN_WORD;
        }
    }
    return true;
}

/* `word` leads a run of plain words that ends in the opening `brace`, on its line or the next. */
static void mark_header(ets_compiler *compiler, int word, int brace) {
    ets_token *tokens = compiler->tokens.tokens;
    const char *text = tokens[word].text;
    if (tokens[word].shape == ETS_SHAPE_PLAIN && ets_event_named(compiler, &tokens[word])) {
        bool brace_is_argument =
            tokens[brace - 1].kind != ETS_TOKEN_NEWLINE && ets_look_up_action(compiler, text);
        tokens[word].shape = brace_is_argument ? ETS_SHAPE_TRIGGER_BRACE : ETS_SHAPE_HEADER;
    }
}

/* Marks the word before a header that is the first thing inside a brace. */
static void mark_block_before(ets_compiler *compiler, int header) {
    ets_token *tokens = compiler->tokens.tokens;
    int brace = header - 1 - (header > 1 && tokens[header - 1].kind == ETS_TOKEN_NEWLINE);
    if (brace < 1 || tokens[brace].kind != ETS_TOKEN_OPEN) {
        return;
    }
    int name = brace - 1 - (brace > 1 && tokens[brace - 1].kind == ETS_TOKEN_NEWLINE);
    const char *text = tokens[name].text;
    bool leads_line = name == 0 || tokens[name - 1].kind == ETS_TOKEN_NEWLINE;
    if (leads_line && tokens[name].kind == ETS_TOKEN_WORD && !takes_pairs(text) &&
        !ets_look_up_event(compiler, text) && !ets_look_up_action(compiler, text)) {
        tokens[name].shape = ETS_SHAPE_BLOCK;
    }
}

void ets_mark_shapes(ets_compiler *compiler) {
    ets_token *tokens = compiler->tokens.tokens;
    ets_token *run = NULL; /* the first of the latest words that stand together on a line */
    bool has_own_actions = compiler->script->options.action_count > 0;
    bool bodies_end = true; /* seeking the end again and again would take too long */
    int depth = 0;
    for (ets_token *token = tokens; token->kind != ETS_TOKEN_END; token++) {
        if (token->kind == ETS_TOKEN_WORD) {
            run = token;
            if (takes_pairs(run->text)) {
                run->shape = ETS_SHAPE_PAIRS;
            } else if (has_own_actions && takes_body(compiler, run->text)) {
                run->shape = ETS_SHAPE_PAIRS;
                bodies_end = bodies_end && flatten_body(&compiler->tokens, (int)(run - tokens));
            }
            for (; depth == 0 && token->kind == ETS_TOKEN_WORD; token++) {
                ETS_APPEND(&compiler->scratch, compiler->outer_words, token->text);
            }
            while (token->kind == ETS_TOKEN_WORD) {
                token++;
            }
        }
        if (token->kind == ETS_TOKEN_NEWLINE) {
            continue;
        }
        depth += (token->kind == ETS_TOKEN_OPEN) - (token->kind == ETS_TOKEN_CLOSE && depth > 0);
        if (token->kind == ETS_TOKEN_OPEN && run) {
            mark_header(compiler, (int)(run - tokens), (int)(token - tokens));
            if (ets_begins_handler(run)) {
                mark_block_before(compiler, (int)(run - tokens));
            }
        }
        run = NULL;
    }
}
