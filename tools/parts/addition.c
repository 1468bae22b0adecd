#include "tools/parts/addition.h"

#include "tools/base/lines.h"
#include "tools/base/words.h"
#include "tools/diff/comparison.h"
#include "tools/format/format.h"
#include "tools/formats/prefab.h"
#include "tools/parts/clashes.h"
#include "tools/parts/isolation.h"
#include "tools/parts/names.h"

/* The comparison is only a second opinion, so it may not keep the user waiting. */
static const search_limits quick_search = {2, MEGABYTES(200), .is_one_of_many = true};

typedef struct {
    text_buffer before, after;
} appended_file;

/* All that is to be written, and what is needed to try it first. */
typedef struct {
    const loaded_map *host;
    diagnostic_list *errors;
    char *blocks, *entity_text; /* the part's */
    ets_script *compiled;       /* its blocks alone */
    map_file entities;          /* its entities, after a bare worldspawn */
    appended_file script, map;
    loaded_map changed; /* the new script, on the old map */
    LIST(ets_map_entity) all_entities;
    ets_map new_map; /* of those, if there is an old one */
} draft;

static void draft_free(draft *self) {
    free(self->blocks);
    free(self->entity_text);
    ets_script_free(self->compiled);
    map_file_free(&self->entities);
    free(self->script.before.bytes);
    free(self->script.after.bytes);
    free(self->map.before.bytes);
    free(self->map.after.bytes);
    loaded_map_free(&self->changed);
    free(self->all_entities.items);
}

static bool check_host(const loaded_map *host, diagnostic_list *errors) {
    const char *path = host->script_origin;
    if (!path || is_pk3_path(path) || is_stream(path) || !same_file(path, host->setup.script)) {
        return fail_at(errors, host->script_file, 0,
                       "add changes a file in place, so name a saved .script file");
    }
    const ets_diagnostic *obstacle = find_load_obstacle(host);
    return !obstacle ||
           fail_at(errors, path, ets_script_position(host->script, obstacle->span.start).line,
                   "the game cannot read this script to its end, so nothing was added: %s",
                   obstacle->message);
}

static bool make_part(draft *self, const part_order *order) {
    self->blocks = blocks_of_part(order, self->host);
    self->entity_text = entities_of_part(order, self->host);
    SCOPED char *map = format_text("{ classname worldspawn }\n%s", self->entity_text);
    return is_ok(ets_compile(self->blocks, strlen(self->blocks), NULL, &self->compiled), self->host,
                 self->errors) &&
           map_file_from_entity_text(order->name, map, strlen(map), &self->entities, self->errors);
}

/* Puts `lines` after a blank line, with the line ends that most of the file has. They go before
 * any NUL, where the game stops reading. Returns where they start. */
static size_t append_lines(appended_file *file, const char *lines) {
    const char *old = file->before.bytes;
    size_t length = strlen(old);
    const char *line_end = line_end_of(old);
    text_add(&file->after, old);
    if (length > 0) {
        text_printf(&file->after, "%s%s", old[length - 1] == '\n' ? "" : line_end, line_end);
    }
    size_t start = file->after.length;
    for (const char *c = lines; *c; c++) {
        *c == '\n' ? text_add(&file->after, line_end) : text_add_bytes(&file->after, c, 1);
    }
    text_add_bytes(&file->after, old + length, file->before.length - length);
    return start;
}

static bool load_changed(draft *self) {
    const char *path = self->host->setup.script;
    file_hold(path, self->script.after.bytes, self->script.after.length);
    bool is_loaded = load_map(&self->changed, &self->host->setup, (surroundings){0}, self->errors);
    file_hold(path, NULL, 0);
    return is_loaded;
}

static bool stops_a_search(const ets_diagnostic *found) {
    return found->when == ETS_WHEN_SKIPPED || found->when == ETS_WHEN_REACHED;
}

/* To find a block at the end, the game must get past all the others by counting braces. */
static bool check_blocks_are_found(const draft *self, size_t start) {
    const ets_tree *whole = self->changed.tree;
    const ets_tree *own = ets_script_tree(self->compiled);
    const ets_diagnostic *obstacle =
        FIND_AMONG(each, whole->diagnostics, whole->diagnostic_count, stops_a_search(each));
    bool are_found = !obstacle;
    for (int i = 0; are_found && i < own->block_count; i++) {
        int block = ets_script_find_block(self->changed.script, own->blocks[i].name);
        are_found = block != ETS_NONE && whole->blocks[block].span.start >= start &&
                    whole->blocks[block].handler_count == own->blocks[i].handler_count;
    }
    return are_found ||
           fail_at(self->errors, self->host->script_file, 0,
                   "the game would not find a block at the end of this script, so nothing was "
                   "added; look for a missing }, quote or */ with `etscript check`");
}

static bool change_script(draft *self, addition *done) {
    const char *path = self->host->script_origin;
    if (!file_read(path, ETS_MAX_SCRIPT_BYTES, &self->script.before, self->errors)) {
        return false;
    }
    if (strcmp(self->script.before.bytes, self->host->tree->text) != 0) {
        return fail_at(self->errors, path, 0, "this file has just changed; try again");
    }
    size_t start = append_lines(&self->script, self->blocks);
    if (!load_changed(self) || !check_blocks_are_found(self, start)) {
        return false;
    }
    done->first_line = ets_script_position(self->changed.script, (uint32_t)start).line;
    return true;
}

/* Beside a compiled map, ET: Legacy loads the .ent, and a brush that the map lacks stops it. */
static bool has_stand_in_map(const loaded_map *host) {
    SCOPED char *beside = map_file_beside(host->script_origin);
    SCOPED char *compiled = beside ? file_beside(beside, ".bsp") : NULL;
    return host->map_origin && beside && !compiled && has_suffix(beside, ".ent") &&
           same_file(beside, host->map_origin);
}

static bool change_map(draft *self, addition *done) {
    const char *path = self->host->map_origin;
    if (!has_stand_in_map(self->host)) {
        return true;
    }
    if (!file_read(path, MAX_ENTITY_TEXT_BYTES, &self->map.before, self->errors)) {
        return false;
    }
    append_lines(&self->map, self->entity_text);
    done->entities_path = copy_text(path);
    SCOPED_BY(map_file_free) map_file whole = {0};
    size_t expected = self->host->config.map->entity_count + self->entities.map.entity_count - 1;
    return map_file_from_entity_text(path, self->map.after.bytes, self->map.after.length, &whole,
                                     self->errors) &&
           (whole.map.entity_count == expected ||
            fail_at(self->errors, path, 0,
                    "the game would not find an entity at the end of this file, so nothing was "
                    "added; look for a missing */"));
}

/* The new script on the map with the part's entities, or without a map. It is not to be freed. */
static loaded_map as_finished(draft *self) {
    const ets_map *old = self->host->config.map;
    loaded_map finished = self->changed;
    if (old) {
        for (size_t i = 0; i < old->entity_count; i++) {
            LIST_ADD(self->all_entities, old->entities[i]);
        }
        for (size_t i = 1; i < self->entities.map.entity_count; i++) {
            LIST_ADD(self->all_entities, self->entities.map.entities[i]);
        }
        self->new_map = (ets_map){self->all_entities.items, self->all_entities.count};
        finished.config.map = &self->new_map;
    }
    return finished;
}

/* This finds the game's limits, such as that on objectives. */
static bool check_on_new_map(const draft *self, const loaded_map *finished,
                             diagnostic_list *warnings) {
    comparison compared = {0};
    compare_findings(&compared.findings, (const loaded_map *[]){self->host, finished}, false, NULL);
    const diagnostic_list *news = &compared.findings.only_in[NEW];
    const diagnostic *fatal = FIND(each, *news, each->severity == ETS_ERROR);
    if (fatal) {
        fail_at(self->errors, self->host->map_file, 0,
                "with this part the map would not work, so nothing was added: %s", fatal->message);
    }
    FOR_EACH (each, *news) {
        problem_add(warnings, each->severity, each->code, (source_place){self->host->script_file},
                    "with the new part: %s", each->message);
    }
    comparison_free(&compared);
    return !fatal;
}

static bool plays_as_before(const draft *self) {
    SCOPED_BY(comparison_free) comparison compared = {0};
    return compare_versions(&compared, (const loaded_map *[]){self->host, &self->changed},
                            &quick_search, NULL) &&
           verdict_of(&compared) == ARE_THE_SAME;
}

static bool write_files(const draft *self, const addition *done) {
    SCOPED text_buffer prefab = {0};
    write_prefab(&self->entities.map, &prefab);
    const file_change changes[] = {
        {done->prefab_path, .after = prefab},
        {self->host->script_origin, self->script.before, self->script.after},
        {done->entities_path, self->map.before, self->map.after},
    };
    return file_write_all(changes, COUNT_OF(changes) - !done->entities_path, self->errors);
}

static char *free_prefab_path(const loaded_map *host, const char *name) {
    SCOPED char *folder = path_dirname(host->script_origin);
    for (int number = 1;; number++) {
        SCOPED char *file = number == 1 ? format_text("%s_prefab.map", name)
                                        : format_text("%s_%d_prefab.map", name, number);
        char *path = path_join(folder, file);
        if (!is_file(path) && !is_folder(path)) {
            return path;
        }
        free(path);
    }
}

bool add_part(addition *done, const loaded_map *host, const part_order *order,
              diagnostic_list *errors) {
    SCOPED_BY(draft_free) draft work = {host, errors};
    if (!check_host(host, errors) || !check_part_name(host, order->name, errors) ||
        !make_part(&work, order) ||
        !check_nothing_is_shared(host, work.compiled, &work.entities.map, errors) ||
        !change_script(&work, done) || !change_map(&work, done)) {
        return false;
    }
    bool has_map = host->config.map;
    loaded_map finished = as_finished(&work);
    if (has_map && !check_on_new_map(&work, &finished, &done->warnings)) {
        return false;
    }
    done->is_shown_same = has_map && plays_as_before(&work);
    done->is_shown_apart = starts_no_old_line(host, &finished, &work.entities.map);
    done->prefab_path = free_prefab_path(host, order->name);
    if (!write_files(&work, done)) {
        return false;
    }
    SCOPED_BY(script_pins_free) script_pins pins = {0};
    warn_of_pins(&pins, host->script_origin, work.script.before.bytes, work.script.after.bytes,
                 &done->warnings);
    return true;
}

void addition_free(addition *done) {
    free(done->prefab_path);
    free(done->entities_path);
    diagnostics_free(&done->warnings);
}
