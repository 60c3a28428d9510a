/* How tests are listed, and how they fail or skip. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <plait/plait.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

struct test_device;

/* How a device is tested. A GPU is tested in each of the last three ways. */
typedef enum test_way {
    ON_HOST = 1,  /* any CPU device */
    PLAIN = 2,    /* default options, and data as each test gives it */
    RESIDENT = 4, /* trials bind dense data as arrays, so that passes run on device copies */
    STREAMED = 8  /* a cap on device memory so small that modest lengths cross many chunks */
} test_way;

typedef struct test_entry {
    const char *name;
    void (*once)(void);
    void (*on_device)(const struct test_device *device);
    unsigned ways;
} test_entry;

typedef struct test_topic {
    const test_entry *entries;
    size_t count;
} test_topic;

#define TEST(function) \
    { #function, function, NULL, 0 }
#define TEST_IN_WAYS(function, ways) \
    { #function, NULL, function, ways }
#define TEST_ON_EACH_DEVICE(function) TEST_IN_WAYS(function, ON_HOST | PLAIN | STREAMED)

PRINTF_LIKE(1) _Noreturn void fail_test(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void skip_test(const char *format, ...);

/* PLAIT_TEST_QUICK is set: the suite is under an emulator or another slow tool. */
bool is_quick(void);

/* Zeroed memory that lasts until the test ends, or calls release_test_memory. */
void *test_memory(size_t bytes);
void release_test_memory(void);
/* Releases `memory`, which came from test_memory, and all that came after it. */
void release_test_memory_from(const void *memory);
/* A string in test memory. */
PRINTF_LIKE(1) const char *text_of(const char *format, ...);

/* On an error, also requires a message that contains `words`. */
void check_status(plait_status actual, plait_status expected, const char *words, const char *file,
                  int line);
#define assert_ok(call) check_status(call, PLAIT_OK, "", __FILE__, __LINE__)
#define assert_error(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
#define assert_refused(call) assert_error(call, PLAIT_ERROR_ARGUMENT, "")

/* Unlike assert_memory_equal, is quick and reports only the first difference. */
void check_bytes(const void *actual, const void *expected, size_t size, const char *file, int line);
#define assert_same_bytes(actual, expected, size) \
    check_bytes(actual, expected, size, __FILE__, __LINE__)
/* Requires `array` to start with the values listed. */
#define assert_elements(type, array, ...) \
    assert_same_bytes(array, ((const type[]){__VA_ARGS__}), sizeof((const type[]){__VA_ARGS__}))

#endif
