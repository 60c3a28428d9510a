#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char message[PL_MESSAGE_SIZE];

void pl_set_error(const char *format, ...) {
    char fresh[PL_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(fresh, sizeof fresh, format, args);
    va_end(args);
    memcpy(message, fresh, strlen(fresh) + 1);
}

const char *plait_error(void) {
    return message;
}
