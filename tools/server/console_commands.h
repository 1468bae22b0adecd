/* What console_config.c, which splits text into commands, shares with console_commands.c, which
 * knows what they do. */
#ifndef TOOLS_SERVER_CONSOLE_COMMANDS_H
#define TOOLS_SERVER_CONSOLE_COMMANDS_H

#include "tools/server/console_config.h"

void console_obey(console *session, const string_list *words, source_place at);
/* Whether a word starts a command that may bear on a round. */
bool console_knows(const char *verb);

/* Counts an `exec` or a `vstr`, and gives up if there are too many. */
bool console_may_jump(console *session, source_place at);

#endif
