/* A user's program, in the C that is also C++. */
#include <plait/plait.h>

#include <stdio.h>

int main(void) {
    const int x[] = {3, -2, 5, 1};
    long y[4] = {0};
    size_t kept;
    plait_context *context;
    if (plait_open("cpu", &context) != PLAIT_OK ||
        PLAIT_RUN(context, "y = x |> filter(it > limit) |> scan(sum)",
                  plait_in("x", PLAIT_SPAN(x, 4)), plait_in("limit", PLAIT_SCALAR(0)),
                  plait_out("y", PLAIT_SPAN(y, 4), &kept)) != PLAIT_OK) {
        fprintf(stderr, "%s\n", plait_error());
        return 1;
    }
    for (size_t i = 0; i < kept; i++)
        printf("%ld\n", y[i]);
    plait_close(context);
    return 0;
}
