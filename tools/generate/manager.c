/* The block of game_manager, which decides the round. It never waits, so nothing of it can be lost.
 * An objective that cannot decide anything has no handler here: its entity does it all. */
#include "tools/base/words.h"
#include "tools/generate/tasks.h"

/* Its accums. The first two kinds have one for each team. */
enum { HAS_NOW = 0, HAS_EVER = 2, SCORE = 4, HEAVIEST_RANK, TIE_WINNER, IS_DECIDED };

enum { BITS_PER_LEGEND_LINE = 4 };

static int sign_of(ets_team team) {
    return team == ETS_AXIS ? 1 : -1;
}

static bool waits_for_several(const task *self) {
    return __builtin_popcount(waits_for(self)) > 1;
}

/* The objectives that a team's later ones wait for together with others. */
static unsigned awaited_jointly(const round_table *table, ets_team team) {
    unsigned awaited = 0;
    for (int index = 0; index < table->count; index++) {
        task later = task_for(table, index, team);
        awaited |= waits_for_several(&later) ? waits_for(&later) : 0;
    }
    return awaited;
}

static bool is_awaited_jointly(const task *self) {
    return awaited_jointly(self->table, self->team) >> self->index & 1;
}

static bool has_bit(const task *self) {
    return decides(self) && !wins_alone(self);
}

/* With no weight above 0, the tie-break decides every round. */
static bool has_score(const round_table *table) {
    return is_dual(table) && FIND_AMONG(each, table->objectives, (size_t)table->count,
                                        !each->is_optional && each->weight > 0);
}

static void write_legend_of_bits(const task_list *all, ets_team team, int kind, text_buffer *text) {
    int count = 0;
    FOR_EACH (each, *all) {
        if (each->team != team || !(kind == HAS_NOW ? has_bit(each) : is_awaited_jointly(each))) {
            continue;
        }
        if (count == 0) {
            fill(text, each, "// accum %d: what the <Team> have%s: ", kind + (int)team,
                 kind == HAS_NOW ? "" : " ever done");
        } else {
            text_add(text, count % BITS_PER_LEGEND_LINE == 0 ? ",\n//   " : ", ");
        }
        fill(text, each, "bit <bit> <name>");
        count++;
    }
    text_add(text, count > 0 ? "\n" : "");
}

static void write_legend(const round_table *table, const task_list *all, text_buffer *text) {
    for (int kind = HAS_NOW; kind <= HAS_EVER; kind += HAS_EVER) {
        write_legend_of_bits(all, ETS_AXIS, kind, text);
        write_legend_of_bits(all, ETS_ALLIES, kind, text);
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
                "wm_set_defending_team %d\n"
                "wm_setwinner %d%s\n",
                table->respawn_seconds[ETS_AXIS], table->respawn_seconds[ETS_ALLIES],
                table->minutes, table->count, defender, defender,
                is_dual(table) ? "  // a stand-in: with -1 the game would ignore the time limit"
                               : "");
    FOR_EACH (each, *all) {
        if (is_held_at_start(each)) {
            fill(text, each,
                 "wm_objective_status <number> <t> 1  // the <Team> start with <the>\n");
            if (has_bit(each)) {
                fill(text, each, "accum %d bitset <bit>\n", HAS_NOW + (int)each->team);
            }
        }
    }
    text_add(text, "}\n\n");
}

/* ---- What follows from an objective, here or in its entity's block --------------------------- */

static void write_status(const task *self, bool is_done, text_buffer *text) {
    fill(text, self, "wm_objective_status <number> <t> %d\n", is_done);
    if (!is_for_both(self->of)) {
        fill(text, self, "wm_objective_status <number> <e> %d\n", is_done ? 2 : 0);
    }
}

static void write_results_of_gain(const round_order *order, const task *self, text_buffer *text) {
    write_status(self, true, text);
    for (int index = 0; index < self->table->count; index++) {
        task later = task_for(self->table, index, self->team);
        if (!(waits_for(&later) >> self->index & 1)) {
            continue;
        }
        if (waits_for_several(&later)) {
            fill(text, &later, "trigger self <team>_open_<name>\n");
        } else {
            write_opening(&later, text);
        }
    }
    call_own_handler(order, self, "trigger", "done", text);
}

void report_gain(const round_order *order, const task *self, text_buffer *text) {
    if (decides(self) || is_awaited_jointly(self)) {
        fill(text, self, "trigger game_manager <team>_gain_<name>\n");
    } else {
        write_results_of_gain(order, self, text);
    }
}

void report_loss(const round_order *order, const task *self, const char *call, text_buffer *text) {
    if (has_bit(self)) {
        fill(text, self, "trigger game_manager <team>_lose_<name>\n");
    } else if (!wins_alone(self)) {
        write_status(self, false, text);
        call_own_handler(order, self, call, "lost", text);
    }
}

void ask_for_judgement(const task *self, text_buffer *text) {
    text_add(text, is_scored(self) ? "trigger game_manager judge\n" : "");
}

/* ---- Its handlers for an objective ---------------------------------------------------------- */

static void write_score(const task *self, int sign, text_buffer *text) {
    if (is_scored(self) && self->of->weight > 0) {
        text_printf(text, "accum %d inc %d\n", SCORE,
                    sign * sign_of(self->team) * self->of->weight);
    }
}

static void write_ending(const task *side, text_buffer *text) {
    fill(text, side,
         "accum %d set 1\n"
         "wm_announce \"The <Team> have completed all their objectives!\"\n"
         "wm_setwinner <t>\n"
         "wm_endround\n",
         IS_DECIDED);
}

static void write_test_for_win(const task *side, text_buffer *text) {
    fill(text, side, "accum %d trigger_if_equal %u game_manager <team>_win  // all their bits\n",
         HAS_NOW + (int)side->team, deciding_for(side->table, side->team));
}

static void write_gain(const round_order *order, const task *self, text_buffer *text) {
    int has_now = HAS_NOW + (int)self->team;
    fill(text, self, "trigger <team>_gain_<name> {\naccum %d abort_if_equal 1\n", IS_DECIDED);
    if (has_bit(self)) {
        fill(text, self, "accum %d abort_if_bitset <bit>\naccum %d bitset <bit>\n", has_now,
             has_now);
    }
    if (is_awaited_jointly(self)) {
        fill(text, self, "accum %d bitset <bit>\n", HAS_EVER + (int)self->team);
    }
    write_score(self, 1, text);
    write_results_of_gain(order, self, text);
    if (is_scored(self)) {
        int rank = rank_of(self->table, self->index);
        text_printf(text,
                    "accum %d abort_if_greater_than %d  // this or a heavier one was done before\n"
                    "accum %d set %d\n"
                    "accum %d set %d\n",
                    HEAVIEST_RANK, rank - 1, HEAVIEST_RANK, rank, TIE_WINNER, sign_of(self->team));
    } else if (wins_alone(self)) {
        write_ending(self, text);
    } else if (decides(self)) {
        write_test_for_win(self, text);
    }
    text_add(text, "}\n\n");
}

static void write_loss(const round_order *order, const task *self, text_buffer *text) {
    int has_now = HAS_NOW + (int)self->team;
    fill(text, self,
         "trigger <team>_lose_<name> {\n"
         "accum %d abort_if_equal 1\n"
         "accum %d abort_if_not_bitset <bit>\n"
         "accum %d bitreset <bit>\n",
         IS_DECIDED, has_now, has_now);
    write_score(self, -1, text);
    write_status(self, false, text);
    call_own_handler(order, self, "trigger", "lost", text);
    text_add(text, "}\n\n");
}

static void write_joint_opening(const task *self, text_buffer *text) {
    fill(text, self, "trigger <team>_open_<name> {\n");
    for (int index = 0; index < self->table->count; index++) {
        task earlier = task_for(self->table, index, self->team);
        if (waits_for(self) >> index & 1) {
            fill(text, &earlier, "accum %d abort_if_not_bitset <bit>  // <name>\n",
                 HAS_EVER + (int)self->team);
        }
    }
    write_opening(self, text);
    text_add(text, "}\n\n");
}

/* ---- The winner ----------------------------------------------------------------------------- */

static void write_judge(const round_table *table, text_buffer *text) {
    text_printf(text,
                "// Each entity calls this after its report.\n"
                "trigger judge {\n"
                "accum %d abort_if_equal 1\n"
                "accum %d trigger_if_equal 1 game_manager axis_lead\n"
                "accum %d trigger_if_equal -1 game_manager allies_lead\n%s",
                IS_DECIDED, TIE_WINNER, TIE_WINNER,
                has_score(table) ? "trigger self by_score\n" : "");
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        task side = task_for(table, 0, team);
        write_test_for_win(&side, text);
    }
    text_add(text, "}\n\n");
    if (has_score(table)) {
        text_printf(text,
                    "// A score that is not level overrules who was first.\n"
                    "trigger by_score {\n"
                    "accum %d abort_if_equal 0\n"
                    "wm_setwinner 0\n"
                    "accum %d abort_if_greater_than 0\n"
                    "wm_setwinner 1\n}\n\n",
                    SCORE, SCORE);
    }
    text_add(text, "trigger axis_lead {\nwm_setwinner 0\n}\n\n"
                   "trigger allies_lead {\nwm_setwinner 1\n}\n\n");
}

static void write_attacks(const round_table *table, const task_list *all, text_buffer *text) {
    const char *reason = "// Sudden death waits only for the loser's dynamite, so until someone "
                         "leads, its target does.\n";
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        task side = task_for(table, 0, team);
        if (FIND(each, *all,
                 each->of->verb == TO_DESTROY && is_scored(each) && each->team != team)) {
            fill(text, &side,
                 "%strigger <team>_attacked {\n"
                 "accum %d trigger_if_equal 0 game_manager <team>_lead\n}\n\n",
                 reason, TIE_WINNER);
            reason = "";
        }
    }
}

static void write_endings(const round_table *table, const task_list *all, text_buffer *text) {
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        const task *side = FIND(each, *all, each->team == team && has_bit(each));
        if (side) {
            fill(text, side, "trigger <team>_win {\n");
            /* A flag that is taken as it opens can win within another objective's handler. */
            if (!is_dual(table) && FIND(each, *all, is_open_to_one_first(each))) {
                text_printf(text, "accum %d abort_if_equal 1\n", IS_DECIDED);
            }
            write_ending(side, text);
            text_add(text, "}\n\n");
        }
    }
    text_printf(text,
                "// What happens later in the last frame must not change the winner.\n"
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
    text_add(text, "// It decides the round. It never waits, so no ending can be lost.\n"
                   "game_manager {\n");
    write_legend(table, &all, text);
    write_spawn(table, &all, text);
    FOR_EACH (each, all) {
        if (decides(each) || is_awaited_jointly(each)) {
            write_gain(order, each, text);
        }
        if (has_bit(each) && can_be_lost(each->of)) {
            write_loss(order, each, text);
        }
        if (waits_for_several(each)) {
            write_joint_opening(each, text);
        }
    }
    if (is_dual(table)) {
        write_judge(table, text);
        write_attacks(table, &all, text);
    }
    write_endings(table, &all, text);
    text_add(text, "}\n\n");
}
