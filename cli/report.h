/* How the command fails: one message on standard error, and an exit status passed up. */
#ifndef PLAIT_CLI_REPORT_H
#define PLAIT_CLI_REPORT_H

#include <plait/plait.h>

typedef enum exit_status { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 } exit_status;

__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

#define FAIL(...) (report(__VA_ARGS__), STATUS_FAILED)
#define FAIL_USAGE(...) (report(__VA_ARGS__), STATUS_USAGE)

/* Reports the library's message, if the call failed. */
static inline exit_status check_call(plait_status status) {
    return status == PLAIT_OK ? STATUS_OK : FAIL("%s", plait_error());
}

/* Fails if anything printed so far did not reach standard output. */
exit_status flush_stdout(void);

#endif
