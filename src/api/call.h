#ifndef PLAIT_API_CALL_H
#define PLAIT_API_CALL_H

#include "api/context.h"

/* Runs a program on arguments that have its signature. */
plait_status pl_call(plait_context *context, pl_compiled *compiled, const plait_arg *args);

#endif
