#include "summarize/compare/correction.h"

#include "summarize/stats/student.h"

static void widen_bounds(Correction *correction, Estimate estimate, Str function) {
    Change change =
        change_from_logs(estimate, correction->change.runs, correction->change.confidence);
    if (change.interval.low < correction->lowest.change_pct)
        correction->lowest = (CorrectionBound){change.interval.low, function, change};
    if (change.interval.high > correction->highest.change_pct)
        correction->highest = (CorrectionBound){change.interval.high, function, change};
}

// A function that was not shown to move may still have, so each in turn is counted as moved.
static void find_bounds(Arena *arena, const Movers *movers, Correction *correction) {
    const Groups *groups = &movers->groups;
    const CostTable *table = groups->table;
    Change shown = correction->change;
    Str first = correction->moved.len ? function_label(arena, correction->moved.items[0]) : S("");
    correction->lowest = (CorrectionBound){shown.interval.low, first, shown};
    correction->highest = (CorrectionBound){shown.interval.high, first, shown};
    // Working out an interval is costly, and none is wider than this many errors.
    double widest = student_critical(1 - shown.confidence, (double)shown.runs - 1);
    double *untested = arena_copy(arena, groups->unmoved, table->columns.len, sizeof(double));
    EACH (const uint32_t, leader, groups->steady) {
        const double *shares = group_shares(groups, *leader);
        for (size_t i = 0; i < table->columns.len; i++)
            untested[i] -= shares[i];
        Estimate change = change_against_unmoved(movers, shares);
        double reach = widest * fmax(change.standard_error, change.counting_error);
        if (100 * expm1(change.value - reach) < correction->lowest.change_pct ||
            100 * expm1(change.value + reach) > correction->highest.change_pct)
            widen_bounds(
                correction, change,
                function_label(arena,
                               table->functions.items[chief_of_group(groups, *leader, 0)].name));
    }
    widen_bounds(correction, change_against_unmoved(movers, untested), S(""));
}

Correction correct_drift(Arena *arena, const Movers *movers, double confidence) {
    const CostTable *table = movers->groups.table;
    size_t runs = min_size(table->runs[SIDE_BEFORE], table->runs[SIDE_AFTER]);
    if (runs < FEWEST_RUNS_FOR_YARDSTICK)
        return (Correction){0};
    Correction correction = {
        .is_possible = true,
        .yardstick = movers->yardstick,
        .change = change_from_logs(change_against_unmoved(movers, NULL), runs, confidence)};
    EACH (const uint32_t, function, movers->moved)
        PUSH(arena, &correction.moved, table->functions.items[*function].name);
    EACH (const uint32_t, function, movers->shifted)
        PUSH(arena, &correction.shifted, table->functions.items[*function].name);
    find_bounds(arena, movers, &correction);
    // A small rise in one noisy function can make two steady ones look cheaper, so a gain is
    // claimed no more firmly than the bounds allow.
    if (correction.change.estimate.value <= 0) {
        correction.change.interval.low = correction.lowest.change_pct;
        correction.change.interval.high = correction.highest.change_pct;
        if (correction.highest.change_pct >= 0)
            correction.change.p = 1;
    }
    return correction;
}

Str unseen_change_text(Arena *arena, const CorrectionBound *bound) {
    Str where =
        bound->function.len ? short_name(arena, bound->function) : S("the smallest functions");
    return format(
        arena,
        "noise in %.*s could hide a total change of %+.*f%%; deciding needs more samples or runs",
        ARG(where), fabs(bound->change_pct) < 1 ? 2 : 1, bound->change_pct);
}
