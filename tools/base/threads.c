#define _GNU_SOURCE /* for sched_getaffinity */

#include "tools/base/threads.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>
#endif

/* Some systems give a thread far less than a main thread has. */
enum { STACK_BYTES = 8 * 1024 * 1024 };

typedef struct {
    pthread_t thread;
    void (*work)(void *shared, int worker);
    void *shared;
    int number;
} worker_thread;

static atomic_bool was_interrupted;
static void (*progress_listener)(const char *line);

int processor_count(void) {
#if defined(_WIN32)
    int count = pthread_num_processors_np();
#elif defined(__linux__)
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
#else
    int count = (int)sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 1 ? count : 1;
}

static void *run_worker(void *argument) {
    worker_thread *worker = argument;
    worker->work(worker->shared, worker->number);
    return NULL;
}

/* Under a cap on address space (ulimit -v), what threads merely reserve would crowd out the work:
 * their stacks, and the 64 MB that glibc sets aside for each. */
static int make_room_for_threads(void) {
#ifdef __GLIBC__
    enum { SHARE_FOR_STACKS = 16 };
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur / STACK_BYTES < INT_MAX) {
        mallopt(M_ARENA_MAX, 1);
        return (int)(cap.rlim_cur / STACK_BYTES / SHARE_FOR_STACKS);
    }
#endif
    return INT_MAX;
}

void run_workers(int count, void (*work)(void *shared, int worker), void *shared) {
    SCOPED worker_thread *workers = allocate((size_t)count, sizeof *workers);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int started = 1;
    for (int most = count > 1 ? make_room_for_threads() : 1; started < count && started < most;
         started++) {
        workers[started] = (worker_thread){.work = work, .shared = shared, .number = started};
        if (pthread_create(&workers[started].thread, &attributes, run_worker, &workers[started])) {
            break;
        }
    }
    pthread_attr_destroy(&attributes);
    work(shared, 0);
    for (int i = started; i < count; i++) {
        work(shared, i);
    }
    for (int i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
    }
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void on_interrupt(int number) {
    signal(number, SIG_DFL);
    was_interrupted = true;
}

void catch_interrupt(void) {
    signal(SIGINT, on_interrupt);
}

bool interrupted(void) {
    return was_interrupted;
}

void listen_to_progress(void (*listener)(const char *line)) {
    progress_listener = listener;
}

void report_progress(const char *format, ...) {
    static double last_told;
    if (progress_listener && clock_seconds() - last_told >= 0.1) {
        last_told = clock_seconds();
        SCOPED text_buffer line = {0};
        TEXT_ADD_FORMATTED(&line, format);
        progress_listener(line.bytes);
    }
}
