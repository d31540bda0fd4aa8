#include "summarize/compare/correction.h"

#include "summarize/stats/student.h"

static void widen_bounds(Correction *correction, Estimate estimate, CorrectionBound bound) {
    bound.change =
        change_from_logs(estimate, correction->change.runs, correction->change.confidence);
    bound.change_pct = bound.change.interval.low;
    if (bound.change_pct < correction->lowest.change_pct)
        correction->lowest = bound;
    bound.change_pct = bound.change.interval.high;
    if (bound.change_pct > correction->highest.change_pct)
        correction->highest = bound;
}

// A function that was not shown to move may still have, so each in turn is counted as moved. Many
// may have moved a little each, which shows only in how they scatter.
static void find_bounds(Arena *arena, const Movers *movers, Correction *correction) {
    const Groups *groups = &movers->groups;
    const CostTable *table = groups->table;
    Change shown = correction->change;
    Str first = correction->moved.len ? function_label(arena, correction->moved.items[0]) : S("");
    correction->lowest = (CorrectionBound){shown.interval.low, first, shown};
    correction->highest = (CorrectionBound){shown.interval.high, first, shown};
    // Working out an interval is costly, and none is wider than this many errors.
    double widest = student_critical(1 - shown.confidence, (double)shown.runs - 1);
    EACH (const uint32_t, leader, groups->steady) {
        const double *shares = group_shares(groups, *leader);
        Estimate change = change_against_unmoved(movers, shares);
        double reach = widest * fmax(change.standard_error, change.counting_error);
        if (100 * expm1(change.value - reach) < correction->lowest.change_pct ||
            100 * expm1(change.value + reach) > correction->highest.change_pct) {
            FrameName name = table->functions.items[chief_of_group(groups, *leader, 0)].name;
            widen_bounds(correction, change,
                         (CorrectionBound){.function = function_label(arena, name)});
        }
    }
    widen_bounds(correction, change_against_unmoved(movers, movers->untested),
                 (CorrectionBound){.function = S("")});
    double spread = spread_change(movers);
    for (int sign = -1; spread > 0 && sign <= 1; sign += 2) {
        Estimate change = shown.estimate;
        change.value += sign * spread;
        widen_bounds(correction, change, (CorrectionBound){.function = S(""), .is_spread = true});
    }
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
    size_t tried = movers->groups.steady.len + movers->moved.len;
    correction.p_after_search = fmin(correction.change.p * (double)max_size(tried, 1), 1);
    return correction;
}

Str unseen_change_text(Arena *arena, const CorrectionBound *bound) {
    Str change = format(arena, "%+.*f%%", fabs(bound->change_pct) < 1 ? 2 : 1, bound->change_pct);
    if (bound->is_spread)
        return format(arena,
                      "small changes in many functions could add up to a total change of %.*s",
                      ARG(change));
    Str where =
        bound->function.len ? short_name(arena, bound->function) : S("the smallest functions");
    return format(
        arena,
        "noise in %.*s could hide a total change of %.*s; deciding needs more samples or runs",
        ARG(where), ARG(change));
}
