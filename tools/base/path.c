#include "tools/base/path.h"

#include "tools/base/text.h"

#include <ctype.h>

static bool is_separator(char c) {
    return c == '/' || (ON_WINDOWS && c == '\\');
}

static size_t drive_length(const char *path) {
    return ON_WINDOWS && isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
}

bool path_is_absolute(const char *path) {
    return drive_length(path) > 0 || is_separator(path[0]);
}

const char *path_basename(const char *path) {
    const char *name = path + drive_length(path);
    for (const char *at = name; *at; at++) {
        if (is_separator(*at)) {
            name = at + 1;
        }
    }
    return name;
}

const char *path_extension(const char *path) {
    const char *name = path_basename(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *path_dirname(const char *path) {
    size_t length = (size_t)(path_basename(path) - path);
    size_t root_length = drive_length(path) + 1;
    while (length > root_length && is_separator(path[length - 1])) {
        length--;
    }
    return length > 0 ? copy_bytes(path, length) : copy_text(".");
}

char *path_stem(const char *path) {
    const char *name = path_basename(path);
    return copy_bytes(name, (size_t)(path_extension(path) - name));
}

char *path_join(const char *folder, const char *name) {
    if (path_is_absolute(name) || !folder[0] || strcmp(folder, ".") == 0) {
        return copy_text(name);
    }
    const char *separator = ON_WINDOWS && strchr(folder, '\\') ? "\\" : "/";
    bool has_separator = *path_basename(folder) == '\0';
    return format_text("%s%s%s", folder, has_separator ? "" : separator, name);
}

void use_forward_slashes(char *path) {
    for (char *at = path; at && (at = strchr(at, '\\'));) {
        *at = '/';
    }
}

char *path_beside(const char *file, const char *written) {
    SCOPED char *name = copy_text(written);
    use_forward_slashes(ON_WINDOWS ? NULL : name);
    SCOPED char *folder = path_dirname(file);
    return path_join(folder, name);
}
