#include "summarize/stats/drift.h"

#include "summarize/stats/student.h"

#include <math.h>
#include <string.h>

#define SMALLEST_TESTED_SHARE 0.005
// Counting noise is known and not estimated, and Student's t is normal at so many degrees.
#define KNOWN_DEGREES_OF_FREEDOM 1e4

// Functions that traded cost form a group, which is tested as one under the number of its leader.
// At first each function is a group by itself.
typedef struct {
    Arena *arena;
    const DriftData *data;
    size_t run_count;
    uint32_t *leaders; // by function
    double *shares;    // by leader and run
    bool *has_moved;   // by leader
    Ids tested;        // leaders of the unmoved groups that are large enough to test
    double *unmoved;   // by run: the share of all that has not moved
    double *logs;      // by run: the figure under test
} Search;

static double *shares_of(const Search *search, uint32_t leader) {
    return &search->shares[leader * search->run_count];
}

// Comparing the arms

// A change in logs, with its error as the runs scatter and as counting samples alone would make it.
// A few runs often agree by chance more closely than their counts allow, so both must be met.
typedef struct {
    Estimate by_runs;
    double counting_error;
} Difference;

static Estimate compare_runs(const Search *search, const double *values) {
    const DriftData *data = search->data;
    return estimate_difference((Sample){values, data->arm_runs},
                               (Sample){values + data->arm_runs, data->reference_runs},
                               data->is_paired);
}

// Half a sample keeps a function that was never seen from being zero.
static double padded(const DriftRun *run, double share) {
    return fmax(share, 0) + 0.5 / run->samples;
}

// What a run's variance adds to that of the difference between the arms' means.
static double variance_weight(const DriftData *data, size_t run) {
    double count = (double)(run < data->arm_runs ? data->arm_runs : data->reference_runs);
    return 1 / (count * count);
}

// The change in a part of the unmoved cost, against the rest of it.
static Difference change_against_rest(Search *search, const double *part) {
    double variance = 0;
    for (size_t i = 0; i < search->run_count; i++) {
        const DriftRun *run = &search->data->runs[i];
        double own = padded(run, part[i]), rest = padded(run, search->unmoved[i] - part[i]);
        search->logs[i] = log(own / rest);
        variance += variance_weight(search->data, i) * (1 / own + 1 / rest) / run->samples;
    }
    return (Difference){compare_runs(search, search->logs), sqrt(variance)};
}

static double p_of(Difference difference) {
    double by_counts = erfc(fabs(difference.by_runs.value) / difference.counting_error / M_SQRT2);
    return fmax(estimate_p(difference.by_runs), by_counts);
}

// The change in the total against the unmoved cost, less `part` of that unless it is NULL.
static Difference change_of_total(Search *search, const double *part) {
    double variance = 0;
    for (size_t i = 0; i < search->run_count; i++) {
        const DriftRun *run = &search->data->runs[i];
        double yardstick = fmax(search->unmoved[i] - (part ? part[i] : 0), padded(run, 0));
        search->logs[i] = -log(yardstick);
        variance += variance_weight(search->data, i) * padded(run, 1 - yardstick) / yardstick /
                    run->samples;
    }
    return (Difference){compare_runs(search, search->logs), sqrt(variance)};
}

// Whichever of the two errors gives the wider interval.
static Estimate cautious_estimate(Difference difference) {
    Estimate by_counts = {difference.by_runs.value, difference.counting_error,
                          KNOWN_DEGREES_OF_FREEDOM};
    if (difference.by_runs.standard_error >= difference.counting_error ||
        estimate_interval(difference.by_runs, 1 - SIGNIFICANCE).high >
            estimate_interval(by_counts, 1 - SIGNIFICANCE).high)
        return difference.by_runs;
    return by_counts;
}

// Shifts

// Whether one arm all but lacks the group, as after a split, inlining or a rename.
static bool is_new_or_gone(const Search *search, uint32_t leader) {
    const DriftData *data = search->data;
    const double *shares = shares_of(search, leader);
    double after = sample_mean((Sample){shares, data->arm_runs}),
           before = sample_mean((Sample){shares + data->arm_runs, data->reference_runs});
    return fmin(before, after) < 0.1 * fmax(before, after);
}

typedef enum { ITS_CALLERS, ITS_CALLEES } Relation;

// The unmoved groups in that relation to `leader`. Cost passes through those that are new or gone,
// as when a chain of calls is inlined, so theirs count too.
static Ids relatives_of(Arena *arena, const Search *search, uint32_t leader, Relation relation) {
    bool *is_listed = NEW_ARRAY(arena, bool, search->data->function_count);
    Ids family = {0};
    PUSH(arena, &family, leader);
    is_listed[leader] = true;
    for (size_t i = 0; i < family.len; i++) {
        if (i > 0 && !is_new_or_gone(search, family.items[i]))
            continue;
        EACH (const DriftCall, call, search->data->calls) {
            uint32_t near = search->leaders[relation == ITS_CALLERS ? call->callee : call->caller];
            uint32_t far = search->leaders[relation == ITS_CALLERS ? call->caller : call->callee];
            if (near == family.items[i] && !is_listed[far] && !search->has_moved[far]) {
                is_listed[far] = true;
                PUSH(arena, &family, far);
            }
        }
    }
    return (Ids){.items = family.items + 1, .len = family.len - 1};
}

// A group's change beside that of it and some partners together.
typedef struct {
    double left;        // the part of its change that the partners do not offset
    bool is_sum_steady; // their sum shows no significant change
} Trade;

static Trade weigh_trade(Arena *arena, const Search *search, uint32_t leader, Ids partners) {
    double *own = NEW_ARRAY(arena, double, search->run_count);
    double *sum = NEW_ARRAY(arena, double, search->run_count);
    for (size_t i = 0; i < search->run_count; i++) {
        double together = shares_of(search, leader)[i];
        EACH (const uint32_t, partner, partners)
            together += shares_of(search, *partner)[i];
        double rest = padded(&search->data->runs[i], search->unmoved[i] - together);
        own[i] = shares_of(search, leader)[i] / rest;
        sum[i] = together / rest;
    }
    Estimate net = compare_runs(search, sum);
    return (Trade){.left = net.value / compare_runs(search, own).value,
                   .is_sum_steady = estimate_p(net) > SIGNIFICANCE};
}

// Noisy partners may show only a little of what they gave or took.
static bool is_shift(Trade trade) {
    return trade.left < 0.5 || (trade.left < 1 && trade.is_sum_steady);
}

// The groups that the change of `leader` came from or went to; none if it is a change of its own.
static Ids find_partners(Arena *arena, Search *search, uint32_t leader) {
    bool is_restructured = is_new_or_gone(search, leader);
    Ids callers = relatives_of(arena, search, leader, ITS_CALLERS);
    Ids callees = relatives_of(arena, search, leader, ITS_CALLEES);
    Trade with_callers = weigh_trade(arena, search, leader, callers);
    if (callers.len && is_shift(with_callers))
        return callers;
    if (callees.len && is_shift(weigh_trade(arena, search, leader, callees)))
        return callees;
    if (!is_restructured)
        return (Ids){0};

    // A rename, or a split into siblings, needs no call between the two.
    Ids best = {0};
    double best_left = 0.5;
    EACH (uint32_t, other, search->tested) {
        if (*other == leader)
            continue;
        Ids partner = {.items = other, .len = 1};
        double left = fabs(weigh_trade(arena, search, leader, partner).left);
        if (left < best_left &&
            p_of(change_against_rest(search, shares_of(search, *other))) < SIGNIFICANCE) {
            best = partner;
            best_left = left;
        }
    }
    if (best.len)
        return best;
    // Noisy callers can hide all that a new function took from them.
    return with_callers.is_sum_steady ? callers : (Ids){0};
}

static void merge_groups(Search *search, uint32_t leader, Ids partners) {
    EACH (const uint32_t, partner, partners) {
        for (size_t i = 0; i < search->run_count; i++)
            shares_of(search, leader)[i] += shares_of(search, *partner)[i];
        search->leaders[*partner] = leader;
    }
    for (size_t function = 0; function < search->data->function_count; function++)
        search->leaders[function] = search->leaders[search->leaders[function]];
}

// The search

static void drop_settled_groups(Search *search) {
    size_t kept = 0;
    EACH (const uint32_t, leader, search->tested)
        if (search->leaders[*leader] == *leader && !search->has_moved[*leader])
            search->tested.items[kept++] = *leader;
    search->tested.len = kept;
}

// NO_ID if none is below `threshold`. Of equally significant groups, the one that changed most
// moved: in noiseless data all tie.
static uint32_t most_significant(Search *search, double threshold) {
    uint32_t best = NO_ID;
    double best_p = threshold, best_size = 0;
    EACH (const uint32_t, leader, search->tested) {
        Difference difference = change_against_rest(search, shares_of(search, *leader));
        double size = fabs(difference.by_runs.value);
        if (size < difference.counting_error) // spares most groups the costly test
            continue;
        double p = p_of(difference);
        if (p < best_p || (p == best_p && size > best_size)) {
            best = *leader;
            best_p = p;
            best_size = size;
        }
    }
    return best;
}

// The member whose share went furthest in the group's direction stands for a group that moved.
static uint32_t chief_mover(Search *search, uint32_t leader) {
    double direction = change_against_rest(search, shares_of(search, leader)).by_runs.value;
    uint32_t chief = leader;
    double furthest = -INFINITY;
    for (uint32_t function = 0; function < search->data->function_count; function++) {
        if (search->leaders[function] != leader)
            continue;
        for (size_t i = 0; i < search->run_count; i++)
            search->logs[i] = search->data->runs[i].shares[function];
        double distance = direction * compare_runs(search, search->logs).value;
        if (distance > furthest) {
            chief = function;
            furthest = distance;
        }
    }
    return chief;
}

static void find_moved(Search *search, Drift *drift) {
    double threshold = SIGNIFICANCE / (double)max_size(search->tested.len, 1);
    bool *has_traded = NEW_ARRAY(search->arena, bool, search->data->function_count);
    for (uint32_t leader; (leader = most_significant(search, threshold)) != NO_ID;) {
        Arena scratch = {0};
        Ids partners = find_partners(&scratch, search, leader);
        if (partners.len) {
            merge_groups(search, leader, partners);
            has_traded[leader] = true;
        } else {
            PUSH(search->arena, &drift->moved, chief_mover(search, leader));
            search->has_moved[leader] = true;
            for (size_t i = 0; i < search->run_count; i++)
                search->unmoved[i] -= shares_of(search, leader)[i];
        }
        drop_settled_groups(search);
        arena_free(&scratch);
    }
    EACH (const uint32_t, leader, search->tested)
        if (has_traded[*leader])
            PUSH(search->arena, &drift->shifted, *leader);
}

static void widen_bounds(Drift *drift, double confidence, Difference difference,
                         uint32_t function) {
    Estimate estimate = cautious_estimate(difference);
    Interval interval = estimate_interval(estimate, confidence);
    if (interval.low < drift->lowest.change)
        drift->lowest = (DriftBound){interval.low, estimate, function};
    if (interval.high > drift->highest.change)
        drift->highest = (DriftBound){interval.high, estimate, function};
}

static uint32_t heaviest_member(const Search *search, uint32_t leader) {
    uint32_t heaviest = NO_ID;
    double most = -INFINITY;
    for (uint32_t function = 0; function < search->data->function_count; function++) {
        if (search->leaders[function] != leader)
            continue;
        double sum = 0;
        for (size_t i = 0; i < search->run_count; i++)
            sum += search->data->runs[i].shares[function];
        if (sum > most) {
            heaviest = function;
            most = sum;
        }
    }
    return heaviest;
}

// A function that was not shown to move may still have, so each in turn is counted as moved.
static void find_bounds(Search *search, Drift *drift) {
    const DriftData *data = search->data;
    Interval shown = estimate_interval(drift->change, data->confidence);
    uint32_t first = drift->moved.len ? drift->moved.items[0] : NO_ID;
    drift->lowest = (DriftBound){shown.low, drift->change, first};
    drift->highest = (DriftBound){shown.high, drift->change, first};

    // Working out an interval is costly, and none is wider than this many errors.
    double widest = student_critical(1 - data->confidence,
                                     (double)min_size(data->arm_runs, data->reference_runs) - 1);
    double *untested = NEW_ARRAY(search->arena, double, search->run_count);
    memcpy(untested, search->unmoved, search->run_count * sizeof *untested);
    EACH (const uint32_t, leader, search->tested) {
        const double *shares = shares_of(search, *leader);
        for (size_t i = 0; i < search->run_count; i++)
            untested[i] -= shares[i];
        Difference difference = change_of_total(search, shares);
        double reach = widest * fmax(difference.by_runs.standard_error, difference.counting_error);
        if (difference.by_runs.value - reach < drift->lowest.change ||
            difference.by_runs.value + reach > drift->highest.change)
            widen_bounds(drift, data->confidence, difference, heaviest_member(search, *leader));
    }
    widen_bounds(drift, data->confidence, change_of_total(search, untested), NO_ID);
}

static DriftOutcome judge_yardstick(Search *search) {
    if (sample_mean((Sample){search->unmoved, search->run_count}) < 0.5)
        return DRIFT_MOST_MOVED;
    for (size_t i = 0; i < search->run_count; i++) {
        const DriftRun *run = &search->data->runs[i];
        search->logs[i] = log(run->cost * padded(run, search->unmoved[i]));
    }
    Estimate rest = compare_runs(search, search->logs);
    bool got_cheaper = rest.value < -1e-4 && estimate_p(rest) / 2 < SIGNIFICANCE;
    return got_cheaper ? DRIFT_REST_GOT_CHEAPER : DRIFT_CORRECTED;
}

static Search start_search(Arena *arena, const DriftData *data) {
    size_t runs = data->arm_runs + data->reference_runs;
    Search search = {.arena = arena,
                     .data = data,
                     .run_count = runs,
                     .leaders = NEW_ARRAY(arena, uint32_t, data->function_count),
                     .shares = NEW_ARRAY(arena, double, data->function_count *runs),
                     .has_moved = NEW_ARRAY(arena, bool, data->function_count),
                     .unmoved = NEW_ARRAY(arena, double, runs),
                     .logs = NEW_ARRAY(arena, double, runs)};
    for (size_t i = 0; i < runs; i++)
        search.unmoved[i] = 1;
    for (uint32_t function = 0; function < data->function_count; function++) {
        double *shares = shares_of(&search, function);
        for (size_t i = 0; i < runs; i++)
            shares[i] = data->runs[i].shares[function];
        search.leaders[function] = function;
        if (sample_mean((Sample){shares, runs}) >= SMALLEST_TESTED_SHARE)
            PUSH(arena, &search.tested, function);
    }
    return search;
}

Drift drift_correct(Arena *arena, const DriftData *data) {
    Search search = start_search(arena, data);
    Drift drift = {.outcome = DRIFT_CORRECTED};
    find_moved(&search, &drift);
    if (drift.moved.len) {
        drift.outcome = judge_yardstick(&search);
        drift.change = cautious_estimate(change_of_total(&search, NULL));
    }
    find_bounds(&search, &drift);
    return drift;
}

const char *drift_outcome_text(DriftOutcome outcome) {
    return outcome == DRIFT_MOST_MOVED ? "the functions that changed hold over half of the cost"
                                       : "the other functions got cheaper";
}
