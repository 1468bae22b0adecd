/* Talks to an editor on standard input and output. */
#include "tools/cli/cli.h"

#include <unistd.h>

/* Unlike fread, read() returns what has come, and does not wait to fill its buffer. */
void converse(bool (*feed)(void *server, const char *bytes, size_t length), void *server,
              text_buffer *output) {
    char piece[65536];
    for (bool going_on = true; going_on;) {
        ssize_t length = read(STDIN_FILENO, piece, sizeof piece);
        going_on = length > 0 && feed(server, piece, (size_t)length);
        if (output->length > 0) {
            print_raw(stdout, output->bytes, output->length);
            fflush(stdout);
            output->length = 0;
        }
    }
}
