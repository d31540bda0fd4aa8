// What a report needs of one run once the rules are applied, so that the run itself can be freed.
#pragma once

#include "summarize/measure/breakdown.h"
#include "summarize/measure/schedule.h"
#include "summarize/measure/split.h"
#include "summarize/model/run.h"
#include "summarize/source/source_diff.h"

// How a report is to be worked out.
typedef struct {
    const Rules *rules;
    const Rules *usual_gates; // whose limits tell which changes are worth a mention; may be NULL
    const Pattern *thread;    // NULL for all
    Str metric;               // of the split; empty for the profile's own choice
    double cpus;              // NaN unless given
    double host_cpus;         // the last resort
    double gate_pct;          // overrides every watch's flag; NaN unless given
    Str baseline;             // an arm's name; empty for the rules' or the conventional one
    double confidence;        // of intervals, such as 0.95
    bool is_paired;
    bool is_part_of_suite;  // some of the rules' benchmarks were left out on purpose
    bool may_lack_metric;   // a run whose profiles lack the metric has no split, and is no error
    bool keeps_profiles;    // each summary has the whole profile of its split
    Repository *repository; // that places causes in the source; NULL for none
} Settings;

// A gate's subject in one run, in each form that a limit can take.
typedef struct {
    Bounds share_pct, amount, per_request;
    // If the subject is a part of a sampled profile: the profile's samples, and its whole as an
    // amount and per request. Otherwise there are no samples.
    double samples, whole, whole_per_request;
    Str metric;
    Unit unit;
    bool is_cpu, is_exact;
    bool matched;               // its pattern or its bucket holds something
    unsigned topics;            // that it rests on
    const Breakdown *breakdown; // that can explain a change in it; NULL if none can
    Str missing;                // why there is no reading; empty if there is one
} Reading;

// The names of a harness's benchmark, each after that of any scenario that holds the harness.
typedef struct {
    Str shown;     // by its own file
    Str identity;  // see BenchmarkId; empty in a snapshot of a release that kept none
    Str qualified; // by the last part of its package's path; empty if the package is not known
} BenchmarkNaming;

// Zeroed for a run that is not from a benchmark harness.
typedef struct {
    bool exists;
    const BenchmarkNaming *naming;
    Str batch;            // equal for repeats that ran back to back; else empty
    bool cpu_is_in_batch; // the first of those repeats holds the CPU time of all
    // Where it times only its main thread: the CPU seconds of its process, and those that it timed.
    float process_cpu_s, timed_cpu_s;
} HarnessRun;

// What runs should agree on.
typedef enum {
    FACT_COMMIT,
    FACT_HOST,
    FACT_PROCESSOR,
    FACT_CLOCK,
    FACT_CPUS,
    FACT_LOAD,
    FACT_PARAMETERS,
    FACT_MODE,
    FACT_CPU_SOURCE,
    FACT_COUNT,
} RunFact;

// The FACT_CPU_SOURCE of a run of `profsum record`.
#define RECORDED_CPU_SOURCE "profsum record"

// A commit may be abbreviated, a processor's clock wanders, and `profsum record` counts the CPU
// time that perf stat does.
bool facts_agree(RunFact fact, Str a, Str b);

typedef struct {
    Profile *profile;
    Metric *metric;
    const InputKind *kind;
    Str file;
} KeptProfile;

typedef struct RunSummary {
    Arena arena;
    // An earlier run of the same source and arena, or NULL. The repeats in a harness's file have
    // most of their text in common, and so keep one copy.
    const struct RunSummary *sibling;
    RunKey key;
    Str origin;
    Str arm_path; // as in RunSource
    bool has_data;
    Measurements measurements;
    Str cpu_source;        // in words
    Str cost_problem;      // why there is no CPU time per request
    Str facts[FACT_COUNT]; // empty where not known
    double time;          // of its commit or its recording, in seconds since 1970; NaN if not known
    uint32_t past_commit; // in a baseline from a history: which of its commits, from 1; else 0
    bool is_before_change; // that commit came before the history's last change
    const Recording *recording;
    const struct RunSummary *solo; // of its round, under `--schedule both`; may be NULL
    HarnessRun harness;
    Strs paths_read;
    VEC(const Breakdown *) costs; // the split, and those that gates are on
    const Breakdown *split;       // the cost that tables show; NULL without a profile
    KeptProfile *kept;            // NULL unless the settings ask for it, and there is one
    ListedRows types;             // whose `inclusive` is in bytes per request
    Reading *readings;            // by gate
    Doubts doubts;
} RunSummary;

typedef VEC(const RunSummary *) RunSummaries;

Cost run_cost(const RunSummary *run, const Breakdown *breakdown);

// Whether a profile of the run is of another, instrumented execution, and so gives only shares.
static inline bool is_profiled_apart(const RunSummary *run, Str profile_path) {
    return run->recording->is_untouched && is_recorded_profile(profile_path);
}

// The run's breakdown of the same cost as `model`; NULL if it has none.
const Breakdown *find_breakdown(const RunSummary *run, const Breakdown *model);

// Orders pointers to summaries by key.
int compare_summaries(const void *a, const void *b);

// The sibling, or else a summary of nothing.
const RunSummary *sibling_of(const RunSummary *summary);
// A copy of `text` for the summary: `kept`, if that is one already.
Str summary_text(RunSummary *summary, Str text, Str kept);

// A NaN, or a quantity that the run has already, adds nothing.
void summary_add(RunSummary *summary, Measurement measurement);
// The same for a quantity that is not built in, which is copied.
void summary_add_new(RunSummary *summary, Quantity quantity, double value, Str file);

// Raises a doubt about the run, or about one of its files, and gives it.
#define RUN_DOUBT(summary, kind, file, ...)                                                        \
    doubt_add(&(summary)->arena, &(summary)->doubts, kind, (summary)->key, file, __VA_ARGS__)

// What a gate on buckets or functions needs of a profile; 0 for a gate on a value.
unsigned gate_profile_topics(const Rules *rules, const Gate *gate);

// The built-in quantity that a gate judges; NULL if it judges anything else.
static inline const Quantity *gate_quantity(const Gate *gate) {
    return gate->subject == SUBJECT_VALUE ? built_in_quantity(gate->name) : NULL;
}

// Whether a gate can be judged only in runs that have a profile.
static inline bool reads_profile(const Gate *gate) {
    return gate->subject != SUBJECT_VALUE || gate_quantity(gate) == &UNRESOLVED ||
           gate_quantity(gate) == &CORRECTED_CPU_COST;
}
