/* Reads a server's log as a stream: it lists the loads in it, and keeps the marks of only
 * those that are asked for. */
#ifndef TOOLS_IMPORT_SERVER_LOG_H
#define TOOLS_IMPORT_SERVER_LOG_H

#include "tools/import/logged_round.h"

enum { MAX_LISTED_LOADS = 20000 };

/* Zeroed, it asks for the last round. */
typedef struct {
    int round;       /* the one with this number */
    int line;        /* the load that has this line, even if it is warm-up */
    const char *map; /* a round on this map is preferred to any other */

    /* If there is this test, the first `most_kept` rounds that pass it are kept, and none is
     * chosen. */
    bool (*keeps)(const void *user, const load_summary *round);
    const void *user;
    size_t most_kept;
} round_choice;

typedef struct {
    LIST(load_summary) loads; /* the latest of them, if there are very many */
    int load_count, round_count, finished_count;
    bool has_chosen;
    logged_round chosen;
    LIST(logged_round) kept;
    int cut_line; /* the number of a last line that was cut off and is left out, or 0 */
} server_log;

/* Fails if the file cannot be read or is no log. Free the log either way. */
bool server_log_read(server_log *log, const char *path, round_choice choice,
                     diagnostic_list *errors);
/* Whether a server loads a map in this file. It reads little more than the first load, and nothing
 * of a pipe. */
bool is_server_log(const char *path);
void server_log_free(server_log *log);

#endif
