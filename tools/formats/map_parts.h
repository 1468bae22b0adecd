/* Which files the game loads for a map, from a package or a server's search path alike. */
#ifndef TOOLS_FORMATS_MAP_PARTS_H
#define TOOLS_FORMATS_MAP_PARTS_H

#include "tools/files/source.h"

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

#endif
