/* What a command works on: a compiled script, its map if it has one, and the settings of a round,
 * put together as a VM's configuration. */
#ifndef TOOLS_REPLAY_SUBJECT_H
#define TOOLS_REPLAY_SUBJECT_H

#include "etscript_analysis.h"
#include "tools/cli/cli.h"
#include "tools/replay/event_log.h"
#include "tools/replay/setup.h"
#include "tools/server/game_server.h"

typedef struct {
    /* Ready for ets_vm_new. Copy it to add callbacks, or to put in other cvars. */
    ets_vm_config config;
    ets_script *script;
    round_setup setup; /* the header and the command line, merged */
    char *name;        /* the map's, such as "oasis" */
    char *script_file; /* how messages name the script, which may lie inside a .pk3 */
    char *map_file;    /* likewise; NULL without a map */
    bool map_found;    /* nobody named the map: it lay beside the script */
    char *objective_texts[2][ETS_OBJECTIVE_COUNT]; /* by team, or NULL; [0] is objective 1 */
    cvar_history history;  /* what the configs and the setup set, and where */
    cvar_pairs cvars;      /* those of them that bear on the round */
    problem_list problems; /* with the settings; subject_open prints them */
    struct subject_files *files;
} subject;

/* Opens `script`, a .script, a .pk3 or a server's folder, with the command line's options put over
 * `header`. Either may be NULL, but one must name the script. A script with errors opens: they stop
 * its VM.
 * On failure it has said why, and there is nothing to close. */
bool subject_open(subject *opened, const invocation *call, const char *script,
                  const round_setup *header);

/* Makes `opened` the subject of a log's case. Start with it zeroed, and take the cases in order: it
 * is opened again only for a case that needs that. */
bool subject_open_for_case(subject *opened, const invocation *call, const char *script,
                           const event_log *log, size_t index);

/* subject_open from a setup alone, which it copies. It prints nothing, and fails as in file.h. */
bool subject_load(subject *opened, const round_setup *setup, char **error);

/* Likewise for the map `setup->map_name` of a server that is open, with that server's configs. */
bool subject_load_on(subject *opened, const game_server *server, const round_setup *setup,
                     char **error);

/* Whether a path that is given for a script is that of a server's folder. */
bool names_server(const char *path);

/* It may be zeroed, or closed already. */
void subject_close(subject *opened);

/* Says which script and map are in use: a line of text, or a `subject` record. */
void subject_print(const subject *opened, bool json);

/* Says why ets_vm_new failed, and returns STATUS_UNUSABLE. */
exit_status subject_complain(const subject *opened, ets_status status);

/* Makes a VM from the subject's configuration and starts it. Unless it returns STATUS_OK, it has
 * said why (for a script that does not load, with its diagnostics) and `*vm` is NULL. */
exit_status subject_start(const subject *opened, bool json, ets_vm **vm);

/* print_fault, for a VM of this subject. */
void subject_print_fault(const subject *opened, bool json, const ets_vm *vm);

/* Says which classes a started VM has guessed for want of a map, if any: as text, or as `guess`
 * records. */
void subject_print_guesses(const ets_vm *vm, bool json);

#endif
