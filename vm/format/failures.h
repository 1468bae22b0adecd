/* What a fault does to the game. A message says what is wrong, and then ends in one of these. */
#ifndef VM_FORMAT_FAILURES_H
#define VM_FORMAT_FAILURES_H

#include <stdbool.h>

typedef enum { ETS_NO_FAILURE, ETS_NO_LOAD, ETS_STOPS, ETS_CRASHES, ETS_HANGS } ets_failure;

/* The end of a message, from its semicolon on; empty for no failure. */
const char *ets_failure_text(ets_failure failure, bool is_at_line, bool is_certain);

#endif
