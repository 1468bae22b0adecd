/* The command line. A command is a row of commands.def and a file in tools/cli/commands/; an option
 * is a row of options.def. Parsing, help and hints all derive from those two tables. */
#ifndef TOOLS_CLI_CLI_H
#define TOOLS_CLI_CLI_H

#include "tools/output/results.h"

#include <limits.h>

typedef enum {
    STATUS_OK = 0,         /* all is well, warnings or not */
    STATUS_FAULT = 1,      /* the script is at fault */
    STATUS_UNUSABLE = 2,   /* the call or an input file is unusable */
    STATUS_INCOMPLETE = 3, /* a search was cut short with nothing found */
} exit_status;

typedef enum {
#define OPTION(id, ...) OPTION_##id,
#include "tools/cli/options.def"
#undef OPTION
    OPTION_COUNT
} option_id;

typedef enum { COMPLETE_NOTHING, COMPLETE_FILE, COMPLETE_WORDS } completion_kind;

typedef struct {
    const char *name;
    const char *value; /* what help calls its value; NULL if it takes none */
    completion_kind completion;
    const char *help;
} option_spec;

/* Sets of options, for the rows of commands.def. */
#define WITH(id) (UINT64_C(1) << OPTION_##id)
#define WITH_ROUND_SETUP                                                                    \
    (WITH(MAP) | WITH(NO_MAP) | WITH(MAP_NAME) | WITH(CONFIG) | WITH(SET) | WITH(DIALECT) | \
     WITH(HOME) | WITH(MOD) | WITH(WINDOWS) | WITH(ACTIONS) | WITH(RANDOM) | WITH(JSON))

/* Any other option takes one value. */
#define REPEATABLE_OPTIONS (WITH(CONFIG) | WITH(SET))

/* A command that takes one of these takes --force too. */
#define OUTPUT_OPTIONS \
    (WITH(REPORT) | WITH(JUNIT) | WITH(SAVE) | WITH(OUTPUT) | WITH(WRITE_BASELINE))

enum { ANY_NUMBER = INT_MAX };

typedef struct invocation invocation;

typedef struct {
    const char *name;
    const char *operands; /* as help shows them */
    int fewest, most;     /* operands */
    uint64_t options;
    const char *summary; /* one line */
    const char *details; /* a paragraph, which help wraps */
    const char *example; /* what follows "etscript " */
    exit_status (*run)(const invocation *call);
} command_spec;

typedef struct {
    option_id id;
    const char *value;
} given_option;

/* A parsed command line. Its strings are those of argv. */
struct invocation {
    const command_spec *command;
    char **operands; /* those after the command's name */
    int operand_count;
    LIST(given_option) options; /* in the order given */
    round_setup setup;          /* what they state about the round */
};

#define COMMAND(name, ...) exit_status command_##name(const invocation *call);
#include "tools/cli/commands.def"
#undef COMMAND

/* The tables. NULL past the last row. */
const option_spec *option_at(size_t id);
const command_spec *command_at(size_t index);
bool command_takes(const command_spec *command, option_id id);
/* The row with the name of `id` that the command takes, or else the first with that name.
 * `command` may be NULL. */
option_id option_meant(const command_spec *command, option_id id);

bool option_given(const invocation *call, option_id id);

/* Its value, or NULL. */
const char *option_text(const invocation *call, option_id id);

/* These leave `value` alone if the option is absent. If it is unusable they say so and fail. */
bool option_number(const invocation *call, option_id id, int64_t least, int64_t most,
                   int64_t *value);
bool option_time(const invocation *call, option_id id, int32_t *ms);

/* --threads, or else one for each processor. It fails likewise. */
bool option_threads(const invocation *call, int *count);

/* --max-seconds, --max-memory and --threads. */
bool option_search_limits(const invocation *call, search_limits *limits, int *threads);

/* Whether an operand is a script or a map's package, as far as its name tells. */
bool is_named_like_a_script(const char *operand);

/* Whether each option that names a file to write will do. If not, this has said why. */
bool outputs_are_usable(const invocation *call);

/* For --baseline and --write-baseline. `known` is NULL without them; close it either way. */
bool open_baseline(const invocation *call, baseline **known);
/* Returns `status`, which is that of the work, unless the file cannot be written. */
exit_status save_baseline(const invocation *call, baseline *known, exit_status status);

/* Fills in `call->setup`, and the form of the output. */
bool read_shared_options(invocation *call, sink_options *output);
/* Says that the call cannot be used, and returns STATUS_UNUSABLE. */
exit_status complain(const char *format, ...) PRINTF_LIKE(1, 2);

static inline exit_status worse_of(exit_status a, exit_status b) {
    return a > b ? a : b;
}

/* ---- What many commands begin with (open.c) ------------------------------------------------- */

/* Sorts SCRIPT [FILE] out. A FILE may stand alone if it has the `suffix`, or is `-` and starts as
 * an event log does. What is missing is NULL. */
bool read_script_and_file(const invocation *call, const char *suffix, const char *what,
                          const char **script, const char **file);
/* Loads `script`, with the command line's options put over `header`. Either may be NULL, but one
 * must name the script. The second also sends the warnings about its settings. */
bool load_quietly(loaded_map *loaded, const invocation *call, const char *script,
                  const round_setup *header);
bool load_and_warn(loaded_map *loaded, const invocation *call, const char *script,
                   const round_setup *header);

/* Empty when zeroed. */
typedef struct {
    loaded_map loaded; /* for the latest case */
    kept_files kept;
} case_loader;

/* As load_and_warn, for a log's case. Take each log's cases in order: only what differs from the
 * case before is loaded again. */
bool load_for_case(case_loader *self, const invocation *call, const char *script,
                   const event_log *log, size_t index);
void case_loader_free(case_loader *self);

/* Opens a driver and runs its round until `ms`, or only loads it for ETS_NONE. If the server stops
 * by then, it sends the fault. Close the driver either way. */
exit_status start_round(driver *round, const loaded_map *loaded, int32_t ms);

/* converse.c: feeds standard input to a server until either ends, and sends its output. */
void converse(bool (*feed)(void *server, const char *bytes, size_t length), void *server,
              text_buffer *output);

/* Help on one command, or on the program if `command` is NULL. */
void print_help(FILE *stream, const command_spec *command);

/* Parses the command line and runs the command. */
exit_status run_command_line(int argc, char **argv);

#endif
