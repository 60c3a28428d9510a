#include "temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct temporary {
    struct temporary *next;
    const char *destination;
    char path[];
} temporary;

/* Changes only while the main thread holds signals back, so the handler sees it whole. */
static temporary *pending;
static pthread_t main_thread;

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU};

static void remove_files_and_die(int number) {
    /* The library's threads do not hold signals back, so they pass them on. */
    if (!pthread_equal(pthread_self(), main_thread)) {
        pthread_kill(main_thread, number);
        return;
    }
    for (const temporary *file = pending; file; file = file->next)
        unlink(file->path);
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_fatal_signals(void) {
    main_thread = pthread_self();
    struct sigaction catching = {.sa_handler = remove_files_and_die, .sa_flags = SA_RESTART};
    sigfillset(&catching.sa_mask);
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++) {
        struct sigaction inherited;
        sigaction(fatal_signals[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(fatal_signals[i], &catching, NULL);
    }
}

static sigset_t hold_signals(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static void release_signals(const sigset_t *before) {
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

int temporary_create(const char *destination) {
    static pthread_once_t catching = PTHREAD_ONCE_INIT;
    pthread_once(&catching, catch_fatal_signals);

    /* In the destination's folder, as a rename cannot cross file systems. */
    static const char name[] = "/.plait-XXXXXX";
    size_t folder_length = (size_t)(strrchr(destination, '/') - destination);
    temporary *file = malloc(sizeof *file + folder_length + sizeof name);
    if (!file)
        return -1;
    memcpy(file->path, destination, folder_length);
    memcpy(file->path + folder_length, name, sizeof name);
    file->destination = destination;

    sigset_t before = hold_signals();
    int descriptor = mkostemp(file->path, O_CLOEXEC);
    if (descriptor >= 0) {
        file->next = pending;
        pending = file;
    } else {
        free(file);
    }
    release_signals(&before);
    return descriptor;
}

static void forget_first(void) {
    temporary *file = pending;
    pending = file->next;
    free(file);
}

exit_status temporaries_commit(void) {
    sigset_t before = hold_signals();
    while (pending && rename(pending->path, pending->destination) == 0)
        forget_first();
    exit_status status =
        pending ? FAIL("%s: cannot write: %s", pending->destination, strerror(errno)) : STATUS_OK;
    release_signals(&before);
    return status;
}

void temporaries_discard(void) {
    sigset_t before = hold_signals();
    while (pending) {
        unlink(pending->path);
        forget_first();
    }
    release_signals(&before);
}
