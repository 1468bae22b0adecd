#include "vm/definitions.h"

#include "vm/classes.h"
#include "vm/format/numbers.h"

#include <string.h>

/* \n is a line end; any other backslash stays, and swallows the character after it. */
static const char *unescape(const char *text, ets_arena *arena) {
    char *plain = strchr(text, '\\') ? ets_arena_take(arena, strlen(text) + 1, 1) : NULL;
    if (!plain) {
        return text;
    }
    char *out = plain;
    for (; *text; text++) {
        bool escapes = text[0] == '\\' && text[1];
        *out++ = (char)(escapes && text[1] == 'n' ? '\n' : *text);
        text += escapes;
    }
    *out = '\0';
    return plain;
}

static ets_field read_field(const ets_key *key, const char *text, ets_dialect dialect,
                            ets_symbols *symbols, ets_arena *arena) {
    ets_field field = {key, text, {.vector = {0, 0, 0}}};
    switch (key->type) {
    case ETS_TEXT_KEY:
        field.text = unescape(text, arena);
        field.value.integer = ets_symbols_add(symbols, field.text, arena);
        break;
    case ETS_INTEGER_KEY:
        field.value.integer = ets_integer_in(dialect, text);
        break;
    case ETS_REAL_KEY:
        field.value.real = ets_real_of(text);
        break;
    case ETS_VECTOR_KEY:
        ets_vector_of(text, field.value.vector);
        break;
    case ETS_YAW_KEY:
        field.value.vector[1] = ets_real_of(text);
        break;
    }
    return field;
}

unsigned ets_read_allowed_teams(const char *text) {
    return (ets_name_contains(text, "axis") ? ETS_ALLOWS_AXIS : 0U) |
           (ets_name_contains(text, "allies") ? ETS_ALLOWS_ALLIES : 0U) |
           (ets_name_contains(text, "cvops") ? ETS_ALLOWS_DISGUISED : 0U);
}

void ets_read_definition(ets_definition *definition, const ets_script *script, ets_symbols *symbols,
                         ets_arena *arena) {
    ets_dialect dialect = script->tree.dialect;
    ets_field *fields = ets_arena_take(arena, definition->pair_count, sizeof *fields);
    if (!fields) {
        return;
    }
    definition->fields = fields;
    for (int i = 0; i < definition->pair_count; i++) {
        const ets_pair *pair = &definition->pairs[i];
        const ets_key *key = ets_find_key(dialect, pair->key);
        if (key) {
            fields[definition->field_count++] =
                read_field(key, pair->value, dialect, symbols, arena);
        } else if (ets_same_name(pair->key, "classname_nospawn")) {
            ets_symbols_add(symbols, pair->value, arena);
        }
    }
    definition->class_id = ets_class_named(script, ets_text_of(definition, ETS_KEY_CLASSNAME));
    const char *description = ets_class_key(definition, "description");
    if (description) {
        definition->description = ets_symbols_add(symbols, unescape(description, arena), arena);
    }
    const char *teams = ets_class_key(definition, "allowteams");
    definition->allowed_teams = teams ? ets_read_allowed_teams(teams) : 0;
}

const ets_field *ets_field_of(const ets_definition *definition, ets_key_field field) {
    for (int i = definition->field_count - 1; i >= 0; i--) {
        if (definition->fields[i].key->field == field) {
            return &definition->fields[i];
        }
    }
    return NULL;
}

ets_value ets_value_of(const ets_definition *definition, ets_key_field field) {
    const ets_field *found = ets_field_of(definition, field);
    return found ? found->value : (ets_value){.vector = {0, 0, 0}};
}

const char *ets_text_of(const ets_definition *definition, ets_key_field field) {
    const ets_field *found = ets_field_of(definition, field);
    return found ? found->text : NULL;
}

const char *ets_class_key(const ets_definition *definition, const char *key) {
    for (int i = 0; i < definition->pair_count; i++) {
        if (*definition->pairs[i].key == *key && strcmp(definition->pairs[i].key, key) == 0) {
            return definition->pairs[i].value;
        }
    }
    return NULL;
}

float ets_class_real(const ets_definition *definition, const char *key, float absent) {
    const char *text = ets_class_key(definition, key);
    return text ? ets_real_of(text) : absent;
}

int32_t ets_class_integer(const ets_definition *definition, const char *key, int32_t absent) {
    const char *text = ets_class_key(definition, key);
    return text ? ets_integer_of(text) : absent;
}
