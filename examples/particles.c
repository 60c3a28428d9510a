/* Moves an array of particle structs and culls the dead, in place and in order. */
#include "support/example.h"

#include <stdio.h>

enum { PARTICLES = 100000, FRAMES = 4 };

typedef struct particle {
    float height, speed;
    int frames_left;
} particle;

static const char program[] =
    "(height, speed, frames_left) = (height + speed * dt, speed - 9.8 * dt, frames_left - 1)"
    "    |> filter(it.0 > 0 && it.2 > 0)";

static size_t advance(plait_context *context, particle *particles, size_t count, float dt) {
    plait_data height = PLAIT_FIELD(particles, height, count);
    plait_data speed = PLAIT_FIELD(particles, speed, count);
    plait_data frames_left = PLAIT_FIELD(particles, frames_left, count);
    size_t alive;
    must(PLAIT_RUN(context, program, plait_in("dt", PLAIT_SCALAR(dt)), plait_in("height", height),
                   plait_in("speed", speed), plait_in("frames_left", frames_left),
                   plait_out("height", height, &alive), plait_out("speed", speed, NULL),
                   plait_out("frames_left", frames_left, NULL)));
    return alive;
}

/* The same bits, as long as the compiler fuses no multiply and add: -ffp-contract=off. */
static size_t advance_by_loop(particle *particles, size_t count, float dt) {
    size_t alive = 0;
    for (size_t i = 0; i < count; i++) {
        particle old = particles[i];
        particle moved = {old.height + old.speed * dt, old.speed - 9.8F * dt, old.frames_left - 1};
        if (moved.height > 0 && moved.frames_left > 0)
            particles[alive++] = moved;
    }
    return alive;
}

int main(void) {
    static particle particles[PARTICLES], expected[PARTICLES];
    for (int i = 0; i < PARTICLES; i++)
        particles[i] = expected[i] = (particle){.height = (float)uniform(1, i),
                                                .speed = (float)(6 * uniform(2, i) - 3),
                                                .frames_left = 1 + (int)(10 * uniform(3, i))};

    plait_context *context;
    must(plait_open(NULL, &context));
    size_t count = PARTICLES;
    for (int frame = 1; frame <= FRAMES; frame++) {
        size_t alive = advance(context, particles, count, 0.1F);
        CHECK(alive == advance_by_loop(expected, count, 0.1F));
        for (size_t i = 0; i < alive; i++)
            CHECK(particles[i].height == expected[i].height &&
                  particles[i].speed == expected[i].speed &&
                  particles[i].frames_left == expected[i].frames_left);
        printf("alive after frame %d: %zu\n", frame, alive);
        count = alive;
    }
    plait_close(context);
}
