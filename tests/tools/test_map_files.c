/* Maps in each of their forms. A map is compared as text: "LINE{key=value;...}" for each entity. */
#include "tests/tools/scratch.h"
#include "tools/formats/map_file.h"
#include "tools/load/loaded_map.h"

#include <minizip/zip.h>
#include <unistd.h>

#define WORLD "{ \"classname\" \"worldspawn\" }\n"
#define WORLD_READ "1{classname=worldspawn;}"
#define GATE WORLD "{ scriptname gate }"
#define GATE_READ WORLD_READ "2{scriptname=gate;}"

/* The faces of a box from (8 16 -4) to (24 48 5). Each ends in `tail`. */
#define BOX(tail)                                 \
    "( 8 0 0 ) ( 8 1 0 ) ( 8 0 1 ) " tail "\n"    \
    "( 24 0 0 ) ( 24 0 1 ) ( 24 1 0 ) " tail "\n" \
    "( 0 16 0 ) ( 0 16 1 ) ( 1 16 0 ) " tail "\n" \
    "( 0 48 0 ) ( 1 48 0 ) ( 0 48 1 ) " tail "\n" \
    "( 0 0 -4 ) ( 1 0 -4 ) ( 0 1 -4 ) " tail "\n" \
    "( 0 0 5 ) ( 0 1 5 ) ( 1 0 5 ) " tail "\n"
#define WALL "{ ( 8 0 0 ) ( 8 1 0 ) ( 8 0 1 ) yard/wall 0 0 0 1 1 }"
#define ORIGIN "common/origin 0 0 0 0.5 0.5 0 0 0"

static char *read_as(const char *path, const char *preferred, ets_dialect dialect) {
    map_file file;
    SCOPED_BY(found_map_free) found_map found = {0};
    round_setup setup = {.map = (char *)path, .dialect = dialect};
    if (!find_map_of_script(&found, &setup, preferred, NULL, NULL, &errors) ||
        !map_file_read(&found.file, &file, &errors)) {
        return take_error();
    }
    text_buffer text = {0};
    for (size_t i = 0; i < file.map.entity_count; i++) {
        const ets_map_entity *entity = &file.map.entities[i];
        text_printf(&text, "%d{", entity->line);
        for (size_t j = 0; j < entity->pair_count; j++) {
            text_printf(&text, "%s=%s;", entity->pairs[j].key, entity->pairs[j].value);
        }
        text_add(&text, "}");
    }
    map_file_free(&file);
    return text_take(&text);
}

static char *read_map(const char *path) {
    return read_as(path, NULL, ETS_LEGACY);
}

static char *read_text(const char *path, const char *text) {
    put_file(path, text);
    return read_map(path);
}

/* Another lump lies on each side of the entities. */
static text_buffer compile(const char *entities) {
    enum { LUMP = 100000, BSP_HEADER_BYTES = 144 };
    uint32_t size = (uint32_t)strlen(entities) + 1;
    uint32_t start = BSP_HEADER_BYTES + LUMP;
    uint32_t header[BSP_HEADER_BYTES / 4] = {0,    47,           start, size, start - LUMP,
                                             LUMP, start + size, LUMP};
    text_buffer bsp = {0};
    text_add(&bsp, "IBSP");
    for (size_t i = 4; i < sizeof header; i++) {
        text_printf(&bsp, "%c", (char)(header[i / 4] >> i % 4 * 8));
    }
    text_printf(&bsp, "%*s%s%c%*s", LUMP, "}", entities, 0, LUMP, "}");
    return bsp;
}

static void put_bytes(const char *path, text_buffer bytes) {
    assert_true(file_write(path, bytes.bytes, bytes.length, &errors));
    free(bytes.bytes);
}

/* Adds an entry to a.pk3. The text for a .bsp is its entities. */
static void pack(const char *name, const char *text) {
    text_buffer bytes =
        has_suffix(name, ".bsp") ? compile(text) : (text_buffer){copy_text(text), strlen(text), 0};
    zipFile zip =
        zipOpen("a.pk3", is_file("a.pk3") ? APPEND_STATUS_ADDINZIP : APPEND_STATUS_CREATE);
    assert_int_equal(zipOpenNewFileInZip(zip, name, NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                         Z_DEFAULT_COMPRESSION),
                     ZIP_OK);
    assert_int_equal(zipWriteInFileInZip(zip, bytes.bytes, (unsigned)bytes.length), ZIP_OK);
    assert_int_equal(zipClose(zip, NULL), ZIP_OK);
    free(bytes.bytes);
}

static void patch(const char *path, long offset, const char *bytes) {
    FILE *file = fopen(path, "r+b");
    fseek(file, offset, offset < 0 ? SEEK_END : SEEK_SET);
    fputs(bytes, file);
    fclose(file);
}

static void entity_text_is_split_as_the_game_splits_it(void **state) {
    (void)state;
    assert_text(read_text("a.ent",
                          "\xEF\xBB\xBF" WORLD "// }\r\n/* {\n */ {x\r\n"
                          "bare word \"two\nlines\"\"\" a \"b\\nc\" q \"x\\\"y\"z\\\"\" }}"),
                WORLD_READ "4{bare=word;two\nlines=;a=b\\nc;q=x\"y\"z\";}");
}

static void what_would_stop_the_server_is_refused_at_its_line(void **state) {
    (void)state;
    assert_starts(read_text("a.ent", "// nothing\n"), "a.ent:1: there are no entities");
    assert_starts(read_text("a.ent", "\n{ classname light }"), "a.ent:2: the first entity must");
    assert_starts(read_text("a.ent", "<html>"), "a.ent:1: this is not a map");
    assert_starts(read_text("a.ent", WORLD "\ngate"), "a.ent:3: expected a {");
    assert_starts(read_text("a.ent", WORLD "{\nwait\n}"), "a.ent:3: the key \"wait\" has a }");
    assert_starts(read_text("a.ent", WORLD "{\nwait \"1\n}"), "a.ent:2: the text ends inside");
    assert_starts(read_text("a.ent", "\xFF\xFE{"), "a.ent:1: this file is saved as UTF-16");
}

static char *read_entity_of(int pairs, int value_bytes) {
    text_buffer text = {0};
    text_add(&text, WORLD "{");
    for (int i = 0; i < pairs; i++) {
        text_printf(&text, " k %0*d", value_bytes, 0);
    }
    text_add(&text, " }");
    put_bytes("a.ent", text);
    return read_map("a.ent");
}

static void an_entity_may_be_just_as_large_as_the_game_allows(void **state) {
    (void)state;
    assert_starts(read_entity_of(64, 29), WORLD_READ);
    assert_starts(read_entity_of(65, 1), "a.ent:2: the entity that opens here has more than 64");
    assert_starts(read_entity_of(3, 680), "a.ent:2: the entity that opens here has 2049 bytes");
    assert_starts(read_entity_of(1, 5000), WORLD_READ);
}

static void source_maps_change_as_the_compiler_changes_them(void **state) {
    (void)state;
    assert_text(read_text("a.MAP",
                          "{ \"classname\" \"worldspawn\" " WALL " }\n"
                          "{ \"classname\" \"func_group\" " WALL " }\n"
                          "{ \"classname\" \"misc_model\" } { \"classname\" \"light\" }\n"
                          "{ \"a \" \"b \" \"empty\" \"\" \"path\" \"c:\\\" " WALL " " WALL " }\n"
                          "{ \"model\" \"old\" { patchDef2 { x ( ( 1 ) ) } } }\n"
                          "{ \"point\" \"1\" }"),
                WORLD_READ "4{a=b;path=c:\\;model=*1;}5{model=*2;}6{point=1;}");
    assert_starts(read_text("a.map", WORLD "{\n\"a\" \"b\n\"c\" \"d\"\n}"),
                  "a.map:3: the key \"a\" and its value must be on one line");
    assert_starts(read_text("a.map", WORLD "{\n{ ( 1 2"), "a.map:2: the text ends inside");
}

static void an_origin_brush_gives_its_centre(void **state) {
    (void)state;
    assert_text(read_text("a.map", WORLD "{ origin old " WALL " {\n" BOX(ORIGIN) "} }"),
                WORLD_READ "2{origin=16 32 0.5;model=*1;}");
    assert_text(
        read_text("a.map", WORLD "{ { brushDef {\n" BOX("( ( 1 0 0 ) ( 0 1 0 ) ) " ORIGIN) "} } }"),
        WORLD_READ "2{origin=16 32 0.5;}");
    /* The plane x + y = 32 leaves a wedge from (8 16) to (16 24). */
    assert_text(read_text("a.map", WORLD
                          "{ {\n" BOX(ORIGIN) "( 32 0 0 ) ( 32 0 1 ) ( 0 32 0 ) " ORIGIN " } }"),
                WORLD_READ "2{origin=12 20 0.5;}");
    assert_starts(read_text("a.map", WORLD "{\n{ ( 8 0 0 ) ( 8 1 0 ) ( 8 0 1 ) " ORIGIN " } }"),
                  "a.map:3: this origin brush is not a closed shape");
}

static void a_compiled_map_gives_its_entities_unless_it_is_broken(void **state) {
    (void)state;
    put_bytes("a.bsp", compile(GATE));
    assert_text(read_map("a.bsp"), GATE_READ);
    assert_int_equal(truncate("a.bsp", 150000), 0);
    assert_starts(read_map("a.bsp"),
                  "a.bsp: the file is not complete, or is damaged: it has 150000 bytes");
    patch("a.bsp", 15, "\x7F");
    assert_starts(read_map("a.bsp"), "a.bsp: its entity text is damaged or too large");
    patch("a.bsp", 4, "\x2E");
    assert_starts(read_map("a.bsp"), "a.bsp: this map is for another game: its version is 46");
    assert_starts(read_text("a.bsp", "IBSP/"), "a.bsp: the file is not complete");
    assert_starts(read_text("a.bsp", GATE), "a.bsp: this is not a compiled map");
}

static void a_package_gives_its_map_in_any_spelling(void **state) {
    (void)state;
    pack("MAPS\\Yard.BSP", GATE);
    pack("maps/yard/inner.bsp", WORLD);
    assert_text(read_as("a.pk3", "other", ETS_LEGACY), GATE_READ);
    pack("maps/yard.ent", "");
    assert_text(read_map("a.pk3"), GATE_READ);
    pack("maps/YARD.ent", WORLD);
    assert_text(read_map("a.pk3"), WORLD_READ);
    assert_text(read_as("a.pk3", NULL, ETS_ET260), GATE_READ);

    put_file("a.pk3dir/maps/yard.ent", GATE);
    assert_text(read_map("a.pk3dir"), GATE_READ);
}

static void a_package_with_several_maps_or_none_says_so(void **state) {
    (void)state;
    pack("readme.txt", "");
    assert_starts(read_map("a.pk3"), "a.pk3: it holds no map");
    pack("yard/maps/yard.bsp", WORLD);
    assert_starts(read_map("a.pk3"), "a.pk3: the game finds a map only as maps/NAME.bsp");
    pack("maps/yard.script", "");
    assert_starts(read_map("a.pk3"), "a.pk3: it has no maps/yard.bsp");
    pack("maps/yard.bsp", GATE);
    pack("maps/dock.bsp", "{");
    assert_text(read_map("a.pk3"),
                "a.pk3: it holds 2 maps; choose one with --map-name: dock, yard");
    assert_text(read_as("a.pk3", "YARD", ETS_LEGACY), GATE_READ);
    assert_starts(read_as("a.pk3", "dock", ETS_LEGACY), "a.pk3:maps/dock.bsp:1: the text ends");
}

/* The last entry's record in a zip's directory has its unpacked size at byte 24 of 46. */
static void claim_size(const char *name, const char *little_endian) {
    patch("a.pk3", -22 - (long)strlen(name) - 46 + 24, little_endian);
}

static void a_broken_or_oversized_package_is_refused(void **state) {
    (void)state;
    pack("maps/yard.bsp", GATE);
    claim_size("maps/yard.bsp", "\x01\x01\x01");
    assert_starts(read_map("a.pk3"), "a.pk3:maps/yard.bsp: the package is damaged here");
    claim_size("maps/yard.bsp", "\x01\x01\x01\x7F");
    assert_text(read_map("a.pk3"),
                "a.pk3:maps/yard.bsp: too large; the limit for this kind of file is 512 MB");
    assert_int_equal(truncate("a.pk3", 200), 0);
    assert_starts(read_map("a.pk3"), "a.pk3: this .pk3 cannot be opened");
    assert_starts(read_text("a.pk3", "<html>404</html>"), "a.pk3: this .pk3 cannot be opened");

    assert_int_equal(remove("a.pk3"), 0);
    pack("maps/yard.bsp", GATE);
    patch("a.pk3", 100, "rot");
    assert_starts(read_map("a.pk3"), "a.pk3:maps/yard.bsp: the package is damaged here");
}

static void a_package_gives_scripts_and_objective_texts(void **state) {
    (void)state;
    pack("maps/yard.script", "own");
    pack("mapscripts/yard.script", "override");
    pack("maps/yard_lms.script", "last");
    pack("maps/yard.objdata", "// wm_objective_axis_desc 2 no\r\n"
                              "wm_mapdescription allied \"Get in.\"\r\n"
                              "wm_objective_allied_desc\t8\t\"Primary:**The gate.\"\r\n"
                              "wm_objective_axis_desc 9 \"Too far\"\r\n"
                              "wm_objective_allied_desc 1 \"The game has stopped reading\"");
    char path[] = "a.pk3";
    loaded_map loaded;
    assert_true(load_map(&loaded, &(round_setup){path}, (surroundings){0}, &errors));
    assert_string_equal(loaded.name, "yard");
    assert_string_equal(loaded.script_file, "a.pk3:mapscripts/yard.script");
    assert_string_equal(loaded.objective_texts[ETS_ALLIES][7], "Primary: The gate.");
    assert_null(loaded.objective_texts[ETS_AXIS][1]);
    assert_null(loaded.objective_texts[ETS_ALLIES][0]);
    loaded_map_free(&loaded);

    SCOPED_BY(setup_free)
    round_setup setup = {copy_text(path), .has_dialect = true, .dialect = ETS_ET260};
    assert_true(load_map(&loaded, &setup, (surroundings){0}, &errors));
    assert_string_equal(loaded.script_file, "a.pk3:maps/yard.script");
    loaded_map_free(&loaded);
    setup_add_cvar(&setup, "g_gametype", "5");
    assert_true(load_map(&loaded, &setup, (surroundings){0}, &errors));
    assert_string_equal(ets_script_tree(loaded.script)->text, "last");
    loaded_map_free(&loaded);
}

static void the_map_beside_a_script_is_the_one_that_the_game_would_load(void **state) {
    (void)state;
    put_file("maps/Yard.map", "");
    assert_null(map_file_beside("maps/dock.script"));
    assert_text(map_file_beside("maps/yard.script"), "maps/Yard.map");
    put_file("maps/yard.bsp", "");
    assert_text(map_file_beside("maps/yard_lms.script"), "maps/yard.bsp");
    put_file("maps/yard.ent", "");
    assert_text(map_file_beside("maps/yard.script"), "maps/yard.ent");
}

static void hold(const char *path, const char *text) {
    file_hold(path, text, strlen(text));
}

static void a_whole_server_can_be_read_from_memory(void **state) {
    (void)state;
    pack("maps/yard.bsp", GATE);
    pack("maps/yard.script", "own");
    SCOPED text_buffer package = {0};
    assert_true(file_read("a.pk3", MEGABYTES(1), &package, &errors));
    assert_int_equal(remove("a.pk3"), 0);
    file_hold("et/etmain/yard.pk3", package.bytes, package.length);
    hold("et/Legacy/server.cfg", "set g_mapScriptDirectory cup\n");
    hold("et/Legacy/cup/yard.script", "gate { }");

    char folder[] = "et";
    SCOPED_BY(loaded_map_free) loaded_map loaded = {0};
    assert_true(load_map(&loaded, &(round_setup){folder}, (surroundings){0}, &errors));
    assert_string_equal(loaded.script_file, "et/Legacy/cup/yard.script");
    assert_string_equal(loaded.map_file, "et/etmain/yard.pk3:maps/yard.bsp");
    assert_int_equal(loaded.config.map->entity_count, 2);
}

static void a_file_in_memory_hides_the_one_on_disk_until_it_is_let_go(void **state) {
    (void)state;
    put_file("held.ent", WORLD);
    hold("held.ent", GATE);
    assert_text(read_map("held.ent"), GATE_READ);
    file_hold("held.ent", NULL, 0);
    assert_text(read_map("held.ent"), WORLD_READ);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(entity_text_is_split_as_the_game_splits_it),
        SCRATCH_TEST(what_would_stop_the_server_is_refused_at_its_line),
        SCRATCH_TEST(an_entity_may_be_just_as_large_as_the_game_allows),
        SCRATCH_TEST(source_maps_change_as_the_compiler_changes_them),
        SCRATCH_TEST(an_origin_brush_gives_its_centre),
        SCRATCH_TEST(a_compiled_map_gives_its_entities_unless_it_is_broken),
        SCRATCH_TEST(a_package_gives_its_map_in_any_spelling),
        SCRATCH_TEST(a_package_with_several_maps_or_none_says_so),
        SCRATCH_TEST(a_broken_or_oversized_package_is_refused),
        SCRATCH_TEST(a_package_gives_scripts_and_objective_texts),
        SCRATCH_TEST(the_map_beside_a_script_is_the_one_that_the_game_would_load),
        SCRATCH_TEST(a_whole_server_can_be_read_from_memory),
        SCRATCH_TEST(a_file_in_memory_hides_the_one_on_disk_until_it_is_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
