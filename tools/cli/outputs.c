/* Checks the options that name a file to write, before a command has done any work. */
#include "tools/cli/cli.h"

/* If the file's name is forgotten, the operand that follows the option takes its place. */
static bool is_named_like_an_input(option_id id, const char *path) {
    return ends_in_one_of(path, ".script .pk3 .bsp .ent .map .objdata .rules .actions .cfg .config "
                                ".campaign .log") ||
           (id == OPTION_JUNIT && has_suffix(path, ".events"));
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
    if (is_file(path) && is_named_like_an_input(id, path)) {
        return complain(
            "%s: this looks like an input file, and --%s would overwrite it; choose another name",
            path, option);
    }
    SCOPED char *folder = path_dirname(path);
    return is_folder(folder) ? STATUS_OK
                             : complain("%s: there is no folder `%s` to write it in", path, folder);
}

bool outputs_are_usable(const invocation *call) {
    static const option_id outputs[] = {OPTION_REPORT, OPTION_JUNIT, OPTION_SAVE, OPTION_OUTPUT};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = option_text(call, outputs[i]);
        if (path && check_output(call, outputs[i], path) != STATUS_OK) {
            return false;
        }
        if (same_name(path, "-")) {
            sink_make_way_for_file();
        } else if (path) {
            file_declare_output(path);
        }
    }
    return true;
}
