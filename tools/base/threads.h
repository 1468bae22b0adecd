/* Long jobs: spreading them over processors, timing them, and stopping them with Ctrl-C. Workers
 * may use <pthread.h> and <stdatomic.h>, on Windows too.  */
#ifndef TOOLS_BASE_THREADS_H
#define TOOLS_BASE_THREADS_H

#include "tools/base/text.h"

/* The processors that this program may use; at least 1. */
int processor_count(void);

/* Calls `work` for each `worker` below `count`, each on a thread of its own, and waits for them
 * all. Worker 0 runs on the calling thread, and after it any that cannot have a thread; so no
 * worker may wait for another. */
void run_workers(int count, void (*work)(void *shared, int worker), void *shared);

/* Seconds since some fixed moment. It never goes back. */
double clock_seconds(void);

/* After this the first Ctrl-C only makes `interrupted` true; a second ends the program. */
void catch_interrupt(void);
bool interrupted(void);

/* Says how far a job is, to the listener if there is one. For one thread at a time. */
void report_progress(const char *format, ...) PRINTF_LIKE(1, 2);
/* It gets at most ten lines a second. */
void listen_to_progress(void (*listener)(const char *line));

#endif
