/* Writes JUnit XML, with only the attributes that Jenkins' strict schema allows. */
#include "tools/base/utf8.h"
#include "tools/output/forms.h"

#define SUITE "<testsuite name=\"etscript\""

/* XML forbids control characters even as references, so they are spelt out. */
static void add_escaped(text_buffer *xml, const char *bytes, size_t length) {
    SCOPED text_buffer printable = {0};
    text_add_printable(&printable, bytes, length);
    for (size_t at = 0; at < printable.length;) {
        uint32_t character = 0;
        at += utf8_decode(printable.bytes + at, printable.length - at, &character);
        if (character > '~' || strchr("<>&\"", (int)character)) {
            bool allowed = character != 0xFFFE && character != 0xFFFF;
            text_printf(xml, "&#%u;", allowed ? (unsigned)character : 0xFFFDU);
        } else {
            text_printf(xml, "%c", (int)character);
        }
    }
}

static void add_attribute(text_buffer *xml, const char *name, const char *value) {
    text_printf(xml, " %s=\"", name);
    add_escaped(xml, value, strcspn(value, "\n"));
    text_add(xml, "\"");
}

void junit_add(junit_report *report, const char *file, const char *title, double seconds,
               test_outcome outcome, const char *details) {
    text_buffer *xml = &report->cases;
    report->counts[outcome]++;
    text_add(xml, "    <testcase");
    add_attribute(xml, "name", title);
    add_attribute(xml, "classname", file);
    text_printf(xml, " time=\"%.3f\"", seconds);
    if (outcome == TEST_PASSED) {
        text_add(xml, "/>\n");
        return;
    }
    const char *element = outcome == TEST_FAILED ? "failure" : "error";
    text_printf(xml, ">\n      <%s", element);
    add_attribute(xml, "message", details);
    text_add(xml, ">");
    for (; *details; details = next_line(details)) {
        add_escaped(xml, details, strcspn(details, "\n"));
        text_add(xml, "\n");
    }
    text_printf(xml, "</%s>\n    </testcase>\n", element);
}

void junit_write(const junit_report *report, text_buffer *xml) {
    const int *counts = report->counts;
    SCOPED char *totals =
        format_text("tests=\"%d\" failures=\"%d\" errors=\"%d\"",
                    counts[TEST_PASSED] + counts[TEST_FAILED] + counts[TEST_UNUSABLE],
                    counts[TEST_FAILED], counts[TEST_UNUSABLE]);
    text_printf(xml,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
                "  " SUITE " %s>\n%s  </testsuite>\n</testsuites>\n",
                totals, totals, report->cases.bytes);
}

bool is_own_junit(const text_buffer *text) {
    return has_prefix(text->bytes, "<?xml") && strstr(text->bytes, SUITE);
}
