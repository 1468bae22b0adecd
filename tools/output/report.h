/* The report: one HTML file that needs no network. It is the page in web/dist/ with the data of
 * web/src/views/data.d.ts put in; the page's own script draws it. */
#ifndef TOOLS_OUTPUT_REPORT_H
#define TOOLS_OUTPUT_REPORT_H

#include "tools/driver/replay.h"
#include "tools/output/json.h"

enum { MAX_REPORT_VIEWS = 100 };

/* Empty when zeroed. */
typedef struct {
    json_t *scripts, *views;
    int left_out; /* views past the limit */
} report;

bool report_is_full(const report *self);

/* Takes over `view`, a `View` but for its `script` and `title`. NULL only counts as left out. */
void report_add_view(report *self, const loaded_map *loaded, const char *title, json_t *view);

/* Replays `events`, of whose header only `random` counts, and adds that round. `text` says what is
 * wrong, with a paragraph on each line. Either may be NULL. The round opens at `ms`, unless that is
 * 0. A text alone is added even to a full report. */
void report_add_round(report *self, const loaded_map *loaded, const char *title, const char *text,
                      const char *events, int32_t ms);

void report_write(const report *self, text_buffer *page);
/* Whether a text is what report_write makes. */
bool is_own_report(const text_buffer *text);
void report_free(report *self);

/* One of the program's sentences as a JSON string, without the folders of the files that it names.
 * A report may be posted in public. */
json_t *public_text(const char *text);

/* Watches a replay, and turns it into the `Round` of web/src/views/data.d.ts. */
typedef struct recorder recorder;

recorder *recorder_begin(driver *round);

/* Frees the recorder. Call it before the round is closed. */
json_t *recorder_end(recorder *self, const replay_result *result);

#endif
