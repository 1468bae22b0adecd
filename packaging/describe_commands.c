/* A step of the build: writes the man page, and completion for bash, zsh and fish, into the working
 * directory. They come from the tables of commands and options, so they cannot fall behind. */
#include "etscript.h"
#include "tools/cli/cli.h"
#include "tools/files/file.h"
#include "tools/output/terminal.h"

#include <stdlib.h>
#include <string.h>

/* Adds `plain`, with a backslash before each character that is in `special`. */
static void add_escaped(text_buffer *text, const char *plain, const char *special) {
    for (; *plain; plain++) {
        text_add(text, strchr(special, *plain) ? "\\" : "");
        text_add_bytes(text, plain, 1);
    }
}

/* Adds an option's words, "a|b", as "a b". */
static void add_words(text_buffer *text, const option_spec *option) {
    for (const char *at = option->value; *at; at++) {
        text_add_bytes(text, *at == '|' ? " " : at, 1);
    }
}

/* ---- The man page --------------------------------------------------------------------------- */

/* Adds a line, in which `request` is roff and `plain` is not. */
static void add_roff(text_buffer *page, const char *request, const char *plain) {
    text_printf(page, "%s\\&", request);
    for (; *plain; plain++) {
        const char *escape = *plain == '-' ? "\\-" : *plain == '\\' ? "\\e" : NULL;
        text_add_bytes(page, escape ? escape : plain, escape ? 2 : 1);
        text_add(page, *plain == '\n' ? "\\&" : "");
    }
    text_add(page, "\n");
}

static void add_command_section(text_buffer *page, const command_spec *command) {
    text_printf(page, ".SS \"etscript %s %s\"\n", command->name, command->operands);
    add_roff(page, "", command->details);
    text_buffer options = {0};
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (command_takes(command, id)) {
            text_printf(&options, " --%s", option_at(id)->name);
        }
    }
    add_roff(page, ".PP\nOptions:", options.bytes ? options.bytes : " none");
    free(options.bytes);
    add_roff(page, ".PP\n.EX\netscript ", command->example);
    text_add(page, ".EE\n");
}

static void describe_for_man(text_buffer *page) {
    text_add(page,
             ".TH ETSCRIPT 1 \"\" \"etscript " ETS_VERSION "\"\n.nh\n.ad l\n"
             ".SH NAME\n"
             "etscript \\- check, replay and verify Wolfenstein: Enemy Territory map scripts\n"
             ".SH SYNOPSIS\n"
             ".B etscript\n.I command\n.RI [ options ]\n.RI [ files ]\n"
             ".SH DESCRIPTION\n"
             "etscript tells what the game will do with a map script, without the game.\n"
             "A SCRIPT is a .script file or a map's .pk3, and \\- is standard input.\n");
    for (size_t i = 0; command_at(i); i++) {
        text_printf(page, ".TP 13\n.B %s\n", command_at(i)->name);
        add_roff(page, "", command_at(i)->summary);
    }
    text_add(page, ".SH COMMANDS\n");
    for (size_t i = 0; command_at(i); i++) {
        add_command_section(page, command_at(i));
    }
    text_add(page, ".SH OPTIONS\n");
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const option_spec *option = option_at(id);
        char *usage = format_text("--%s%s%s", option->name, option->value ? " " : "",
                                  option->value ? option->value : "");
        add_roff(page, ".TP\n.B ", usage);
        add_roff(page, "", option->help);
        free(usage);
    }
    text_add(page, ".SH \"EXIT STATUS\"\n"
                   ".TP\n0\nAll is well, with or without warnings.\n"
                   ".TP\n1\nThe script is at fault.\n"
                   ".TP\n2\nThe call or an input file is unusable.\n"
                   ".TP\n3\nA search was cut short with nothing found.\n"
                   ".SH ENVIRONMENT\n"
                   ".TP\n.B NO_COLOR\nIf set and not empty, nothing is coloured.\n"
                   ".SH FILES\nUnder the prefix of the installation, such as /usr:\n"
                   ".TP\n.I share/etscript/maps\nMap scripts to adapt, with their tests.\n"
                   ".TP\n.I share/doc/etscript\nThe manual.\n");
}

/* ---- Completion ----------------------------------------------------------------------------- */

static bool shares_its_name(option_id id) {
    for (option_id other = 0; other < OPTION_COUNT; other++) {
        if (other != id && same_name(option_at(other)->name, option_at(id)->name)) {
            return true;
        }
    }
    return false;
}

/* `command` is a pattern for the command's name. Files need no line, as they are the default. */
static void add_bash_value(text_buffer *script, const char *command, const option_spec *option) {
    if (option->completion == COMPLETE_WORDS) {
        text_printf(script, "    %s,--%s) words='", command, option->name);
        add_words(script, option);
        text_add(script, "' ;;\n");
    } else if (option->value && option->completion == COMPLETE_NOTHING) {
        text_printf(script, "    %s,--%s) compopt +o default; return ;;\n", command, option->name);
    }
}

static void describe_for_bash(text_buffer *script) {
    text_add(script, "_etscript() {\n"
                     "    local words=\n"
                     "    case ${COMP_WORDS[1]},$3 in\n");
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (!shares_its_name(id)) {
            add_bash_value(script, "*", option_at(id));
            continue;
        }
        for (size_t i = 0; command_at(i); i++) {
            if (command_takes(command_at(i), id)) {
                add_bash_value(script, command_at(i)->name, option_at(id));
            }
        }
    }
    text_add(script, "    esac\n"
                     "    case $COMP_CWORD,${COMP_WORDS[1]},$2 in\n"
                     "    1,-*) words='--help --version' ;;\n"
                     "    1,*) words='");
    for (size_t i = 0; command_at(i); i++) {
        text_printf(script, " %s", command_at(i)->name);
    }
    text_add(script, "' ;;\n");
    for (size_t i = 0; command_at(i); i++) {
        text_printf(script, "    *,%s,-*) words='", command_at(i)->name);
        for (option_id id = 0; id < OPTION_COUNT; id++) {
            if (command_takes(command_at(i), id)) {
                text_printf(script, " --%s", option_at(id)->name);
            }
        }
        text_add(script, "' ;;\n");
    }
    text_add(script, "    esac\n"
                     "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
                     "}\n"
                     "complete -o default -F _etscript etscript\n");
}

static void add_zsh_option(text_buffer *script, const option_spec *option) {
    text_printf(script, " \\\n    \"*--%s[", option->name);
    add_escaped(script, option->help, "[]\"$`\\");
    text_add(script, "]");
    if (option->completion == COMPLETE_WORDS) {
        text_add(script, ":value:(");
        add_words(script, option);
        text_add(script, ")");
    } else if (option->value) {
        text_printf(script, ":%s:%s", option->value,
                    option->completion == COMPLETE_FILE ? "_files" : " ");
    }
    text_add(script, "\"");
}

static void describe_for_zsh(text_buffer *script) {
    text_add(script, "#compdef etscript\nlocal -a subcommands=(\n");
    for (size_t i = 0; command_at(i); i++) {
        text_printf(script, "    \"%s:", command_at(i)->name);
        add_escaped(script, command_at(i)->summary, "\"$`\\");
        text_add(script, "\"\n");
    }
    text_add(script, ")\n"
                     "if (( CURRENT == 2 )); then _describe command subcommands; return; fi\n"
                     "shift words\n(( CURRENT-- ))\n"
                     "case $words[1] in\n");
    for (size_t i = 0; command_at(i); i++) {
        text_printf(script, "%s) _arguments '*:file:_files'", command_at(i)->name);
        for (option_id id = 0; id < OPTION_COUNT; id++) {
            if (command_takes(command_at(i), id)) {
                add_zsh_option(script, option_at(id));
            }
        }
        text_add(script, " ;;\n");
    }
    text_add(script, "esac\n");
}

static void add_fish_help(text_buffer *script, const char *help) {
    text_add(script, " -d '");
    add_escaped(script, help, "'\\");
    text_add(script, "'\n");
}

static void describe_for_fish(text_buffer *script) {
    for (size_t i = 0; command_at(i); i++) {
        const command_spec *command = command_at(i);
        text_printf(script, "complete -c etscript -n __fish_use_subcommand -f -a %s",
                    command->name);
        add_fish_help(script, command->summary);
        for (option_id id = 0; id < OPTION_COUNT; id++) {
            const option_spec *option = option_at(id);
            if (!command_takes(command, id)) {
                continue;
            }
            text_printf(script, "complete -c etscript -n '__fish_seen_subcommand_from %s' -l %s",
                        command->name, option->name);
            if (option->value) {
                text_add(script, option->completion == COMPLETE_FILE ? " -r" : " -x");
            }
            if (option->completion == COMPLETE_WORDS) {
                text_add(script, " -a '");
                add_words(script, option);
                text_add(script, "'");
            }
            add_fish_help(script, option->help);
        }
    }
}

static bool write_description(const char *path, void (*describe)(text_buffer *text)) {
    text_buffer text = {0};
    describe(&text);
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    bool written = file_write(path, text.bytes, text.length, &errors);
    if (!written) {
        print(stderr, "%s: %s\n", path, errors.items->message);
    }
    free(text.bytes);
    return written;
}

int main(void) {
    bool written = write_description("etscript.1", describe_for_man) &&
                   write_description("etscript.bash", describe_for_bash) &&
                   write_description("_etscript", describe_for_zsh) &&
                   write_description("etscript.fish", describe_for_fish);
    return written ? 0 : 1;
}
