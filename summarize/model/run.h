// A run as it was read, before any rule: what each of its files held.
#pragma once

#include "summarize/model/doubt.h"
#include "summarize/model/profile.h"
#include "summarize/model/sheet.h"
#include "summarize/model/values.h"

typedef enum {
    ROLE_STRANGER,    // not recognised, and passed over
    ROLE_PROFILE,     // cost by function
    ROLE_ALLOCATIONS, // allocated bytes by type, as a profile without stacks
    ROLE_LOAD,        // a load generator's report
    ROLE_HARNESS,     // a benchmark harness's report
    ROLE_CPU,         // CPU accounting
    ROLE_OVERRIDES,   // values that replace the detected ones
    ROLE_SHEET,       // cells for `source` rules
    ROLE_SIDECAR,     // names for a profile's addresses
    ROLE_SNAPSHOT,    // saved runs
} Role;

// What several files of one kind in one run are to each other.
typedef enum {
    SEVERAL_COMPETE, // alternatives
    SEVERAL_ADD_UP,  // parts of a whole
    SEVERAL_FOLLOW,  // readings of one growing state
} Several;

typedef struct {
    const char *name;
    Role role;
    int rank; // within a role, the lowest is preferred
    Several several;
} InputKind;

// A count of events, which becomes the value NAME_per_req.
typedef struct {
    Str name;
    double count;
    double window_s; // NaN if it covers the load
} Counter;

typedef VEC(Counter) Counters;

// Provenance, such as "host", "commit", "load" or "trigger".
typedef struct {
    Str key, value;
} Fact;

typedef VEC(Fact) InputFacts;

// One independent measurement of a benchmark.
typedef struct {
    Values values;
    Counters counters;
    Precisions precisions;
    Doubts doubts;
} Repeat;

// What tells a benchmark from every other, whatever else its file holds. Joined in order, the
// three parts make its identity.
typedef struct {
    Str package; // with what parts it from the name, as in "com.shop."; empty if not known
    Str name;    // the harness's own, with its parameters
    Str variant; // such as Go's "-8"; shown only where another benchmark differs in nothing else
} BenchmarkId;

// One of several workloads that a file reports on.
typedef struct {
    Str name; // as it is shown: no longer than its file needs
    BenchmarkId id;
    InputFacts facts; // that outrank its file's
    VEC(Repeat) repeats;
    size_t unlisted_repeats; // that the file has averaged into those that it lists
    size_t namesakes;        // for a reader: how many benchmarks have had this identity
} Benchmark;

// The keys of facts in which arms should agree, beside "host", "cpus" and "load". Figures of
// different modes, such as the time of one call and that of a batch, do not compare at all.
#define FACT_OF_PROCESSOR "processor"
#define FACT_OF_CLOCK "clock_mhz"
#define FACT_OF_PARAMETERS "parameters"
#define FACT_OF_MODE "mode"
// The keys of a benchmark's identity, and of its name with its package; see BenchmarkNaming.
#define FACT_OF_IDENTITY "identity"
#define FACT_OF_QUALIFIED_NAME "qualified_name"
// The key of a fact of a report that was found far into a log.
#define FACT_OF_LOG_LINES "log_lines"
// The key of a fact that is equal for repeats that a harness ran back to back.
#define FACT_OF_BATCH "batch"
// The key of a fact of a report that has one CPU time for all repeats, which the first holds.
#define FACT_OF_BATCH_CPU "cpu_time"
// The keys, in the profile of a whole harness, of the benchmark that is wanted of it, and of a fact
// that is there if the harness ran no other.
#define FACT_OF_BENCHMARK "benchmark"
#define FACT_OF_ONLY_BENCHMARK "only_benchmark"
// The key of the CPU seconds that a harness's figures stand for, if they leave out other threads.
#define FACT_OF_TIMED_CPU "timed_cpu_s"
// The key of the CPU seconds of such a harness's whole process.
#define FACT_OF_PROCESS_CPU "process_cpu_s"

// A run of `profsum record` that has this fact was measured untouched. The profiles that it took
// are of other executions, and its commands' output is not an input.
#define FACT_OF_RECORD_VERSION "record_version"
#define RECORD_VERSION "2"
#define RECORDED_PROFILE_ENDING ".pprof.gz" // after the name of its metric
// The keys of a second opinion on the rise in an arm's CPU time; see Recording.
#define FACT_OF_CHANGED_CODE "changed_code_pct"
#define FACT_OF_COUNTED_WORK "counted_work_pct"
// Under `--schedule both`, the folder of a run that holds the solo run of its round.
#define SOLO_FOLDER "solo"

typedef struct {
    Str path; // relative to its run
    const InputKind *kind;
    Profile *profile;
    Sheet *sheet;
    Values values;
    Counters counters;
    Precisions precisions;
    InputFacts facts;
    Doubts doubts;
    Str problem; // why a stranger was not read
    // Only until capture/records.h has made a run of each repeat.
    VEC(Benchmark) benchmarks;
    Interner benchmark_names; // their identities while the file is read, and then their names
} Input;

typedef struct {
    RunKey key;
    Str origin;        // the directory or snapshot, for messages
    VEC(Input) inputs; // none if the run left nothing
    Doubts doubts;     // besides those of its inputs
} Run;

typedef VEC(Run) Runs;

// Whether it belongs to a run for certain. A sheet is not enough, since a log can look like one.
bool input_is_data(const Input *input);

// Whether it is an arm's capture.txt, which speaks for all the arm's runs.
static inline bool input_is_inherited(const Input *input) {
    return str_starts(input->path, "../");
}

// Among inputs of one role, the lowest is preferred. A run's own capture.txt outranks its arm's,
// and a tool's own file outranks a copy of it in a long log.
int input_standing(const Input *input);

// The fact that names a CPU metric of which only the program's own code was sampled.
#define USER_ONLY_FACT "user_only"

// Whether `profsum record` gives its own profiles such a path within a run.
bool is_recorded_profile(Str path);

// "" if the input has no such fact.
Str input_fact(const Input *input, const char *key);
// The run's own capture.txt outranks its arm's, and that outranks what tools say.
Str run_fact(const Run *run, const char *key);
// Copies the value. An empty one is no fact, and a key keeps its first value.
void facts_add(Arena *arena, InputFacts *facts, const char *key, Str value);
void input_add_fact(Arena *arena, Input *input, const char *key, Str value);

// Whether the run is of a recording whose rounds may have solo runs too.
bool has_solo_runs(const Run *run);

static inline bool is_solo_input(const Run *run, const Input *input) {
    return str_starts(input->path, SOLO_FOLDER "/") && has_solo_runs(run);
}

// NULL if the input has none of that name.
Benchmark *input_benchmark(const Input *input, Str name);
// Finds the benchmark, or adds it, while its file is read. Valid until the next is added.
Benchmark *input_add_benchmark(Arena *arena, Input *input, BenchmarkId id);
// Adds a repeat without values. Valid until the next is added.
Repeat *benchmark_add_repeat(Arena *arena, Benchmark *benchmark);

// One repeat that stands for all: each figure's mean where it is given, but the sum of the errors.
// It has the coarsest rounding of any, and a stated spread only if there is one repeat.
Repeat benchmark_mean(Arena *arena, const Benchmark *benchmark);

// NaN if there is no such counter.
double counter_count(Counters counters, Str name);
// What of a harness's figures is not among the values is a counter, and for one request already.
// This is its name.
Str harness_counter(const Quantity *quantity);
// NaN if there is no counter of that quantity.
double counted(Counters counters, const Quantity *quantity);

// The input's path as the user would type it.
Str run_path_of(Arena *arena, const Run *run, const Input *input);
