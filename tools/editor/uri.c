#include "tools/editor/document.h"

#include <ctype.h>

char *path_of_uri(const char *uri) {
    if (!has_prefix(uri, "file:/")) {
        return NULL;
    }
    /* Any other host stays, which makes the path of a Windows share. */
    const char *at = uri + strlen(has_prefix(uri, "file:///")            ? "file://"
                                  : has_prefix(uri, "file://localhost/") ? "file://localhost"
                                                                         : "file:");
    text_buffer path = {0};
    for (; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        text_add_bytes(&path, &byte, 1);
    }
    if (ON_WINDOWS && path.length > 2 && path.bytes[2] == ':') {
        memmove(path.bytes, path.bytes + 1, path.length);
    }
    return path.bytes;
}

char *uri_of_path(const char *path) {
    text_buffer uri = {0};
    text_add(&uri, !strchr("/\\", path[0])            ? "file:///"
                   : ON_WINDOWS && path[1] == path[0] ? "file:"
                                                      : "file://");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        if (ON_WINDOWS && *at == '\\') {
            text_add(&uri, "/");
        } else {
            bool plain = *at < 0x80 && (isalnum(*at) || strchr("/:-._~", *at));
            text_printf(&uri, plain ? "%c" : "%%%02X", *at);
        }
    }
    return text_take(&uri);
}
