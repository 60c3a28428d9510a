/* plait's arrays for the driver, and the OpenCL device to use them on. */
#include <plait/plait.h>

enum { MAX_DEVICES = 64 };

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* What plait_open calls the OpenCL device of this name, or NULL. */
const char *opencl_name_of(const char *hardware) {
    static plait_device_info devices[MAX_DEVICES];
    size_t count;
    if (plait_devices(devices, MAX_DEVICES, &count) != PLAIT_OK)
        return NULL;
    for (size_t i = 0; i < count && i < MAX_DEVICES; i++) {
        if (devices[i].available && starts_with(devices[i].name, "opencl") &&
            starts_with(devices[i].description, hardware))
            return devices[i].name;
    }
    return NULL;
}

plait_status array_write(plait_array *array, const void *from, size_t bytes) {
    memcpy(plait_array_memory(array), from, bytes);
    return plait_refresh(plait_whole(array));
}

plait_status array_fill(plait_array *array, plait_context *context, int byte, size_t bytes) {
    memset(plait_array_memory(array), byte, bytes);
    plait_status status = plait_refresh(plait_whole(array));
    if (status != PLAIT_OK)
        return status;
    /* The device's copy would keep its old contents until a call there read the array. */
    double unused;
    return plait_reduce(context, PLAIT_MAX, plait_whole(array), PLAIT_SPAN(&unused, 1));
}

plait_status array_copy(plait_array *to, plait_context *context, plait_array *from, size_t offset,
                        size_t bytes) {
    size_t size = plait_type_size(plait_array_type(from));
    return PLAIT_RUN(context, "x", plait_in("x", plait_part(from, offset / size, bytes / size)),
                     plait_out("out", plait_whole(to), NULL));
}

plait_status array_equal(plait_array *array, const void *expected, size_t bytes, bool *equal) {
    plait_status status = plait_sync(plait_whole(array));
    *equal = status == PLAIT_OK && memcmp(plait_array_memory(array), expected, bytes) == 0;
    return status;
}
