/* The disk cache, with made-up binaries. Each test starts in an empty temporary folder. */
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "gpu/disk_cache.h"

#define KEY "0123456789abcdef0123456789abcdef"

enum { SMALL = 100, THIRD_OF_MB = 340000, NOBODY = 65534, HOUR = 3600 };

static char home[PATH_MAX];

static int enter_empty_folder(void **state) {
    (void)state;
    snprintf(home, sizeof home, "%s/plait-test-XXXXXX", P_tmpdir);
    return !mkdtemp(home) || chdir(home) || setenv("PLAIT_CACHE_DIR", "cache", 1) ||
           unsetenv("PLAIT_CACHE_MB");
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_folder(void **state) {
    (void)state;
    return nftw(home, remove_file, 8, FTW_DEPTH | FTW_PHYS);
}

/* The binary of a source is its first letter, over and over. */
static void store(const char *source, size_t size) {
    static char bytes[4 * THIRD_OF_MB];
    pl_disk_cache_store("compiler", source, &(pl_binary){memset(bytes, *source, size), size});
}

/* The size found; 0 for a miss, and SIZE_MAX for the wrong bytes. */
static size_t load(const char *source) {
    pl_binary binary = {0};
    if (!pl_disk_cache_load("compiler", source, &binary))
        return 0;
    const char *bytes = binary.bytes;
    bool is_right = bytes[0] == *source && memcmp(bytes, bytes + 1, binary.size - 1) == 0;
    free(binary.bytes);
    return is_right ? binary.size : SIZE_MAX;
}

static plait_cache_info described(void) {
    plait_cache_info info;
    assert_int_equal(plait_cache_describe(&info), PLAIT_OK);
    return info;
}

static char first_file[PATH_MAX];

/* Counts the files in the cache's folder, and sets `first_file`. */
static size_t list_files(void) {
    glob_t found = {0};
    if (glob("cache/*", 0, NULL, &found) == 0)
        snprintf(first_file, sizeof first_file, "%s", found.gl_pathv[0]);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static const char *store_only_entry(void) {
    store("a", SMALL);
    assert_int_equal(load("a"), SMALL);
    assert_int_equal(list_files(), 1);
    return first_file;
}

static int age_file(const char *path, const struct stat *status, int kind) {
    (void)kind;
    const struct timespec earlier = {.tv_sec = status->st_mtime - HOUR};
    return utimensat(AT_FDCWD, path, (struct timespec[]){earlier, earlier}, 0);
}

static void let_an_hour_pass(void) {
    assert_int_equal(ftw("cache", age_file, 8), 0);
}

static void create_file(const char *path) {
    assert_int_equal(close(creat(path, 0600)), 0);
}

static pid_t start_child(bool (*job)(void)) {
    pid_t child = fork();
    if (child == 0)
        _exit(!job());
    return child;
}

static void assert_succeeds(pid_t child) {
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void the_key_is_the_compiler_and_the_source(void **state) {
    (void)state;
    assert_int_equal(load("ab"), 0);
    store("ab", SMALL);
    assert_int_equal(load("ab"), SMALL);
    assert_int_equal(load("ac"), 0);
    pl_binary binary;
    assert_false(pl_disk_cache_load("another", "ab", &binary));
    assert_false(pl_disk_cache_load("compilera", "b", &binary));
    store("ab", SMALL + 1);
    assert_int_equal(load("ab"), SMALL + 1);
    assert_int_equal(described().entries, 1);
    assert_in_range(described().bytes, SMALL + 1, 2 * SMALL);
}

static void the_environment_chooses_the_folder(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"/chosen", "/caches", "/home", "/chosen"},
        {"", "/caches", "/home", "/caches/plait"},
        {"", "", "/home", "/home/.cache/plait"},
        {"", "relative", "/home", "/home/.cache/plait"},
        {"", "", "", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char paths[4][2 * PATH_MAX];
        for (int p = 0; p < 4; p++)
            snprintf(paths[p], sizeof paths[p], "%s%s", *cases[i][p] == '/' ? home : "",
                     cases[i][p]);
        setenv("PLAIT_CACHE_DIR", paths[0], 1);
        setenv("XDG_CACHE_HOME", paths[1], 1);
        setenv("HOME", paths[2], 1);
        store("a", SMALL);
        assert_string_equal(described().folder, paths[3]);
        assert_int_equal(load("a"), *paths[3] ? SMALL : 0);
    }
    struct stat status;
    assert_int_equal(stat("home/.cache/plait", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0700);
}

static void any_damage_is_a_miss_until_the_next_store(void **state) {
    (void)state;
    const char *path = store_only_entry();
    const off_t size = (off_t)described().bytes;
    for (off_t at = 0; at <= size; at++) {
        int file = open(path, O_RDWR);
        char byte = 0;
        assert_int_equal(pread(file, &byte, 1, at), at < size);
        byte ^= 1;
        assert_int_equal(pwrite(file, &byte, 1, at), 1);
        assert_int_equal(close(file), 0);
        assert_int_equal(load("a"), 0);
        store_only_entry();
        assert_int_equal(truncate(path, at < size ? at : 0), 0);
        assert_int_equal(load("a"), 0);
        store_only_entry();
    }
}

static void an_entry_must_be_a_plain_file_under_its_own_name(void **state) {
    (void)state;
    store("b", SMALL);
    assert_int_equal(list_files(), 1);
    assert_int_equal(rename(first_file, "entry-of-b"), 0);
    const char *path = store_only_entry();
    assert_int_equal(rename(path, "entry-of-a"), 0);

    assert_int_equal(symlink("../entry-of-a", path), 0);
    assert_int_equal(load("a"), 0);
    assert_int_equal(rename("entry-of-b", path), 0);
    assert_int_equal(load("a"), 0);
    assert_int_equal(unlink(path) | mkfifo(path, 0600), 0);
    assert_int_equal(load("a"), 0);
    store_only_entry();
}

static void assert_folder_is_refused(const char *reason) {
    plait_cache_info info;
    store("b", SMALL);
    assert_int_equal(load("a") + load("b"), 0);
    assert_int_equal(plait_cache_describe(&info), PLAIT_ERROR_ARGUMENT);
    assert_int_equal(plait_cache_clear(), PLAIT_ERROR_ARGUMENT);
    assert_non_null(strstr(plait_error(), reason));
    assert_int_equal(list_files(), 1);
}

static void what_others_can_write_is_not_loaded(void **state) {
    (void)state;
    static const mode_t modes[] = {0720, 0702};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        assert_int_equal(chmod(store_only_entry(), modes[i]), 0);
        assert_int_equal(load("a"), 0);
        store_only_entry();
        assert_int_equal(chmod("cache", modes[i]), 0);
        assert_folder_is_refused("another user");
        assert_int_equal(chmod("cache", 0755), 0);
    }
}

static void what_others_own_is_not_loaded(void **state) {
    (void)state;
    if (chown(store_only_entry(), NOBODY, NOBODY) != 0) {
        print_message("only root can give a file away\n");
        skip();
    }
    assert_int_equal(load("a"), 0);
    store_only_entry();
    assert_int_equal(chown("cache", NOBODY, NOBODY), 0);
    assert_folder_is_refused("another user");
}

static void the_least_recently_used_go_first(void **state) {
    (void)state;
    setenv("PLAIT_CACHE_MB", "1", 1);
    static const char *const sources[] = {"a", "b", "c"};
    for (int i = 0; i < 3; i++) {
        store(sources[i], THIRD_OF_MB);
        let_an_hour_pass();
    }
    assert_int_equal(load("a"), THIRD_OF_MB);
    store("d", THIRD_OF_MB);
    store("e, which is larger than the bound", 4 * THIRD_OF_MB);
    assert_int_equal(load("b"), 0);
    assert_int_equal(load("a") + load("c") + load("d"), 3 * THIRD_OF_MB);
    assert_int_equal(list_files(), 3);
    assert_int_equal(described().max_bytes, 1 << 20);
}

static void a_zero_or_malformed_bound_turns_it_off(void **state) {
    (void)state;
    store_only_entry();
    static const char *const settings[] = {"much", "-1", "1.5", "18446744073709551615"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        setenv("PLAIT_CACHE_MB", settings[i], 1);
        assert_folder_is_refused("PLAIT_CACHE_MB");
    }
    setenv("PLAIT_CACHE_MB", "0", 1);
    store("b", SMALL);
    assert_int_equal(load("a"), 0);
    assert_int_equal(described().entries, 1);
}

static void only_plaits_own_files_are_deleted(void **state) {
    (void)state;
    static const char *const others[] = {"cache/notes.plait", "cache/" KEY, "cache/" KEY "0.plait",
                                         "cache/" KEY ".plait.bak", "cache/" KEY ".plait."};
    const size_t other_count = sizeof others / sizeof *others;
    assert_int_equal(plait_cache_clear(), PLAIT_OK);
    store_only_entry();
    for (size_t i = 0; i < other_count; i++)
        create_file(others[i]);
    create_file("cache/" KEY ".plait.1");
    let_an_hour_pass();
    create_file("cache/" KEY ".plait.2");

    store("b", SMALL);
    assert_int_not_equal(access("cache/" KEY ".plait.1", F_OK), 0);
    assert_int_equal(list_files(), other_count + 3);
    assert_int_equal(described().entries, 2);
    assert_int_equal(plait_cache_clear(), PLAIT_OK);
    assert_int_equal(list_files(), other_count);
    assert_int_equal(described().entries, 0);
}

static bool misses_in_silence(const char *source) {
    plait_cache_describe(NULL);
    store(source, THIRD_OF_MB);
    return load(source) == 0 && strstr(plait_error(), "plait_cache_describe");
}

static bool store_under_a_file_size_limit(void) {
    return setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}) == 0 && misses_in_silence("a");
}

/* Root may write anywhere, so it becomes someone else first. */
static bool use_a_read_only_folder(void) {
    if (geteuid() == 0 && (chown(".", NOBODY, NOBODY) != 0 || setuid(NOBODY) != 0))
        return false;
    store("a", SMALL);
    return chmod("cache", 0500) == 0 && misses_in_silence("b") && load("a") == SMALL &&
           plait_cache_clear() == PLAIT_ERROR_ARGUMENT && chmod("cache", 0700) == 0;
}

static void an_unwritable_cache_is_only_a_miss(void **state) {
    (void)state;
    create_file("cache");
    assert_true(misses_in_silence("a"));
    assert_int_equal(unlink("cache"), 0);
    assert_succeeds(start_child(store_under_a_file_size_limit));
    assert_succeeds(start_child(use_a_read_only_folder));
    assert_int_equal(list_files(), 1);
}

static bool store_and_load_often(void) {
    for (int i = 0; i < 40; i++) {
        const char source[] = {(char)('a' + (i + getpid()) % 5), '\0'};
        store(source, THIRD_OF_MB);
        size_t found = load(source);
        if (found != 0 && found != THIRD_OF_MB)
            return false;
    }
    return true;
}

static void eight_processes_store_and_trim_at_once(void **state) {
    (void)state;
    setenv("PLAIT_CACHE_MB", "1", 1);
    pid_t children[8];
    for (int i = 0; i < 8; i++)
        children[i] = start_child(store_and_load_often);
    for (int i = 0; i < 8; i++)
        assert_succeeds(children[i]);
    assert_in_range(list_files(), 0, 3);
    assert_int_equal(load("a") + load("b") + load("c") + load("d") + load("e"),
                     list_files() * THIRD_OF_MB);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, enter_empty_folder, remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_key_is_the_compiler_and_the_source),
        TEST(the_environment_chooses_the_folder),
        TEST(any_damage_is_a_miss_until_the_next_store),
        TEST(an_entry_must_be_a_plain_file_under_its_own_name),
        TEST(what_others_can_write_is_not_loaded),
        TEST(what_others_own_is_not_loaded),
        TEST(the_least_recently_used_go_first),
        TEST(a_zero_or_malformed_bound_turns_it_off),
        TEST(only_plaits_own_files_are_deleted),
        TEST(an_unwritable_cache_is_only_a_miss),
        TEST(eight_processes_store_and_trim_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
