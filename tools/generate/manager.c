/* The block of game_manager, which keeps the score. It never waits, so nothing of it can be lost.
 */
#include "tools/base/words.h"
#include "tools/generate/tasks.h"

/* Its accums. The first two kinds have one for each team. */
enum { HAS_NOW = 0, HAS_EVER = 2, SCORE = 4, HEAVIEST_RANK, TIE_WINNER, IS_DECIDED };

static int sign_of(ets_team team) {
    return team == ETS_AXIS ? 1 : -1;
}

static bool is_awaited(const task_list *all, const task *self) {
    return FIND(each, *all, each->team == self->team && (waits_for(each) >> self->index & 1));
}

/* With no weight above 0, the tie-break decides every round. */
static bool has_score(const round_table *table) {
    return is_dual(table) && FIND_AMONG(each, table->objectives, (size_t)table->count,
                                        !each->is_optional && each->weight > 0);
}

static void write_legend(const round_table *table, const task_list *all, text_buffer *text) {
    for (int first = HAS_NOW; first <= HAS_EVER; first += HAS_EVER) {
        FOR_EACH (each, *all) {
            if (first == HAS_NOW ? !each->of->is_optional : is_awaited(all, each)) {
                fill(text, each, "// accum %d, bit <bit>: the <Team> %s <name>\n",
                     first + (int)each->team, first == HAS_NOW ? "have" : "have ever done");
            }
        }
    }
    if (has_score(table)) {
        text_printf(text, "// accum %d: the score, Axis minus Allies\n", SCORE);
    }
    if (is_dual(table)) {
        text_printf(text,
                    "// accum %d: rank of the heaviest objective ever done\n"
                    "// accum %d: who did it first: 1 Axis, -1 Allies, 0 nobody\n",
                    HEAVIEST_RANK, TIE_WINNER);
    }
    text_printf(text, "// accum %d: 1 once the round is decided\n\n", IS_DECIDED);
}

static void write_spawn(const round_table *table, const task_list *all, text_buffer *text) {
    int defender = is_dual(table) ? ETS_AXIS : table->defender;
    text_printf(text,
                "spawn {\n"
                "wm_axis_respawntime %d\n"
                "wm_allied_respawntime %d\n"
                "wm_set_round_timelimit %d\n"
                "wm_number_of_objectives %d\n"
                "wm_set_defending_team %d\n%s"
                "wm_setwinner %d\n",
                table->respawn_seconds[ETS_AXIS], table->respawn_seconds[ETS_ALLIES],
                table->minutes, table->count, defender,
                is_dual(table)
                    ? "\n// Only a stand-in. While the winner is -1 the game ignores the time "
                      "limit, so a draw\n// is not declared until timelimit_hit.\n"
                    : "",
                defender);
    FOR_EACH (each, *all) {
        if (is_held_at_start(each)) {
            fill(text, each,
                 "\n// The <Team> start with <the>.\nwm_objective_status <number> <t> 1\n");
            if (!each->of->is_optional) {
                fill(text, each, "accum %d bitset <bit>\n", HAS_NOW + (int)each->team);
            }
        }
    }
    text_add(text, "}\n");
}

/* ---- An objective --------------------------------------------------------------------------- */

static void write_score(const task *self, int sign, text_buffer *text) {
    if (is_dual(self->table) && !self->of->is_optional && self->of->weight > 0) {
        text_printf(text, "accum %d inc %d  // its weight\n", SCORE,
                    sign * sign_of(self->team) * self->of->weight);
    }
}

static void write_gain(const round_order *order, const task_list *all, const task *self,
                       text_buffer *text) {
    int has_now = HAS_NOW + (int)self->team;
    bool counts = !self->of->is_optional;
    fill(text, self, "trigger <team>_gain_<name> {\naccum %d abort_if_equal 1\n", IS_DECIDED);
    if (counts) {
        fill(text, self, "accum %d abort_if_bitset <bit>\naccum %d bitset <bit>\n", has_now,
             has_now);
    }
    write_score(self, 1, text);
    fill(text, self, "wm_objective_status <number> <t> 1\n");
    if (!is_for_both(self->of)) {
        fill(text, self, "wm_objective_status <number> <e> 2\n");
    }
    if (is_awaited(all, self)) {
        fill(text, self, "accum %d bitset <bit>\n", HAS_EVER + (int)self->team);
    }
    call_own_handler(order, self, "done", text);
    if (counts && is_dual(self->table)) {
        fill(text, self, "trigger self <team>_first_<name>\n");
    }
    FOR_EACH (later, *all) {
        if (later->team == self->team && (waits_for(later) >> self->index & 1)) {
            fill(text, later, "trigger self <team>_open_<name>\n");
        }
    }
    text_add(text, counts ? "trigger self judge\n}\n\n" : "}\n\n");
}

static void write_loss(const round_order *order, const task *self, text_buffer *text) {
    int has_now = HAS_NOW + (int)self->team;
    fill(text, self, "trigger <team>_lose_<name> {\naccum %d abort_if_equal 1\n", IS_DECIDED);
    if (!self->of->is_optional) {
        fill(text, self, "accum %d abort_if_not_bitset <bit>\naccum %d bitreset <bit>\n", has_now,
             has_now);
    }
    write_score(self, -1, text);
    fill(text, self, "wm_objective_status <number> <t> 0\n");
    if (!is_for_both(self->of)) {
        fill(text, self, "wm_objective_status <number> <e> 0\n");
    }
    call_own_handler(order, self, "lost", text);
    text_add(text, is_dual(self->table) && !self->of->is_optional ? "trigger self judge\n}\n\n"
                                                                  : "}\n\n");
}

static void write_task(const round_order *order, const task_list *all, const task *self,
                       text_buffer *text) {
    write_gain(order, all, self, text);
    if (can_be_lost(self->of)) {
        write_loss(order, self, text);
    }
    if (is_dual(self->table) && !self->of->is_optional) {
        int rank = rank_of(self->table, self->index);
        fill(text, self,
             "trigger <team>_first_<name> {\n"
             "accum %d abort_if_greater_than %d  // this or a heavier one has been done\n"
             "accum %d set %d\n"
             "accum %d set %d\n}\n\n",
             HEAVIEST_RANK, rank - 1, HEAVIEST_RANK, rank, TIE_WINNER, sign_of(self->team));
    }
    if (waits_for(self)) {
        fill(text, self, "trigger <team>_open_<name> {\n");
        FOR_EACH (earlier, *all) {
            if (earlier->team == self->team && (waits_for(self) >> earlier->index & 1)) {
                fill(text, earlier, "accum %d abort_if_not_bitset <bit>  // <name>\n",
                     HAS_EVER + (int)self->team);
            }
        }
        fill(text, self, "trigger <entity> open%s\n}\n\n",
             is_open_to_one_first(self) ? "_to_<team>" : "");
    }
}

/* ---- The winner ----------------------------------------------------------------------------- */

static void write_judge(const round_table *table, text_buffer *text) {
    text_add(text, "// ---- Who wins ----\n\ntrigger judge {\n");
    if (is_dual(table)) {
        text_printf(text,
                    "// The winner of a level score.\n"
                    "accum %d trigger_if_equal 1 game_manager axis_lead\n"
                    "accum %d trigger_if_equal -1 game_manager allies_lead\n\n",
                    TIE_WINNER, TIE_WINNER);
    }
    if (has_score(table)) {
        text_add(text, "// Any other score overrules that.\n"
                       "trigger self axis_ahead\n"
                       "trigger self allies_ahead\n\n");
    }
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        if (needed_by(table, team)) {
            text_printf(text,
                        "accum %d trigger_if_equal %u game_manager %s_win  // all their bits\n",
                        HAS_NOW + team, needed_by(table, team), team_word(team));
        }
    }
    text_add(text, "}\n\n");
}

static void write_lead(const task_list *all, const task *side, text_buffer *text) {
    fill(text, side, "trigger <team>_lead {\nwm_setwinner <t>\n}\n\n");
    if (has_score(side->table)) {
        fill(text, side, "trigger <team>_ahead {\naccum %d %s\nwm_setwinner <t>\n}\n\n", SCORE,
             side->team == ETS_AXIS ? "abort_if_less_than 1" : "abort_if_greater_than -1");
    }
    if (FIND(each, *all,
             each->of->verb == TO_DESTROY && !each->of->is_optional && each->team != side->team)) {
        fill(text, side,
             "// Sudden death waits only for the losing team's dynamite. So while nobody leads, "
             "the\n"
             "// stand-in winner is whoever is under attack.\n"
             "trigger <team>_attacked {\naccum %d trigger_if_equal 0 game_manager "
             "<team>_lead\n}\n\n",
             TIE_WINNER);
    }
}

static void write_endings(const round_table *table, const task_list *all, text_buffer *text) {
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        task side = task_for(table, 0, team);
        if (is_dual(table)) {
            write_lead(all, &side, text);
        }
        if (needed_by(table, team)) {
            fill(text, &side,
                 "trigger <team>_win {\n"
                 "accum %d set 1\n"
                 "wm_announce \"The <Team> have completed all their objectives!\"\n"
                 "wm_setwinner <t>\n"
                 "wm_endround\n}\n\n",
                 IS_DECIDED);
        }
    }
    text_printf(
        text,
        "// The game ends the round by itself after this. Dynamite can still go off in the last\n"
        "// frame, and must not change the winner that players are shown.\n"
        "trigger timelimit_hit {\naccum %d set 1\n",
        IS_DECIDED);
    if (is_dual(table)) {
        text_printf(text,
                    "accum %d abort_if_not_equal 0\n"
                    "wm_announce \"Nobody has completed an objective. It is a draw!\"\n"
                    "wm_setwinner -1\n",
                    TIE_WINNER);
    }
    text_add(text, "}\n");
}

void write_manager(const round_order *order, text_buffer *text) {
    const round_table *table = order->table;
    task_list all = tasks_of(table);
    text_add(text, "// It keeps the score. It never waits: an entity keeps only one waiting "
                   "handler.\ngame_manager {\n");
    write_legend(table, &all, text);
    write_spawn(table, &all, text);
    FOR_EACH (each, all) {
        if (each == all.items || each[-1].index != each->index) {
            fill(text, each, "\n// ---- <number>: <title> ----\n\n");
        }
        write_task(order, &all, each, text);
    }
    write_judge(table, text);
    write_endings(table, &all, text);
    text_add(text, "}\n\n");
}
