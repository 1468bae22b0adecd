/* Finds the map that belongs to a script. Every command and the editor go by this one rule. */
#ifndef TOOLS_LOAD_FIND_MAP_H
#define TOOLS_LOAD_FIND_MAP_H

#include "tools/formats/map_file.h"
#include "tools/load/kept_files.h"

/* The maps anywhere in a folder, which are listed when one is first looked for. Fill in the first
 * two fields of a zeroed one. */
typedef struct {
    const char *folder; /* or NULL */
    size_t max_names;   /* of files and folders to look at */
    bool is_listed;
    string_pool names;
    LIST(string_list) paths; /* for each name */
} nearby_maps;

/* Forgets the list; it may be used again. */
void nearby_maps_free(nearby_maps *nearby);
bool has_nearby_maps(nearby_maps *nearby, ets_dialect dialect);

/* Empty when zeroed. */
typedef struct {
    found_file file;    /* without a `label` if there is no map */
    bool is_beside;     /* the script, and nobody named it */
    file_source *files; /* the package or server that has it, or NULL */
    char *name;         /* of the map there */
    char *path;
} found_map;

/* The first of these that there is for the map `name`:
 *   1. the file that the setup names, or none if it says so;
 *   2. the file of that name beside the script;
 *   3. for a script in maps/ or a folder of overrides, what the server around it would load;
 *   4. the nearest of that name in `nearby`, which may be NULL.
 * It fails only on a package that is broken or lacks the map. Free `found` either way. */
bool find_map_of_script(found_map *found, const round_setup *setup, const char *name,
                        nearby_maps *nearby, kept_files *kept, diagnostic_list *errors);
void found_map_free(found_map *found);

/* As map_name_of_script, and also without the ending of a game type that the dialect adds. */
char *map_name_in(ets_dialect dialect, const char *script_path);

/* Entity text has its brushes in the compiled map `name` of `source`, or beside it if `source` is
 * NULL. Failing that, `sizeless_line` is of the first door or button that has a target but no size.
 */
bool read_entities(const found_file *file, file_source *source, const char *name, map_file *map,
                   int *sizeless_line, diagnostic_list *errors);

/* The name, to be freed, of a package's map: the one that the setup asks for, which must be there;
 * or else `preferred`, which may be NULL, or its only one. */
char *choose_packed_map(const pk3_file *package, const round_setup *setup, const char *preferred,
                        diagnostic_list *errors);

#endif
