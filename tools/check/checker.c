/* Counts what is found, and hands it over. */
#include "tools/check/checker.h"

#include "tools/base/threads.h"
#include "tools/files/folder.h"

void begin_file(checker *self, const char *file, const loaded_map *script) {
    hand_over(self);
    self->totals.files++;
    self->totals.files_with_map += script && script->map_file;
    self->file_has_error = false;
    report_progress("%s", file);
    if (self->on_file) {
        self->on_file(self->user, script);
    }
}

/* A league may add time in every script, and knows that it does. */
static bool is_told_already(checker *self, const diagnostic *found) {
    bool is_time_bonus =
        found->severity == ETS_NOTE && same_name(found->code, "writes-server-cvar");
    bool is_told = is_time_bonus && self->has_told_of_time_bonus;
    self->has_told_of_time_bonus |= is_time_bonus;
    return is_told;
}

static bool is_news(checker *self, const loaded_map *loaded, const diagnostic *found) {
    if ((found->severity == ETS_NOTE && self->without_notes) || is_told_already(self, found)) {
        return false;
    }
    bool is_known = baseline_knows(self->known, loaded, found, NULL);
    self->totals.known += is_known;
    return !is_known;
}

static void tell(checker *self, const diagnostic *group, size_t count) {
    bool is_error = group->code && group->severity == ETS_ERROR;
    self->totals.unusable += !group->code;
    self->totals.counts[group->severity] += group->code != NULL;
    self->totals.files_with_errors += is_error && !self->file_has_error;
    self->file_has_error |= is_error;
    if (self->on_diagnostics) {
        self->on_diagnostics(self->user, group, count);
    }
}

void hand_over(checker *self) {
    FOR_EACH (found, self->found) {
        size_t before = self->told.count;
        diagnostics_add(found->code ? &self->told : NULL, found);
        if ((!found->code || self->told.count > before) && is_news(self, NULL, found)) {
            tell(self, found, 1);
        }
    }
    diagnostics_free(&self->found);
}

/* Two paths that are given may both lead to a script. */
static bool is_new(checker *self, const loaded_map *loaded) {
    const char *inside = NULL;
    SCOPED char *path = split_label(loaded->script_file, &inside);
    SCOPED char *identity = file_identity(path);
    SCOPED char *key = format_text("%s:%s:%s", identity, inside ? inside : "", loaded->name);
    return pool_add_new(&self->checked, key);
}

void check_loaded(checker *self, const loaded_map *loaded, file_source *server) {
    ets_findings *findings = NULL;
    if (!is_new(self, loaded)) {
        return;
    }
    assets_read(&self->assets,
                (asset_origin){loaded->name, loaded->script_origin, loaded->map_origin,
                               has_suffix(loaded->script_file, "_lms.script"), server,
                               loaded->config.map, loaded->map_file},
                loaded->tree);
    if (!is_ok(ets_check_with(&loaded->config, &self->assets.known, &findings), loaded,
               &self->found)) {
        return;
    }
    begin_file(self, loaded->script_file, loaded);
    if (self->on_findings) {
        self->on_findings(self->user, loaded, findings);
    }
    SCOPED LIST(diagnostic) group = {0};
    for (int first = 0; first < findings->count; first++) {
        group.count = 0;
        for (int i = first; !findings->items[first].is_repeat && i != ETS_NONE;
             i = findings->items[i].next_repeat) {
            diagnostic found = locate_finding(loaded, &findings->items[i]);
            bool has_place = loaded->script_origin || findings->items[i].map_line > 0;
            if (has_place && is_news(self, loaded, &found)) {
                LIST_ADD(group, found);
            }
        }
        if (group.count > 0) {
            tell(self, group.items, group.count);
        }
    }
    self->totals.silenced += findings->silenced;
    ets_findings_free(findings);
    diagnostics_add_all(&self->found, &self->assets.problems);
}

void checker_free(checker *self) {
    diagnostics_free(&self->told);
    assets_free(&self->assets);
    kept_files_free(&self->kept);
    pool_free(&self->checked);
    pool_free(&self->named_folders);
}
