/* What the files that read a table share. */
#ifndef TOOLS_GENERATE_TABLE_READER_H
#define TOOLS_GENERATE_TABLE_READER_H

#include "tools/formats/ini_file.h"
#include "tools/generate/table.h"

typedef struct {
    round_table *table;
    const char *path;
    diagnostic_list *errors;
    const ini_section *round;
    const ini_section *sections[ETS_OBJECTIVE_COUNT]; /* by objective */
} table_reader;

#define REFUSE(reader, line, ...) fail_at((reader)->errors, (reader)->path, line, __VA_ARGS__)

/* table_checks.c: whether objectives that are each right by themselves make a round together. */
bool check_table(const table_reader *reader);

#endif
