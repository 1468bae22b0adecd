#include "tests/tools/seeded_map.h"

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>

enum { PARTS_OF_A_MAP = 3, FAMILIES_OF_A_SCRIPT = 3, STEPS = 4, LINES_OF_A_FAMILY = 3 };

#define KEY(key, value) "\"" key "\" \"" value "\"\n"
#define NAMED(class, name, keys) \
    "{\n" KEY("classname", class) KEY("scriptname", name) KEY("targetname", name) keys "}\n"
#define ZONE(name, keys)                                                 \
    "{\n" KEY("classname", "trigger_objective_info") KEY("target", name) \
        KEY("targetname", name "_zone") KEY("track", name) keys "}\n"
#define CORNER(name, origin) \
    "{\n" KEY("classname", "path_corner") KEY("targetname", name) KEY("origin", origin) "}\n"

/* Something that players act on: its entities, its block, and lines that other blocks may have for
 * it. */
typedef struct {
    const char *entities, *block, *handlers[3], *lines[LINES_OF_A_FAMILY], *state;
} part;

/* clang-format off */
static const part parts[] = {
    {NAMED("func_explosive", "gate", KEY("constructible_class", "3")) ZONE("gate", KEY("spawnflags", "1")),
     "gate", {"death"}, {"setstate gate_zone invisible", "setstate gate_zone default", "alertentity gate"}, "gate is destroyed"},
    {NAMED("func_constructible", "tower", KEY("spawnflags", "4") KEY("model", "*1")) ZONE("tower", ""),
     "tower", {"built final", "death"}, {"kill tower", "setstate tower invisible", "setstate tower default"}, "tower is built"},
    {NAMED("func_constructible", "wall", KEY("spawnflags", "4") KEY("model", "*1") KEY("constructible_class", "3")) ZONE("wall", ""),
     "wall", {"built final", "dynamited", "defused"}, {"kill wall", "setstate wall_zone invisible", "setstate wall_zone default"}, "wall is built"},
    {NAMED("trigger_multiple", "yard", KEY("spawnflags", "2") KEY("target", "fuse") KEY("wait", "0.2")),
     "yard", {"activate"}, {"setstate yard invisible", "setstate yard default", "alertentity fuse"}, "yard is visible"},
    {NAMED("func_invisible_user", "lever", KEY("model", "*2") KEY("delay", "0.2") KEY("allowteams", "allies")),
     "lever", {"activate"}, {"setstate lever invisible", "setstate lever default", "kill lever"}, "lever is removed"},
    {NAMED("team_WOLF_checkpoint", "flag", ""),
     "flag", {"trigger axis_capture", "trigger allied_capture"}, {"setstate flag invisible", "setstate flag default", "kill flag"}, "flag is owned by axis"},
    {"{\n" KEY("classname", "team_CTF_redflag") KEY("scriptname", "gold") "}\n" NAMED("trigger_flagonly", "goal", KEY("spawnflags", "1")),
     "gold", {"trigger captured", "trigger stolen"}, {"setstate goal invisible", "setstate goal default", "kill goal"}, "gold is carried"},
    {NAMED("func_button", "button", KEY("model", "*3") KEY("target", "bell") KEY("wait", "0.2") KEY("lip", "-8") KEY("allowteams", "axis")),
     "button", {NULL}, {"alertentity button", "setstate button invisible", "setstate button default"}, "button is active"},
    {NAMED("script_mover", "tank", KEY("model", "*4") KEY("health", "100") KEY("spawnflags", "44")),
     "tank", {"death", "rebirth", "pain 50"}, {"alertentity tank", "setdamagable tank 0", "kill tank"}, "tank is destroyed"},
};

static const char fixtures[] =
    "{\n" KEY("classname", "worldspawn") "}\n{\n" KEY("classname", "script_multiplayer") "}\n"
    "{\n" KEY("classname", "target_delay") KEY("targetname", "fuse") KEY("target", "bell") KEY("wait", "0.3") "}\n"
    "{\n" KEY("classname", "target_delay") KEY("targetname", "spark") KEY("target", "bell") KEY("wait", "0.3") KEY("random", "0.15") "}\n"
    NAMED("target_script_trigger", "bell", KEY("target", "ring")) NAMED("script_mover", "cart", KEY("model", "*5"))
    CORNER("near", "20 0 0") CORNER("far", "50 0 0");

/* A script draws on only a few of these. With all of them, nearly everything would bear on everything
 * else, and the slice would leave nothing out. */
static const char *const families[][LINES_OF_A_FAMILY] = {
    {"globalaccum 0 inc 1", "globalaccum 0 abort_if_less_than 2", "globalaccum 0 abort_if_greater_than 1"},
    {"globalaccum 0 inc 1", "globalaccum 0 inc -1", "globalaccum 0 abort_if_not_equal 1"},
    {"globalaccum 1 bitset 0", "globalaccum 1 abort_if_not_bitset 0", "globalaccum 1 bitreset 0"},
    {"globalaccum 1 bitset 1", "globalaccum 1 inc 1", "globalaccum 1 abort_if_not_bitset 1"},
    {"globalaccum 3 bitset 0\nglobalaccum 3 abort_if_not_equal 3", "globalaccum 3 bitset 1", "globalaccum 3 abort_if_less_than 2\nglobalaccum 3 bitreset 0"},
    {"accum 0 set 1", "accum 0 abort_if_equal 0", "accum 0 abort_if_equal 1\naccum 0 set 1"},
    {"accum 1 random 2", "accum 1 abort_if_equal 1", "wait random 100 300"},
    {"globalaccum 2 set 1", "globalaccum 2 wait_while_equal 0", "globalaccum 2 set 0"},
    {"wait 100", "wait 200", "wait 400"},
    {"wait 100", "resetscript", "wm_announce hello"},
    {"wm_setwinner 1", "wm_setwinner 0", "wait 200\nwm_setwinner 1"},
    {"alertentity fuse", "alertentity spark", "setstate fuse invisible"},
    {"trigger cart near", "trigger cart far", "trigger cart stop"},
};
/* clang-format on */

uint32_t pick(uint64_t *seed, uint32_t count) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*seed >> 33) % count;
}

typedef struct {
    text_buffer *text;
    uint64_t seed;
    const char *const *lines[FAMILIES_OF_A_SCRIPT + 1];
} author;

/* Triggers lead only to later steps of game_manager, so most scripts end. */
static void add_handler(author *self, const char *header, const char *first_lines,
                        uint32_t first_step, const char *last_lines) {
    text_printf(self->text, "%s {\n%s", header, first_lines);
    for (uint32_t lines = pick(&self->seed, 3); lines > 0; lines--) {
        if (first_step < STEPS && pick(&self->seed, 3) == 0) {
            text_printf(self->text, "trigger game_manager step%u\n",
                        first_step + pick(&self->seed, STEPS - first_step));
        } else {
            const char *const *family = self->lines[pick(&self->seed, COUNT_OF(self->lines))];
            text_printf(self->text, "%s\n", family[pick(&self->seed, LINES_OF_A_FAMILY)]);
        }
    }
    text_printf(self->text, "%s}\n", last_lines);
}

static const char *any_call(author *self) {
    static const char *const calls[] = {"", "", "", "trigger game_manager step2\n",
                                        "trigger game_manager step3\n"};
    return calls[pick(&self->seed, COUNT_OF(calls))];
}

static void add_fixtures(author *self) {
    static const char *const endings[] = {"wm_setwinner 1\nwait 200\nwm_endround\n",
                                          "wm_setwinner 1\nwm_endround\n"};
    text_add(self->text, "game_manager {\n");
    if (pick(&self->seed, 4) == 0) {
        add_handler(self, "spawn", pick(&self->seed, 2) ? "wait 400\n" : "wait 800\n", STEPS, "");
    }
    add_handler(self, "trigger step0", "", 1, "");
    add_handler(self, "trigger step1", "", 2, "");
    add_handler(self, "trigger step2", "", STEPS, pick(&self->seed, 2) ? "wait 100\n" : "");
    add_handler(self, "trigger step3", "", STEPS, endings[pick(&self->seed, 2)]);
    add_handler(self, "trigger timelimit_hit", "", STEPS, "");
    text_add(self->text, "}\nbell {\n");
    add_handler(self, "trigger ring", "", 0, any_call(self));
    text_add(self->text, "}\ncart {\n");
    add_handler(self, "trigger near", "gotomarker near 100 wait\n", 0, "");
    add_handler(self, "trigger far",
                pick(&self->seed, 2) ? "gotomarker far 100 wait\n" : "gotomarker far 100\n", 0,
                any_call(self));
    add_handler(self, "trigger stop", "halt\n", 0, "");
    text_add(self->text, "}\n");
}

/* Most scripts go without rules, which keep much in the slice. */
static void add_rules(text_buffer *rules, uint64_t *seed, const char *state) {
    switch (pick(seed, 18)) {
    case 0:
        text_printf(rules, "never (globalaccum 1 bit 1 or globalaccum 0 == 2) and %s\n", state);
        break;
    case 1:
        text_printf(rules, "never ran bell trigger ring while %s\n", state);
        break;
    case 2:
        text_printf(rules, "at end winner axis or ran bell trigger ring or %s\n", state);
        break;
    case 3:
        text_add(rules, "whenever ran game_manager trigger step3 then winner allies within 300\n");
        break;
    case 4:
        text_printf(rules, "never did game_manager wm_endround while %s\n", state);
        break;
    case 5:
        text_printf(rules, "never 2 * (%s) - (winner axis) + globalaccum 3 == 3\n", state);
        break;
    default:
        text_add(rules, "");
    }
}

static void make_up(seeded_map *self, uint64_t seed) {
    author writer = {&self->script, seed * UINT64_C(0x9E3779B97F4A7C15)};
    const part *chosen[PARTS_OF_A_MAP];
    uint32_t place = pick(&writer.seed, COUNT_OF(parts));
    text_add(&self->entities, fixtures);
    for (size_t i = 0; i < PARTS_OF_A_MAP; i++) {
        place =
            (place + 1 + pick(&writer.seed, COUNT_OF(parts) / PARTS_OF_A_MAP)) % COUNT_OF(parts);
        chosen[i] = &parts[place];
        text_add(&self->entities, chosen[i]->entities);
    }
    for (size_t i = 0; i < FAMILIES_OF_A_SCRIPT; i++) {
        writer.lines[i] = families[pick(&writer.seed, COUNT_OF(families))];
    }
    writer.lines[FAMILIES_OF_A_SCRIPT] = chosen[0]->lines;
    add_fixtures(&writer);
    for (size_t i = 0; i < PARTS_OF_A_MAP; i++) {
        text_printf(&self->script, "%s {\n", chosen[i]->block);
        for (size_t k = 0; k < COUNT_OF(chosen[i]->handlers) && chosen[i]->handlers[k]; k++) {
            add_handler(&writer, chosen[i]->handlers[k], "", 0, any_call(&writer));
        }
        text_add(&self->script, "}\n");
    }
    add_rules(&self->rules, &writer.seed, chosen[1]->state);
}

void seeded_map_open(seeded_map *self, uint64_t seed, const char *minutes) {
    seeded_map_open_as(self, seed, minutes, NULL);
}

void seeded_map_open_as(seeded_map *self, uint64_t seed, const char *minutes, const char *script) {
    *self = (seeded_map){0};
    make_up(self, seed);
    if (script) {
        text_add(text_clear(&self->script), script);
        text_add(text_clear(&self->rules), "");
    }
    SCOPED_BY(setup_free) round_setup setup = {copy_text("seeded.script"), copy_text("seeded.ent")};
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    file_hold("seeded.script", self->script.bytes, self->script.length);
    file_hold("seeded.ent", self->entities.bytes, self->entities.length);
    file_hold("seeded.rules", self->rules.bytes, self->rules.length);
    setup_add_cvar(&setup, "timelimit", minutes);
    setup_add_cvar(&setup, "sv_fps", "10");
    setup_add_cvar(&setup, "g_suddenDeath", seed % 16 == 0 ? "1" : "0");
    if (!load_map(&self->loaded, &setup, (surroundings){0}, &errors) ||
        !rules_load(&self->book, "seeded.rules", &errors) ||
        !referee_input_open(&self->shared, &self->loaded, &self->book, FOR_SEARCH, &errors)) {
        fail_for(self, seed, "it does not load", errors.items->message);
    }
}

void seeded_map_close(seeded_map *self) {
    referee_input_close(&self->shared);
    rules_free(&self->book);
    loaded_map_free(&self->loaded);
    free(self->script.bytes);
    free(self->entities.bytes);
    free(self->rules.bytes);
}

void fail_for(const seeded_map *self, uint64_t seed, const char *what, const char *detail) {
    fprintf(stderr, "%s\n%s\n%s\n", self->script.bytes, self->entities.bytes, self->rules.bytes);
    fail_msg("seed %d: %s: %s", (int)seed, what, detail);
}

uint64_t first_seed(void) {
    const char *asked = getenv("ETS_FIRST_SEED");
    return asked ? strtoull(asked, NULL, 10) : 1;
}

uint64_t last_seed(uint64_t usual) {
    const char *asked = getenv("ETS_SEEDS");
    return first_seed() - 1 + (asked ? strtoull(asked, NULL, 10) : usual);
}
