#include "place/place.h"

#include "core/threads.h"
#include "core/util.h"

/* Nanoseconds, from a Zen 3 core with AVX2 and data in its cache. */
#define TEAM_START 1800.0
#define START_PER_THREAD 350.0
#define LEAST_SHARE 1500.0
#define SORT_PER_ROW 4.5

/* When other programs hold some of the cores, two of OpenMP's threads can end up spinning in turn
 * on one, and a pass then takes whole time slices. After one such, short passes stay serial. */
#define TIME_SLICE 3e6
#define PREDICTION_MARGIN 8
#define CROWDED_FOR 200000000

enum { MEASURED_VECTOR_BYTES = 32 };

static double time_per_row(const pl_node *node) {
    double lanes = pl_types[node->type].size == 8 ? 2 : 1;
    switch (node->op) {
    case PL_GATHER:
    case PL_RANDOM:
        return 0.8;
    case PL_SEARCH:
        return 10;
    case PL_PART:
    case PL_TALLY:
        return 0.4;
    case PL_DIV:
    case PL_REM:
    case PL_SQRT:
        return 0.3 * lanes * lanes;
    case PL_SCAN:
    case PL_EXSCAN:
        return 0.1 * lanes;
    case PL_STORE:
        return (node->operands[PL_MASK] == PL_NONE ? 0.02 : 0.08) * lanes;
    default:
        return (node->op == PL_LOAD || node->op == PL_COUNT ? 0.01 : 0.04) * lanes;
    }
}

static double serial_time(const pl_pass *pass, const pl_job *job) {
    uint64_t rows = job->slots[pass->length];
    if (pass->kind != PL_OVER_ROWS)
        return pass->kind == PL_SORTS ? (double)rows * SORT_PER_ROW : 0;
    double time = 0, times_run = (double)rows;
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        if (node->op == PL_LOOP || node->op == PL_REPEAT)
            times_run = (double)rows * (node->op == PL_LOOP ? (double)job->slots[node->ref] : 1);
        else if (!node->uniform)
            time += times_run * time_per_row(node);
    }
    return time;
}

pl_placement pl_place_pass(pl_placer *placer, const pl_pass *pass, const pl_job *job) {
    pl_placement placement = {.threads = 1};
    /* Wider vectors gain nothing: by then the cache sets the pace. */
    placement.serial_time = serial_time(pass, job) * MEASURED_VECTOR_BYTES /
                            PL_MIN_OF(placer->vector_bytes, MEASURED_VECTOR_BYTES);
    double shares =
        (placement.serial_time - TEAM_START - START_PER_THREAD * placer->threads) / LEAST_SHARE;
    if (shares < 2)
        return placement;
    placement.started = pl_nanoseconds();
    if (placement.serial_time > TIME_SLICE || placement.started >= placer->crowded_until)
        placement.threads = (int)PL_MIN_OF(shares, placer->threads);
    return placement;
}

void pl_placement_ended(pl_placer *placer, const pl_placement *placement, int64_t now) {
    if ((double)(now - placement->started) >
        TIME_SLICE + PREDICTION_MARGIN * placement->serial_time)
        placer->crowded_until = now + CROWDED_FOR;
}
