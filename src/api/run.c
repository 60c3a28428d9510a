/* The calls that run programs. */
#include "api/args.h"
#include "api/call.h"
#include "core/error.h"
#include "core/util.h"

#include <stdlib.h>

struct plait_program {
    plait_context *context;
    pl_compiled *compiled;
};

static plait_status compile(plait_context *context, const char *text, const plait_arg *args,
                            size_t count, pl_compiled **compiled) {
    if (!context || !text)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the %s is NULL",
                       context ? "program's text" : "context");
    pl_binding bindings[PLAIT_MAX_BINDINGS];
    PL_TRY(pl_read_signature(args, count, bindings));
    return pl_cache_get(context, text, bindings, (int)count, compiled);
}

plait_status plait_run(plait_context *context, const char *text, const plait_arg *args,
                       size_t arg_count) {
    pl_compiled *compiled;
    PL_TRY(compile(context, text, args, arg_count, &compiled));
    plait_status status = pl_call(context, compiled, args);
    pl_compiled_release(context, compiled);
    return status;
}

plait_status plait_prepare(plait_context *context, const char *text, const plait_arg *args,
                           size_t arg_count, plait_program **program) {
    if (!program)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the pointer to receive the program is NULL");
    *program = NULL;
    pl_compiled *compiled;
    PL_TRY(compile(context, text, args, arg_count, &compiled));
    *program = malloc(sizeof **program);
    if (!*program) {
        pl_compiled_release(context, compiled);
        return pl_no_memory();
    }
    **program = (plait_program){context, compiled};
    context->users++;
    return PLAIT_OK;
}

plait_status plait_execute(plait_program *program, const plait_arg *args, size_t arg_count) {
    if (!program)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the program is NULL");
    pl_binding bindings[PLAIT_MAX_BINDINGS];
    PL_TRY(pl_read_signature(args, arg_count, bindings));
    if (pl_compiled_fits(program->compiled, bindings, (int)arg_count))
        return pl_call(program->context, program->compiled, args);
    return plait_run(program->context, program->compiled->plan->text, args, arg_count);
}

void plait_program_free(plait_program *program) {
    if (!program)
        return;
    pl_compiled_release(program->context, program->compiled);
    pl_context_drop(program->context);
    free(program);
}

plait_status plait_describe(const char *text, const plait_arg *inputs, size_t input_count,
                            plait_result_info *results, size_t capacity, size_t *count) {
    if (!text || !count || (!results && capacity > 0))
        return pl_fail(PLAIT_ERROR_ARGUMENT,
                       "the program's text, the list of results or its count is NULL");
    pl_binding bindings[PLAIT_MAX_BINDINGS];
    PL_TRY(pl_read_signature(inputs, input_count, bindings));
    pl_plan *plan;
    PL_TRY(pl_plan_build(text, bindings, (int)input_count, &plan));
    *count = (size_t)plan->result_count;
    for (size_t i = 0; i < PL_MIN_OF(capacity, *count); i++)
        results[i] = plan->results[i];
    pl_plan_free(plan);
    return PLAIT_OK;
}

/* In the order of plait_op. */
#define FOLD_PROGRAMS(stage)                                                        \
    {                                                                               \
        "in |> " stage "(sum)", "in |> " stage "(product)", "in |> " stage "(min)", \
            "in |> " stage "(max)", "in |> " stage "(and)", "in |> " stage "(or)",  \
            "in |> " stage "(xor)"                                                  \
    }

static plait_status run_fold(plait_context *context, const char *const *programs, plait_op op,
                             plait_data in, plait_data out) {
    if ((unsigned)op > PLAIT_XOR)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the operator %d is not a plait_op", (int)op);
    return PLAIT_RUN(context, programs[op], plait_in("in", in), plait_out("out", out, NULL));
}

plait_status plait_scan(plait_context *context, plait_op op, plait_data in, plait_data out) {
    static const char *const programs[] = FOLD_PROGRAMS("scan");
    return run_fold(context, programs, op, in, out);
}

plait_status plait_exscan(plait_context *context, plait_op op, plait_data in, plait_data out) {
    static const char *const programs[] = FOLD_PROGRAMS("exscan");
    return run_fold(context, programs, op, in, out);
}

plait_status plait_reduce(plait_context *context, plait_op op, plait_data in, plait_data out) {
    static const char *const programs[] = FOLD_PROGRAMS("reduce");
    return run_fold(context, programs, op, in, out);
}

plait_status plait_compact(plait_context *context, plait_data in, plait_data out, size_t *kept) {
    return PLAIT_RUN(context, "in |> filter(it)", plait_in("in", in), plait_out("out", out, kept));
}

plait_status plait_sort(plait_context *context, plait_data keys) {
    return PLAIT_RUN(context, "keys = keys |> sort", plait_in("keys", keys),
                     plait_out("keys", keys, NULL));
}

plait_status plait_sort_pairs(plait_context *context, plait_data keys, plait_data values) {
    return PLAIT_RUN(context, "(keys, values) = (keys, values) |> sort(by = it.0)",
                     plait_in("keys", keys), plait_in("values", values),
                     plait_out("keys", keys, NULL), plait_out("values", values, NULL));
}
