/* An open event log or rules file: parsed, and held to the script that it is about. */
#ifndef TOOLS_EDITOR_LOG_FILE_H
#define TOOLS_EDITOR_LOG_FILE_H

#include "tools/editor/source.h"
#include "tools/rules/rules.h"

/* A script and its map, kept from key to key. */
typedef struct {
    char *header; /* the setup that it was loaded for; NULL once its files may have changed */
    loaded_map loaded;
    file_stamp script_stamp, map_stamp;
    diagnostic_list errors; /* why it is not loaded */
} kept_map;

/* Fill in the first three fields of a zeroed one. */
typedef struct {
    const char *path; /* NULL if it is no file */
    const round_setup *options;
    bool is_rules;

    rulebook book; /* of an event log, only its `file` */
    diagnostic_list problems;
    kept_map of_header, of_case; /* the second is that of the last case with a setup of its own */
} log_file;

void log_file_free(log_file *self);

/* Parses the text, looks its names up, and leaves what is wrong in `problems`. */
void log_file_check(log_file *self, source *text);

/* The case of a line, from 1. Both results last until the next check. */
const log_case *log_file_case_at(const log_file *self, int line);
/* NULL if there is none to be had. */
const loaded_map *log_file_map_of(log_file *self, const log_case *round);

/* Whether a change to this script may matter to it. */
bool log_file_may_read(const log_file *self, const char *script_path);

/* Has its script compiled again when it is next needed; or all its files read again. */
void log_file_forget_script(log_file *self);
void log_file_forget_files(log_file *self);

#endif
