/* Tells what a search or a simulation has found, and which handlers it did not reach. */
#include "tools/base/words.h"
#include "tools/output/results.h"

enum { HANDLERS_LISTED = 10 };

/* A finding's log, with what the rules file set up, which `run` would otherwise not know. */
static char *events_of(const rulebook *book, const finding *found) {
    round_setup header = book->file.setup;
    header.script = NULL;
    text_buffer log = {0};
    log_write_header(&log, &header, NULL);
    text_add(&log, found->events ? found->events : "");
    return text_take(&log);
}

static bool differ_only_in_time(const char *a, const char *b) {
    a += strcspn(a, " \n");
    b += strcspn(b, " \n");
    a += strspn(a, " ");
    b += strspn(b, " ");
    return strncmp(a, b, (size_t)(next_line(a) - a)) == 0;
}

void say_events(const char *margin, const char *events) {
    enum { MAX_RUN_SHOWN = 8 };
    for (const char *first = events; *first;) {
        const char *last = first;
        int count = 1;
        for (; *next_line(last) && differ_only_in_time(first, next_line(last)); count++) {
            last = next_line(last);
        }
        if (count > MAX_RUN_SHOWN) {
            say("%s%.*s%s... %d more like it; --save FILE writes them all\n", margin,
                (int)(next_line(first) - first), first, margin, count - 2);
            first = last;
        }
        for (; first <= last; first = next_line(first)) {
            say("%s%.*s\n", margin, (int)strcspn(first, "\n"), first);
        }
    }
}

static json_t *finding_record(const rulebook *book, const finding *found) {
    json_t *record = json_pack(
        "{ss ss ss so si so so so si}", "type", "finding", "code", found->said.code, "kind",
        fault_code(found->fault.kind), "file", json_text(found->loaded->script_file), "line",
        found->line, "message", json_text(found->said.message), "cure", json_text(found->cure),
        "events", json_taken(events_of(book, found)), "ms", found->fault.ms);
    json_put(record, "{so}", "title", json_text(found->title));
    if (found->fault.rule != ETS_NONE) {
        json_put(record, "{si}", "rule_line", found->rule_line);
    }
    if (found->window_ms > 0) {
        json_put(record, "{si}", "window_ms", found->window_ms);
    }
    if (found->how_often) {
        json_put(record, "{si si}", "rounds", found->rounds, "example", found->example);
    }
    return record;
}

void send_findings(const finding_list *findings, const rulebook *book) {
    FOR_EACH (found, *findings) {
        SCOPED char *advice =
            format_text("What to do: %s%s%s", found->cure, found->how_often ? "\n" : "",
                        found->how_often ? found->how_often : "");
        say_styled(STYLE_BOLD, "\n%s\n", found->title);
        if (wants_records()) {
            send_record(finding_record(book, found));
        } else {
            send_diagnostics(&found->said, 1);
        }
        if (found->events) {
            say(*found->events ? "This event log shows it:\n"
                               : "It happens even if nobody plays.\n");
            say_events("  ", found->events);
        }
        if (found->window_ms > 0) {
            say("It is a race, with a window of %g s.\n", found->window_ms / 1000.0);
        }
        say("%s\n", advice);
        if (sink_page()) {
            SCOPED char *text = format_text("%s\n%s", found->said.message, advice);
            report_add_round(sink_page(), found->loaded, found->title, text, found->events,
                             found->fault.ms);
        }
    }
}

bool save_cases(const loaded_map *loaded, const char *title, const rulebook *book,
                const text_buffer *cases, const char *path) {
    SCOPED text_buffer log = {0};
    if (cases->length == 0) {
        fail(sink_errors(), "there is no event log to save, so %s was not written", path);
        return true;
    }
    write_cases(&log, loaded, title, book, cases->bytes, path);
    return send_file(path, &log);
}

/* ---- Coverage ------------------------------------------------------------------------------- */

static json_t *unreached_record(const covered_script *script) {
    return JSON_RANGE(i, script->names.count,
                      script->reached[i]
                          ? NULL
                          : json_pack("{so si}", "handler", json_text(script->names.items[i]),
                                      "line", script->lines[i]));
}

static void say_unreached(const covered_script *script, bool in_full) {
    int missed = 0;
    for (size_t i = 0; i < script->names.count; i++) {
        if (!script->reached[i] && (++missed <= HANDLERS_LISTED || in_full)) {
            say("  line %d: %s\n", script->lines[i], script->names.items[i]);
        }
    }
    if (missed > HANDLERS_LISTED && !in_full) {
        say("  and %d more; --coverage lists them all\n", missed - HANDLERS_LISTED);
    }
}

void send_coverage(const coverage *self, const char *who, bool in_full) {
    FOR_EACH (script, *self) {
        json_auto_t *unreached = unreached_record(script);
        int count = (int)script->names.count;
        int reached = count - (int)json_array_size(unreached);
        send_as("coverage", "{so si si sO}", "file", json_text(script->file), "handlers", count,
                "reached", reached, "unreached", unreached);
        say("%s: %s reach %d of %d handlers%s\n", script->file, who, reached, count,
            reached < count ? ", but not:" : ".");
        say_unreached(script, in_full);
    }
}

/* ---- A verdict ------------------------------------------------------------------------------ */

/* Returns the lines as a list. */
static json_t *say_section(const char *title, const char *text) {
    json_t *lines = json_array();
    say_styled(STYLE_BOLD, "\n%s\n", title);
    for (const char *line = text; *line; line = next_line(line)) {
        say("  %.*s\n", (int)strcspn(line, "\n"), line);
        json_array_append_new(lines, json_bytes(line, strcspn(line, "\n")));
    }
    return lines;
}

static json_t *ending_record(const ets_script *script, const round_ending *ending) {
    return json_pack("{ss ss si}", "winner", team_word(ending->winner), "reason",
                     ending->by_clock ? "timelimit" : "script", "line",
                     statement_line(script, ending->statement));
}

void send_verdict(const verdict *self, bool in_full) {
    static const text_style styles[] = {[VERDICT_VERIFIED] = STYLE_GREEN,
                                        [VERDICT_VIOLATED] = STYLE_RED,
                                        [VERDICT_INCOMPLETE] = STYLE_YELLOW};
    const search_result *result = self->result;
    SCOPED char *headline = verdict_headline(self);
    SCOPED char *winners = verdict_winners(self);
    SCOPED char *searched = verdict_model(self);
    SCOPED_BY(coverage_free) coverage reached = {0};
    bool *flags = coverage_flags(&reached, self->shared->loaded);
    memcpy(flags, result->reached, reached.items->names.count * sizeof *flags);
    json_auto_t *unreached = unreached_record(reached.items);

    send_findings(&result->findings, self->shared->book);
    json_auto_t *who_can_win = say_section("Who can win", winners);
    json_decref(
        say_section("Handlers that were never reached", json_array_size(unreached) ? "" : "None."));
    say_unreached(reached.items, in_full);
    json_auto_t *lines = say_section("What was searched", searched);
    send_as("summary", "{sO so sO sO}", "winners", who_can_win, "endings",
            JSON_EACH(way, result->ways, ending_record(self->shared->loaded->script, &way->ending)),
            "unreached", unreached, "model", lines);
    say_styled(styles[result->known_findings ? news_in_verdict(self) : kind_of_verdict(self)],
               "\n%s\n", headline);
    send_as("verdict", "{ss sI sI sb sI si so}", "verdict", verdict_word(kind_of_verdict(self)),
            "states", result->states < 1e18 ? (json_int_t)result->states : (json_int_t)1e18,
            "moves", (json_int_t)result->moves, "complete", is_complete(result), "bytes",
            (json_int_t)result->bytes, "known", result->known_findings, "message",
            json_text(headline));
    if (sink_page()) {
        SCOPED char *summary = format_text("%s\n%s%s", headline, winners, searched);
        report_add_round(sink_page(), self->shared->loaded, "Summary", summary, NULL, 0);
    }
}
