/* A prefab, read as the map compiler would, gives the entities that it was written from. */
#include "tools/base/shipped.h"
#include "tools/base/words.h"
#include "tools/formats/map_file.h"
#include "tools/formats/prefab.h"

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void read_back(const char *entities, map_file *written, map_file *read) {
    diagnostic_list errors = {0};
    SCOPED text_buffer prefab = {0};
    assert_true(map_file_from_entity_text("a.ent", entities, strlen(entities), written, &errors));
    write_prefab(&written->map, &prefab);
    assert_true(map_file_from_radiant("a.map", prefab.bytes, prefab.length, read, &errors));
    assert_int_equal(read->map.entity_count, written->map.entity_count);
}

static void assert_same_keys(const ets_map_entity *written, const ets_map_entity *read) {
    assert_int_equal(read->pair_count, written->pair_count);
    for (size_t i = 0; i < written->pair_count; i++) {
        const char *value = key_of(read, written->pairs[i].key);
        assert_non_null(value);
        if (value[0] != '*') {
            assert_string_equal(value, written->pairs[i].value);
        }
    }
}

static void shipped_maps_keep_every_key(void **state) {
    (void)state;
    int maps = 0;
    for (const shipped_file *file = shipped_files; file->path; file++) {
        if (has_prefix(file->path, "maps/") && has_suffix(file->path, ".ent")) {
            SCOPED_BY(map_file_free) map_file written = {0};
            SCOPED_BY(map_file_free) map_file read = {0};
            read_back(file->bytes, &written, &read);
            for (size_t i = 0; i < written.map.entity_count; i++) {
                assert_same_keys(&written.map.entities[i], &read.map.entities[i]);
            }
            maps++;
        }
    }
    assert_true(maps > 0);
}

static void a_mover_gets_an_origin_and_a_door_keeps_its_size(void **state) {
    (void)state;
    SCOPED_BY(map_file_free) map_file written = {0};
    SCOPED_BY(map_file_free) map_file read = {0};
    read_back("{ classname worldspawn } { classname script_mover model *7 } "
              "{ classname func_door model *3 _mins \"0 0 0\" _maxs \"8 64 128\" }",
              &written, &read);
    assert_string_equal(key_of(&read.map.entities[1], "origin"), "0 0 0");
    assert_string_equal(key_of(&read.map.entities[2], "_mins"), "-33 -289 -1");
    assert_string_equal(key_of(&read.map.entities[2], "_maxs"), "-25 -225 127");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_maps_keep_every_key),
        cmocka_unit_test(a_mover_gets_an_origin_and_a_door_keeps_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
