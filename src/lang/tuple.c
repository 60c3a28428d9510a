#include "lang/tuple.h"

pl_value pl_new_tuple(pl_tuples *tuples, int part_count) {
    pl_value tuple = pl_typed(0, PLAIT_I32);
    if (tuples->count + part_count > PL_MAX_TUPLE_PARTS) {
        pl_reject(&tuples->graph->source, tuples->graph->place,
                  "a program's tuples may have at most %d parts in all", PL_MAX_TUPLE_PARTS);
        return tuple;
    }
    tuple.part_count = (uint8_t)part_count;
    tuple.first_part = (uint16_t)tuples->count;
    tuples->count += part_count;
    return tuple;
}

int pl_leaves_of(const pl_tuples *tuples, pl_value value, pl_value *leaves) {
    if (!pl_is_tuple(value) && leaves)
        *leaves = value;
    int count = !pl_is_tuple(value);
    for (int i = 0; i < value.part_count; i++)
        count += pl_leaves_of(tuples, pl_part_of(tuples, value, i), leaves ? leaves + count : NULL);
    return count;
}

pl_value pl_with_leaves(pl_tuples *tuples, pl_value like, const pl_value *leaves) {
    if (!pl_is_tuple(like))
        return *leaves;
    pl_value tuple = pl_new_tuple(tuples, like.part_count);
    for (int i = 0; i < tuple.part_count; i++) {
        pl_value part = pl_part_of(tuples, like, i);
        tuples->parts[tuple.first_part + i] = pl_with_leaves(tuples, part, leaves);
        leaves += pl_leaves_of(tuples, part, NULL);
    }
    return tuple;
}

static bool are_alike(const pl_tuples *tuples, pl_value a, pl_value b, bool in_type) {
    bool alike = a.part_count == b.part_count && (!in_type || a.type == b.type);
    for (int i = 0; alike && i < a.part_count; i++)
        alike = are_alike(tuples, pl_part_of(tuples, a, i), pl_part_of(tuples, b, i), in_type);
    return alike;
}

bool pl_same_shape(const pl_tuples *tuples, pl_value a, pl_value b) {
    return are_alike(tuples, a, b, false);
}

bool pl_same_type(const pl_tuples *tuples, pl_value a, pl_value b) {
    return are_alike(tuples, a, b, true);
}

pl_value pl_settle_all(pl_tuples *tuples, pl_value value) {
    pl_value leaves[PL_MAX_LEAVES];
    for (int i = pl_leaves_of(tuples, value, leaves); i-- > 0;)
        leaves[i] = pl_settle(tuples->graph, leaves[i]);
    return pl_with_leaves(tuples, value, leaves);
}

static char *write_type(char *end, const pl_tuples *tuples, pl_value value) {
    if (!pl_is_tuple(value))
        return stpcpy(end, pl_types[pl_settle(tuples->graph, value).type].name);
    for (int i = 0; i < value.part_count; i++)
        end = write_type(stpcpy(end, i ? ", " : "("), tuples, pl_part_of(tuples, value, i));
    return stpcpy(end, ")");
}

pl_type_name pl_name_of_type(const pl_tuples *tuples, pl_value value) {
    pl_type_name name;
    write_type(name.text, tuples, value);
    return name;
}
