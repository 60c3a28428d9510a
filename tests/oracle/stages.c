#include "oracle/stages.h"

#include <stdlib.h>

#include "support/harness.h"

/* ---- Rows ---- */

static bool is_kept(const pipeline *p, size_t row) {
    return p->kept.bytes[row];
}

static void place_afresh(pipeline *p, column index) {
    p->index->values = index;
    p->kept = zeros(PLAIT_BOOL, index.count);
    memset(p->kept.bytes, true, index.count);
    p->is_scalar = false;
}

void start_rows(pipeline *p, size_t count) {
    place_afresh(p, row_numbers(count));
}

static void become_scalar(pipeline *p, term *it) {
    start_rows(p, 1);
    p->it = it;
    p->is_scalar = true;
}

pipeline scalar_pipeline(void) {
    pipeline p = {.index = column_term(i64(0))};
    become_scalar(&p, NULL);
    return p;
}

/* Columns of zeros, with the shape and types of `like`. */
static term *blank_columns(term *like, size_t count) {
    term_list leaves = leaves_of(like);
    for (size_t i = 0; i < leaves.count; i++)
        leaves.at[i] = column_term(zeros(leaves.at[i]->type, count));
    return with_leaves(like, leaves);
}

static term *gather_columns(term *columns, column rows) {
    term_list leaves = leaves_of(columns);
    for (size_t i = 0; i < leaves.count; i++)
        leaves.at[i] = column_term(gather(leaves.at[i]->values, rows));
    return with_leaves(columns, leaves);
}

static column rows_where(column condition) {
    return kept_rows(row_numbers(condition.count), condition);
}

static void take_rows(pipeline *p, column rows) {
    p->it = gather_columns(p->it, rows);
    place_afresh(p, gather(p->index->values, rows));
}

term *results_of(const pipeline *p) {
    return gather_columns(p->it, p->is_scalar ? i64(0) : rows_where(p->kept));
}

/* The leaves of a tuple in one row. */
typedef struct record {
    value parts[MAX_LEAVES];
} record;

static void load_record(const term_list *leaves, size_t row, record *loaded) {
    for (size_t i = 0; i < leaves->count; i++)
        loaded->parts[i] = evaluate(leaves->at[i], row);
}

static void store_record(const term_list *columns, size_t row, const record *stored) {
    for (size_t i = 0; i < columns->count; i++)
        set_value(columns->at[i]->values, row, stored->parts[i]);
}

void map_stage(pipeline *p, term *expression) {
    p->it = blank_columns(expression, p->kept.count);
    const term_list from = leaves_of(expression), to = leaves_of(p->it);
    for (size_t i = 0; i < from.count; i++)
        for (size_t row = 0; row < p->kept.count; row++)
            if (is_kept(p, row))
                set_value(to.at[i]->values, row, evaluate(from.at[i], row));
}

void filter_stage(pipeline *p, const term *condition) {
    for (size_t row = 0; row < p->kept.count; row++)
        p->kept.bytes[row] = is_kept(p, row) && is_true(evaluate(condition, row));
    p->is_scalar = false;
}

void expand_stage(pipeline *p, const term *counts) {
    size_t total = 0;
    for (size_t row = 0; row < p->kept.count; row++)
        total += is_kept(p, row) ? evaluate(counts, row).bits : 0;
    column rows = zeros(PLAIT_I64, total);
    for (size_t row = 0, next = 0; row < p->kept.count; row++)
        for (size_t n = is_kept(p, row) ? evaluate(counts, row).bits : 0; n > 0; n--)
            set_integer(rows, next++, row);
    take_rows(p, rows);
}

void count_stage(pipeline *p) {
    become_scalar(p, column_term(i64((int64_t)count_kept(p->kept, p->kept.count))));
}

bool extreme_stage(pipeline *p, bool is_greatest) {
    const column rows = rows_where(p->kept), values = gather(p->it->values, rows);
    size_t best = 0;
    for (size_t i = 1; i < values.count && !is_nan(value_at(values, best)); i++) {
        int order = key_order(value_at(values, i), value_at(values, best));
        if (is_nan(value_at(values, i)) || (is_greatest ? order > 0 : order < 0))
            best = i;
    }
    value index = rows.count ? evaluate(p->index, value_at(rows, best).bits) : value_at(i64(0), 0);
    become_scalar(p, column_term(scalar(index)));
    return rows.count > 0;
}

/* ---- Keys ---- */

/* The parts of each kept row's key, side by side. */
typedef struct key_table {
    value *parts;
    size_t width;
    bool is_descending;
} key_table;

static key_table keys_of(const pipeline *p, term *key, bool is_descending) {
    const term_list leaves = leaves_of(key);
    value *parts = test_memory(p->kept.count * leaves.count * sizeof *parts);
    for (size_t row = 0; row < p->kept.count; row++)
        for (size_t i = 0; i < leaves.count && is_kept(p, row); i++)
            parts[row * leaves.count + i] = evaluate(leaves.at[i], row);
    return (key_table){parts, leaves.count, is_descending};
}

static int compare_keys(const key_table *keys, size_t first_row, size_t second_row) {
    for (size_t i = 0; i < keys->width; i++) {
        value a = keys->parts[first_row * keys->width + i];
        value b = keys->parts[second_row * keys->width + i];
        int order = key_order(a, b);
        if (order != 0)
            return keys->is_descending && !is_nan(a) && !is_nan(b) ? -order : order;
    }
    return 0;
}

static int compare_rows(const void *first, const void *second, void *keys) {
    const size_t a = *(const size_t *)first, b = *(const size_t *)second;
    int order = compare_keys(keys, a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

static column rows_in_order(const pipeline *p, term *key, bool is_descending) {
    key_table keys = keys_of(p, key, is_descending);
    column rows = rows_where(p->kept);
    qsort_r(rows.bytes, rows.count, sizeof(size_t), compare_rows, &keys);
    return rows;
}

void sort_stage(pipeline *p, term *key, bool is_descending) {
    take_rows(p, rows_in_order(p, key ? key : p->it, is_descending));
}

column sorting_order(column keys) {
    pipeline p = scalar_pipeline();
    start_rows(&p, keys.count);
    return rows_in_order(&p, column_term(keys), false);
}

column in_order(column keys) {
    return gather(keys, sorting_order(keys));
}

/* Without a key, no row starts a run. */
static column run_starts(const pipeline *p, term *key) {
    column starts = zeros(PLAIT_BOOL, p->kept.count);
    if (!key)
        return starts;
    const key_table keys = keys_of(p, key, false);
    for (size_t row = 0, previous = SIZE_MAX; row < starts.count; row++) {
        if (!is_kept(p, row))
            continue;
        starts.bytes[row] = previous == SIZE_MAX || compare_keys(&keys, previous, row) != 0;
        previous = row;
    }
    return starts;
}

void unique_stage(pipeline *p, term *key) {
    filter_stage(p, column_term(run_starts(p, key ? key : p->it)));
}

/* ---- Combining ---- */

static term *operand_like(term *values) {
    term_list leaves = leaves_of(values);
    for (size_t i = 0; i < leaves.count; i++)
        leaves.at[i] = constant_term(from_integer(leaves.at[i]->type, 0));
    return with_leaves(values, leaves);
}

combiner own_combiner(term *values) {
    return (combiner){.left = operand_like(values), .right = operand_like(values)};
}

combiner built_in_combiner(plait_op op, term *values) {
    term_list identities = leaves_of(values);
    for (size_t i = 0; i < identities.count; i++)
        identities.at[i] =
            constant_term(identity_of(op, combined_type(op, identities.at[i]->type)));
    term *identity = with_leaves(values, identities);
    combiner made = own_combiner(identity);
    term_list results = leaves_of(made.left), right = leaves_of(made.right);
    for (size_t i = 0; i < results.count; i++)
        results.at[i] = new_term((term){BINARY, right.at[i]->type, (int)combining_op(op),
                                        .parts = {2, {results.at[i], right.at[i]}}});
    return (combiner){made.left, made.right, with_leaves(values, results), identity, true};
}

typedef struct flat_combiner {
    term_list left, right, result;
    record identity;
} flat_combiner;

static flat_combiner flattened(const combiner *op) {
    flat_combiner flat = {.left = leaves_of(op->left),
                          .right = leaves_of(op->right),
                          .result = leaves_of(op->result)};
    const term_list identity = leaves_of(op->identity);
    load_record(&identity, 0, &flat.identity);
    return flat;
}

static void combine_into_right(const flat_combiner *op, const record *left, record *right) {
    for (size_t i = 0; i < op->left.count; i++) {
        op->left.at[i]->constant = cast_value(op->left.at[i]->type, left->parts[i]);
        op->right.at[i]->constant = cast_value(op->right.at[i]->type, right->parts[i]);
    }
    load_record(&op->result, 0, right);
}

typedef struct flagged {
    bool starts_run;
    record values;
} flagged;

static void join_into_right(const flat_combiner *op, const flagged *left, flagged *right) {
    if (!right->starts_run)
        combine_into_right(op, &left->values, &right->values);
    right->starts_run |= left->starts_run;
}

/* Row n holds the first n rows combined. Those rows are a few balanced trees, one for each bit of
 * n, and each tree is kept with the total up to its end. */
static term *running_totals(const pipeline *p, const combiner *op, column starts) {
    const flat_combiner flat = flattened(op);
    term *all_totals = blank_columns(op->left, starts.count + 1);
    const term_list values = leaves_of(p->it), columns = leaves_of(all_totals);
    flagged trees[64], totals_after[64] = {{false, flat.identity}};
    size_t depth = 0;
    store_record(&columns, 0, &flat.identity);
    for (size_t row = 0; row < starts.count; row++) {
        flagged tree = {starts.bytes[row], flat.identity};
        if (is_kept(p, row))
            load_record(&values, row, &tree.values);
        for (size_t n = row + 1; n % 2 == 0; n /= 2)
            join_into_right(&flat, &trees[depth--], &tree);
        depth++;
        trees[depth] = totals_after[depth] = tree;
        join_into_right(&flat, &totals_after[depth - 1], &totals_after[depth]);
        store_record(&columns, row + 1, &totals_after[depth].values);
    }
    return all_totals;
}

void scan_stage(pipeline *p, const combiner *op, term *key, bool is_exclusive) {
    const column starts = run_starts(p, key);
    column rows = zeros(PLAIT_I64, starts.count);
    for (size_t row = 0; row < rows.count; row++)
        set_integer(rows, row, !is_exclusive ? row + 1 : starts.bytes[row] ? 0 : row);
    p->it = gather_columns(running_totals(p, op, starts), rows);
    p->is_scalar = false;
}

void reduce_stage(pipeline *p, const combiner *op, term *key) {
    const column starts = run_starts(p, key), firsts = rows_where(starts);
    term *all_totals = running_totals(p, op, starts);
    if (!key) {
        become_scalar(p, gather_columns(all_totals, i64((int64_t)starts.count)));
        return;
    }
    column ends = zeros(PLAIT_I64, firsts.count);
    for (size_t run = 0; run < ends.count; run++)
        set_integer(ends, run,
                    run + 1 < ends.count ? value_at(firsts, run + 1).bits : starts.count);
    take_rows(p, firsts);
    p->it = gather_columns(all_totals, ends);
}

/* ---- Slots ---- */

/* Leaves a row for each slot that gets any, and returns those slots. */
static column reduce_by_slot(pipeline *p, term *at, const combiner *op) {
    pipeline positions = *p;
    map_stage(&positions, at);
    p->index->values = cast(PLAIT_I64, positions.it->values);
    sort_stage(p, p->index, false);
    reduce_stage(p, op, p->index);
    return p->index->values;
}

void scatter_stage(pipeline *p, term *at, size_t slot_count, const combiner *op) {
    if (op && !op->is_built_in)
        at = column_term(reduce_by_slot(p, at, op));
    const flat_combiner flat = op ? flattened(op) : (flat_combiner){0};
    term *slots = blank_columns(op ? op->left : p->it, slot_count);
    const term_list values = leaves_of(p->it), columns = leaves_of(slots);
    for (size_t slot = 0; op && slot < slot_count; slot++)
        store_record(&columns, slot, &flat.identity);
    for (size_t row = 0; row < p->kept.count; row++) {
        if (!is_kept(p, row))
            continue;
        const size_t slot = evaluate(at, row).bits;
        if (slot >= slot_count)
            fail_test("the test scatters outside the slots");
        record held = {0}, arriving = {0};
        load_record(&columns, slot, &held);
        load_record(&values, row, &arriving);
        if (op && op->is_built_in)
            combine_into_right(&flat, &held, &arriving);
        store_record(&columns, slot, &arriving);
    }
    start_rows(p, slot_count);
    p->it = slots;
}

void histogram_stage(pipeline *p, size_t bin_count) {
    term *at = p->it;
    map_stage(p, integer_literal(1));
    const combiner sum = built_in_combiner(PLAIT_SUM, p->it);
    scatter_stage(p, at, bin_count, &sum);
}
