/* Rounds that show each objective, with what the table says must come of them. */
#include "tools/base/words.h"
#include "tools/generate/tasks.h"

enum { MINUTES_FOR_ANY_CASE = 3 };

/* For a case of several plays, which may all be escorts. */
static void allow_time(const round_table *table, text_buffer *text) {
    if (table->minutes < MINUTES_FOR_ANY_CASE) {
        text_printf(text, "set g_userTimeLimit %d\n", MINUTES_FOR_ANY_CASE);
    }
}

static unsigned held_at_start(const round_table *table, ets_team team) {
    unsigned held = 0;
    for (int index = 0; index < table->count; index++) {
        task each = task_for(table, index, team);
        held |= (unsigned)(each.of->is_for[team] && is_held_at_start(&each)) << index;
    }
    return held;
}

static const char *first_play_of(const task *self) {
    static const char *const plays[] = {[TO_DESTROY] = "destroy",
                                        [TO_SECURE] = "steal",
                                        [TO_BUILD] = "build",
                                        [TO_CAPTURE] = "capture",
                                        [TO_ESCORT] = "enter"};
    return plays[self->of->verb];
}

static bool has_won(const task *self, unsigned done) {
    unsigned needed = needed_by(self->table, self->team);
    return needed && (done & needed) == needed;
}

static void play(const task *self, unsigned *done, text_buffer *text);

static void play_earlier(const task *self, unsigned *done, text_buffer *text) {
    for (int index = 0; index < self->table->count; index++) {
        task earlier = task_for(self->table, index, self->team);
        if (waits_for(self) >> index & 1) {
            play(&earlier, done, text);
        }
    }
}

/* Plays it, after all that it waits for, unless the round is won before that. */
static void play(const task *self, unsigned *done, text_buffer *text) {
    play_earlier(self, done, text);
    if ((*done >> self->index & 1) || has_won(self, *done)) {
        return;
    }
    if (self->of->verb == TO_ESCORT) {
        fill(text, self, "+2s  <team> escort <entity> until objective <number> <team> done\n");
    } else {
        fill(text, self, "+2s  <team> %s <entity>\n%s", first_play_of(self),
             self->of->verb == TO_SECURE ? "+2s  <team> secure <entity>\n" : "");
    }
    *done |= 1U << self->index;
}

static void expect_ending(const task *self, unsigned done, text_buffer *text) {
    const round_table *table = self->table;
    ets_team winner = has_won(self, done)                   ? self->team
                      : !is_dual(table)                     ? table->defender
                      : done & needed_by(table, self->team) ? self->team
                                                            : ETS_NO_TEAM;
    text_printf(text, "end  expect winner %s and ended by %s\n", team_word(winner),
                has_won(self, done) ? "script" : "timelimit");
}

/* The enemy foils a first try. */
static void write_setback(const task *self, text_buffer *text) {
    static const char *const setbacks[] = {
        [TO_DESTROY] = "+2s  <team> plant <entity>\n+2s  <enemy> defuse <entity>\n",
        [TO_SECURE] =
            "+2s  <team> steal <entity>\n+5s  <team> drop <entity>\n+2s  <enemy> return <entity>\n",
        [TO_ESCORT] = "+2s  <enemy> destroy <entity>\n+2s  <team> build <entity>_repair\n"};
    if (setbacks[self->of->verb]) {
        fill(text, self, "%s+0   expect objective <number> <team> open\n",
             setbacks[self->of->verb]);
    }
}

static void write_blocked_drive(const task *barrier, text_buffer *text) {
    task escort = task_for(barrier->table, barrier->of->blocks, enemy_of(barrier->team));
    if (!waits_for(&escort)) {
        fill(text, &escort,
             "+2s  <team> escort <entity> for 60s\n+0   expect objective <number> <team> open\n");
    }
}

static void write_case_of(const task *self, text_buffer *text) {
    unsigned done = held_at_start(self->table, self->team);
    if (is_held_at_start(self)) {
        return;
    }
    fill(text, self, "\ncase \"objective <number>, <name>, by the <Team>\"\n");
    if (waits_for(self) || self->of->blocks != ETS_NONE) {
        allow_time(self->table, text);
    }
    if (waits_for(self) && !is_open_to_one_first(self)) {
        fill(text, self, "+2s  expect refused <team> %s <entity>\n", first_play_of(self));
    }
    play_earlier(self, &done, text);
    if (!has_won(self, done)) {
        write_setback(self, text);
    }
    play(self, &done, text);
    if (self->of->blocks != ETS_NONE && !has_won(self, done)) {
        write_blocked_drive(self, text);
    }
    if (done >> self->index & 1) {
        fill(text, self, "+0   expect objective <number> <team> done\n");
    }
    if (can_be_lost(self->of) && !has_won(self, done) && !is_open_to_one_first(self)) {
        task enemy = task_for(self->table, self->index, enemy_of(self->team));
        bool would_end =
            self->of->verb == TO_CAPTURE && enemy.of->is_for[enemy.team] && !enemy.of->is_optional;
        if (!would_end) {
            fill(text, self,
                 "+2s  <enemy> %s <entity>\n+0   expect objective <number> <team> open\n",
                 self->of->verb == TO_BUILD ? "destroy" : "capture");
        }
    }
    expect_ending(self, done, text);
}

/* Each team does one objective of the same weight, so the order decides. */
static void write_level_score(const task *first, text_buffer *text) {
    task second = task_for(first->table, first->index, enemy_of(first->team));
    fill(text, first, "\ncase \"a level score goes to the <Team>, who were first with <name>\"\n");
    allow_time(first->table, text);
    play(first, &(unsigned){0}, text);
    play(&second, &(unsigned){0}, text);
    fill(text, first, "end  expect winner <team> and ended by timelimit\n");
}

void write_tests(const round_order *order, text_buffer *text) {
    const round_table *table = order->table;
    task_list all = tasks_of(table);
    text_printf(text,
                "# What %s.ini says of each objective. Run these with `etscript test`.\nscript "
                "../%s.script\n",
                order->name, order->name);
    text_printf(text,
                "\ncase \"nobody plays\"\nend  expect winner %s and ended by timelimit at %d:00\n",
                team_word(table->defender), table->minutes);
    FOR_EACH (each, all) {
        write_case_of(each, text);
    }
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        task side = task_for(table, 0, team);
        unsigned done = held_at_start(table, team);
        if (__builtin_popcount(needed_by(table, team)) < 2) {
            continue;
        }
        fill(text, &side, "\ncase \"the <Team> do all their objectives\"\n");
        allow_time(table, text);
        FOR_EACH (each, all) {
            if (each->team == team && !each->of->is_optional) {
                play(each, &done, text);
            }
        }
        expect_ending(&side, done, text);
    }
    FOR_EACH (each, all) {
        unsigned others = needed_by(table, ETS_AXIS) & ~(1U << each->index);
        if (is_dual(table) && is_for_both(each->of) && !each->of->is_optional && !each->of->after &&
            each->of->verb != TO_CAPTURE && !each->of->is_command_post && others &&
            (needed_by(table, ETS_ALLIES) & ~(1U << each->index))) {
            write_level_score(each, text);
        }
    }
}
