#include "tools/base/threads.h"

#include <pthread.h>
#include <sched.h>

enum { TRIES_BEFORE_SLEEP = 4000 };

struct worker_pool {
    void (*lead)(void *shared, worker_pool *others);
    void (*work)(void *shared, int worker);
    void *shared;
    pthread_mutex_t lock;
    pthread_cond_t called, idle;
    unsigned batch_number; /* the number of the latest */
    bool has_work, is_closing;
    int busy;
};

/* A thread that sleeps is often woken on its waker's processor, so it first stays awake a while. */
static void await(worker_pool *self, pthread_cond_t *change, int *tries) {
    if (++*tries > TRIES_BEFORE_SLEEP) {
        pthread_cond_wait(change, &self->lock);
        return;
    }
    pthread_mutex_unlock(&self->lock);
    sched_yield();
    pthread_mutex_lock(&self->lock);
}

static void stand_by(worker_pool *self, int worker) {
    unsigned last_batch = 0;
    int tries = 0;
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing) {
        if (!self->has_work || self->batch_number == last_batch) {
            await(self, &self->called, &tries);
            continue;
        }
        last_batch = self->batch_number;
        tries = 0;
        self->busy++;
        pthread_mutex_unlock(&self->lock);
        self->work(self->shared, worker);
        pthread_mutex_lock(&self->lock);
        self->busy--;
        pthread_cond_signal(&self->idle);
    }
    pthread_mutex_unlock(&self->lock);
}

static void take_part(void *shared, int worker) {
    worker_pool *self = shared;
    if (worker > 0) {
        stand_by(self, worker);
        return;
    }
    self->lead(self->shared, self);
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_broadcast(&self->called);
    pthread_mutex_unlock(&self->lock);
}

void run_worker_pool(int count, void (*lead)(void *shared, worker_pool *others),
                     void (*work)(void *shared, int worker), void *shared) {
    worker_pool self = {.lead = lead, .work = work, .shared = shared};
    pthread_mutex_init(&self.lock, NULL);
    pthread_cond_init(&self.called, NULL);
    pthread_cond_init(&self.idle, NULL);
    run_workers(count, take_part, &self);
    pthread_cond_destroy(&self.idle);
    pthread_cond_destroy(&self.called);
    pthread_mutex_destroy(&self.lock);
}

void pool_run_batch(worker_pool *self) {
    pthread_mutex_lock(&self->lock);
    self->batch_number++;
    self->has_work = true;
    pthread_cond_broadcast(&self->called);
    pthread_mutex_unlock(&self->lock);
    self->work(self->shared, 0);
    pthread_mutex_lock(&self->lock);
    self->has_work = false;
    for (int tries = 0; self->busy > 0;) {
        await(self, &self->idle, &tries);
    }
    pthread_mutex_unlock(&self->lock);
}
