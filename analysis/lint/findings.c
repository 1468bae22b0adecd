/* Collects what the lints find, and hands it over sorted and grouped. */
#include "analysis/lint/lint.h"

#include <stdlib.h>
#include <string.h>

ETS_PRINTF(5, 0)
static ets_draft *add_draft(ets_checker *checker, ets_code code, int block, ets_span span,
                            const char *format, va_list arguments) {
    const ets_code_help *help = ets_code_at(code);
    ets_draft *draft = ETS_MAKE_ROOM(&checker->scratch, checker->drafts)
                           ? &checker->drafts.items[checker->drafts.count++]
                           : &checker->spare;
    *draft = (ets_draft){.is_at_line = true, .source = ETS_NONE};
    draft->finding.diagnostic = (ets_diagnostic){
        .code = help->name,
        .severity = help->severity,
        .when = help->severity == ETS_ERROR ? ETS_WHEN_RUN : ETS_WHEN_NEVER,
        .block = block,
        .span = span,
        .problem = ets_arena_vformat(checker->arena, format, arguments),
    };
    return draft;
}

ets_draft *ets_flag(ets_checker *checker, ets_code code, int block, ets_span span,
                    const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ets_draft *draft = add_draft(checker, code, block, span, format, arguments);
    va_end(arguments);
    return draft;
}

ets_draft *ets_flag_line(ets_checker *checker, ets_code code, int statement, int argument,
                         const char *format, ...) {
    const ets_statement *line = &checker->tree->statements[statement];
    ets_span span = argument == ETS_NONE ? line->span : line->arguments[argument].span;
    va_list arguments;
    va_start(arguments, format);
    ets_draft *draft =
        add_draft(checker, code, ets_block_of(checker, statement), span, format, arguments);
    va_end(arguments);
    return draft;
}

void ets_set_severity(ets_draft *draft, ets_severity severity) {
    draft->finding.diagnostic.severity = severity;
    draft->finding.diagnostic.when = severity == ETS_ERROR ? ETS_WHEN_RUN : ETS_WHEN_NEVER;
}

void ets_add_note(ets_draft *draft, ets_span span, const char *note) {
    draft->finding.diagnostic.note = note;
    draft->finding.diagnostic.note_span = span;
}

void ets_add_fix(ets_draft *draft, ets_span span, const char *text) {
    draft->finding.diagnostic.fix = text;
    draft->finding.diagnostic.fix_span = span;
}

void ets_add_sure_fix(ets_draft *draft, ets_span span, const char *text) {
    ets_add_fix(draft, span, text);
    draft->finding.diagnostic.fix_is_sure = true;
}

void ets_demote(ets_checker *checker, ets_draft *draft, const char *condition) {
    draft->finding.diagnostic.severity = ETS_WARNING;
    draft->ending = draft->failure ? ets_arena_format(&checker->scratch, " %s", condition) : NULL;
}

void ets_replace_with(ets_checker *checker, ets_draft *draft, const char *word) {
    const char *quote = strchr(word, ' ') ? "\"" : "";
    ets_add_fix(draft, draft->finding.diagnostic.span,
                ets_arena_format(checker->arena, "%s%s%s", quote, word, quote));
}

void ets_propose(ets_checker *checker, ets_draft *draft, const char *word) {
    if (word) {
        draft->aside = ets_arena_format(&checker->scratch, ETS_SUGGESTION, word);
    }
    if (word && draft->finding.map_line == 0) {
        ets_replace_with(checker, draft, word);
    }
}

bool ets_compare(ets_checker *checker, ets_nearest *nearest, const char *candidate) {
    if (checker->comparisons_left == 0) {
        return false;
    }
    checker->comparisons_left--;
    ets_nearest_offer(nearest, candidate);
    return true;
}

static bool differ_only_in_digits(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (!*a || ets_lower(*a) != ets_lower(*b)) {
            return *a == *b;
        }
    }
}

/* As gate_toi and gate_cmm do: the parts after the last '_' that they share are nothing alike. */
static bool differ_in_a_whole_part(const char *a, const char *b) {
    size_t part = 0;
    for (size_t i = 0; a[i] && ets_lower(a[i]) == ets_lower(b[i]); i++) {
        part = a[i] == '_' ? i + 1 : part;
    }
    ets_nearest rest = {.word = a + part};
    ets_nearest_offer(&rest, b + part);
    return part > 0 && !rest.best;
}

bool ets_compare_name(ets_checker *checker, ets_nearest *nearest, const char *candidate) {
    ets_nearest trial = *nearest;
    bool offered = ets_compare(checker, &trial, candidate);
    if (trial.best != nearest->best && !differ_only_in_digits(nearest->word, candidate) &&
        !differ_in_a_whole_part(nearest->word, candidate)) {
        *nearest = trial;
    }
    return offered;
}

const char *ets_nearest_listed(ets_checker *checker, const char *list, const char *word) {
    enum { USUAL_WORDS = 8 };
    checker->comparisons_left = ets_max(checker->comparisons_left - USUAL_WORDS, 0);
    return checker->comparisons_left > 0 ? ets_nearest_in(&checker->scratch, list, word) : NULL;
}

static int compare_numbers(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_places(const void *first, const void *second) {
    const ets_finding *a = &((const ets_draft *)first)->finding;
    const ets_finding *b = &((const ets_draft *)second)->finding;
    int order = compare_numbers(a->map_line == 0, b->map_line == 0);
    order = order ? order : compare_numbers(a->map_line, b->map_line);
    order = order ? order : compare_numbers(a->diagnostic.span.start, b->diagnostic.span.start);
    order = order ? order : compare_numbers(a->diagnostic.severity, b->diagnostic.severity);
    return order ? order : strcmp(a->diagnostic.message, b->diagnostic.message);
}

typedef struct {
    const ets_diagnostic *diagnostic;
    const char *cause;
    int index;
} member;

static int compare_causes(const member *a, const member *b) {
    int order = strcmp(a->diagnostic->code, b->diagnostic->code);
    order = order ? order : compare_numbers(a->diagnostic->severity, b->diagnostic->severity);
    return order ? order : strcmp(a->cause, b->cause);
}

static int compare_members(const void *first, const void *second) {
    const member *a = first;
    const member *b = second;
    int order = compare_causes(a, b);
    return order ? order : compare_numbers(a->index, b->index);
}

static void write_message(ets_arena *arena, ets_draft *draft) {
    ets_diagnostic *diagnostic = &draft->finding.diagnostic;
    if (draft->aside) {
        diagnostic->problem = ets_arena_format(arena, "%s (%s)", diagnostic->problem, draft->aside);
    }
    diagnostic->message = ets_arena_format(
        arena, "%s%s%s%s%s", diagnostic->problem, draft->effect ? ", so " : "",
        draft->effect ? draft->effect : "",
        ets_failure_text(draft->failure, draft->is_at_line, diagnostic->severity == ETS_ERROR),
        draft->ending ? draft->ending : "");
}

void ets_publish(ets_checker *checker, ets_findings *findings) {
    ets_draft *drafts = checker->drafts.items;
    int count = 0;
    for (int i = 0; i < checker->drafts.count; i++) {
        if (!drafts[i].dropped) {
            write_message(checker->arena, &drafts[i]);
            drafts[count++] = drafts[i];
        }
    }
    findings->silenced = checker->silenced;
    ets_finding *items = ets_arena_take(checker->arena, count, sizeof *items);
    member *members = ets_arena_take(&checker->scratch, count, sizeof *members);
    if (count == 0 || !items || !members) {
        return;
    }
    qsort(drafts, (size_t)count, sizeof *drafts, compare_places);
    for (int i = 0; i < count; i++) {
        items[i] = drafts[i].finding;
        items[i].next_repeat = ETS_NONE;
        const ets_diagnostic *diagnostic = &items[i].diagnostic;
        const char *cause = drafts[i].cause ? drafts[i].cause : diagnostic->message;
        members[i] = (member){diagnostic, cause, i};
    }
    qsort(members, (size_t)count, sizeof *members, compare_members);
    for (int i = 0; i < count; i++) {
        ets_finding *finding = &items[members[i].index];
        finding->is_repeat = i > 0 && compare_causes(&members[i - 1], &members[i]) == 0;
        if (finding->is_repeat) {
            items[members[i - 1].index].next_repeat = members[i].index;
        }
    }
    findings->items = items;
    findings->count = count;
}
