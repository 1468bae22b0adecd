/* Files that are in memory: an editor's buffers, and all files where there is no disk. */
#include "tools/files/system.h"

typedef struct {
    char *path;
    text_buffer contents;
} held;

static LIST(held) files;

static held *find(const char *path) {
    return FIND(each, files, strcmp(each->path, path) == 0);
}

void file_hold(const char *path, const char *bytes, size_t length) {
    held *old = find(path);
    if (old) {
        free(old->path);
        free(old->contents.bytes);
        *old = files.items[--files.count];
    }
    if (bytes) {
        LIST_ADD(files, (held){copy_text(path), {copy_bytes(bytes, length), length}});
    }
}

/* An event log may name the script that is open in an editor as "../maps/a.script". */
static bool is_other_path_to(const held *file, const char *path) {
    if (!same_name(path_basename(file->path), path_basename(path))) {
        return false;
    }
    SCOPED char *own = system_resolve(file->path);
    SCOPED char *other = system_resolve(path);
    return own && other && strcmp(own, other) == 0;
}

const text_buffer *held_file(const char *path) {
    const held *file = find(path);
    file = file ? file : FIND(each, files, is_other_path_to(each, path));
    return file ? &file->contents : NULL;
}

bool list_held(const char *folder, string_list *paths) {
    SCOPED char *prefix = files.count > 0 ? path_join(folder, "") : NULL;
    bool has_any = false;
    for (size_t i = 0; prefix && i < files.count; i++) {
        const char *path = files.items[i].path;
        size_t length = strlen(prefix);
        if (strncmp(path, prefix, length) == 0 && !path_is_absolute(path + length)) {
            has_any = true;
            if (paths) {
                LIST_ADD(*paths, copy_bytes(path, length + strcspn(path + length, "/\\")));
            }
        }
    }
    return has_any;
}
