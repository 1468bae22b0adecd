/* Looks up the names in a log, and explains why one finds nothing, with the nearest name that
 * would. */
#ifndef TOOLS_EVENTS_NAMES_H
#define TOOLS_EVENTS_NAMES_H

#include "tools/load/loaded_map.h"

/* A log and a map may spell `tür` in different encodings, and the game compares bytes. Returns the
 * word as the script or the map has it, or else the word itself, which may be NULL. */
const char *spelt_as_in(const loaded_map *loaded, const char *word);

/* Whether a removed entity had this name, in any of the ways that a play may use. */
bool is_removed_name(const ets_vm *vm, const char *name);

void explain_unknown_scriptname(const loaded_map *loaded, const ets_vm *vm, const char *name,
                                text_buffer *message);
void explain_unknown_entity(const loaded_map *loaded, const ets_vm *vm, const char *name,
                            text_buffer *message);
void explain_unknown_event(const char *name, text_buffer *message);
/* `parameters` may be NULL. */
void explain_unknown_handler(const ets_script *script, int block, const ets_event *event,
                             const char *parameters, text_buffer *message);
void explain_unknown_goal(const ets_vm *vm, const char *name, text_buffer *message);
/* For a name that ets_vm_find_playable does not find. */
void explain_unplayable(const loaded_map *loaded, const ets_vm *vm, ets_verb verb, const char *name,
                        text_buffer *message);

#endif
