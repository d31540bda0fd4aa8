// A busy neighbour: bursts of arithmetic, bursts of memory traffic and rests, each of a random
// length up to half a second, until it or its parent is stopped. An argument is another seed.
#include <err.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { MEMORY_BYTES = 128 << 20, LINE_BYTES = 64, LONGEST_MS = 500, STEPS = 20000 };

typedef enum { COMPUTE, TOUCH_MEMORY, REST, ACTIVITIES } Activity;

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 32);
}

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int main(int argc, char **argv) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    volatile unsigned char *memory = calloc(MEMORY_BYTES, 1);
    if (!memory)
        err(1, "calloc");
    uint64_t state = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    for (;;) {
        Activity activity = next_random(&state) % ACTIVITIES;
        uint32_t length_ms = next_random(&state) % LONGEST_MS;
        if (activity == REST) {
            usleep(length_ms * 1000);
            continue;
        }
        size_t reach = activity == TOUCH_MEMORY ? MEMORY_BYTES : LINE_BYTES;
        for (int64_t end_ms = now_ms() + length_ms; now_ms() < end_ms;)
            for (int step = 0; step < STEPS; step++)
                memory[next_random(&state) % reach]++;
    }
}
