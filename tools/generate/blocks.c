/* The blocks of the objectives' entities. They tell players, and report to game_manager. */
#include "tools/generate/tasks.h"

static void write_voices(const task *self, const char *own, const char *enemys, text_buffer *text) {
    fill(text, self,
         "wm_teamvoiceannounce <t> \"<team>_hq_%s\"\nwm_teamvoiceannounce <e> \"<enemy>_hq_%s\"\n",
         own, enemys);
}

static void write_opening(const task *self, const char *site, text_buffer *text) {
    if (waits_for(self)) {
        fill(text, self,
             "\ntrigger open {\n"
             "accum 7 abort_if_equal 1\n"
             "accum 7 set 1  // it has been opened\n"
             "%s\n}\n",
             site);
    }
}

/* The game ties a trigger_objective_info to its target 300 ms after the start, unless it is hidden
 * by then. Without that tie, dynamite from outside breaks a func_explosive and sends no `death`. */
static void write_start_of_site(const task *self, const char *strength, text_buffer *text) {
    text_printf(text, "spawn {\nwait 200\nconstructible_class %s\n", strength);
    if (waits_for(self)) {
        fill(text, self,
             "wait 200  // the game must set the trigger up before it is hidden\n"
             "setstate <entity>_toi invisible\n");
    }
    text_add(text, "}\n\n");
}

static void write_explosive(const task *self, text_buffer *text) {
    fill(text, self,
         "// A func_explosive is freed 100 ms after its death, so `death` must not wait.\n"
         "<entity> {\n");
    write_start_of_site(self, "3  // dynamite only", text);
    fill(text, self, "death {\nwm_announce \"The <Team> have destroyed <the>!\"\n");
    write_voices(self, "objective_destroyed", "objective_lost", text);
    fill(text, self, "trigger game_manager <team>_gain_<name>\n}\n");
    write_opening(self, "setstate <entity>_toi default", text);
    text_add(text, "}\n\n");
    if (is_dual(self->table) && !self->of->is_optional) {
        fill(text, self,
             "<entity>_toi {\ndynamited {\ntrigger game_manager <enemy>_attacked\n}\n}\n\n");
    }
}

static void write_object(const task *self, text_buffer *text) {
    fill(text, self,
         "<entity> {\n"
         "trigger stolen {\nwm_announce \"The <Team> have stolen <the>!\"\n}\n\n"
         "trigger returned {\nwm_announce \"The <Enemy> have recovered <the>!\"\n}\n\n"
         "trigger captured {\nwm_announce \"The <Team> have secured <the>!\"\n");
    write_voices(self, "objective_secure", "objective_lost", text);
    fill(text, self, "trigger game_manager <team>_gain_<name>\n}\n");
    write_opening(self, "alertentity <entity>  // an object with a targetname is hidden until this",
                  text);
    text_add(text, "}\n\n");
}

/* ---- Constructions -------------------------------------------------------------------------- */

static void write_post(const task *self, bool stands, text_buffer *text) {
    static const char *const classes[] = {"soldier", "medic", "engineer", "lieutenant",
                                          "covertops"};
    fill(text, self, "sethqstatus <t> %d\n", stands);
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        fill(text, self, "setchargetimefactor <t> %s %s\n", classes[i], stands ? "0.75" : "1");
    }
}

static void write_news_of_building(const task *self, bool stands, text_buffer *text) {
    if (self->of->is_command_post && stands) {
        write_voices(self, "compost_constructed", "compost_constructed_<team>", text);
    } else if (self->of->is_command_post) {
        fill(text, self, "wm_teamvoiceannounce <t> \"<team>_hq_compost_damaged\"\n");
    } else if (!stands) {
        write_voices(self, "objective_lost", "objective_destroyed", text);
    }
    if (self->of->is_command_post) {
        write_post(self, stands, text);
    }
    if (self->of->blocks != ETS_NONE) {
        task escort = task_for(self->table, self->of->blocks, enemy_of(self->team));
        fill(text, &escort, "trigger <entity> %s_leg_%d\n", stands ? "block" : "clear",
             leg_blocked_by(self));
    }
    fill(text, self, "trigger game_manager <team>_%s_<name>\n}\n", stands ? "gain" : "lose");
}

static void write_construction(const task *self, text_buffer *text) {
    fill(text, self, "<entity> {\n");
    write_start_of_site(self, "2  // a satchel charge or dynamite", text);
    fill(text, self, "built final {\nwm_announce \"The <Team> have built <the>!\"\n");
    write_news_of_building(self, true, text);
    fill(text, self, "\ndeath {\nwm_announce \"The <Enemy> have destroyed <the>!\"\n");
    write_news_of_building(self, false, text);
    write_opening(self, "setstate <entity>_toi default", text);
    if (self->of->blocks != ETS_NONE) {
        fill(text, self,
             "\n// Closes the site, so that nothing is built on the vehicle or behind it.\ntrigger "
             "passed {\n%ssetstate <entity>_toi invisible\n}\n",
             waits_for(self) ? "accum 7 set 1\n" : "");
    }
    text_add(text, "}\n\n");
}

/* ---- Flags ---------------------------------------------------------------------------------- */

static int holder_number(ets_team team) {
    return (int)team + 1;
}

/* The loser falls back on another flag of theirs, if they have one. */
static void write_change_of_spawn(const task *side, text_buffer *text) {
    if (is_dual(side->table)) {
        fill(text, side, "setstate <entity>_spawn default\n");
    }
    fill(text, side,
         is_dual(side->table) && side->team == ETS_AXIS
             ? "accum 0 trigger_if_equal 2 <entity> hand_spawn_over\n"
             : "trigger self hand_spawn_over\n");
    text_printf(text, "setautospawn \"%s\" %d\nsetautospawn \"%s\" %d\n", side->of->spawn,
                side->team, base_of(enemy_of(side->team)), enemy_of(side->team));
    for (int index = 0; index < side->table->count; index++) {
        task other = task_for(side->table, index, side->team);
        if (index != side->index && other.of->spawn) {
            fill(text, &other, "trigger <entity> <enemy>_fall_back\n");
        }
    }
}

static void write_capture(const task *side, text_buffer *text) {
    bool must_wait = is_open_to_one_first(side) && waits_for(side);
    fill(text, side, "\ntrigger <teams>_capture {\n");
    if (is_open_to_one_first(side)) {
        fill(text, side, "accum 1 set %d\n%strigger self <team>_take\n}\n\ntrigger <team>_take {\n",
             holder_number(side->team), must_wait ? "accum 7 abort_if_not_bitset <t>\n" : "");
    }
    fill(text, side, "accum 0 abort_if_equal %d\nwm_announce \"The <Team> have taken <the>!\"\n",
         holder_number(side->team));
    write_voices(side, "objective_captured", "objective_lost", text);
    if (side->of->spawn) {
        write_change_of_spawn(side, text);
    }
    if (side->of->is_for[enemy_of(side->team)]) {
        fill(text, side, "accum 0 trigger_if_equal %d game_manager <enemy>_lose_<name>\n",
             holder_number(enemy_of(side->team)));
    }
    fill(text, side, "accum 0 set %d\n%s}\n", holder_number(side->team),
         side->of->is_for[side->team] ? "trigger game_manager <team>_gain_<name>\n" : "");
    if (must_wait) {
        fill(text, side,
             "\ntrigger open_to_<team> {\n"
             "accum 7 abort_if_bitset <t>\n"
             "accum 7 bitset <t>  // the <Team> may take it\n"
             "setstate <entity> default\n"
             "accum 1 trigger_if_equal %d <entity> <team>_take  // they cannot touch their own "
             "pole\n}\n",
             holder_number(side->team));
    }
}

static bool is_hidden_at_start(const task *flag) {
    bool is_hidden = true;
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        task side = task_for(flag->table, flag->index, team);
        is_hidden &= !side.of->is_for[team] || waits_for(&side) || is_held_at_start(&side);
    }
    task attack = task_for(flag->table, flag->index,
                           is_dual(flag->table) ? flag->team : enemy_of(flag->table->defender));
    return is_hidden && waits_for(&attack);
}

static void write_start_of_flag(const task *self, text_buffer *text) {
    const round_table *table = self->table;
    if (is_dual(table) && !self->of->spawn && !is_hidden_at_start(self)) {
        return;
    }
    text_add(text, "\nspawn {\n");
    if (!is_dual(table)) {
        text_printf(text, "accum 0 set %d\n", holder_number(table->defender));
    }
    text_add(text, self->of->spawn || is_hidden_at_start(self)
                       ? "wait 200  // for the other entities to exist\n"
                       : "");
    if (is_hidden_at_start(self)) {
        fill(text, self, "setstate <entity> invisible\n");
    }
    if (self->of->spawn && is_dual(table)) {
        fill(text, self, "setstate <entity>_spawn invisible\n");
    }
    bool is_first =
        FIND_AMONG(each, table->objectives, (size_t)table->count, each->spawn) == self->of;
    for (ets_team team = ETS_AXIS; is_first && team <= ETS_ALLIES; team++) {
        text_printf(text, "setautospawn \"%s\" %d\n",
                    team == table->defender ? self->of->spawn : base_of(team), team);
    }
    text_add(text, "}\n");
}

static void write_flag(const task *self, text_buffer *text) {
    const round_table *table = self->table;
    fill(text, self,
         "// The pole starts with no owner whoever holds it, so the script keeps count.\n<entity> "
         "{\n// accum 0: who holds it: 0 nobody, 1 Axis, 2 Allies\n%s",
         is_open_to_one_first(self) ? "// accum 1: whose flag is on the pole\n" : "");
    write_start_of_flag(self, text);
    bool has_other_spawn =
        FIND_AMONG(each, table->objectives, (size_t)table->count, each->spawn && each != self->of);
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        task side = task_for(table, self->index, team);
        write_capture(&side, text);
        if (self->of->spawn && has_other_spawn) {
            fill(text, &side, "\ntrigger <team>_fall_back {\naccum 0 abort_if_not_equal %d\n",
                 holder_number(team));
            text_printf(text, "setautospawn \"%s\" %d\n}\n", self->of->spawn, team);
        }
    }
    if (self->of->spawn) {
        fill(text, self,
             "\n// This swaps the spawn point and its pads, so it must run once for each change of "
             "hands.\ntrigger hand_spawn_over {\nalertentity <entity>_spawn\n}\n");
    }
    if (!is_open_to_one_first(self)) {
        write_opening(self, "setstate <entity> default", text);
    }
    text_add(text, "}\n\n");
}

/* ---- Vehicles ------------------------------------------------------------------------------- */

static void write_leg(const task *self, int leg, text_buffer *text) {
    task_list all = tasks_of(self->table);
    const task *barrier = FIND(each, all,
                               each->of->verb == TO_BUILD && each->of->blocks == self->index &&
                                   each->team != self->team && leg_blocked_by(each) == leg);
    text_printf(text, "trigger leg_%d {\n", leg);
    if (barrier) {
        fill(text, barrier, "accum 2 abort_if_bitset %d\ntrigger <entity> passed\n", leg);
    }
    fill(text, self,
         "accum 1 bitset 0\ngotomarker <entity>_road_%d 100 wait\naccum 0 set %d\n%s\n}\n\n", leg,
         leg, leg == legs_of(self) ? "trigger self arrive" : "accum 1 bitreset 0");
    if (barrier) {
        text_printf(text,
                    "trigger block_leg_%d {\naccum 2 bitset %d  // a barrier stands before corner "
                    "%d\n}\n\ntrigger clear_leg_%d {\naccum 2 bitreset %d\n}\n\n",
                    leg, leg, leg, leg, leg);
    }
}

static void write_vehicle(const task *self, text_buffer *text) {
    fill(text, self,
         "// It drives from corner to corner, and always finishes a leg. Only the legs may wait "
         "here:\n"
         "// any other wait would discard the leg that is under way.\n"
         "<entity> {\n"
         "// accum 0: the corner that it has reached\n"
         "// accum 1, bit 0: it is moving, or has arrived\n"
         "// accum 1, bit 1: it has broken down\n\n"
         "trigger drive {\naccum 1 abort_if_not_equal 0\n");
    for (int leg = legs_of(self); leg > 0; leg--) {
        fill(text, self, "accum 0 trigger_if_equal %d <entity> leg_%d\n", leg - 1, leg);
    }
    text_add(text, "}\n\n");
    for (int leg = 1; leg <= legs_of(self); leg++) {
        write_leg(self, leg, text);
    }
    fill(text, self,
         "trigger arrive {\nwm_announce \"The <Team> have escorted <the> to its goal!\"\n");
    write_voices(self, "objective_secure", "objective_lost", text);
    fill(text, self,
         "trigger game_manager <team>_gain_<name>\n}\n\n"
         "death {\naccum 1 bitset 1\nwm_announce \"The <Enemy> have damaged <the>!\"\n"
         "kill <entity>_repair  // so that there is something to build\n}\n\n"
         "rebirth {\naccum 1 bitreset 1\nwm_announce \"The <Team> have repaired <the>!\"\n}\n");
    write_opening(self, "setstate <entity> default  // the place of its escort", text);
    fill(text, self,
         "}\n\n"
         "// Where its escort stands. It rides on the vehicle, like the next two.\n"
         "<entity>_escort {\n"
         "spawn {\n%swait 400\nattachtotag <entity>_vehicle tag_wback\n}\n\n"
         "activate {\ntrigger <entity> drive\n}\n}\n\n"
         "// What engineers really build. It starts built, and cannot be damaged.\n"
         "<entity>_repair {\n"
         "spawn {\nwait 400\nconstructible_class 2\nattachtotag <entity>_vehicle tag_wback\n}\n\n"
         "built final {\nalertentity <entity>_vehicle  // restores its health, and sends it "
         "`rebirth`\n}\n}\n\n"
         "<entity>_repair_toi {\nspawn {\nwait 400\nattachtotag <entity>_vehicle "
         "tag_wback\n}\n}\n\n",
         waits_for(self) ? "setstate <entity> invisible  // its own targetname\n" : "");
}

void write_blocks(const round_order *order, text_buffer *text) {
    static void (*const writers[])(const task *, text_buffer *) = {[TO_DESTROY] = write_explosive,
                                                                   [TO_SECURE] = write_object,
                                                                   [TO_BUILD] = write_construction,
                                                                   [TO_CAPTURE] = write_flag,
                                                                   [TO_ESCORT] = write_vehicle};
    task_list all = tasks_of(order->table);
    FOR_EACH (each, all) {
        if (has_own_entity(each)) {
            writers[each->of->verb](each, text);
        }
    }
}
