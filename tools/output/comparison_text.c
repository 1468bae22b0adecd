#include "tools/output/comparison_text.h"

#include "tools/base/times.h"
#include "tools/base/utf8.h"
#include "tools/output/results.h"
#include "tools/output/table.h"

enum { COLUMN_WIDTH = 43, MAX_FINDINGS_SHOWN = 20 };

static const char *const side_titles[] = {[OLD] = "Old", [NEW] = "New"};

/* ---- Text and Markdown ---------------------------------------------------------------------- */

static void say_heading(const char *title) {
    say_styled(STYLE_BOLD, wants_markdown() ? "\n### %s\n\n" : "\n%s\n", title);
}

/* In Markdown, a script's text must stay text. Only what stands in backticks is left as it is. */
static void say_words(const char *before, const char *words) {
    SCOPED text_buffer text = {0};
    text_add(&text, "");
    for (const char *at = words; *at; at++) {
        const char *closing = *at == '`' ? strchr(at + 1, '`') : NULL;
        size_t length = closing && closing > at + 1 ? (size_t)(closing - at) + 1 : 1;
        bool is_special = length == 1 && strchr("\\`*_[]<>&|~#@:!", *at);
        text_add(&text, wants_markdown() && is_special ? "\\" : "");
        text_add(&text, wants_markdown() && *at == '@' ? "@\u200B" : "");
        text_add_bytes(&text, at, wants_markdown() && *at == '@' ? 0 : length);
        at += length - 1;
    }
    text_join_lines(&text, 0);
    say("%s%s\n", before, text.bytes);
}

/* In Markdown, lines with four blanks before them are shown as they are. */
static const char *block_margin(void) {
    return wants_markdown() ? "    " : "  ";
}

/* Takes the next row of a column off a text, and returns its width. */
static int take_row(const char **text, text_buffer *row) {
    size_t length = 0;
    size_t at_blank = 0;
    int width = 0;
    int width_at_blank = 0;
    for (uint32_t character = 0; (*text)[length] && width < COLUMN_WIDTH; width++) {
        length += utf8_decode(*text + length, strnlen(*text + length, 4), &character);
        if ((*text)[length] == ' ') {
            at_blank = length;
            width_at_blank = width + 1;
        }
    }
    bool breaks = (*text)[length] && at_blank > 0;
    text_add_bytes(row, *text, breaks ? at_blank : length);
    *text += breaks ? at_blank + 1 : length;
    return breaks ? width_at_blank : width;
}

static void say_side_by_side(const char *time, const char *old, const char *new) {
    do {
        SCOPED text_buffer row = {0};
        text_printf(&row, "%s%9s  ", block_margin(), time);
        int width = take_row(&old, &row);
        text_printf(&row, "%*s |%s", COLUMN_WIDTH - width, "", *new ? " " : "");
        take_row(&new, &row);
        text_join_lines(&row, 0);
        say("%s\n", row.bytes);
        time = "";
    } while (*old || *new);
}

static void say_stories(const example_round *example) {
    size_t next[SIDES] = {0};
    say("%s", wants_markdown() ? "\n" : "");
    say_side_by_side("", side_titles[OLD], side_titles[NEW]);
    for (;;) {
        const story_line *lines[SIDES];
        for (side of = OLD; of < SIDES; of++) {
            lines[of] = next[of] < example->stories[of].count
                            ? &example->stories[of].items[next[of]]
                            : NULL;
        }
        if (!lines[OLD] && !lines[NEW]) {
            return;
        }
        int32_t ms = !lines[OLD] || (lines[NEW] && lines[NEW]->ms < lines[OLD]->ms)
                         ? lines[NEW]->ms
                         : lines[OLD]->ms;
        const char *texts[SIDES];
        for (side of = OLD; of < SIDES; of++) {
            bool is_due = lines[of] && lines[of]->ms == ms;
            texts[of] = is_due ? lines[of]->text : "";
            next[of] += is_due;
        }
        say_side_by_side(format_exact_time(ms).text, texts[OLD], texts[NEW]);
    }
}

/* With the header lines that a replay of either version needs. */
static char *log_of(const example_round *example, const loaded_map *loaded) {
    round_setup header = {.hints = {loaded->setup.hints.items, loaded->setup.hints.count}};
    text_buffer log = {0};
    log_write_header(&log, &header, NULL);
    text_add(&log, example ? example->events : "");
    return text_take(&log);
}

static void say_example(const comparison *self, const example_round *example,
                        const loaded_map *loaded) {
    if (FIND(first, self->examples,
             first->ms == example->ms && strcmp(first->events, example->events) == 0) != example) {
        say("%sOne of the rounds above shows it.\n", wants_markdown() ? "\n" : "");
        return;
    }
    if (*example->events) {
        SCOPED char *log = log_of(example, loaded);
        say(wants_markdown() ? "\nThis event log shows it:\n\n" : "This event log shows it:\n");
        say_events(block_margin(), log);
    }
    say(wants_markdown() ? "\nWhere the two rounds part:\n" : "Where the two rounds part:\n");
    say_stories(example);
}

/* ---- Its parts ------------------------------------------------------------------------------ */

static void send_difference(const comparison *self, const difference *told, const loaded_map *new) {
    const example_round *example =
        told->example == ETS_NONE ? NULL : &self->examples.items[told->example];
    say_words(wants_markdown() ? "- " : "* ", told->message);
    send_as("difference", "{ss so so si si si}", "kind", level_word(told->level), "message",
            json_text(told->message), "events", json_taken(log_of(example, new)), "ms", told->ms,
            "old_line", told->lines[OLD], "new_line", told->lines[NEW]);
}

static char *messages_of(const comparison *self, int example, const char *margin) {
    text_buffer text = {0};
    FOR_EACH (each, self->differences) {
        if (each->example == example) {
            text_add(&text, margin);
            size_t start = text.length;
            text_add(&text, each->message);
            text_join_lines(&text, start);
            text_add(&text, "\n");
        }
    }
    return text_take(&text);
}

static void add_to_page(const comparison *self, int index, const loaded_map *const loaded[SIDES]) {
    const example_round *example = &self->examples.items[index];
    SCOPED char *text = messages_of(self, index, "");
    for (side of = OLD; of < SIDES; of++) {
        SCOPED char *title =
            format_text("Difference %d: %s version", index + 1, of == OLD ? "old" : "new");
        report_add_round(sink_page(), loaded[of], title, text, example->events, example->ms);
    }
}

/* Those that one round shows stand together, under the gravest of them. */
static void send_differences(const comparison *self, const loaded_map *const loaded[SIDES]) {
    sight_level level = UNSEEN;
    FOR_EACH (each, self->differences) {
        if (FIND(first, self->differences,
                 first->example == each->example && first->level == each->level) != each) {
            continue;
        }
        if (each->level != level) {
            level = each->level;
            say_heading(level == GAMEPLAY ? "Gameplay" : "Presentation");
        } else {
            say("\n");
        }
        FOR_EACH (other, self->differences) {
            if (other->example == each->example && other->level == level) {
                send_difference(self, other, loaded[NEW]);
            }
        }
        if (each->example != ETS_NONE) {
            say_example(self, &self->examples.items[each->example], loaded[NEW]);
        }
    }
    for (int i = 0; sink_page() && i < (int)self->examples.count; i++) {
        add_to_page(self, i, loaded);
    }
}

static void send_findings_of(const comparison *self, side of) {
    const diagnostic_list *found = &self->findings.only_in[of];
    if (found->count > 0) {
        say_heading(of == NEW ? "New findings" : "Findings that are gone");
    }
    FOR_EACH (each, *found) {
        SCOPED char *words =
            format_text("%s:%d: %s: %s [%s]", path_basename(each->place.file), each->place.line,
                        severity_word(each->severity), each->message, each->code);
        if (each < found->items + MAX_FINDINGS_SHOWN) {
            say_words(wants_markdown() ? "- " : "  ", words);
        }
        if (wants_records()) {
            json_t *record = diagnostic_record(each, 1);
            json_put(record, "{ss ss}", "type", "finding", "change", of == NEW ? "new" : "gone");
            send_record(record);
        }
    }
    if (found->count > MAX_FINDINGS_SHOWN) {
        say("%sand %zu more\n", wants_markdown() ? "- " : "  ", found->count - MAX_FINDINGS_SHOWN);
    }
}

static const char *headline_of(comparison_verdict result) {
    static const char *const headlines[] = {
        [ARE_THE_SAME] =
            "Same: no order or timing of plays shows a difference. Pauses were not tried.",
        [DIFFER_IN_PRESENTATION] =
            "Presentation: the round plays the same, but looks or sounds different.",
        [DIFFER_IN_GAMEPLAY] = "Gameplay: the round plays differently.",
        [ARE_UNDECIDED] = "Incomplete: it is not known whether the round plays the same."};
    return headlines[result];
}

static void say_verdict(comparison_verdict result, const char *words) {
    static const text_style styles[] = {[ARE_THE_SAME] = STYLE_GREEN,
                                        [DIFFER_IN_PRESENTATION] = STYLE_CYAN,
                                        [DIFFER_IN_GAMEPLAY] = STYLE_RED,
                                        [ARE_UNDECIDED] = STYLE_YELLOW};
    say_styled(styles[result], wants_markdown() ? "\n**%s**\n" : "\n%s\n", words);
}

static char *conclusion_of(const comparison *self) {
    comparison_verdict result = verdict_of(self);
    const char *doubt = self->doubts[self->doubts[GAMEPLAY] ? GAMEPLAY : PRESENTATION];
    const char *headline =
        result == ARE_UNDECIDED && !self->doubts[GAMEPLAY]
            ? "Incomplete: the round plays the same, but may look or sound different."
            : headline_of(result);
    return format_text("%s%s%s%s", headline,
                       !doubt                    ? ""
                       : result == ARE_UNDECIDED ? " The reason: "
                                                 : " There may be more: ",
                       doubt ? doubt : "", doubt ? "." : "");
}

void send_comparison(const comparison *self, const loaded_map *const loaded[SIDES],
                     const char *name) {
    comparison_verdict result = verdict_of(self);
    bool is_quiet = name && result == ARE_THE_SAME && self->findings.only_in[OLD].count == 0 &&
                    self->findings.only_in[NEW].count == 0;
    SCOPED char *conclusion = conclusion_of(self);
    SCOPED char *maps =
        !loaded[NEW]->map_file ? copy_text("without a map")
        : same_name(loaded[OLD]->map_file, loaded[NEW]->map_file)
            ? format_text("with the map %s", loaded[NEW]->map_file)
            : format_text("with the maps %s and %s", loaded[OLD]->map_file, loaded[NEW]->map_file);
    SCOPED char *title =
        format_text("%s and %s, %s", loaded[OLD]->script_file, loaded[NEW]->script_file, maps);
    if (!is_quiet) {
        say_words(wants_markdown() ? "## " : "", title);
        send_differences(self, loaded);
        send_findings_of(self, NEW);
        send_findings_of(self, OLD);
        say_verdict(result, conclusion);
        say("%s", name ? "\n" : "");
    }
    send_as(
        name ? "map" : "comparison", "{ss so so so so sb so}", "verdict", comparison_word(result),
        "name", json_text(loaded[NEW]->name), "old", json_text(loaded[OLD]->script_file), "new",
        json_text(loaded[NEW]->script_file), "map", json_text(loaded[NEW]->map_file), "complete",
        !self->doubts[GAMEPLAY] && !self->doubts[PRESENTATION], "message", json_text(conclusion));
    if (sink_page()) {
        SCOPED char *rest = messages_of(self, ETS_NONE, "");
        SCOPED char *summary = format_text("%s\n%s", conclusion, rest);
        report_add_round(sink_page(), loaded[NEW], "Summary", summary, NULL, 0);
    }
}

void send_lone_map(side of, const char *name, const char *script) {
    SCOPED char *message =
        format_text("Only the %s folder has %s.", of == OLD ? "old" : "new", script);
    say_words("", message);
    say("\n");
    send_as("difference", "{ss so ss}", "kind", level_word(GAMEPLAY), "message", json_text(message),
            "events", "");
    send_as("map", "{ss so so}", "verdict", comparison_word(DIFFER_IN_GAMEPLAY), "name",
            json_text(name), of == OLD ? "old" : "new", json_text(script));
}

void send_comparison_of_folders(const string_list *cells, comparison_verdict result) {
    static const char *const headings[] = {"Map", "Verdict"};
    SCOPED_BY(string_list_free) string_list changed = {0};
    for (size_t i = 0; i < cells->count; i += 2) {
        if (!same_name(cells->items[i + 1], comparison_word(ARE_THE_SAME))) {
            LIST_ADD(changed, copy_text(cells->items[i]));
            LIST_ADD(changed, copy_text(cells->items[i + 1]));
        }
    }
    for (size_t i = 0; wants_markdown() && i < changed.count; i += 2) {
        SCOPED char *row = format_text("%s: %s", changed.items[i], changed.items[i + 1]);
        say_words("- ", row);
    }
    if (!wants_markdown() && changed.count > 0) {
        say_table(headings, COUNT_OF(headings), &changed);
    }
    SCOPED char *conclusion =
        format_text("%zu of %zu maps are the same. %s", (cells->count - changed.count) / 2,
                    cells->count / 2, headline_of(result));
    say_verdict(result, conclusion);
    send_as("comparison", "{ss so}", "verdict", comparison_word(result), "message",
            json_text(conclusion));
}

void add_examples_as_cases(const comparison *self, text_buffer *cases) {
    FOR_EACH (example, self->examples) {
        int index = (int)(example - self->examples.items);
        SCOPED char *comments = messages_of(self, index, "# ");
        text_printf(cases, "\ncase \"Difference %d\"\n", index + 1);
        text_add_utf8(cases, comments, strlen(comments));
        for (const char *line = example->events; *line; line = next_line(line)) {
            size_t time = strcspn(line, " ") + strspn(line + strcspn(line, " "), " ");
            bool is_refused = example->ends_in_refusal && !*next_line(line);
            text_printf(cases, "%.*s%s%.*s", (int)time, line, is_refused ? "expect refused " : "",
                        (int)(next_line(line) - line - (ptrdiff_t)time), line + time);
        }
        text_add(cases, example->expectations);
    }
}
