#include "cpu/sort/team.h"

#include "core/threads.h"

#include <sched.h>
#include <stdbool.h>

struct pl_team {
    int threads;
    void (*lead)(pl_team *team, void *job);
    void *leaders_job;
    /* The current step. These change only while every share is done. */
    void (*work)(void *job, int share);
    void *job;
    _Atomic int untaken;
    _Atomic size_t done;
    _Atomic bool is_dismissed;
};

static void take_shares(pl_team *team) {
    for (int untaken = atomic_load(&team->untaken); untaken > 0;) {
        if (atomic_compare_exchange_weak(&team->untaken, &untaken, untaken - 1)) {
            team->work(team->job, untaken - 1);
            atomic_fetch_add(&team->done, 1);
        }
    }
}

static void take_part(void *shared, int thread, int threads) {
    pl_team *team = shared;
    (void)threads;
    if (thread == 0) {
        team->lead(team, team->leaders_job);
        atomic_store(&team->is_dismissed, true);
    }
    for (; thread < team->threads && !atomic_load(&team->is_dismissed); sched_yield())
        take_shares(team);
}

void pl_lead_team(int pool, int threads, void (*lead)(pl_team *team, void *job), void *job) {
    pl_team team = {.threads = threads, .lead = lead, .leaders_job = job};
    /* Always the whole pool: OpenMP ends the threads that a smaller team leaves out. */
    if (threads > 1)
        pl_in_parallel(pool, take_part, &team);
    else
        lead(&team, job);
}

void pl_share_out(pl_team *team, int shares, void (*work)(void *job, int share), void *job) {
    if (shares == 1) {
        work(job, 0);
        return;
    }
    team->work = work;
    team->job = job;
    atomic_store(&team->done, 0);
    atomic_store(&team->untaken, shares);
    take_shares(team);
    pl_wait_for_turn(&team->done, (size_t)shares);
}
