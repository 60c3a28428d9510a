/* One thread leads a sort and hands out its steps in shares, which any thread of the team may take.
 * So the team starts only once, and a thread that is late or missing holds nothing up. */
#ifndef PLAIT_CPU_SORT_TEAM_H
#define PLAIT_CPU_SORT_TEAM_H

typedef struct pl_team pl_team;

/* Calls `lead` on this thread, with up to `threads - 1` others of the `pool` at its service. */
void pl_lead_team(int pool, int threads, void (*lead)(pl_team *team, void *job), void *job);

/* Returns when `work` has been called for each share. Only the leader may ask for more than one. */
void pl_share_out(pl_team *team, int shares, void (*work)(void *job, int share), void *job);

#endif
