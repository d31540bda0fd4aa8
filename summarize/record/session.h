// What a recording works with from its start to its end.
#pragma once

#include "classify/rules.h"
#include "summarize/model/cost.h"
#include "summarize/record/code_times.h"
#include "summarize/record/contents.h"
#include "summarize/record/listener.h"
#include "summarize/record/machine.h"
#include "summarize/record/plan.h"
#include "summarize/record/supervisor.h"
#include "summarize/record/tree_store.h"

// An arm once it is checked out. All are C strings too.
typedef struct {
    Str name;
    Str directory;   // where its commands run
    Str commit;      // empty if not known
    Str time;        // of the commit if git knows it, else of the recording
    FileWatch watch; // on the commands that run in its tree now
} Checkout;

typedef VEC(Checkout) Checkouts;

typedef struct {
    Str name, top;
    Contents contents;
    Accesses build, run; // outside the tree
    Ids digests;         // of the files that its build wrote there, as it left them
} ArmTree;

// What --against works with. Relative paths start at the working tree's top.
typedef struct {
    Str git_dir, index; // the user's; the index only if a hook names it
    Str prefix;         // the plan's directory
    Strs shared;
    Interner changed; // the paths in which the arms differ
    TreeStore store;
    ArmTree arms[2];
} Trees;

typedef struct {
    double cpu_s, runs; // the sum over its measured runs, and their number
    CodeTimes code;
} ArmWorkload;

// What a benchmark's runs have shown, from which its explaining runs are planned.
typedef struct {
    double cpu_s, faults, switches, rss_peak_bytes; // the most of any measured run
    bool has_script_runtime;
    ArmWorkload *arms;
} Workload;

typedef enum {
    PURPOSE_MEASURE,
    PURPOSE_PROFILE,
    PURPOSE_COUNT_WORK, // under Cachegrind
} Purpose;

// What the runs are for that take place now.
typedef struct {
    Purpose purpose;
    Resource resource; // that is profiled
    Strs wrapper;      // the words that go before the shell, to count work
    bool is_solo;      // the arms run one after another, on all CPUs
} Errand;

typedef struct {
    Arena arena;
    const Plan *plan;
    const Rules *rules;
    const RecordListener *listener;
    Checkouts arms;                 // in the plan's order
    const BenchmarkPlan *benchmark; // that is running, or ran last
    Workload *workloads;            // by benchmark
    Machine machine;
    Supervisor supervisor;
    Error *error;
    Trees trees;
    Str top;      // of the git working tree, with --against
    Str scratch;  // an absolute directory for files that are never kept
    Str staging;  // and one within --out, for runs until their round is whole
    Str id;       // of the recording
    Str settings; // the words that every run's capture.txt has
    bool has_profiler;
    bool has_warned_of_lost_children;
    bool samples_all_cpus; // since a command has left those that it was given
    // Explaining runs then get no flags or variables for their runtimes, only the sampling.
    bool skips_runtime_settings;
    Errand errand;
    bool is_rehearsing; // the round is watched, and so is not saved
    size_t layouts;     // that were drawn
    size_t rounds;      // that are saved
    size_t round;       // that is running, from 1
    Str log_tail;       // of the command that failed
    Str failed_arm;
} Session;

// Of the benchmark that is running.
static inline Workload *session_workload(const Session *session) {
    return &session->workloads[session->benchmark - session->plan->benchmarks.items];
}

// The arguments that have sh run a command.
const char *const *shell_command(Arena *arena, const char *command);

// Tells the listener whole lines.
void session_remark(const Session *session, Str lines);

// Runs a job to its end, and keeps its log only if it fails. `what` is the subject of that message.
bool session_run(Session *session, JobSpec spec, Str what);

// Records a failure of an arm in the current round, and the end of the job's log. `job` may be
// NULL.
void session_fail(Session *session, Str arm, const Job *job, const char *format, ...)
    PRINTF_LIKE(4);
#define ARM_FAIL(...) (session_fail(__VA_ARGS__), false)
