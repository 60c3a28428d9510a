#include "support/workloads.h"

trial *combining_trial(const char *stage, plait_op op, column x) {
    trial *t = trial_of(text_of("y = x |> %s(%s)", stage, combiner_name(op)));
    column running = totals_in(x.type, op, x, all_rows);
    given(t, "x", x);
    if (strcmp(stage, "reduce") == 0)
        expect_total(t, "y", running);
    else
        expect_rows(t, "y", strcmp(stage, "scan") == 0 ? scan_from(running) : exscan_from(running));
    return t;
}

trial *compaction_trial(column values, column kept) {
    column x = zeros(values.type, values.count), is_nonzero = zeros(PLAIT_BOOL, values.count);
    for (size_t row = 0; row < x.count; row++) {
        if (!is_true(value_at(kept, row)))
            continue;
        value v = value_at(values, row);
        set_value(x, row, is_true(v) ? v : from_integer(x.type, 1));
        is_nonzero.bytes[row] = true;
    }
    trial *t = trial_of("y = x |> filter(it != 0)");
    given(t, "x", x);
    expect_kept(t, "y", x, is_nonzero);
    return t;
}

static column three_x_plus_one(column x) {
    return binary(ADD, binary(MULTIPLY, i32(3), x), i32(1));
}

static trial *map_trial(column x) {
    trial *t = trial_of(text_of("y = %s(3*x + 1)", facts[x.type].name));
    given(t, "x", x);
    expect_rows(t, "y", cast(x.type, three_x_plus_one(x)));
    return t;
}

static trial *filter_scan_trial(const char *expression, column x, column mapped) {
    trial *t = trial_of(text_of("y = %s |> filter(it > limit) |> scan(sum)", expression));
    column limit = integer_scalar(x.type, 10);
    column kept = binary(GREATER, mapped, limit);
    given(t, "x", x);
    given(t, "limit", limit);
    expect_kept(t, "y", scan_from(totals_in(x.type, PLAIT_SUM, mapped, kept)), kept);
    return t;
}

trial *workload_trial(workload which, size_t rows) {
    static const plait_type types[WORKLOAD_COUNT] = {
        [MAP_I32] = PLAIT_I32,         [MAP_U8] = PLAIT_U8,       [SCAN_I32] = PLAIT_I32,
        [SCAN_F32] = PLAIT_F32,        [SCAN_F64] = PLAIT_F64,    [EXSCAN_I32] = PLAIT_I32,
        [REDUCE_I32] = PLAIT_I32,      [REDUCE_F32] = PLAIT_F32,  [COMPACT_I32] = PLAIT_I32,
        [COMPACT_U8] = PLAIT_U8,       [COMPACT_F64] = PLAIT_F64, [MAP_FILTER_SCAN_I32] = PLAIT_I32,
        [FILTER_SCAN_F32] = PLAIT_F32,
    };
    column x = random_values(types[which], rows, which);
    switch (which) {
    case MAP_I32:
    case MAP_U8:
        return map_trial(x);
    case SCAN_I32:
    case SCAN_F32:
    case SCAN_F64:
        return combining_trial("scan", PLAIT_SUM, x);
    case EXSCAN_I32:
        return combining_trial("exscan", PLAIT_SUM, x);
    case REDUCE_I32:
    case REDUCE_F32:
        return combining_trial("reduce", PLAIT_SUM, x);
    case MAP_FILTER_SCAN_I32:
        return filter_scan_trial("3*x + 1", x, three_x_plus_one(x));
    case FILTER_SCAN_F32:
        return filter_scan_trial("x", x, x);
    default:
        return compaction_trial(x, random_flags(rows, 50, WORKLOAD_COUNT));
    }
}

trial *in_place(trial *t) {
    t->bindings[t->binding_count - 1].reuses = &t->bindings[0];
    return t;
}

plait_array *wrap(column c) {
    plait_array *array = NULL;
    assert_ok(plait_array_wrap(span_of(c), &array));
    return array;
}

column running_sums(column x) {
    return scan_from(totals_in(x.type, PLAIT_SUM, x, all_rows));
}
