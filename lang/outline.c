/* Finds the blocks of a file, and works out which entities would fail to load it.
 *
 * The game never reads a script as a whole. Each entity starts from the top, skips other blocks by
 * counting braces, and reads only its own line by line. The count decides where blocks begin, so it
 * leads here and the grammar follows. Once the count has failed no entity gets any further; the
 * rest is still read, for its errors, as hidden blocks. */
#include "lang/parser.h"
#include "lang/vocabulary.h"

#include <string.h>

typedef enum { SKIPPED, NO_OPEN_BRACE, EMPTY_STRING, RAN_OUT } skip_outcome;

typedef struct {
    skip_outcome outcome;
    int token; /* one past the block, or the token that stopped the count */
} skip;

typedef struct {
    ets_compiler *compiler;
    const ets_token *tokens;
    int end;         /* the END token */
    int at;          /* the next token between blocks */
    int found_from;  /* no entity finds a block that begins before this token */
    ets_parser last; /* the reading of the block before */
    int allowance;   /* tokens that may yet be read twice, which keeps the work linear */
} outline;

static int never_again(const outline *o) {
    return o->end + 1;
}

static skip count_braces(const outline *o, int name, int limit) {
    bool opened = o->compiler->dialect != ETS_LEGACY;
    bool in_handler = false;
    int depth = 0;
    for (int i = name + 1; i < limit; i++) {
        switch (o->tokens[i].kind) {
        case ETS_TOKEN_EMPTY:
            return (skip){EMPTY_STRING, i};
        case ETS_TOKEN_OPEN:
            opened = true;
            depth += in_handler;
            break;
        case ETS_TOKEN_CLOSE:
            if (!in_handler) {
                return (skip){SKIPPED, i + 1};
            }
            in_handler = --depth != 0;
            break;
        case ETS_TOKEN_WORD:
            if (!opened) {
                return (skip){NO_OPEN_BRACE, i};
            }
            in_handler = true;
            i = (int)(ets_skip_words(&o->tokens[i]) - o->tokens) - 1;
            break;
        default:
            break;
        }
    }
    return (skip){RAN_OUT, limit};
}

/* Every entity that has come this far without finding its block meets the diagnostic. */
static void stop_search(outline *o, int diagnostic) {
    if (o->at >= o->found_from) {
        o->compiler->script->search_fault = diagnostic;
        o->found_from = never_again(o);
    }
}

/* A word on a line of its own, between a '}' and a handler. */
static bool is_name_without_brace(const outline *o, int token) {
    const ets_token *at = &o->tokens[token];
    return token >= 2 && token + 2 < o->end && at[-2].kind == ETS_TOKEN_CLOSE &&
           at->kind == ETS_TOKEN_WORD && at->shape == ETS_SHAPE_PLAIN &&
           at[1].kind == ETS_TOKEN_NEWLINE && at[2].shape == ETS_SHAPE_HEADER &&
           !ets_look_up_action(o->compiler, o->tokens[token].text);
}

/* Where to pick up after a fault: the next word from `token` on that plainly begins a block. */
static int next_block_from(const outline *o, int token) {
    while (token < o->end && o->tokens[token].shape != ETS_SHAPE_BLOCK &&
           !is_name_without_brace(o, token)) {
        token++;
    }
    return token;
}

/* Says why counting braces does not end the block where reading it does. */
static int blame_block(outline *o, const ets_parser *parser) {
    ets_compiler *compiler = o->compiler;
    if (parser->brace_fault != ETS_NONE) {
        ets_reported(compiler, parser->brace_fault)->when = ETS_WHEN_REACHED;
        return parser->brace_fault;
    }
    const ets_block *block = &compiler->blocks.items[parser->block];
    ets_suspect suspect = parser->suspect;
    if (suspect.token == ETS_NONE) {
        suspect = (ets_suspect){parser->name, ETS_CODE_UNCLOSED_BRACE,
                                "this block has one brace too many or too few"};
    }
    return ets_report(
        compiler, suspect.code, ETS_WHEN_SKIPPED, parser->block, o->tokens[suspect.token].span,
        "%s; the game cannot find the end of block '%.60s'", suspect.explanation, block->name);
}

static int report_skip(outline *o, skip skipped, ets_parser *parser) {
    ets_compiler *compiler = o->compiler;
    const ets_block *block = &compiler->blocks.items[parser->block];
    if (skipped.outcome == NO_OPEN_BRACE && parser->brace_fault == ETS_NONE) {
        bool touches = block->name[strlen(block->name) - 1] == '{';
        uint32_t end = block->name_span.end - touches;
        int diagnostic =
            ets_report(compiler, ETS_CODE_MISSING_OPEN_BRACE, ETS_WHEN_SKIPPED, parser->block,
                       block->name_span, "block '%.60s' has no '{' after its name%s", block->name,
                       touches ? ": a brace that touches a word is part of that word" : "");
        ets_reported(compiler, diagnostic)->fix = touches ? "\n" : "\n{";
        ets_reported(compiler, diagnostic)->fix_span = (ets_span){end, end};
        ets_reported(compiler, diagnostic)->fix_is_sure = touches;
        return diagnostic;
    }
    if (skipped.outcome == EMPTY_STRING && parser->brace_fault == ETS_NONE &&
        skipped.token < parser->end) {
        return ets_report(compiler, ETS_CODE_EMPTY_STRING, ETS_WHEN_SKIPPED, parser->block,
                          o->tokens[skipped.token].span,
                          "the game reads \"\" as the end of the file when it skips block '%.60s': "
                          "put a space between the quotes",
                          block->name);
    }
    return blame_block(o, parser);
}

/* Adds a block without handlers, named by the next token. */
static bool add_block(outline *o, int fault) {
    ets_compiler *compiler = o->compiler;
    if (!ETS_MAKE_ROOM(compiler->arena, compiler->blocks) ||
        !ETS_MAKE_ROOM(compiler->arena, compiler->block_faults)) {
        return false;
    }
    compiler->block_faults.items[compiler->block_faults.count++] = fault;
    compiler->blocks.items[compiler->blocks.count++] = (ets_block){
        .name = o->tokens[o->at].text,
        .standing = o->at >= o->found_from ? ETS_BLOCK_FOUND : ETS_BLOCK_HIDDEN,
        .first_handler = compiler->handlers.count,
        .span = o->tokens[o->at].span,
        .name_span = o->tokens[o->at].span,
    };
    return true;
}

/* Reads the block as its owner would. An owner may rightly read on past the counted end; but if it
 * fails there, the text belongs to later blocks, and the reading is done again without it. */
static ets_parser read_as_owner(outline *o, int counted_end) {
    ets_compiler *compiler = o->compiler;
    int handlers = compiler->handlers.count;
    int statements = compiler->statements.count;
    int diagnostics = compiler->diagnostics.count;
    if (o->allowance > 0) {
        ets_parser parser = ets_parse_block(compiler, o->at, o->end);
        if (parser.fault == ETS_NONE || parser.end <= counted_end) {
            return parser;
        }
        o->allowance -= parser.end - o->at;
        compiler->handlers.count = handlers;
        compiler->statements.count = statements;
        compiler->diagnostics.count = diagnostics;
        compiler->blocks.items[parser.block].handler_count = 0;
    }
    return ets_parse_block(compiler, o->at, counted_end);
}

static void read_block(outline *o) {
    bool found = o->at >= o->found_from;
    skip skipped = found ? count_braces(o, o->at, o->end) : (skip){RAN_OUT, o->end};
    if (!add_block(o, ETS_NONE)) {
        return;
    }
    ets_parser parser = read_as_owner(o, skipped.outcome == SKIPPED ? skipped.token : o->end);
    o->compiler->block_faults.items[parser.block] = parser.fault;
    o->last = parser;
    if (!found) {
        skipped = count_braces(o, o->at, parser.end);
    }
    int resume = parser.fault == ETS_NONE ? parser.end : next_block_from(o, parser.end);
    if (skipped.outcome != SKIPPED) {
        stop_search(o, report_skip(o, skipped, &parser));
        o->at = resume;
    } else if (skipped.token > parser.end) {
        o->found_from = skipped.token; /* the count swallowed whatever blocks lie between */
        resume = next_block_from(o, parser.end);
        o->at = resume < skipped.token ? resume : skipped.token;
    } else {
        o->at = skipped.token;
    }
}

/* The count closed the last block early, so it now meets that block's own text. */
static void read_overlap(outline *o) {
    skip skipped = {RAN_OUT, o->end};
    if (o->tokens[o->at].kind == ETS_TOKEN_WORD && o->at >= o->found_from) {
        skipped = count_braces(o, o->at, o->end);
    }
    if (skipped.outcome == SKIPPED) {
        o->at = skipped.token;
    } else {
        stop_search(o, blame_block(o, &o->last));
        o->at = o->last.end;
    }
}

/* A handler between blocks passes for a block of the event's name, and mostly breaks the count. */
static bool read_lost_handler(outline *o) {
    ets_compiler *compiler = o->compiler;
    int resume = ets_begins_handler(&o->tokens[o->at]) ? next_block_from(o, o->at) : o->at;
    if (resume == o->at ||
        count_braces(o, o->at, o->at >= o->found_from ? o->end : resume).outcome == SKIPPED) {
        return false;
    }
    int diagnostic = ets_report(compiler, ETS_CODE_HANDLER_OUTSIDE_BLOCK, ETS_WHEN_SKIPPED,
                                compiler->blocks.count - 1, o->tokens[o->at].span,
                                "this handler is not inside a block");
    if (compiler->blocks.count > 0) {
        ets_reported(compiler, diagnostic)->note = "the block before it ends at this '}'";
        ets_reported(compiler, diagnostic)->note_span = o->tokens[o->last.end - 1].span;
    }
    stop_search(o, diagnostic);
    o->at = resume;
    return true;
}

/* Words between blocks, such as a comment that lacks its slashes, are fatal to whoever meets them:
 * the first is a block's name, and the second neither a brace nor an event. */
static bool read_stray_words(outline *o) {
    ets_compiler *compiler = o->compiler;
    int second = ets_skip_newline(o->tokens, o->at + 1);
    if (compiler->dialect != ETS_LEGACY || o->tokens[second].kind != ETS_TOKEN_WORD ||
        ets_look_up_event(compiler, o->tokens[second].text) || strchr(o->tokens[o->at].text, '{')) {
        return false;
    }
    int diagnostic =
        ets_report(compiler, ETS_CODE_MISSING_OPEN_BRACE, ETS_WHEN_REACHED, compiler->blocks.count,
                   o->tokens[o->at].span,
                   "'%.60s' is read as a block's name, but the next word is '%.60s', not '{'",
                   o->tokens[o->at].text, o->tokens[second].text);
    add_block(o, diagnostic);
    stop_search(o, diagnostic);
    o->at = next_block_from(o, second);
    return true;
}

/* ET 2.60 skips the rest of a `bot` line and the braced section after it. */
static void skip_bot_section(outline *o) {
    while (o->tokens[o->at].kind != ETS_TOKEN_NEWLINE) {
        o->at++;
    }
    int depth = 0;
    do {
        o->at = ets_skip_newline(o->tokens, o->at);
        if (o->at == o->end) {
            return;
        }
        const ets_token *token = &o->tokens[o->at++];
        if (token->length == 1) {
            depth += (token->kind == ETS_TOKEN_OPEN) - (token->kind == ETS_TOKEN_CLOSE);
        }
    } while (depth != 0);
}

static void read_between_blocks(outline *o) {
    ets_compiler *compiler = o->compiler;
    const ets_token *token = &o->tokens[o->at];
    int previous = compiler->blocks.count - 1;
    if (token->kind == ETS_TOKEN_NEWLINE || ets_same_name(o->tokens[o->at].text, "entity")) {
        o->at++;
    } else if (o->at < o->last.end) {
        read_overlap(o);
    } else if (token->kind == ETS_TOKEN_EMPTY) {
        ets_report(
            compiler, ETS_CODE_TEXT_NEVER_READ, ETS_WHEN_NEVER, previous, token->span,
            "the game reads \"\" as the end of the file, and finds no block after it: remove it");
        stop_search(o, ETS_NONE);
        o->at++;
    } else if (token->kind != ETS_TOKEN_WORD) {
        bool closes = token->kind == ETS_TOKEN_CLOSE;
        int diagnostic = ets_report(
            compiler, ETS_CODE_STRAY_BRACE, ETS_WHEN_SKIPPED, previous, token->span, "%s",
            closes ? "'}' closes nothing" : "this '{' has no block name before it");
        ets_reported(compiler, diagnostic)->fix = closes ? "" : NULL;
        ets_reported(compiler, diagnostic)->fix_span = token->span;
        stop_search(o, diagnostic);
        o->at = closes ? o->at + 1 : next_block_from(o, o->at);
    } else if (ets_dialect_has(compiler->dialect, ETS_SKIPS_BOT_SECTIONS) &&
               ets_same_name(o->tokens[o->at].text, "bot")) {
        skip_bot_section(o);
    } else if (!read_lost_handler(o) && !read_stray_words(o)) {
        read_block(o);
    }
}

void ets_read_outline(ets_compiler *compiler) {
    outline o = {
        .compiler = compiler,
        .tokens = compiler->tokens.tokens,
        .end = compiler->tokens.count - 1,
        .allowance = compiler->tokens.count * 4,
    };
    compiler->script->search_fault = ETS_NONE;
    while (o.at < o.end && !compiler->arena->failed) {
        read_between_blocks(&o);
    }
}
