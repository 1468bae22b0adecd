/* Which handlers some rounds have started, script by script. */
#ifndef TOOLS_DRIVER_COVERAGE_H
#define TOOLS_DRIVER_COVERAGE_H

#include "tools/base/string_pool.h"
#include "tools/load/loaded_map.h"

/* The arrays are by handler. */
typedef struct {
    char *file;
    string_list names;
    int *lines;
    bool *reached;
} covered_script;

/* Empty when zeroed. */
typedef struct {
    covered_script *items;
    size_t count, capacity;
    string_pool keys; /* in step with the items */
} coverage;

/* The flags of a script's handlers, to set or to give to driver_open. */
bool *coverage_flags(coverage *self, const loaded_map *loaded);
void coverage_free(coverage *self);

#endif
