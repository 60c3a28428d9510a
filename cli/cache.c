#include "commands.h"

#include <inttypes.h>
#include <stdio.h>

static const char help[] =
    "Usage: plait cache [clear]\n"
    "Show the disk cache of compiled GPU kernels, or with 'clear', empty it.\n"
    "\n"
    "Environment:\n"
    "  PLAIT_CACHE_DIR  Its folder (default: plait in $XDG_CACHE_HOME or ~/.cache)\n"
    "  PLAIT_CACHE_MB   The most that it holds (default: 256); 0 turns it off\n";

static exit_status show_cache(void) {
    plait_cache_info info;
    exit_status status = check_call(plait_cache_describe(&info));
    if (status)
        return status;
    printf("folder   %s\n"
           "entries  %" PRIu64 "\n"
           "size     %.1f MB\n"
           "bound    %" PRIu64 " MB%s\n",
           *info.folder ? info.folder : "none; set PLAIT_CACHE_DIR", info.entries,
           (double)info.bytes / (1 << 20), info.max_bytes >> 20, info.max_bytes ? "" : " (off)");
    return STATUS_OK;
}

exit_status command_cache(int argc, char **argv) {
    const bool clears = argc > 1 && strcmp(argv[1], "clear") == 0;
    const char *extra = argv[1 + clears];
    if (!extra)
        return clears ? check_call(plait_cache_clear()) : show_cache();
    if (!is_help_option(extra))
        return FAIL_USAGE("'plait cache' takes only 'clear', but got '%s'", extra);
    fputs(help, stdout);
    return STATUS_OK;
}
