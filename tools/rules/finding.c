/* Writes findings as tests. */
#include "tools/rules/finding.h"

#include "tools/base/lines.h"
#include "tools/base/words.h"

void finding_free(finding *found) {
    free((void *)found->said.message);
    free(found->cure);
    free(found->expectation);
    free(found->events);
    free(found->how_often);
    *found = (finding){0};
}

void findings_free(finding_list *findings) {
    FOR_EACH (each, *findings) {
        finding_free(each);
    }
    free(findings->items);
}

/* The rules' `let` lines, which their conditions may use. */
static void add_definitions(text_buffer *log, const rulebook *book) {
    SCOPED_BY(lines_close) line_reader lines = {0};

    if (book && book->file.text &&
        lines_open(&lines, "", book->file.text, book->file.length, NULL)) {
        for (const char *line = lines_next(&lines); line; line = lines_next(&lines)) {
            line += strspn(line, " \t");
            if (has_prefix(line, "let ") || has_prefix(line, "let\t")) {
                text_printf(log, "%s\n", line);
            }
        }
    }
}

static void add_case(text_buffer *log, const finding *found) {
    bool is_rule = found->fault.rule != ETS_NONE;
    text_printf(log, "\ncase \"%s at line %d%s\"\n# ", found->title,
                is_rule ? found->rule_line : found->line, is_rule ? " of the rules" : "");
    size_t start = log->length;
    text_add(log, found->said.message);
    text_join_lines(log, start);
    text_printf(log, "\n%s", found->events);
    if (!found->expectation && is_rule) {
        text_add(log, "# No `expect` can tell this from an earlier time that it happened. Use "
                      "`verify` to check the fix.\n");
    } else if (!found->expectation) {
        text_add(log, "# Add the plays that should win from here.\n");
        text_printf(log, "end expect ended by script and winner %s\n",
                    team_word(found->fault.team));
    } else if (has_prefix(found->expectation, "end ")) {
        text_printf(log, "%s\n", found->expectation);
    } else {
        log_add_time(log, found->fault.ms);
        text_printf(log, "%s\n", found->expectation);
    }
}

void add_findings_as_cases(const finding_list *findings, text_buffer *cases) {
    FOR_EACH (found, *findings) {
        if (found->events) {
            add_case(cases, found);
        }
    }
}

void write_cases(text_buffer *log, const loaded_map *loaded, const char *title,
                 const rulebook *book, const char *cases, const char *path) {
    text_printf(log, "# %s\n", title);
    log_write_header(log, &loaded->setup, path);
    add_definitions(log, book);
    text_add(log, cases);
}
