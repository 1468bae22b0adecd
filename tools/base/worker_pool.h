/* Threads that stay for many short batches of work. A new thread tends to start on its maker's
 * processor, so threads that last only milliseconds hardly run side by side. */
#ifndef TOOLS_BASE_WORKER_POOL_H
#define TOOLS_BASE_WORKER_POOL_H

typedef struct worker_pool worker_pool;

/* Calls `lead` on this thread, with up to `count` - 1 others standing by until it returns. */
void run_worker_pool(int count, void (*lead)(void *shared, worker_pool *others),
                     void (*work)(void *shared, int worker), void *shared);

/* Calls `work` as worker 0, and on those of the others that wake in time; then waits for them. So
 * `work` must take jobs from a common queue until none is left. */
void pool_run_batch(worker_pool *self);

#endif
