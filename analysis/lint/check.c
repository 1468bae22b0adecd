/* Runs the lints that lint.h lists. */
#include "analysis/lint/startup.h"

#include <stdlib.h>

#include <string.h>

enum { MAX_COMPARISONS = 200000 };

typedef struct {
    ets_arena arena;
    ets_findings findings;
} owned_findings;

bool ets_is_action(const ets_checker *checker, int statement, const char *name) {
    const ets_action *action = checker->tree->statements[statement].action;
    return action && strcmp(action->name, name) == 0;
}

int ets_block_called(const ets_checker *checker, const char *name) {
    ets_symbol symbol = ets_symbols_find(&checker->script->symbols, name);
    return symbol == ETS_NONE ? ETS_NONE : checker->script->block_written[symbol];
}

/* Whether the tree of the block may be other than its author meant. */
static bool garbles(const ets_checker *checker, const ets_diagnostic *diagnostic) {
    if (ets_has_code(diagnostic, ETS_CODE_UNKNOWN_ACTION)) {
        return diagnostic->note != NULL || checker->tree->text[diagnostic->span.start] == '"';
    }
    if (ets_has_code(diagnostic, ETS_CODE_STRAY_BRACE)) {
        return diagnostic->when != ETS_WHEN_SKIPPED;
    }
    return diagnostic->when != ETS_WHEN_RUN && diagnostic->when != ETS_WHEN_NEVER &&
           !ets_has_code(diagnostic, ETS_CODE_FOREIGN_ACTION) &&
           !ets_has_code(diagnostic, ETS_CODE_TOO_MANY_ACTIONS);
}

static void take_compiler_diagnostics(ets_checker *checker) {
    checker->garbled =
        ets_arena_zeroed(&checker->scratch, checker->tree->block_count, sizeof(bool));
    for (int i = 0; checker->garbled && i < checker->tree->diagnostic_count; i++) {
        const ets_diagnostic *diagnostic = &checker->tree->diagnostics[i];
        ETS_APPEND(&checker->scratch, checker->drafts,
                   (ets_draft){{*diagnostic},
                               .failure = ets_failure_at(diagnostic->when),
                               .is_at_line = true,
                               .source = i});
        if (diagnostic->block != ETS_NONE && garbles(checker, diagnostic)) {
            checker->garbled[diagnostic->block] = checker->any_garbled = true;
        }
    }
}

static bool has_too_many_words(const ets_statement *line, const ets_action *action) {
    int count = 0;
    while (action && count < ETS_MAX_PARAMETERS && action->parameters[count].name) {
        count++;
    }
    return action && !action->options && count < ETS_MAX_PARAMETERS && line->argument_count > count;
}

static const ets_action *action_named(const char *name) {
    size_t index = 0;
    while (ets_action_at(index) && !ets_same_name(ets_action_at(index)->name, name)) {
        index++;
    }
    return ets_action_at(index);
}

static int compare_with_line(const void *offset, const void *line) {
    ets_span span = ((const ets_statement *)line)->span;
    return *(const uint32_t *)offset < span.start ? -1 : *(const uint32_t *)offset >= span.end;
}

/* A word may be read as something that it is not: where braces or quotes are wrong, in a line of
 * prose, and in a name that lacks its quotes. */
static void doubt_fixes_of_words(ets_checker *checker) {
    const ets_tree *tree = checker->tree;
    for (int i = 0; i < checker->drafts.count; i++) {
        ets_diagnostic *found = &checker->drafts.items[i].finding.diagnostic;
        if (!found->fix_is_sure || found->fix_span.start == found->fix_span.end) {
            continue;
        }
        const ets_statement *line =
            tree->statement_count == 0
                ? NULL
                : bsearch(&found->fix_span.start, tree->statements, (size_t)tree->statement_count,
                          sizeof *line, compare_with_line);
        found->fix_is_sure =
            !checker->any_garbled &&
            !(line &&
              has_too_many_words(line, line->action ? line->action : action_named(found->fix)));
    }
}

static void lint_lines(ets_checker *checker) {
    const char *idle = ets_dialects[checker->tree->dialect].idle_actions;
    for (int i = 0; i < checker->tree->statement_count; i++) {
        const ets_instruction *at = ets_code_of(checker, i);
        const ets_action *action = checker->tree->statements[i].action;
        if (ets_has_body(at)) {
            ets_lint_pairs(checker, i);
        } else if (at->op != ETS_OP_TRAP && action && !ets_is_listed(idle, action)) {
            ets_lint_arguments(checker, i);
        }
    }
}

static ets_status run_lints(ets_checker *checker, ets_findings *findings) {
    static void (*const steps[])(ets_checker *) = {
        ets_lint_text,        lint_lines,          ets_lint_cells,       ets_lint_blocks,
        ets_lint_triggers,    ets_lint_lost_lines, ets_lint_round,       ets_lint_names,
        ets_lint_later_stops, ets_lint_spawns,     ets_lint_wiring,      ets_lint_events,
        ets_lint_messages,    ets_lint_teams,      ets_lint_map_keys,    ets_lint_assets,
        ets_settle_severity,  ets_silence,         doubt_fixes_of_words,
    };
    take_compiler_diagnostics(checker);
    ets_status status = ets_start_up(checker);
    if (status != ETS_OK) {
        return status;
    }
    for (size_t i = 0; i < ETS_COUNT_OF(steps) && !checker->scratch.failed; i++) {
        steps[i](checker);
    }
    ets_publish(checker, findings);
    return checker->scratch.failed || checker->arena->failed ? ETS_NO_MEMORY : ETS_OK;
}

ets_status ets_check(const ets_vm_config *config, ets_findings **findings) {
    return ets_check_with(config, &(ets_assets){0}, findings);
}

ets_status ets_check_with(const ets_vm_config *config, const ets_assets *assets,
                          ets_findings **findings) {
    *findings = NULL;
    if (!config->script) {
        return ETS_INVALID;
    }
    owned_findings *owned = ets_arena_owner(config->allocator, sizeof *owned);
    if (!owned) {
        return ETS_NO_MEMORY;
    }

    ets_startup startup = {0};
    ets_checker checker = {
        .config = config,
        .assets = assets,
        .script = config->script,
        .tree = &config->script->tree,
        .arena = &owned->arena,
        .scratch.allocator = config->allocator,
        .comparisons_left = MAX_COMPARISONS,
        .startup = &startup,
    };
    ets_status status = run_lints(&checker, &owned->findings);
    ets_flow_free(checker.flow);
    ets_vm_free(startup.vm);
    ets_guesses_free(startup.guesses);
    ets_arena_free(&checker.scratch);
    if (status == ETS_OK) {
        *findings = &owned->findings;
    } else {
        ets_findings_free(&owned->findings);
    }
    return status;
}

void ets_findings_free(ets_findings *findings) {
    if (findings) {
        ets_arena_free((ets_arena *)((char *)findings - offsetof(owned_findings, findings)));
    }
}
