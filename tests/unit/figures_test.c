#include "summarize/report/figures.h"

#include "summarize/model/values.h"
#include "tests/unit/support.h"

static Str part(const Quantity *quantity, double value, double scale) {
    return unmarked(test_arena(), part_phrase(test_arena(), quantity, value, scale));
}

DEFINE_TEST(a_part_of_any_cost_says_what_it_counts) {
    Quantity heap = {
        .title = S(CODE("inuse_space")), .metric = S("inuse_space"), .unit = UNIT_BYTES};
    Quantity instructions = {
        .title = S(CODE("Ir") "/req"), .metric = S("Ir"), .decimals = DECIMALS_TO_SUIT};
    assert_text(part(&CPU_COST, 3.41, 50), "3.4 us");
    assert_text(part(&CPU_PER_RUN, 100.42, 500), "100.4 ms");
    assert_text(part(&VALUES[VALUE_WALL_US_PER_REQ], 3.41, 5), "3.41 us of wall time");
    assert_text(part(&VALUES[VALUE_RSS_PEAK_BYTES], 4096, 1e6), "4,096 bytes of peak memory");
    assert_text(part(&ALLOCATED_BYTES, 64, 512), "64 bytes allocated");
    assert_text(part(&ALLOCATIONS, 2, 5), "2.00 allocations");
    assert_text(part(&heap, 1965000, 3129500), "1,965,000 bytes of `inuse_space`");
    assert_text(part(&instructions, 1200, 90000), "1,200 `Ir`/req");
    assert_text(part(NULL, 3.4, 100), "3.40 pp");
}

DEFINE_TEST(only_zero_reads_as_zero_in_a_sentence) {
    assert_text(part(&CPU_COST, 0.04, 50), "0.04 us");
    assert_text(part(&CPU_COST, -0.0004, 50000), "-0.0004 us");
    assert_text(part(&CPU_COST, -0.0, 50), "0.0 us");
    assert_text(part(&CPU_COST, 0.3 - 0.1 - 0.2, 50), "0.0 us");
    assert_text(percent_change_text(test_arena(), 0.001), "+0.001%");
}

DEFINE_TEST(a_figure_near_its_limit_shows_its_side) {
    assert_text(number_text(test_arena(), figure_near_limit(&CPU_COST, 30.04, 30)), "30.04 us");
    assert_text(number_text(test_arena(), figure_near_limit(&CPU_COST, 31.04, 30)), "31.0 us");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_part_of_any_cost_says_what_it_counts),
                                       TEST(only_zero_reads_as_zero_in_a_sentence),
                                       TEST(a_figure_near_its_limit_shows_its_side)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
