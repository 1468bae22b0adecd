/* What the shell scripts and batch files in a server's folder put on its command line. They are
 * only searched for `+set` and `+exec`, and never run. */
#ifndef TOOLS_SERVER_START_SCRIPTS_H
#define TOOLS_SERVER_START_SCRIPTS_H

#include "tools/files/file.h"

/* Each is NULL if no script has it, or if they do not agree. */
typedef struct {
    char *home, *home_named_in; /* fs_homepath, which need not exist here; and the script's path */
    char *mod;                  /* fs_game */
    char *config;               /* that +exec names */
} start_options;

start_options read_start_scripts(const char *folder);
void start_options_free(start_options *self);

#endif
