/* What is wrong in a server's files. A problem never carries the text of its line, since a config's
 * lines may hold passwords. */
#ifndef TOOLS_SERVER_PROBLEMS_H
#define TOOLS_SERVER_PROBLEMS_H

#include "etscript_analysis.h"
#include "tools/base/file.h"
#include "tools/messages/diagnostics.h"

/* A line of a file. `file` is borrowed, and is NULL for the command line. */
typedef struct {
    const char *file;
    int line;
} file_line;

typedef struct {
    ets_severity severity;
    const char *code;
    char *file;
    int line;
    char *message;
} server_problem;

typedef LIST(server_problem) problem_list;

/* A problem that the list already has is left out. So is any after the first thousand, but errors
 * have room for a thousand more: warnings must not crowd them out. */
void problem_add(problem_list *problems, ets_severity severity, const char *code, file_line at,
                 const char *format, ...) PRINTF_LIKE(5, 6);
/* Adds an error from a message as in file.h, which may start with "FILE:" or "FILE:LINE:". */
void problem_add_error(problem_list *problems, const char *code, const char *file,
                       const char *error);
void problem_copy(problem_list *problems, const server_problem *problem);
void problems_free(problem_list *problems);

/* It borrows from the problem. */
located_message problem_message(const server_problem *problem);

/* For a command that goes on regardless: prints them all as warnings at most, on `stream`
 * or as records. */
void problems_print(const problem_list *problems, FILE *stream, bool json);

#endif
