/* How two versions of a map differ outside the script: in their entities, and their objective
 * texts. */
#include "tools/base/words.h"
#include "tools/diff/comparison.h"

enum { MAX_ENTITIES_TOLD = 10 /* of one level */ };

/* The number of a brush changes with any other brush. */
static char *keys_of(const ets_map_entity *entity) {
    SCOPED_BY(string_list_free) string_list pairs = {0};
    for (size_t i = 0; i < entity->pair_count; i++) {
        const ets_pair *pair = &entity->pairs[i];
        bool is_brush = same_name(pair->key, "model") && *pair->value == '*';
        LIST_ADD(pairs, format_text("%s\t%s", pair->key, is_brush ? "*" : pair->value));
    }
    LIST_SORT(pairs, order_by_name);
    text_buffer text = {0};
    FOR_EACH (pair, pairs) {
        text_printf(&text, "%s\n", *pair);
    }
    return text_take(&text);
}

static char *title_of(const ets_map_entity *entity) {
    const char *class = key_of(entity, "classname");
    const char *names[] = {key_of(entity, "scriptname"), key_of(entity, "targetname"),
                           key_of(entity, "description")};
    const char **name = FIND_ROW(each, names, *each);
    return format_text("%s %s%s%s%s", name ? "the" : "a", class ? class : "thing", name ? " `" : "",
                       name ? *name : "", name ? "`" : "");
}

typedef LIST(const ets_map_entity *) entity_list;

static void find_unmatched(const ets_map *own, const ets_map *other, entity_list *unmatched) {
    SCOPED_BY(pool_free) string_pool known = {0};
    SCOPED int *counts = allocate(other->entity_count + 1, sizeof *counts);
    for (size_t i = 0; i < other->entity_count; i++) {
        SCOPED char *keys = keys_of(&other->entities[i]);
        counts[pool_add(&known, keys)]++;
    }
    for (size_t i = 0; i < own->entity_count; i++) {
        SCOPED char *keys = keys_of(&own->entities[i]);
        int number = pool_find(&known, keys);
        if (number < 0 || counts[number]-- <= 0) {
            LIST_ADD(*unmatched, &own->entities[i]);
        }
    }
}

static bool has_pair(const ets_map_entity *entity, const ets_pair *pair) {
    const char *value = key_of(entity, pair->key);
    return value && strcmp(value, pair->value) == 0;
}

static const char *changed_key(const ets_map_entity *a, const ets_map_entity *b) {
    const ets_pair *pair =
        FIND_AMONG(each, a->pairs, a->pair_count, !has_pair(b, each) && *each->value != '*');
    return pair ? pair->key : NULL;
}

static bool differ_only_in_looks(const ets_map_entity *a, const ets_map_entity *b) {
    bool is_world = same_name(key_of(a, "classname"), "worldspawn");
    return !FIND_AMONG(each, a->pairs, a->pair_count,
                       !(is_world && same_name(each->key, "message")) &&
                           !same_name(key_of(b, each->key), each->value) &&
                           !has_prefix(each->key, "custom") &&
                           !is_one_of(each->key, "model model2 skin noise shortname track"));
}

static void add_difference(comparison *self, sight_level level, char *message) {
    size_t told = 0;
    FOR_EACH (each, self->differences) {
        told += each->level == level;
    }
    if (told >= MAX_ENTITIES_TOLD ||
        FIND(each, self->differences, strcmp(each->message, message) == 0)) {
        free(message);
        message = told == MAX_ENTITIES_TOLD ? copy_text("More of the map differs.") : NULL;
    }
    if (message) {
        LIST_ADD(self->differences, (difference){level, message, .example = ETS_NONE});
    }
}

static void tell_of_entity(comparison *self, side of, const ets_map_entity *entity,
                           const entity_list *others) {
    SCOPED char *title = title_of(entity);
    const ets_map_entity *twin = NULL;
    for (size_t i = 0; !twin && i < others->count && i < (size_t)MAX_ENTITIES_TOLD * 100; i++) {
        SCOPED char *other = title_of(others->items[i]);
        twin = strcmp(other, title) == 0 ? others->items[i] : NULL;
    }
    const char *key = twin ? changed_key(entity, twin) : NULL;
    bool is_for_show =
        is_decoration(key_of(entity, "classname")) ||
        (twin && differ_only_in_looks(entity, twin) && differ_only_in_looks(twin, entity));
    sight_level level = is_for_show ? PRESENTATION : GAMEPLAY;
    if (key) {
        add_difference(self, level, format_text("In the map, %s has another `%s`.", title, key));
    } else if (!twin) {
        add_difference(self, level,
                       format_text("Only the %s map has %s.", of == OLD ? "old" : "new", title));
    }
}

static bool has_texts(const loaded_map *loaded) {
    return FIND_ROW(text, loaded->objective_texts[ETS_AXIS], *text) ||
           FIND_ROW(text, loaded->objective_texts[ETS_ALLIES], *text);
}

/* A version without any may just lack its .objdata. */
static void compare_texts(comparison *self, const loaded_map *const loaded[SIDES]) {
    if (!has_texts(loaded[OLD]) || !has_texts(loaded[NEW])) {
        return;
    }
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        for (int i = 0; i < ETS_OBJECTIVE_COUNT; i++) {
            const char *old = loaded[OLD]->objective_texts[team][i];
            const char *new = loaded[NEW]->objective_texts[team][i];
            if (strcmp(old ? old : "", new ? new : "") != 0) {
                add_difference(self, PRESENTATION,
                               format_text("The %s have another text for objective %d: \"%s\"",
                                           team_title(team), i + 1, new ? new : ""));
            }
        }
    }
}

bool compare_maps(comparison *self, const loaded_map *const loaded[SIDES]) {
    entity_list unmatched[SIDES] = {0};
    for (side of = OLD; of < SIDES && loaded[OLD]->config.map && loaded[NEW]->config.map; of++) {
        find_unmatched(loaded[of]->config.map, loaded[other_side(of)]->config.map, &unmatched[of]);
    }
    bool matters = false;
    for (side of = OLD; of < SIDES; of++) {
        FOR_EACH (entity, unmatched[of]) {
            tell_of_entity(self, of, *entity, &unmatched[other_side(of)]);
            matters |= !is_decoration(key_of(*entity, "classname"));
        }
    }
    free((void *)unmatched[OLD].items);
    free((void *)unmatched[NEW].items);
    compare_texts(self, loaded);
    return matters;
}
