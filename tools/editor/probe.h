/* What kind of word belongs at the cursor. Half-typed text has no word there, or a wrong one, so a
 * copy of the script is compiled with a stand-in, and the compiler says what it took that for. */
#ifndef TOOLS_EDITOR_PROBE_H
#define TOOLS_EDITOR_PROBE_H

#include "tools/editor/abilities.h"
#include "tools/editor/document.h"
#include "tools/editor/place.h"

#define STAND_IN "\x7f"

typedef struct {
    ets_script *script; /* the copy */
    tree_place place;   /* of the stand-in, in the copy */
    ets_span typed;     /* what a completion replaces in the document, with any quotes */
    bool quoted;
    bool needs_braces; /* the word ends a header that has none yet */
} probe;

/* Fails in a comment, and wherever else no word belongs. Otherwise free the probe's script. */
bool probe_at(probe *found, document *file, size_t cursor);

/* The words that may stand at a probe's place. */

/* The protocol's numbers, which choose an icon. */
typedef enum {
    OFFER_NOTHING = 0, /* while gathering, it keeps a word that is taken off the list */
    OFFER_TRIGGER = 2,
    OFFER_ACTION = 3,
    OFFER_KEY = 5,
    OFFER_NAME = 6,
    OFFER_BLOCK = 7,
    OFFER_NUMBER = 12,
    OFFER_KEYWORD = 14,
    OFFER_EVENT = ITEM_KIND_EVENT,
} offer_kind;

typedef struct {
    offer_kind kind;
    char *word;
    char *detail;     /* or NULL */
    const char *help; /* or NULL */
    size_t order;
} offer;

/* Sorted, and without repeats. */
typedef LIST(offer) offer_list;

offer_list offers_at(const probe *found, const document *file);
void offers_free(offer_list *offers);

#endif
