// The search of a bisection, on histories whose costs are known.
#include "summarize/bisect/search.h"

#include "tests/unit/support.h"

// Each character is a commit: harmless (.), a rise of so many points (a digit), a fall of nine (-),
// a rise of nine from moved code (m), or one that is broken (x) and also adds nine (X). A rise of
// over four fails, and one of just four is undecided.
typedef struct {
    const char *commits;
    size_t steps;
} Past;

static RangeVerdict judge(void *context, size_t from, size_t to, bool is_last) {
    Past *past = context;
    past->steps++;
    if (strchr("xX", past->commits[to - 1]))
        return RANGE_BROKEN;
    int rise = 0, moved = 0;
    for (size_t i = from; i < to; i++) {
        char mark = past->commits[i];
        rise += is_digit(mark) ? mark - '0' : mark == 'X' ? 9 : mark == '-' ? -9 : 0;
        moved += mark == 'm' ? 9 : 0;
    }
    if (is_last && moved && rise < 4)
        return RANGE_EXCUSED;
    return rise + moved > 4 ? RANGE_FAILS : rise + moved == 4 ? RANGE_UNDECIDED : RANGE_PASSES;
}

// Marks each commit as a culprit (!), part of a creep (~), undecided (?) or none of those (.).
static size_t expect_found(const char *commits, const char *wanted) {
    Past past = {commits};
    Spans spans = {0};
    size_t count = strlen(commits);
    assert_true(search_chain(test_arena(), count, (RangeJudge){&past, judge}, &spans));
    char *found = NEW_ARRAY(test_arena(), char, count + 1);
    memset(found, '.', count);
    EACH (const Span, span, spans)
        memset(found + span->from, "!~?"[span->kind], span -> to - span -> from);
    assert_string_equal(found, wanted);
    return past.steps;
}

static void one_culprit_is_found_anywhere_in_few_steps(void **state) {
    (void)state;
    enum { COMMITS = 128 };
    for (size_t at = 0; at < COMMITS; at++) {
        char commits[COMMITS + 1] = {0}, wanted[COMMITS + 1] = {0};
        memset(commits, '.', COMMITS);
        memset(wanted, '.', COMMITS);
        commits[at] = '9';
        wanted[at] = '!';
        assert_in_range(expect_found(commits, wanted), 1, 9);
    }
}

static void several_culprits_are_all_found(void **state) {
    (void)state;
    expect_found("9", "!");
    expect_found("99..9......7", "!!..!......!");
    expect_found("..-...9..9..", "......!..!..");
}

static void broken_commits_are_passed_over(void **state) {
    (void)state;
    expect_found("..9..xx.....", "..!.........");
    expect_found(".....xx..9..", ".........!..");
    expect_found("....xXx.....", "....!!!!....");
}

static void a_creep_has_no_culprit(void **state) {
    (void)state;
    expect_found("3..3", "~~~~");
    expect_found("3..3....9.......", "~~~~....!.......");
}

static void what_is_undecided_is_never_guessed(void **state) {
    (void)state;
    expect_found(".4....9.", "????..!.");
    expect_found(".4....4.", "????????");
    expect_found("9....4..", "!???????");
    expect_found(".4....1.", ".?......");
}

static void moved_code_is_no_culprit(void **state) {
    (void)state;
    expect_found("..m.....", "........");
    expect_found("m....9..", ".....!..");
    expect_found(".m.9....", "...!....");
    expect_found("3...m..3", "~~~~~~~~");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(one_culprit_is_found_anywhere_in_few_steps),
        TEST(several_culprits_are_all_found),
        TEST(broken_commits_are_passed_over),
        TEST(a_creep_has_no_culprit),
        TEST(what_is_undecided_is_never_guessed),
        TEST(moved_code_is_no_culprit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
