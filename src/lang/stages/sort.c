/* `sort`, from the back ends' sort of one key with at most one value.
 *
 * More values than one are fetched afterwards, by the rows' sorted positions. A key of several
 * words is sorted by each in turn, from the least significant. */
#include "lang/stages/cargo.h"

/* A key's leaves, with neighbouring integers packed together. */
typedef struct key_words {
    int leaf_count, count;
    pl_value leaves[PL_MAX_LEAVES], words[PL_MAX_LEAVES];
    int shifts[PL_MAX_LEAVES]; /* of each leaf in its word; PL_NONE if it is the word */
} key_words;

static int width_of(plait_type type) {
    return type == PLAIT_BOOL ? 1 : 8 * pl_types[type].size;
}

static int with_constant(pl_graph *graph, pl_op op, int node, pl_wide constant) {
    return pl_binary(graph, op, node,
                     pl_constant(graph, pl_node_at(graph, node)->type, (uint64_t)constant));
}

static pl_value pack(pl_graph *graph, key_words *key, int first, int end, int width) {
    plait_type type = width <= 32 ? PLAIT_U32 : PLAIT_U64;
    int word = PL_NONE;
    for (int i = first; i < end; i++) {
        pl_value leaf = key->leaves[i];
        key->shifts[i] = width -= width_of(leaf.type);
        int bits =
            with_constant(graph, PL_SUB, pl_convert(graph, leaf, type).node, pl_lowest(leaf.type));
        word =
            i == first
                ? bits
                : pl_binary(graph, PL_OR,
                            with_constant(graph, PL_SHIFT_LEFT, word, width_of(leaf.type)), bits);
    }
    return pl_typed(word, type);
}

static pl_value unpack(pl_graph *graph, pl_value word, int shift, plait_type type) {
    if (shift == PL_NONE)
        return word;
    int bits = with_constant(graph, PL_AND, with_constant(graph, PL_SHIFT_RIGHT, word.node, shift),
                             pl_highest(type) - pl_lowest(type));
    return pl_convert(
        graph, pl_typed(with_constant(graph, PL_ADD, bits, pl_lowest(type)), word.type), type);
}

static void find_words(pl_scope *scope, pl_value value, key_words *key) {
    key->leaf_count = pl_leaves_of(&scope->tuples, value, key->leaves);
    key->count = 0;
    for (int first = 0, end; first < key->leaf_count; first = end) {
        int width = 0;
        for (end = first; end < key->leaf_count && !pl_is_float(key->leaves[end].type) &&
                          width + width_of(key->leaves[end].type) <= 64;
             end++)
            width += width_of(key->leaves[end].type);
        if (end > first + 1) {
            key->words[key->count++] = pack(scope->graph, key, first, end, width);
        } else {
            key->words[key->count++] = key->leaves[first];
            key->shifts[first] = PL_NONE;
            end = first + 1;
        }
    }
}

static bool is_same(pl_value a, pl_value b) {
    return a.node == b.node && a.type == b.type;
}

/* The leaf of a one-word key that the column is, or PL_NONE. */
static int find_in_key(const key_words *key, pl_value column) {
    for (int i = 0; key->count == 1 && i < key->leaf_count; i++) {
        if (is_same(column, key->leaves[i]))
            return i;
    }
    return PL_NONE;
}

/* What has to be computed is sorted where it is stored. */
static void find_buffers(pl_graph *graph, pl_column column, int *from, int *to) {
    column.value = pl_movable(graph, column.value);
    *from = pl_loaded_from(graph, column);
    if (*from != PL_NONE) {
        *to = pl_new_temporary(graph, column.value.type, column.length, column.length);
    } else {
        *from = *to = pl_copy_of(graph, column);
        graph->is_rewritten[*to] = true;
    }
}

/* Sorts the columns of these rows, of which `value` may be NULL. Returns their new length. */
static int sort_columns(const pl_stage *stage, int length, int mask, pl_value *key,
                        pl_value *value) {
    pl_graph *graph = stage->scope->graph;
    pl_whole whole = {.values = PL_NONE, .values_out = PL_NONE, .descending = stage->descending};
    find_buffers(graph, (pl_column){*key, length, mask}, &whole.keys, &whole.keys_out);
    if (value && mask == PL_NONE && pl_node_at(graph, value->node)->op == PL_INDEX)
        whole.values_out = pl_new_temporary(graph, PLAIT_I64, length, length);
    else if (value)
        find_buffers(graph, (pl_column){*value, length, mask}, &whole.values, &whole.values_out);
    length = graph->plan->buffers[whole.keys_out].length;
    pl_add_whole_pass(graph, (pl_whole_pass){PL_SORTS, whole, length, 0});
    *key = pl_convert(graph, pl_load(graph, whole.keys_out), key->type);
    if (value)
        *value = pl_convert(graph, pl_load(graph, whole.values_out), value->type);
    return length;
}

void pl_sort_rows(const pl_stage *stage, pl_value key_value, pl_cargo *cargo) {
    pl_scope *scope = stage->scope;
    pl_graph *graph = scope->graph;
    key_words key;
    find_words(scope, key_value, &key);
    const pl_value *lone = NULL;
    bool fetches = key.count > 1;
    for (const pl_value *column = cargo->columns; column < cargo->columns + cargo->count;
         column++) {
        if (pl_stays(graph, *column) || find_in_key(&key, *column) != PL_NONE)
            continue;
        fetches |= lone && !is_same(*lone, *column);
        lone = column;
    }

    int unsorted = scope->rows.length;
    pl_value word = key.words[key.count - 1];
    pl_value value = lone && !fetches ? *lone : pl_row_number(graph);
    int length =
        sort_columns(stage, unsorted, scope->rows.mask, &word, lone || fetches ? &value : NULL);
    for (int i = key.count - 1; i-- > 0;) {
        word = pl_fetch(graph, key.words[i], unsorted, value.node);
        sort_columns(stage, length, PL_NONE, &word, &value);
    }
    pl_move_rows(stage, length);

    for (pl_value *column = cargo->columns; column < cargo->columns + cargo->count; column++) {
        int leaf = find_in_key(&key, *column);
        if (leaf != PL_NONE)
            *column = unpack(graph, word, key.shifts[leaf], column->type);
        else if (!pl_stays(graph, *column))
            *column = fetches ? pl_fetch(graph, *column, unsorted, value.node) : value;
    }
    pl_unpack(scope, cargo);
}

void pl_lower_sort(const pl_stage *stage) {
    pl_value key = pl_lower_key(stage);
    pl_cargo cargo = {0};
    pl_pack(stage->scope, &cargo, &pl_need_rows(stage)->it);
    pl_pack_names(stage, &cargo);
    pl_sort_rows(stage, key, &cargo);
}
