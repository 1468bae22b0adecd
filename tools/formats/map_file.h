/* A map's entities, from entity text (.ent), a compiled map (.bsp) or Radiant's source (.map).
 * After a failure the map_file is empty. */
#ifndef TOOLS_FORMATS_MAP_FILE_H
#define TOOLS_FORMATS_MAP_FILE_H

#include "tools/files/source.h"

#define MAX_ENTITY_TEXT_BYTES MEGABYTES(16)
#define MAX_RADIANT_MAP_BYTES MEGABYTES(256)

/* The kinds of map file, the best first. */
extern const char *const map_extensions[4];

typedef struct {
    double at[3];
} brush_point;

/* Reads "X Y Z". As in the game, a number that is not there is 0. `text` may be NULL. */
brush_point point_in_text(const char *text);
/* False for a point that a damaged file gives: absurdly far away, or not a number. */
bool is_in_range(brush_point point);

/* Empty when zeroed. */
typedef struct {
    bool has_points;
    brush_point low, high;
} brush_box;

typedef LIST(brush_box) box_list;

/* Empty when zeroed. It may be moved, but then `&file.map` changes. */
typedef struct {
    ets_map map;
    char *name; /* what the entities' lines are lines of, such as "supply.pk3:maps/supply.bsp" */
    box_list models; /* by number; none if only entity text has been read */

    /* The rest is the memory behind `map`. */
    LIST(ets_map_entity) entities;
    LIST(ets_pair) pairs;
    string_list text_blocks;
    size_t last_block_used;
} map_file;

/* Goes by the extension; an unknown one, or "-", is entity text. */
bool map_file_read(const found_file *source, map_file *file, diagnostic_list *errors);
void map_file_free(map_file *file);

/* How far a door or a button slides depends on the size of its brush. Entity text alone has no
 * sizes, unless it gives them as `_mins` and `_maxs`. */
bool slides_by_its_size(const char *classname);
/* The first entity that needs a size and lacks it, or NULL. With `if_wired`, only one with a
 * target. */
const ets_map_entity *map_file_without_size(const map_file *file, bool if_wired);
/* The box of a model such as "*12", or NULL. `model` may be NULL. */
const brush_box *box_of_model(const char *model, const box_list *boxes);
/* Takes `boxes` over as its models, and gives each such entity the size of its own. */
void map_file_set_sizes(map_file *file, box_list *boxes);
/* The same from a compiled map, as the game does for entity text that lies beside one. */
bool map_file_take_sizes(map_file *file, const found_file *bsp, diagnostic_list *errors);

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

/* Which files the game loads for a map, from a package or a server's search path alike. */

/* The script in the folder of overrides, if that is not "" and the file is not empty. */
bool find_override(file_source *files, const char *overrides, const char *map,
                   bool last_man_standing, found_file *found);
/* That, or else the map's own script. */
bool find_script(file_source *files, const char *overrides, const char *map, bool last_man_standing,
                 found_file *found);
/* The map's .bsp; or in ET: Legacy its .ent, if that is not empty. */
bool find_entities(file_source *files, const char *map, ets_dialect dialect, found_file *found);

/* Adds the names of a package's maps, in order: those with a maps/NAME.bsp or, if there is none,
 * those with a script or entity text. */
void pk3_list_maps(const pk3_file *pk3, string_list *names);
/* The name, to be freed, of the map to use: `preferred` (which may be NULL) if the package has it,
 * or else its only map. Otherwise NULL, with an error that lists the maps. */
char *pk3_choose_map(const pk3_file *pk3, const char *preferred, diagnostic_list *errors);

/* What a map's .objdata file tells players about each objective. Only menus show it, so whatever
 * makes no sense in the file is passed over. */

/* Indexed by team. Each text is one line, or NULL. Empty when zeroed. */
typedef struct {
    char *objectives[2][ETS_OBJECTIVE_COUNT]; /* [0] is objective 1 */
    bool is_flawed;                           /* problems with it have been listed */
} objective_texts;

/* What the file has takes the place of what `texts` had. */
bool objective_texts_read(const found_file *file, objective_texts *texts, diagnostic_list *errors);
/* The same, and it adds what the game skips to `problems`. */
bool objective_texts_check(const found_file *found, objective_texts *texts,
                           diagnostic_list *problems, diagnostic_list *errors);
void objective_texts_free(objective_texts *texts);

#endif
