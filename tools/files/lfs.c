#include "tools/files/lfs.h"

enum { MAX_POINTER_BYTES = 1024 };

bool require_fetched(const char *path, diagnostic_list *errors) {
    /* A stream has no size, and so is not used up by this look at it. */
    long long size = strcmp(path, "-") == 0 ? 0 : stamp_of(path).size;
    SCOPED text_buffer start = {0};
    bool is_pointer = size > 0 && size <= MAX_POINTER_BYTES && !has_prefix(path, "/dev/") &&
                      file_read(path, MAX_POINTER_BYTES, &start, NULL) &&
                      has_prefix(start.bytes, "version https://git-lfs.");
    return !is_pointer || fail_at(errors, path, 0,
                                  "this is a Git LFS pointer, not the file itself; run `git lfs "
                                  "pull`, or in CI set `lfs: true` on the checkout");
}
