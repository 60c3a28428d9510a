/* State that belongs to the whole process, and what a fork does to it. */
#ifndef PLAIT_CORE_PROCESS_H
#define PLAIT_CORE_PROCESS_H

#include <stdbool.h>

/* Guards the plan caches and the list of arrays. Hold it briefly: a fork waits for it, so that
 * the child never inherits it locked. */
void pl_lock(void);
void pl_unlock(void);

/* How many forks lie between the process that loaded plait and this one. */
unsigned pl_fork_depth(void);

#endif
