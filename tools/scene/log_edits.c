#include "tools/scene/log_edits.h"

#include "tools/base/lines.h"
#include "tools/base/times.h"
#include "tools/base/words.h"

#include <limits.h>

static const char *after_first_word(const char *line) {
    line += strspn(line, " \t");
    return line + strcspn(line, " \t");
}

/* With `is_any`, any line of a header; and otherwise one that names the script or the map. */
static bool is_of_header(const char *line, bool is_any) {
    const char *start = line + strspn(line, " \t");
    SCOPED char *word = copy_bytes(start, (size_t)(after_first_word(line) - start));
    for (size_t i = 0; is_any && header_word_at(i); i++) {
        if (same_name(word, header_word_at(i))) {
            return true;
        }
    }
    return is_one_of(word, "script map no-map map-name");
}

static int line_after_case(const event_log *log, size_t index) {
    return index + 1 < log->cases.count ? log->cases.items[index + 1].line : INT_MAX;
}

static void add_case(text_buffer *text, const event_log *log, size_t index, bool drops_header) {
    SCOPED_BY(lines_close) line_reader lines = {0};
    const log_case *cases = log->cases.items;
    lines_open(&lines, log->path, log->text, log->length, NULL);
    for (const char *line; (line = lines_next(&lines));) {
        bool is_shared = !cases[0].title || lines.number < cases[0].line;
        bool is_own =
            lines.number >= cases[index].line && lines.number < line_after_case(log, index);
        if ((is_shared || is_own) && !is_of_header(line, drops_header) &&
            (*line || text->length > 0)) {
            text_printf(text, "%s\n", line);
        }
    }
}

char *log_of_case(const event_log *log, size_t index) {
    text_buffer text = {0};
    add_case(&text, log, index, false);
    return text_take(&text);
}

/* No line can come while a wait goes on, so one that is not over has to start again after it. */
static bool comes_after(const log_step *step, int32_t ms) {
    return step->played_ms > ms || (step->kind == STEP_WAIT && step->over_ms > ms);
}

char *log_with_step(const event_log *log, int32_t ms, const char *step) {
    const log_step *next = FIND(each, log->cases.items->steps, comes_after(each, ms));
    int place = next ? next->line : line_after_case(log, 0);
    SCOPED text_buffer added = {0};
    log_add_time(&added, ms);
    text_printf(&added, "%s\n", step);

    text_buffer text = {0};
    SCOPED_BY(lines_close) line_reader lines = {0};
    lines_open(&lines, log->path, log->text, log->length, NULL);
    for (const char *line; (line = lines_next(&lines));) {
        text_add(&text, lines.number == place ? added.bytes : "");
        if (next && lines.number == place && next->played_ms != ETS_NEVER &&
            (next->timing == TIME_RELATIVE || next->played_ms < ms)) {
            log_add_time(&text, next->played_ms > ms ? next->played_ms : ms);
            line = after_first_word(line);
            line += strspn(line, " \t");
        }
        text_printf(&text, "%s\n", line);
    }
    text_add(&text, place == INT_MAX ? added.bytes : "");
    return text_take(&text);
}

char *log_up_to(const event_log *log, int32_t ms) {
    const log_step *next = FIND(each, log->cases.items->steps, comes_after(each, ms));
    int end = next ? next->line : line_after_case(log, 0);
    text_buffer text = {0};
    SCOPED_BY(lines_close) line_reader lines = {0};
    lines_open(&lines, log->path, log->text, log->length, NULL);
    for (const char *line; (line = lines_next(&lines)) && lines.number < end;) {
        text_printf(&text, "%s\n", line);
    }
    return text_take(&text);
}

static void add_expectation(text_buffer *text, const ets_round *end) {
    text_printf(text, "%-9s expect ", "end");
    if (end->phase == ETS_RUNNING) {
        text_add(text, "running\n");
    } else if (end->phase == ETS_FAULTED) {
        text_add(text, "ended by error\n");
    } else {
        text_printf(text, "winner %s and ended by %s at %s\n", team_word(end->winner),
                    phase_word(end->phase), format_time(end->ms).text);
    }
}

char *log_as_test(const event_log *log, const round_setup *setup, const char *path,
                  const ets_round *end) {
    text_buffer text = {0};
    log_write_header(&text, setup, path);
    text_add(&text, "\n");
    add_case(&text, log, 0, true);
    if (!FIND(step, log->cases.items->steps, step->timing == TIME_END)) {
        add_expectation(&text, end);
    }
    return text_take(&text);
}
