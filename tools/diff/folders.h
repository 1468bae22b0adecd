/* The maps of two folders, in pairs. */
#ifndef TOOLS_DIFF_FOLDERS_H
#define TOOLS_DIFF_FOLDERS_H

#include "tools/diff/versions.h"
#include "tools/load/folder_maps.h"

typedef struct {
    char *name;
    const round_setup *setups[SIDES]; /* one may be NULL */
} map_pair;

/* It must not move. */
typedef struct {
    folder_maps of[SIDES];
    LIST(map_pair) pairs;
} folder_pair;

/* Maps pair by their path in the folder, and the rest by their name. Close it in any case. */
void folder_pair_open(folder_pair *self, char *const folders[SIDES], const round_setup *options,
                      diagnostic_list *errors);
void folder_pair_close(folder_pair *self);

#endif
