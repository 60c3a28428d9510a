#include "support/devices.h"

#include <inttypes.h>
#include <stdio.h>

#include "support/harness.h"

enum { MAX_LISTED = 32 };

/* Odd thread counts split rows where no power of two would. */
static const test_device unlisted[] = {
    {.label = "auto", .name = "auto", .description = "plait's choice"},
    {.label = "cpu-3", .name = "cpu", .threads = 3, .description = "3 threads"},
    {.label = "cpu-7", .name = "cpu", .threads = 7, .description = "7 threads"},
};

static plait_device_info listed[MAX_LISTED];
static test_device devices[MAX_LISTED + COUNT_OF(unlisted)];
static size_t count;
static plait_context *serial_context;

static bool answers_to(const test_device *device, const char *label) {
    size_t length = strlen(label);
    return strncmp(device->label, label, length) == 0 &&
           (device->label[length] == '\0' || device->label[length] == ':');
}

static bool is_chosen(const test_device *device, const device_filter *filter) {
    bool chosen = filter->count == 0;
    for (size_t i = 0; i < filter->count; i++)
        chosen |= answers_to(device, filter->labels[i]);
    return chosen;
}

static plait_status open_context(const test_device *device, plait_context **context) {
    plait_options options = {.size = sizeof options, .threads = device->threads};
    return plait_open_with(device->name, &options, context);
}

static bool add_device(test_device device, bool available, const device_filter *filter) {
    if (!is_chosen(&device, filter))
        return true;
    printf("Device %s: %s%s\n", device.label, available ? "" : "unavailable: ", device.description);
    if (available && open_context(&device, &device.context) != PLAIT_OK) {
        printf("Cannot open %s: %s\n", device.label, plait_error());
        return false;
    }
    devices[count++] = device;
    return true;
}

static bool is_open(const char *label) {
    for (size_t i = 0; i < count; i++)
        if (devices[i].context && answers_to(&devices[i], label))
            return true;
    printf("No available device is called %s\n", label);
    return false;
}

bool open_devices(const device_filter *filter) {
    size_t listed_count = 0;
    if (plait_devices(listed, MAX_LISTED, &listed_count) != PLAIT_OK) {
        printf("Cannot list the devices: %s\n", plait_error());
        return false;
    }
    bool ok = true;
    for (size_t i = 0; i < listed_count && i < MAX_LISTED; i++) {
        const char *name = listed[i].name;
        test_device device = {.label = name, .name = name, .description = listed[i].description};
        device.is_gpu = strcmp(name, "serial") != 0 && strcmp(name, "cpu") != 0;
        if (strcmp(name, "auto") != 0)
            ok &= add_device(device, listed[i].available, filter);
    }
    for (size_t i = 0; i < COUNT_OF(unlisted); i++)
        ok &= add_device(unlisted[i], true, filter);
    for (size_t i = 0; i < filter->count; i++)
        ok &= is_open(filter->labels[i]);
    return ok;
}

void close_devices(void) {
    for (size_t i = 0; i < count; i++) {
        if (devices[i].is_gpu && devices[i].context)
            printf("Device %s compiled %" PRIu64 " kernels\n", devices[i].label,
                   plait_read_counter(devices[i].context, PLAIT_KERNELS_COMPILED));
        plait_close(devices[i].context);
    }
    plait_close(serial_context);
}

size_t device_count(void) {
    return count;
}

const test_device *device_at(size_t position) {
    return &devices[position];
}

plait_context *open_again(const test_device *device) {
    plait_context *context = NULL;
    assert_ok(open_context(device, &context));
    return context;
}

plait_context *any_context(void) {
    if (!serial_context)
        assert_ok(plait_open("serial", &serial_context));
    return serial_context;
}

bool is_cuda(const test_device *device) {
    return answers_to(device, "cuda");
}
