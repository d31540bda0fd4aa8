// What a report needs of one run once the rules are applied, so that the run itself can be freed.
#pragma once

#include "summarize/measure/calls.h"
#include "summarize/measure/schedule.h"
#include "summarize/measure/split.h"
#include "summarize/measure/stack_tree.h"
#include "summarize/model/run.h"

// How a report is to be worked out.
typedef struct {
    const Rules *rules;
    const Pattern *thread; // NULL for all
    Str metric;            // of the split; empty for the profile's own choice
    double cpus;           // NaN unless given
    double host_cpus;      // the last resort
    double gate_pct;       // overrides every watch's flag; NaN unless given
    Str baseline;          // an arm's name; empty for the rules' or the conventional one
    double confidence;     // of intervals, such as 0.95
    bool is_paired;
    bool keeps_stacks; // for flame graphs
    bool finds_causes;
} Settings;

// Shares are fractions of the profile's whole. What the profile cannot tell is NaN.
typedef struct {
    FrameName name;
    Str key;
    double self, inclusive, calls, per_call;
} FunctionShare;

typedef struct {
    uint32_t function, bucket;
    double share;
} PortionShare;

typedef struct {
    bool exists;
    Str path, format;
    Str metric;
    Unit unit;
    unsigned traits;
    bool has_stacks;
    double whole, sample_count, window_s;
    double callerless_pct, broken_pct; // see unwinding.h; zero unless a gate is on stacks
    // What the shares divide up: CPU time per request, or the metric's own total. NULL where shares
    // are all there is.
    const Quantity *cost_of;
    double cost;
    double *buckets; // shares
    VEC(FunctionShare) functions;
    VEC(PortionShare) portions;
    Calls calls;             // between the functions that have self cost
    Ids *watched;            // by watch: functions
    const StackTree *stacks; // NULL unless the settings keep them
} RunSplit;

// What causes are sought in, for one metric.
typedef struct {
    Str metric;
    const StackTree *tree;
    double whole;
    double samples;          // NaN unless it is sampled, and says how often
    const Quantity *cost_of; // as in RunSplit
    double cost;
} MetricTree;

// A gate's subject in one run, in each form that a limit can take.
typedef struct {
    Bounds share_pct, amount, per_request;
    // If the subject is a part of a sampled profile: the profile's samples, and its whole as an
    // amount and per request. Otherwise there are no samples.
    double samples, whole, whole_per_request;
    Str metric;
    Unit unit;
    bool is_cpu, is_exact;
    bool matched;    // its pattern or its bucket holds something
    unsigned topics; // that it rests on
    Str missing;     // why there is no reading; empty if there is one
} Reading;

typedef struct {
    Str type;
    double share_pct, bytes_per_req;
} TypeShare;

// Zeroed for a run that is not from a benchmark harness.
typedef struct {
    bool exists;
    Str batch;            // equal for repeats that ran back to back; else empty
    bool cpu_is_in_batch; // the first of those repeats holds the CPU time of all
} HarnessRun;

// What runs should agree on.
typedef enum { FACT_COMMIT, FACT_HOST, FACT_CPUS, FACT_LOAD, FACT_CPU_SOURCE, FACT_COUNT } RunFact;

// The FACT_CPU_SOURCE of a run of `profsum record`.
#define RECORDED_CPU_SOURCE "profsum record"

// A commit may be abbreviated, and `profsum record` counts the CPU time that perf stat does.
bool facts_agree(RunFact fact, Str a, Str b);

typedef struct {
    Arena arena;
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
    Recording recording;
    HarnessRun harness;
    Strs paths_read;
    RunSplit split;
    VEC(MetricTree)
    trees; // the split's, then those that gates are on; none unless causes are sought
    VEC(TypeShare) types;
    Reading *readings; // by gate
    Doubts doubts;
} RunSummary;

// Orders pointers to summaries by key.
int compare_summaries(const void *a, const void *b);

// A NaN, or a quantity that the run has already, adds nothing.
void summary_add(RunSummary *summary, Measurement measurement);
// The same for a quantity that is not built in, which is copied.
void summary_add_new(RunSummary *summary, Quantity quantity, double value, Str file);

// Raises a doubt about the run, or about one of its files, and gives it.
#define RUN_DOUBT(summary, kind, file, ...)                                                        \
    doubt_add(&(summary)->arena, &(summary)->doubts, kind, (summary)->key, file, __VA_ARGS__)

// What a gate on buckets or functions needs of a profile; 0 for a gate on a value.
unsigned gate_profile_topics(const Rules *rules, const Gate *gate);

// The metric that a gate names, itself or through one of these totals; else empty.
Str gate_metric(const Gate *gate, Measurements measurements);

// The built-in quantity that a gate judges; NULL if it judges anything else.
static inline const Quantity *gate_quantity(const Gate *gate) {
    return gate->subject == SUBJECT_VALUE ? built_in_quantity(gate->name) : NULL;
}
