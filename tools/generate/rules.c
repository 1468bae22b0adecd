/* The scoring once more, as rules. They speak of what players do and see, and of no accum of
 * game_manager, so that `verify` holds the script to the table. */
#include "tools/base/words.h"
#include "tools/generate/tasks.h"

static void add_state(const task *self, text_buffer *text) {
    static const char *const states[] = {[TO_DESTROY] = "<entity> is destroyed",
                                         [TO_SECURE] = "<entity> is secured",
                                         [TO_BUILD] = "<entity> is built",
                                         [TO_CAPTURE] = "<entity> is owned by <team>"};
    if (self->of->verb == TO_ESCORT) {
        fill(text, self, "accum <entity> 0 == %d", legs_of(self));
    } else {
        fill(text, self, "%s",
             is_held_at_start(self) ? "<entity> is not owned by <enemy>" : states[self->of->verb]);
    }
}

static void add_deed(const task *self, text_buffer *text) {
    static const char *const deeds[] = {[TO_DESTROY] = "death",
                                        [TO_SECURE] = "trigger captured",
                                        [TO_BUILD] = "built final",
                                        [TO_CAPTURE] = "trigger <teams>_capture",
                                        [TO_ESCORT] = "trigger arrive"};
    fill(text, self, "ran <entity> %s",
         is_open_to_one_first(self) ? "trigger <team>_take" : deeds[self->of->verb]);
}

static void write_objectives(const task_list *all, text_buffer *text) {
    text_add(text, "# While the round goes on, the objectives that players see follow what has "
                   "happened in the map.\n"
                   "# (What happens in the round's last frame may come too late to count.)\n");
    FOR_EACH (each, *all) {
        if (is_open_to_one_first(each)) {
            fill(text, each,
                 "never running and objective <number> <team> done and (objective <number> <enemy> "
                 "done)\n");
            continue;
        }
        fill(text, each, "never running and (objective <number> <team> done) != (");
        add_state(each, text);
        text_add(text, ")\n");
    }
    const char *heading = "\n# What must come first.\n";
    FOR_EACH (each, *all) {
        FOR_EACH (earlier, *all) {
            if (earlier->team == each->team && (waits_for(each) >> earlier->index & 1) &&
                !is_held_at_start(each)) {
                fill(text, each, "%snever objective <number> <team> done and not ", heading);
                add_deed(earlier, text);
                text_add(text, "\n");
                heading = "";
            }
        }
    }
}

static void write_outright_win(const round_table *table, const task_list *all, text_buffer *text) {
    text_add(text, "\n# All objectives at one time win at once, and nothing else does.\n");
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        task side = task_for(table, 0, team);
        if (!needed_by(table, team)) {
            fill(text, &side, "never ended by script and winner <team>\n");
            continue;
        }
        const char *joint = " =";
        fill(text, &side, "let <team>_have_all");
        FOR_EACH (each, *all) {
            if (each->team == team && !each->of->is_optional) {
                fill(text, each, "%s objective <number> <team> done", joint);
                joint = " and";
            }
        }
        fill(text, &side, "\nalways <team>_have_all == (ended by script and winner <team>)\n");
    }
}

/* What is done for good may come too late, so there the objective's status counts too. */
static void write_first(const task *first, text_buffer *text) {
    task other = task_for(first->table, first->index, enemy_of(first->team));
    fill(text, first, "let first_<name> = ");
    if (!is_for_both(first->of)) {
        text_add(text, first->team == ETS_AXIS ? "(" : "-(");
        if (can_be_lost(first->of)) {
            add_deed(first, text);
        } else {
            fill(text, first, "objective <number> <team> done");
        }
        text_add(text, ")\n");
        return;
    }
    fill(text, first,
         can_be_lost(first->of)
             ? "("
             : "(objective <number> axis done or objective <number> allies done) * (");
    for (int turn = 0; turn < 2; turn++) {
        text_add(text, turn ? " - (" : "(");
        add_deed(turn ? &other : first, text);
        text_add(text, " before ");
        add_deed(turn ? first : &other, text);
        text_add(text, ")");
    }
    text_add(text, ")\n");
}

static void write_scoring(const round_table *table, const task_list *all, text_buffer *text) {
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        text_printf(text, "%slet %s_total = 0", team == ETS_AXIS ? "\n" : "", team_word(team));
        FOR_EACH (each, *all) {
            if (each->team == team && !each->of->is_optional) {
                fill(text, each, " + <weight> * (objective <number> <team> done)");
            }
        }
        text_add(text, "\n");
    }
    text_add(text, "\n# Who was first with each: 1 Axis, -1 Allies, 0 nobody.\n");
    SCOPED text_buffer terms = {0};
    int count = 0;
    FOR_EACH (each, *all) {
        if (!each->of->is_optional && (each == all->items || each[-1].index != each->index)) {
            write_first(each, text);
            fill(&terms, each, " + %d * first_<name>", 1 << (rank_of(table, each->index) - 1));
            count++;
        }
    }
    text_printf(text,
                "\n# Each factor outweighs all the smaller ones together, so the heaviest that is "
                "not 0 decides.\n"
                "let lead = %d * (axis_total - allies_total)%s\n\n"
                "at end ended by script or (winner axis) == (lead > 0)\n"
                "at end ended by script or (winner allies) == (lead < 0)\n",
                1 << count, terms.bytes ? terms.bytes : "");
}

void write_rules(const round_order *order, text_buffer *text) {
    const round_table *table = order->table;
    task_list all = tasks_of(table);
    text_printf(text,
                "# The scoring of %s.ini, stated afresh. This holds the script to it in every "
                "order of play:\n#   etscript verify %s.script %s.rules\n\n",
                order->name, order->name, order->name);
    write_objectives(&all, text);
    write_outright_win(table, &all, text);
    if (is_dual(table)) {
        write_scoring(table, &all, text);
    } else {
        text_printf(text, "at end ended by script or winner %s\n", team_word(table->defender));
    }
    text_add(text, "\n");
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        if (needed_by(table, team)) {
            text_printf(text, "possible ended by script and winner %s\n", team_word(team));
        }
    }
}
