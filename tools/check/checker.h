/* Checks scripts, packages, configs and folders, and hands over what it finds as it goes. targets.c
 * finds the scripts, config_audit.c reads configs, and server_audit.c goes through a server. */
#ifndef TOOLS_CHECK_CHECKER_H
#define TOOLS_CHECK_CHECKER_H

#include "tools/load/assets.h"
#include "tools/load/baseline.h"

typedef struct {
    int files, files_with_map, files_with_errors, unusable, silenced, known;
    int counts[3]; /* by severity; repeats count once */
} check_totals;

/* Fill in any of the fields before `totals` in a zeroed one. */
typedef struct {
    const round_setup *options; /* without a script */
    bool without_notes;
    void *user;
    /* A file begins. `script` is NULL unless it is one. */
    void (*on_file)(void *user, const loaded_map *script);
    /* One diagnostic, and after it any repeats that have the same cause. */
    void (*on_diagnostics)(void *user, const diagnostic *group, size_t count);
    /* All that a script draws, before any of it is left out. */
    void (*on_findings)(void *user, const loaded_map *script, const ets_findings *findings);
    baseline *known;

    check_totals totals;
    diagnostic_list found; /* and yet to be handed over */
    diagnostic_list told;  /* several scripts may share a config */
    bool file_has_error, has_told_of_time_bonus;
    string_pool checked;
    string_pool named_folders; /* that have been looked for, each with the line that names it */
    map_assets assets;         /* of the last script */
    kept_files kept;
} checker;

void check_path(checker *self, const char *path);
void checker_free(checker *self);

/* ---- For the files of this folder ----------------------------------------------------------- */

void begin_file(checker *self, const char *file, const loaded_map *script);
/* Hands over those in `found` that have not been told yet. */
void hand_over(checker *self);
/* `server` has its other files, or is NULL. Of a map without a script, only the rest is checked. */
void check_loaded(checker *self, const loaded_map *loaded, file_source *server);
void check_script(checker *self, round_setup *setup, nearby_maps *nearby);
/* A script or a package. `nearby` may be NULL. */
void check_file(checker *self, const round_setup *options, const char *path, nearby_maps *nearby);
void check_server(checker *output, const char *path);

/* Reports what the game cannot unpack. False if a script or a map is among that. */
bool audit_package(checker *self, const pk3_file *package);
/* Checks one of the server's configs. */
void audit_config(checker *output, const game_server *server, const config_source *source);
/* Checks a file that is given alone, on the server that it lies in. With `may_be_other`, a .cfg
 * that sets nothing, such as a player's key bindings, is passed over. */
void check_config(checker *output, const char *path, bool may_be_other);

#endif
