/* What a command works on: a compiled script, its map if it has one, and the settings of a round,
 * put together as a VM's configuration. */
#ifndef TOOLS_LOAD_LOADED_MAP_H
#define TOOLS_LOAD_LOADED_MAP_H

#include "tools/load/find_map.h"

typedef struct {
    /* For another seed, change this in a copy of the whole, which is not freed. */
    ets_vm_config config;
    ets_script *script;
    const ets_tree *tree;
    round_setup setup; /* the header and the command line, merged */
    char *name;        /* the map's, such as "oasis" */
    char *script_file; /* how messages name the script, which may lie inside a .pk3 */
    char *map_file;    /* likewise; NULL without a map */
    char *script_origin, *map_origin; /* those files on disk, or their packages; or NULL */
    bool map_found;                   /* nobody named the map: it lay beside the script */
    bool dialect_is_implied;          /* by the name of a folder */
    int sizeless_line; /* in the map: of the first door or button that has a target but no size */
    char *objective_texts[2][ETS_OBJECTIVE_COUNT]; /* by team, or NULL; [0] is objective 1 */
    cvar_history history;     /* what the configs and the setup set for the round, and where */
    cvar_pairs cvars;         /* the values in force */
    diagnostic_list problems; /* with the settings */
    struct loaded_files *files;
} loaded_map;

/* What is around a script. Each may be NULL. */
typedef struct {
    const game_server
        *server; /* if it is open already; the setup's `map_name` is then one of its */
    nearby_maps *nearby;
    kept_files *kept;
    loaded_map *former; /* about to be freed: its script and entities are used again if they fit */
} surroundings;

/* Loads the setup's script: a .script, a .pk3 or a server's folder. A script with errors loads:
 * they stop its VM. After a failure there is nothing to close. */
bool load_map(loaded_map *loaded, const round_setup *setup, surroundings around,
              diagnostic_list *errors);
/* It may be zeroed, or closed already. */
void loaded_map_free(loaded_map *loaded);
/* A copy, which is not freed, in which `more` cvars outrank its own. `all` gets the whole list, and
 * must outlive it like `more`. */
loaded_map with_cvars(const loaded_map *loaded, const round_setup *more, cvar_pairs *all);

/* Whether a path that is given for a script is that of a server's folder. */
bool names_server(const char *path);

/* Calls `visit` with the options put over each script in a .script or a package. Returns how many
 * there are, or ETS_NONE for a package that cannot be read. */
typedef void script_visitor(void *user, round_setup *setup, bool last_man_standing);
int visit_scripts(const char *path, const round_setup *options, script_visitor *visit, void *user,
                  diagnostic_list *errors);

/* What its script was compiled with. */
ets_compile_options language_of(const loaded_map *loaded);
/* As in its map_file. */
const box_list *models_of(const loaded_map *loaded);
/* The flow graph, which the first call makes from `vm`; NULL if that is too large. */
ets_flow *flow_of(const loaded_map *loaded, const ets_vm *vm);
/* What went wrong, for a status from ets_compile, and for any other. */
const char *explain_compile_status(ets_status status);
const char *explain_status(ets_status status);
/* Whether the library's status is ETS_OK. If not, it adds what went wrong. */
bool is_ok(ets_status status, const loaded_map *loaded, diagnostic_list *errors);
diagnostic locate_finding(const loaded_map *loaded, const ets_finding *found);
/* Why a VM has stopped. It lives as long as the fault. */
diagnostic locate_fault(const loaded_map *loaded, const ets_fault *fault);
/* Whether a fault is the game's refusal to read the script, and a diagnostic one of its reasons. */
bool is_load_error(const ets_fault *fault);
bool is_met_at_load(const ets_diagnostic *found);

#endif
