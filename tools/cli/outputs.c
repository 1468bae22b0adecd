/* The options that name a file to write. They are checked before a command has done any work. */
#include "tools/base/signature.h"
#include "tools/base/threads.h"
#include "tools/cli/cli.h"
#include "tools/files/text_file.h"

#define MAX_OWN_FILE_BYTES MEGABYTES(256)

/* If the file's name is forgotten, the operand that follows the option takes its place. */
static bool is_named_like_an_input(option_id id, const char *path) {
    return ends_in_one_of(path, ".script .pk3 .bsp .ent .map .objdata .rules .actions .cfg .config "
                                ".campaign .log") ||
           (id == OPTION_JUNIT && has_suffix(path, ".events"));
}

/* Nobody edits a page or test results, so it is enough that they are etscript's. */
static bool holds_no_work(option_id id, const char *path) {
    SCOPED text_buffer text = {0};
    if (!file_read_text(path, MAX_OWN_FILE_BYTES, &text, NULL)) {
        return false;
    }
    switch (id) {
    case OPTION_REPORT:
        return is_own_report(&text);
    case OPTION_JUNIT:
        return is_own_junit(&text);
    case OPTION_WRITE_BASELINE:
        return is_baseline(&text);
    default:
        return is_signed_and_unedited(&text);
    }
}

static exit_status check_replacement(option_id id, const char *path) {
    const char *option = option_at(id)->name;
    if (is_file(path) && is_named_like_an_input(id, path)) {
        return complain(
            "%s: this looks like an input file, and --%s would overwrite it; choose another name",
            path, option);
    }
    if (file_has_contents(path) && !holds_no_work(id, path)) {
        return complain("%s: this file may have your own work in it, and --%s would overwrite it; "
                        "choose another name, or add --force",
                        path, option);
    }
    return STATUS_OK;
}

static exit_status check_output(const invocation *call, option_id id, const char *path) {
    const char *option = option_at(id)->name;
    if (id == OPTION_REPORT && !has_suffix(path, ".html") && !has_suffix(path, ".htm")) {
        return complain("--report takes the name of a file that ends in .html, not `%s`", path);
    }
    if (strcmp(path, "-") == 0) {
        return option_given(call, OPTION_JSON)
                   ? complain("--%s needs a file name, because --json already uses standard output",
                              option)
                   : STATUS_OK;
    }
    if (!*path) {
        return complain("--%s takes the name of a file", option);
    }
    if (is_folder(path)) {
        return complain("%s: this is a folder, and --%s takes a file", path, option);
    }
    /* A baseline is read before it is written, so it cannot be refused for being read. */
    bool may_be_read = id == OPTION_WRITE_BASELINE && is_named_like_an_input(id, path);
    if ((may_be_read || !option_given(call, OPTION_FORCE)) &&
        check_replacement(id, path) != STATUS_OK) {
        return STATUS_UNUSABLE;
    }
    SCOPED char *folder = path_dirname(path);
    return is_folder(folder) ? STATUS_OK
                             : complain("%s: there is no folder `%s` to write it in", path, folder);
}

bool outputs_are_usable(const invocation *call) {
    static const option_id outputs[] = {OPTION_REPORT, OPTION_JUNIT, OPTION_SAVE, OPTION_OUTPUT,
                                        OPTION_WRITE_BASELINE};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = option_text(call, outputs[i]);
        if (path && check_output(call, outputs[i], path) != STATUS_OK) {
            return false;
        }
        if (same_name(path, "-")) {
            sink_make_way_for_file();
        } else if (path && outputs[i] != OPTION_WRITE_BASELINE) { /* which is read first */
            file_declare_output(path);
        }
    }
    return true;
}

bool open_baseline(const invocation *call, baseline **known) {
    return baseline_open(known, call->command->name, option_text(call, OPTION_BASELINE),
                         option_text(call, OPTION_WRITE_BASELINE), sink_errors());
}

exit_status save_baseline(const invocation *call, baseline *known, exit_status status) {
    const char *path = option_text(call, OPTION_WRITE_BASELINE);
    SCOPED text_buffer file = {0};
    if (!path) {
        return status;
    }
    if (status == STATUS_UNUSABLE || interrupted()) {
        return complain("not all the work could be done, so %s was not written", path);
    }
    size_t count = baseline_write(known, &file);
    if (!send_file(path, &file)) {
        return STATUS_UNUSABLE;
    }
    say("%s now lists %zu finding%s of `%s` as known.\n",
        same_name(path, "-") ? "The baseline" : path, count, count == 1 ? "" : "s",
        call->command->name);
    return status;
}
