/* The files that ship with a script: its objective texts, its entry in the menus, and its sounds.
 */
#ifndef TOOLS_LOAD_ASSETS_H
#define TOOLS_LOAD_ASSETS_H

#include "tools/files/source.h"
#include "tools/formats/asset_files.h"

/* The files that a map may have, each with a folder and an ending. */
typedef enum {
    ASSET_TEXTS,
    ASSET_ARENA,
    ASSET_SOUNDS,
    ASSET_SPEAKERS,
    ASSET_KIND_COUNT
} asset_kind;

/* The file of a kind, where a folder has just one. */
typedef struct {
    bool was_sought;
    found_file file; /* without a `label` if there are none, or several */
} lone_file;

/* Empty when zeroed. It may be read again and again, and keeps its packages open meanwhile. */
typedef struct {
    ets_assets known;
    diagnostic_list problems; /* with those files themselves */

    char *homes[2]; /* the folder or package of the script, and of the map */
    file_source *files;
    bool is_on_server;
    lone_file lone[ASSET_KIND_COUNT]; /* in `files`, which may serve thousands of maps */
    int map_count; /* likewise; 0 until they are counted, and ETS_NONE for none */
    map_sounds sounds;
    string_list folders; /* that have been listed */
    LIST(const char *) sound_files;
} map_assets;

typedef struct {
    const char *name;                   /* of the map */
    const char *script_path, *map_path; /* on disk, or their packages; either may be NULL */
    bool is_last_man_standing;
    file_source *server; /* if not NULL, the files are looked for there */
    const ets_map *map;  /* or NULL */
    const char *map_file;
} asset_origin;

void assets_read(map_assets *self, asset_origin origin, const ets_tree *script);
void assets_free(map_assets *self);

#endif
