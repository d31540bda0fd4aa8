#include "summarize/compare/comparison_doubts.h"

#include "summarize/compare/elapsed.h"

// Each limit is set so that ordinary captures raise nothing.

// Clearly more failures are twice the reference's rate, this many points above it, and this many.
#define EXTRA_FAILURES_PCT 0.1
#define FEWEST_FAILURES 10
#define RESPONSE_SIZE_RATIO 1.1
// Points more of cost without names, or without callers, than the reference has.
#define EXTRA_BLIND_PCT 10.0
#define NOTICEABLE_PCT 1.0
// With this much kernel in the reference's profile and none in the arm's, their clocks differ.
#define MUCH_KERNEL_PCT 5.0
// Google Benchmark times its main thread alone, which accounts for its process within about 2%. The
// rest must not rise clearly by the first fraction of the process, nor at all by the second.
#define CLEAR_UNTIMED_RISE 0.05
#define LARGE_UNTIMED_RISE 0.5

typedef struct {
    Arena *arena;
    Doubts *doubts;
    const Arm *arm, *reference;
} Pair;

#define PAIR_DOUBT(pair, kind, ...)                                                                \
    doubt_add((pair)->arena, (pair)->doubts, kind, arm_key((pair)->arm), S(""), __VA_ARGS__)

static double mean_value(const Arm *arm, ValueId id) {
    return measured(arm->means, &VALUES[id]);
}

static void doubt_failures(const Pair *pair) {
    double errors = mean_value(pair->arm, VALUE_ERRORS);
    double now = failed_pct(errors, mean_value(pair->arm, VALUE_REQUESTS)),
           before = failed_pct(mean_value(pair->reference, VALUE_ERRORS),
                               mean_value(pair->reference, VALUE_REQUESTS));
    // Beyond MOST_FAILED_PCT the runs have raised the doubt themselves.
    if (now <= MOST_FAILED_PCT && now > 2 * before && now - before > EXTRA_FAILURES_PCT &&
        errors * (double)pair->arm->runs.len >= FEWEST_FAILURES)
        PAIR_DOUBT(pair, DOUBT_FAILED_REQUESTS,
                   "%.2g%% of requests failed, against %.2g%% in " NAME, now, before,
                   ARG(pair->reference->name))
            ->advice = S("a failure seldom costs what a success does");
}

static void doubt_response_size(const Pair *pair) {
    double now = mean_value(pair->arm, VALUE_RESPONSE_BYTES),
           before = mean_value(pair->reference, VALUE_RESPONSE_BYTES);
    if (now > before * RESPONSE_SIZE_RATIO || before > now * RESPONSE_SIZE_RATIO)
        PAIR_DOUBT(pair, DOUBT_RESPONSE_SIZE, "a response has %.*s bytes, against %.*s in " NAME,
                   ARG(format_grouped(pair->arena, now, 0)),
                   ARG(format_grouped(pair->arena, before, 0)), ARG(pair->reference->name))
            ->advice = S("did they do the same work?");
}

static void doubt_output(const Pair *pair) {
    PAIR_DOUBT(pair, DOUBT_OUTPUT, "its output differs from that of " NAME ", in every run",
               ARG(pair->reference->name))
        ->advice = S("did they do the same work? Compare " CODE("stdout.log") " in their runs");
}

// Waits for a lock that is held only briefly happen only while several threads run.
static void doubt_overlap(const Pair *pair) {
    size_t hindered = 0, solo = 0;
    for (size_t i = 0; i < pair->arm->runs.len; i++) {
        const RunSummary *run = pair->arm->runs.items[i];
        run = run->solo ? run->solo : run;
        solo += run->recording->schedule == SCHEDULE_TURNS;
        hindered += lacked_cpus(run);
    }
    if (hindered > 0 && hindered == solo)
        PAIR_DOUBT(pair, DOUBT_ASSUMPTION,
                   "its threads never had a CPU each, so lost parallelism may not have been seen")
            ->advice = S("its elapsed time is at least what is shown");
}

// By run, in parts of `whole_s`; NaN where the harness times its whole process.
static Sample untimed_cpu(Arena *arena, const Arm *arm, double whole_s) {
    double *parts = NEW_ARRAY(arena, double, arm->runs.len);
    for (size_t i = 0; i < arm->runs.len; i++) {
        const HarnessRun *harness = &arm->runs.items[i]->harness;
        parts[i] = (harness->process_cpu_s - harness->timed_cpu_s) / whole_s;
    }
    return (Sample){parts, arm->runs.len};
}

// Work that moves to another thread leaves such a harness's figure, but not its process.
static void doubt_untimed_cpu(const Pair *pair, const Comparison *comparison) {
    double whole_s = pair->reference->runs.items[0]->harness.process_cpu_s;
    if (!(whole_s > 0) || !(pair->arm->runs.items[0]->harness.process_cpu_s > 0))
        return;
    Design design = {.is_paired = comparison->is_paired, .confidence = comparison->confidence};
    Interval rise = absolute_change(pair->arena, untimed_cpu(pair->arena, pair->arm, whole_s),
                                    untimed_cpu(pair->arena, pair->reference, whole_s), design)
                        .interval;
    if (rise.value < (rise.low > 0 ? CLEAR_UNTIMED_RISE : LARGE_UNTIMED_RISE))
        return;
    Doubt *doubt = PAIR_DOUBT(pair, DOUBT_CPU_MISMATCH,
                              "its process used %.0f%% more CPU time than that of " NAME
                              " outside what the harness times, which is the main thread",
                              100 * rise.value, ARG(pair->reference->name));
    doubt->advice = S("have the benchmark call " CODE("MeasureProcessCPUTime()"));
    doubt->reference = arm_key(pair->reference);
}

static Str first_fact(const Arm *arm, RunFact fact) {
    for (size_t i = 0; i < arm->runs.len; i++)
        if (arm->runs.items[i]->facts[fact].len)
            return arm->runs.items[i]->facts[fact];
    return S("");
}

static Str cpu_source(const Arm *arm) {
    return first_fact(arm, FACT_CPU_SOURCE);
}

// Any run counts, since a history may have changed its mode halfway.
static void doubt_modes(const Pair *pair) {
    Str now = first_fact(pair->arm, FACT_MODE);
    const Arm *arms[] = {pair->reference, pair->arm};
    for (size_t side = 0; now.len && side < COUNT_OF(arms); side++)
        for (size_t i = 0; i < arms[side]->runs.len; i++) {
            Str other = arms[side]->runs.items[i]->facts[FACT_MODE];
            if (!other.len || str_equal(now, other))
                continue;
            Doubt *doubt =
                PAIR_DOUBT(pair, DOUBT_MODES, "its mode is " NAME ", and that of " NAME " is " NAME,
                           ARG(now), ARG(arms[side]->name), ARG(other));
            doubt->advice = S("they measure different things");
            doubt->reference = arm_key(pair->reference);
            return;
        }
}

static void doubt_cpu_sources(const Pair *pair) {
    Str now = cpu_source(pair->arm), before = cpu_source(pair->reference);
    if (now.len && before.len && !facts_agree(FACT_CPU_SOURCE, now, before)) {
        Doubt *doubt = PAIR_DOUBT(pair, DOUBT_CPU_SOURCES,
                                  "its CPU time is from " NAME ", and that of " NAME " from " NAME,
                                  ARG(now), ARG(pair->reference->name), ARG(before));
        doubt->advice = S("they count different things");
        doubt->reference = arm_key(pair->reference);
    }
}

// The kernel's mean share of an arm's profiles; NaN unless its CPU time is from their clock.
static double sampled_kernel_pct(const Arm *arm) {
    if (!arm->split || !str_equal(cpu_source(arm), arm->split->format))
        return NAN;
    double share_pct = 0;
    EACH (const ArmPortion, portion, arm->portions)
        share_pct += portion->name.kind == FRAME_KERNEL ? portion->self.share_pct : 0;
    return share_pct;
}

// Without the privilege to sample the kernel, perf falls back to user code alone.
static void doubt_kernel_time(const Pair *pair) {
    double before = sampled_kernel_pct(pair->reference);
    if (sampled_kernel_pct(pair->arm) == 0 && before >= MUCH_KERNEL_PCT)
        PAIR_DOUBT(pair, DOUBT_CPU_SOURCES,
                   "its CPU time is from profiles without the kernel, which has %.0f%% in " NAME,
                   before, ARG(pair->reference->name))
            ->reference = arm_key(pair->reference);
}

// NaN if no run has a share for the gate.
static double mean_share_pct(Arena *arena, const Arm *arm, size_t gate) {
    double *shares = NEW_ARRAY(arena, double, arm->runs.len);
    for (size_t i = 0; i < arm->runs.len; i++)
        shares[i] = arm->runs.items[i]->readings[gate].share_pct.low;
    return sample_mean(sample_present(arena, (Sample){shares, arm->runs.len}));
}

// Whether the part of a profile that cannot be attributed grew by much, or by enough to explain
// most of a gate's subject having gone.
static bool hides_subject(double blind_rise_pct, double subject_pct, double subject_before_pct) {
    double fall_pct = subject_before_pct - subject_pct;
    return blind_rise_pct >= EXTRA_BLIND_PCT ||
           (blind_rise_pct >= NOTICEABLE_PCT && fall_pct > subject_before_pct / 2 &&
            blind_rise_pct > fall_pct / 2);
}

static double mean_callerless_pct(const Arm *arm) {
    double sum = 0;
    for (size_t i = 0; i < arm->profiled.len; i++)
        sum += arm->profiled.items[i]->split->unwinding.callerless_pct;
    return sum / (double)arm->profiled.len;
}

static void doubt_attribution(const Pair *pair, const Rules *rules) {
    Arena *arena = pair->arena;
    double unresolved = measured(pair->arm->means, &UNRESOLVED),
           unresolved_before = measured(pair->reference->means, &UNRESOLVED),
           callerless = mean_callerless_pct(pair->arm),
           callerless_before = mean_callerless_pct(pair->reference);
    for (size_t i = 0; i < rules->gates.len; i++) {
        const Gate *gate = &rules->gates.items[i];
        unsigned topics = gate_profile_topics(rules, gate);
        double share = mean_share_pct(arena, pair->arm, i),
               before = mean_share_pct(arena, pair->reference, i);
        if (topics & TOPIC_SYMBOLS &&
            hides_subject(unresolved - unresolved_before, share, before)) {
            Doubt *doubt = PAIR_DOUBT(pair, DOUBT_NO_SYMBOLS,
                                      "%.0f%% of the cost has no symbol, against %.0f%% in " NAME,
                                      unresolved, unresolved_before, ARG(pair->reference->name));
            doubt->advice = S("was it stripped?");
            doubt_touches(arena, doubt, gate->subject_text);
        }
        if (topics & TOPIC_STACKS && hides_subject(callerless - callerless_before, share, before)) {
            Doubt *doubt = PAIR_DOUBT(pair, DOUBT_BROKEN_STACKS,
                                      "%.0f%% of the cost has no caller, against %.0f%% in " NAME,
                                      callerless, callerless_before, ARG(pair->reference->name));
            doubt->advice = S("was it built without frame pointers?");
            doubt_touches(arena, doubt, gate->subject_text);
        }
    }
}

// Without a gate on stacks, broken ones matter only where there is a rise to explain.
static void doubt_stacks_of_rise(const Pair *pair, const Finding *finding) {
    if (finding->kind == FINDING_NOTHING || finding->kind == FINDING_SHIFT)
        return;
    for (size_t i = 0; i < pair->arm->runs.len; i++) {
        const RunSummary *run = pair->arm->runs.items[i];
        const Breakdown *own = find_breakdown(run, finding->cost);
        if (own && own->unwinding.is_broken)
            doubt_broken_stacks(pair->arena, pair->doubts, run->key, own->path);
    }
}

// A history's runs count only through the means of their commits.
static bool counts_repeats_as_runs(const Arm *arm) {
    for (size_t i = 0; i < arm->runs.len && !arm->past.commits.len; i++)
        if (arm->runs.items[i]->harness.batch.len)
            return true;
    return false;
}

static void doubt_batches(const Pair *pair) {
    if (counts_repeats_as_runs(pair->arm) || counts_repeats_as_runs(pair->reference))
        doubt_add(pair->arena, pair->doubts, DOUBT_ASSUMPTION, (RunKey){0}, S(""),
                  "The harness ran an arm's repeats back to back, so the machine's drift can pass "
                  "for a change, and intervals are too narrow")
            ->advice = S(CODE("profsum record") " alternates the arms");
}

void doubt_comparison(Arena *arena, Doubts *doubts, const Settings *settings,
                      const Comparison *comparison) {
    const Arm *arm = comparison->arm, *reference = comparison->reference;
    Pair pair = {.arena = arena, .doubts = doubts, .arm = arm, .reference = reference};
    doubt_failures(&pair);
    doubt_batches(&pair);
    doubt_response_size(&pair);
    doubt_overlap(&pair);
    if (comparison->has_other_output)
        doubt_output(&pair);
    doubt_untimed_cpu(&pair, comparison);
    doubt_cpu_sources(&pair);
    doubt_modes(&pair);
    doubt_kernel_time(&pair);
    EACH (const Finding, finding, comparison->findings)
        doubt_stacks_of_rise(&pair, finding);
    if (settings->is_paired && !comparison->is_paired)
        PAIR_DOUBT(&pair, DOUBT_NOT_COMPARED,
                   "its runs and those of " NAME
                   " do not have the same names, so they are not paired",
                   ARG(reference->name));
    if (!arm->split || !reference->split)
        return;
    if (!comparison->has_rows) {
        PAIR_DOUBT(&pair, DOUBT_NOT_COMPARED,
                   "its profiles and those of " NAME
                   " measure different things, so they are not compared",
                   ARG(reference->name));
        return;
    }
    doubt_attribution(&pair, settings->rules);
    if (arm->split->has_stacks != reference->split->has_stacks && settings->rules->stack_tests.len)
        PAIR_DOUBT(&pair, DOUBT_ASSUMPTION,
                   "either it or " NAME
                   " has no stacks, so rules may sort the same work differently",
                   ARG(reference->name));
}
