#include "tools/output/terminal.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#endif

/* A wrapped line of progress could not be written over. */
enum { PROGRESS_COLUMNS = 79 };

static int progress_width;

static void progress_clear(void);

#ifdef _WIN32

static UINT former_code_page;
static bool output_is_console;

static HANDLE handle_of(FILE *stream) {
    return GetStdHandle(stream == stdout   ? STD_OUTPUT_HANDLE
                        : stream == stderr ? STD_ERROR_HANDLE
                                           : STD_INPUT_HANDLE);
}

/* isatty() would also be true of NUL. */
bool is_terminal(FILE *stream) {
    DWORD mode;
    return fileno(stream) <= 2 && GetConsoleMode(handle_of(stream), &mode);
}

/* Older consoles do not know escape codes, but all of them know attributes. */
static void print_coloured(FILE *stream, text_style style, const char *bytes, size_t length) {
    enum { RED = FOREGROUND_RED, GREEN = FOREGROUND_GREEN, BLUE = FOREGROUND_BLUE };
    static const WORD colours[] = {
        [STYLE_RED] = RED,
        [STYLE_GREEN] = GREEN,
        [STYLE_YELLOW] = RED | GREEN,
        [STYLE_CYAN] = GREEN | BLUE,
    };
    CONSOLE_SCREEN_BUFFER_INFO former = {0};
    GetConsoleScreenBufferInfo(handle_of(stream), &former);
    int kept =
        style == STYLE_BOLD ? former.wAttributes : former.wAttributes & ~(RED | GREEN | BLUE);
    SetConsoleTextAttribute(handle_of(stream),
                            (WORD)(kept | colours[style] | FOREGROUND_INTENSITY));
    print_raw(stream, bytes, length);
    SetConsoleTextAttribute(handle_of(stream), former.wAttributes);
}

/* Windows has no line buffering, and without any, a character's bytes would be written apart. */
static void deliver(FILE *stream) {
    if (stream == stderr || (stream == stdout && output_is_console)) {
        fflush(stream);
    }
}

static void restore_code_page(void) {
    fflush(stdout);
    SetConsoleOutputCP(former_code_page);
}

void terminal_start(void) {
    for (int descriptor = 0; descriptor <= 2; descriptor++) {
        _setmode(descriptor, _O_BINARY);
    }
    output_is_console = is_terminal(stdout);
    setvbuf(stdout, NULL, _IOFBF, 16384);
    setvbuf(stderr, NULL, _IOFBF, 16384);
    former_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_code_page);
}

#else

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

static void print_coloured(FILE *stream, text_style style, const char *bytes, size_t length) {
    static const char *const codes[] = {
        [STYLE_BOLD] = "\033[1m",     [STYLE_DIM] = "\033[2m",       [STYLE_RED] = "\033[1;31m",
        [STYLE_GREEN] = "\033[1;32m", [STYLE_YELLOW] = "\033[1;33m", [STYLE_CYAN] = "\033[1;36m",
    };
    print_raw(stream, codes[style], strlen(codes[style]));
    print_raw(stream, bytes, length);
    print_raw(stream, "\033[0m", strlen("\033[0m"));
}

static void deliver(FILE *stream) {
    (void)stream;
}

void terminal_start(void) {
    /* Left alone, these kill the program without a word. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

#endif

static void report_unwritten_output(void) {
    fprintf(stderr, "etscript: cannot write the output: %s\n", strerror(errno));
    deliver(stderr);
}

int terminal_finish(int status) {
    progress_clear();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        report_unwritten_output();
        return 2;
    }
    return status;
}

static bool can_use_colour(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && no_colour[0]) && !same_name(getenv("TERM"), "dumb") &&
           is_terminal(stream);
}

bool uses_colour(FILE *stream) {
    /* Asking is a system call, and standard output is asked about for every word. */
    static bool asked, answer;
    if (stream != stdout) {
        return can_use_colour(stream);
    }
    if (!asked) {
        answer = can_use_colour(stream);
        asked = true;
    }
    return answer;
}

void print_raw(FILE *stream, const char *bytes, size_t length) {
    progress_clear();
    if (stream == stderr) {
        fflush(stdout);
    }
    if (length > 0 && fwrite(bytes, 1, length, stream) != length && stream == stdout) {
        report_unwritten_output();
        _Exit(2);
    }
    deliver(stream);
}

static void add_printable_lines(text_buffer *shown, const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        const char *line_feed = memchr(bytes + at, '\n', length - at);
        size_t end = line_feed ? (size_t)(line_feed - bytes) : length;
        text_add_printable(shown, bytes + at, end - at);
        text_add(shown, line_feed ? "\n" : "");
        at = end + 1;
    }
}

void print_bytes(FILE *stream, text_style style, const char *bytes, size_t length) {
    SCOPED text_buffer shown = {0};
    size_t first_line = length - (length > 0 && bytes[length - 1] == '\n');
    if (plain_length(bytes, first_line) < first_line) {
        add_printable_lines(&shown, bytes, length);
        bytes = shown.bytes;
        length = shown.length;
    }
    if (style != STYLE_PLAIN && uses_colour(stream)) {
        print_coloured(stream, style, bytes, length);
    } else {
        print_raw(stream, bytes, length);
    }
}

void print(FILE *stream, const char *format, ...) {
    SCOPED text_buffer text = {0};
    TEXT_ADD_FORMATTED(&text, format);
    print_bytes(stream, STYLE_PLAIN, text.bytes, text.length);
}

void print_styled(FILE *stream, text_style style, const char *format, ...) {
    SCOPED text_buffer text = {0};
    TEXT_ADD_FORMATTED(&text, format);
    print_bytes(stream, style, text.bytes, text.length);
}

void show_progress(const char *line) {
    print(stderr, "%.*s", PROGRESS_COLUMNS, line);
    progress_width = (int)printable_width(line, strnlen(line, PROGRESS_COLUMNS));
}

static void progress_clear(void) {
    if (progress_width > 0) {
        fprintf(stderr, "\r%*s\r", progress_width, "");
        deliver(stderr);
        progress_width = 0;
    }
}
