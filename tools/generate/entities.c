/* The entities that a generated script needs, laid out on a plan: a row for each objective, with
 * the Axis in the east and the Allies in the west. */
#include "tools/generate/tasks.h"

enum { BASE_X = 2048, GOAL_X = 1792, SITE_X = 1280, ROW_DEPTH = 512, LEG_LENGTH = 400 };

typedef struct {
    text_buffer *text;
    int brushes;
} entity_writer;

static int side_of(ets_team team) {
    return team == ETS_AXIS ? 1 : -1;
}

/* `keys` is a pattern of lines, each a key, a blank and its value. */
static void add_entity(entity_writer *self, const task *about, bool has_brush, const int place[3],
                       const char *keys, ...) PRINTF_LIKE(5, 6);

static void add_entity(entity_writer *self, const task *about, bool has_brush, const int place[3],
                       const char *keys, ...) {
    SCOPED text_buffer pattern = {0};
    TEXT_ADD_FORMATTED(&pattern, keys);
    SCOPED char *lines = filled(about, pattern.bytes);
    text_add(self->text, "{\n");
    for (const char *line = lines; *line; line = next_line(line)) {
        int key = (int)strcspn(line, " ");
        text_printf(self->text, "\"%.*s\" \"%.*s\"\n", key, line,
                    (int)strcspn(line, "\n") - key - 1, line + key + 1);
    }
    if (place) {
        text_printf(self->text, "\"origin\" \"%d %d %d\"\n", place[0], place[1], place[2]);
    }
    if (has_brush) {
        text_printf(self->text, "\"model\" \"*%d\"\n", ++self->brushes);
    }
    text_add(self->text, "}\n");
}

static int row_of(const task *self) {
    return (2 * self->index - self->table->count) * ROW_DEPTH / 2 + ROW_DEPTH / 4;
}

#define AT(x, y, z) ((const int[]){x, y, z})

static void add_spawn(entity_writer *self, const task *side, const char *name, const char *keys,
                      int x, int y) {
    add_entity(self, side, false, AT(x, y, 128),
               "classname team_WOLF_objective\n%sdescription %s\nspawnflags %d", keys, name,
               side->team + 1);
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        if (team == side->team || *keys) {
            add_entity(self, side, false, AT(x + 64 * side_of(team), y, 24),
                       "classname team_CTF_%sspawn\n%sspawnflags %d",
                       team == ETS_AXIS ? "red" : "blue", keys, team == side->team ? 3 : 1);
        }
    }
}

static void add_explosive(entity_writer *self, const task *about) {
    bool has_block = is_scored(about);
    const int site[] = {SITE_X * side_of(owner_of(about)), row_of(about), 0};
    add_entity(self, about, true, site,
               "classname func_explosive\nscriptname <entity>\ntargetname <entity>");
    add_entity(self, about, true, site,
               "classname trigger_objective_info\n%s%starget <entity>\ntrack <the>\nspawnflags %d",
               has_block ? "scriptname <entity>_toi\n" : "",
               waits_for(about) ? "targetname <entity>_toi\n" : "", owner_of(about) + 1);
}

static void add_object(entity_writer *self, const task *about) {
    ets_team owner = owner_of(about);
    add_entity(self, about, false, AT(SITE_X * side_of(owner), row_of(about), 24),
               "classname team_CTF_%sflag\nscriptname <entity>\n%smessage <the>",
               owner == ETS_AXIS ? "red" : "blue", waits_for(about) ? "targetname <entity>\n" : "");
    add_entity(self, about, true, AT(GOAL_X * side_of(about->team), row_of(about), 0),
               "classname trigger_flagonly_multiple\nscriptname <entity>_goal\nspawnflags %d",
               owner + 1);
}

/* The two command posts share one site, where only one can stand at a time. */
static void add_construction(entity_writer *self, const task *about) {
    bool is_shared = about->of->is_command_post && is_for_both(about->of);
    const int site[] = {is_shared || about->of->blocks != ETS_NONE ? 0
                                                                   : SITE_X * side_of(about->team),
                        row_of(about), 0};
    add_entity(self, about, true, site,
               "classname func_constructible\nscriptname <entity>\ntargetname %s\nspawnflags %d",
               is_shared ? "<name>" : "<entity>", about->team == ETS_AXIS ? 4 : 8);
    if (is_shared && about->team == ETS_ALLIES) {
        add_entity(
            self, about, true, site,
            "classname trigger_objective_info\ntarget <name>\ntrack the <title>\nspawnflags 67");
    } else if (!is_shared) {
        add_entity(
            self, about, true, site,
            "classname trigger_objective_info\n%starget <entity>\ntrack <the>\nspawnflags %d",
            waits_for(about) || about->of->blocks != ETS_NONE ? "targetname <entity>_toi\n" : "",
            about->team + 1 + 64 * about->of->is_command_post);
    }
}

static void add_flag(entity_writer *self, const task *about) {
    add_entity(self, about, false, AT(0, row_of(about), 0),
               "classname team_WOLF_checkpoint\nscriptname <entity>%s",
               about->of->after ? "\ntargetname <entity>" : "");
    if (about->of->spawn) {
        task holder = task_for(about->table, about->index,
                               is_dual(about->table) ? ETS_AXIS : about->table->defender);
        add_spawn(self, &holder, "<spawn>", "targetname <entity>_spawn\n", 0, row_of(about) + 128);
    }
}

/* The escort's place has the objective's name as its targetname, so that a log can say `escort
 * NAME`. */
static void add_vehicle(entity_writer *self, const task *about) {
    bool is_allied = about->team == ETS_ALLIES;
    int x = SITE_X * side_of(about->team);
    int y = row_of(about) + 96 * side_of(about->team);
    add_entity(self, about, true, AT(x, y, 0),
               "classname script_mover\nscriptname <entity>\ntargetname "
               "<entity>_vehicle\nspawnflags %d\nhealth 800\ndescription <title>\n"
               "model2 models/mapobjects/blitz_sd/blitzbody.md3",
               14 + (is_allied ? 32 : 64));
    add_entity(self, about, true, AT(x, y, 0),
               "classname trigger_multiple\nscriptname <entity>_escort\ntargetname "
               "<entity>\nspawnflags %d",
               about->team + 1);
    add_entity(self, about, true, AT(x, y, 0),
               "classname func_constructible\nscriptname <entity>_repair\ntargetname "
               "<entity>_repair\nspawnflags %d",
               3 + (is_allied ? 8 : 4));
    add_entity(self, about, true, AT(x, y, 0),
               "classname trigger_objective_info\nscriptname <entity>_repair_toi\ntarget "
               "<entity>_repair\ntrack <the>\nspawnflags %d",
               8 + about->team + 1);
    for (int leg = 1; leg <= legs_of(about); leg++) {
        add_entity(self, about, false, AT(x - side_of(about->team) * leg * LEG_LENGTH, y, 0),
                   "classname path_corner\ntargetname <entity>_road_%d", leg);
    }
}

void write_entities(const round_order *order, text_buffer *text) {
    static const struct {
        void (*add)(entity_writer *, const task *);
        const char *remark;
    } kinds[] = {
        [TO_DESTROY] = {add_explosive,
                        "The trigger's spawnflags say who owns it: 1 Axis, 2 Allies."},
        [TO_SECURE] = {add_object,
                       "Red is the Axis' and blue the Allies'. The goal takes 1 red or 2 blue."},
        [TO_BUILD] = {add_construction, "Its spawnflags say who builds it: 4 Axis, 8 Allies."},
        [TO_CAPTURE] = {add_flag, "A flag on a pole."},
        [TO_ESCORT] = {add_vehicle,
                       "The vehicle and the three that ride on it each need an origin brush."},
    };
    const round_table *table = order->table;
    entity_writer writer = {text};
    task_list all = tasks_of(table);
    text_printf(
        text,
        "// The entities that %s.script needs. Give those in your own map the same classes,\n"
        "// names and spawnflags; the origins and brush models (*1, *2, ...) are yours to choose.\n"
        "// This file is for testing before your map exists. Keep it out of your .pk3 and of the "
        "game's\n"
        "// maps folder: ET: Legacy would load it in place of your map's own entities.\n\n"
        "// The world's spawnflags: %s8 no Last Man Standing.\n",
        order->name, is_dual(table) ? "2 no stopwatch, " : "");
    add_entity(&writer, all.items, false, NULL, "classname worldspawn\nspawnflags %d",
               is_dual(table) ? 10 : 8);
    add_entity(&writer, all.items, false, AT(0, 0, 256),
               "classname script_multiplayer\nscriptname game_manager");
    add_entity(&writer, all.items, false, AT(0, 0, 512), "classname info_player_intermission");
    text_add(
        text,
        "\n// Spawn points. spawnflags 1 is Axis and 2 is Allies; on a spawn pad, 2 is active.\n");
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        task side = task_for(table, 0, team);
        add_spawn(&writer, &side, base_of(team), "", BASE_X * side_of(team), 0);
    }
    FOR_EACH (each, all) {
        if (has_own_entity(each)) {
            fill(text, each, "\n// <entity>. %s\n", kinds[each->of->verb].remark);
            kinds[each->of->verb].add(&writer, each);
            add_entity(&writer, each, false,
                       AT(SITE_X * side_of(owner_of(each)), row_of(each), 192),
                       "classname info_notnull\nscriptname <entity>_effects");
        }
    }
}

/* ---- The map's other files ------------------------------------------------------------------ */

static const char *aim_of(const round_table *table, ets_team team) {
    return is_dual(table)
               ? "Complete all your objectives, or have the higher score when time runs out."
           : team == table->defender ? "Hold out until time runs out."
                                     : "Complete all your objectives before time runs out.";
}

void write_objective_texts(const round_order *order, text_buffer *text) {
    const round_table *table = order->table;
    text_printf(text,
                "// The texts of the limbo menu.\n\nwm_mapdescription axis "
                "\"%s\"\nwm_mapdescription allied \"%s\"\nwm_mapdescription neutral \"%s\"\n",
                aim_of(table, ETS_AXIS), aim_of(table, ETS_ALLIES), summary_of(table));
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        text_add(text, "\n");
        for (int index = 0; index < table->count; index++) {
            task each = task_for(table, index, team);
            SCOPED char *sentence = text_for(&each);
            fill(text, &each, "wm_objective_<teams>_desc <number> ");
            text_printf(text, "\"%s\"\n", sentence);
        }
    }
}

void write_arena(const round_order *order, text_buffer *text) {
    const round_table *table = order->table;
    text_printf(text,
                "// It goes in the scripts folder of your .pk3.\n"
                "{\n\tmap \"%s\"\n\tlongname \"%s\"\n\ttype \"%s\"\n\ttimelimit "
                "%d\n\taxisRespawnTime %d\n\talliedRespawnTime %d\n\tbriefing \"%s\"\n}\n",
                order->name, order->name, is_dual(table) ? "wolfmp" : "wolfmp wolfsw",
                table->minutes, table->respawn_seconds[ETS_AXIS],
                table->respawn_seconds[ETS_ALLIES], summary_of(table));
}
