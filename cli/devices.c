#include "commands.h"

#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: plait devices\n"
    "List the devices, one a line: the name that --device takes, whether it is\n"
    "available, and its hardware or the reason why it is not.\n";

static void print_devices(const plait_device_info *devices, size_t count) {
    int name_width = 0;
    for (size_t i = 0; i < count; i++)
        if ((int)strlen(devices[i].name) > name_width)
            name_width = (int)strlen(devices[i].name);
    for (size_t i = 0; i < count; i++)
        printf("%-*s  %-11s  %s\n", name_width, devices[i].name,
               devices[i].available ? "available" : "unavailable", devices[i].description);
}

exit_status command_devices(int argc, char **argv) {
    if (argc > 1) {
        if (!is_help_option(argv[1]))
            return FAIL_USAGE("'plait devices' takes no arguments, but got '%s'", argv[1]);
        fputs(help, stdout);
        return STATUS_OK;
    }

    size_t capacity = 0;
    exit_status status = check_call(plait_devices(NULL, 0, &capacity));
    if (status)
        return status;
    plait_device_info *devices = calloc(capacity, sizeof *devices);
    if (!devices)
        return FAIL("out of memory");
    size_t count = 0;
    status = check_call(plait_devices(devices, capacity, &count));
    if (!status)
        print_devices(devices, count < capacity ? count : capacity);
    free(devices);
    return status;
}
