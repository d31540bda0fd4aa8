// What the unit tests share.
#pragma once

#include "summarize/capture/load.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// An arena for the running test, freed after it by free_test_arena.
Arena *test_arena(void);
int free_test_arena(void **state);

#define TEST(function) cmocka_unit_test_teardown(function, free_test_arena)

// Declares a test, whose cmocka state goes unused.
#define DEFINE_TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_text(actual, expected)                                                              \
    assert_string_equal(str_copy(test_arena(), actual).data, expected)
#define assert_near(actual, expected, slack) check_near(actual, expected, slack, __FILE__, __LINE__)
void check_near(double actual, double expected, double slack, const char *file, int line);

// Reads text in any format, and fails the test if that fails.
Input read_input(const char *text);

// A seeded generator that is the same everywhere.
typedef struct {
    uint64_t state;
} Random;

uint64_t random_below(Random *random, uint64_t bound);
// Within (0, 1).
double random_uniform(Random *random);
double random_normal(Random *random);
double random_poisson(Random *random, double mean);

// A run of the arm `baseline` or `candidate`, whose last input is its capture.txt.
Run simulated_run(Arena *arena, bool is_candidate, Profile *profile, double cpu_us_per_req);

// Fails the test unless the page of the manual holds these lines.
void assert_documented(const char *page, Str lines);
