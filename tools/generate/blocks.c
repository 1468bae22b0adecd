/* The blocks of the objectives' entities. They tell players, and report to game_manager. */
#include "tools/generate/tasks.h"

static void write_voices(const task *self, const char *own, const char *enemys, text_buffer *text) {
    fill(text, self,
         "wm_teamvoiceannounce <t> \"<team>_hq_%s\"\nwm_teamvoiceannounce <e> \"<enemy>_hq_%s\"\n",
         own, enemys);
}

/* ---- What must wait for other objectives ---------------------------------------------------- */

/* An object that is used again comes back, and a barrier's site must stay closed once the vehicle
 * has passed. Only what can be lost can be done again, and so open them again. */
static bool must_count_openings(const task *self) {
    bool may_open_again = false;
    for (int index = 0; index < self->table->count; index++) {
        may_open_again |=
            (waits_for(self) >> index & 1) && can_be_lost(&self->table->objectives[index]);
    }
    return self->of->blocks != ETS_NONE ? waits_for(self) != 0
                                        : self->of->verb == TO_SECURE && may_open_again;
}

static void write_showing(const task *self, text_buffer *text) {
    static const char *const lines[] = {
        [TO_DESTROY] = "setstate <entity>_toi default",
        [TO_SECURE] = "alertentity <entity>  // an object with a targetname is hidden until this",
        [TO_BUILD] = "setstate <entity>_toi default",
        [TO_CAPTURE] = "setstate <entity> default",
        [TO_ESCORT] = "setstate <entity> default  // the place of its escort"};
    fill(text, self, "%s\n", lines[self->of->verb]);
}

void write_opening(const task *self, text_buffer *text) {
    if (is_open_to_one_first(self)) {
        fill(text, self, "trigger <entity> open_to_<team>\n");
    } else if (must_count_openings(self)) {
        fill(text, self, "trigger <entity> open\n");
    } else {
        write_showing(self, text);
    }
}

static void write_counted_opening(const task *self, text_buffer *text) {
    if (must_count_openings(self)) {
        text_add(text, "\n// accum 7: 1 once it must not be opened again\n"
                       "trigger open {\naccum 7 abort_if_equal 1\naccum 7 set 1\n");
        write_showing(self, text);
        text_add(text, "}\n");
    }
}

/* ---- Explosives and objects ----------------------------------------------------------------- */

static void finish_gain(const round_order *order, const task *self, text_buffer *text) {
    report_gain(order, self, text);
    ask_for_judgement(self, text);
    text_add(text, "}\n");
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

static void write_explosive(const round_order *order, const task *self, text_buffer *text) {
    bool counts_deaths = !decides(self);
    fill(text, self, "<entity> {\n%s",
         counts_deaths ? "// accum 0: 1 once it is down. Two charges can each send `death`.\n\n"
                       : "");
    write_start_of_site(self, "3  // dynamite only", text);
    fill(text, self, "death {\n%swm_announce \"The <Team> have destroyed <the>!\"\n",
         counts_deaths ? "accum 0 abort_if_equal 1\naccum 0 set 1\n" : "");
    write_voices(self, "objective_destroyed", "objective_lost", text);
    finish_gain(order, self, text);
    text_add(text, "}\n\n");
    if (is_scored(self)) {
        fill(text, self,
             "<entity>_toi {\ndynamited {\ntrigger game_manager <enemy>_attacked\n}\n}\n\n");
    }
}

static void write_object(const round_order *order, const task *self, text_buffer *text) {
    fill(text, self,
         "<entity> {\n"
         "trigger stolen {\nwm_announce \"The <Team> have stolen <the>!\"\n}\n\n"
         "trigger returned {\nwm_announce \"The <Enemy> have recovered <the>!\"\n}\n\n"
         "trigger captured {\nwm_announce \"The <Team> have secured <the>!\"\n");
    write_voices(self, "objective_secure", "objective_lost", text);
    finish_gain(order, self, text);
    write_counted_opening(self, text);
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
}

static void write_construction(const round_order *order, const task *self, text_buffer *text) {
    fill(text, self, "<entity> {\n");
    write_start_of_site(self, "2  // a satchel charge or dynamite", text);
    fill(text, self, "built final {\nwm_announce \"The <Team> have built <the>!\"\n");
    write_news_of_building(self, true, text);
    finish_gain(order, self, text);
    fill(text, self, "\ndeath {\nwm_announce \"The <Enemy> have destroyed <the>!\"\n");
    write_news_of_building(self, false, text);
    report_loss(order, self, "trigger", text);
    ask_for_judgement(self, text);
    text_add(text, "}\n");
    write_counted_opening(self, text);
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

/* The pole lets the teams take turns, and game_manager knows who has what is scored. */
static bool must_know_holder(const task *flag) {
    return !is_scored(flag) || flag->of->spawn || is_open_to_one_first(flag);
}

/* The loser falls back on another flag of theirs, if they have one. */
static void write_change_of_spawn(const task *side, text_buffer *text) {
    if (is_dual(side->table)) {
        fill(text, side, "setstate <entity>_spawn default\n");
    }
    fill(text, side,
         is_dual(side->table) && side->team == ETS_AXIS
             ? "accum 0 trigger_if_equal 2 <entity> hand_spawn_over\n"
             : "alertentity <entity>_spawn  // hands it over, with its pads\n");
    text_printf(text, "setautospawn \"%s\" %d\nsetautospawn \"%s\" %d\n", side->of->spawn,
                side->team, base_of(enemy_of(side->team)), enemy_of(side->team));
    for (int index = 0; index < side->table->count; index++) {
        task other = task_for(side->table, index, side->team);
        if (index != side->index && other.of->spawn) {
            fill(text, &other, "trigger <entity> <enemy>_fall_back\n");
        }
    }
}

static void write_change_of_hands(const round_order *order, const task *side, text_buffer *text) {
    task loser = task_for(side->table, side->index, enemy_of(side->team));
    if (must_know_holder(side)) {
        text_printf(text, "accum 0 abort_if_equal %d\n", holder_number(side->team));
    }
    fill(text, side, "wm_announce \"The <Team> have taken <the>!\"\n");
    write_voices(side, "objective_captured", "objective_lost", text);
    if (side->of->spawn) {
        write_change_of_spawn(side, text);
    }
    if (side->of->is_for[loser.team]) {
        SCOPED char *if_held =
            format_text("accum 0 trigger_if_equal %d", holder_number(loser.team));
        report_loss(order, &loser, is_dual(side->table) ? if_held : "trigger", text);
    }
    if (must_know_holder(side)) {
        text_printf(text, "accum 0 set %d\n", holder_number(side->team));
    }
    if (side->of->is_for[side->team]) {
        report_gain(order, side, text);
    }
    ask_for_judgement(side, text);
}

static void write_capture(const round_order *order, const task *side, text_buffer *text) {
    bool must_wait = is_open_to_one_first(side) && waits_for(side);
    fill(text, side, "\ntrigger <teams>_capture {\n");
    if (is_open_to_one_first(side)) {
        fill(text, side, "accum 1 set %d\n%strigger self <team>_take\n}\n\ntrigger <team>_take {\n",
             holder_number(side->team), must_wait ? "accum 7 abort_if_not_bitset <t>\n" : "");
    }
    write_change_of_hands(order, side, text);
    text_add(text, "}\n");
    if (must_wait) {
        fill(text, side,
             "\ntrigger open_to_<team> {\n"
             "accum 7 abort_if_bitset <t>\n"
             "accum 7 bitset <t>\n"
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

static void write_flag(const round_order *order, const task *self, text_buffer *text) {
    const round_table *table = self->table;
    fill(text, self, "<entity> {\n");
    if (must_know_holder(self)) {
        text_printf(text, "// accum 0: who holds it: %s\n",
                    is_dual(table) ? "0 nobody, 1 Axis, 2 Allies"
                                   : "1 Axis, 2 Allies. The pole itself starts with no owner.");
    }
    if (is_open_to_one_first(self)) {
        text_add(text, "// accum 1: whose flag is on the pole\n"
                       "// accum 7: who may take it: bit 0 Axis, bit 1 Allies\n");
    }
    write_start_of_flag(self, text);
    bool has_other_spawn =
        FIND_AMONG(each, table->objectives, (size_t)table->count, each->spawn && each != self->of);
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        task side = task_for(table, self->index, team);
        write_capture(order, &side, text);
        if (self->of->spawn && has_other_spawn) {
            fill(text, &side, "\ntrigger <team>_fall_back {\naccum 0 abort_if_not_equal %d\n",
                 holder_number(team));
            text_printf(text, "setautospawn \"%s\" %d\n}\n", self->of->spawn, team);
        }
    }
    if (self->of->spawn && is_dual(table)) {
        fill(text, self,
             "\n// The spawn point starts hidden, as the Axis'.\n"
             "trigger hand_spawn_over {\nalertentity <entity>_spawn\n}\n");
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
                    "trigger block_leg_%d {\naccum 2 bitset %d\n}\n\n"
                    "trigger clear_leg_%d {\naccum 2 bitreset %d\n}\n\n",
                    leg, leg, leg, leg);
    }
}

static void write_vehicle(const round_order *order, const task *self, text_buffer *text) {
    fill(text, self,
         "// It drives from corner to corner, and always finishes a leg.\n"
         "<entity> {\n"
         "// accum 0: the corner that it has reached\n"
         "// accum 1: what stops it: bit 0 it is moving or has arrived, bit 1 it is broken down\n"
         "%s\ntrigger drive {\naccum 1 abort_if_not_equal 0\n",
         barriers_of(self) ? "// accum 2: the legs that a barrier blocks, a bit for each\n" : "");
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
    finish_gain(order, self, text);
    fill(text, self,
         "\ndeath {\naccum 1 bitset 1\nwm_announce \"The <Enemy> have damaged <the>!\"\n"
         "kill <entity>_repair  // so that there is something to build\n}\n\n"
         "rebirth {\naccum 1 bitreset 1\nwm_announce \"The <Team> have repaired <the>!\"\n}\n");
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
    static void (*const writers[])(const round_order *, const task *,
                                   text_buffer *) = {[TO_DESTROY] = write_explosive,
                                                     [TO_SECURE] = write_object,
                                                     [TO_BUILD] = write_construction,
                                                     [TO_CAPTURE] = write_flag,
                                                     [TO_ESCORT] = write_vehicle};
    task_list all = tasks_of(order->table);
    FOR_EACH (each, all) {
        if (has_own_entity(each)) {
            writers[each->of->verb](order, each, text);
        }
    }
}
