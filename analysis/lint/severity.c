/* Settles which faults really stop the game. It never reads a script as a whole: a fault counts
 * only in a block that some entity reads, or where some entity looks past it for a later block. */
#include "analysis/lint/startup.h"

#include <string.h>

typedef struct {
    int furthest; /* the last block that an entity looks for; past the last for a missing one */
    bool seeks_hidden; /* an entity's block is there, but the game does not find it */
} reading;

static reading how_far_entities_read(const ets_checker *checker) {
    const ets_tree *tree = checker->tree;
    reading read = {ETS_NONE, false};
    for (int i = 0; i < tree->block_count; i++) {
        if (checker->startup->blocks[i].has_entity) {
            read.furthest = i;
            read.seeks_hidden = read.seeks_hidden || tree->blocks[i].standing == ETS_BLOCK_HIDDEN;
        }
    }
    read.furthest = checker->startup->without_block.count > 0 ? tree->block_count : read.furthest;
    return read;
}

/* A block that is hidden by an error will be read once that is mended, so its own errors stand. */
static bool is_read(const ets_checker *checker, int block) {
    return block == ETS_NONE || (checker->startup->blocks[block].has_entity &&
                                 (checker->tree->blocks[block].standing == ETS_BLOCK_FOUND ||
                                  checker->script->search_fault != ETS_NONE));
}

static bool is_passed(const ets_checker *checker, reading read, const ets_draft *draft) {
    int first = checker->script->search_fault;
    return first != ETS_NONE && (read.furthest > draft->finding.diagnostic.block ||
                                 (read.seeks_hidden && draft->source == first));
}

static void name_who_reads_on(ets_checker *checker, ets_draft *draft) {
    const ets_startup *startup = checker->startup;
    if (startup->without_block.count > 0 &&
        draft->finding.diagnostic.span.start >= startup->junk_from) {
        draft->ending = ets_arena_format(
            &checker->scratch,
            ", because the game reads to the end of the file to find a block for '%.60s'",
            startup->without_block.items[0]);
    }
}

static bool is_in_unsent_handler(const ets_checker *checker, const ets_draft *draft) {
    const ets_diagnostic *diagnostic = &draft->finding.diagnostic;
    if (!checker->config->map || checker->any_garbled || checker->config->frame_ms > 0 ||
        diagnostic->block == ETS_NONE) {
        return false;
    }
    const ets_block *block = &checker->tree->blocks[diagnostic->block];
    for (int i = block->first_handler; i < block->first_handler + block->handler_count; i++) {
        ets_span whole = checker->tree->handlers[i].span;
        if (whole.start <= diagnostic->span.start && diagnostic->span.start < whole.end) {
            return !ets_senders_of(checker, i);
        }
    }
    return false;
}

static void settle_error(ets_checker *checker, reading read, ets_draft *draft) {
    ets_diagnostic *diagnostic = &draft->finding.diagnostic;
    bool on_the_way = diagnostic->when == ETS_WHEN_SKIPPED || diagnostic->when == ETS_WHEN_REACHED;
    if (diagnostic->when != ETS_WHEN_SKIPPED && is_read(checker, diagnostic->block)) {
        if (diagnostic->when == ETS_WHEN_RUN && draft->is_at_line && draft->failure &&
            is_in_unsent_handler(checker, draft)) {
            ets_demote(checker, draft, "if anything sent this trigger");
        }
        return;
    }
    if ((on_the_way && is_passed(checker, read, draft)) ||
        (draft->source != ETS_NONE && checker->startup->met[draft->source])) {
        name_who_reads_on(checker, draft);
    } else if (on_the_way) {
        ets_demote(checker, draft,
                   checker->config->map
                       ? "if an entity's block came after this place, or was missing"
                       : "if one of its entities had no block, which is true of almost every map");
    } else {
        ets_demote(checker, draft, "if an entity used this block");
        draft->cause = "unused";
    }
}

/* When the file as a whole is unreadable, its cause says more than all that follows from it. */
static void keep_only_the_cause(ets_checker *checker) {
    ets_draft *drafts = checker->drafts.items;
    ets_diagnostic *cause = checker->tree->diagnostic_count ? &drafts[0].finding.diagnostic : NULL;
    if (!cause || !(ets_has_code(cause, ETS_CODE_UTF16) ||
                    ets_has_code(cause, ETS_CODE_LONE_CARRIAGE_RETURN))) {
        return;
    }
    for (int i = 1; i < checker->drafts.count; i++) {
        if (!drafts[i].dropped && drafts[i].finding.diagnostic.severity == ETS_ERROR) {
            cause->severity = ETS_ERROR;
        }
        drafts[i].dropped = true;
    }
}

/* `wm_announce ""` lacks its message too, but it is one mistake. */
static void drop_lack_of_empty_text(ets_checker *checker) {
    ets_draft *drafts = checker->drafts.items;
    int count = checker->tree->diagnostic_count;
    for (int i = 0; i < count; i++) {
        const ets_diagnostic *empty = &drafts[i].finding.diagnostic;
        for (int k = 0; ets_has_code(empty, ETS_CODE_EMPTY_STRING) && k < count; k++) {
            const ets_diagnostic *lack = &drafts[k].finding.diagnostic;
            if (ets_has_code(lack, ETS_CODE_MISSING_ARGUMENT) &&
                lack->span.end + 1 == empty->span.start &&
                (empty->severity == ETS_ERROR || lack->severity != ETS_ERROR)) {
                drafts[k].dropped = true;
            }
        }
    }
}

void ets_settle_severity(ets_checker *checker) {
    reading read = how_far_entities_read(checker);
    for (int i = 0; i < checker->drafts.count; i++) {
        ets_draft *draft = &checker->drafts.items[i];
        const ets_diagnostic *diagnostic = &draft->finding.diagnostic;
        bool is_lint = draft->source == ETS_NONE && diagnostic->block != ETS_NONE;
        bool is_error = diagnostic->severity == ETS_ERROR;
        /* That a block is garbled, or never runs, has been said. */
        if (is_lint && (checker->garbled[diagnostic->block] ||
                        (!is_error && !is_read(checker, diagnostic->block)))) {
            draft->dropped = true;
        } else if (is_error) {
            settle_error(checker, read, draft);
        }
    }
    drop_lack_of_empty_text(checker);
    keep_only_the_cause(checker);
}
