/* The maps of a server, or the scripts in any other folder, for a command that does them all. */
#ifndef TOOLS_LOAD_FOLDER_MAPS_H
#define TOOLS_LOAD_FOLDER_MAPS_H

#include "tools/load/loaded_map.h"

typedef struct {
    round_setup setup;
    bool is_last_man_standing; /* a map's second script */
} folder_map;

/* It must not move. */
typedef struct {
    LIST(folder_map) maps;
    surroundings around; /* to load each with, one at a time */
    game_server server;
    nearby_maps nearby;
    kept_files kept;
} folder_maps;

/* Lists what it can, and adds why there is no more. Close it in any case. */
void folder_maps_open(folder_maps *self, const char *folder, const round_setup *options,
                      diagnostic_list *errors);
void folder_maps_close(folder_maps *self);

#endif
