#include "tools/output/sink.h"

#include "tools/base/signature.h"
#include "tools/base/threads.h"

/* A program has one standard output, and so one sink. */
static struct sink {
    sink_options options;
    FILE *text;
    const char *code_of_refusals; /* or NULL */
    diagnostic_list errors;
    sarif_log sarif;
    junit_report tests;
    double test_began; /* when the one before it ended */
    report page;
} sink;

void sink_open(sink_options options) {
    sink = (struct sink){options, stdout, .test_began = clock_seconds()};
}

void sink_make_way_for_file(void) {
    sink.text = stderr;
}
void sink_record_refusals(void) {
    sink.code_of_refusals = "not-written";
}
diagnostic_list *sink_errors(void) {
    return &sink.errors;
}
report *sink_page(void) {
    return sink.options.page_path ? &sink.page : NULL;
}
bool wants_records(void) {
    return sink.options.form == FORM_JSON;
}

bool wants_markdown(void) {
    return sink.options.form == FORM_MARKDOWN;
}

static void print_json(json_t *value) {
    SCOPED text_buffer line = {0};
    text_add_json(&line, value);
    text_add(&line, "\n");
    print_raw(stdout, line.bytes, line.length);
}

static void print_errors(void) {
    if (sink.errors.count == 0) {
        return;
    }
    FOR_EACH (error, sink.errors) {
        print_diagnostic(stderr, error, 1);
        error->code = error->code ? error->code : sink.code_of_refusals;
        if (error->code && wants_records()) {
            print_json(diagnostic_record(error, 1));
        }
    }
    diagnostics_free(&sink.errors);
}

bool says_in_colour(void) {
    return uses_colour(sink.text);
}

void say_text(text_style style, const text_buffer *text) {
    print_errors();
    if (sink.options.form == FORM_TEXT || wants_markdown()) {
        print_bytes(sink.text, wants_markdown() ? STYLE_PLAIN : style, text->bytes, text->length);
    }
}

void say(const char *format, ...) {
    SCOPED text_buffer text = {0};
    TEXT_ADD_FORMATTED(&text, format);
    say_text(STYLE_PLAIN, &text);
}

void say_styled(text_style style, const char *format, ...) {
    SCOPED text_buffer text = {0};
    TEXT_ADD_FORMATTED(&text, format);
    say_text(style, &text);
}

void send_record(json_t *record) {
    print_errors();
    (wants_records() ? print_json : json_decref)(record);
}

void send_diagnostics(const diagnostic *group, size_t count) {
    output_form form = sink.options.form;
    print_errors();
    if (!group->code) {
        SCOPED char *line = diagnostic_as_line(group);
        print_diagnostic(stderr, group, 1);
        send_as("unusable", "{so}", "message", json_text(line));
        LIST_ADD(sink.sarif.failures, copy_text(line));
    } else if (form == FORM_TEXT || form == FORM_MARKDOWN) {
        print_diagnostic(sink.text, group, count);
    } else if (form == FORM_JSON && group->severity != ETS_ERROR) {
        print_json(diagnostic_record(group, count));
    } else {
        for (const diagnostic *each = group; each < group + count; each++) {
            if (form == FORM_LINE) {
                print_diagnostic_line(sink.text, each);
            } else if (form == FORM_JSON) {
                print_json(diagnostic_record(each, 1));
            } else {
                sarif_add(&sink.sarif, each);
            }
        }
    }
}

void send_fixed(const diagnostic *fixed) {
    SCOPED char *fix = describe_fix(fixed);
    say_styled(STYLE_GREEN, "%s:%d: fixed:", fixed->place.file, fixed->place.line);
    say(" %s [%s]\n", fix, fixed->code);
    if (wants_records()) {
        json_t *record = diagnostic_record(fixed, 1);
        json_put(record, "{ss}", "type", "fixed");
        send_record(record);
    }
}

void send_aside(const diagnostic *aside) {
    FILE *usual = sink.text;
    sink.text = stderr;
    send_diagnostics(aside, 1);
    sink.text = usual;
}

void send_warnings(diagnostic_list *list) {
    diagnostics_soften(list);
    FOR_EACH (each, *list) {
        send_aside(each);
    }
}

void send_test(const char *file, int line, const char *title, test_outcome outcome,
               const char *details) {
    static const char *const words[] = {
        [TEST_PASSED] = "passed", [TEST_FAILED] = "failed", [TEST_UNUSABLE] = "unusable"};
    double now = clock_seconds();
    junit_add(&sink.tests, file, title, now - sink.test_began, outcome, details);
    sink.test_began = now;
    send_as("test", "{so si so ss}", "file", json_text(file), "line", line, "title",
            json_text(title), "outcome", words[outcome]);
}

static bool write_file(const char *path, const text_buffer *contents) {
    SCOPED text_buffer log = {0};
    if (sink.options.log_path && strcmp(path, sink.options.log_path) == 0) {
        text_add_bytes(&log, contents->bytes, contents->length);
        sign_whole_text(&log);
        contents = &log;
    }
    return file_write(path, contents->bytes, contents->length, &sink.errors);
}

bool send_file(const char *path, const text_buffer *contents) {
    print_errors();
    if (path && strcmp(path, "-") != 0) {
        return write_file(path, contents);
    }
    if (path || sink.options.form == FORM_TEXT) {
        print_bytes(stdout, STYLE_PLAIN, contents->bytes, contents->length);
    }
    return true;
}

bool sink_close(bool is_whole) {
    SCOPED text_buffer xml = {0};
    SCOPED text_buffer page = {0};
    if (sink.options.junit_path && sink.tests.cases.bytes) {
        junit_write(&sink.tests, &xml);
    }
    if (is_whole && sink.page.views) {
        report_write(&sink.page, &page);
    }
    bool written = (!xml.bytes || send_file(sink.options.junit_path, &xml)) &&
                   (!page.bytes || send_file(sink.options.page_path, &page));
    print_errors();
    if (sink.options.form == FORM_SARIF) {
        SCOPED text_buffer document = {0};
        sarif_write(&sink.sarif, &document);
        print_raw(stdout, document.bytes, document.length);
    }
    sarif_free(&sink.sarif);
    free(sink.tests.cases.bytes);
    report_free(&sink.page);
    return written;
}
