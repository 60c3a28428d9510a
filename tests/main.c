/* Chooses topics and devices from the command line, and hands the tests to cmocka. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/devices.h"
#include "support/trial.h"
#include "topic_list.h"

enum { EXIT_USAGE = 2, EXIT_ALL_SKIPPED = 77, MAX_CASES = 512 };

#define DECLARE_TOPIC(kind, name) extern const test_topic name##_topic;
TOPICS(DECLARE_TOPIC)

#define LIST_TOPIC(kind, name) {#kind, #name, &name##_topic},
static const struct listed_topic {
    const char *kind;
    const char *name;
    const test_topic *topic;
} topics[] = {TOPICS(LIST_TOPIC)};

typedef struct test_case {
    char name[128];
    const test_entry *entry;
    const test_device *device;
} test_case;

static test_case cases[MAX_CASES];
static struct CMUnitTest cmocka_cases[MAX_CASES];
static size_t case_count;
static size_t completed_count;

static void run_once(const test_entry *entry) {
    take_check_tally();
    entry->once();
    const check_tally checks = take_check_tally();
    if (checks.spared > 0 && checks.run == 0)
        skip_test("its programs are left to other devices");
}

static void run_case(void **state) {
    const test_case *self = *state;
    if (self->entry->once)
        run_once(self->entry);
    else if (!self->device)
        skip_test("it needs a GPU device, and none is under test");
    else if (!self->device->context)
        skip_test("%s is unavailable: %s", self->device->label, self->device->description);
    else
        self->entry->on_device(self->device);
    completed_count++;
}

static int clean_up_case(void **state) {
    (void)state;
    release_test_memory();
    return 0;
}

static void add_case(const test_entry *entry, const test_device *device) {
    if (case_count == MAX_CASES)
        abort();
    test_case *added = &cases[case_count];
    *added = (test_case){.entry = entry, .device = device};
    (void)snprintf(added->name, sizeof added->name, "%s%s%s", entry->name, device ? " on " : "",
                   device ? device->label : "");
    cmocka_cases[case_count++] =
        (struct CMUnitTest){added->name, run_case, NULL, clean_up_case, added};
}

static void add_cases(const test_entry *entry) {
    const size_t count_before = case_count;
    for (size_t d = 0; d < device_count(); d++)
        if (entry->ways & device_at(d)->way)
            add_case(entry, device_at(d));
    if (case_count == count_before)
        add_case(entry, NULL);
}

static int run_topic(const struct listed_topic *listed) {
    static const test_entry whole_topic = {.name = "every test"};
    case_count = 0;
    for (size_t t = 0; t < listed->topic->count; t++)
        add_cases(&listed->topic->entries[t]);
    /* Conformance tests visit the devices themselves, so a missing one needs its own mention. */
    for (size_t d = 0; strcmp(listed->kind, "conformance") == 0 && d < device_count(); d++)
        if (!device_at(d)->context)
            add_case(&whole_topic, device_at(d));

    printf("Topic %s\n", listed->name);
    return _cmocka_run_group_tests(listed->name, cmocka_cases, case_count, NULL, NULL);
}

static int usage(void) {
    printf("usage: plait_tests [OPTION]... [TOPIC]...\n"
           "  --device NAME   test only these, such as cpu, cuda, opencl:0 or streamed\n"
           "  --without NAME  leave these out\n"
           "  --if-available  skip, rather than fail, if a --device is missing\n"
           "  --test PATTERN  run only the tests whose names match\n"
           "PLAIT_TEST_QUICK=1 thins out lengths and programs.\n"
           "Topics: conformance interface");
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        printf(" %s", topics[i].name);
    printf("\n");
    return EXIT_USAGE;
}

static bool choose_topics(const char *word, bool *chosen) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        if (strcmp(word, topics[i].name) == 0 || strcmp(word, topics[i].kind) == 0)
            found = chosen[i] = true;
    return found;
}

/* The drivers have caches too, and none of the three may be the user's own. */
static void use_own_caches(void) {
    setenv("PLAIT_CACHE_DIR", CACHE_FOLDER "/plait", 1);
    unsetenv("PLAIT_CACHE_MB");
    setenv("POCL_CACHE_DIR", CACHE_FOLDER "/pocl", 1);
    setenv("CUDA_CACHE_PATH", CACHE_FOLDER "/cuda", 1);
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"without", required_argument, NULL, 'w'},
                                            {"if-available", no_argument, NULL, 'a'},
                                            {"test", required_argument, NULL, 't'},
                                            {0}};
    device_filter filter = {0};
    bool may_be_missing = false;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        label_list *list = option == 'd' ? &filter.only : option == 'w' ? &filter.without : NULL;
        if (list && list->count < COUNT_OF(list->labels))
            list->labels[list->count++] = optarg;
        else if (option == 'a')
            may_be_missing = true;
        else if (option == 't')
            cmocka_set_test_filter(optarg);
        else
            return usage();
    }
    bool chosen[COUNT_OF(topics)] = {0};
    for (int i = optind; i < argc; i++)
        if (!choose_topics(argv[i], chosen))
            return usage();

    use_own_caches();
    opening opened = open_devices(&filter);
    if (opened != DEVICES_OPEN)
        return opened == DEVICE_MISSING && may_be_missing ? EXIT_ALL_SKIPPED : EXIT_FAILURE;
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        if (chosen[i] || optind == argc)
            failures += run_topic(&topics[i]);
    close_devices();

    printf("%zu passed, %d failed\n", completed_count, failures);
    if (failures)
        return EXIT_FAILURE;
    return completed_count ? EXIT_SUCCESS : EXIT_ALL_SKIPPED;
}
