// Elapsed time from the changes of threads' states, on schedules whose truth is known.
#include "summarize/record/replay.h"

#include "tests/unit/support.h"

#include <math.h>

// Each string is a thread, and each character a second of it: running (#), preempted (-), woken (?)
// or waiting (a space).
static Elapsed replayed(size_t cpus, double stolen_s, const char *const *threads) {
    static const char marks[THREAD_STATE_COUNT] = {[THREAD_WAITING] = ' ',
                                                   [THREAD_WOKEN] = '?',
                                                   [THREAD_RUNNING] = '#',
                                                   [THREAD_PREEMPTED] = '-'};
    Replay replay = {.arena = test_arena(), .cpus = cpus};
    size_t length = 0;
    double cpu_s = -stolen_s;
    for (size_t i = 0; threads[i]; i++)
        length = max_size(length, strlen(threads[i]));
    for (size_t second = 0; second <= length; second++) {
        for (uint32_t i = 0; threads[i]; i++) {
            int mark = second < strlen(threads[i]) ? threads[i][second] : ' ';
            const char *state = memchr(marks, mark, sizeof marks);
            replay_change(&replay, 1 + (double)second, i, (ThreadState)(state - marks));
            cpu_s += mark == '#';
        }
    }
    return replay_elapsed(&replay, cpu_s);
}

#define REPLAYED(cpus, ...) replayed(cpus, 0, (const char *const[]){__VA_ARGS__, NULL})

static void assert_elapsed(Elapsed elapsed, double busy_s, double wait_s) {
    assert_near(elapsed.busy_s, busy_s, 1e-9);
    assert_near(elapsed.wait_s, wait_s, 1e-9);
}

DEFINE_TEST(neighbours_take_nothing) {
    assert_elapsed(REPLAYED(2, "####"), 4, 0);
    assert_elapsed(REPLAYED(2, "#--#---##"), 4, 0);
    assert_elapsed(replayed(2, 1, (const char *const[]){"#####", NULL}), 4, 0);
}

DEFINE_TEST(waiting_counts_until_the_waking) {
    assert_elapsed(REPLAYED(2, "##   ##"), 4, 3);
    assert_elapsed(REPLAYED(2, "##   ????##"), 4, 3);
}

DEFINE_TEST(independent_threads_overlap_even_on_one_busy_cpu) {
    assert_elapsed(REPLAYED(2, "####", "####"), 4, 0);
    assert_elapsed(REPLAYED(2, "##--##", "?-##--##"), 4, 0);
    assert_elapsed(REPLAYED(2, "####", "#-#-#-#"), 4, 0);
}

DEFINE_TEST(threads_that_take_turns_at_a_lock_add_up) {
    assert_elapsed(REPLAYED(2, "##  ##", "  ##  ##"), 8, 0);
    assert_elapsed(REPLAYED(2, "#--#   ??##", "    ?##    ??#-#"), 8, 0);
}

DEFINE_TEST(a_thread_that_is_woken_in_vain_hides_nothing) {
    assert_elapsed(REPLAYED(2, "######", " ???? "), 6, 0);
    assert_elapsed(REPLAYED(2, "########", " ????#  ####"), 12, 0);
}

DEFINE_TEST(a_short_wait_does_not_catch_up_with_a_luckier_thread) {
    assert_elapsed(REPLAYED(2, "########", "#----- ######"), 8, 0);
}

DEFINE_TEST(more_threads_than_cpus_hinder_each_other) {
    assert_elapsed(REPLAYED(2, "#-#-", "#-#-", "-#-#", "-#-#"), 4, 0);
    assert_elapsed(REPLAYED(2, "####-#-", "   #-#-", "   -#-#", "   -#-#"), 7, 0);
    assert_elapsed(REPLAYED(1, "##??", "??##"), 4, 0);
}

DEFINE_TEST(it_tells_whether_threads_had_a_cpu_each) {
    assert_near(REPLAYED(2, "####", "####").overlap, 1, 0);
    assert_near(REPLAYED(2, "#-#-", "-#-#").overlap, 0, 0);
    assert_true(isnan(REPLAYED(2, "####").overlap));
    assert_true(isnan(REPLAYED(2, "").busy_s));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(neighbours_take_nothing),
        TEST(waiting_counts_until_the_waking),
        TEST(independent_threads_overlap_even_on_one_busy_cpu),
        TEST(threads_that_take_turns_at_a_lock_add_up),
        TEST(a_thread_that_is_woken_in_vain_hides_nothing),
        TEST(a_short_wait_does_not_catch_up_with_a_luckier_thread),
        TEST(more_threads_than_cpus_hinder_each_other),
        TEST(it_tells_whether_threads_had_a_cpu_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
