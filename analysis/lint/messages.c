/* Announcements that come too often, and voice lines that stay in the briefing. */
#include "analysis/lint/startup.h"
#include "vm/entities.h"

#include <string.h>

const ets_argument *ets_announcement_of(const ets_checker *checker, int statement) {
    const ets_statement *line = &checker->tree->statements[statement];
    for (int i = 0; i < line->argument_count; i++) {
        if (line->arguments[i].kind == ETS_ARG_MESSAGE &&
            strncmp(line->action->name, "wm_announce", strlen("wm_announce")) == 0) {
            return &line->arguments[i];
        }
    }
    return NULL;
}

/* ---- Once for each entity of a name --- */

static void check_namesakes(ets_checker *checker, int callee, bool *is_checked) {
    const ets_vm *vm = checker->startup->vm;
    const ets_handler *handler = &checker->tree->handlers[callee];
    int entity = checker->startup->blocks[handler->block].entity;
    if (is_checked[callee] || entity == ETS_NONE) {
        return;
    }
    is_checked[callee] = true;
    int count = 0;
    for (ets_ref slot = vm->names[vm->actors[entity].scriptname].first_scripted; slot;
         slot = vm->actors[slot - 1].next_scripted) {
        count++;
    }
    for (int i = handler->first_statement;
         count > 1 && i < ets_end_of(handler) && !ets_may_abort(ets_code_of(checker, i)); i++) {
        if (ets_announcement_of(checker, i)) {
            ets_draft *draft =
                ets_flag_line(checker, ETS_CODE_REPEATED_MESSAGE, i, ETS_NONE,
                              "%d entities have the scriptname '%.60s', and each runs this handler",
                              count, checker->tree->blocks[handler->block].name);
            draft->effect = ets_arena_format(&checker->scratch, "players see this %d times", count);
            draft->ending = "; move it to the handler that triggers them";
        }
    }
}

/* ---- The briefing --- */

static bool has_same_letters(const char *a, const char *b) {
    int counts[256] = {0};
    for (; *a && *b; a++, b++) {
        counts[(unsigned char)ets_lower(*a)]++;
        counts[(unsigned char)ets_lower(*b)]--;
    }
    for (size_t i = 0; i < ETS_COUNT_OF(counts); i++) {
        if (counts[i]) {
            return false;
        }
    }
    return *a == *b;
}

static const char *briefing_line(const ets_checker *checker, int statement, const char *action) {
    const ets_statement *line = &checker->tree->statements[statement];
    return line->argument_count > 1 && ets_is_action(checker, statement, action)
               ? line->arguments[1].text
               : NULL;
}

/* A name that is added and never removed, beside one with its words in another order that is. */
static void check_briefing(ets_checker *checker, int statement) {
    const char *added = briefing_line(checker, statement, "wm_addteamvoiceannounce");
    const char *alike = NULL;
    for (int i = 0; added && i < checker->tree->statement_count; i++) {
        const char *removed = briefing_line(checker, i, "wm_removeteamvoiceannounce");
        checker->comparisons_left -= removed && checker->comparisons_left > 0;
        if (checker->comparisons_left == 0 || (removed && ets_same_name(added, removed))) {
            return;
        }
        alike = removed && has_same_letters(added, removed) ? removed : alike;
    }
    if (alike) {
        ets_draft *draft =
            ets_flag_line(checker, ETS_CODE_MISSING_SOUND, statement, 1,
                          "'%.80s' is added to the briefing, and never removed", added);
        ets_propose(checker, draft, alike);
    }
}

void ets_lint_messages(ets_checker *checker) {
    bool *is_checked =
        ets_arena_zeroed(&checker->scratch, checker->tree->handler_count, sizeof(bool));
    for (int i = 0; is_checked && i < checker->tree->statement_count; i++) {
        if (checker->comparisons_left > 0) {
            check_briefing(checker, i);
        }
        if (!ets_knows_entities(checker)) {
            continue;
        }
        if (checker->callees[i] != ETS_NONE && ets_code_of(checker, i)->op != ETS_OP_TRIGGER_SELF) {
            check_namesakes(checker, checker->callees[i], is_checked);
        }
    }
}
