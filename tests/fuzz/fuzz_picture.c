/* A command map. The same bytes are read as each kind of picture, and as the shader file that names
 * one. */
#include "tests/fuzz/target.h"
#include "tools/formats/picture.h"

#define FOLDER "input"

static void read_as(const char *name, const char *bytes, size_t size) {
    file_hold(name, bytes, size);
    SCOPED_BY(diagnostics_free) diagnostic_list errors = {0};
    picture read;
    if (!picture_read(&(found_file){name, name}, &read, &errors)) {
        check_refusal(&errors, name);
        assert(!read.bytes.bytes);
    } else if (has_suffix(name, ".tga")) {
        assert(read.width > 0 && read.width <= MAX_PICTURE_SIDE);
        assert(read.height > 0 && read.height <= MAX_PICTURE_SIDE);
        assert(read.bytes.length == (size_t)read.width * (size_t)read.height * 4);
    } else {
        assert(read.bytes.length == size);
    }
    free(read.bytes.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = size ? (const char *)data : "";
    read_as(FOLDER "/levelshots/yard_cc.tga", bytes, size);
    read_as(FOLDER "/levelshots/above.jpg", bytes, size);

    file_hold(FOLDER "/scripts/yard.shader", bytes, size);
    file_source *files = files_new();
    files_ignore_case(files);
    files_add_folder(files, FOLDER);
    found_file found;
    assert(find_command_map(files, "yard", &found, NULL) && has_prefix(found.label, FOLDER));
    files_close(files);
    return 0;
}
