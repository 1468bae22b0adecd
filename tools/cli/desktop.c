#include "tools/cli/desktop.h"

#ifdef _WIN32
#include <windows.h>

/* At a command prompt, the shell shares the window. */
static bool has_own_window(void) {
    DWORD processes[2];
    return GetConsoleProcessList(processes, 2) == 1 && is_terminal(stdin) && is_terminal(stdout);
}
#else
static bool has_own_window(void) {
    return false;
}
#endif

/* Explorer gives each dropped file's whole path, which no command or option looks like. */
bool started_from_desktop(int argc, char **argv) {
    return (argc < 2 || path_is_absolute(argv[1])) && has_own_window();
}

static void print_welcome(void) {
    print_styled(stdout, STYLE_BOLD, "etscript " ETS_VERSION "\n");
    print(stdout,
          "It tells you what Wolfenstein: Enemy Territory will do with a map script.\n\n"
          "To start             Double-click studio.html, which is beside etscript.exe.\n"
          "To check a script    Drag a .script, a .pk3 or a folder onto etscript.exe.\n"
          "To replay a round    Drag a script and an event log (.events) onto it together.\n"
          "To run tests         Drag event logs onto it alone.\n\n"
          "For everything else, open its folder in Explorer, type cmd in the address bar,\n"
          "press Enter, and then type: etscript --help\n");
}

static exit_status run_dropped_files(int argc, char **argv) {
    int log_count = 0;
    for (int i = 1; i < argc; i++) {
        log_count += has_suffix(argv[i], ".events");
    }
    bool is_round = argc == 3 && log_count == 1;
    SCOPED char **words = allocate((size_t)argc + 2, sizeof *words);
    words[0] = argv[0];
    SCOPED char *command = copy_text(is_round ? "run" : log_count == argc - 1 ? "test" : "check");
    words[1] = command;
    memcpy(words + 2, argv + 1, (size_t)(argc - 1) * sizeof *words);
    if (is_round && has_suffix(argv[1], ".events")) {
        words[2] = argv[2];
        words[3] = argv[1];
    }
    return run_command_line(argc + 1, words);
}

exit_status run_from_desktop(int argc, char **argv) {
    exit_status status = STATUS_OK;
    if (argc < 2) {
        print_welcome();
    } else {
        status = run_dropped_files(argc, argv);
    }
    print(stdout, "\nPress Enter to close this window.");
    fflush(stdout);
    getchar();
    return status;
}
