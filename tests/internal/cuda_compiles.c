/* With no GPU to run them on, the CUDA kernels can still be compiled. */
#include "core/util.h"
#include "gpu/cuda/nvrtc.h"
#include "gpu/emit.h"
#include "lang/plan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { NEWEST_DRIVER = 13000, HOPPER = 90, TURING = 75, FROM_THE_FUTURE = 990, SKIPPED = 77 };

static const pl_nvrtc *nvrtc;

/* Each reads `x` and assigns `y`. With the slow ones, they use every kind of node. */
static const struct sample {
    const char *text;
    plait_type type;
} samples[] = {
    {"y = x |> scan(sum)", PLAIT_I32},
    {"y = x |> scan(sum)", PLAIT_F32},
    {"y = x |> exscan(min)", PLAIT_F64},
    {"y = x |> filter(it)", PLAIT_I32},
    {"y = x |> filter(it)", PLAIT_BOOL},
    {"y = 3*x + 1 |> filter(it > 0) |> scan(sum)", PLAIT_I32},
    {"y = x |> reduce(sum)", PLAIT_I32},
    {"y = x |> scan(sum) |> filter(it % 3 && index < len(x)) |> scan(max) |> reduce(xor)",
     PLAIT_U64},
    {"y = x[index / 2] << x >> 1", PLAIT_I16},
    {"y = x |> repeat(3, fma(sqrt(abs(it)), f32(random(1, index)), -it))", PLAIT_F32},
    {"m = x |> reduce(max); y = u8(x / (m + x[0]))", PLAIT_F64},
};

/* These take several passes or long ones, so each tries only one variant. */
static const struct sample slow_samples[] = {
    {"y = x |> filter(it > 0) |> reduce(sum, by = it)", PLAIT_F32},
    {"y = x |> scan(isnan(right) ? left : right, NAN)", PLAIT_F64},
    {"y = x |> unique |> argmax", PLAIT_I16},
    {"y = (x, x) |> repeat(2, (it.1, it.0)) |> exscan((left.0 / x[right.0], right.1), (1, 0)) |>"
     "map(it.0)",
     PLAIT_I32},
    {"y = x |> sort |> expand(it) |> histogram(9)", PLAIT_U8},
};

static const int variants[] = {PL_CHAINED, PL_LOOKS_AHEAD, PL_STEPPED,
                               PL_CHAINED | PL_FEW_ROWS | PL_UNALIGNED,
                               PL_HOLDS_MORE | PL_WIDE_COUNTS};

static const pl_device_facts facts = {.prelude = "gpu/cuda/prelude.cl",
                                      .shuffles = PL_SHUFFLES_NVIDIA,
                                      .lanes = 32,
                                      .max_threads = 1024,
                                      .local_bytes = 48 << 10,
                                      .cache_bytes = 50 << 20,
                                      .has_f64 = true};

static void compile(const pl_pass *pass, const pl_gpu_shape *shape, int architecture) {
    char *source;
    void *binary;
    size_t size;
    assert_int_equal(pl_emit(pass, shape, &facts, &source), PLAIT_OK);
    if (pl_nvrtc_compile(nvrtc, architecture, source, &binary, &size) != PLAIT_OK)
        fail_msg("%s", plait_error());
    assert_non_null(memmem(binary, size, "run_pass", strlen("run_pass")));
    free(binary);
    free(source);
}

static void compile_sample(const struct sample *sample, int variant, int architecture) {
    const pl_binding bindings[] = {{"x", PLAIT_ROLE_IN, (uint8_t)sample->type, PL_ARRAY},
                                   {"y", PLAIT_ROLE_OUT, (uint8_t)sample->type, PL_ARRAY}};
    pl_plan *plan;
    if (pl_plan_build(sample->text, bindings, PL_LENGTH(bindings), &plan) != PLAIT_OK)
        fail_msg("%s", plait_error());
    for (const pl_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        if (pass->kind != PL_OVER_ROWS)
            continue;
        pl_gpu_shape shape = pl_shape_pass(pass, &facts, variant, facts.max_threads);
        if (shape.lag > 0 || variant != PL_LOOKS_AHEAD)
            compile(pass, &shape, architecture);
    }
    pl_plan_free(plan);
}

static void every_variant_compiles(void **state) {
    (void)state;
    for (size_t i = 0; i < PL_LENGTH(samples); i++)
        for (size_t j = 0; j < PL_LENGTH(variants); j++)
            compile_sample(&samples[i], variants[j], HOPPER);
}

static void keys_and_operators_compile(void **state) {
    (void)state;
    for (size_t i = 0; i < PL_LENGTH(slow_samples); i++)
        compile_sample(&slow_samples[i], variants[i % PL_LENGTH(variants)], HOPPER);
}

static void other_architectures_compile(void **state) {
    (void)state;
    for (size_t i = 0; i < PL_LENGTH(variants); i++) {
        compile_sample(&samples[0], variants[i], TURING);
        compile_sample(&samples[0], variants[i], FROM_THE_FUTURE);
    }
}

static void a_broken_kernel_gives_the_log(void **state) {
    (void)state;
    void *binary;
    size_t size;
    assert_int_equal(pl_nvrtc_compile(nvrtc, HOPPER, "no_such_type x;", &binary, &size),
                     PLAIT_ERROR_DEVICE);
    assert_non_null(strstr(plait_error(), "no_such_type"));
}

int main(void) {
    if (pl_nvrtc_find(NEWEST_DRIVER, HOPPER, &nvrtc) != PLAIT_OK) {
        printf("Skipped compiling the CUDA kernels: %s\n", plait_error());
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_variant_compiles),
                                       cmocka_unit_test(keys_and_operators_compile),
                                       cmocka_unit_test(other_architectures_compile),
                                       cmocka_unit_test(a_broken_kernel_gives_the_log)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
