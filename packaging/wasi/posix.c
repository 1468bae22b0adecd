#include "packaging/wasi/posix.h"

#include "tools/base/text.h"

#include <iconv.h>
#include <locale.h>
#include <wchar.h>

/* A page's files have no links, and its working folder is the root. */
char *realpath(const char *path, char *resolved) {
    (void)resolved;
    if (stat(path, &(struct stat){0}) != 0) {
        return NULL;
    }
    text_buffer full = {0};
    for (size_t length = 0; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && has_prefix(path, "..")) {
            while (full.length > 0 && full.bytes[--full.length] != '/') {
            }
        } else if (length > 1 || (length == 1 && *path != '.')) {
            text_printf(&full, "/%.*s", (int)length, path);
        }
    }
    text_add(&full, full.length == 0 ? "/" : "");
    return text_take(&full);
}

/* The iconv of wasi-libc reads outside its memory. The program only turns UCS-2 into UTF-8, so a
 * descriptor is just the place of the high byte. */
static int high_bytes[] = {0, 1};

iconv_t iconv_open(const char *to, const char *from) {
    (void)to;
    setlocale(LC_CTYPE, "C.UTF-8");
    return &high_bytes[has_suffix(from, "LE")];
}

size_t iconv(iconv_t descriptor, char **in, size_t *in_left, char **out, size_t *out_left) {
    int high = *(const int *)descriptor;
    for (; *in_left >= 2; *in += 2, *in_left -= 2) {
        const unsigned char *unit = (const unsigned char *)*in;
        size_t length = wcrtomb(*out, unit[high] << 8 | unit[1 - high], NULL);
        if (length == (size_t)-1) {
            return length;
        }
        *out += length;
        *out_left -= length;
    }
    return 0;
}

int iconv_close(iconv_t descriptor) {
    (void)descriptor;
    return 0;
}
