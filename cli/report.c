#include "report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("plait: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

exit_status flush_stdout(void) {
    if (fflush(stdout) != 0 || ferror(stdout))
        return FAIL("cannot write to standard output: %s", strerror(errno));
    return STATUS_OK;
}
