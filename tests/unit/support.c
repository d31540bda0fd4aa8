#include "tests/unit/support.h"

#include "summarize/input/stream.h"

#include <math.h>
#include <stdio.h>

static Arena current;

Arena *test_arena(void) {
    return &current;
}

int free_test_arena(void **state) {
    (void)state;
    arena_free(&current);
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
    if (!load_bytes(&current, S("input"), str(text), S(""), &loaded, &error))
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

double random_poisson(Random *random, double mean) {
    if (mean > 50)
        return round(mean + sqrt(mean) * random_normal(random));
    size_t count = 0;
    for (double left = mean; (left += log(random_uniform(random))) > 0;)
        count++;
    return (double)count;
}

Run simulated_run(Arena *arena, bool is_candidate, Profile *profile, double cpu_us_per_req) {
    static const InputKind profile_kind = {"folded", ROLE_PROFILE, 0, SEVERAL_COMPETE};
    static const InputKind values_kind = {"capture", ROLE_OVERRIDES, 0, SEVERAL_COMPETE};
    const double requests = 100000;
    Values values = values_missing();
    values.of[VALUE_REQUESTS] = requests;
    values.of[VALUE_CPU_S] = cpu_us_per_req * requests / 1e6;
    Run run = {.key.arm = is_candidate ? S("candidate") : S("baseline")};
    PUSH(arena, &run.inputs,
         (Input){S("profile"), &profile_kind, profile, .values = values_missing()});
    PUSH(arena, &run.inputs, (Input){S("capture.txt"), &values_kind, .values = values});
    return run;
}

void assert_documented(const char *page, Str lines) {
    Str manual;
    Error error = {0};
    assert_true(read_text_file(test_arena(), page, &manual, &error));
    if (str_find(manual, lines) == NOT_FOUND) {
        (void)fprintf(stderr, "%.*s\n", ARG(lines));
        fail_msg("%s lacks the lines above", page);
    }
}
