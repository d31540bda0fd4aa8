// Gives a benchmark one name in all the files that are compared.
//
// A file shows a benchmark under a name that is only as long as that file needs. So Go's `Total`
// becomes `cart.Total` once a second package has benchmarks, and two files may both say `Total` of
// different packages. What they are joined by is the benchmark's identity.
#pragma once

#include "base/map.h"
#include "summarize/measure/run_summary.h"

// Start it zeroed.
typedef struct {
    Interner identities, shown;
    VEC(BenchmarkNaming) longest; // by identity: the naming with the longest name
    Ids identity_of_shown;        // NO_ID for a name that several have had
    Interner contested;           // names that benchmarks of different packages would share
} BenchmarkNames;

// `naming` may be NULL. Add all of them, and then settle, before asking for a name.
void benchmark_names_add(Arena *arena, BenchmarkNames *names, const BenchmarkNaming *naming);
void benchmark_names_settle(Arena *arena, BenchmarkNames *names);

// The scenario of a run that was read as `scenario`, and whose naming may be NULL.
Str common_name(const BenchmarkNames *names, const BenchmarkNaming *naming, Str scenario);

BenchmarkNaming *benchmark_naming_copy(Arena *arena, const BenchmarkNaming *naming);

// Replaces both lists with sorted ones, in which every run has its common name.
void join_benchmarks(Arena *arena, RunSummaries *runs, RunSummaries *saved);
