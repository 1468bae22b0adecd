/* A map's picture. Browsers cannot read the game's TGA files, so those become plain pixels. */
#ifndef TOOLS_FORMATS_PICTURE_H
#define TOOLS_FORMATS_PICTURE_H

#include "tools/files/source.h"

enum { MAX_PICTURE_SIDE = 4096 };

/* Empty when zeroed. */
typedef struct {
    text_buffer bytes; /* red, green, blue and 255 for each pixel, from the top left */
    int width, height; /* 0 for a JPEG or a PNG, whose `bytes` are those of its file */
} picture;

/* It fails on a file that is cut short. */
bool picture_read(const found_file *file, picture *read, diagnostic_list *errors);

/* The picture behind a map's command map, as the game finds it: by its shader, or else by name.
 * `problems` gets the shader files that cannot be read. */
bool find_command_map(file_source *files, const char *map, found_file *found,
                      diagnostic_list *problems);

#endif
