#include "tools/parts/names.h"

#include "tools/base/words.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
/* `trigger` takes these for something else than a block's name. */
#define RESERVED_NAMES "self global player activator game_manager entity"

/* The game cuts names to 63 bytes, and a part adds endings to its own. */
enum { MAX_NAME_LENGTH = 32, ROOM_FOR_A_NUMBER = 4 };

/* Any word counts: without the map, a line that uses a name is the only sign of its entity. */
static source_place find_in_script(const loaded_map *host, name_kind kind, const char *name) {
    const ets_token *first = host->tree->tokens;
    const ets_token *word = FIND_AMONG(
        each, first, host->tree->token_count,
        same_name(each->text, name) &&
            (kind != TRIGGER_NAME || (each > first && same_name(each[-1].text, "global"))));
    return word ? (source_place){host->script_file,
                                 ets_script_position(host->script, word->span.start).line}
                : (source_place){0};
}

source_place find_use(const loaded_map *host, name_kind kind, const char *name) {
    static const char *const naming_keys[] = {[ENTITY_NAME] = "scriptname targetname target",
                                              [SPAWN_NAME] = "description message",
                                              [TRIGGER_NAME] = NULL};
    source_place use = find_in_script(host, kind, name);
    const ets_map *map = naming_keys[kind] ? host->config.map : NULL;
    for (size_t i = 0; !use.file && map && i < map->entity_count; i++) {
        const ets_map_entity *entity = &map->entities[i];
        if (FIND_AMONG(pair, entity->pairs, entity->pair_count,
                       same_name(pair->value, name) && is_one_of(pair->key, naming_keys[kind]))) {
            use = (source_place){host->map_file, entity->line};
        }
    }
    return use;
}

static char *free_numbered_name(const loaded_map *host, name_kind kind, const char *stem) {
    for (int number = 2;; number++) {
        char *name = format_text("%s%c%d", stem, kind == SPAWN_NAME ? ' ' : '_', number);
        if (!find_use(host, kind, name).file) {
            return name;
        }
        free(name);
    }
}

char *free_name(const loaded_map *host, name_kind kind, const char *wanted) {
    return find_use(host, kind, wanted).file ? free_numbered_name(host, kind, wanted)
                                             : copy_text(wanted);
}

bool check_part_name(const loaded_map *host, const char *name, diagnostic_list *errors) {
    size_t length = strlen(name);
    if (strspn(name, LETTERS) == 0 || strspn(name, LETTERS "0123456789_") < length ||
        length > MAX_NAME_LENGTH) {
        return fail(errors,
                    "`%s` cannot be a part's name: start with a letter, and use up to %d letters "
                    "(a to z), digits or `_`",
                    name, MAX_NAME_LENGTH);
    }
    SCOPED char *stem = format_text("%.*s", MAX_NAME_LENGTH - ROOM_FOR_A_NUMBER, name);
    SCOPED char *other = free_numbered_name(host, ENTITY_NAME, stem);
    if (is_one_of(name, RESERVED_NAMES)) {
        return fail(errors,
                    "`%s` has its own meaning in a script; choose another name, such as `%s`", name,
                    other);
    }
    source_place use = find_use(host, ENTITY_NAME, name);
    return !use.file || fail_at(errors, use.file, use.line,
                                "the %s already uses `%s`; choose another name, such as `%s`",
                                use.file == host->script_file ? "script" : "map", name, other);
}
