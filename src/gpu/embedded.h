/* The kernel files, which the build turns into strings. */
#ifndef PLAIT_GPU_EMBEDDED_H
#define PLAIT_GPU_EMBEDDED_H

#include <stdio.h>

typedef struct pl_embedded_file {
    const char *name; /* below src/ */
    const char *text;
} pl_embedded_file;

/* Ends with an entry whose name is NULL. */
extern const pl_embedded_file pl_embedded_files[];

/* Writes a file with its #include lines replaced, as no GPU compiler has our files to hand. */
void pl_write_embedded(FILE *out, const char *name);

#endif
