/* What a job keeps from one load to the next: packages, servers and entities. To open or unpack
 * these takes far longer than all the rest of a load. The files must not change meanwhile. */
#ifndef TOOLS_LOAD_KEPT_FILES_H
#define TOOLS_LOAD_KEPT_FILES_H

#include "tools/load/setup.h"

enum { MAX_KEPT_THINGS = 24 };

typedef struct {
    char *key;
    void *thing;
    void (*release)(void *thing);
} kept_thing;

/* Empty when zeroed. Where a function takes NULL for one, it keeps nothing. */
typedef struct {
    kept_thing items[MAX_KEPT_THINGS]; /* the last used comes first */
    size_t count;
} kept_files;

/* NULL if there is none. */
void *kept_find(kept_files *kept, const char *key);
/* Takes `thing` over, and may release the one that has been unused longest. `kept` is not NULL. */
void kept_add(kept_files *kept, const char *key, void *thing, void (*release)(void *thing));
/* It may be used again. */
void kept_files_free(kept_files *kept);

/* A source with just one package, to be closed; or NULL. */
file_source *open_package(kept_files *kept, const char *path, diagnostic_list *errors);
/* As server_open. */
file_source *open_server_files(kept_files *kept, const char *path, const server_options *options,
                               diagnostic_list *errors);
/* Opens the server in the folder `path`, as game_server_open does. The setup must outlive it. */
bool open_server(kept_files *kept, const round_setup *setup, const char *path, game_server *server,
                 diagnostic_list *errors);
/* The server that is the setup's script, or NULL. It belongs to `kept`, which must not be NULL, and
 * lasts for one load. */
game_server *kept_server(kept_files *kept, const round_setup *setup, diagnostic_list *errors);

#endif
