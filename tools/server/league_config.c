/* Reads a .config into blocks of statements, and notes where the game would stumble. */
#include "tools/server/league_config.h"

#include "tools/base/name_pool.h"
#include "tools/server/overrides.h"

enum { MAX_BLOCKS = 1000 };

static const char *const TOP_WORDS[] = {"configname", "version", "signature",
                                        "public",     "init",    "map"};
static const char *const BLOCK_WORDS[] = {"set", "setl", "command", "mapscripthash"};

typedef struct {
    league_config *config;
    const config_token *tokens;
    size_t next, count;
    bool after_secret; /* so the next word may be the rest of a password, and is not quoted */
    bool told_of_template, told_of_minus;
} parser;

static int word_index(const config_token *token, const char *const *words, size_t count) {
    const char *const *found = FIND_AMONG(word, words, count, same_name(token->text, *word));
    return found ? (int)(found - words) : ETS_NONE;
}

static const config_token *peek(const parser *in) {
    return in->next < in->count ? &in->tokens[in->next] : NULL;
}

static bool is_mark(const config_token *token, char mark) {
    return token && token->kind != CONFIG_PLACEHOLDER && token->text[0] == mark;
}

/* Returns the number of the problem. */
static int stop_reading(parser *in, source_place at, const char *map, const char *cause) {
    diagnostic_list *problems = &in->config->problems;
    const config_tokens *tokens = &in->config->tokens;
    /* Where the tokens ran out early, their fault is the true cause, and is one on every map. */
    if (!peek(in) && tokens->fault) {
        at = tokens->fault_at;
        cause = tokens->fault;
        map = NULL;
    }
    problem_add(problems, ETS_ERROR, "config-syntax", at, "%s; %s%s%sthe game stops reading here",
                cause, map ? "on " : "", map ? map : "", map ? " " : "");
    return (int)problems->count - 1;
}

static int stop_at_word(parser *in, const char *map, const char *const *words, size_t count) {
    const config_token *word = peek(in);
    const config_token *before = in->next > 0 ? word - 1 : word;
    bool same_line = before != word && before->at.line == word->at.line;
    SCOPED text_buffer cause = {0};
    if (same_line && word->glued && !is_mark(before, '{') && before->kind != CONFIG_STRING) {
        text_add(&cause, "a value that is not a plain word or a positive number needs quotes");
    } else if (in->after_secret || word->kind == CONFIG_STRING) {
        text_add(&cause, "a command such as `set` or `map` should start here");
    } else if (words == BLOCK_WORDS && same_name(word->text, "map")) {
        text_add(&cause, "the block before this one has no `}`");
    } else {
        text_printf(&cause, "`%s` is not known %s a block", word->text,
                    words == BLOCK_WORDS ? "inside" : "outside");
        ets_nearest nearest = {.word = word->text};
        for (size_t i = 0; i < count; i++) {
            ets_nearest_offer(&nearest, words[i]);
        }
        if (nearest.best) {
            text_printf(&cause, " (did you mean `%s`?)", nearest.best);
        }
    }
    return stop_reading(in, word->at, map, cause.bytes);
}

/* The next token as a value, or NULL if the block or the file ends first. */
static const char *take_value(parser *in) {
    const config_token *token = peek(in);
    if (!token || is_mark(token, '}')) {
        return NULL;
    }
    in->next++;
    league_config *config = in->config;
    if (token->kind == CONFIG_PLACEHOLDER && !in->told_of_template) {
        in->told_of_template = true;
        problem_add(&config->problems, ETS_WARNING, "config-template", token->at,
                    "this file is a template, and is read as if each {{ }} were filled in; no "
                    "server can load it until they are");
    }
    const config_token *digits = peek(in);
    if (config->for_etpro && token->kind == CONFIG_MARK && is_mark(token, '-') && digits &&
        digits->glued && digits->kind == CONFIG_NUMBER) {
        if (!in->told_of_minus) {
            in->told_of_minus = true;
            problem_add(&config->problems, ETS_WARNING, "config-for-etpro", token->at,
                        "this config is for ETPro, and is read as ETPro reads it; ET: Legacy "
                        "would stop here, at a negative number without quotes");
        }
        in->next++;
        return LIST_ADD(config->tokens.strings, format_text("-%s", digits->text));
    }
    return token->text;
}

static void index_next_statement(league_config *config, const char *cvar) {
    size_t number = (size_t)pool_add_name(&config->other_cvars, cvar);
    if (number == config->other_sets.count) {
        LIST_ADD(config->other_sets, (cvar_positions){0});
    }
    LIST_ADD(config->other_sets.items[number], config->statements.count);
}

/* Reads one statement, and returns the problem that it is, or ETS_NONE. */
static int read_statement(parser *in, const char *map) {
    const config_token *word = peek(in);
    int verb = word_index(word, BLOCK_WORDS, COUNT_OF(BLOCK_WORDS));
    if (verb == ETS_NONE) {
        return stop_at_word(in, map, BLOCK_WORDS, COUNT_OF(BLOCK_WORDS));
    }
    in->next++;
    league_statement statement = {.verb = (league_verb)verb, .at = word->at, .map = map};
    bool sets = verb == LEAGUE_SET || verb == LEAGUE_SET_LOCKED;
    if (sets && peek(in) && peek(in)->joined) {
        return stop_reading(in, word->at, map,
                            "the game joins two quoted texts into one, so write the variable's "
                            "name without quotes");
    }
    statement.cvar = sets ? take_value(in) : NULL;
    const config_token *value = peek(in);
    /* The game would take the next line's first word for the value, and stop at the second. */
    bool runs_on = value && value->at.line != word->at.line &&
                   word_index(value, BLOCK_WORDS, COUNT_OF(BLOCK_WORDS)) != ETS_NONE;
    statement.value = runs_on ? NULL : take_value(in);
    if (!statement.value) {
        return stop_reading(in, word->at, map, "a value is missing here");
    }
    in->after_secret = statement.cvar && mentions_secret(statement.cvar);
    if (statement.cvar) {
        statement.bears_on_round = round_cvar_named(statement.cvar);
        note_misspelling(statement.cvar, statement.at, &in->config->problems);
    } else {
        statement.bears_on_round = verb == LEAGUE_HASH || may_change_round(statement.value);
    }
    if (statement.cvar && !statement.bears_on_round) {
        index_next_statement(in->config, statement.cvar);
    }
    LIST_ADD(in->config->statements, statement);
    return ETS_NONE;
}

/* The game passes over the token that should be `{`, whatever it is. */
static void read_block(parser *in, const char *map, source_place at) {
    league_config *config = in->config;
    const config_token *brace = peek(in);
    if (map && brace && brace->glued && !is_mark(brace, '{')) {
        problem_add(&config->problems, ETS_ERROR, "config-syntax", at,
                    "the game reads this map's name as `%s`, so the block never applies; put the "
                    "name in quotes",
                    map);
        while (peek(in) && !is_mark(peek(in), '{')) {
            in->next++;
        }
    } else if (!is_mark(brace, '{')) {
        problem_add(&config->problems, ETS_ERROR, "config-syntax", at, "this block has no `{`");
    }
    in->next += peek(in) != NULL;

    league_block block = {map, at, config->statements.count, .fault = ETS_NONE};
    while (peek(in) && !is_mark(peek(in), '}')) {
        if (block.fault == ETS_NONE) {
            block.fault = read_statement(in, map);
        } else {
            in->next++;
        }
    }
    if (peek(in)) {
        in->next++;
    } else if (block.fault == ETS_NONE && !config->tokens.fault) {
        problem_add(&config->problems, ETS_WARNING, "config-syntax", at, "this block has no `}`");
    }
    block.count = config->statements.count - block.first;
    LIST_ADD(config->blocks, block);
}

static int read_top_level(parser *in) {
    while (peek(in)) {
        const config_token *word = peek(in);
        if (word_index(word, TOP_WORDS, COUNT_OF(TOP_WORDS)) == ETS_NONE) {
            return stop_at_word(in, NULL, TOP_WORDS, COUNT_OF(TOP_WORDS));
        }
        in->next++;
        if (same_name(word->text, "init")) {
            read_block(in, NULL, word->at);
        } else if (!same_name(word->text, "public")) {
            const char *value = take_value(in);
            if (!value) {
                return stop_reading(in, word->at, NULL, "a name should follow this word");
            }
            if (same_name(word->text, "map")) {
                read_block(in, same_name(value, "default") ? NULL : value, word->at);
            }
        }
    }
    const config_tokens *tokens = &in->config->tokens;
    return tokens->fault ? stop_reading(in, tokens->fault_at, NULL, tokens->fault) : ETS_NONE;
}

static bool has_top_word(const config_tokens *tokens) {
    for (size_t i = 0; i + 1 < tokens->list.count; i++) {
        const config_token *token = &tokens->list.items[i];
        if (same_name(token->text, "configname") ||
            (same_name(token->text, "init") && is_mark(token + 1, '{')) ||
            (same_name(token->text, "map") && i + 2 < tokens->list.count &&
             is_mark(token + 2, '{'))) {
            return true;
        }
    }
    return false;
}

bool looks_like_league_config(const char *text) {
    SCOPED_BY(config_tokens_free) config_tokens tokens = {0};
    config_tokens_read(&tokens, "", text, NULL);
    return has_top_word(&tokens);
}

bool league_config_parse(league_config *config, const char *name, const char *text,
                         file_source *server, diagnostic_list *errors) {
    *config = (league_config){.file = copy_text(name)};
    config_tokens_read(&config->tokens, name, text, server);
    if (!config_tokens_fit(&config->tokens, errors)) {
        return false;
    }
    parser in = {config, config->tokens.list.items, .count = config->tokens.list.count};
    if (in.count > 0 && !has_top_word(&config->tokens) &&
        word_index(in.tokens, TOP_WORDS, COUNT_OF(TOP_WORDS)) == ETS_NONE) {
        return fail_at(errors, name, in.tokens->at.line,
                       "this is not a config: it has no `init` or `map` block");
    }
    config->for_etpro =
        FIND(each, config->tokens.list, same_name(each->text, "b_mapscriptdirectory"));
    if (in.count == 0 && !config->tokens.fault) {
        problem_add(&config->problems, ETS_WARNING, "config-syntax", (source_place){name, 1},
                    "this config is empty");
    }
    int fault = read_top_level(&in);
    if (fault != ETS_NONE) {
        LIST_ADD(config->blocks, (league_block){.fault = fault});
    }
    return config->blocks.count <= MAX_BLOCKS ||
           fail_at(errors, name, config->blocks.items[MAX_BLOCKS - 1].at.line,
                   "too large to read: there are over %d blocks", MAX_BLOCKS);
}

void league_config_free(league_config *config) {
    free(config->file);
    free(config->blocks.items);
    free(config->statements.items);
    FOR_EACH (each, config->other_sets) {
        free(each->items);
    }
    free(config->other_sets.items);
    pool_free(&config->other_cvars);
    diagnostics_free(&config->problems);
    config_tokens_free(&config->tokens);
    *config = (league_config){0};
}
