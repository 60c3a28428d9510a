#include "support/devices.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_LISTED = 32, WAY_COUNT = 3, SMALL_CAP = 2 << 20 };

/* Odd thread counts split rows where no power of two would. */
static const test_device unlisted[] = {
    {.label = "auto", .name = "auto", .way = ON_HOST, .description = "plait's choice"},
    {.label = "cpu-3", .name = "cpu", .way = ON_HOST, .threads = 3, .description = "3 threads"},
    {.label = "cpu-7", .name = "cpu", .way = ON_HOST, .threads = 7, .description = "7 threads"},
};

static plait_device_info listed[MAX_LISTED];
static test_device devices[MAX_LISTED * WAY_COUNT + COUNT_OF(unlisted)];
static size_t count;
static plait_context *serial_context;

static bool answers_to(const test_device *device, const char *label) {
    const size_t length = strlen(label);
    const char *slash = strchr(device->label, '/');
    if (slash && strcmp(slash + 1, label) == 0)
        return true;
    if (strncmp(device->label, label, length) != 0)
        return false;
    const char next = device->label[length];
    return next == '\0' || next == ':' || next == '/';
}

static bool is_among(const test_device *device, const label_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (answers_to(device, list->labels[i]))
            return true;
    return false;
}

static plait_status open_context(const test_device *device, plait_context **context) {
    plait_options options = {.size = sizeof options,
                             .threads = device->threads,
                             .device_memory_cap = device->memory_cap};
    return plait_open_with(device->name, &options, context);
}

static bool add_device(test_device device, bool available, const device_filter *filter) {
    if ((filter->only.count && !is_among(&device, &filter->only)) ||
        is_among(&device, &filter->without))
        return true;
    printf("Device %s: %s%s\n", device.label, available ? "" : "unavailable: ", device.description);
    if (available && open_context(&device, &device.context) != PLAIT_OK) {
        printf("Cannot open %s: %s\n", device.label, plait_error());
        return false;
    }
    devices[count++] = device;
    return true;
}

static bool add_listed(const plait_device_info *info, const device_filter *filter) {
    static const struct {
        test_way way;
        const char *suffix;
        size_t memory_cap;
    } ways[WAY_COUNT] = {
        {PLAIN, "", 0}, {RESIDENT, "/resident", 0}, {STREAMED, "/streamed", SMALL_CAP}};
    test_device device = {.name = info->name, .description = info->description};
    device.is_gpu = strcmp(info->name, "serial") != 0 && strcmp(info->name, "cpu") != 0;
    bool ok = true;
    for (size_t i = 0; i < (device.is_gpu && info->available ? WAY_COUNT : 1); i++) {
        (void)snprintf(device.label, sizeof device.label, "%.23s%s", info->name, ways[i].suffix);
        device.way = device.is_gpu ? ways[i].way : ON_HOST;
        /* A quick run has fewer rows with which to cross chunks. */
        device.memory_cap = ways[i].memory_cap / (is_quick() ? 2 : 1);
        ok &= add_device(device, info->available, filter);
    }
    return ok;
}

static bool is_open(const char *label) {
    for (size_t i = 0; i < count; i++)
        if (devices[i].context && answers_to(&devices[i], label))
            return true;
    printf("No available device is called %s\n", label);
    return false;
}

opening open_devices(const device_filter *filter) {
    size_t listed_count = 0;
    if (plait_devices(listed, MAX_LISTED, &listed_count) != PLAIT_OK) {
        printf("Cannot list the devices: %s\n", plait_error());
        return DEVICE_FAILED;
    }
    bool ok = true;
    for (size_t i = 0; i < listed_count && i < MAX_LISTED; i++)
        ok &= add_listed(&listed[i], filter);
    for (size_t i = 0; i < COUNT_OF(unlisted); i++)
        ok &= add_device(unlisted[i], true, filter);
    if (!ok)
        return DEVICE_FAILED;
    for (size_t i = 0; i < filter->only.count; i++)
        if (!is_open(filter->only.labels[i]))
            return DEVICE_MISSING;
    return DEVICES_OPEN;
}

void close_devices(void) {
    for (size_t i = 0; i < count; i++) {
        if (devices[i].is_gpu && devices[i].context)
            printf("Device %s compiled %" PRIu64 " kernels and loaded %" PRIu64 "\n",
                   devices[i].label, plait_read_counter(devices[i].context, PLAIT_KERNELS_COMPILED),
                   plait_read_counter(devices[i].context, PLAIT_KERNELS_LOADED));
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

const char *cap_problem(const test_device *device) {
    const uint64_t peak = plait_read_counter(device->context, PLAIT_DEVICE_PEAK);
    if (!device->memory_cap || peak <= device->memory_cap)
        return NULL;
    return text_of("%" PRIu64 " bytes were held, under a cap of %zu", peak, device->memory_cap);
}
