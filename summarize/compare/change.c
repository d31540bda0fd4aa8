#include "summarize/compare/change.h"

#include <math.h>

static Change change_of(Estimate estimate, size_t runs, Design design) {
    double counting_error = hypot(design.arm_counting_error, design.reference_counting_error);
    if (runs > 1 && counting_error > 0)
        estimate.counting_error = counting_error;
    return (Change){.estimate = estimate,
                    .interval = estimate_interval(estimate, design.confidence),
                    .from = NAN,
                    .to = NAN,
                    .p = design.is_exact || runs > 1 ? estimate_p(estimate) : NAN,
                    .runs = runs,
                    .is_exact = design.is_exact,
                    .confidence = design.confidence};
}

// A count is not exact if the program does different work each time.
static bool repeats_agree(Sample sample) {
    return !(sample_variance(sample) > 0);
}

Change level_of(Arena *arena, Sample arm, Design design) {
    Sample present = sample_present(arena, arm);
    design.is_exact &= repeats_agree(present);
    return change_of(estimate_mean(present), present.count, design);
}

// The values of each commit that has any, oldest first.
typedef VEC(Doubles) PastCommits;

static PastCommits by_commit(Arena *arena, Sample reference, Ids commit_of_run) {
    PastCommits all = {0}, present = {0};
    for (size_t i = 0; commit_of_run.len == reference.count && i < reference.count; i++) {
        size_t commit = commit_of_run.items[i] - 1;
        RESERVE(arena, &all, commit + 1);
        EXTEND(arena, &all, commit + 1, (Doubles){0});
        if (!isnan(reference.values[i]))
            PUSH(arena, &all.items[commit], reference.values[i]);
    }
    EACH (const Doubles, values, all)
        if (values->len)
            PUSH(arena, &present, *values);
    return present;
}

// The arm was measured on one occasion, as each commit was, and may have been as lucky as any of
// them. More runs on that occasion would not show it, so the commits' spread counts for it too.
static Change change_from_past(Arena *arena, Sample arm, PastCommits commits, Design design) {
    double *means = NEW_ARRAY(arena, double, commits.len);
    for (size_t i = 0; i < commits.len; i++)
        means[i] = sample_mean((Sample){commits.items[i].items, commits.items[i].len});
    Sample past = {means, commits.len};
    Estimate own = estimate_mean(arm), estimate = estimate_mean(past);
    double spread = sample_variance(past), own_variance = own.standard_error * own.standard_error;
    estimate.value = own.value - estimate.value;
    estimate.standard_error = sqrt(fmax(spread, own_variance) + spread / (double)past.count);
    design.is_exact = false;
    Change change = change_of(estimate, past.count, design);
    change.from = sample_mean(past);
    change.to = own.value;
    change.is_from_past = true;
    return change;
}

static bool have_same_runs(Sample a, Sample b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (!isnan(a.values[i]) != !isnan(b.values[i]))
            return false;
    return a.count == b.count;
}

Change absolute_change(Arena *arena, Sample arm, Sample reference, Design design) {
    Sample to = sample_present(arena, arm), from = sample_present(arena, reference);
    PastCommits commits = by_commit(arena, reference, design.past_commits);
    if (commits.len > 1) {
        // An exact count has no luck, so the newest commit says all.
        from = (Sample){LAST(commits)->items, LAST(commits)->len};
        if (!design.is_exact || !repeats_agree(to) || !repeats_agree(from))
            return change_from_past(arena, to, commits, design);
    }
    bool is_paired = design.is_paired && have_same_runs(arm, reference);
    design.is_exact &= repeats_agree(to) && repeats_agree(from);
    Estimate estimate =
        is_paired ? estimate_rounds(to, from) : estimate_difference(to, from, false);
    Change change = change_of(estimate, min_size(to.count, from.count), design);
    change.from = sample_mean(from);
    change.to = sample_mean(to);
    return change;
}

static bool is_positive(Sample sample) {
    for (size_t i = 0; i < sample.count; i++)
        if (sample.values[i] <= 0)
            return false;
    return true;
}

static Sample logs_of(Arena *arena, Sample sample) {
    double *logs = NEW_ARRAY(arena, double, sample.count);
    for (size_t i = 0; i < sample.count; i++)
        logs[i] = log(sample.values[i]);
    return (Sample){logs, sample.count};
}

Change relative_change(Arena *arena, Sample arm, Sample reference, Design design) {
    if (is_positive(arm) && is_positive(reference)) {
        design.arm_counting_error /= sample_mean(sample_present(arena, arm));
        design.reference_counting_error /= sample_mean(sample_present(arena, reference));
        Change change =
            absolute_change(arena, logs_of(arena, arm), logs_of(arena, reference), design);
        change.is_in_logs = true;
        change.interval = interval_in_percent(change.interval);
        change.from = exp(change.from);
        change.to = exp(change.to);
        return change;
    }
    Change change = absolute_change(arena, arm, reference, design);
    double scale = 1 / fabs(change.from);
    if (change.from == 0)
        scale = change.to == 0 ? 0 : NAN;
    change.estimate.value *= scale;
    change.estimate.standard_error *= scale;
    change.estimate.counting_error *= scale;
    change.estimate.outlier_pull *= scale;
    change.interval = interval_at(&change, design.confidence, true);
    if (change.from > 0 && change.to >= 0) // a count cannot fall by more than all of it
        change.interval.low = fmax(change.interval.low, -100);
    return change;
}

Change change_from_logs(Estimate estimate, size_t runs, double confidence) {
    Change change = change_of(estimate, runs, (Design){.confidence = confidence});
    change.is_in_logs = true;
    change.interval = interval_in_percent(change.interval);
    return change;
}

Interval interval_at(const Change *change, double confidence, bool is_relative) {
    Interval interval = estimate_interval(change->estimate, confidence);
    if (change->is_in_logs)
        return interval_in_percent(interval);
    double scale = is_relative ? 100 : 1;
    return (Interval){scale * interval.value, scale * interval.low, scale * interval.high};
}
