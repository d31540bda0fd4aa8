#include "summarize/compare/change.h"

#include "summarize/stats/recent_level.h"

#include <math.h>

// How often the luck of a history's newest commits is taken for a new level.
#define FRESH_LEVEL_CHANCE 0.01
// An arm confirms the newest commit's jump if it is within this fraction of the jump from it.
#define CONFIRMING_FRACTION 0.2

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

static Estimate mean_with_spread(Sample sample, Spread spread) {
    return is_stated(spread)
               ? (Estimate){sample_mean(sample), spread.standard_error, spread.samples - 1}
               : estimate_mean(sample);
}

// The samples behind a stated spread share one process, and so its luck. They widen the interval,
// but do not make one run count as several.
static Estimate unpaired_difference(Sample arm, Sample reference, Design design) {
    if (!is_stated(design.arm_spread) && !is_stated(design.reference_spread))
        return estimate_difference(arm, reference, false);
    Estimate means[] = {mean_with_spread(arm, design.arm_spread),
                        mean_with_spread(reference, design.reference_spread)};
    return estimate_with_errors(means[0].value - means[1].value, means, COUNT_OF(means));
}

Change level_of(Arena *arena, Sample arm, Design design) {
    Sample present = sample_present(arena, arm);
    design.is_exact &= repeats_agree(present);
    return change_of(mean_with_spread(present, design.arm_spread), present.count, design);
}

// The commits of a history that have a value, oldest first.
typedef struct {
    Ids numbers;
    Doubles means;
    Sample newest;      // the last one's runs
    size_t known_start; // the index of the first since the last change
} PastCommits;

static PastCommits by_commit(Arena *arena, Sample reference, Past past) {
    VEC(Doubles) all = {0};
    PastCommits commits = {0};
    for (size_t i = 0; past.commits.len == reference.count && i < reference.count; i++) {
        size_t number = past.commits.items[i];
        RESERVE(arena, &all, number + 1);
        EXTEND(arena, &all, number + 1, (Doubles){0});
        if (!isnan(reference.values[i]))
            PUSH(arena, &all.items[number], reference.values[i]);
    }
    for (uint32_t number = 1; number < all.len; number++) {
        if (!all.items[number].len)
            continue;
        if (!commits.numbers.len || *LAST(commits.numbers) < past.first_since_change)
            commits.known_start = commits.numbers.len;
        commits.newest = (Sample){all.items[number].items, all.items[number].len};
        PUSH(arena, &commits.numbers, number);
        PUSH(arena, &commits.means, sample_mean(commits.newest));
    }
    return commits;
}

static RecentLevel level_of_past(Arena *arena, const PastCommits *commits) {
    return find_recent_level(arena, (Sample){commits->means.items, commits->means.len},
                             commits->known_start, FRESH_LEVEL_CHANCE);
}

// A newest commit that stands alone may be a step or a spike. An arm that costs the same is a
// second witness of a step. For any other arm, the interval must hold in both cases.
static double pull_of_newest(const RecentLevel *level, Estimate change) {
    double pull = level->rival - level->mean;
    bool is_like_newest =
        fabs(change.value) <= CONFIRMING_FRACTION * fabs(pull) ||
        (estimate_p(change) > FRESH_LEVEL_CHANCE && fabs(change.value) < fabs(change.value - pull));
    return isnan(pull) || is_like_newest ? 0 : pull;
}

// The arm was measured on one occasion, as each commit was, and may have been as lucky as any of
// them. More runs on that occasion would not show it, so the commits' spread counts for it too.
static Change change_from_past(Arena *arena, Sample arm, const PastCommits *commits,
                               Design design) {
    RecentLevel level = level_of_past(arena, commits);
    Estimate own = estimate_mean(arm);
    double own_variance = fmax(level.variance, own.standard_error * own.standard_error);
    Estimate estimate = {.value = own.value - level.mean,
                         .standard_error =
                             sqrt(own_variance + level.variance / (double)level.count),
                         .degrees_of_freedom = level.degrees_of_freedom};
    estimate.outlier_pull = pull_of_newest(&level, estimate);
    design.is_exact = false;
    Change change = change_of(estimate, commits->means.len, design);
    change.from = level.mean;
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
    PastCommits commits = by_commit(arena, reference, design.past);
    if (commits.means.len > 1) {
        // An exact count has no luck, so the newest commit says all.
        from = commits.newest;
        if (!design.is_exact || !repeats_agree(to) || !repeats_agree(from))
            return change_from_past(arena, to, &commits, design);
    }
    bool is_paired = design.is_paired && have_same_runs(arm, reference);
    design.is_exact &= repeats_agree(to) && repeats_agree(from);
    Estimate estimate =
        is_paired ? estimate_rounds(to, from) : unpaired_difference(to, from, design);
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
        double to = sample_mean(sample_present(arena, arm)),
               from = sample_mean(sample_present(arena, reference));
        design.arm_counting_error /= to;
        design.arm_spread.standard_error /= to;
        design.reference_counting_error /= from;
        design.reference_spread.standard_error /= from;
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

const bool *on_past_level(Arena *arena, Sample reference, Design design) {
    Sample values = is_positive(reference) ? logs_of(arena, reference) : reference;
    PastCommits commits = by_commit(arena, values, design.past);
    bool is_of_newest = commits.means.len < 2 || (design.is_exact && repeats_agree(commits.newest));
    const bool *commit_holds = is_of_newest ? NULL : level_of_past(arena, &commits).holds;
    bool *holds = NEW_ARRAY(arena, bool, reference.count);
    for (size_t run = 0; run < reference.count; run++)
        for (size_t i = 0; i < commits.numbers.len; i++)
            if (commits.numbers.items[i] == design.past.commits.items[run])
                holds[run] = commit_holds ? commit_holds[i] : i + 1 == commits.numbers.len;
    return holds;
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
