/* A map's entities, from entity text (.ent), a compiled map (.bsp) or Radiant's source (.map).
 * After a failure the map_file is empty. */
#ifndef TOOLS_FORMATS_MAP_FILE_H
#define TOOLS_FORMATS_MAP_FILE_H

#include "etscript_analysis.h"
#include "tools/files/reader.h"

#define MAX_ENTITY_TEXT_BYTES MEGABYTES(16)
#define MAX_RADIANT_MAP_BYTES MEGABYTES(256)

/* The kinds of map file, the best first. */
extern const char *const map_extensions[4];

/* Empty when zeroed. It may be moved, but then `&file.map` changes. */
typedef struct {
    ets_map map;
    char *name; /* what the entities' lines are lines of, such as "supply.pk3:maps/supply.bsp" */

    /* The rest is the memory behind `map`. */
    LIST(ets_map_entity) entities;
    LIST(ets_pair) pairs;
    string_list text_blocks;
    size_t last_block_used;
} map_file;

/* Goes by the extension; an unknown one, or "-", is entity text. */
bool map_file_read(const found_file *source, map_file *file, diagnostic_list *errors);
void map_file_free(map_file *file);

/* Whether a path ends in .ent, .bsp, .map or .pk3. */
bool is_map_path(const char *path);

/* Whether a path is that of a map's script: the game's animations have .script files too. */
bool is_map_script(const char *path);

/* The name, to be freed, of the map that a script is for: "oasis" for "maps/oasis_lms.script". */
char *map_name_of_script(const char *script_path);

/* The path, to be freed, of the map file of a script's own name beside it; or NULL. */
char *map_file_beside(const char *script_path);

/* The readers behind map_file_read. `name` is for messages. */
bool map_file_from_entity_text(const char *name, const char *bytes, size_t length, map_file *file,
                               diagnostic_list *errors);
bool map_file_from_radiant(const char *name, const char *bytes, size_t length, map_file *file,
                           diagnostic_list *errors);
bool map_file_from_bsp(const found_file *source, map_file *file, diagnostic_list *errors);

#endif
