/* Loads two versions of a script so that they can be compared: on one map, or else with one guess
 * at each entity's class. */
#include "tools/base/words.h"
#include "tools/diff/comparison.h"

/* The map is the same for both, so what either script gives away of it holds for the other. */
static bool share_guesses(const loaded_map loaded[SIDES], round_setup setups[SIDES]) {
    driver rounds[SIDES];
    for (side of = OLD; of < SIDES; of++) {
        driver_open(&rounds[of], &loaded[of], NULL, NULL);
        driver_start(&rounds[of]);
    }
    bool has_any = false;
    for (int entity = 0; entity < ets_vm_entity_count(rounds[OLD].vm); entity++) {
        ets_entity old = ets_vm_entity(rounds[OLD].vm, entity);
        int twin = old.block == ETS_NONE ? ETS_NONE : ets_vm_find(rounds[NEW].vm, old.scriptname);
        ets_entity new = twin == ETS_NONE ? old : ets_vm_entity(rounds[NEW].vm, twin);
        const ets_entity *known = old.role == ETS_ROLE_NONE ? &new : &old;
        if ((old.role != new.role || acting_team(&old) != acting_team(&new)) &&
            may_be_guessed(known->role)) {
            has_any = true;
            setup_add_hint(&setups[OLD],
                           (ets_class_hint){old.scriptname, known->role, acting_team(known)});
            setup_add_hint(&setups[NEW],
                           (ets_class_hint){new.scriptname, known->role, acting_team(known)});
        }
    }
    driver_close(&rounds[OLD]);
    driver_close(&rounds[NEW]);
    return has_any;
}

static bool load(loaded_map *loaded, const round_setup *setup, surroundings around,
                 diagnostic_list *errors) {
    loaded_map_free(loaded);
    return load_map(loaded, setup, around, errors);
}

bool load_versions(loaded_map loaded[SIDES], const version_source sources[SIDES],
                   diagnostic_list *errors) {
    round_setup setups[SIDES] = {0};
    for (side of = OLD; of < SIDES; of++) {
        setup_override(&setups[of], sources[of].setup);
        loaded[of] = (loaded_map){0};
    }
    /* A package of many maps is asked for that of the other version. */
    side first = is_pk3_path(setups[OLD].script) && !is_pk3_path(setups[NEW].script) ? NEW : OLD;
    side second = other_side(first);
    bool is_loaded = load(&loaded[first], &setups[first], sources[first].around, errors);
    if (is_loaded && !setups[second].map_name && is_pk3_path(setups[second].script)) {
        setup_replace(&setups[second].map_name, loaded[first].name);
        if (!load(&loaded[second], &setups[second], sources[second].around, NULL)) {
            setup_replace(&setups[second].map_name, NULL);
        }
    }
    is_loaded = is_loaded && (loaded[second].script || load(&loaded[second], &setups[second],
                                                            sources[second].around, errors));
    for (side of = OLD; is_loaded && of < SIDES; of++) {
        const loaded_map *other = &loaded[other_side(of)];
        bool lacks_map = !loaded[of].map_file && other->map_file;
        bool lacks_mod = other->dialect_is_implied && !loaded[of].dialect_is_implied;
        if (lacks_map) {
            setup_replace(&setups[of].map, other->map_origin);
            setup_replace(&setups[of].map_name,
                          is_pk3_path(other->map_origin) ? other->name : NULL);
        }
        if (lacks_mod) {
            setups[of].has_dialect = true;
            setups[of].dialect = other->setup.dialect;
        }
        is_loaded =
            !(lacks_map || lacks_mod) || load(&loaded[of], &setups[of], sources[of].around, errors);
    }
    if (is_loaded && !loaded[OLD].map_file && share_guesses(loaded, setups)) {
        is_loaded = load(&loaded[OLD], &setups[OLD], sources[OLD].around, errors) &&
                    load(&loaded[NEW], &setups[NEW], sources[NEW].around, errors);
    }
    setup_free(&setups[OLD]);
    setup_free(&setups[NEW]);
    return is_loaded;
}
