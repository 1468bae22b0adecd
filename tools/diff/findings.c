/* What `check` and `verify` say of one version and not of the other. Findings are told apart as a
 * baseline does it, so one that has only moved is no news. */
#include "tools/check/checker.h"
#include "tools/diff/comparison.h"
#include "tools/verify/verdict.h"

typedef struct {
    const loaded_map *loaded;
    diagnostic_list found;
    string_list identities; /* by diagnostic */
    size_t checked;         /* how many are from `check` */
    bool is_searched;       /* to the end */
} finding_set;

static void add(finding_set *self, const diagnostic *found, const char *subject) {
    size_t before = self->found.count;
    diagnostics_add(&self->found, found);
    if (self->found.count > before) {
        LIST_ADD(self->identities, identity_of_finding(self->loaded, found, subject));
    }
}

static void on_diagnostics(void *user, const diagnostic *group, size_t count) {
    for (size_t i = 0; group->code && i < count; i++) {
        add(user, &group[i], NULL);
    }
}

static void check(finding_set *self) {
    SCOPED_BY(checker_free)
    checker checking = {&self->loaded->setup, true, self, .on_diagnostics = on_diagnostics};
    check_loaded(&checking, self->loaded, NULL);
    hand_over(&checking);
    self->checked = self->found.count;
}

static void verify(finding_set *self, const search_limits *limits) {
    SCOPED_BY(driver_close) driver round = {0};
    SCOPED_BY(rules_free) rulebook book = {0};
    SCOPED_BY(referee_input_close) referee_input shared = {0};
    SCOPED_BY(search_result_free) search_result result = {0};
    driver_open(&round, self->loaded, NULL, NULL);
    driver_start(&round);
    if (ets_vm_fault(round.vm) ||
        !referee_input_open(&shared, self->loaded, &book, FOR_SEARCH, NULL)) {
        return;
    }
    verify_round(&shared, limits, &result);
    self->is_searched = is_complete(&result);
    FOR_EACH (each, result.findings) {
        add(self, &each->said, subject_of_fault(&shared, &each->fault));
    }
}

/* Its words, without the numbers that a change shifts. */
static char *wording_of(const diagnostic *found) {
    text_buffer text = {0};
    text_add(&text, found->code);
    for (const char *at = found->message; *at; at++) {
        text_add_bytes(&text, at, 1);
        at += has_prefix(at, " line ") ? strspn(at + 1, "line 0123456789") : 0;
    }
    return text_take(&text);
}

/* That a search which was cut short lacks a finding says nothing. */
static void keep_unmatched(const finding_set *own, const finding_set *other, finding_set *kept) {
    SCOPED_BY(pool_free) string_pool known = {0};
    SCOPED int *counts = allocate(other->identities.count + 1, sizeof *counts);
    FOR_EACH (identity, other->identities) {
        counts[pool_add(&known, *identity)]++;
    }
    for (size_t i = 0; i < own->identities.count; i++) {
        int number = pool_find(&known, own->identities.items[i]);
        if ((number < 0 || counts[number]-- <= 0) && (i < own->checked || other->is_searched)) {
            diagnostics_add(&kept->found, &own->found.items[i]);
            LIST_ADD(kept->identities, wording_of(&own->found.items[i]));
        }
    }
    kept->checked = kept->found.count;
}

static void leave_unmatched(finding_set sets[SIDES]) {
    finding_set kept[SIDES] = {0};
    keep_unmatched(&sets[OLD], &sets[NEW], &kept[OLD]);
    keep_unmatched(&sets[NEW], &sets[OLD], &kept[NEW]);
    for (side of = OLD; of < SIDES; of++) {
        diagnostics_free(&sets[of].found);
        string_list_free(&sets[of].identities);
        sets[of] = kept[of];
    }
}

void compare_findings(changed_findings *self, const loaded_map *const loaded[SIDES], bool verifies,
                      const search_limits *limits) {
    finding_set sets[SIDES] = {{loaded[OLD]}, {loaded[NEW]}};
    for (side of = OLD; of < SIDES; of++) {
        check(&sets[of]);
        if (verifies) {
            verify(&sets[of], limits);
        }
    }
    leave_unmatched(sets); /* by their lines */
    leave_unmatched(sets); /* by their words, for a line that has changed */
    for (side of = OLD; of < SIDES; of++) {
        self->only_in[of] = sets[of].found;
        string_list_free(&sets[of].identities);
    }
}
