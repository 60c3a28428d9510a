#include "oracle/program.h"

#include <ctype.h>

#include "oracle/reader.h"
#include "support/harness.h"

/* ---- Names ---- */

static size_t position_in(const definitions *list, const char *name) {
    size_t i = 0;
    while (i < list->count && strcmp(list->at[i].name, name) != 0)
        i++;
    return i;
}

void define(definitions *list, const char *name, term *meaning) {
    const size_t i = position_in(list, name);
    if (i == COUNT_OF(list->at))
        fail_test("the test's program has too many names");
    list->at[i] = (definition){name, meaning};
    list->count += i == list->count;
}

term *meaning_in(const definitions *list, const char *name) {
    const size_t i = position_in(list, name);
    return i < list->count ? list->at[i].meaning : NULL;
}

term *value_of(const scope *s, const char *name) {
    term *assigned = meaning_in(&s->assigned, name);
    return assigned ? assigned : meaning_in(&s->inputs, name);
}

void note_whole_array(scope *s, size_t length) {
    s->longest_whole = length > s->longest_whole ? length : s->longest_whole;
}

size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* ---- Stages ---- */

static bool accept_built_in(reader *r, plait_op op) {
    reader ahead = *r;
    if (value_of(r->scope, combiner_name(op)) || !accept_word(&ahead, combiner_name(op)) ||
        accept(&ahead, "("))
        return false;
    *r = ahead;
    return true;
}

static combiner read_combiner(reader *r) {
    for (plait_op op = PLAIT_SUM; op <= PLAIT_XOR; op++)
        if (accept_built_in(r, op))
            return built_in_combiner(op, r->pipeline.it);
    combiner own = own_combiner(r->pipeline.it);
    r->combiner = &own;
    own.result = read_expression(r);
    r->combiner = NULL;
    require(r, ",");
    own.identity = read_expression(r);
    return own;
}

static term *read_key(reader *r) {
    accept(r, ",");
    if (!accept_word(r, "by"))
        return NULL;
    require(r, "=");
    return read_expression(r);
}

static void read_fold(reader *r, const char *stage) {
    const combiner op = read_combiner(r);
    if (strcmp(stage, "reduce") == 0)
        reduce_stage(&r->pipeline, &op, read_key(r));
    else
        scan_stage(&r->pipeline, &op, read_key(r), strcmp(stage, "exscan") == 0);
}

static void read_repeat(reader *r) {
    size_t count = read_count(r);
    require(r, ",");
    for (const char *step = r->at; count > 0; count--) {
        r->at = step;
        map_stage(&r->pipeline, read_expression(r));
    }
}

static void read_sort(reader *r) {
    term *key = read_key(r);
    accept(r, ",");
    sort_stage(&r->pipeline, key, accept_word(r, "descending"));
}

static void read_scatter(reader *r) {
    term *at = read_expression(r);
    require(r, ",");
    const size_t slot_count = read_count(r);
    const combiner op = accept(r, ",") ? read_combiner(r) : (combiner){0};
    scatter_stage(&r->pipeline, at, slot_count, op.result ? &op : NULL);
}

/* `list` has a space on both sides of each word. */
static bool is_among(const char *word, const char *list) {
    return strstr(list, text_of(" %s ", word));
}

static void read_stage(reader *r) {
    pipeline *p = &r->pipeline;
    const char *stage = read_word(r);
    const bool has_arguments = accept(r, "(");
    const size_t places = p->kept.count;
    if (is_among(stage, " scan exscan reduce "))
        read_fold(r, stage);
    else if (is_among(stage, " argmin argmax "))
        r->scope->has_no_extreme |= !extreme_stage(p, strcmp(stage, "argmax") == 0);
    else if (strcmp(stage, "map") == 0)
        map_stage(p, read_expression(r));
    else if (strcmp(stage, "repeat") == 0)
        read_repeat(r);
    else if (strcmp(stage, "filter") == 0)
        filter_stage(p, read_expression(r));
    else if (strcmp(stage, "unique") == 0)
        unique_stage(p, read_key(r));
    else if (strcmp(stage, "count") == 0)
        count_stage(p);
    else if (strcmp(stage, "sort") == 0)
        read_sort(r);
    else if (strcmp(stage, "expand") == 0)
        expand_stage(p, read_expression(r));
    else if (strcmp(stage, "scatter") == 0)
        read_scatter(r);
    else if (strcmp(stage, "histogram") == 0)
        histogram_stage(p, read_count(r));
    else
        fail_reading(r);
    if (is_among(stage, " sort expand scatter "))
        note_whole_array(r->scope, places);
    if (is_among(stage, " scatter histogram "))
        note_whole_array(r->scope, p->kept.count);
    if (has_arguments)
        require(r, ")");
}

/* ---- Statements ---- */

static term *read_pipeline(reader *r) {
    r->pipeline = scalar_pipeline();
    map_stage(&r->pipeline, read_expression(r));
    while (accept(r, "|>"))
        read_stage(r);
    return results_of(&r->pipeline);
}

/* An integer that does not fit its output wraps here, which is right for a sum or product. */
static void read_target(reader *r, term *result) {
    if (accept(r, "(")) {
        for (size_t i = 0; i < result->parts.count; i++) {
            read_target(r, result->parts.at[i]);
            require(r, i + 1 < result->parts.count ? "," : ")");
        }
        return;
    }
    const char *name = read_word(r);
    const term *output = meaning_in(&r->scope->outputs, name);
    define(&r->scope->assigned, name,
           output ? column_term(cast(output->type, result->values)) : result);
}

void interpret(const char *text, scope *s) {
    reader r = {text, s, .combiner = NULL};
    do {
        reader target = r;
        r.at += strcspn(r.at, "=");
        require(&r, "=");
        read_target(&target, read_pipeline(&r));
    } while (accept(&r, ";"));
    if (*r.at)
        fail_reading(&r);
}
