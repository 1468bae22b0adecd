/* The one renderer of diagnostics: as text with the source line and a caret, or as JSON. */
#ifndef TOOLS_MESSAGES_DIAGNOSTICS_H
#define TOOLS_MESSAGES_DIAGNOSTICS_H

#include "etscript_analysis.h"
#include "tools/base/json.h"

#include <stdio.h>

/* A place in any file. */
typedef struct {
    const char *file;
    int line, column;   /* from 1; 0 if unknown */
    const char *source; /* the text of that line, or NULL */
    size_t source_length;
    size_t width; /* the bytes to underline */
} source_place;

source_place place_in_script(const char *file, const ets_script *script, ets_span span);
/* A column of 0 stands for the whole line. It counts lines from the start of the text. */
source_place place_in_text(const char *file, const char *text, size_t length, int line, int column);

typedef struct {
    ets_severity severity;
    const char *code, *message;
    source_place place;
    const char *note; /* or NULL */
    source_place note_place;
    const char *fix; /* text to put in at `fix_place`, or NULL */
    source_place fix_place;
} located_message;

located_message locate_diagnostic(const char *file, const ets_script *script,
                                  const ets_diagnostic *diagnostic);

const char *severity_word(ets_severity severity);

/* The `diagnostic` record, for a caller that has more to add. */
json_t *message_record(const located_message *message);

/* As text on `stream`, or, with `json`, as a `diagnostic` record on standard output. */
void print_located(FILE *stream, bool json, const located_message *message);

/* These write to standard output. */
void print_diagnostic(bool json, const char *file, const ets_script *script,
                      const ets_diagnostic *diagnostic);

/* Whether a fault is the game's refusal to read the script. */
bool is_load_error(const ets_fault *fault);
source_place place_of_fault(const char *file, const char *map_file, const ets_script *script,
                            const ets_fault *fault);

/* Why a VM has faulted, with the chain of triggers. For a script that does not load, all its
 * syntax errors. `map_file` may be NULL. */
void print_fault(bool json, const char *file, const char *map_file, const ets_script *script,
                 const ets_vm *vm);

/* Says why an input file is unusable: on standard error, and with `json` as a record too. */
void print_input_error(bool json, const char *code, source_place place, const char *message);

#endif
