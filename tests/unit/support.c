#include "tests/unit/support.h"

#include <math.h>

static Arena arena;

Arena *test_arena(void) {
    return &arena;
}

int free_test_arena(void **state) {
    (void)state;
    arena_free(&arena);
    return 0;
}

void check_near(double actual, double expected, double slack, const char *file, int line) {
    if (fabs(actual - expected) <= slack)
        return;
    print_error("%.12g is not within %g of %.12g\n", actual, slack, expected);
    _fail(file, line);
}

Input read_input(const char *text) {
    Error error = {0};
    Loaded loaded;
    if (!load_bytes(&arena, S("input"), str(text), S(""), &loaded, &error))
        fail_msg("%.*s", ARG(error.message));
    error_free(&error);
    return loaded.input;
}

// SplitMix64, by Steele, Lea and Flood.
static uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

uint64_t random_below(Random *random, uint64_t bound) {
    return random_bits(random) % bound;
}

double random_uniform(Random *random) {
    return ((double)(random_bits(random) >> 12) + 0.5) / 0x1p52;
}

double random_normal(Random *random) {
    double radius = sqrt(-2 * log(random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}
