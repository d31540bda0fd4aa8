// Simulated benchmarks on a drifting machine, judged by the real analysis.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The simulated program's k-th function, from 1, costs 1/k of the first.
enum { FUNCTION_COUNT = 40 };

typedef struct {
    size_t runs;      // of each arm
    double samples;   // in each run
    double drift_pct; // the standard deviation of a run's speed
    bool has_heavy_tails;
    // The candidate's functions from `first` to `last` cost `factor` times as much, and share
    // between them `added_pct` more of the baseline's total. None does if `first` is 0.
    size_t first, last;
    double factor, added_pct;
    double limit_pct; // of both gates
} Scenario;

// How often each gate fails.
typedef struct {
    double raw_pct, corrected_pct;
} FailureRates;

FailureRates simulate(const Scenario *scenario, size_t trials, uint64_t seed);
