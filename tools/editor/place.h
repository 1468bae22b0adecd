/* Which word of the syntax tree lies at an offset. */
#ifndef TOOLS_EDITOR_PLACE_H
#define TOOLS_EDITOR_PLACE_H

#include "etscript_analysis.h"

typedef enum {
    AT_NOTHING, /* a blank, a brace or a comment */
    AT_BLOCK_NAME,
    AT_EVENT,
    AT_EVENT_PARAMETER,
    AT_ACTION,
    AT_ARGUMENT,
} place_kind;

/* Each kind has the parts that it lies in. */
typedef struct {
    place_kind kind;
    ets_span span;
    const ets_block *block;
    const ets_handler *handler;
    const ets_statement *statement;
    int argument;
} tree_place;

tree_place place_at(const ets_tree *tree, size_t offset);

#endif
