/* Talks to an editor or the studio on standard input and output. */
#include "tools/cli/cli.h"

#include <unistd.h>

typedef struct {
    bool (*feed)(void *server, const char *bytes, size_t length);
    void *server;
    text_buffer *output;
} conversation;

/* Unlike fread, read() returns what has come, and does not wait to fill its buffer. */
static void answer_input(const conversation *self) {
    char piece[65536];
    for (bool going_on = true; going_on;) {
        ssize_t length = read(STDIN_FILENO, piece, sizeof piece);
        going_on = length > 0 && self->feed(self->server, piece, (size_t)length);
        if (self->output->length > 0) {
            print_raw(stdout, self->output->bytes, self->output->length);
            fflush(stdout);
            self->output->length = 0;
        }
    }
}

#ifdef __wasi__

/* In a page nothing can wait for input. So the program leaves at once, with its memory and its
 * stack as they are, and the page calls `answer` whenever it has more. */
static conversation left_open;

void answer_page(void);
__attribute__((export_name("answer"))) void answer_page(void) {
    answer_input(&left_open);
}

#endif

void converse(bool (*feed)(void *server, const char *bytes, size_t length), void *server,
              text_buffer *output) {
    conversation self = {feed, server, output};
#ifdef __wasi__
    left_open = self;
    _Exit(STATUS_OK);
#else
    answer_input(&self);
#endif
}
