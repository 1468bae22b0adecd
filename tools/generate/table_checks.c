/* Refuses a table whose objectives do not make a round together. */
#include "tools/base/words.h"
#include "tools/generate/table_reader.h"
#include "tools/generate/tasks.h"

static int line_of(const table_reader *self, int objective, const char *key) {
    return ini_find(self->sections[objective], key)->line;
}

/* Whether `later` comes after `earlier`, directly or through others. */
static bool comes_after(const round_table *table, int later, int earlier) {
    unsigned needed = table->objectives[later].after;
    for (int pass = 0; pass < table->count; pass++) {
        for (int i = 0; i < table->count; i++) {
            needed |= needed >> i & 1U ? table->objectives[i].after : 0;
        }
    }
    return needed >> earlier & 1U;
}

static bool check_wait(const table_reader *self, int index, int awaited) {
    const table_objective *objective = &self->table->objectives[index];
    const table_objective *first = &self->table->objectives[awaited];
    int line = line_of(self, index, "after");
    if (awaited == index) {
        return REFUSE(self, line, "`%s` cannot come after itself; take it out of `after`",
                      objective->name);
    }
    if (comes_after(self->table, awaited, index)) {
        return REFUSE(self, line,
                      "`%s` and `%s` wait for each other, so neither can be done; take one out of "
                      "`after`",
                      objective->name, first->name);
    }
    for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
        if (objective->is_for[team] && !first->is_for[team]) {
            return REFUSE(self, line,
                          "the %s could never do `%s`, because `%s` is not their objective; change "
                          "`after` or `team`",
                          team_title(team), objective->name, first->name);
        }
    }
    if (objective->is_command_post && is_for_both(objective)) {
        return REFUSE(self, line,
                      "a command post of both teams cannot have `after`; remove this line");
    }
    return true;
}

static bool check_after(const table_reader *self, int index) {
    for (int i = 0; i < self->table->count; i++) {
        if (self->table->objectives[index].after >> i & 1U && !check_wait(self, index, i)) {
            return false;
        }
    }
    return true;
}

static bool check_blocks(const table_reader *self, int index) {
    const table_objective *barrier = &self->table->objectives[index];
    if (barrier->blocks == ETS_NONE) {
        return true;
    }
    const table_objective *blocked = &self->table->objectives[barrier->blocks];
    ets_team enemy = barrier->is_for[ETS_AXIS] ? ETS_ALLIES : ETS_AXIS;
    int line = line_of(self, index, "blocks");
    if (is_for_both(barrier)) {
        return REFUSE(self, line, "with `blocks`, write `team = axis` or `team = allies`");
    }
    if (blocked->verb != TO_ESCORT || !blocked->is_for[enemy]) {
        return REFUSE(self, line,
                      "`blocks` must name an escort of the other team, and `%s` is no escort of "
                      "the %s",
                      blocked->name, team_title(enemy));
    }
    for (int later = 0; later < self->table->count; later++) {
        const table_objective *needed = &self->table->objectives[later];
        if (!needed->is_optional && comes_after(self->table, later, index)) {
            return REFUSE(self, line_of(self, later, "after"),
                          "`%s` waits for `%s`, which cannot be built once `%s` has passed; "
                          "change `after`, or add `optional = yes`",
                          needed->name, barrier->name, blocked->name);
        }
    }
    return barrier->is_optional ||
           REFUSE(self, line, "an objective with `blocks` does not count; add `optional = yes`");
}

static bool check_spawn(const table_reader *self, int index) {
    const table_objective *objectives = self->table->objectives;
    if (!objectives[index].spawn) {
        return true;
    }
    const char *spawn = objectives[index].spawn;
    return !(same_name(spawn, "Axis Base") || same_name(spawn, "Allied Base") ||
             FIND_AMONG(other, objectives, (size_t)index, same_name(other->spawn, spawn))) ||
           REFUSE(self, line_of(self, index, "spawn"),
                  "the map has a spawn point `%s` already; give this one another name", spawn);
}

static bool check_names_differ(const table_reader *self, int earlier, int later) {
    const table_objective *objectives = self->table->objectives;
    SCOPED_BY(string_list_free) string_list taken = {0};
    SCOPED_BY(string_list_free) string_list wanted = {0};
    list_names_of(self->table, earlier, &taken);
    list_names_of(self->table, later, &wanted);
    FOR_EACH (name, wanted) {
        if (FIND(other, taken, same_name(*other, *name))) {
            return REFUSE(self, objectives[later].line,
                          "`[%s]` and `[%s]` both need an entity called `%s`; rename one of them",
                          objectives[earlier].name, objectives[later].name, *name);
        }
    }
    return true;
}

enum { ANY_VERB = ~0, BUT_CAPTURE = ~(1 << TO_CAPTURE) };

/* A team's first objective that counts, among those whose verb has a bit in `verbs`; or NULL. */
static const table_objective *find_counting(const round_table *table, ets_team team, int verbs) {
    return FIND_AMONG(each, table->objectives, (size_t)table->count,
                      !each->is_optional && each->is_for[team] && (verbs & 1 << each->verb));
}

static bool check_can_be_played(const table_reader *self) {
    const round_table *table = self->table;
    if (table->count == 0) {
        return REFUSE(self, self->round->line,
                      "the round has no objective; add a section such as `[gate]`, with `verb = "
                      "destroy` and `team = allies`");
    }
    if (!find_counting(table, ETS_AXIS, ANY_VERB) && !find_counting(table, ETS_ALLIES, ANY_VERB)) {
        return REFUSE(self, line_of(self, 0, "optional"),
                      "every objective is optional, so no team can win by them; remove "
                      "`optional` from one");
    }
    ets_team defender = table->defender;
    if (defender == ETS_NO_TEAM) {
        ets_team idle = find_counting(table, ETS_AXIS, ANY_VERB) ? ETS_ALLIES : ETS_AXIS;
        return find_counting(table, idle, ANY_VERB) ||
               REFUSE(self, self->round->line,
                      "the %s could never win; add `defender = %s` under `[round]`, or give them "
                      "an objective that is not optional",
                      team_title(idle), team_word(idle));
    }
    ets_team attacker = ets_enemy_of(defender);
    if (!find_counting(table, attacker, ANY_VERB)) {
        return REFUSE(self, ini_find(self->round, "defender")->line,
                      "the %s attack, but could never win; give them an objective that is not "
                      "optional",
                      team_title(attacker));
    }
    const table_objective *held = find_counting(table, defender, ANY_VERB);
    if (held && !find_counting(table, defender, BUT_CAPTURE)) {
        return REFUSE(self, held->line,
                      "the %s hold `%s` at the start, so they would win at once; write `team = "
                      "%s`, and they can still take it back",
                      team_title(defender), held->name, team_word(attacker));
    }
    return true;
}

bool check_table(const table_reader *reader) {
    int count = reader->table->count;
    for (int i = 0; i < count; i++) {
        if (!check_after(reader, i) || !check_blocks(reader, i) || !check_spawn(reader, i)) {
            return false;
        }
    }
    for (int later = 1; later < count; later++) {
        for (int earlier = 0; earlier < later; earlier++) {
            if (!check_names_differ(reader, earlier, later)) {
                return false;
            }
        }
    }
    return check_can_be_played(reader);
}
