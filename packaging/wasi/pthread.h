/* A page has no threads that share memory. None can be made, so the program does all its work on
 * the first, and a lock is never contested. */
#ifndef PACKAGING_WASI_PTHREAD_H
#define PACKAGING_WASI_PTHREAD_H

#include <errno.h>
#include <sys/types.h>

#define PTHREAD_MUTEX_INITIALIZER \
    { 0 }

#define pthread_create(thread, attributes, run, argument) ((void)(run), EAGAIN)
#define pthread_join(thread, result) (void)(thread)
#define pthread_attr_init(attributes) (void)(attributes)
#define pthread_attr_setstacksize(attributes, size) (void)(attributes)
#define pthread_attr_destroy(attributes) (void)(attributes)
#define pthread_mutex_init(lock, attributes) (void)(lock)
#define pthread_mutex_lock(lock) (void)(lock)
#define pthread_mutex_unlock(lock) (void)(lock)
#define pthread_mutex_destroy(lock) (void)(lock)

#endif
