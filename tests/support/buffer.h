/* Memory to lend to plait, in which every byte that is not an element is watched. */
#ifndef TESTS_BUFFER_H
#define TESTS_BUFFER_H

#include "oracle/column.h"
#include "support/devices.h"

typedef enum buffer_form { AS_SPAN, AS_SECTION, AS_DEVICE_SPAN } buffer_form;
/* An inaccessible page in place of one guard zone catches stray reads too. */
typedef enum buffer_fence { NO_FENCE, FENCE_BEFORE, FENCE_AFTER } buffer_fence;

/* All zeros is a dense span that starts on a 256-byte boundary. */
typedef struct layout {
    size_t shift_elements, shift_bytes; /* past that boundary */
    size_t gap_elements, gap_bytes;     /* between elements */
    bool is_reversed;
    buffer_form form;
    buffer_fence fence;
} layout;

typedef struct buffer {
    layout layout;
    column contents; /* before the call; no bytes if the elements start as filler */
    unsigned char *block, *lowest;
    size_t block_size, step;
    plait_array *array;
    unsigned char *on_device;
} buffer;

buffer buffer_new(column contents, layout shape);
void buffer_free(buffer *b);

/* Writes the contents and the guards afresh. buffer_take_back must follow. */
plait_data buffer_lend(buffer *b, const test_device *device);
void buffer_take_back(buffer *b, const test_device *device);

/* NULL if the first elements equal `written` and every other byte is as it was lent; otherwise what
 * is wrong. The first `written.count` elements may hold anything if `written` has no bytes. */
const char *buffer_problem(const buffer *b, column written);

#endif
