#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct allocation {
    struct allocation *previous;
    max_align_t memory[];
} allocation;

static allocation *latest_allocation;

void *test_memory(size_t bytes) {
    allocation *added = calloc(1, sizeof *added + bytes);
    if (!added)
        fail_test("no memory for %zu bytes", bytes);
    added->previous = latest_allocation;
    latest_allocation = added;
    return added->memory;
}

void release_test_memory_from(const void *memory) {
    for (bool is_done = false; latest_allocation && !is_done;) {
        allocation *previous = latest_allocation->previous;
        is_done = latest_allocation->memory == memory;
        free(latest_allocation);
        latest_allocation = previous;
    }
}

void release_test_memory(void) {
    release_test_memory_from(NULL);
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = test_memory(size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static void print_line(const char *format, va_list arguments) {
    (void)vprintf(format, arguments);
    (void)puts("");
    (void)fflush(stdout);
}

void fail_test(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    fail();
    abort();
}

void skip_test(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    skip();
    abort();
}

bool is_quick(void) {
    const char *setting = getenv("PLAIT_TEST_QUICK");
    return setting && *setting && strcmp(setting, "0") != 0;
}

void check_status(plait_status actual, plait_status expected, const char *words, const char *file,
                  int line) {
    const char *message = actual == PLAIT_OK ? "" : plait_error();
    if (actual != expected)
        fail_test("%s:%d: status %d, not %d\n%s", file, line, actual, expected, message);
    if (actual != PLAIT_OK && (!*message || !strstr(message, words)))
        fail_test("%s:%d: the message lacks \"%s\":\n%s", file, line, words, message);
}

void check_bytes(const void *actual, const void *expected, size_t size, const char *file,
                 int line) {
    if (memcmp(actual, expected, size) == 0)
        return;
    const unsigned char *got = actual, *wanted = expected;
    size_t at = 0;
    while (got[at] == wanted[at])
        at++;
    fail_test("%s:%d: byte %zu of %zu is %#x, not %#x", file, line, at, size, got[at], wanted[at]);
}
