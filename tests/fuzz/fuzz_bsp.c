/* A compiled map, read both ways: by seeking in a file, and in pieces as from a package. */
#include "tests/fuzz/map_result.h"
#include "tests/fuzz/target.h"
#include "tools/formats/bsp.h"

enum { PIECE_BYTES = 50 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *stream = fmemopen((void *)data, size, "rb");
    if (!stream) {
        return 0;
    }
    map_file whole;
    char *whole_error = NULL;
    bool read_whole = map_file_from_bsp(INPUT_NAME, stream, &whole, &whole_error);
    fclose(stream);

    bsp_reader reader = {0};
    for (size_t at = 0; at < size; at += PIECE_BYTES) {
        bsp_take(&reader, (const char *)data + at,
                 size - at < PIECE_BYTES ? size - at : PIECE_BYTES);
    }
    map_file pieced;
    char *pieced_error = NULL;
    bool read_pieced = bsp_finish(&reader, INPUT_NAME, &pieced, &pieced_error);
    free(reader.entity_text.bytes);

    assert(read_whole == read_pieced && whole.pairs.count == pieced.pairs.count);
    assert(read_whole || strcmp(whole_error, pieced_error) == 0);
    check_map_result(read_whole, &whole, whole_error);
    check_map_result(read_pieced, &pieced, pieced_error);
    return 0;
}
