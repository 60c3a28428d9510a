/* Finds where each line of a text starts, and then the line that holds a given byte. */
#include "support/example.h"

#include <stdio.h>

enum { BYTES = 1000000, WANTED_BYTE = 654321 };

/* The right side of || is not taken in row 0, so text[-1] is no fault. */
static const char program[] =
    "starts = text |> filter(index == 0 || text[index - 1] == '\\n') |> map(index);"
    "line = search(starts, byte + 1)";

static void check(const char *text, const int64_t *starts, size_t lines, size_t wanted_line) {
    size_t line = 0;
    for (int64_t i = 0; i < BYTES; i++) {
        if (i == 0 || text[i - 1] == '\n') {
            CHECK(line < lines && starts[line] == i);
            line++;
        }
        CHECK(i != WANTED_BYTE || wanted_line == line);
    }
    CHECK(lines == line);
}

int main(void) {
    static char text[BYTES];
    const char alphabet[] = "abcdefghijklmnopqrstuvwxyz     \n";
    for (int i = 0; i < BYTES; i++)
        text[i] = alphabet[(int)(uniform(1, i) * (sizeof alphabet - 1))];

    plait_context *context;
    plait_array *starts; /* the number of lines is not known, so plait makes the array */
    size_t line = 0;
    must(plait_open(NULL, &context));
    must(PLAIT_RUN(context, program, plait_in("text", PLAIT_SPAN(text, BYTES)),
                   plait_in("byte", plait_integer(WANTED_BYTE)), plait_out_new("starts", &starts),
                   plait_out("line", PLAIT_SPAN(&line, 1), NULL)));
    must(plait_sync(plait_whole(starts)));

    check(text, plait_array_memory(starts), plait_array_count(starts), line);
    printf("lines: %zu\nthe line of byte %d: %zu\n", plait_array_count(starts), WANTED_BYTE, line);
    plait_array_free(starts);
    plait_close(context);
}
