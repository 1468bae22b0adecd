/* Writes help from the tables of commands and options. */
#include "tools/cli/cli.h"

enum { MAX_LINE = 79, COMMAND_COLUMN = 14, OPTION_COLUMN = 26 };

/* The cursor is at `indent` already. */
static void print_wrapped(FILE *stream, const char *text, int indent) {
    SCOPED text_buffer lines = {0};
    SCOPED char *margin = format_text("%*s", indent, "");
    text_add_wrapped(&lines, text, margin, MAX_LINE);
    print(stream, "%s", lines.bytes);
}

static void print_row(FILE *stream, const char *term, int column, const char *meaning) {
    print_styled(stream, STYLE_BOLD, "  %s", term);
    int gap = column - 2 - (int)strlen(term);
    print(stream, "%s%*s", gap < 2 ? "\n" : "", gap < 2 ? column : gap, "");
    print_wrapped(stream, meaning, column);
}

static void print_program_help(FILE *stream) {
    print(stream, "Tells you what Wolfenstein: Enemy Territory will do with a map script.\n\n"
                  "Usage: etscript COMMAND [OPTION...]\n\nCommands:\n");
    for (size_t i = 0; command_at(i); i++) {
        print_row(stream, command_at(i)->name, COMMAND_COLUMN, command_at(i)->summary);
    }
    print(stream,
          "\n`etscript COMMAND --help` tells more, and `etscript --version` gives the version.\n\n"
          "Exit status: 0 no error; 1 the script has an error; 2 the command or an input\n"
          "file cannot be used; 3 a search stopped early and found nothing.\n");
}

void print_help(FILE *stream, const command_spec *command) {
    if (!command) {
        print_program_help(stream);
        return;
    }
    print(stream, "Usage: etscript %s %s%s[OPTION...]\n\n", command->name, command->operands,
          *command->operands ? " " : "");
    print_wrapped(stream, command->details, 0);
    print(stream, "\nOptions:\n");
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (command_takes(command, id)) {
            const option_spec *option = option_at(id);
            SCOPED char *term = format_text("--%s%s%s", option->name, option->value ? " " : "",
                                            option->value ? option->value : "");
            print_row(stream, term, OPTION_COLUMN, option->help);
        }
    }
    print(stream, "\nExample:\n  etscript %s\n", command->example);
}
