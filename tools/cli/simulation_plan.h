/* What the command line asks of `simulate`. */
#ifndef TOOLS_CLI_SIMULATION_PLAN_H
#define TOOLS_CLI_SIMULATION_PLAN_H

#include "tools/cli/cli.h"
#include "tools/simulate/bots.h"

enum { MAX_SWEEP_VALUES = 50 };

typedef struct {
    int rounds, threads;
    int one_round; /* the one to write as a log, or 0 */
    line_up teams;
    char *swept; /* a setting of the bots or a cvar, as the user named it; or NULL */
    string_list values;
} simulation_plan;

/* If an option is unusable it says so and fails. Free the plan either way. */
bool plan_read(simulation_plan *plan, const invocation *call);
void plan_free(simulation_plan *plan);

/* The cvar that is swept, or NULL. */
const char *plan_swept_cvar(const simulation_plan *plan);

/* Puts one of the sweep's values into the teams or the setup. */
void plan_apply_value(const simulation_plan *plan, size_t index, line_up *teams,
                      round_setup *setup);

#endif
