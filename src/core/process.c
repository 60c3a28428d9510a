#include "core/process.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned fork_depth;

void pl_lock(void) {
    pthread_mutex_lock(&lock);
}

void pl_unlock(void) {
    pthread_mutex_unlock(&lock);
}

unsigned pl_fork_depth(void) {
    return fork_depth;
}

static void enter_child(void) {
    fork_depth++;
    pl_unlock();
}

/* At load, because the caller's own OpenMP regions also leave a child unable to start threads. */
__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(pl_lock, pl_unlock, enter_child);
}
