/* The files of a round that is made from a table. Each is a generated part, a stamp with that
 * part's checksum, and the mapper's own part, which is never changed. */
#ifndef TOOLS_GENERATE_ROUND_FOLDER_H
#define TOOLS_GENERATE_ROUND_FOLDER_H

#include "tools/files/file.h"
#include "tools/generate/table.h"

/* As NAME.map it would be taken for the script's map, and would be in the way of the real one. */
#define PREFAB_ENDING "_prefab.map"

typedef struct {
    const round_table *table;
    const char *table_path; /* or NULL if it is no file */
    const char *folder;
    const char *name;    /* of the map */
    bool is_new;         /* plan every file, without a look at what the folder has */
    bool replaces_edits; /* after making a backup */
} folder_order;

/* Empty when zeroed. */
typedef struct {
    file_change_list changes;
    /* The mapper's own handlers that have lines, and that the new script no longer calls. */
    string_list idle_handlers;
} folder_plan;

/* Says what must be written, and writes nothing. It fails if that would lose somebody's work. */
bool plan_round_folder(const folder_order *order, folder_plan *plan, diagnostic_list *errors);
void folder_plan_free(folder_plan *plan);

#endif
