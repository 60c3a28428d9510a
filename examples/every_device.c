/* Runs one pipeline on every device, and checks that all give the same bits. A running sum of
 * floats is a hard case, because any change in the order of the additions changes the rounding. */
#include <plait/plait.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 1000000, MAX_DEVICES = 32 };

typedef struct result {
    float sums[ROWS];
    size_t kept;
} result;

static const char pipeline[] = "y = 3*x + 1 |> filter(it > limit) |> scan(sum)";
static float x[ROWS];

static plait_status run_on(const char *device, result *out) {
    plait_context *context;
    plait_status status = plait_open(device, &context);
    if (status != PLAIT_OK)
        return status;
    memset(out, 0, sizeof *out);
    status = PLAIT_RUN(context, pipeline, plait_in("x", PLAIT_SPAN(x, ROWS)),
                       plait_in("limit", PLAIT_SCALAR(2.0F)),
                       plait_out("y", PLAIT_SPAN(out->sums, ROWS), &out->kept));
    plait_close(context);
    return status;
}

static bool same_bits(const result *a, const result *b) {
    return a->kept == b->kept && memcmp(a->sums, b->sums, a->kept * sizeof(float)) == 0;
}

static int fail(void) {
    fprintf(stderr, "%s\n", plait_error());
    return EXIT_FAILURE;
}

int main(void) {
    for (int i = 0; i < ROWS; i++)
        x[i] = (float)(i % 1009) / 1009;

    static result expected, actual;
    plait_device_info devices[MAX_DEVICES];
    size_t count;
    if (plait_devices(devices, MAX_DEVICES, &count) != PLAIT_OK ||
        run_on("serial", &expected) != PLAIT_OK)
        return fail();

    printf("%s\nover %d floats\n\n", pipeline, ROWS);
    int agreeing = 0, differing = 0;
    for (size_t i = 0; i < count && i < MAX_DEVICES; i++) {
        const plait_device_info *device = &devices[i];
        if (!device->available) {
            printf("%-9s unavailable: %s\n", device->name, device->description);
            continue;
        }
        if (run_on(device->name, &actual) != PLAIT_OK)
            return fail();
        bool agrees = same_bits(&actual, &expected);
        agreeing += agrees;
        differing += !agrees;
        printf("%-9s %zu sums, the last %.9g: %s (%s)\n", device->name, actual.kept,
               actual.kept ? actual.sums[actual.kept - 1] : 0, agrees ? "same" : "DIFFERENT",
               device->description);
    }

    if (differing) {
        printf("\n%d of %d devices differ from serial.\n", differing, agreeing + differing);
        return EXIT_FAILURE;
    }
    printf("\nAll %d available devices agree, bit for bit.\n", agreeing);
    return EXIT_SUCCESS;
}
