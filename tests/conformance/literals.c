/* The values and types of literals and numbers, and how expressions are grouped. */
#include <math.h>

#include "support/trial.h"

enum { ROWS = 67 };

typedef struct typed_result {
    const char *text;
    plait_type type;
    exact_integer integer;
    double real;
} typed_result;

static const typed_result arrays[] = {
    {"x_bool", PLAIT_BOOL, .integer = 1},
    {"x_i8", PLAIT_I8, .integer = -100},
    {"x_u8", PLAIT_U8, .integer = 200},
    {"x_i32", PLAIT_I32, .integer = INT32_MAX},
    {"x_u32", PLAIT_U32, .integer = UINT32_MAX},
    {"x_i64", PLAIT_I64, .integer = INT64_MAX},
    {"x_u64", PLAIT_U64, .integer = UINT64_MAX},
    {"x_f32", PLAIT_F32, .real = 3},
    {"x_f64", PLAIT_F64, .real = 3},
    {"bit_31", PLAIT_U32, .integer = 31},
    {"two", PLAIT_I32, .integer = 2},
};

static column column_of(const typed_result *result, bool is_array) {
    column one = facts[result->type].is_float ? real_scalar(result->type, result->real)
                                              : integer_scalar(result->type, result->integer);
    return is_array ? gather(one, zeros(PLAIT_I64, ROWS)) : one;
}

static bool names_an_array(const char *text) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        found |= strstr(text, arrays[i].text) != NULL;
    return found;
}

static void check_results(const typed_result *results, size_t count) {
    const struct {
        const char *name;
        plait_data data;
    } values[] = {
        {"n_small", plait_integer(7)},
        {"n_negative", plait_integer(-1)},
        {"n_big", plait_integer(5000000000)},
        {"n_unsigned", plait_unsigned(7)},
        {"n_huge", plait_unsigned((uint64_t)1 << 63)},
        {"n_real", plait_real(0.1)},
        {"k_f64", PLAIT_SCALAR(0.1)},
        {"k_i64", PLAIT_SCALAR((int64_t)1)},
    };
    trial *t = trial_of("");
    for (const typed_result *r = results; r < results + count; r++)
        expect_rows(t, add_statement(t, r->text), column_of(r, names_an_array(r->text)));
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        if (strstr(t->text, arrays[i].text))
            given(t, arrays[i].text, column_of(&arrays[i], true));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (strstr(t->text, values[i].name))
            given_value(t, values[i].name, values[i].data);
    check_types(t);
    check(t);
}

static void literals_alone(void) {
    static const typed_result results[] = {
        {"42", PLAIT_I32, .integer = 42},
        {"0x2a", PLAIT_I32, .integer = 42},
        {"0X2A", PLAIT_I32, .integer = 42},
        {"052", PLAIT_I32, .integer = 42},
        {"0b101010", PLAIT_I32, .integer = 42},
        {"'a'", PLAIT_I32, .integer = 'a'},
        {"'\\n'", PLAIT_I32, .integer = '\n'},
        {"'\\0'", PLAIT_I32, .integer = 0},
        {"'\\''", PLAIT_I32, .integer = '\''},
        {"'\\\\'", PLAIT_I32, .integer = '\\'},
        {"'\\x41'", PLAIT_I32, .integer = 0x41},
        {"';'", PLAIT_I32, .integer = ';'},
        {"true", PLAIT_BOOL, .integer = 1},
        {"false", PLAIT_BOOL, .integer = 0},
        {"2147483647", PLAIT_I32, .integer = INT32_MAX},
        {"-2147483648", PLAIT_I32, .integer = INT32_MIN},
        {"2147483648", PLAIT_I64, .integer = 2147483648},
        {"5000000000", PLAIT_I64, .integer = 5000000000},
        {"-9223372036854775808", PLAIT_I64, .integer = INT64_MIN},
        {"9223372036854775808", PLAIT_U64, .integer = (uint64_t)1 << 63},
        {"0xffffffffffffffff", PLAIT_U64, .integer = UINT64_MAX},
        {"1u", PLAIT_U32, .integer = 1},
        {"1l", PLAIT_I64, .integer = 1},
        {"1ul", PLAIT_U64, .integer = 1},
        {"0.1", PLAIT_F64, .real = 0.1},
        {".5", PLAIT_F64, .real = 0.5},
        {"5.", PLAIT_F64, .real = 5},
        {"1.5e3", PLAIT_F64, .real = 1500},
        {"1e-320", PLAIT_F64, .real = 1e-320},
        {"-0.0", PLAIT_F64, .real = -0.0},
        {"0.1f", PLAIT_F32, .real = 0.1F},
        {"NAN", PLAIT_F64, .real = NAN},
        {"-INFINITY", PLAIT_F64, .real = -INFINITY},
    };
    check_results(results, COUNT_OF(results));
}

static void arithmetic_among_literals_and_numbers(void) {
    static const typed_result results[] = {
        {"2147483647 + 1", PLAIT_I64, .integer = 2147483648},
        {"5000000000 - 4999999999", PLAIT_I32, .integer = 1},
        {"1 << 40", PLAIT_I64, .integer = (int64_t)1 << 40},
        {"-7 / 2", PLAIT_I32, .integer = -3},
        {"-7 % 2", PLAIT_I32, .integer = -1},
        {"1 / 2.0", PLAIT_F64, .real = 0.5},
        {"n_small", PLAIT_I32, .integer = 7},
        {"n_big", PLAIT_I64, .integer = 5000000000},
        {"n_huge", PLAIT_U64, .integer = (uint64_t)1 << 63},
        {"n_real", PLAIT_F64, .real = 0.1},
        {"n_small * 1000000000", PLAIT_I64, .integer = 7000000000},
        {"n_small + n_negative", PLAIT_I64, .integer = 6},
        {"n_huge + n_small", PLAIT_U64, .integer = ((uint64_t)1 << 63) + 7},
        {"n_real * n_small", PLAIT_F64, .real = 0.1 * 7},
        {"x_f32 * (n_real + 0.2)", PLAIT_F32, .real = 3 * (float)(0.1 + 0.2)},
        {"x_u32 + (3 - 2)", PLAIT_U32, .integer = 0},
    };
    check_results(results, COUNT_OF(results));
}

static void literals_take_the_other_operands_type(void) {
    static const typed_result results[] = {
        {"x_f32 * 0.1", PLAIT_F32, .real = 3 * 0.1F},
        {"0.1 * x_f32", PLAIT_F32, .real = 3 * 0.1F},
        {"x_f32 * 2", PLAIT_F32, .real = 6},
        {"x_f32 + 5000000000", PLAIT_F32, .real = 3 + 5e9F},
        {"x_f32 == 3.0000000001", PLAIT_BOOL, .integer = 1},
        {"x_f32 - INFINITY", PLAIT_F32, .real = -INFINITY},
        {"max(x_f32, NAN)", PLAIT_F32, .real = NAN},
        {"x_bool ? 0.1 : x_f32", PLAIT_F32, .real = 0.1F},
        {"fma(x_f32, 0.5, 1)", PLAIT_F32, .real = 2.5},
        {"x_f64 * 0.1", PLAIT_F64, .real = 3 * 0.1},
        {"x_f64 * 0.1f", PLAIT_F64, .real = 3.0 * 0.1F},
        {"x_i32 * 0.5", PLAIT_F64, .real = INT32_MAX * 0.5},
        {"x_i32 * 0.5f", PLAIT_F32, .real = 0x1p30},
        {"x_u8 < 200.5", PLAIT_BOOL, .integer = 1},
        {"x_bool + 1", PLAIT_I32, .integer = 2},
        {"x_u8 + 100", PLAIT_I32, .integer = 300},
        {"x_i8 - 300", PLAIT_I32, .integer = -400},
        {"x_u8 == 456", PLAIT_BOOL, .integer = 0},
        {"x_i8 == 156", PLAIT_BOOL, .integer = 0},
        {"x_i32 + 1", PLAIT_I32, .integer = INT32_MIN},
        {"x_i32 + 1l", PLAIT_I64, .integer = 2147483648},
        {"x_i32 + 1u", PLAIT_I64, .integer = 2147483648},
        {"x_i32 + 5000000000", PLAIT_I64, .integer = 7147483647},
        {"x_i32 < 2147483648", PLAIT_BOOL, .integer = 1},
        {"x_u32 + 1", PLAIT_U32, .integer = 0},
        {"x_u32 - 4000000000", PLAIT_U32, .integer = 294967295},
        {"x_u32 + -1", PLAIT_I64, .integer = 4294967294},
        {"x_u32 == -1", PLAIT_BOOL, .integer = 0},
        {"1 << bit_31", PLAIT_U32, .integer = 2147483648},
        {"x_u32 >> 32", PLAIT_U32, .integer = 0},
        {"x_i8 >> 40", PLAIT_I32, .integer = -1},
        {"x_i32 << -1", PLAIT_I32, .integer = 0},
        {"x_i8 / 8", PLAIT_I32, .integer = -12},
        {"x_i8 % 8", PLAIT_I32, .integer = -4},
        {"(x_i32 + 1) / -1", PLAIT_I32, .integer = INT32_MIN},
        {"x_i64 + 1", PLAIT_I64, .integer = INT64_MIN},
        {"x_i64 + 1 > x_i64", PLAIT_BOOL, .integer = 0},
        {"x_i64 < 9223372036854775808", PLAIT_BOOL, .integer = 1},
        {"x_u64 + 2", PLAIT_U64, .integer = 1},
        {"x_u64 > -1", PLAIT_BOOL, .integer = 1},
    };
    check_results(results, COUNT_OF(results));
}

static void numbers_adapt_and_scalars_do_not(void) {
    static const typed_result results[] = {
        {"x_f32 * n_real", PLAIT_F32, .real = 3 * 0.1F},
        {"x_f32 * n_small", PLAIT_F32, .real = 21},
        {"x_f32 * k_f64", PLAIT_F64, .real = 3 * 0.1},
        {"x_i32 * n_real", PLAIT_F64, .real = INT32_MAX * 0.1},
        {"x_i32 + n_small", PLAIT_I32, .integer = INT32_MIN + 6},
        {"x_i32 + n_unsigned", PLAIT_I32, .integer = INT32_MIN + 6},
        {"x_i32 + n_big", PLAIT_I64, .integer = 7147483647},
        {"x_i32 + k_i64", PLAIT_I64, .integer = 2147483648},
        {"x_u32 + n_small", PLAIT_U32, .integer = 6},
        {"x_u32 + n_negative", PLAIT_I64, .integer = 4294967294},
        {"x_u64 + n_small", PLAIT_U64, .integer = 6},
        {"x_u64 - n_huge", PLAIT_U64, .integer = INT64_MAX},
        {"x_u64 == n_negative", PLAIT_BOOL, .integer = 0},
    };
    check_results(results, COUNT_OF(results));
}

/* One text, so a plan made for one number must not be reused for another that types differently. */
static void the_type_follows_a_numbers_value(void) {
    static const struct {
        int64_t number;
        plait_type type;
    } cases[] = {{1, PLAIT_U32},          {-1, PLAIT_I64},         {4294967295, PLAIT_U32},
                 {4294967296, PLAIT_I64}, {2147483648, PLAIT_U32}, {2, PLAIT_U32}};
    column x = random_values(PLAIT_U32, ROWS, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial *t = trial_of("y = x + n");
        given(t, "x", x);
        given_value(t, "n", plait_integer(cases[i].number));
        expect_rows(
            t, "y",
            cast(PLAIT_I64, binary(ADD, x, integer_scalar(cases[i].type, cases[i].number))));
        check(t);
    }
}

static void operators_group_as_in_c(void) {
    static const typed_result results[] = {
        {"two + 3 * 4", PLAIT_I32, .integer = 14},
        {"20 - two - 3", PLAIT_I32, .integer = 15},
        {"24 / two / 3", PLAIT_I32, .integer = 4},
        {"7 * two % 4", PLAIT_I32, .integer = 2},
        {"1 << two + 1", PLAIT_I32, .integer = 8},
        {"64 >> two << 1", PLAIT_I32, .integer = 32},
        {"two << 1 < 5", PLAIT_BOOL, .integer = 1},
        {"3 > two > 1", PLAIT_BOOL, .integer = 0},
        {"two == 2 < 3", PLAIT_BOOL, .integer = 0},
        {"two & 2 == 2", PLAIT_I32, .integer = 0},
        {"two ^ 3 & 1", PLAIT_I32, .integer = 3},
        {"two | 3 ^ 3", PLAIT_I32, .integer = 2},
        {"0 && two | 1", PLAIT_BOOL, .integer = 0},
        {"two || 0 && 0", PLAIT_BOOL, .integer = 1},
        {"two || 0 ? 5 : two", PLAIT_I32, .integer = 5},
        {"two ? two : 0 ? 5 : 6", PLAIT_I32, .integer = 2},
        {"!two + 1", PLAIT_I32, .integer = 1},
        {"~two * 2", PLAIT_I32, .integer = -6},
        {"-two + 3", PLAIT_I32, .integer = 1},
        {"5 - -two", PLAIT_I32, .integer = 7},
        {"two|1|>map(it*2)", PLAIT_I32, .integer = 6},
        {"two\n\t* (3 + 4)\r\n|> map(it + 1)", PLAIT_I32, .integer = 15},
    };
    check_results(results, COUNT_OF(results));
}

static const test_entry tests[] = {
    TEST(literals_alone),
    TEST(arithmetic_among_literals_and_numbers),
    TEST(literals_take_the_other_operands_type),
    TEST(numbers_adapt_and_scalars_do_not),
    TEST(the_type_follows_a_numbers_value),
    TEST(operators_group_as_in_c),
};
const test_topic literals_topic = {tests, COUNT_OF(tests)};
