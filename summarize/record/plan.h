// What a recording is to do: its arms, its benchmarks, and how to measure them.
#pragma once

#include "base/error.h"
#include "summarize/measure/schedule.h"

// Every text here is a C string too. A pointer is NULL, and a Str empty, where it is not given.

typedef struct {
    Str name;
    Str commit; // that the user says it was built from
} ArmPlan;

// A workload that every arm runs. In the captures, it is a scenario.
typedef struct {
    Str name;         // empty if it is the only one, and has no folder of its own
    Strs run;         // by arm: the program or, if there is a load, the server
    const char *load; // for a server
    const char *ready, *warmup;
    double requests; // in a run; NaN unless given
} BenchmarkPlan;

typedef struct {
    VEC(ArmPlan) arms; // with `against`, the baseline and then the candidate
    VEC(BenchmarkPlan) benchmarks;
    const char *against, *build;
    const char *candidate; // with `against`: a commit's full id, in place of the working tree
    bool swaps_trees;      // each arm gets the kept tree that the other usually has
    const char *directory; // in which commands run; with `against`, its like in each tree
    bool is_exact;         // the baseline is `against` itself, and not its merge base with HEAD
    bool skips_watch;      // on the files that the arms open
    Strs shares;           // paths to link into both trees
    const char *out, *schedule, *host;
    const char *call_graph;
    size_t frequency_hz;
    bool skips_profile;
    size_t runs; // ROUNDS_UNTIL_DECIDED, or their number
    size_t cpus_each;
    double timeout_s, ready_timeout_s, most_time_s;
} Plan;

#define ROUNDS_UNTIL_DECIDED SIZE_MAX
#define FREQUENCY_TO_SUIT SIZE_MAX

// A benchmark of a rule file.
typedef struct {
    BenchmarkPlan plan; // without its `run`
    Str run;            // of every arm
} DeclaredBenchmark;

// A plan as a command line and a rule file give it.
typedef struct {
    Plan plan;               // without its arms and benchmarks
    BenchmarkPlan benchmark; // what all benchmarks share
    const char *run;         // of every arm
    Strs arms, commits;      // NAME=COMMAND and NAME=SHA
    Strs scenarios;          // NAME=ARGUMENTS
    VEC(DeclaredBenchmark) declared;
} PlanFlags;

#define PLAN_DEFAULTS                                                                              \
    {                                                                                              \
        .plan = {.directory = ".",                                                                 \
                 .out = "captures",                                                                \
                 .schedule = "both",                                                               \
                 .call_graph = "dwarf",                                                            \
                 .frequency_hz = FREQUENCY_TO_SUIT,                                                \
                 .runs = ROUNDS_UNTIL_DECIDED,                                                     \
                 .cpus_each = 1,                                                                   \
                 .timeout_s = 1800,                                                                \
                 .ready_timeout_s = 30,                                                            \
                 .most_time_s = 600},                                                              \
        .benchmark.requests = NAN                                                                  \
    }

// Checks each value by itself.
bool check_plan_values(const PlanFlags *flags, Error *error);
// Checks the flags. The plan has at least one arm and one benchmark.
bool plan_from_flags(Arena *arena, const PlanFlags *flags, Plan *plan, Error *error);

// A single arm has nothing to share a CPU with, so by default it takes turns.
Schedule plan_schedule(const Plan *plan);

// Where an arm's runs of a benchmark are saved.
Str arm_folder(Arena *arena, const Plan *plan, const BenchmarkPlan *benchmark, Str arm);
