#include "tools/output/survey_table.h"

#include "tools/output/sink.h"
#include "tools/output/table.h"

static void add_row(string_list *cells, const surveyed_map *map) {
    text_buffer codes = {0};
    text_add(&codes, "");
    FOR_EACH (each, map->findings) {
        if (!FIND_AMONG(earlier, map->findings.items, (size_t)(each - map->findings.items),
                        same_name(earlier->code, each->code))) {
            text_printf(&codes, "%s%s", codes.length ? ", " : "", each->code);
        }
    }
    if (map->known_findings > 0) {
        text_printf(&codes, "%s%d known", codes.length ? ", " : "", map->known_findings);
    }
    LIST_ADD(*cells, copy_text(map->name));
    LIST_ADD(*cells, copy_text(verdict_word(map->kind)));
    LIST_ADD(*cells, text_take(&codes));
    LIST_ADD(*cells, format_text("%s%s%s", map->script_file, map->map_file ? "" : ", without a map",
                                 map->rules_file ? ", with its rules" : ""));
}

static void send_map(const surveyed_map *map) {
    for (size_t i = 0; i < map->findings.count; i++) {
        send_diagnostics(&map->findings.items[i], 1);
        say("\n");
    }
    if (map->kind == VERDICT_INCOMPLETE || map->news == VERDICT_INCOMPLETE) {
        say("%s: %s\n\n", map->script_file, map->headline);
    }
    send_as("verdict", "{so so so ss si so}", "script", json_text(map->script_file), "map",
            json_text(map->map_file), "rules", json_text(map->rules_file), "verdict",
            verdict_word(map->kind), "known", map->known_findings, "message",
            json_text(map->headline));
}

void send_survey(const survey *done, size_t listed) {
    static const char *const headings[] = {"Map", "Verdict", "Found", "Script"};
    SCOPED_BY(string_list_free) string_list cells = {0};
    int counts[VERDICT_INCOMPLETE + 1] = {0};
    SCOPED_BY(diagnostics_free) diagnostic_list warnings = {0};
    FOR_EACH (each, *done) {
        diagnostics_add_all(&warnings, &each->warnings);
    }
    send_warnings(&warnings);
    FOR_EACH (each, *done) {
        diagnostics_add_all(sink_errors(), &each->errors);
        if (each->headline) {
            counts[each->kind]++;
            send_map(each);
            add_row(&cells, each);
        }
    }
    int left_out = (int)(listed - cells.count / COUNT_OF(headings));
    send_as("summary", "{si si si si}", "verified", counts[VERDICT_VERIFIED], "violated",
            counts[VERDICT_VIOLATED], "incomplete", counts[VERDICT_INCOMPLETE], "not_searched",
            left_out);
    if (cells.count == 0) {
        return;
    }
    say_table(headings, COUNT_OF(headings), &cells);
    say("\n%d verified, %d violated, %d incomplete", counts[VERDICT_VERIFIED],
        counts[VERDICT_VIOLATED], counts[VERDICT_INCOMPLETE]);
    if (left_out > 0) {
        say(", %d not searched", left_out);
    }
    say(". Verify one map alone to see its event logs, and what was searched.\n");
}
