/* A batch's results, as text and as the `batch` record, which the report draws too. */
#ifndef TOOLS_OUTPUT_SIMULATION_SUMMARY_H
#define TOOLS_OUTPUT_SIMULATION_SUMMARY_H

#include "tools/output/json.h"
#include "tools/simulate/batch.h"

/* What the figures are and are not: a sentence on each line. */
extern const char simulation_caveat[];

void print_batch(const simulation *played, const batch *results);

/* A sweep is a table, with a row for each value. */
void print_sweep_heading(const char *setting);
void print_sweep_row(const char *setting, const char *value, const batch *results);

/* `value` is that of a sweep, or NULL. */
json_t *batch_record(const simulation *played, const batch *results, const char *value);

extern const char *const temperament_words[];
/* Adds "6 Axis bots (skill 5, travel 30 s, mixed) against ...". */
void add_line_up(text_buffer *text, const line_up *teams);

#endif
