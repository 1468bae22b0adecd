/* Writes a round's files from its table. */
#ifndef TOOLS_GENERATE_GENERATE_H
#define TOOLS_GENERATE_GENERATE_H

#include "tools/generate/table.h"

typedef struct {
    const round_table *table;
    const char *name; /* of the map */
    /* What the mapper has of their own in the script so far, compiled; or NULL. */
    const ets_script *own;
} round_order;

/* Each adds the whole text of one file. */
void write_script(const round_order *order, text_buffer *text);
void write_entities(const round_order *order, text_buffer *text);
void write_objective_texts(const round_order *order, text_buffer *text);
void write_arena(const round_order *order, text_buffer *text);
void write_rules(const round_order *order, text_buffer *text);
void write_tests(const round_order *order, text_buffer *text); /* for tests/NAME.events */

/* Adds the blocks for the mapper's own effects that `own` lacks. They follow the script's text. */
void write_own_blocks(const round_order *order, text_buffer *text);

/* Adds every scriptname and targetname that an objective takes, for finding two that clash. */
void list_names_of(const round_table *table, int objective, string_list *names);

#endif
