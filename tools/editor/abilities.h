/* What the editor says that it can take. Whatever the protocol makes optional is sent only then. */
#ifndef TOOLS_EDITOR_ABILITIES_H
#define TOOLS_EDITOR_ABILITIES_H

#include "tools/output/json.h"

typedef struct {
    bool markdown_hover, snippets, nested_outline, related_places, watched_files;
    bool diagnostic_versions, prepared_rename;
    bool code_actions, quick_fix_kind, preferred_fixes;
    bool event_items,
        event_symbols; /* the one kind of each that is past the protocol's first set */
} client_abilities;

/* The protocol's numbers for those two. */
enum { ITEM_KIND_EVENT = 23, SYMBOL_KIND_EVENT = 24 };

/* `declared` is the ClientCapabilities, or NULL. */
client_abilities read_abilities(const json_t *declared);

#endif
