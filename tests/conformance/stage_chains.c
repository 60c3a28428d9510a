/* Stages in a row: examples worked by hand, scalars as rows, and random chains. */
#include <math.h>

#include "support/samples.h"

enum { MOST_VALUES = 8 };

/* Ties the oracle to the specification. Each reads `x` and gives `p`, both as f64. */
static void examples_worked_by_hand(void) {
    static const double x[] = {3, 3, -0.0, 0, NAN, NAN, 1, 3};
    static const struct {
        const char *stages;
        size_t count;
        double results[MOST_VALUES];
    } examples[] = {
        {"sort", 8, {-0.0, 0, 1, 3, 3, 3, NAN, NAN}},
        {"sort(descending) |> map(index)", 8, {0, 1, 7, 6, 2, 3, 4, 5}},
        {"unique", 5, {3, -0.0, NAN, 1, 3}},
        {"filter(it > 2) |> unique |> map(index)", 1, {0}},
        {"map(index) |> scan(sum, by = x)", 8, {0, 1, 2, 5, 4, 9, 6, 7}},
        {"map(index) |> exscan(product, by = x)", 8, {1, 0, 1, 2, 1, 4, 1, 1}},
        {"map(10) |> reduce(sum, by = x) |> map(it + index)", 5, {20, 22, 24, 16, 17}},
        {"scan(isnan(right) ? left : right, NAN)", 8, {3, 3, -0.0, 0, 0, 0, 1, 3}},
        {"argmin", 1, {4}},
        {"filter(it > 0) |> argmax", 1, {0}},
        {"filter(index > 5) |> expand(i32(it)) |> map(index)", 4, {6, 7, 7, 7}},
        {"map(i32(it)) |> histogram(5)", 5, {4, 1, 0, 3, 0}},
        {"map(index) |> scatter(i32(x), 4)", 4, {5, 6, 0, 7}},
        {"map(index) |> scatter(i32(x), 4, product)", 4, {120, 6, 1, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        trial *t = sample_trial(NO_GPU_RUNS, 0, text_of("p = x |> %s", examples[i].stages));
        with_input(t, "x", (column){PLAIT_F64, false, COUNT_OF(x), (unsigned char *)x});
        with_output_type(t, "p", PLAIT_F64);
        t = worked_out(t, t->rows);
        const column *results = &t->bindings[t->binding_count - 1].values;
        assert_int_equal(results->count, examples[i].count);
        assert_same_bytes(results->bytes, examples[i].results, size_of(*results));
        check(t);
    }
}

static void a_scalar_is_one_row(void) {
    static const sample samples[] = {
        {NO_GPU_RUNS, "p = slots |> sort; q = slots |> unique; r = slots |> argmin"},
        {NO_GPU_RUNS, "p = slots |> expand(it); q = 2.5 |> expand(0); r = 2 |> histogram(slots)"},
        {NO_GPU_RUNS, "p = slots |> scatter(2, 4); q = slots |> scatter(1, 3, left + right, 0)"},
        {NO_GPU_RUNS, "p = slots |> reduce(sum, by = 1); q = slots |> exscan(min, by = it)"},
        {NO_GPU_RUNS, "p = slots |> scan(left * right, 1); q = slots |> reduce(left * right, 1)"},
        {NO_GPU_RUNS, "(p, q) = (slots, 0.5) |> sort |> expand(2) |> scan(sum)"},
        {NO_GPU_RUNS, "p = ints |> reduce(max) |> expand(3); q = ints |> count |> sort"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        check(sample_trial(samples[i].gpu_use, 100, samples[i].text));
}

static void built_in_names_give_way(void) {
    trial *t = sample_trial(NO_GPU_RUNS, 1001,
                            "sort = ints; search = slot; unique = digit;"
                            "(p, q) = count |> sort(by = search) |> reduce(sum, by = search) |>"
                            "map((sort + unique, it))");
    with_input(t, "count", random_values(PLAIT_I32, t->rows, 1));
    check(t);
}

/* ---- Random chains ---- */

/* `it` is always an i64, an f32 or a pair of the two. */
typedef enum holding { INTEGER = 1, REAL = 2, PAIR = 4, NUMBER = 3, ANYTHING = 7 } holding;

/* In a stage's text, `@` is a small integer, from 0 to 9, of the row. */
static const struct link {
    holding takes, gives; /* 0: what it took */
    const char *text;
} links[] = {
    {ANYTHING, 0, "filter(@ > 2)"},
    {ANYTHING, 0, "sort"},
    {ANYTHING, 0, "sort(descending)"},
    {ANYTHING, 0, "sort(by = @)"},
    {ANYTHING, 0, "sort(by = (@ > 4, index % 3), descending)"},
    {ANYTHING, 0, "unique"},
    {ANYTHING, 0, "unique(by = @)"},
    {ANYTHING, 0, "scan(sum)"},
    {ANYTHING, 0, "scan(max, by = @ / 3)"},
    {ANYTHING, 0, "exscan(sum, by = @ / 5)"},
    {ANYTHING, 0, "reduce(sum, by = @)"},
    {ANYTHING, 0, "expand(@ % 3)"},
    {ANYTHING, 0, "scatter(index % 701, 710)"},
    {ANYTHING, 0, "scatter(@ * 70 + index % 70, 710, sum)"},
    {NUMBER, 0, "filter(it > 0)"},
    {NUMBER, 0, "map(it + @)"},
    {NUMBER, 0, "scan(left + right, 0)"},
    {NUMBER, 0, "reduce(left + right, 0, by = @ / 2)"},
    {NUMBER, 0, "scatter(index % 301, 310, left + right, 0)"},
    {INTEGER, 0, "map(it ^ index)"},
    {INTEGER, 0, "map(search(table, it % 64) + @)"},
    {INTEGER, 0, "map(it & 255) |> histogram(300)"},
    {INTEGER, 0, "exscan(right & 1 ? right : left & 1 ? left : left | right, 0)"},
    {INTEGER, REAL, "map(f32(it % 1000) / 7 + @)"},
    {INTEGER, PAIR, "map((it, f32(@) / 7))"},
    {REAL, INTEGER, "map(i64(it * 16) + index)"},
    {REAL, PAIR, "map((index % 5, it))"},
    {PAIR, INTEGER, "map(it.0 + i64(it.1))"},
    {PAIR, REAL, "map(it.1 + it.0 % 16)"},
    {PAIR, 0, "scan((left.0 ^ right.0, left.1 + right.1), (0, 0), by = @ / 4)"},
};

typedef struct chain {
    const char *text;
    holding holding;
    bool has_names;
    uint64_t seed, draws;
} chain;

static size_t draw(chain *c, size_t bound) {
    return split_mix_bits(c->seed, c->draws++) % bound;
}

static void add_link(chain *c) {
    static const char *const digits[] = {"(index % 10)", "(index / 7 % 10)", "digit", "(key + 2)",
                                         "(bytes % 10)"};
    const struct link *link;
    do
        link = &links[draw(c, COUNT_OF(links))];
    while (!(link->takes & c->holding));
    const char *digit = digits[draw(c, c->has_names ? COUNT_OF(digits) : 2)];
    c->text = text_of("%s |> %s", c->text, with_word(link->text, digit));
    c->holding = link->gives ? link->gives : c->holding;
    c->has_names &= !strstr(link->text, "scatter") && !strstr(link->text, "histogram");
}

/* Ends the statement, and goes on from its result. */
static const char *end_statement(chain *c, const char *name) {
    const char *statement = text_of("%s = %s;\n", name, c->text);
    c->text = name;
    c->has_names = false;
    return statement;
}

static const char *random_program(uint64_t seed) {
    static const char *const starts[] = {
        [INTEGER] = "i64(small)", [REAL] = "floats", [PAIR] = "(i64(key), floats)"};
    chain c = {.has_names = true, .seed = seed};
    c.holding = 1 << draw(&c, 3);
    c.text = starts[c.holding];
    const char *program = "";
    for (size_t left = 2 + draw(&c, 5); left > 0; left--) {
        add_link(&c);
        if (draw(&c, 5) == 0)
            program = text_of("%s%s", program,
                              end_statement(&c, text_of("%st%zu", draw(&c, 2) ? "_" : "", left)));
    }
    return text_of("%s(p, q, r) = %s |> map((%s, index))", program, c.text,
                   c.holding == PAIR ? "it.0, it.1"
                   : c.has_names     ? "it, shorts"
                                     : "it, -it");
}

static void random_chains(void) {
    static const size_t lengths[] = {0, 1, 65, 700, 2049, 4100, 20011};
    for (uint64_t seed = 0; seed < (is_quick() ? 60 : 400); seed++) {
        const size_t rows = lengths[1 + seed % (COUNT_OF(lengths) - 1 - is_quick())];
        trial *t =
            sample_trial(seed % 70 == 4 ? ALL_GPU_RUNS : NO_GPU_RUNS, rows, random_program(seed));
        check(t);
        check_length(t, lengths[0]);
        release_test_memory();
    }
}

static const test_entry tests[] = {
    TEST(examples_worked_by_hand),
    TEST(a_scalar_is_one_row),
    TEST(built_in_names_give_way),
    TEST(random_chains),
};
const test_topic stage_chains_topic = {tests, COUNT_OF(tests)};
