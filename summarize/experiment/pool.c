#include "summarize/experiment/pool.h"

#include "base/parallel.h"
#include "summarize/compare/arm_doubts.h"
#include "summarize/compare/comparison_doubts.h"
#include "summarize/judge/trust.h"
#include "summarize/measure/measure.h"
#include "summarize/measure/profile_choice.h"

typedef struct {
    Arena *arena; // of the result
    Arena scratch;
    Settings settings;
    Doubts doubts;
} Pool;

static bool refuse_arm(Str name, Error *error) {
    return FAIL_AT(error, name, 0,
                   "no run here has a profile; `profsum inspect` says what it holds");
}

// Elapsed time is left per run, since threads that wait all at once add up to more than it.
static bool has_cost_per_request(const Arm *arm) {
    return arm->cost_of && arm->cost_of->per == PER_REQUEST && arm->cost > 0 &&
           arm->split->resource != RESOURCE_ELAPSED_TIME;
}

// The runs that the report splits. A run that counted nothing joins a mean per run, but a sampler
// that caught nothing has failed.
static bool is_eligible(const Arm *arm, const RunSummary *run, bool is_per_request) {
    const Breakdown *split = run->split;
    if (!run->kept || !arm->split)
        return run->kept != NULL;
    if (split)
        return breakdowns_are_alike(split, arm->split);
    return !is_per_request && metric_has_own_total(run->kept->metric) &&
           str_equal(run->kept->metric->name, arm->split->metric);
}

static bool can_be_added(const KeptProfile *a, const KeptProfile *b, bool is_per_request) {
    return a->profile->has_stacks == b->profile->has_stacks &&
           a->profile->has_inclusive_rows == b->profile->has_inclusive_rows &&
           (is_per_request || str_equal(a->metric->name, b->metric->name) ||
            a->metric->traits & b->metric->traits & METRIC_CPU_CLOCK);
}

// Those that can be added to the first profile with stacks or, without one, to the first.
static RunSummaries choose_runs(Pool *pool, const Arm *arm, bool is_per_request) {
    RunSummaries eligible = {0}, chosen = {0};
    const KeptProfile *lead = NULL;
    for (size_t i = 0; i < arm->runs.len; i++) {
        const RunSummary *run = arm->runs.items[i];
        if (!is_eligible(arm, run, is_per_request))
            continue;
        PUSH(&pool->scratch, &eligible, run);
        if (!lead || (run->kept->profile->has_stacks && !lead->profile->has_stacks))
            lead = run->kept;
    }
    for (size_t i = 0; i < eligible.len; i++) {
        const RunSummary *run = eligible.items[i];
        if (can_be_added(lead, run->kept, is_per_request))
            PUSH(&pool->scratch, &chosen, run);
        else
            doubt_add(&pool->scratch, &pool->doubts, DOUBT_INCOMPLETE, run->key, run->kept->file,
                      "left out, as it cannot be added to the other runs' profiles");
    }
    return chosen;
}

// What a run's costs are multiplied by, so that their sum over the runs is the arm's mean.
typedef struct {
    double per_run;
    double per_request; // NaN if the pool is per run
} Weight;

// Leaves one metric: the CPU nanoseconds of a request, in the shares of the run's own metric.
// Sampling says nothing of how many calls a request makes.
static void weigh_as_cpu_time(Profile *profile, Metric *metric, Weight weight) {
    metric_scale(metric, unit_convert(weight.per_request, CPU_COST.unit, UNIT_NANOSECONDS));
    metric->name = S("cpu");
    metric->meaning = metric->alias = S("");
    metric->unit = UNIT_NANOSECONDS;
    metric->traits = METRIC_ON_CPU | METRIC_CPU_CLOCK | METRIC_PER_REQUEST;
    metric->events.len = 0;
    column_scale(profile->edge_calls, NAN);
    profile->metrics.items[0] = metric;
    profile->metrics.len = 1;
}

static bool is_in_all(RunSummaries runs, const Metric *metric) {
    for (size_t i = 0; i < runs.len; i++) {
        const Metric *other = profile_find_metric(runs.items[i]->kept->profile, metric->name);
        if (!other || other->unit != metric->unit)
            return false;
    }
    return true;
}

// Keeps the other metrics too, for a heap's columns, unless a run lacks one and would dilute it.
static void weigh_metrics(RunSummaries runs, const RunSummary *run, Weight weight) {
    Profile *profile = run->kept->profile;
    bool is_per_request = !isnan(weight.per_request);
    Str name =
        runs.items[0]->kept->metric->name; // CPU clocks have several, and are pooled under one
    size_t kept = 0;
    for (size_t i = 0; i < profile->metrics.len; i++) {
        Metric *metric = profile->metrics.items[i];
        if (metric == run->kept->metric)
            metric->name = name;
        else if (str_equal(metric->name, name) || !is_in_all(runs, metric))
            continue;
        metric->traits &= ~(unsigned)METRIC_DEFAULT;
        if (is_per_request && !(metric->traits & (METRIC_LEVEL | METRIC_MAXIMUM))) {
            metric_scale(metric, weight.per_request);
            metric->traits |= METRIC_PER_REQUEST;
        } else {
            metric_scale(metric, weight.per_run);
            if (runs.len > 1 && !(metric->traits & METRIC_MAXIMUM))
                metric->traits |= METRIC_PER_RUN;
        }
        profile->metrics.items[kept++] = metric;
    }
    profile->metrics.len = kept;
    column_scale(profile->edge_calls, is_per_request ? weight.per_request : weight.per_run);
}

// A program's one request is its run.
static void mark_as_per_run(Profile *profile) {
    for (size_t i = 0; i < profile->metrics.len; i++)
        if (profile->metrics.items[i]->traits & METRIC_PER_REQUEST)
            profile->metrics.items[i]->traits |= METRIC_PER_RUN;
}

// A run weighs as in the report: by its own cost, adjusted for the runs that are not pooled.
static PooledArm merge_runs(Arena *arena, const Arm *arm, RunSummaries runs, bool is_per_request) {
    const KeptProfile *first = runs.items[0]->kept;
    Profile *merged = profile_new(arena, first->profile->has_stacks);
    PooledArm pooled = {.input = {.path = str_copy(arena, arm->name),
                                  .kind = first->kind,
                                  .profile = merged,
                                  .values = values_missing()}};
    bool is_cpu_time = is_per_request && arm->cost_of == &CPU_COST;
    if (is_cpu_time)
        pooled.split_by = str_copy(arena, first->metric->name);
    double pooled_cost = 0;
    for (size_t i = 0; is_per_request && i < runs.len; i++)
        pooled_cost += measured(runs.items[i]->measurements, arm->cost_of);
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        Weight weight = {.per_run = 1 / (double)runs.len, .per_request = NAN};
        if (is_per_request)
            weight.per_request = measured(run->measurements, arm->cost_of) / run->split->whole *
                                 (arm->cost / pooled_cost);
        if (is_cpu_time)
            weigh_as_cpu_time(run->kept->profile, run->kept->metric, weight);
        else
            weigh_metrics(runs, run, weight);
        if (arm->is_program)
            mark_as_per_run(run->kept->profile);
        profile_merge(merged, run->kept->profile);
        PUSH(arena, &pooled.rounds, str_copy(arena, run->key.round));
        if (!strs_contain(pooled.files, run->kept->file))
            PUSH(arena, &pooled.files, str_copy(arena, run->kept->file));
    }
    profile_metric(merged, first->metric->name, first->metric->unit, first->metric->traits)
        ->traits |= METRIC_DEFAULT;
    return pooled;
}

// Costs per request compare only if both arms have the same one.
static bool settle_per_request(Pool *pool, const PoolRequest *request, Arms arms) {
    bool is_per_request = !request->is_per_run;
    EACH (const Arm, arm, arms)
        is_per_request &=
            has_cost_per_request(arm) && quantities_equal(arm->cost_of, arms.items[0].cost_of);
    if (is_per_request)
        return true;
    EACH (const Arm, arm, arms)
        if (has_cost_per_request(arm))
            doubt_add(&pool->scratch, &pool->doubts, DOUBT_ASSUMPTION, arm_key(arm), S(""),
                      "the other side lacks its cost per request, so costs are per run, and "
                      "compare only if all runs did the same work");
    return false;
}

static Doubts copy_gravest_first(Arena *arena, Doubts doubts) {
    Doubts copies = {0};
    EACH (const Doubt, doubt, doubts)
        doubt_copy(arena, &copies, doubt, run_key_copy(arena, doubt->key), doubt->file);
    sort_doubts(copies, NULL);
    return copies;
}

static bool pool_runs(Pool *pool, const PoolRequest *request, RunSummaries runs, PooledArm *pooled,
                      Error *error) {
    Arena *scratch = &pool->scratch;
    Arms arms = line_up_arms(scratch, &pool->settings, runs, (RunSummaries){0});
    for (size_t i = 0; i < request->count; i++) {
        Str name = request->arms[i]->runs.items[0].place.key.arm;
        if (!find_arm(arms, name, false))
            return refuse_arm(name, error);
    }
    doubt_arms(scratch, &pool->doubts, &pool->settings, arms, (RunSummaries){0}, runs);
    if (arms.len > 1)
        doubt_comparison(scratch, &pool->doubts, &pool->settings,
                         compare_arms(scratch, &pool->settings, &arms.items[1], &arms.items[0]));
    bool is_per_request = settle_per_request(pool, request, arms);
    for (size_t i = 0; i < arms.len; i++) {
        RunSummaries chosen = choose_runs(pool, &arms.items[i], is_per_request);
        if (!chosen.len)
            return refuse_arm(arms.items[i].name, error);
        pooled[i] = merge_runs(pool->arena, &arms.items[i], chosen, is_per_request);
    }
    Doubts doubts = copy_gravest_first(pool->arena, pool->doubts);
    for (size_t i = 0; i < arms.len; i++)
        pooled[i].doubts = doubts;
    return true;
}

bool pool_arms(Arena *arena, const PoolRequest *request, PooledArm *pooled, Strs *paths_read,
               Error *error) {
    Pool pool = {.arena = arena,
                 .settings = {.rules = request->rules,
                              .metric = request->metric,
                              .cpus = NAN,
                              .host_cpus = (double)processor_count(),
                              .gate_pct = NAN,
                              .confidence = 0.95,
                              .keeps_profiles = true}};
    Measurer measurer = {&pool.scratch, &pool.settings};
    RunSummaries runs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < request->count; i++) {
        RunSummaries own = {0};
        ok = measure_captures(&measurer, &pool.scratch, request->arms[i], &own, error);
        for (size_t k = 0; ok && k < own.len; k++) {
            ok = check_refusals(own.items[k]->doubts, own.items[k]->origin, error);
            PUSH(&pool.scratch, &runs, own.items[k]);
            EACH (const Str, path, own.items[k]->paths_read)
                PUSH(arena, paths_read, str_copy(arena, *path));
        }
    }
    ok = ok && pool_runs(&pool, request, runs, pooled, error);
    measurer_free(&measurer);
    arena_free(&pool.scratch);
    return ok;
}
