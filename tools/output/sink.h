/* Where all that a command has to tell goes. It is sent once, and the sink gives it the form that
 * was asked for: text, a line each, JSON or SARIF; and besides, JUnit or the page. */
#ifndef TOOLS_OUTPUT_SINK_H
#define TOOLS_OUTPUT_SINK_H

#include "tools/output/forms.h"
#include "tools/output/report.h"
#include "tools/output/terminal.h"

typedef enum { FORM_TEXT, FORM_LINE, FORM_JSON, FORM_SARIF, FORM_MARKDOWN } output_form;

typedef struct {
    output_form form;
    const char *junit_path, *page_path; /* or NULL */
    const char *log_path;               /* of the event log that is to be saved, or NULL */
} sink_options;

/* Before this, only sink_errors and sink_close may be used. */
void sink_open(sink_options options);
/* Writes what is written at the end, but the page only if `is_whole`. Fails if a file cannot be. */
bool sink_close(bool is_whole);
/* Standard output is a file's content, so from now on all text goes to standard error. */
void sink_make_way_for_file(void);

/* For a command whose caller has to show why nothing was written: in JSON, an error without a code
 * is then a record too, with the code `not-written`. */
void sink_record_refusals(void);

/* The list for whatever can fail. What is added goes to standard error before the next output. */
diagnostic_list *sink_errors(void);
/* NULL unless a page is asked for. */
report *sink_page(void);

/* Only the text form has the first two, and only JSON the third, which releases the record. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
bool says_in_colour(void);
void say_text(text_style style, const text_buffer *text);
void say_styled(text_style style, const char *format, ...) PRINTF_LIKE(2, 3);
void send_record(json_t *record);
/* A record of this type, with keys as for json_pack. Its arguments are evaluated only for JSON. */
#define send_as(type, ...) \
    (wants_records() ? send_record(record_of(type, json_pack(__VA_ARGS__))) : (void)0)
bool wants_records(void);
/* Markdown is text that its sender has marked up. */
bool wants_markdown(void);

/* One diagnostic, and after it `count - 1` repeats that have the same cause. */
void send_diagnostics(const diagnostic *group, size_t count);
/* One whose fix has been made. */
void send_fixed(const diagnostic *fixed);
/* One that is beside the command's result, and so goes to standard error as text. */
void send_aside(const diagnostic *aside);
/* Sends them all as asides, and none as more than a warning. */
void send_warnings(diagnostic_list *list);
void send_test(const char *file, int line, const char *title, test_outcome outcome,
               const char *details);
/* Writes a file. For "-", and for NULL in the text form, that is standard output. */
bool send_file(const char *path, const text_buffer *contents);

#endif
