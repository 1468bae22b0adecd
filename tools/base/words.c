/* Names the library's values, and writes parts of a script as one line. */
#include "tools/base/words.h"

#include "tools/base/utf8.h"

const char *team_word(ets_team team) {
    return team == ETS_AXIS ? "axis" : team == ETS_ALLIES ? "allies" : "draw";
}

const char *team_title(ets_team team) {
    return team == ETS_AXIS ? "Axis" : team == ETS_ALLIES ? "Allies" : "nobody";
}

ets_team team_named(const char *word) {
    if (same_name(word, "axis")) {
        return ETS_AXIS;
    }
    return same_name(word, "allies") ? ETS_ALLIES : ETS_NO_TEAM;
}

ets_verb verb_named(const char *word) {
    ets_verb verb = 0;
    while (verb < ETS_VERB_COUNT && !same_name(word, ets_verb_name(verb))) {
        verb++;
    }
    return verb;
}

const char *phase_word(ets_phase phase) {
    static const char *const words[] = {
        [ETS_RUNNING] = "running",
        [ETS_ENDED_BY_SCRIPT] = "script",
        [ETS_ENDED_BY_TIMELIMIT] = "timelimit",
        [ETS_ENDED_BY_WIPEOUT] = "wipeout",
        [ETS_FAULTED] = "error",
    };
    return words[phase];
}

const char *objective_word(int status) {
    return status == 1 ? "done" : status == 2 ? "failed" : "open";
}

const char *state_word(ets_entity_state state) {
    static const char *const words[] = {
        [ETS_STATE_DEFAULT] = "visible",
        [ETS_STATE_INVISIBLE] = "invisible",
        [ETS_STATE_UNDER_CONSTRUCTION] = "underconstruction",
    };
    return words[state];
}

const char *role_word(ets_role role) {
    static const char *const words[] = {
        [ETS_ROLE_NONE] = "none",
        [ETS_ROLE_EXPLOSIVE] = "explosive",
        [ETS_ROLE_CONSTRUCTIBLE] = "constructible",
        [ETS_ROLE_OBJECT] = "object",
        [ETS_ROLE_GOAL] = "goal",
        [ETS_ROLE_CHECKPOINT] = "checkpoint",
        [ETS_ROLE_MOVER] = "mover",
        [ETS_ROLE_AREA] = "area",
        [ETS_ROLE_SWITCH] = "switch",
        [ETS_ROLE_OBJECTIVE] = "objective",
        [ETS_ROLE_SPAWN_POINT] = "spawn point",
        [ETS_ROLE_SPAWN_PAD] = "spawn pad",
        [ETS_ROLE_DOOR] = "door",
        [ETS_ROLE_BUTTON] = "button",
        [ETS_ROLE_STATIC] = "static",
        [ETS_ROLE_GUN] = "gun",
    };
    return words[role];
}

bool is_for_players(ets_role role) {
    return role != ETS_ROLE_NONE && role != ETS_ROLE_OBJECTIVE && role != ETS_ROLE_SPAWN_POINT &&
           role != ETS_ROLE_SPAWN_PAD;
}

bool may_be_guessed(ets_role role) {
    return role == ETS_ROLE_NONE ||
           (is_for_players(role) && role != ETS_ROLE_DOOR && role != ETS_ROLE_BUTTON &&
            role != ETS_ROLE_STATIC && role != ETS_ROLE_GUN);
}

bool verb_fits(const ets_vm *vm, ets_verb verb, int entity) {
    return ets_vm_play_fits(vm, &(ets_play){ETS_AXIS, verb, entity, 1, ETS_NONE}) ||
           ets_vm_play_fits(vm, &(ets_play){ETS_ALLIES, verb, entity, 1, ETS_NONE});
}

const char *entity_label(const ets_vm *vm, int entity) {
    ets_entity found = ets_vm_entity(vm, entity);
    const char *names[] = {found.scriptname, found.targetname, found.classname};
    const char **first = FIND_ROW(name, names, *name);
    return first ? *first : "an entity";
}

const char *key_of(const ets_map_entity *entity, const char *key) {
    const char *value = NULL;
    for (size_t i = 0; i < entity->pair_count; i++) {
        value = same_name(entity->pairs[i].key, key) ? entity->pairs[i].value : value;
    }
    return value;
}

char *usage_of_action(const ets_action *action) {
    text_buffer usage = {0};
    text_add(&usage, action->name);
    for (int i = 0; i < ETS_MAX_PARAMETERS && action->parameters[i].name; i++) {
        text_printf(&usage, action->parameters[i].optional ? " [%s]" : " %s",
                    action->parameters[i].name);
    }
    if (action->options) {
        text_printf(&usage, " %s", action->options);
    }
    return text_take(&usage);
}

char *handler_header(const ets_handler *handler) {
    return format_text("%s%s%s", handler->name, *handler->parameters ? " " : "",
                       handler->parameters);
}

void add_handler_name(text_buffer *text, const ets_script *script, int handler) {
    const ets_tree *tree = ets_script_tree(script);
    SCOPED char *header = handler_header(&tree->handlers[handler]);
    text_printf(text, "%s %s", tree->blocks[tree->handlers[handler].block].name, header);
}

char *handler_name(const ets_script *script, int handler) {
    text_buffer name = {0};
    add_handler_name(&name, script, handler);
    return name.bytes;
}

char *handler_name_at(const ets_script *script, int statement) {
    return handler_name(script, ets_script_tree(script)->statements[statement].handler);
}

void add_line_and_handler(text_buffer *text, const ets_script *script, int statement) {
    SCOPED char *name = handler_name_at(script, statement);
    text_printf(text, "line %d, in `%s`", statement_line(script, statement), name);
}

void add_statement(text_buffer *text, const ets_script *script, int statement) {
    const ets_statement *found = &ets_script_tree(script)->statements[statement];
    text_add(text, found->name);
    for (int i = 0; i < found->argument_count; i++) {
        const char *argument = found->arguments[i].text;
        const char *quote = !*argument || strpbrk(argument, " \t\r\n") ? "\"" : "";
        text_printf(text, " %s%s%s", quote, argument, quote);
    }
}

char *statement_text(const ets_script *script, int statement) {
    text_buffer text = {0};
    add_statement(&text, script, statement);
    return text.bytes;
}

void add_without_colours(text_buffer *text, const char *coloured) {
    text_add(text, "");
    size_t start = text->length;
    for (const char *at = coloured; *at; at++) {
        if (at[0] == '^' && at[1] && at[1] != '^') {
            at++;
        } else if (*at != ' ' || text->length > start) {
            size_t run = 1 + strcspn(at + 1, "^");
            text_add_bytes(text, at, run);
            at += run - 1;
        }
    }
    while (text->length > start && text->bytes[text->length - 1] == ' ') {
        text->bytes[--text->length] = '\0';
    }
}

char *comparable_text(const char *text) {
    SCOPED text_buffer plain = {0};
    text_buffer unicode = {0};
    add_without_colours(&plain, text);
    text_add_utf8(&unicode, plain.bytes, plain.length);
    return text_take(&unicode);
}

void add_suggestion(text_buffer *text, const ets_nearest *nearest) {
    if (nearest->best) {
        text_printf(text, "; did you mean `%s`?", nearest->best);
    }
}

void explain_unknown_block(const ets_script *script, const char *name, text_buffer *message) {
    const ets_tree *tree = ets_script_tree(script);
    ets_nearest nearest = {.word = name};
    for (int block = 0; block < tree->block_count; block++) {
        ets_nearest_offer(&nearest, tree->blocks[block].name);
    }
    text_printf(message, "the script has no block `%s`", name);
    add_suggestion(message, &nearest);
}

int statement_line(const ets_script *script, int statement) {
    const ets_statement *lines = ets_script_tree(script)->statements;
    return statement == ETS_NONE ? 0
                                 : ets_script_position(script, lines[statement].span.start).line;
}

int handler_line(const ets_script *script, int handler) {
    return ets_script_position(script, ets_script_tree(script)->handlers[handler].span.start).line;
}

bool statement_is(const ets_statement *statement, const char *action) {
    return statement->action && same_name(statement->action->name, action);
}

const char *name_of_carrier(const ets_tree *tree, int block) {
    if (block == ETS_NONE || tree->blocks[block].handler_count == 0) {
        return NULL;
    }
    int first = tree->handlers[tree->blocks[block].first_handler].first_statement;
    for (const ets_statement *line = tree->statements + first;
         line < tree->statements + tree->statement_count &&
         tree->handlers[line->handler].block == block;
         line++) {
        if (statement_is(line, "attachtotag") && line->argument_count > 0) {
            return line->arguments[0].text;
        }
    }
    return NULL;
}

int find_action(const ets_script *script, const char *action) {
    const ets_tree *tree = ets_script_tree(script);
    for (int i = 0; i < tree->statement_count; i++) {
        if (statement_is(&tree->statements[i], action)) {
            return i;
        }
    }
    return ETS_NONE;
}

int find_handler(const ets_script *script, const char *block, const char *event,
                 const char *parameters) {
    return ets_script_find_handler(script, ets_script_find_block(script, block),
                                   ets_script_find_event(script, event), parameters);
}

ets_team acting_team(const ets_entity *entity) {
    if (entity->owner == ETS_NO_TEAM || entity->role == ETS_ROLE_CHECKPOINT) {
        return ETS_NO_TEAM;
    }
    if (entity->role == ETS_ROLE_EXPLOSIVE || entity->role == ETS_ROLE_OBJECT ||
        entity->role == ETS_ROLE_MOVER) {
        return ets_enemy_of(entity->owner);
    }
    return entity->owner;
}
