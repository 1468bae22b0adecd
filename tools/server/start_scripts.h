/* What the shell scripts and batch files in a server's folder put on its command line. They are
 * only searched for words that start with `+`, and never run. */
#ifndef TOOLS_SERVER_START_SCRIPTS_H
#define TOOLS_SERVER_START_SCRIPTS_H

#include "tools/files/file.h"

/* Each is NULL if no script has it, or if they do not agree. */
typedef struct {
    char *home, *home_named_in; /* fs_homepath, which need not exist here; and the script's path */
    char *mod;                  /* fs_game */
    char *config;               /* that the first +exec names */
    char *before, *after;       /* the other commands that may bear on a round, around that one */
    char *commands_named_in;
    bool has_unknown_commands; /* they differ from script to script, or have a shell's variables */
} start_options;

start_options read_start_scripts(const char *folder);
void start_options_free(start_options *self);

#endif
