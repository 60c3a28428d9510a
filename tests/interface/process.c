/* Living in someone else's process: its threads, its forks and its floating-point modes.
 * cmocka works only on the main thread, so the others report through plain values. */
#include <fenv.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/trial.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

enum { THREADS = 4, CHILD_PATIENCE_SECONDS = 120 };

typedef struct scan_job {
    plait_context *context;
    column x, y, wanted;
} scan_job;

static scan_job new_scan_job(plait_context *context, uint64_t seed) {
    column x = random_values(PLAIT_F32, is_quick() ? 70001 : 600001, seed);
    return (scan_job){context, x, zeros(x.type, x.count),
                      scan_from(totals(PLAIT_SUM, x, all_rows))};
}

static plait_status run_scan(const scan_job *job) {
    memset(job->y.bytes, 0, size_of(job->y));
    return plait_scan(job->context, PLAIT_SUM, span_of(job->x), span_of(job->y));
}

static bool scans_correctly(const scan_job *job) {
    return run_scan(job) == PLAIT_OK &&
           memcmp(job->y.bytes, job->wanted.bytes, size_of(job->y)) == 0;
}

typedef struct worker {
    scan_job job;
    pthread_barrier_t *barrier;
    int divisors[THREADS];
    const char *own_row;
    int wrong_scans, wrong_messages;
} worker;

static void *scan_and_fault(void *argument) {
    worker *w = argument;
    for (int round = 0; round < (is_quick() ? 2 : 10); round++) {
        int y[THREADS];
        pthread_barrier_wait(w->barrier);
        w->wrong_scans += !scans_correctly(&w->job);
        plait_status status =
            PLAIT_RUN(w->job.context, "y = 1 / x", plait_in("x", PLAIT_SPAN(w->divisors, THREADS)),
                      plait_out("y", PLAIT_SPAN(y, THREADS), NULL));
        pthread_barrier_wait(w->barrier); /* by now every thread has set a message */
        w->wrong_messages += status != PLAIT_ERROR_FAULT || !strstr(plait_error(), w->own_row);
    }
    return NULL;
}

static void threads_share_a_cold_context_but_not_their_errors(const test_device *device) {
    plait_context *context = open_again(device);
    pthread_barrier_t barrier;
    pthread_t threads[THREADS];
    worker workers[THREADS];
    assert_int_equal(pthread_barrier_init(&barrier, NULL, THREADS), 0);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){new_scan_job(context, i), &barrier, .own_row = text_of("row %d", i)};
        for (int row = 0; row < THREADS; row++)
            workers[i].divisors[row] = row - i;
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, scan_and_fault, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    pthread_barrier_destroy(&barrier);
    plait_close(context);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(workers[i].wrong_scans, 0);
        assert_int_equal(workers[i].wrong_messages, 0);
    }
}

enum child_verdict { CHILD_OK, INHERITED_CONTEXT_MISBEHAVED, NEW_CONTEXT_MISBEHAVED };

static enum child_verdict run_child(scan_job job, bool demands_gpu) {
    alarm(CHILD_PATIENCE_SECONDS); /* a child waiting for its parent's threads would never end */
    if (demands_gpu ? run_scan(&job) != PLAIT_ERROR_DEVICE : !scans_correctly(&job))
        return INHERITED_CONTEXT_MISBEHAVED;
    if (plait_open("auto", &job.context) != PLAIT_OK || !scans_correctly(&job))
        return NEW_CONTEXT_MISBEHAVED;
    return CHILD_OK;
}

static void a_forked_child_computes_on_the_cpu(const test_device *device) {
    scan_job job = new_scan_job(device->context, 1);
    assert_true(scans_correctly(&job));
    pid_t child = fork();
    if (child == 0)
        _exit(run_child(job, device->is_gpu));
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), CHILD_OK);
    assert_true(scans_correctly(&job));
}

static bool flush_denormals(void) {
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040); /* flush-to-zero and denormals-are-zero */
    return true;
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1 << 24));
    return true;
#else
    return false;
#endif
}

typedef struct odd_mode_call {
    plait_context *context;
    column x, y;
    plait_status status;
    bool could_flush, mode_survived;
} odd_mode_call;

/* On a thread of its own, so that the threads which plait starts for it inherit the mode. */
static void *call_in_odd_mode(void *argument) {
    odd_mode_call *call = argument;
    call->could_flush = fesetround(FE_UPWARD) == 0 && flush_denormals();
    call->status = PLAIT_RUN(call->context, "y = x * 0.7 + (k * 0.5 + 1e-40f) |> scan(sum)",
                             plait_in("x", span_of(call->x)), plait_in("k", PLAIT_SCALAR(3e-41F)),
                             plait_out("y", span_of(call->y), NULL));
    volatile float denormal = 1e-40F, half = 0.5F;
    volatile float product = denormal * half;
    uint32_t bits = 1;
    memcpy(&bits, &(float){product}, sizeof bits);
    call->mode_survived = bits == 0 && fegetround() == FE_UPWARD;
    return NULL;
}

static void the_callers_float_modes_neither_matter_nor_change(const test_device *device) {
    column x = random_between(PLAIT_U32, is_quick() ? 70001 : 300001, 0, 100000, 2);
    x.type = PLAIT_F32; /* denormals */
    column offset = binary(ADD, binary(MULTIPLY, f32(3e-41F), f32(0.5F)), f32(1e-40F));
    column terms = binary(ADD, binary(MULTIPLY, x, f32(0.7F)), offset);
    odd_mode_call call = {.context = device->context, .x = x, .y = zeros(x.type, x.count)};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, call_in_odd_mode, &call), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    if (!call.could_flush)
        skip_test("the test cannot set flush-to-zero on this processor");
    assert_int_equal(call.status, PLAIT_OK);
    assert_true(call.mode_survived);
    assert_same_bytes(call.y.bytes, scan_from(totals(PLAIT_SUM, terms, all_rows)).bytes,
                      size_of(x));
}

typedef struct array_user {
    plait_context *context;
    plait_array *array;
    _Atomic bool stops;
} array_user;

static plait_status sum_array(plait_context *context, plait_array *array) {
    int64_t sum;
    return plait_reduce(context, PLAIT_SUM, plait_whole(array), PLAIT_SPAN(&sum, 1));
}

static void *keep_uploading(void *shared) {
    array_user *user = shared;
    while (!user->stops && plait_refresh(plait_whole(user->array)) == PLAIT_OK)
        sum_array(user->context, user->array);
    return NULL;
}

static void a_child_can_use_an_array_that_was_being_moved(const test_device *device) {
    enum { FORKS = 12 };
    plait_context *serial;
    array_user user = {.context = device->context};
    assert_ok(plait_open("serial", &serial));
    assert_ok(plait_array_new(PLAIT_I32, 1 << 21, &user.array));
    assert_ok(sum_array(user.context, user.array));
    assert_ok(sum_array(serial, user.array));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_uploading, &user), 0);
    int failures = 0;
    for (int i = 0; i < FORKS && failures == 0; i++) {
        int status = -1;
        pid_t child = fork();
        if (child == 0) {
            alarm(CHILD_PATIENCE_SECONDS);
            _exit(sum_array(serial, user.array));
        }
        waitpid(child, &status, 0);
        failures += status != 0;
    }
    user.stops = true;
    pthread_join(thread, NULL);
    assert_int_equal(failures, 0);
    assert_ok(plait_array_free(user.array));
    plait_close(serial);
}

static const test_entry tests[] = {
    TEST_IN_WAYS(a_child_can_use_an_array_that_was_being_moved, PLAIN),
    TEST_ON_EACH_DEVICE(threads_share_a_cold_context_but_not_their_errors),
    TEST_ON_EACH_DEVICE(a_forked_child_computes_on_the_cpu),
    TEST_ON_EACH_DEVICE(the_callers_float_modes_neither_matter_nor_change),
};
const test_topic process_topic = {tests, COUNT_OF(tests)};
