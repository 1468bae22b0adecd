/* Gathers scripts and views, and puts them into the page. */
#include "tools/output/report.h"

#include "tools/base/shipped.h"
#include "tools/base/words.h"
#include "tools/output/results.h"

/* ---- Scripts -------------------------------------------------------------------------------- */

static int line_at(const ets_script *script, uint32_t offset) {
    return ets_script_position(script, offset).line;
}

static int last_line_of(const ets_script *script, ets_span span) {
    return line_at(script, span.end > span.start ? span.end - 1 : span.start);
}

static json_t *block_record(const ets_script *script, const ets_block *block) {
    return json_pack("{so si si}", "name", json_text(block->name), "line",
                     line_at(script, block->span.start), "lastLine",
                     last_line_of(script, block->span));
}

static json_t *handler_record(const ets_script *script, int index, const graph_node *node) {
    const ets_handler *handler = &ets_script_tree(script)->handlers[index];
    const char *role = node->ends           ? "ends"
                       : node->decides      ? "decides"
                       : node->leads_to_end ? "leads"
                                            : "";
    return json_pack("{so si si si ss}", "name", json_taken(handler_header(handler)), "block",
                     handler->block, "line", handler_line(script, index), "lastLine",
                     last_line_of(script, handler->span), "role", role);
}

static json_t *statement_record(const ets_script *script, int index) {
    return json_pack("[iio]", ets_script_tree(script)->statements[index].handler,
                     statement_line(script, index), json_taken(statement_text(script, index)));
}

static json_t *dot_record(const loaded_map *loaded, const trigger_graph *graph, bool ending_only) {
    text_buffer dot = {0};
    graph_add_dot(&dot, graph, loaded->script, loaded->name, ending_only);
    return json_taken(dot.bytes);
}

/* A report may be posted in public, so it names no folders. */
static json_t *file_record(const char *path) {
    return json_text(path ? path_basename(path) : NULL);
}

json_t *public_text(const char *text) {
    text_buffer shown = {0};
    text_add_without_folders(&shown, text ? text : "");
    return json_taken(shown.bytes);
}

static void add_analysis(json_t *record, const loaded_map *loaded) {
    const ets_script *script = loaded->script;
    SCOPED_BY(driver_close) driver started_round = {0};
    driver_open(&started_round, loaded, NULL, NULL);
    driver_start(&started_round);
    SCOPED_BY(graph_free) trigger_graph graph = graph_build(loaded, started_round.vm);
    const ets_tree *tree = loaded->tree;
    json_t *blocks = JSON_RANGE(i, tree->block_count, block_record(script, &tree->blocks[i]));
    json_t *handlers =
        JSON_RANGE(i, tree->handler_count, handler_record(script, i, &graph.nodes[i]));
    json_t *lines = JSON_RANGE(i, tree->statement_count, statement_record(script, i));
    json_t *links = JSON_EACH(
        link, graph.links,
        json_pack("[iisi]", link->from, link->to, link_word(link->kind), link->statement));
    json_put(record, "{so so so so sb s{so so}}", "blocks", blocks, "handlers", handlers,
             "statements", lines, "links", links, "linksCutShort", graph.cut_short, "dot", "all",
             dot_record(loaded, &graph, false), "ending", dot_record(loaded, &graph, true));
}

static size_t find_or_add_script(report *self, const loaded_map *loaded) {
    const ets_tree *tree = loaded->tree;
    json_auto_t *source = json_pack(
        "{so so so so}", "name", json_text(loaded->name), "file", file_record(loaded->script_file),
        "map", file_record(loaded->map_file), "text", json_bytes(tree->text, tree->length));
    size_t index = 0;
    json_t *known = NULL;
    json_array_foreach(self->scripts, index, known) {
        if (json_equal(json_object_get(known, "source"), source)) {
            return index;
        }
    }
    json_t *record = json_pack("{sO}", "source", source);
    add_analysis(record, loaded);
    json_array_append_new(self->scripts, record);
    return index;
}

/* ---- A finding's log ------------------------------------------------------------------------ */

static char *file_name(const char *path) {
    return path ? (char *)path_basename(path) : NULL;
}

static bool is_found_by_itself(const round_setup *setup) {
    SCOPED char *beside = is_pk3_path(setup->script) ? NULL : map_file_beside(setup->script);
    return beside && same_file(beside, setup->map);
}

/* What a header cannot say of a server goes into the command. */
static void add_command(text_buffer *log, const loaded_map *loaded, const char *script) {
    const round_setup *setup = &loaded->setup;
    text_printf(log, "# To play it: etscript run %s %s.events", script ? script : "SERVER_FOLDER",
                loaded->name);
    if (setup->mod) {
        text_printf(log, " --mod %s", file_name(setup->mod));
    }
    text_add(log, setup->home ? " --home HOME_FOLDER" : "");
    text_add(log, setup->is_on_windows ? " --windows" : "");
    text_join_lines(log, 0);
    text_add(log, "\n");
}

/* A log that plays the same round on another computer. It names files without their folders, and
 * has the values that the configs came to in place of those. */
static char *portable_log(const loaded_map *loaded, const event_log *found) {
    round_setup header = loaded->setup;
    bool is_server = names_server(header.script);
    header.map = header.map && !is_found_by_itself(&header) ? file_name(header.map) : NULL;
    header.no_map = !loaded->map_file;
    header.script = is_server ? NULL : file_name(header.script);
    header.map_name = is_server ? loaded->name : header.map_name;
    header.actions = file_name(header.actions);
    header.configs.count = 0;
    header.cvars = loaded->cvars;
    if (found->setup.has_random) {
        header.has_random = true;
        header.seed = found->setup.seed;
        header.zero_draws = found->setup.zero_draws;
    }
    text_buffer log = {0};
    add_command(&log, loaded, header.script);
    log_write_header(&log, &header, NULL);
    FOR_EACH (step, found->cases.items->steps) {
        text_printf(&log, "%.*s\n", (int)strcspn(step->source, "\n"), step->source);
    }
    return text_take(&log);
}

/* ---- Views ---------------------------------------------------------------------------------- */

bool report_is_full(const report *self) {
    return json_array_size(self->views) >= MAX_REPORT_VIEWS;
}

void report_add_view(report *self, const loaded_map *loaded, const char *title, json_t *view) {
    if (!view) {
        self->left_out++;
        return;
    }
    if (!self->views) {
        self->views = json_array();
        self->scripts = json_array();
    }
    json_put(view, "{si so}", "script", (int)find_or_add_script(self, loaded), "title",
             json_text(title));
    json_array_append_new(self->views, view);
}

static json_t *record_round(const loaded_map *loaded, event_log *log) {
    loaded_map variant = *loaded;
    if (log->setup.has_random) {
        variant.config.seed = log->setup.seed;
        variant.config.zero_draws = log->setup.zero_draws;
    }
    SCOPED_BY(driver_close) driver round = {0};
    driver_open(&round, &variant, NULL, NULL);
    recorder *watcher = recorder_begin(&round);
    replay_result result = replay_run(&round, log->cases.items, REPLAY_TO_END, 0);
    return recorder_end(watcher, &result);
}

void report_add_round(report *self, const loaded_map *loaded, const char *title, const char *text,
                      const char *events, int32_t ms) {
    SCOPED_BY(event_log_free) event_log log = {0};
    json_t *view = NULL;
    if (!events) {
        view = json_pack("{ss so}", "type", "text", "text", public_text(text));
    } else if (!report_is_full(self) && event_log_parse(&log, "-", events, strlen(events), NULL)) {
        view = record_round(loaded, &log);
        if (text) {
            json_put(view, "{s{so so si}}", "finding", "text", public_text(text), "events",
                     json_taken(portable_log(loaded, &log)), "ms", ms);
        }
    }
    report_add_view(self, loaded, title, view);
}

/* ---- The file ------------------------------------------------------------------------------- */

/* With no `<` in it, nothing in a script's text can end the element that holds the data. */
static void add_data(text_buffer *page, json_t *data) {
    SCOPED text_buffer json = {0};
    text_add_json(&json, data);
    for (const char *at = json.bytes; *at;) {
        size_t plain = strcspn(at, "<");
        text_add_bytes(page, at, plain);
        text_add(page, at[plain] ? "\\u003C" : "");
        at += plain + (at[plain] != '\0');
    }
}

void report_write(const report *self, text_buffer *page) {
    static const char gap[] = "\"THE DATA\"";
    const char *empty = shipped_find("web/dist/report.html")->bytes;
    size_t before = (size_t)(strstr(empty, gap) - empty);

    text_add_bytes(page, empty, before);
    add_data(page, json_pack("{ss sO sO si}", "version", ETS_VERSION, "scripts", self->scripts,
                             "views", self->views, "leftOut", self->left_out));
    text_add(page, empty + before + strlen(gap));
}

bool is_own_report(const text_buffer *text) {
    return has_prefix(text->bytes, "<!DOCTYPE html>") &&
           strstr(text->bytes, "<title>etscript report</title>");
}

void report_free(report *self) {
    json_decref(self->scripts);
    json_decref(self->views);
}
