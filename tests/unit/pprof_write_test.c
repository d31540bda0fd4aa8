#include "summarize/formats/profile/pprof_write.h"

#include "tests/unit/support.h"

DEFINE_TEST(a_written_profile_reads_back_whole) {
    Arena *arena = test_arena();
    Error error = {0};
    Profile *profile = profile_new(arena, true);
    uint32_t frames[] = {
        profile_frame(
            profile,
            (FrameName){.symbol = S("mix"), .module = S("app"), .file = S("mix.h"), .line = 7}),
        profile_frame(profile, (FrameName){.symbol = S("main"), .module = S("app")})};
    Metric *clock = profile_metric(profile, S("cpu-clock"), UNIT_NANOSECONDS, METRIC_CPU_CLOCK);
    profile_add(profile, clock,
                profile_stack_row(profile, (Ids){frames, 2, 2}, profile_thread(profile, S("io"))),
                5e9);
    Input input = {.profile = profile};
    doubt_add(arena, &input.doubts, DOUBT_DAMAGE, (RunKey){0}, S(""), "lost: 3 samples")->advice =
        S("record again");

    Loaded loaded;
    assert_true(load_bytes(arena, S("saved"), pprof_write(arena, &input), S(""), &loaded, &error));
    const Profile *read = loaded.input.profile;
    assert_true(metric_total(profile_find_metric(read, S("cpu"))) == 5e9);
    assert_true(str_is(interned(&read->threads, 0), "io"));
    Node leaf = read->nodes.items[read->rows.items[0].node];
    FrameName name = profile_frame_name(read, leaf.frame);
    assert_true(str_is(name.symbol, "mix") && str_is(name.module, "app"));
    assert_true(str_is(name.file, "mix.h") && name.line == 7);
    assert_true(
        str_is(profile_frame_name(read, read->nodes.items[leaf.parent].frame).symbol, "main"));
    assert_int_equal(loaded.input.doubts.len, 1);
    assert_int_equal(loaded.input.doubts.items[0].kind, DOUBT_DAMAGE);
    assert_true(str_is(loaded.input.doubts.items[0].text, "lost: 3 samples"));
    assert_text(loaded.input.doubts.items[0].advice, "record again");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_written_profile_reads_back_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
