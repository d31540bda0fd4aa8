// The search for changes, on simulated histories: how often it cries wolf, and what it finds.
#include "summarize/history/changes.h"

#include "base/timestamp.h"
#include "summarize/compare/change.h"
#include "summarize/stats/change_point.h"
#include "summarize/stats/recent_level.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdio.h>

// The k-th function, from 1, costs 1/k of the first.
enum { COMMITS = 200, FUNCTIONS = 20, SAMPLES = 5000 };

// A function gains this share of the first total, from one commit to another.
typedef struct {
    size_t function, first, last;
    double added_pct;
} Edit;

typedef struct {
    bool has_profiles, is_exact, has_new_hosts;
    double drift_pct;   // the standard deviation of a commit's speed
    double persistence; // the correlation of that speed with the commit's before
    double spike_rate;  // of commits that are half as slow again
    Edit edits[2];
} Project;

static double true_cost(const Project *project, size_t function, size_t commit) {
    const double sum_of_weights = 3.598;
    double cost = 100 / sum_of_weights / (double)function;
    for (const Edit *edit = project->edits; edit < project->edits + 2; edit++)
        if (edit->function == function && commit >= edit->first)
            cost += edit->added_pct * fmin(1, (double)(commit - edit->first + 1) /
                                                  (double)(edit->last - edit->first + 1));
    return fmax(cost, 0);
}

// Odd functions feel the machine's drift a fifth more than the mean, and even ones a fifth less.
static HistoryPoint measure(const Project *project, size_t commit, double slowness,
                            Random *random) {
    HistoryPoint point = {.time = NAN, .runs = 1};
    double counts[FUNCTIONS], sampled = 0;
    for (size_t i = 0; i < FUNCTIONS; i++) {
        double cost = true_cost(project, i + 1, commit) * exp(slowness * (i % 2 ? 0.8 : 1.2));
        double mean = cost * SAMPLES / 100;
        counts[i] = project->is_exact ? mean : fmax(mean + sqrt(mean) * random_normal(random), 0);
        sampled += counts[i];
        point.cost += cost;
    }
    for (uint32_t i = 0; project->has_profiles && i < FUNCTIONS; i++)
        PUSH(test_arena(), &point.shares, (PointShare){i, (float)(counts[i] / sampled)});
    if (project->has_new_hosts)
        point.host = format(test_arena(), "runner-%zu", commit);
    return point;
}

static Timeline simulate(const Project *project, Random *random) {
    Interner *names = NEW(test_arena(), Interner);
    for (size_t i = 1; i <= FUNCTIONS; i++)
        intern(test_arena(), names, format(test_arena(), "f%zu", i));
    Timeline timeline = {.names = names};
    double drift = random_normal(random), kept = project->persistence;
    for (size_t commit = 0; commit < COMMITS; commit++) {
        drift = kept * drift + sqrt(1 - kept * kept) * random_normal(random);
        double slowness = drift * project->drift_pct / 100;
        if (random_uniform(random) < project->spike_rate)
            slowness += log(1.5);
        PUSH(test_arena(), &timeline.points, measure(project, commit, slowness, random));
    }
    find_history_changes(test_arena(), &timeline, USUAL_LEAST_CHANGE_PCT, 1);
    return timeline;
}

DEFINE_TEST(quiet_histories_seldom_show_a_change) {
    enum { TRIALS = 100 };
    static const Project projects[] = {
        {.drift_pct = 10},
        {.drift_pct = 10, .spike_rate = 0.05},
        {.drift_pct = 10, .persistence = 0.5},
        {.drift_pct = 10, .persistence = 0.8},
        {.has_profiles = true, .drift_pct = 10, .spike_rate = 0.05},
        {.has_profiles = true, .drift_pct = 10, .persistence = 0.8, .has_new_hosts = true},
    };
    Random random = {1};
    for (size_t i = 0; i < COUNT_OF(projects); i++) {
        size_t alarms = 0;
        for (size_t trial = 0; trial < TRIALS; trial++)
            if (simulate(&projects[i], &random).changes.len)
                alarms++;
        (void)printf("quiet project %zu: a change in %zu of %d histories\n", i, alarms, TRIALS);
        assert_true(alarms <= TRIALS / 20);
    }
}

static bool is_found(const Project *project, const Edit *edit, const HistoryChange *change) {
    Str name = project->has_profiles ? format(test_arena(), "f%zu", edit->function) : S("");
    bool is_step = edit->first == edit->last;
    return change->kind == (is_step ? HISTORY_STEP : HISTORY_CREEP) &&
           str_equal(change->function, name) && change->earliest <= edit->last + 1 &&
           edit->first <= change->latest + 1 &&
           fabs(change->change_pct / edit->added_pct - 1) < 0.35;
}

DEFINE_TEST(planted_changes_are_found_and_nothing_else) {
    enum { TRIALS = 20 };
    static const Project projects[] = {
        {.has_profiles = true, .drift_pct = 10, .edits = {{4, 120, 120, 5}}},
        {.has_profiles = true, .drift_pct = 10, .edits = {{1, 120, 120, 10}}},
        {.has_profiles = true, .drift_pct = 10, .edits = {{20, 60, 60, 60}}},
        {.has_profiles = true, .drift_pct = 10, .edits = {{5, 50, 110, 10}}},
        {.has_profiles = true, .drift_pct = 10, .edits = {{3, 90, 90, 8}, {3, 100, 100, -8}}},
        {.has_profiles = true, .drift_pct = 10, .edits = {{5, 30, 170, 10}, {2, 80, 80, -6}}},
        {.has_profiles = true, .is_exact = true, .edits = {{6, 1, 199, 20}}},
        {.drift_pct = 5, .edits = {{1, 120, 120, 10}}},
        {.drift_pct = 2, .edits = {{1, 50, 150, 10}}},
    };
    Random random = {2};
    for (const Project *project = projects; project < projects + COUNT_OF(projects); project++) {
        size_t right = 0, edits = project->edits[1].function ? 2 : 1;
        for (size_t trial = 0; trial < TRIALS; trial++) {
            Timeline timeline = simulate(project, &random);
            bool is_right = timeline.changes.len == edits;
            for (size_t i = 0; is_right && i < edits; i++)
                is_right = is_found(project, &project->edits[i], &timeline.changes.items[i]);
            right += is_right;
        }
        (void)printf("edited project %td: right in %zu of %d\n", project - projects, right, TRIALS);
        assert_true(right >= TRIALS * 4 / 5);
    }
}

DEFINE_TEST(cost_that_moves_to_another_function_is_no_change) {
    Project project = {
        .has_profiles = true, .drift_pct = 10, .edits = {{3, 90, 90, -9.26}, {7, 90, 90, 9.26}}};
    Random random = {3};
    for (size_t trial = 0; trial < 10; trial++)
        assert_int_equal(simulate(&project, &random).changes.len, 0);
}

// Short series, gaps, equal values and wild jumps, in any mix.
DEFINE_TEST(change_points_are_in_order_and_within_any_series) {
    enum { TRIALS = 3000, LONGEST = 70 };
    Random random = {5};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double values[LONGEST], level = 0, slope = 0;
        double noise = 0.02 * (double)random_below(&random, 3);
        size_t count = random_below(&random, LONGEST), done = 0;
        for (size_t i = 0; i < count; i++) {
            if (random_below(&random, 8) == 0)
                level += random_normal(&random);
            if (random_below(&random, 15) == 0)
                slope = 0.05 * random_normal(&random);
            level += slope;
            values[i] = random_below(&random, 10) ? level + noise * random_normal(&random) : NAN;
        }
        ChangePoints changes =
            find_change_points(test_arena(), (Sample){values, count}, (ChangePointSearch){0.03, 1});
        EACH (const ChangePoint, change, changes) {
            assert_true(done < change->first && change->from < change->earliest);
            assert_true(change->earliest <= change->first && change->first <= change->last);
            assert_true(change->last <= change->latest && change->latest < change->to);
            assert_true(change->to <= count && isfinite(change->size) && isfinite(change->t));
            done = change->last;
        }
    }
}

// Runs of one occasion agree to 1%, while occasions differ by 5%.
DEFINE_TEST(an_interval_against_the_past_covers_the_luck_of_the_day) {
    enum { TRIALS = 1000, PAST = 10, RUNS = 3, PAST_RUNS = PAST * RUNS };
    Random random = {4};
    Design design = {.confidence = 0.95};
    for (uint32_t i = 0; i < PAST_RUNS; i++)
        PUSH(test_arena(), &design.past.commits, i / RUNS + 1);
    double covered = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double costs[PAST_RUNS + RUNS], luck = 0;
        for (size_t i = 0; i < COUNT_OF(costs); i++) {
            if (i % RUNS == 0)
                luck = 0.05 * random_normal(&random);
            costs[i] = exp(luck + 0.01 * random_normal(&random));
        }
        Change change = relative_change(test_arena(), (Sample){costs + PAST_RUNS, RUNS},
                                        (Sample){costs, PAST_RUNS}, design);
        covered += change.interval.low <= 0 && change.interval.high >= 0;
    }
    assert_near(covered / TRIALS, 0.95, 0.02);
}

typedef struct {
    size_t commits, spikes; // those are three times as slow, and none is among the last two
    size_t fresh;           // how many of the newest commits have moved
    double fresh_pct;
} PastShape;

// Commits differ by 2%. The arm costs `rise_pct` more than the newest truly does.
static Interval against_past(const PastShape *shape, double rise_pct, Random *random) {
    double costs[MOST_RECENT_POINTS], moved = 1 + shape->fresh_pct / 100;
    Design design = {.confidence = 0.95};
    for (uint32_t i = 0; i < shape->commits; i++) {
        costs[i] =
            exp(0.02 * random_normal(random)) * (i + shape->fresh < shape->commits ? 1 : moved);
        PUSH(test_arena(), &design.past.commits, i + 1);
    }
    for (size_t i = 0; i < shape->spikes; i++)
        costs[random_below(random, shape->commits - 2)] = 3;
    double own = moved * (1 + rise_pct / 100) * exp(0.02 * random_normal(random));
    return relative_change(test_arena(), (Sample){&own, 1}, (Sample){costs, shape->commits}, design)
        .interval;
}

// At a limit of +10%, on the interval's end that decides.
DEFINE_TEST(spikes_and_fresh_steps_neither_disarm_a_gate_nor_fail_the_innocent) {
    enum { TRIALS = 200 };
    static const PastShape shapes[] = {
        {20, 0, 0, 0},  {20, 1, 0, 0},   {20, 2, 0, 0},  {8, 1, 0, 0},   {20, 0, 2, -20},
        {20, 0, 2, 50}, {20, 1, 2, -20}, {20, 0, 1, 50}, {20, 1, 4, 30},
    };
    Random random = {6};
    for (const PastShape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        size_t passed = 0, blamed = 0, caught = 0;
        for (size_t trial = 0; trial < TRIALS; trial++) {
            Interval innocent = against_past(shape, 0, &random);
            passed += innocent.high <= 10;
            blamed += innocent.low > 0 && innocent.value > 10;
            Interval slower = against_past(shape, 25, &random);
            caught += slower.low > 0 && slower.value > 10;
        }
        (void)printf("past %td: of %d, %zu innocent passed, %zu failed; %zu rises caught\n",
                     shape - shapes, TRIALS, passed, blamed, caught);
        assert_true(passed >= TRIALS * 4 / 5 && blamed <= TRIALS / 100);
        assert_true(caught >= TRIALS * 19 / 20);
    }
}

DEFINE_TEST(a_recent_level_holds_the_newest_point_of_any_series) {
    Random random = {7};
    for (size_t trial = 0; trial < 3000; trial++) {
        double values[MOST_RECENT_POINTS], level = 0;
        double noise = 0.02 * (double)random_below(&random, 3);
        size_t count = 2 + random_below(&random, MOST_RECENT_POINTS - 1);
        for (size_t i = 0; i < count; i++) {
            level += random_below(&random, 8) ? 0 : random_normal(&random);
            values[i] = level + noise * random_normal(&random) + !random_below(&random, 10);
        }
        RecentLevel found = find_recent_level(test_arena(), (Sample){values, count},
                                              random_below(&random, count), 0.01);
        assert_true(found.holds[count - 1] && found.count > 0 && isfinite(found.mean));
        assert_true(isfinite(found.variance) && found.degrees_of_freedom >= 1);
    }
}

DEFINE_TEST(times_are_read_as_git_and_date_write_them) {
    static const char *const same[] = {"2025-03-01T10:00:00Z",      "2025-03-01T12:00:00+02:00",
                                       "2025-03-01 04:30:00 -0530", "2025-03-01T10:00:00.25Z",
                                       "2025-03-01T10:00",          "1740823200"};
    static const char *const none[] = {"", "12.5", "30s", "12:00", "2025-13-01", "2025-03-01x"};
    for (size_t i = 0; i < COUNT_OF(same); i++)
        assert_text(format_timestamp(test_arena(), parse_timestamp(str(same[i]))), same[0]);
    for (size_t i = 0; i < COUNT_OF(none); i++)
        assert_true(isnan(parse_timestamp(str(none[i]))));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(quiet_histories_seldom_show_a_change),
        TEST(planted_changes_are_found_and_nothing_else),
        TEST(cost_that_moves_to_another_function_is_no_change),
        TEST(change_points_are_in_order_and_within_any_series),
        TEST(an_interval_against_the_past_covers_the_luck_of_the_day),
        TEST(spikes_and_fresh_steps_neither_disarm_a_gate_nor_fail_the_innocent),
        TEST(a_recent_level_holds_the_newest_point_of_any_series),
        TEST(times_are_read_as_git_and_date_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
