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
    OFFER_TEXT = 1,    /* which always stands in quotes */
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

typedef LIST(offer) offer_list;

/* `word` may be NULL. Of two offers of one word, the first counts. */
void offers_add(offer_list *offers, offer_kind kind, const char *word, const char *detail,
                const char *help);
/* Frees `all`, and returns it sorted and without repeats, as the next two do. */
offer_list offers_sorted(offer_list *all);

offer_list offers_at(const probe *found, const document *file);
/* log_offers.c: of `found` it fills in only `typed` and `quoted`. With `only_if_needed` there are
 * none where the line may end. */
offer_list offers_in_log(document *file, size_t cursor, bool only_if_needed, probe *found);
void offers_free(offer_list *offers);

#endif
