/* The program's entry. tools/cli/ reads the command line, and tools/cli/commands/ does the work. */
#include "tools/cli/cli.h"
#include "tools/cli/desktop.h"

#ifdef __MINGW32__
/* The shells of Windows leave `*.script` to the program; this asks the C library to expand it. */
int _dowildcard = -1;
#endif

int main(int argc, char **argv) {
    terminal_start();
    bool from_desktop = started_from_desktop(argc, argv);
    return terminal_finish((from_desktop ? run_from_desktop : run_command_line)(argc, argv));
}
