/* The words that event logs, conditions and results use for the library's values. */
#ifndef TOOLS_BASE_WORDS_H
#define TOOLS_BASE_WORDS_H

#include "etscript_analysis.h"
#include "tools/base/text.h"

/* "axis", "allies", or "draw" for no team. */
const char *team_word(ets_team team);
/* "Axis", "Allies", or "nobody". */
const char *team_title(ets_team team);
/* Reads "axis" or "allies"; anything else gives ETS_NO_TEAM. */
ets_team team_named(const char *word);

/* ETS_VERB_COUNT if the word is no verb. */
ets_verb verb_named(const char *word);

/* "running", "script", "timelimit", "wipeout" or "error". */
const char *phase_word(ets_phase phase);
/* "open", "done" or "failed". */
const char *objective_word(int status);
/* "visible", "invisible" or "underconstruction". */
const char *state_word(ets_entity_state state);
/* As a `class` line has it, such as "explosive". */
const char *role_word(ets_role role);
/* Whether players do anything to or at an entity of this role. */
bool is_for_players(ets_role role);
/* Whether an entity can have the role without a map. */
bool may_be_guessed(ets_role role);
/* Who destroys, builds, steals or delivers, as a `class` line has it; or no team. */
ets_team acting_team(const ets_entity *entity);
/* Whether either team could ever make this play on an entity. */
bool verb_fits(const ets_vm *vm, ets_verb verb, int entity);

/* The round's clock, which leaves out pauses. */
static inline int32_t clock_of(const ets_round *round) {
    return round->ms - round->paused_ms;
}

/* The first that it has of scriptname, targetname and classname. Never NULL. */
const char *entity_label(const ets_vm *vm, int entity);

/* The last value that a map's entity has for a key, or NULL. */
const char *key_of(const ets_map_entity *entity, const char *key);

/* "wait MS" and the like, to be freed. */
char *usage_of_action(const ets_action *action);

/* Adds "BLOCK EVENT [PARAMETERS]". */
void add_handler_name(text_buffer *text, const ets_script *script, int handler);
/* As new strings: the same; that of the handler of a line; and "EVENT [PARAMETERS]". */
char *handler_name(const ets_script *script, int handler);
char *handler_name_at(const ets_script *script, int statement);
char *handler_header(const ets_handler *handler);
/* Adds "line N, in `BLOCK EVENT`". */
void add_line_and_handler(text_buffer *text, const ets_script *script, int statement);
/* Adds a statement as one line: its name and arguments. */
void add_statement(text_buffer *text, const ets_script *script, int statement);
char *statement_text(const ets_script *script, int statement);
/* Adds what players read: the text without its colour codes and outer blanks. */
void add_without_colours(text_buffer *text, const char *coloured);
/* The same as a new string in UTF-8, so that texts from files of any encoding can be compared. */
char *comparable_text(const char *text);
/* Adds "; did you mean `X`?" if a near name was found. */
void add_suggestion(text_buffer *text, const ets_nearest *nearest);

void explain_unknown_block(const ets_script *script, const char *name, text_buffer *message);

/* 0 for ETS_NONE. */
int statement_line(const ets_script *script, int statement);
int handler_line(const ets_script *script, int handler);
/* Whether a statement is this action. */
bool statement_is(const ets_statement *statement, const char *action);

/* What a block attaches its entity to, or NULL. `block` may be ETS_NONE. */
const char *name_of_carrier(const ets_tree *tree, int block);

/* The first statement that is this action, or ETS_NONE. */
int find_action(const ets_script *script, const char *action);
/* The handler that an event starts in the block of this name, or ETS_NONE. */
int find_handler(const ets_script *script, const char *block, const char *event,
                 const char *parameters);

#endif
