/* Files that are being written. A signal that ends the process removes them first.
 * For the main thread only. */
#ifndef PLAIT_CLI_TEMPORARY_H
#define PLAIT_CLI_TEMPORARY_H

#include "report.h"

/* Creates a private file for temporaries_commit to rename to `destination`, an absolute path that
 * must stay valid until then. Returns its descriptor, or -1 with errno set. */
int temporary_create(const char *destination);

/* Renames every temporary file. No signal takes effect between the first and the last. */
exit_status temporaries_commit(void);

/* Removes every temporary file that has not been renamed. */
void temporaries_discard(void);

#endif
