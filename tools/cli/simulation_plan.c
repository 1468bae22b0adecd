/* Reads the bots' settings, each of which is one value or AXIS:ALLIES, and a sweep's values. */
#include "tools/cli/simulation_plan.h"

#include "tools/output/simulation_summary.h"

enum { DEFAULT_ROUNDS = 2000, DEFAULT_BOTS = 6, DEFAULT_SKILL = 5 };

static const struct team_setting {
    option_id option;
    size_t offset; /* in a line_up */
    int least, most;
    const char *const *words; /* for the values, or NULL if they are numbers */
    const char *takes;
} team_settings[] = {
    {OPTION_BOTS, offsetof(line_up, bots), 0, MAX_BOTS_A_TEAM, NULL, "a number from 0 to 31"},
    {OPTION_SKILL, offsetof(line_up, skill), 1, MAX_SKILL, NULL, "a number from 1 to 10"},
    {OPTION_TRAVEL, offsetof(line_up, travel), MIN_TRAVEL_S, MAX_TRAVEL_S, NULL,
     "a number of seconds from 2 to 600"},
    {OPTION_TEMPERAMENT, offsetof(line_up, temperament), 0, TEMPERAMENT_MIXED, temperament_words,
     "stubborn, roving, greedy or mixed"},
};

static const struct team_setting *team_setting_named(const char *name) {
    return FIND_ROW(row, team_settings, same_name(name, option_at(row->option)->name));
}

static bool read_one_team(const struct team_setting *setting, const char *text, int *value) {
    for (*value = setting->least; *value <= setting->most; ++*value) {
        char number[12];
        snprintf(number, sizeof number, "%d", *value);
        if (same_name(text, setting->words ? setting->words[*value] : number)) {
            return true;
        }
    }
    return false;
}

static bool read_team_setting(const struct team_setting *setting, const char *text,
                              line_up *teams) {
    int *values = (int *)((char *)teams + setting->offset);
    size_t length = strcspn(text, ":");
    SCOPED char *axis = copy_bytes(text, length);
    bool usable =
        read_one_team(setting, axis, &values[ETS_AXIS]) &&
        read_one_team(setting, text[length] ? text + length + 1 : axis, &values[ETS_ALLIES]);
    return usable || fail(sink_errors(), "--%s takes %s, or two of those as AXIS:ALLIES; not `%s`",
                          option_at(setting->option)->name, setting->takes, text);
}

static bool is_number(const char *text) {
    char *end = NULL;
    strtod(text, &end);
    return end > text && !*end;
}

static bool read_sweep(simulation_plan *plan, const char *text) {
    size_t length = strcspn(text, "=");
    plan->swept = copy_bytes(text, length);
    const struct team_setting *setting = team_setting_named(plan->swept);
    for (const char *at = text + length; *at; at += length + 1) {
        length = strcspn(at + 1, ",");
        LIST_ADD(plan->values, copy_bytes(at + 1, length));
    }
    bool usable = *plan->swept && plan->values.count > 0 && plan->values.count <= MAX_SWEEP_VALUES;
    for (size_t i = 0; usable && i < plan->values.count; i++) {
        line_up scratch;
        if (setting && !read_team_setting(setting, plan->values.items[i], &scratch)) {
            return false;
        }
        usable = setting || is_number(plan->values.items[i]);
    }
    return usable ||
           fail(
               sink_errors(),
               "--sweep takes a setting and up to %d numbers, such as timelimit=10,15,20; not `%s`",
               MAX_SWEEP_VALUES, text);
}

bool plan_read(simulation_plan *plan, const invocation *call) {
    *plan = (simulation_plan){.teams = {{DEFAULT_BOTS, DEFAULT_BOTS},
                                        {DEFAULT_SKILL, DEFAULT_SKILL},
                                        {USUAL_TRAVEL_S, USUAL_TRAVEL_S},
                                        {TEMPERAMENT_MIXED, TEMPERAMENT_MIXED}}};
    int64_t rounds = DEFAULT_ROUNDS;
    int64_t one_round = 0;
    bool usable = option_number(call, OPTION_ROUNDS, 1, MAX_ROUNDS, &rounds) &&
                  option_threads(call, &plan->threads) &&
                  option_number(call, OPTION_ROUND, 1, MAX_ROUNDS, &one_round);
    plan->rounds = (int)rounds;
    plan->one_round = (int)one_round;
    for (size_t i = 0; usable && i < COUNT_OF(team_settings); i++) {
        const char *text = option_text(call, team_settings[i].option);
        usable = !text || read_team_setting(&team_settings[i], text, &plan->teams);
    }
    const char *sweep = option_text(call, OPTION_SWEEP);
    if (usable && sweep && one_round) {
        return fail(sink_errors(),
                    "--round needs one value of the setting, so give that in place of --sweep");
    }
    return usable && (!sweep || read_sweep(plan, sweep));
}

void plan_free(simulation_plan *plan) {
    free(plan->swept);
    string_list_free(&plan->values);
}

/* A script overwrites `timelimit` itself, but yields to g_userTimeLimit. */
const char *plan_swept_cvar(const simulation_plan *plan) {
    if (same_name(plan->swept, "timelimit")) {
        return "g_userTimeLimit";
    }
    return team_setting_named(plan->swept) ? NULL : plan->swept;
}

void plan_apply_value(const simulation_plan *plan, size_t index, line_up *teams,
                      round_setup *setup) {
    const struct team_setting *setting = team_setting_named(plan->swept);
    if (setting) {
        read_team_setting(setting, plan->values.items[index], teams);
    } else {
        setup_add_cvar(setup, plan_swept_cvar(plan), plan->values.items[index]);
    }
}
