// Benchmarks on a drifting machine, simulated or dealt from real runs, and judged by the real
// analysis.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The simulated program's k-th function, from 1, costs 1/k of the first.
enum { FUNCTION_COUNT = 40 };

typedef struct {
    size_t runs; // of each arm
    // Runs of one real program are dealt to the arms at random. Only `first`, `added_pct` and
    // `limit_pct` apply to them.
    bool is_real;
    double samples;   // in each run
    double drift_pct; // the standard deviation of a run's speed
    bool has_heavy_tails;
    bool is_drift_unequal; // odd functions feel 1.5 times the drift, and even ones half of it
    double slower_pct;     // the candidate's machine, on average
    bool is_on_other_host; // as the captures say
    // The candidate's functions from `first` to `last` cost `factor` times as much, and share
    // between them `added_pct` more of the baseline's total. None does if `first` is 0.
    size_t first, last;
    double factor, added_pct;
    double split_pct; // of the candidate's function `first`, moved to a new one that it calls
    double limit_pct; // of both gates
} Scenario;

// How often a gate gives each verdict; the remainder is inconclusive, or has no data.
typedef struct {
    double fail_pct, pass_pct, no_data_pct;
} GateRates;

typedef struct {
    GateRates raw, corrected;
} Rates;

Rates simulate(const Scenario *scenario, size_t trials, uint64_t seed);
