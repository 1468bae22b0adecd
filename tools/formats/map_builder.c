#include "tools/formats/map_builder.h"

#include "tools/base/lines.h"

enum {
    GAME_MAX_PAIRS = 64,
    GAME_MAX_ENTITY_BYTES = 2048,
    MAX_ENTITIES = 60000,
    TEXT_BLOCK_BYTES = 32 * 1024,
};

bool map_fail(map_builder *builder, int line, const char *format, ...) {
    SCOPED text_buffer message = {0};
    TEXT_ADD_FORMATTED(&message, format);
    return fail_at(builder->errors, builder->file->name, line, "%s", message.bytes);
}

bool map_fail_unclosed(map_builder *builder) {
    return map_fail(builder, builder->entity_line,
                    "the text ends inside the entity that opens here; a } or a quote is missing, "
                    "or the file is not complete");
}

char *map_copy_text(map_builder *builder, const char *bytes, size_t length) {
    map_file *file = builder->file;
    if (file->text_blocks.count == 0 || file->last_block_used + length >= TEXT_BLOCK_BYTES) {
        LIST_ADD(file->text_blocks, allocate(TEXT_BLOCK_BYTES, 1));
        file->last_block_used = 0;
    }
    char *copy = file->text_blocks.items[file->text_blocks.count - 1] + file->last_block_used;
    file->last_block_used += length + 1;
    return memcpy(copy, bytes, length);
}

static size_t pair_count(const map_builder *builder) {
    return builder->file->pairs.count - builder->first_pair;
}

static bool check_pair_count(map_builder *builder) {
    return pair_count(builder) <= GAME_MAX_PAIRS ||
           map_fail(builder, builder->entity_line,
                    "the entity that opens here has more than %d keys, which stops the server",
                    GAME_MAX_PAIRS);
}

bool map_read_pair(map_builder *builder) {
    token_reader *tokens = &builder->tokens;
    const char *key = map_copy_text(builder, tokens->text, tokens->length);
    int key_line = tokens->line;
    if (!tokens_next(tokens)) {
        return map_fail_unclosed(builder);
    }
    if (tokens->text[0] == '}') {
        return map_fail(
            builder, key_line,
            "the key \"%.40s\" has a } for its value, which stops the server; a word or "
            "a quote is missing in the entity that opens at line %d",
            key, builder->entity_line);
    }
    LIST_ADD(builder->file->pairs,
             (ets_pair){key, map_copy_text(builder, tokens->text, tokens->length)});
    return check_pair_count(builder);
}

ets_pair *map_find_pair(const map_builder *builder, const char *key) {
    for (size_t i = builder->file->pairs.count; i > builder->first_pair; i--) {
        if (same_name(builder->file->pairs.items[i - 1].key, key)) {
            return &builder->file->pairs.items[i - 1];
        }
    }
    return NULL;
}

static bool check_first_entity(map_builder *builder) {
    const ets_pair *classname = map_find_pair(builder, "classname");
    return (classname && same_name(classname->value, "worldspawn")) ||
           map_fail(builder, builder->entity_line,
                    "the first entity must have the classname \"worldspawn\", or the server stops");
}

bool map_keep_entity(map_builder *builder) {
    map_file *file = builder->file;
    size_t bytes = 0;
    for (size_t i = builder->first_pair; i < file->pairs.count; i++) {
        bytes += strlen(file->pairs.items[i].key) + strlen(file->pairs.items[i].value) + 2;
    }
    if (bytes > GAME_MAX_ENTITY_BYTES) {
        return map_fail(builder, builder->entity_line,
                        "the entity that opens here has %zu bytes of keys and values; more than %d "
                        "stop the server",
                        bytes, GAME_MAX_ENTITY_BYTES);
    }
    if (file->entities.count == MAX_ENTITIES) {
        return map_fail(builder, builder->entity_line, "too many entities; the limit is %d",
                        MAX_ENTITIES);
    }
    if (!check_pair_count(builder) || (file->entities.count == 0 && !check_first_entity(builder))) {
        return false;
    }
    LIST_ADD(file->entities,
             (ets_map_entity){.pair_count = pair_count(builder), .line = builder->entity_line});
    return true;
}

void map_drop_entity(map_builder *builder) {
    builder->file->pairs.count = builder->first_pair;
}

static bool read_entities(map_builder *builder, bool (*read_entity)(map_builder *builder)) {
    token_reader *tokens = &builder->tokens;
    while (tokens_next(tokens)) {
        if (tokens->text[0] != '{') {
            return map_fail(builder, tokens->line,
                            "%sexpected a { to open an entity, not \"%.40s\"",
                            builder->entity_line ? "" : "this is not a map: ", tokens->text);
        }
        builder->entity_line = tokens->line;
        builder->first_pair = builder->file->pairs.count;
        if (!read_entity(builder)) {
            return false;
        }
    }
    return builder->file->entities.count > 0 ||
           map_fail(builder, 1, "there are no entities; a map needs at least its worldspawn");
}

bool map_build(map_builder *builder, const char *name, const char *bytes, size_t length,
               bool (*read_entity)(map_builder *builder)) {
    map_file *file = builder->file;
    *file = (map_file){.name = copy_text(name)};
    tokens_open(&builder->tokens, bytes, length);
    bool read = is_utf16(bytes, length) ? fail_as_utf16(builder->errors, name)
                                        : read_entities(builder, read_entity);
    if (!read) {
        map_file_free(file);
        return false;
    }
    map_link_pairs(file);
    return true;
}

void map_link_pairs(map_file *file) {
    const ets_pair *pairs = file->pairs.items;
    FOR_EACH (each, file->entities) {
        each->pairs = pairs;
        pairs += each->pair_count;
    }
    file->map = (ets_map){file->entities.items, file->entities.count};
}

void map_file_free(map_file *file) {
    string_list_free(&file->text_blocks);
    free(file->entities.items);
    free(file->pairs.items);
    free(file->name);
    free(file->models.items);
    *file = (map_file){0};
}
