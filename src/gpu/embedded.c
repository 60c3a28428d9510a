#include "gpu/embedded.h"

#include <assert.h>
#include <string.h>

#define INCLUDE "\n#include \""

static void write_file(FILE *out, const char *name, size_t length) {
    const pl_embedded_file *file = pl_embedded_files;
    while (file->name && (strlen(file->name) != length || memcmp(file->name, name, length) != 0))
        file++;
    assert(file->name);
    const char *text = file->text;
    for (const char *directive; (directive = strstr(text, INCLUDE));) {
        fwrite(text, 1, (size_t)(directive - text) + 1, out);
        const char *included = directive + strlen(INCLUDE);
        size_t included_length = strcspn(included, "\"");
        write_file(out, included, included_length);
        text = included + included_length + 1;
    }
    fputs(text, out);
}

void pl_write_embedded(FILE *out, const char *name) {
    write_file(out, name, strlen(name));
}
