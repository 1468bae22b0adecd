/* Slips of the pen in the map's entities. The game passes over what it does not know. */
#include "analysis/lint/startup.h"

#include <string.h>

/* Editors and compilers have keys and classes of their own, so only a close miss counts. */
enum { MAX_SLIPS = 2 };

static ets_draft *at_entity(ets_draft *draft, const ets_map_entity *entity) {
    draft->finding.map_line = ets_max(entity->line, 1);
    return draft;
}

#define FLAG(checker, code, entity, ...) \
    at_entity(ets_flag(checker, code, ETS_NONE, (ets_span){0, 0}, __VA_ARGS__), entity)

static void check_class(ets_checker *checker, const ets_map_entity *entity, const char *class) {
    ets_nearest nearest = ets_nearest_class(checker, class);
    if (nearest.best && nearest.distance <= MAX_SLIPS) {
        ets_draft *draft =
            FLAG(checker, ETS_CODE_MISSPELT_ENTITY, entity, "the game has no class '%.60s'", class);
        draft->effect = "it leaves this entity out";
        draft->cause = class;
        ets_propose(checker, draft, nearest.best);
    }
}

static void check_key(ets_checker *checker, const ets_map_entity *entity, const char *key) {
    static const char *const vital[] = {"scriptname", "targetname", "target",     "spawnflags",
                                        "health",     "constages",  "desstages",  "allowteams",
                                        "origin",     "classname",  "description"};
    if (*key == '_' || strpbrk(key, "0123456789") || ets_find_key(checker->tree->dialect, key)) {
        return;
    }
    ets_nearest nearest = {.word = key};
    for (size_t i = 0; i < ETS_COUNT_OF(vital); i++) {
        ets_nearest_offer(&nearest, vital[i]);
    }
    if (nearest.best && nearest.distance > 0 && nearest.distance <= MAX_SLIPS &&
        !*ets_map_value(entity, nearest.best)) {
        ets_draft *draft =
            FLAG(checker, ETS_CODE_MISSPELT_ENTITY, entity, "the game has no key '%.40s'", key);
        draft->effect = "it ignores it";
        draft->cause = key;
        ets_propose(checker, draft, nearest.best);
    }
}

static void check_value(ets_checker *checker, const ets_map_entity *entity, const ets_pair *pair) {
    if (ets_same_name(pair->key, "origin") && strchr(pair->value, ',')) {
        FLAG(checker, ETS_CODE_ODD_VALUE, entity,
             "the game stops reading the origin '%.60s' at its comma; write three numbers with "
             "blanks between them",
             pair->value);
    } else if (ets_same_name(pair->key, "allowteams") && *pair->value &&
               !ets_read_allowed_teams(pair->value)) {
        FLAG(checker, ETS_CODE_ODD_VALUE, entity,
             "allowteams '%.40s' names no team, so everybody may pass; write axis, allies or cvops",
             pair->value)
            ->cause = pair->value;
    }
}

void ets_lint_map_keys(ets_checker *checker) {
    const ets_map *map = checker->config->map;
    for (size_t i = 0; map && i < map->entity_count; i++) {
        const ets_map_entity *entity = &map->entities[i];
        const char *class = ets_map_value(entity, "classname");
        if (*class && ets_class_named(checker->script, class) == ETS_CLASS_UNKNOWN) {
            check_class(checker, entity, class);
            continue;
        }
        for (const ets_pair *pair = entity->pairs;
             pair && pair < entity->pairs + entity->pair_count; pair++) {
            check_key(checker, entity, pair->key);
            check_value(checker, entity, pair);
        }
    }
}
