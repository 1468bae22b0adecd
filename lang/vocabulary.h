/* Looks up the names of actions and events as the game does, and reports the unknown ones. */
#ifndef LANG_VOCABULARY_H
#define LANG_VOCABULARY_H

#include "lang/compiler.h"

#include <string.h>

void ets_index_vocabulary(ets_compiler *compiler);

/* ET: Legacy compares only a checksum of the name, so these take some misspellings too. */
const ets_action *ets_look_up_action(const ets_compiler *compiler, const char *name);
const ets_event *ets_look_up_event(const ets_compiler *compiler, const char *name);

/* The place for a word, which may be taken by another. */
static inline ets_known_word *ets_place_of_word(ets_known_word *places, const ets_token *word) {
    unsigned mixed = (unsigned char)word->text[0] * 5U +
                     (unsigned char)word->text[word->length - 1] + word->length * 11U;
    return &places[mixed % ETS_KNOWN_WORD_PLACES];
}

/* ets_look_up_action and ets_script_find_event for a word, at less cost. */
static inline const ets_action *ets_action_named(ets_compiler *compiler, const ets_token *word) {
    ets_known_word *known = ets_place_of_word(compiler->known_actions, word);
    if (!known->text || strcmp(known->text, word->text) != 0) {
        *known = (ets_known_word){word->text, ets_look_up_action(compiler, word->text)};
    }
    return known->meaning;
}

static inline const ets_event *ets_event_named(ets_compiler *compiler, const ets_token *word) {
    ets_known_word *known = ets_place_of_word(compiler->known_events, word);
    if (!known->text || strcmp(known->text, word->text) != 0) {
        *known = (ets_known_word){word->text, ets_script_find_event(compiler->script, word->text)};
    }
    return known->meaning;
}

/* The table's row for an action, or NULL for one of the host's. */
static inline const ets_action_row *ets_row_of(const ets_script *script, const ets_action *action) {
    for (size_t i = 0; i < script->options.action_count; i++) {
        if (action == &script->options.actions[i]) {
            return NULL;
        }
    }
    return (const ets_action_row *)action;
}

int ets_report_unknown_action(ets_compiler *compiler, const ets_statement *statement, int block);
int ets_report_unknown_event(ets_compiler *compiler, const ets_handler *handler);

#endif
