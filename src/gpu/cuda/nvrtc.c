#include "gpu/cuda/nvrtc.h"

#include "core/util.h"
#include "gpu/symbols.h"

#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define FUNCTIONS(X)                                                                              \
    X(nvrtcVersion, int *, int *)                                                                 \
    X(nvrtcGetNumSupportedArchs, int *)                                                           \
    X(nvrtcGetSupportedArchs, int *)                                                              \
    X(nvrtcCreateProgram, void **, const char *, const char *, int, const char **, const char **) \
    X(nvrtcDestroyProgram, void **)                                                               \
    X(nvrtcCompileProgram, void *, int, const char *const *)                                      \
    X(nvrtcGetProgramLogSize, void *, size_t *)                                                   \
    X(nvrtcGetProgramLog, void *, char *)                                                         \
    X(nvrtcGetCUBINSize, void *, size_t *)                                                        \
    X(nvrtcGetCUBIN, void *, char *)                                                              \
    X(nvrtcGetPTXSize, void *, size_t *)                                                          \
    X(nvrtcGetPTX, void *, char *)

#define NO_CONTRACTION "--fmad=false"

enum { MAX_ARCHITECTURES = 64 };

struct pl_nvrtc {
    struct {
        FUNCTIONS(PL_FUNCTION_POINTER)
    } api;
    int version; /* 0 if it is not installed */
    int architectures[MAX_ARCHITECTURES], architecture_count;
    bool was_tried;
};

static const struct {
    int major;
    const char *file;
} releases[] = {{13, "libnvrtc.so.13"}, {12, "libnvrtc.so.12"}, {11, "libnvrtc.so.11.2"}};

/* NVRTC opens its builtins by bare name, which off the loader's path works only if they are open.
 */
static void *open_in_toolkit(const char *toolkit, size_t release) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lib64/libnvrtc-builtins.so.%d.*", toolkit,
             releases[release].major);
    glob_t found;
    bool has_builtins =
        glob(path, 0, NULL, &found) == 0 && dlopen(found.gl_pathv[0], RTLD_NOW | RTLD_LOCAL);
    globfree(&found);
    snprintf(path, sizeof path, "%s/lib64/%s", toolkit, releases[release].file);
    return has_builtins ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
}

static void load(pl_nvrtc *nvrtc, size_t release) {
    static const char *const names[] = {FUNCTIONS(PL_FUNCTION_NAME)};
    const char *toolkit = secure_getenv("CUDA_HOME");
    void *library = dlopen(releases[release].file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        library = open_in_toolkit(toolkit && *toolkit ? toolkit : "/usr/local/cuda", release);
    int major, minor;
    nvrtc->was_tried = true;
    if (library && pl_find_symbols(library, names, PL_LENGTH(names), &nvrtc->api) == PLAIT_OK &&
        nvrtc->api.nvrtcVersion(&major, &minor) == 0 &&
        nvrtc->api.nvrtcGetNumSupportedArchs(&nvrtc->architecture_count) == 0 &&
        nvrtc->architecture_count <= MAX_ARCHITECTURES &&
        nvrtc->api.nvrtcGetSupportedArchs(nvrtc->architectures) == 0)
        nvrtc->version = 1000 * major + 10 * minor;
}

/* The newest that is no newer than the GPU, or 0. */
static int nearest_architecture(const pl_nvrtc *nvrtc, int architecture) {
    int nearest = 0;
    for (int i = 0; i < nvrtc->architecture_count; i++) {
        if (nvrtc->architectures[i] <= architecture)
            nearest = PL_MAX_OF(nearest, nvrtc->architectures[i]);
    }
    return nearest;
}

plait_status pl_nvrtc_find(int driver_version, int architecture, const pl_nvrtc **found) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pl_nvrtc loaded[PL_LENGTH(releases)];
    *found = NULL;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < PL_LENGTH(releases) && !*found; i++) {
        if (releases[i].major > driver_version / 1000)
            continue;
        if (!loaded[i].was_tried)
            load(&loaded[i], i);
        if (loaded[i].version && nearest_architecture(&loaded[i], architecture))
            *found = &loaded[i];
    }
    pthread_mutex_unlock(&lock);
    if (*found)
        return PLAIT_OK;
    return pl_fail(
        PLAIT_ERROR_DEVICE,
        "no NVRTC from CUDA %d or older for sm_%d, on the loader's path or in $CUDA_HOME; "
        "the device \"opencl\" reaches the GPU without it",
        driver_version / 1000, architecture);
}

void pl_nvrtc_describe(const pl_nvrtc *nvrtc, int architecture, char *text, size_t size) {
    snprintf(text, size, "NVRTC %d sm_%d " NO_CONTRACTION, nvrtc->version, architecture);
}

typedef int size_getter(void *program, size_t *size);
typedef int text_getter(void *program, char *text);

static char *fetch(void *program, size_getter *get_size, text_getter *get, size_t *size) {
    char *text = get_size(program, size) == 0 ? malloc(*size) : NULL;
    if (text && get(program, text) != 0) {
        free(text);
        return NULL;
    }
    return text;
}

plait_status pl_nvrtc_compile(const pl_nvrtc *nvrtc, int architecture, const char *source,
                              void **binary, size_t *size) {
    /* For a GPU that NVRTC does not know, the driver finishes the job from PTX. */
    int nearest = nearest_architecture(nvrtc, architecture);
    bool is_native = nearest == architecture;
    char target[32];
    snprintf(target, sizeof target, "-arch=%s_%d", is_native ? "sm" : "compute", nearest);
    /* The last is known from 12.9, whose own cache would load the driver. */
    const char *const options[] = {target, NO_CONTRACTION, "-w", "--no-cache"};

    void *program;
    if (nvrtc->api.nvrtcCreateProgram(&program, source, "pass.cu", 0, NULL, NULL) != 0)
        return pl_no_memory();
    int result = nvrtc->api.nvrtcCompileProgram(
        program, (int)PL_LENGTH(options) - (nvrtc->version < 12090), options);
    plait_status status = PLAIT_OK;
    if (result != 0) {
        char *log =
            fetch(program, nvrtc->api.nvrtcGetProgramLogSize, nvrtc->api.nvrtcGetProgramLog, size);
        status =
            pl_fail(PLAIT_ERROR_DEVICE, "NVRTC failed with error %d:\n%s", result, log ? log : "");
        free(log);
    } else {
        *binary = is_native
                      ? fetch(program, nvrtc->api.nvrtcGetCUBINSize, nvrtc->api.nvrtcGetCUBIN, size)
                      : fetch(program, nvrtc->api.nvrtcGetPTXSize, nvrtc->api.nvrtcGetPTX, size);
        status = *binary ? PLAIT_OK : pl_no_memory();
    }
    nvrtc->api.nvrtcDestroyProgram(&program);
    return status;
}
