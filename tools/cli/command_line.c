/* Parses the command line, in which options may stand anywhere, and runs the command. */
#include "etscript_analysis.h"
#include "tools/base/threads.h"
#include "tools/cli/cli.h"

#include <getopt.h>

/* What getopt_long returns for an operand, and for the first row of the table. */
enum { OPERAND = 1, FIRST_OPTION = 256 };

static const command_spec *find_command(const char *name) {
    for (size_t i = 0; command_at(i); i++) {
        if (same_name(name, command_at(i)->name)) {
            return command_at(i);
        }
    }
    return NULL;
}

static exit_status reject_command(const char *word) {
    if (is_named_like_a_script(word)) {
        return complain("a command comes first, as in `etscript check %s` or `etscript run %s`",
                        word, word);
    }
    ets_nearest nearest = {.word = word};
    for (size_t i = 0; command_at(i); i++) {
        ets_nearest_offer(&nearest, command_at(i)->name);
    }
    if (nearest.best) {
        return complain("there is no command `%s`; did you mean `%s`?", word, nearest.best);
    }
    return complain("there is no command `%s`; `etscript --help` lists them", word);
}

static void reject_option(const char *argument) {
    const char *start = argument + strspn(argument, "-");
    SCOPED char *word = copy_bytes(start, strcspn(start, "="));
    ets_nearest nearest = {.word = word};
    const char *exact = NULL;
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        ets_nearest_offer(&nearest, option_at(id)->name);
        exact = same_name(word, option_at(id)->name) ? option_at(id)->name : exact;
    }
    if (exact || nearest.best) {
        complain("there is no option `%s`; did you mean `--%s`?", argument,
                 exact ? exact : nearest.best);
    } else {
        complain("there is no option `%s`; `etscript COMMAND --help` lists them", argument);
    }
}

/* Sorts the arguments into options and operands; the command's name is still among the latter. */
static bool read_arguments(int argc, char **argv, invocation *call) {
    struct option table[OPTION_COUNT + 1] = {0};
    for (int id = 0; id < OPTION_COUNT; id++) {
        const option_spec *option = option_at(id);
        /* Rows of one name are one option until the command is known. */
        table[id] = (struct option){option->name, option->value ? required_argument : no_argument,
                                    NULL, FIRST_OPTION + (int)option_meant(NULL, id)};
    }
    opterr = 0;
    for (;;) {
        const char *argument = argv[optind];
        int found = getopt_long(argc, argv, "-:h", table, NULL);
        if (found == -1) {
            break;
        }
        if (found == OPERAND) {
            call->operands[call->operand_count++] = optarg;
        } else if (found == 'h' || found >= FIRST_OPTION) {
            option_id id = found == 'h' ? OPTION_HELP : (option_id)(found - FIRST_OPTION);
            LIST_ADD(call->options, (given_option){id, optarg});
        } else if (optopt >= FIRST_OPTION) {
            const command_spec *command = find_command(call->operands[0]);
            const option_spec *option = option_at(option_meant(command, optopt - FIRST_OPTION));
            return fail(sink_errors(), "--%s takes %s", option->name,
                        option->value ? option->value : "no value");
        } else {
            reject_option(argument);
            return false;
        }
    }
    while (optind < argc) {
        call->operands[call->operand_count++] = argv[optind++];
    }
    return true;
}

static exit_status refuse_surplus(const command_spec *command, const char *operand) {
    static const struct {
        const char *suffix;
        option_id option;
    } homes[] = {
        {".script", OPTION_SCRIPT}, {".pk3", OPTION_SCRIPT}, {".pk3", OPTION_MAP},
        {".bsp", OPTION_MAP},       {".ent", OPTION_MAP},    {".map", OPTION_MAP},
        {".config", OPTION_CONFIG}, {".cfg", OPTION_CONFIG},
    };
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        if (has_suffix(operand, homes[i].suffix) && command_takes(command, homes[i].option)) {
            return complain("`%s` needs --%s before it", operand, option_at(homes[i].option)->name);
        }
    }
    return complain("`%s` is one argument too many for `etscript %s%s%s`; put quotes around a path "
                    "that has spaces",
                    operand, command->name, *command->operands ? " " : "", command->operands);
}

static exit_status run_command(invocation *call) {
    const command_spec *command = call->command;
    FOR_EACH (each, call->options) {
        each->id = option_meant(command, each->id);
    }
    FOR_EACH (each, call->options) {
        option_id id = each->id;
        if (!command_takes(command, id)) {
            return complain("`%s` has no option --%s; `etscript %s --help` lists those it has",
                            command->name, option_at(id)->name, command->name);
        }
        const char *last = option_text(call, id);
        if (last && strcmp(each->value, last) != 0 && !(REPEATABLE_OPTIONS >> id & 1)) {
            return complain("--%s is given twice, with `%s` and with `%s`; remove one",
                            option_at(id)->name, each->value, last);
        }
    }
    if (call->operand_count < command->fewest) {
        return complain("`%s` takes %s, as in `etscript %s`", command->name, command->operands,
                        command->example);
    }
    if (call->operand_count > command->most) {
        return refuse_surplus(command, call->operands[command->most]);
    }
    sink_options output = {0};
    exit_status status = STATUS_UNUSABLE;
    if (read_shared_options(call, &output)) {
        sink_open(output);
        listen_to_progress(is_terminal(stderr) ? show_progress : NULL);
        status = outputs_are_usable(call) ? command->run(call) : STATUS_UNUSABLE;
    }
    setup_free(&call->setup);
    return status;
}

static const char *take_operand(invocation *call) {
    call->operand_count--;
    return *call->operands++;
}

static exit_status dispatch(invocation call) {
    if (option_given(&call, OPTION_VERSION)) {
        print(stdout, "etscript " ETS_VERSION "\n");
        return STATUS_OK;
    }
    bool wants_help = option_given(&call, OPTION_HELP);
    if (call.operand_count > 0 && same_name(call.operands[0], "help")) {
        take_operand(&call);
        wants_help = true;
    }
    if (call.operand_count == 0) {
        print_help(wants_help ? stdout : stderr, NULL);
        return wants_help ? STATUS_OK : STATUS_UNUSABLE;
    }
    const char *name = take_operand(&call);
    call.command = find_command(name);
    if (!call.command) {
        return reject_command(name);
    }
    if (wants_help) {
        print_help(stdout, call.command);
        return STATUS_OK;
    }
    return run_command(&call);
}

exit_status run_command_line(int argc, char **argv) {
    invocation call = {.operands = allocate((size_t)argc + 1, sizeof(char *))};
    exit_status status = read_arguments(argc, argv, &call) ? dispatch(call) : STATUS_UNUSABLE;
    free(call.options.items);
    free((void *)call.operands);
    return sink_close(status != STATUS_UNUSABLE) ? status : STATUS_UNUSABLE;
}
