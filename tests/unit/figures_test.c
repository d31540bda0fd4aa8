#include "summarize/report/figures.h"

#include "summarize/model/values.h"
#include "tests/unit/support.h"

static Str part(const Quantity *quantity, double value, double scale) {
    return unmarked(test_arena(), part_phrase(test_arena(), quantity, value, scale));
}

static Str shown(Cell cell) {
    return number_text(test_arena(), cell);
}

static Str time_of(double microseconds) {
    return shown(figure_cell(&CPU_COST, microseconds, microseconds));
}

static Str size_of(double bytes) {
    return shown(figure_cell(&VALUES[VALUE_RSS_PEAK_BYTES], bytes, bytes));
}

DEFINE_TEST(a_time_or_a_size_has_the_unit_that_suits_it) {
    assert_text(time_of(1015440.3), "1.02 s");
    assert_text(time_of(312400), "312 ms");
    assert_text(time_of(5.6), "5.60 us");
    assert_text(time_of(0.84), "840 ns");
    assert_text(time_of(0.000312), "0.312 ns");
    assert_text(time_of(7.2e9), "7,200 s");
    assert_text(size_of(64), "64 bytes");
    assert_text(size_of(12.5), "12.5 bytes");
    assert_text(size_of(42467328), "40.5 MiB");
    assert_text(size_of(0x1p41), "2,048 GiB");
}

DEFINE_TEST(rounding_up_never_gives_a_fourth_digit) {
    assert_text(time_of(999960), "1.00 s");
    assert_text(time_of(999400), "999 ms");
    assert_text(time_of(99960), "100 ms");
    assert_text(time_of(9996), "10.0 ms");
    assert_text(size_of(999), "999 bytes");
    assert_text(size_of(1023), "0.999 KiB");
    assert_text(size_of(1024), "1.00 KiB");
}

DEFINE_TEST(zero_has_no_decimals_and_a_missing_figure_is_a_dash) {
    assert_text(time_of(0), "0 us");
    assert_text(size_of(0), "0 bytes");
    assert_text(time_of(NAN), "-");
    assert_text(time_of(INFINITY), "-");
    assert_text(shown(figure_cell(&CPU_COST, NAN, 5000)), "-");
}

DEFINE_TEST(figures_that_are_compared_share_a_unit) {
    double scale = shared_scale(950e3, 1.2e6);
    assert_text(shown(figure_cell(&CPU_COST, 950e3, scale)), "950 ms");
    assert_text(shown(figure_cell(&CPU_COST, 1.2e6, scale)), "1,200 ms");
    scale = shared_scale(4, 5e6);
    assert_text(shown(figure_cell(&CPU_COST, 4, scale)), "0.004 ms");
    assert_text(shown(figure_cell(&CPU_COST, 5e6, scale)), "5,000.0 ms");
    assert_text(shown(figure_cell(&CPU_COST, 0, shared_scale(0, 2500))), "0.00 ms");
    assert_text(shown(part_cell(&CPU_COST, 312400, 1.02e6)), "0.312 s");
    assert_text(estimate_phrase(test_arena(),
                                (Interval){.value = 999e3, .low = 990e3, .high = 1008e3},
                                figure_cell(&CPU_COST, 0, 999e3)),
                "999 ms [990 ms, 1,008 ms]");
}

DEFINE_TEST(a_change_has_its_sign) {
    assert_text(shown(as_change(part_cell(&CPU_COST, -61e3, 312e3))), "-61.0 ms");
    assert_text(shown(as_change(part_cell(&CPU_COST, 61e3, 312e3))), "+61.0 ms");
    assert_text(shown(as_change(part_cell(NULL, 4.5, NAN))), "+4.50 pp");
    assert_text(time_of(-1015440.3), "-1.02 s");
    assert_text(percent_change_text(test_arena(), 640.2), "+640%");
}

DEFINE_TEST(a_part_of_any_cost_says_what_it_counts) {
    Quantity heap = {
        .title = S(CODE("inuse_space")), .metric = S("inuse_space"), .unit = UNIT_BYTES};
    Quantity instructions = {
        .title = S(CODE("Ir") "/req"), .metric = S("Ir"), .decimals = DECIMALS_TO_SUIT};
    assert_text(part(&CPU_COST, 3.41, 50), "3.4 us");
    assert_text(part(&VALUES[VALUE_WALL_US_PER_REQ], 3.41, 5), "3.41 us of elapsed time");
    assert_text(part(&VALUES[VALUE_RSS_PEAK_BYTES], 4096, 8192), "4.00 KiB of peak memory");
    assert_text(part(&ALLOCATED_BYTES, 64, 512), "64 bytes allocated");
    assert_text(part(&ALLOCATIONS, 2, 5), "2.00 allocations");
    assert_text(part(&heap, 1965000, 3129500), "1.87 MiB of `inuse_space`");
    assert_text(part(&instructions, 1200, 90000), "1,200 `Ir`");
    assert_text(part(NULL, 3.4, 100), "3.40 pp");
}

DEFINE_TEST(only_zero_reads_as_zero) {
    assert_text(part(&CPU_COST, 0.04, 50), "0.04 us");
    assert_text(part(&CPU_COST, -0.4, 50000), "-0.0004 ms");
    assert_text(part(&CPU_COST, -0.0, 50), "0.0 us");
    assert_text(part(&CPU_COST, 0.3 - 0.1 - 0.2, 50), "0.0 us");
    assert_text(shown(part_cell(&CPU_COST, 250, 1.02e6)), "0.0003 s");
    assert_text(percent_change_text(test_arena(), 0.001), "+0.001%");
}

static Str beside_limit(double microseconds, double limit, Unit written) {
    return shown(figure_near_limit(UNIT_MICROSECONDS, microseconds, limit, written));
}

DEFINE_TEST(a_figure_has_the_unit_of_its_limit_and_shows_its_side) {
    assert_text(beside_limit(30.04, 30, UNIT_MICROSECONDS), "30.04 us");
    assert_text(beside_limit(31.04, 30, UNIT_MICROSECONDS), "31.0 us");
    assert_text(beside_limit(1015440, 900e3, UNIT_MILLISECONDS), "1,015 ms");
    assert_text(beside_limit(1000200, 1e6, UNIT_SECONDS), "1.0002 s");
    assert_text(beside_limit(1015440, 2e6, UNIT_COUNT), "1,015,440 us");
}

DEFINE_TEST(a_rule_chooses_the_digits_of_its_measure) {
    Quantity pause = {.unit = UNIT_MILLISECONDS, .topic = TOPIC_COUNTERS, .decimals = 1};
    assert_text(shown(figure_under_title(&pause, 1234.56, 1234.56)), "1,234.6");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_time_or_a_size_has_the_unit_that_suits_it),
                                       TEST(rounding_up_never_gives_a_fourth_digit),
                                       TEST(zero_has_no_decimals_and_a_missing_figure_is_a_dash),
                                       TEST(figures_that_are_compared_share_a_unit),
                                       TEST(a_change_has_its_sign),
                                       TEST(a_part_of_any_cost_says_what_it_counts),
                                       TEST(only_zero_reads_as_zero),
                                       TEST(a_figure_has_the_unit_of_its_limit_and_shows_its_side),
                                       TEST(a_rule_chooses_the_digits_of_its_measure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
