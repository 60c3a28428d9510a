#include "place/place.h"

#include "core/util.h"

/* Nanoseconds, from a Zen 3 core with AVX2 and data in its cache. */
#define TEAM_START 2500.0
#define LEAST_SHARE 1500.0

enum { TOO_FEW_ROWS = 256, MEASURED_VECTOR_BYTES = 32 };

static double time_per_row(const pl_node *node) {
    double lanes = pl_types[node->type].size == 8 ? 2 : 1;
    switch (node->op) {
    case PL_GATHER:
    case PL_RANDOM:
        return 0.8;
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

int pl_place_threads(const pl_pass *pass, const pl_job *job, int threads, int vector_bytes) {
    uint64_t rows = job->slots[pass->length];
    if (rows <= TOO_FEW_ROWS)
        return 1;
    double time = 0, times_run = (double)rows;
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        if (node->op == PL_LOOP || node->op == PL_REPEAT)
            times_run = (double)rows * (node->op == PL_LOOP ? (double)job->slots[node->ref] : 1);
        else if (!node->uniform)
            time += times_run * time_per_row(node);
    }
    double shares = (time * MEASURED_VECTOR_BYTES / vector_bytes - TEAM_START) / LEAST_SHARE;
    return shares < 2 ? 1 : (int)PL_MIN_OF(shares, threads);
}
