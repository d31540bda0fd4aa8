#include "summarize/stats/drift.h"

#include <math.h>

#define SMALLEST_TESTED_SHARE 0.005

// Runs are numbered through both sides, the reference's last.
typedef struct {
    DriftSide side, reference;
    bool is_paired;
    size_t run_count;
    double *unmoved; // by run: the share of all that has not moved
    double *logs;    // by run: the figure under test
} Search;

static const DriftRun *run_at(const Search *search, size_t run) {
    return run < search->side.count ? &search->side.runs[run]
                                    : &search->reference.runs[run - search->side.count];
}

static Estimate compare_logs(const Search *search) {
    return estimate_difference((Sample){search->logs, search->side.count},
                               (Sample){search->logs + search->side.count, search->reference.count},
                               search->is_paired);
}

// Half a sample keeps a function that was never seen from being zero.
static double padded(const DriftRun *run, double share) {
    return fmax(share, 0) + 0.5 / run->samples;
}

static double p_of_moving(Search *search, size_t function) {
    for (size_t i = 0; i < search->run_count; i++) {
        const DriftRun *run = run_at(search, i);
        double share = run->shares[function];
        search->logs[i] = log(padded(run, share) / padded(run, search->unmoved[i] - share));
    }
    return estimate_p(compare_logs(search));
}

static double pooled_share(const Search *search, size_t function) {
    double sum = 0;
    for (size_t i = 0; i < search->run_count; i++)
        sum += run_at(search, i)->shares[function];
    return sum / (double)search->run_count;
}

// Of equally significant functions, the one that grew most moved: in noiseless data all tie.
static double growth(const Search *search) {
    return fabs(compare_logs(search).value);
}

// `tested` holds the candidates; those that moved are swapped to its front.
static size_t find_moved(Search *search, size_t *tested, size_t tested_count) {
    for (size_t moved = 0;; moved++) {
        size_t best = tested_count;
        double best_p = SIGNIFICANCE / (double)tested_count, best_size = 0;
        for (size_t i = moved; i < tested_count; i++) {
            double p = p_of_moving(search, tested[i]), size = growth(search);
            if (size > 1e-9 && (p < best_p || (p == best_p && size > best_size))) {
                best = i;
                best_p = p;
                best_size = size;
            }
        }
        if (best == tested_count)
            return moved;
        size_t function = tested[best];
        tested[best] = tested[moved];
        tested[moved] = function;
        for (size_t i = 0; i < search->run_count; i++)
            search->unmoved[i] -= run_at(search, i)->shares[function];
    }
}

static DriftOutcome judge_yardstick(Search *search) {
    if (sample_mean((Sample){search->unmoved, search->run_count}) < 0.5)
        return DRIFT_MOST_MOVED;
    for (size_t i = 0; i < search->run_count; i++)
        search->logs[i] =
            log(run_at(search, i)->cost * padded(run_at(search, i), search->unmoved[i]));
    Estimate rest = compare_logs(search);
    bool got_cheaper = rest.value < -1e-4 && estimate_p(rest) / 2 < SIGNIFICANCE;
    return got_cheaper ? DRIFT_REST_GOT_CHEAPER : DRIFT_CORRECTED;
}

Drift drift_correct(Arena *arena, DriftSide side, DriftSide reference, size_t function_count,
                    bool is_paired) {
    size_t runs = side.count + reference.count, tested_count = 0;
    Search search = {side,
                     reference,
                     is_paired,
                     runs,
                     NEW_ARRAY(arena, double, runs),
                     NEW_ARRAY(arena, double, runs)};
    Drift drift = {.moved = NEW_ARRAY(arena, size_t, function_count)};
    for (size_t function = 0; function < function_count; function++)
        if (pooled_share(&search, function) >= SMALLEST_TESTED_SHARE)
            drift.moved[tested_count++] = function;
    for (size_t i = 0; i < runs; i++)
        search.unmoved[i] = 1;
    drift.moved_count = find_moved(&search, drift.moved, tested_count);
    if (drift.moved_count == 0)
        return drift;
    drift.outcome = judge_yardstick(&search);
    for (size_t i = 0; i < runs; i++)
        search.logs[i] = -log(fmax(search.unmoved[i], padded(run_at(&search, i), 0)));
    drift.change = compare_logs(&search);
    return drift;
}

const char *drift_outcome_text(DriftOutcome outcome) {
    return outcome == DRIFT_MOST_MOVED ? "the functions that moved hold over half of the cost"
                                       : "the functions that did not move got cheaper";
}
