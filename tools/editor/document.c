#include "tools/editor/document.h"

void editor_options_free(editor_options *options) {
    for (size_t i = 0; i < COUNT_OF(options->mods); i++) {
        mod_file_free(&options->mods[i]);
    }
}

document *document_new(const char *uri, const char *language_id, const editor_options *options) {
    document *file = allocate(1, sizeof *file);
    file->options = options;
    file->uri = copy_text(uri);
    file->path = path_of_uri(uri);
    file->language =
        mod_compile_options(&options->mods[setup_dialect_at(&options->setup, file->path)]);
    file->may_have_other_map = true;
    bool is_rules = same_name(language_id, "etscript-rules") || has_suffix(uri, ".rules");
    if (is_rules || same_name(language_id, "etscript-events") || has_suffix(uri, ".events")) {
        file->log = allocate(1, sizeof *file->log);
        *file->log = (log_file){file->path, &options->setup, is_rules};
    }
    return file;
}

static void forget_map(document *file) {
    map_file_free(&file->map);
    free(file->map_path);
    diagnostics_free(&file->map_errors);
    assets_free(&file->assets);
    file->map_path = NULL;
}

static void forget_script(document *file) {
    ets_findings_free(file->findings);
    ets_script_free(file->script);
    file->findings = NULL;
    file->script = NULL;
}

void document_free(document *file) {
    if (file->log) {
        log_file_free(file->log);
        free(file->log);
    }
    forget_script(file);
    forget_map(file);
    source_free(&file->source);
    if (file->path) {
        file_hold(file->path, NULL, 0);
    }
    free(file->path);
    free(file->uri);
    free(file);
}

/* Looking further than beside the script may open a server's packages, which is too slow for every
 * key that is pressed. */
static bool may_need_other_map(const document *file) {
    file_stamp stamp = file->map_path ? stamp_of(file->map_path) : file->map_stamp;
    SCOPED char *beside =
        file->path && !file->options->setup.map ? map_file_beside(file->path) : NULL;
    return file->may_have_other_map || !same_stamp(stamp, file->map_stamp) ||
           (beside && !same_name(beside, file->map_path));
}

static void read_map(document *file, nearby_maps *workspace, kept_files *kept) {
    round_setup setup = file->options->setup;
    setup.script = file->path;
    setup.dialect = file->language.dialect;
    bool is_in_workspace = workspace->folder && has_prefix(file->path, workspace->folder);
    SCOPED char *name = file->path ? map_name_in(setup.dialect, file->path) : NULL;
    SCOPED_BY(found_map_free) found_map found = {0};
    forget_map(file);
    if (find_map_of_script(&found, &setup, name, is_in_workspace ? workspace : NULL, kept,
                           &file->map_errors) &&
        found.file.label) {
        read_entities(&found.file, found.files, found.name, &file->map, &(int){0},
                      &file->map_errors);
    }
    const char *path = found.file.label ? path_on_disk(&found.file) : found.path;
    file->map_path = path ? path_made_absolute(path) : NULL;
    file->map_stamp = path ? stamp_of(path) : (file_stamp){0};
    file->may_have_other_map = false;
}

static ets_status check_script(document *file, const round_setup *options) {
    SCOPED LIST(ets_pair) cvars = {0};
    bool is_last_man_standing = file->path && has_suffix(file->path, "_lms.script");
    if (is_last_man_standing) {
        LIST_ADD(cvars, (ets_pair){"g_gametype", "5"});
    }
    for (size_t i = 0; i < options->cvars.count; i++) {
        LIST_ADD(cvars, options->cvars.items[i]);
    }
    ets_vm_config config;
    ets_vm_defaults(&config);
    config.script = file->script;
    config.map = file->map.name ? &file->map.map : NULL;
    config.cvars = cvars.items;
    config.cvar_count = cvars.count;
    SCOPED char *name = file->path ? map_name_in(file->language.dialect, file->path) : NULL;
    if (name) {
        assets_read(&file->assets,
                    (asset_origin){name, file->path, file->map_path, is_last_man_standing,
                                   .map = config.map, .map_file = file->map_path},
                    ets_script_tree(file->script));
    }
    return ets_check_with(&config, &file->assets.known, &file->findings);
}

void document_check(document *file, nearby_maps *workspace, kept_files *kept) {
    if (file->log) {
        log_file_check(file->log, &file->source);
        return;
    }
    const round_setup *options = &file->options->setup;
    forget_script(file);
    if (!options->no_map && may_need_other_map(file)) {
        read_map(file, workspace, kept);
    }

    file->status = ets_compile(file->source.text.bytes, file->source.text.length, &file->language,
                               &file->script);
    if (file->status == ETS_OK) {
        file->status = check_script(file, options);
    }
}

json_t *document_location(document *file, ets_span span) {
    return json_pack("{ss so}", "uri", file->uri, "range", source_range(&file->source, span));
}

json_t *document_map_location(const document *file, int line) {
    if (has_suffix(file->map_path, ".bsp") || is_pk3_path(file->map_path)) {
        return NULL;
    }
    SCOPED char *uri = uri_of_path(file->map_path);
    return json_pack("{ss so}", "uri", uri, "range", range_at_line(line - 1));
}

const char *document_map_name(const document *file) {
    return path_basename(file->map_path);
}
