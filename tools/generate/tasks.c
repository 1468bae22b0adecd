#include "tools/generate/tasks.h"

#include "tools/base/blanks.h"
#include "tools/base/words.h"

task_list tasks_of(const round_table *table) {
    task_list all = {0};
    for (int index = 0; index < table->count; index++) {
        for (ets_team team = ETS_AXIS; team <= ETS_ALLIES; team++) {
            if (table->objectives[index].is_for[team]) {
                all.items[all.count++] = task_for(table, index, team);
            }
        }
    }
    return all;
}

ets_team owner_of(const task *self) {
    return self->of->verb == TO_DESTROY || self->of->verb == TO_SECURE ? enemy_of(self->team)
                                                                       : self->team;
}

unsigned waits_for(const task *self) {
    unsigned waits = self->of->is_for[self->team] ? self->of->after : 0;
    for (int index = 0; index < self->table->count; index++) {
        task other = task_for(self->table, index, self->team);
        waits &= ~((unsigned)is_held_at_start(&other) << index);
    }
    return waits;
}

unsigned needed_by(const round_table *table, ets_team team) {
    unsigned needed = 0;
    for (int index = 0; index < table->count; index++) {
        const table_objective *each = &table->objectives[index];
        if (each->is_for[team] && !each->is_optional) {
            needed |= 1U << index;
        }
    }
    return needed;
}

unsigned deciding_for(const round_table *table, ets_team team) {
    unsigned for_good = 0;
    unsigned awaited = 0;
    for (int index = 0; index < table->count; index++) {
        task each = task_for(table, index, team);
        for_good |= (unsigned)!can_be_lost(each.of) << index;
        awaited |= each.of->is_optional || is_held_at_start(&each) ? 0 : waits_for(&each);
    }
    return needed_by(table, team) & ~(is_dual(table) ? 0 : for_good & awaited);
}

bool decides(const task *self) {
    return deciding_for(self->table, self->team) >> self->index & 1;
}

bool wins_alone(const task *self) {
    return !is_dual(self->table) && deciding_for(self->table, self->team) == 1U << self->index;
}

int rank_of(const round_table *table, int index) {
    int rank = 1;
    for (int other = 0; other < table->count; other++) {
        int lighter_by = table->objectives[index].weight - table->objectives[other].weight;
        rank += !table->objectives[other].is_optional &&
                (lighter_by > 0 || (lighter_by == 0 && other > index));
    }
    return rank;
}

static int barriers_before(const round_table *table, int escort, ets_team escorts, int end) {
    int count = 0;
    for (int index = 0; index < end; index++) {
        const table_objective *each = &table->objectives[index];
        count +=
            each->verb == TO_BUILD && each->blocks == escort && each->is_for[enemy_of(escorts)];
    }
    return count;
}

int barriers_of(const task *self) {
    return barriers_before(self->table, self->index, self->team, self->table->count);
}

int legs_of(const task *self) {
    return barriers_of(self) + 2;
}

int leg_blocked_by(const task *barrier) {
    return 2 + barriers_before(barrier->table, barrier->of->blocks, enemy_of(barrier->team),
                               barrier->index);
}

bool is_open_to_one_first(const task *self) {
    task other = task_for(self->table, self->index, enemy_of(self->team));
    return self->of->verb == TO_CAPTURE && is_for_both(self->of) &&
           (waits_for(self) || waits_for(&other));
}

/* ---- Words ---------------------------------------------------------------------------------- */

static const char *possessive_of(ets_team team) {
    return team == ETS_AXIS ? "axis" : "allied";
}

const char *base_of(ets_team team) {
    return team == ETS_AXIS ? "Axis Base" : "Allied Base";
}

const char *summary_of(const round_table *table) {
    return table->summary                ? table->summary
           : is_dual(table)              ? "Both teams attack and both defend."
           : table->defender == ETS_AXIS ? "The Allies attack, and the Axis defend."
                                         : "The Axis attack, and the Allies defend.";
}

static bool add_word(void *user, const char *blank, text_buffer *text) {
    const task *self = user;
    ets_team enemy = enemy_of(self->team);
    const struct word_row {
        const char *blank, *text;
        int number;
    } words[] = {
        {"name", self->of->name},
        {"title", self->of->title},
        {"spawn", self->of->spawn},
        {"number", NULL, self->index + 1},
        {"bit", NULL, self->index},
        {"weight", NULL, self->of->weight},
        {"team", team_word(self->team)},
        {"Team", team_title(self->team)},
        {"teams", possessive_of(self->team)},
        {"t", NULL, self->team},
        {"enemy", team_word(enemy)},
        {"Enemy", team_title(enemy)},
        {"e", NULL, enemy},
    };
    const struct word_row *row = FIND_ROW(each, words, strcmp(blank, each->blank) == 0);
    bool has_two = is_for_both(self->of) && self->of->verb != TO_CAPTURE;
    if (row) {
        row->text ? text_add(text, row->text) : text_printf(text, "%d", row->number);
    } else if (strcmp(blank, "entity") == 0) {
        text_printf(text, "%s%s%s", has_two ? possessive_of(owner_of(self)) : "",
                    has_two ? "_" : "", self->of->name);
    } else if (strcmp(blank, "the") == 0) {
        const char *owners = owner_of(self) == ETS_AXIS ? "Axis " : "Allied ";
        text_printf(text, "the %s%s", has_two ? owners : "", self->of->title);
    } else {
        return false;
    }
    return true;
}

void fill(text_buffer *text, const task *self, const char *pattern, ...) {
    SCOPED text_buffer whole = {0};
    TEXT_ADD_FORMATTED(&whole, pattern);
    task about = *self;
    fill_blanks(text, whole.bytes ? whole.bytes : "", add_word, &about);
}

char *filled(const task *self, const char *pattern) {
    text_buffer text = {0};
    fill(&text, self, "%s", pattern);
    return text_take(&text);
}

char *text_for(const task *self) {
    static const char *const orders[][2] = {
        [TO_DESTROY] = {"Defend <the>.", "Blow up <the>."},
        [TO_SECURE] = {"Do not let the <Enemy> take <the>.", "Steal <the> and bring it home."},
        [TO_BUILD] = {"Do not let <the> stand.", "Build <the> and keep it standing."},
        [TO_CAPTURE] = {"Keep the <Enemy> from <the>.", "Take <the> and hold it."},
        [TO_ESCORT] = {"Stop <the>.", "Escort <the> to the end of its road."},
    };
    bool does_it = self->of->is_for[self->team];
    return does_it && self->of->text ? copy_text(self->of->text)
                                     : filled(self, orders[self->of->verb][does_it]);
}

void list_names_of(const round_table *table, int objective, string_list *names) {
    static const char *const suffixes[] = {
        [TO_DESTROY] = "toi",
        [TO_SECURE] = "goal",
        [TO_BUILD] = "toi",
        [TO_CAPTURE] = "spawn",
        [TO_ESCORT] = "vehicle escort repair repair_toi",
    };
    task_list all = tasks_of(table);
    FOR_EACH (each, all) {
        if (each->index != objective || !has_own_entity(each)) {
            continue;
        }
        SCOPED char *entity = filled(each, "<entity>");
        LIST_ADD(*names, copy_text(entity));
        LIST_ADD(*names, format_text("%s_effects", entity));
        for (const char *word = suffixes[each->of->verb]; *word; word += strspn(word, " ")) {
            int length = (int)strcspn(word, " ");
            LIST_ADD(*names, format_text("%s_%.*s", entity, length, word));
            word += length;
        }
        for (int leg = 1; each->of->verb == TO_ESCORT && leg <= legs_of(each); leg++) {
            LIST_ADD(*names, format_text("%s_road_%d", entity, leg));
        }
    }
    if (table->objectives[objective].is_command_post &&
        is_for_both(&table->objectives[objective])) {
        LIST_ADD(*names, copy_text(table->objectives[objective].name));
    }
}
