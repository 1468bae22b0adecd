#include "tools/editor/log_file.h"

#include "tools/driver/replay.h"

/* Each costs one more pass over the text. */
enum { MAX_SYNTAX_FAULTS = 20 };

/* ---- The script and its map ----------------------------------------------------------------- */

static void forget_setup(kept_map *kept) {
    setup_replace(&kept->header, NULL);
    diagnostics_free(&kept->errors);
}

void log_file_forget_script(log_file *self) {
    forget_setup(&self->of_header);
    forget_setup(&self->of_case);
}

void log_file_forget_files(log_file *self) {
    log_file_forget_script(self);
    loaded_map_free(&self->of_header.loaded);
    loaded_map_free(&self->of_case.loaded);
}

bool log_file_may_read(const log_file *self, const char *script_path) {
    const char *own = self->of_header.loaded.script_origin;
    return !own || self->of_case.header ||
           same_name(path_basename(own), path_basename(script_path));
}

static bool has_changed(const char *path, file_stamp stamp) {
    return path && !same_stamp(stamp_of(path), stamp);
}

/* A half-typed path may lead to a device, such as the one that the editor talks through. */
static bool names_only_files(const round_setup *setup, diagnostic_list *errors) {
    SCOPED LIST(const char *) paths = {0};
    LIST_ADD(paths, setup->script);
    LIST_ADD(paths, setup->map);
    LIST_ADD(paths, setup->actions);
    FOR_EACH (each, setup->configs) {
        LIST_ADD(paths, *each);
    }
    const char **device = FIND(each, paths, *each && is_stream(*each));
    return !device || fail_at(errors, *device, 0, "this is not an ordinary file");
}

static void load_again(kept_map *kept, const round_setup *setup) {
    SCOPED_BY(loaded_map_free) loaded_map former = kept->loaded;
    bool has_same_map = !has_changed(former.map_origin, kept->map_stamp);
    loaded_map *loaded = &kept->loaded;
    *loaded = (loaded_map){0};
    if (!setup->script) {
        fail(&kept->errors, "add a `script` line at the top, to say which script this is about");
    } else if (names_only_files(setup, &kept->errors) &&
               load_map(loaded, setup, (surroundings){.former = has_same_map ? &former : NULL},
                        &kept->errors)) {
        kept->script_stamp = stamp_of(loaded->script_origin ? loaded->script_origin : "");
        kept->map_stamp = stamp_of(loaded->map_origin ? loaded->map_origin : "");
    }
}

static kept_map *map_of_case(log_file *self, const log_case *round) {
    kept_map *kept = round->has_setup ? &self->of_case : &self->of_header;
    SCOPED_BY(setup_free) round_setup setup = setup_of_case(&self->book.file, round);
    setup_override(&setup, self->options);
    SCOPED text_buffer header = {0};
    log_write_header(&header, &setup, NULL);
    if (!kept->header || strcmp(kept->header, header.bytes) != 0 ||
        has_changed(kept->loaded.script_origin, kept->script_stamp) ||
        has_changed(kept->loaded.map_origin, kept->map_stamp)) {
        forget_setup(kept);
        kept->header = text_take(&header);
        load_again(kept, &setup);
    }
    return kept;
}

const log_case *log_file_case_at(const log_file *self, int line) {
    const log_case *found = self->book.file.cases.items;
    FOR_EACH (round, self->book.file.cases) {
        found = round->line <= line ? round : found;
    }
    return found;
}

const loaded_map *log_file_map_of(log_file *self, const log_case *round) {
    const loaded_map *loaded = self->path ? &map_of_case(self, round)->loaded : NULL;
    return loaded && loaded->script ? loaded : NULL;
}

/* ---- Names ---------------------------------------------------------------------------------- */

static void on_problem(void *user, const ets_vm *vm, const replay_problem *problem) {
    (void)vm;
    if (problem->kind == PROBLEM_UNKNOWN_NAME) {
        diagnostics_add(user, &problem->said);
    }
}

static void report_unknown_names(log_file *self, driver *round, log_case *events) {
    if (self->is_rules) {
        rules_resolve(&self->book, round, &self->problems);
    } else {
        driver_watch(round, (round_observer){&self->problems, .on_problem = on_problem});
        replay_look_up_names(round, events);
    }
}

static void say_why_unchecked(log_file *self, ets_severity severity, const diagnostic *cause) {
    SCOPED char *words = diagnostic_as_line(cause);
    problem_add(&self->problems, severity, NULL, (source_place){0}, "names are not checked: %s",
                words);
}

static void check_names(log_file *self, log_case *events) {
    const kept_map *kept = map_of_case(self, events);
    SCOPED_BY(driver_close) driver round = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    if (kept->errors.count > 0) {
        bool names_script = self->book.file.setup.script || events->setup.script;
        say_why_unchecked(self, names_script ? ETS_ERROR : ETS_NOTE, kept->errors.items);
        return;
    }
    if (!driver_open(&round, &kept->loaded, NULL, &errors)) {
        say_why_unchecked(self, ETS_ERROR, errors.items);
        return;
    }
    driver_start(&round);
    if (ets_vm_fault(round.vm)) {
        diagnostic fault = locate_fault(&kept->loaded, ets_vm_fault(round.vm));
        say_why_unchecked(self, ETS_NOTE, &fault);
    } else {
        report_unknown_names(self, &round, events);
    }
}

/* ---- The text ------------------------------------------------------------------------------- */

/* The parser stops at a fault, so it reads the text again without that line. False if it never gets
 * to the end. */
static bool parse_past_faults(log_file *self, source *text) {
    const char *path = self->path ? self->path : "untitled";
    size_t length = text->text.length;
    SCOPED char *rest = copy_bytes(text->text.bytes, length);
    for (int faults = 0; faults < MAX_SYNTAX_FAULTS; faults++) {
        SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
        rules_free(&self->book);
        if (self->is_rules ? rules_parse(&self->book, path, rest, length, &errors)
                           : event_log_parse(&self->book.file, path, rest, length, &errors)) {
            return true;
        }
        diagnostics_add_all(&self->problems, &errors);
        if (errors.items->place.line == 0 || !errors.items->code) {
            return false;
        }
        ets_span line = source_span_of_line(text, (size_t)errors.items->place.line - 1);
        memset(rest + line.start, ' ', line.end - line.start);
    }
    return false;
}

void log_file_check(log_file *self, source *text) {
    diagnostics_free(&self->problems);
    bool is_whole = parse_past_faults(self, text);
    if (!self->path) {
        return;
    }
    take_script_beside(&self->book.file);
    FOR_EACH (round, self->book.file.cases) {
        if (is_whole && (round->steps.count > 0 || self->book.file.cases.count == 1)) {
            check_names(self, round);
        }
    }
}

void log_file_free(log_file *self) {
    log_file_forget_files(self);
    rules_free(&self->book);
    diagnostics_free(&self->problems);
}
