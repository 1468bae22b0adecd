/* The tables of options and commands, as data. */
#include "tools/cli/cli.h"

_Static_assert(OPTION_COUNT <= 64, "a command's options are the bits of a uint64_t");

static const option_spec options[] = {
#define OPTION(id, ...) {__VA_ARGS__},
#include "tools/cli/options.def"
#undef OPTION
};

static const command_spec commands[] = {
#define COMMAND(name, ...) {#name, __VA_ARGS__, command_##name},
#include "tools/cli/commands.def"
#undef COMMAND
};

const option_spec *option_at(size_t id) {
    return id < COUNT_OF(options) ? &options[id] : NULL;
}

const command_spec *command_at(size_t index) {
    return index < COUNT_OF(commands) ? &commands[index] : NULL;
}

bool command_takes(const command_spec *command, option_id id) {
    return id == OPTION_HELP || (id == OPTION_FORCE && (command->options & OUTPUT_OPTIONS)) ||
           ((command->options >> id) & 1);
}

static bool is_named(const option_spec *option, const char *name) {
    return *option->name == *name && strcmp(option->name, name) == 0;
}

option_id option_meant(const command_spec *command, option_id id) {
    const char *name = options[id].name;
    const option_spec *taken = NULL;
    if (command) {
        taken = FIND_ROW(row, options,
                         command_takes(command, (option_id)(row - options)) && is_named(row, name));
    }
    return (option_id)((taken ? taken : FIND_ROW(row, options, is_named(row, name))) - options);
}
