/* An open file. As a rule it is a script: the editor's text, compiled and checked against its map.
 */
#ifndef TOOLS_EDITOR_DOCUMENT_H
#define TOOLS_EDITOR_DOCUMENT_H

#include "tools/editor/log_file.h"
#include "tools/formats/mod_file.h"
#include "tools/load/assets.h"
#include "tools/load/find_map.h"

/* What the command line states, for every document. */
typedef struct {
    round_setup setup;                /* the map and the cvars */
    mod_file mods[ETS_DIALECT_COUNT]; /* a document's folder may choose any */
} editor_options;

void editor_options_free(editor_options *options);

typedef struct {
    const editor_options *options;
    char *uri;
    char *path; /* NULL if it is no file */
    ets_compile_options language;
    json_int_t version;
    source source;
    bool stale;    /* the text or the map may have changed since the last document_check */
    log_file *log; /* of an event log or a rules file, which has none of the rest; or NULL */

    bool may_have_other_map; /* files have changed since it was looked for */
    char *map_path;          /* of the map or its package, or NULL */
    file_stamp map_stamp;
    map_file map;               /* empty unless it could be read */
    diagnostic_list map_errors; /* why it could not */
    map_assets assets;

    ets_script *script;     /* NULL if the text is past a limit */
    ets_findings *findings; /* NULL unless `status` is ETS_OK */
    ets_status status;
} document;

/* It has no text until the first source_change. `language_id` is the editor's, or NULL. */
document *document_new(const char *uri, const char *language_id, const editor_options *options);
void document_free(document *file);

/* Compiles and checks the text, after reading the map again if that has changed. */
void document_check(document *file, nearby_maps *workspace, kept_files *kept);

/* A new Location in the script. */
json_t *document_location(document *file, ets_span span);

/* A new Location of an entity's line, or NULL if the map is no text that an editor can show. */
json_t *document_map_location(const document *file, int line);

/* The map's name without its folder. Only for a document that has a map. */
const char *document_map_name(const document *file);

/* Editors name files by URI. Both results are to be freed with free(). */

/* NULL for anything but a `file:` URI, such as that of a text that was never saved. */
char *path_of_uri(const char *uri);

/* `path` is absolute. */
char *uri_of_path(const char *path);

#endif
