#include "summarize/compare/elapsed.h"

#define LEAST_OVERLAP 0.5
// In standard errors.
#define ERRORS_OF_HIDDEN_RISE 2.0
// Fewer runs than the first cannot tell their own spread, and fewer than the second often agree by
// luck, so that they seem more precise than all the runs together.
enum { FEWEST_TO_SHOW_RISE = 3, FEWEST_TO_STAND_ALONE = 6 };

bool lacked_cpus(const RunSummary *solo) {
    return solo->recording->overlap < LEAST_OVERLAP;
}

// Threads that lack CPUs spin for each other and meet at no lock, so such runs misjudge
// parallelism.
static size_t count_unhindered(RunSummaries runs) {
    size_t count = 0;
    for (size_t i = 0; i < runs.len; i++)
        count += runs.items[i]->solo && !lacked_cpus(runs.items[i]->solo);
    return count;
}

static double mean_cpu(RunSummaries runs) {
    double sum = 0;
    for (size_t i = 0; i < runs.len; i++)
        sum += measured(runs.items[i]->measurements, &CPU_COST);
    return sum / (double)runs.len;
}

typedef struct {
    Estimate waiting, busy;
    size_t solo_runs;
} Parts;

static Parts parts_of(RunSummaries runs, bool skips_hindered) {
    SCRATCH(scratch);
    Doubles waits = {0}, busy = {0};
    double cpu = mean_cpu(runs);
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *solo = runs.items[i]->solo;
        if (!solo)
            continue;
        double wait = measured(solo->measurements, &VALUES[VALUE_WAIT_US_PER_REQ]),
               elapsed = measured(solo->measurements, &VALUES[VALUE_WALL_US_PER_REQ]);
        PUSH(&scratch, &waits, wait);
        if (!skips_hindered || !lacked_cpus(solo))
            PUSH(&scratch, &busy, cpu * (elapsed - wait) / measured(solo->measurements, &CPU_COST));
    }
    return (Parts){estimate_mean((Sample){waits.items, waits.len}),
                   estimate_mean((Sample){busy.items, busy.len}), waits.len};
}

static double total_of(Parts parts) {
    return parts.waiting.value + parts.busy.value;
}

double mean_elapsed(RunSummaries runs) {
    Parts all = parts_of(runs, false), unhindered = parts_of(runs, true);
    bool is_steadier = count_unhindered(runs) >= FEWEST_TO_STAND_ALONE &&
                       unhindered.busy.standard_error <= all.busy.standard_error;
    return total_of(is_steadier ? unhindered : all);
}

static Estimate weighed(Estimate estimate, double weight) {
    estimate.standard_error *= weight;
    return estimate;
}

static Change change_of_parts(RunSummaries runs, RunSummaries reference, const Change *cpu,
                              bool skips_hindered) {
    Parts now = parts_of(runs, skips_hindered), before = parts_of(reference, skips_hindered);
    // The change in CPU time is that of the rounds' ratios, and not that of the two means.
    now.busy.value *= exp(cpu->estimate.value) * mean_cpu(reference) / mean_cpu(runs);
    double to = total_of(now), from = total_of(before), busy_share = now.busy.value / to;
    Estimate errors[] = {weighed(now.waiting, 1 / to), weighed(now.busy, 1 / to),
                         weighed(before.waiting, 1 / from), weighed(before.busy, 1 / from),
                         weighed(cpu->estimate, busy_share)};
    Estimate estimate = estimate_with_errors(log(to / from), errors, COUNT_OF(errors));
    estimate.outlier_pull = busy_share * cpu->estimate.outlier_pull;
    Change change =
        change_from_logs(estimate, min_size(now.solo_runs, before.solo_runs), cpu->confidence);
    change.from = from;
    change.to = to;
    return change;
}

// On a busy machine the runs that had their CPUs can be too few ever to decide. So they count alone
// only where that is as precise, or where they show a rise that the others hide.
Change elapsed_change(RunSummaries runs, RunSummaries reference, const Change *cpu) {
    Change all = change_of_parts(runs, reference, cpu, false);
    size_t count = min_size(count_unhindered(runs), count_unhindered(reference));
    if (count < FEWEST_TO_SHOW_RISE)
        return all;
    Change unhindered = change_of_parts(runs, reference, cpu, true);
    bool is_as_precise =
             count >= FEWEST_TO_STAND_ALONE && unhindered.interval.high - unhindered.interval.low <=
                                                   all.interval.high - all.interval.low,
         shows_more = unhindered.estimate.value - all.estimate.value >
                      ERRORS_OF_HIDDEN_RISE *
                          fmax(unhindered.estimate.standard_error, all.estimate.standard_error);
    return is_as_precise || shows_more ? unhindered : all;
}
