#include "gpu/opencl/facts.h"

#include "core/util.h"
#include "gpu/opencl/api.h"

#include <stdio.h>
#include <stdlib.h>

/* Every OpenCL GPU of note runs groups of 256, and sub-groups of 16 or a multiple. */
enum { MAX_THREADS = 256, LANES = 16, NVIDIA_LANES = 32, TEXT_BYTES = 128, LIST_BYTES = 16384 };

/* 0 if the device does not know the question. */
static uint64_t number(void *device, unsigned question) {
    uint64_t answer[8] = {0}; /* the first of a list of sizes, too */
    pl_opencl.clGetDeviceInfo(device, question, sizeof answer, answer, NULL);
    return answer[0];
}

static const char *text(void *device, unsigned question, char *buffer, size_t size) {
    if (pl_opencl.clGetDeviceInfo(device, question, size, buffer, NULL) != 0)
        buffer[0] = '\0';
    return buffer;
}

static bool has_word(const char *list, const char *word) {
    for (const char *at = list; (at = strstr(at, word)); at++) {
        if (at[strlen(word)] == ' ' || at[strlen(word)] == '\0')
            return true;
    }
    return false;
}

static bool has_sub_groups_of_a_warp(void *device) {
    size_t sizes[16] = {0};
    pl_opencl.clGetDeviceInfo(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL);
    for (size_t i = 0; i < PL_LENGTH(sizes); i++) {
        if (sizes[i] == LANES)
            return true;
    }
    return false;
}

static bool has_extension(void *device, const char *name) {
    char *extensions = malloc(LIST_BYTES);
    bool has_it =
        extensions && has_word(text(device, CL_DEVICE_EXTENSIONS, extensions, LIST_BYTES), name);
    free(extensions);
    return has_it;
}

/* Shuffles are used only where a warp is sure to lie within one sub-group. */
static pl_shuffles find_shuffles(void *device) {
    pl_shuffles shuffles = PL_SHUFFLES_NONE;
    if (has_extension(device, "cl_nv_pragma_unroll") &&
        number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 5)
        shuffles = PL_SHUFFLES_NVIDIA;
    else if (has_extension(device, "cl_intel_subgroups") && has_sub_groups_of_a_warp(device))
        shuffles = PL_SHUFFLES_INTEL;
    else if (has_extension(device, "cl_khr_subgroup_shuffle") &&
             has_extension(device, "cl_amd_device_attribute_query") &&
             number(device, CL_DEVICE_WAVEFRONT_WIDTH_AMD) >= LANES)
        shuffles = PL_SHUFFLES_KHRONOS;
    return shuffles;
}

static plait_status check_usable(void *device, const char *name, const char *version) {
    const char *reason = NULL;
    if (strncmp(version, "OpenCL 1.0", 10) == 0 || strncmp(version, "OpenCL 1.1", 10) == 0)
        reason = "is older than OpenCL 1.2";
    else if (!number(device, CL_DEVICE_COMPILER_AVAILABLE))
        reason = "has no compiler";
    else if (!number(device, CL_DEVICE_ENDIAN_LITTLE))
        reason = "is big-endian";
    else if (!(number(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_ROUND_TO_NEAREST))
        reason = "does not round to nearest";
    return reason ? pl_fail(PLAIT_ERROR_DEVICE, "%s %s", name, reason) : PLAIT_OK;
}

const char *pl_opencl_build_options(const pl_device_facts *facts) {
    static const char *const options[2][2] = {
        {"-w", "-w -cl-fp32-correctly-rounded-divide-sqrt"},
        {"-w -cl-std=CL2.0", "-w -cl-std=CL2.0 -cl-fp32-correctly-rounded-divide-sqrt"}};
    return options[facts->shuffles == PL_SHUFFLES_KHRONOS][facts->has_exact_divide];
}

plait_status pl_opencl_describe(int ordinal, pl_device_facts *facts) {
    void *device = pl_opencl_device(ordinal);
    char name[TEXT_BYTES], version[TEXT_BYTES], driver[TEXT_BYTES];
    text(device, CL_DEVICE_NAME, name, sizeof name);
    PL_TRY(check_usable(device, name, text(device, CL_DEVICE_VERSION, version, sizeof version)));

    bool is_cpu =
        !(number(device, CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR));
    uint64_t single = number(device, CL_DEVICE_SINGLE_FP_CONFIG);
    uint64_t threads = PL_MIN_OF(number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                 number(device, CL_DEVICE_MAX_WORK_ITEM_SIZES));
    pl_shuffles shuffles = is_cpu ? PL_SHUFFLES_ALONE : find_shuffles(device);
    *facts = (pl_device_facts){
        .prelude = "gpu/opencl/prelude.cl",
        .shuffles = shuffles,
        .lanes = is_cpu                           ? 1
                 : shuffles == PL_SHUFFLES_NVIDIA ? NVIDIA_LANES
                                                  : LANES,
        .max_threads = (int)pl_floor_power(PL_MAX_OF(PL_MIN_OF(threads, MAX_THREADS), 1)),
        .processors = (int)PL_MAX_OF(number(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1),
        .local_bytes = number(device, CL_DEVICE_LOCAL_MEM_SIZE),
        .room_bytes = number(device, CL_DEVICE_LOCAL_MEM_SIZE),
        .memory_bytes = number(device, CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_allocation = number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .max_argument_bytes = number(device, CL_DEVICE_MAX_PARAMETER_SIZE),
        .has_f64 = number(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        .has_wide_atomics = has_extension(device, "cl_khr_int64_extended_atomics"),
        .has_denormals = single & CL_FP_DENORM,
        .has_exact_divide = single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT};
    snprintf(facts->description, sizeof facts->description,
             "%.64s, %s, %.10s, %d compute units, %zu MiB%s%s%s%s", name, is_cpu ? "CPU" : "GPU",
             version, facts->processors, facts->memory_bytes >> 20,
             facts->has_f64 ? "" : ", no f64", facts->has_denormals ? "" : ", no f32 denormals",
             facts->has_exact_divide ? "" : ", no exact f32 division",
             facts->has_wide_atomics ? "" : ", no 64-bit atomics");
    snprintf(facts->compiler, sizeof facts->compiler, "%s|%s|%s|%s", name, version,
             text(device, CL_DRIVER_VERSION, driver, sizeof driver),
             pl_opencl_build_options(facts));
    return PLAIT_OK;
}
