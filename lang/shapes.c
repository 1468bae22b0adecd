/* Marks words by the look of their surroundings, for the grammar's sake.
 *
 * The marks that steer recovery go only on words that the game would refuse as an action (a header)
 * or as both action and event (a block's name). So they never change how a good script is read. */
#include "lang/vocabulary.h"

static bool takes_pairs(const char *word) {
    char initial = ets_lower(*word);
    return (initial == 's' && ets_same_name(word, "set")) ||
           (initial == 'c' && ets_same_name(word, "create")) ||
           (initial == 'd' && ets_same_name(word, "delete"));
}

/* `word` leads a run of plain words that ends in the opening `brace`, on its line or the next. */
static void mark_header(ets_compiler *compiler, int word, int brace) {
    ets_token *tokens = compiler->tokens.tokens;
    const char *text = tokens[word].text;
    if (tokens[word].shape == ETS_SHAPE_PLAIN && ets_script_find_event(compiler->script, text)) {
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
    int run = ETS_NONE; /* the first of the latest words that stand together on a line */
    for (int i = 0; i < compiler->tokens.count; i++) {
        if (tokens[i].kind == ETS_TOKEN_WORD) {
            if (i > 0 && tokens[i - 1].kind == ETS_TOKEN_WORD) {
                continue;
            }
            run = i;
            if (takes_pairs(tokens[i].text)) {
                tokens[i].shape = ETS_SHAPE_PAIRS;
            }
        } else if (tokens[i].kind != ETS_TOKEN_NEWLINE) {
            if (tokens[i].kind == ETS_TOKEN_OPEN && run != ETS_NONE) {
                mark_header(compiler, run, i);
                if (ets_begins_handler(&tokens[run])) {
                    mark_block_before(compiler, run);
                }
            }
            run = ETS_NONE;
        }
    }
}
