/* Wrong programs: each is refused with a message that shows the place. */
#include "support/devices.h"
#include "support/harness.h"

typedef struct wrong_program {
    const char *text;
    const char *under_caret; /* NULL where more than one place would be fair */
    const char *words;
} wrong_program;

/* `price` is an f32 array, `units` an i32 array and `limit` a scalar; each is bound if named. */
static plait_status run_and_expect_no_write(const char *text) {
    static const float price[] = {1, 2};
    static const int units[] = {1, 2};
    const plait_arg inputs[] = {plait_in("price", PLAIT_SPAN(price, 2)),
                                plait_in("units", PLAIT_SPAN(units, 2)),
                                plait_in("limit", PLAIT_SCALAR(1))};
    int y[] = {0, 0};
    plait_arg args[1 + COUNT_OF(inputs)] = {plait_out("y", PLAIT_SPAN(y, 2), NULL)};
    size_t count = 1;
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (strstr(text, inputs[i].name))
            args[count++] = inputs[i];
    plait_status status = plait_run(any_context(), text, args, count);
    if (y[0] || y[1])
        fail_test("%s\nwrote its output", text);
    return status;
}

/* The quoted source from the caret's column on, or NULL if no line starts with a caret. */
static const char *text_under_caret(const char *message) {
    const char *above = message;
    for (const char *end; (end = strchr(above, '\n')); above = end + 1) {
        size_t indent = strspn(end + 1, " \t");
        if (end[1 + indent] == '^' && above + indent <= end)
            return above + indent;
    }
    return NULL;
}

static void check_wrong_programs(const wrong_program *programs, size_t count) {
    const char *report = "";
    for (const wrong_program *p = programs; p < programs + count; p++) {
        plait_status status = run_and_expect_no_write(p->text);
        const char *place = text_under_caret(plait_error());
        const char *wanted = p->under_caret ? p->under_caret : "";
        if (status != PLAIT_ERROR_PROGRAM || !place ||
            strncmp(place, wanted, strlen(wanted)) != 0 ||
            (p->words && !strstr(plait_error(), p->words)))
            report =
                text_of("%s%s\nwanted a caret at \"%s\" and \"%s\"; got status %d:\n%s\n\n", report,
                        p->text, wanted, p->words ? p->words : "", status, plait_error());
    }
    if (*report)
        fail_test("%s", report);
}

static void misspelt_names_get_a_suggestion(void) {
    static const struct {
        wrong_program program;
        const char *suggestion;
    } cases[] = {
        {{"y = units + untis", "untis", "did you mean"}, "units"},
        {{"y = units |> fliter(it > 0)", "fliter", "did you mean"}, "filter"},
        {{"y = units |> scan(summ)", "summ", "did you mean"}, "sum"},
        {{"y = units |> map(indx)", "indx", "did you mean"}, "index"},
        {{"y = i32(sqr(units))", "sqr", "did you mean"}, "sqrt"},
        {{"total = units |> reduce(sum);\ny = units +\n\ttotl", "totl", "did you mean"}, "total"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_wrong_programs(&cases[i].program, 1);
        const char *offer = strstr(plait_error(), "did you mean");
        const char *name = offer ? strstr(offer, cases[i].suggestion) : NULL;
        if (!name || name > offer + strcspn(offer, "\n"))
            fail_test("%s is not suggested:\n%s", cases[i].suggestion, plait_error());
    }
}

static void a_name_like_no_other_gets_no_suggestion(void) {
    check_wrong_programs(&(wrong_program){"y = units + zzqqjjww", "zzqqjjww", NULL}, 1);
    assert_null(strstr(plait_error(), "did you mean"));
}

static void syntax_errors_show_the_place(void) {
    static const wrong_program programs[] = {
        {"y = units + * 2", "*", NULL},
        {"y = units $ 2", "$", NULL},
        {"y = units \xc3\x97 2", NULL, NULL},
        {"y = units 2", "2", NULL},
        {"y = units)", ")", NULL},
        {"y = (units", NULL, ")"},
        {"y = units[0", NULL, "]"},
        {"y = units ? 1", NULL, ":"},
        {"y = units +", NULL, NULL},
        {"y = units |>", NULL, NULL},
        {"y = units |> 3", "3", NULL},
        {"y = units |> filter", NULL, NULL},
        {"y = units |> scan()", NULL, NULL},
        {"y = units |> repeat(2)", NULL, NULL},
        {"y = units, 1", ",", NULL},
        {"t = units\ny = t", "y", NULL},
        {"units + 1; y = units", NULL, NULL},
        {"y = units + 09", NULL, NULL},
        {"y = units + 0x", NULL, NULL},
        {"y = units + 0b2", NULL, NULL},
        {"y = i32(units + 1e)", NULL, NULL},
        {"y = units + 12abc", NULL, NULL},
        {"y = units + 18446744073709551616", "1844", NULL},
        {"y = units + 'ab'", NULL, NULL},
        {"y = units + ''", NULL, NULL},
        {"y = units + '\\", NULL, NULL},
        {"y = units + %s%n", "%", NULL},
    };
    check_wrong_programs(programs, COUNT_OF(programs));
}

static void errors_of_meaning_show_the_place(void) {
    static const wrong_program programs[] = {
        {"y = it + units", "it", NULL},
        {"y = units |> map(left)", "left", NULL},
        {"it = units; y = units", "it", "reserved"},
        {"index = units; y = units", "index", "reserved"},
        {"y = t; t = units", "t", NULL},
        {"y = i32(price % 2)", "price", "integer"},
        {"y = i32(price << 1)", "price", "integer"},
        {"y = i32(units + u64(units))", "+", "cast"},
        {"y = units + units[price]", NULL, NULL},
        {"y = units + limit[0]", NULL, NULL},
        {"y = units + len(limit)", NULL, NULL},
        {"y = range(units)", NULL, NULL},
        {"y = range(2.0)", NULL, NULL},
        {"y = i32(random(price, 1))", NULL, NULL},
        {"y = min(units)", NULL, "min"},
        {"y = abs(units, 1)", NULL, "abs"},
        {"y = units |> repeat(units, it + 1)", NULL, NULL},
        {"y = units |> repeat(1.5, it + 1)", NULL, NULL},
        {"y = price |> scan(xor) |> map(i32(it))", NULL, "xor"},
    };
    check_wrong_programs(programs, COUNT_OF(programs));
}

static void wrong_tuples_show_the_place(void) {
    static const wrong_program programs[] = {
        {"y = (units, units)", NULL, "tuple"},
        {"y = (units, 1) + 1", NULL, "tuple"},
        {"y = abs((units, 1))", NULL, "tuple"},
        {"y = units[(0, 1)]", NULL, "tuple"},
        {"y = units |> filter((it, 1))", NULL, "tuple"},
        {"y = (units, 1) ? 1 : 2", NULL, "tuple"},
        {"y = units.0", NULL, "tuple"},
        {"y = (units, 1).2", NULL, "part"},
        {"y = (units, 1).first", NULL, NULL},
        {"y = (units, )", ")", NULL},
        {"y = (units ? (1, 2) : 3).0", NULL, NULL},
        {"y = (units ? (1, 2) : (1, 2, 3)).0", NULL, NULL},
        {"y = (units ? (1, (2, 3)) : ((1, 2), 3)).0", NULL, NULL},
        {"(y, z) = units", NULL, NULL},
        {"(y, z) = (units, 1, 2)", NULL, NULL},
        {"(y, y) = (units, 1)", NULL, NULL},
        {"(y, it) = (units, 1)", "it", "reserved"},
        {"t = (units, 1); y = t[0]", NULL, NULL},
        {"y = (units, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, (15, 16)).0", NULL, "16"},
        {"y = (units, 1) |> repeat(2, it.0)", NULL, NULL},
        {"y = (units, price) |> scan(xor) |> map(it.0)", NULL, "xor"},
    };
    check_wrong_programs(programs, COUNT_OF(programs));
}

static void wrong_operators_show_the_place(void) {
    static const wrong_program programs[] = {
        {"y = units |> scan(left + right)", NULL, "identity"},
        {"y = units |> scan(left + right, by = units)", NULL, "identity"},
        {"y = units |> scan(sum, 0)", NULL, NULL},
        {"y = units |> scan(left + it, 0)", "it", NULL},
        {"y = units |> scan(left + index, 0)", "index", NULL},
        {"y = units |> scan(left + units, 0)", "units", NULL},
        {"y = units |> scan(left + right, units)", "units", "scalar"},
        {"y = units |> scan(left + right, (1 / it, 0).1)", "(1 / it", "scalar"},
        {"y = units |> scan(left + right, left)", "left", NULL},
        {"y = units |> scan(left + right, 0, by = right)", "right", NULL},
        {"y = units |> scan(left + right + 0.5, 0)", NULL, "f64"},
        {"y = units |> scan(i64(left) + right, 0)", NULL, "i64"},
        {"y = units |> scan(left < right, 0)", NULL, "bool"},
        {"y = u8(units) |> scan(left + right, 0)", NULL, "u8"},
        {"y = units |> scan(left + right, 0.5)", "0.5", NULL},
        {"y = units |> scan(left + right, 5000000000)", "5000000000", NULL},
        {"y = u8(units) |> scan(u8(left + right), -1)", NULL, "u8"},
        {"y = i64(units) |> scan(left + right, f32(limit))", NULL, "f32"},
        {"y = units |> scan((left, right), 0)", NULL, NULL},
        {"y = units |> scan(left + right, (0, 0))", NULL, NULL},
        {"y = (units, 1) |> scan(left.0 + right.0, (0, 0)) |> map(it.0)", NULL, NULL},
        {"y = (units, 1) |> scan(right, 0) |> map(it.0)", NULL, NULL},
        {"y = (units, price) |> scan((right.1, right.0), (0, 0)) |> map(it.0)", NULL, "f32"},
    };
    check_wrong_programs(programs, COUNT_OF(programs));
}

static void wrong_stages_show_the_place(void) {
    static const wrong_program programs[] = {
        {"y = units |> srot", "srot", "sort"},
        {"y = units |> sort(decending)", "sort", "descending"},
        {"y = units |> sort(price)", "sort", "by"},
        {"y = units |> sort(key = price)", NULL, "by"},
        {"y = units |> sort(by = )", ")", NULL},
        {"y = units |> sort(by = price, by = units)", NULL, NULL},
        {"y = units |> unique(descending)", "unique", NULL},
        {"y = units |> filter(it, by = units)", NULL, NULL},
        {"y = units |> scan(by = units)", NULL, NULL},
        {"y = units |> scatter(it, 2, sum, by = units)", "scatter", "scatter(at, n, op)"},
        {"y = units |> argmin(it)", NULL, NULL},
        {"y = units |> expand", NULL, NULL},
        {"y = units |> expand(price)", "price", "integer"},
        {"y = units |> histogram", NULL, NULL},
        {"y = price |> histogram(2)", NULL, "integer"},
        {"y = (units, 1) |> histogram(2)", NULL, "tuple"},
        {"y = units |> histogram(units)", "units", "scalar"},
        {"y = units |> histogram((1 / it, 3).1)", "(1 / it", "scalar"},
        {"y = units |> histogram(2.5)", "2.5", "integer"},
        {"y = units |> histogram(3) |> map(units)", "units", "["},
        {"y = units |> scatter(it)", NULL, NULL},
        {"y = units |> scatter(price, 2)", "price", "integer"},
        {"y = units |> scatter(0, units)", "units", "scalar"},
        {"y = units |> scatter(0, 2) |> filter(price > 0)", "price", "["},
        {"y = units |> scatter(0, 2) |> sort |> map(units)", "units", "["},
        {"y = price |> scatter(0, 2, or) |> map(i32(it))", NULL, "or"},
        {"y = search(units)", NULL, "search"},
        {"y = search(limit, units)", "limit", "array"},
        {"y = search(units + 1, 2)", NULL, NULL},
        {"y = search(units, (1, 2))", NULL, "tuple"},
    };
    check_wrong_programs(programs, COUNT_OF(programs));
}

static void programs_must_agree_with_their_bindings(void) {
    assert_error(run_and_expect_no_write(""), PLAIT_ERROR_PROGRAM, "");
    assert_error(run_and_expect_no_write("y = price"), PLAIT_ERROR_PROGRAM, "cast");
    assert_error(run_and_expect_no_write("z = units"), PLAIT_ERROR_PROGRAM, "y");
    /* This binds `limit`, which it never reads. */
    assert_error(run_and_expect_no_write("limited = units; y = limited"), PLAIT_ERROR_PROGRAM,
                 "limit");
}

static void a_fault_shows_the_operation(void) {
    int y[2];
    assert_error(PLAIT_RUN(any_context(), "y = 7 / 1 + 7 % x",
                           plait_in("x", PLAIT_SPAN(((int[]){1, 0}), 2)),
                           plait_out("y", PLAIT_SPAN(y, 2), NULL)),
                 PLAIT_ERROR_FAULT, "row 1");
    const char *place = text_under_caret(plait_error());
    assert_true(place && *place == '%');
}

static void the_place_is_shown_far_into_a_long_line(void) {
    check_wrong_programs(
        &(wrong_program){text_of("y = units + %5000s nowhere %5000s", "", "+ 1"), "nowhere", NULL},
        1);
}

static plait_status run_on_x(const char *text, const int64_t *x, size_t count) {
    int64_t y[8];
    return PLAIT_RUN(any_context(), text, plait_in("x", PLAIT_SPAN(x, count)),
                     plait_out("out", PLAIT_SPAN(y, 8), NULL));
}

static void a_length_known_late_is_checked_before_its_rows_are_used(void) {
    int32_t x[] = {1, 2, 9};
    assert_int_equal(PLAIT_RUN(any_context(), "n = x |> reduce(max); x = x + i32(range(n)) + 100",
                               plait_in("x", PLAIT_SPAN(x, 3)),
                               plait_out("x", PLAIT_SPAN(x, 3), NULL)),
                     PLAIT_ERROR_LENGTH);
    assert_elements(int32_t, x, 1, 2, 9);
}

static void a_repeat_reports_the_fault_that_came_first(void) {
    assert_int_equal(run_on_x("x |> repeat(2, 100 / it * x[it])", (int64_t[]){5, 1, 1}, 3),
                     PLAIT_ERROR_FAULT);
    assert_non_null(strstr(plait_error(), "position 5 is out of range in row 0"));
    assert_int_equal(run_on_x("t = x |> scan(sum); x |> repeat(2, it + isinf(1 / (t - it)))",
                              (int64_t[]){1, 2, 3}, 3),
                     PLAIT_ERROR_FAULT);
    assert_non_null(strstr(plait_error(), "row 0"));
}

static void operators_out_of_place_point_to_reduce(void) {
    static const char *const texts[] = {"sum(x)", "x |> sum"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_int_equal(run_on_x(texts[i], (int64_t[]){1}, 1), PLAIT_ERROR_PROGRAM);
        assert_non_null(strstr(plait_error(), "'|> reduce(sum)'"));
    }
}

static const test_entry tests[] = {
    TEST(a_length_known_late_is_checked_before_its_rows_are_used),
    TEST(a_repeat_reports_the_fault_that_came_first),
    TEST(operators_out_of_place_point_to_reduce),
    TEST(misspelt_names_get_a_suggestion),
    TEST(a_name_like_no_other_gets_no_suggestion),
    TEST(syntax_errors_show_the_place),
    TEST(errors_of_meaning_show_the_place),
    TEST(wrong_tuples_show_the_place),
    TEST(wrong_operators_show_the_place),
    TEST(wrong_stages_show_the_place),
    TEST(programs_must_agree_with_their_bindings),
    TEST(a_fault_shows_the_operation),
    TEST(the_place_is_shown_far_into_a_long_line),
};
const test_topic errors_topic = {tests, COUNT_OF(tests)};
