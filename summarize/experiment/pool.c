#include "summarize/experiment/pool.h"

#include "base/parallel.h"
#include "summarize/compare/arm_doubts.h"
#include "summarize/compare/comparison_doubts.h"
#include "summarize/judge/trust.h"
#include "summarize/measure/measure.h"
#include "summarize/measure/profile_choice.h"

// What is kept of a run. All of it lives in the summary's arena.
typedef struct {
    RunSummary summary; // first, so that an arm's pointer to it also points to the member
    Profile *profile;   // NULL if the run has none
    const Metric *metric;
    const InputKind *kind;
    Str file;
} Member;

typedef VEC(const Member *) Members;

typedef struct {
    Arena *arena; // of the result
    Arena scratch;
    Settings settings;
    VEC(Matcher) matchers; // by worker
    VEC(Member *) members;
    size_t first_member; // of the arm that is being read
    Doubts doubts;
} Pool;

// profile_merge shares these texts with a part, which here does not last as long.
static void own_metric_texts(Profile *profile) {
    for (size_t i = 0; i < profile->metrics.len; i++) {
        Metric *metric = profile->metrics.items[i];
        metric->meaning = str_copy(profile->arena, metric->meaning);
        metric->alias = str_copy(profile->arena, metric->alias);
    }
}

static void keep_profile(Member *member, const Run *run, Str metric) {
    Arena scratch = {0}, *arena = &member->summary.arena;
    Candidates candidates = rank_profiles(&scratch, run);
    const Candidate *chosen = candidate_with(candidates, metric);
    if (chosen) {
        member->profile = profile_new(arena, chosen->profile->has_stacks);
        profile_merge(member->profile, chosen->profile);
        own_metric_texts(member->profile);
        member->metric =
            profile_find_metric(member->profile, metric.len ? metric : chosen->metric->name);
        member->kind = chosen->input->kind;
        member->file = str_copy(arena, chosen->input->path);
        const Candidate *companion = inclusive_companion(candidates, chosen, member->metric->name);
        if (companion != chosen)
            RUN_DOUBT(&member->summary, DOUBT_READING, member->file, "it has only self cost")
                ->advice = format(&member->summary.arena, "for inclusive cost, name the file " NAME,
                                  ARG(companion->input->path));
    }
    arena_free(&scratch);
}

static bool refuse_arm(Str name, Error *error) {
    return FAIL_AT(error, name, 0,
                   "no run here has a profile; `profsum inspect` says what it holds");
}

static bool read_member(void *context, const Run *run, size_t index, size_t worker, Error *error) {
    const Pool *pool = context;
    Member *member = pool->members.items[pool->first_member + index];
    Matcher *matcher = &pool->matchers.items[worker];
    matcher->searcher.error = error;
    if (pool->members.len - pool->first_member == 1 && !run_has_data(run))
        return refuse_arm(run->key.arm, error);
    if (!measure_run(&pool->settings, matcher, run, &member->summary, error))
        return false;
    keep_profile(member, run, pool->settings.metric);
    return check_refusals(member->summary.doubts, member->summary.origin, error);
}

static bool read_arm(Pool *pool, const Captures *captures, Error *error) {
    size_t jobs = min_size(processor_count(), captures->runs.len);
    while (pool->matchers.len < jobs)
        PUSH(&pool->scratch, &pool->matchers, matcher_new(pool->settings.rules, error));
    pool->first_member = pool->members.len;
    for (size_t i = 0; i < captures->runs.len; i++)
        PUSH(&pool->scratch, &pool->members, NEW(&pool->scratch, Member));
    return captures_visit(captures, jobs, read_member, pool, error);
}

static const Member *member_of(const RunSummary *run) {
    return (const Member *)run;
}

// Elapsed time is left per run, since threads that wait all at once add up to more than it.
static bool has_cost_per_request(const Arm *arm) {
    return arm->cost_of && arm->cost_of->per == PER_REQUEST && arm->cost > 0 &&
           arm->split->resource != RESOURCE_ELAPSED_TIME;
}

// The runs that the report splits. A run that counted nothing joins a mean per run, but a sampler
// that caught nothing has failed.
static bool is_eligible(const Arm *arm, const Member *member, bool is_per_request) {
    const Breakdown *split = member->summary.split;
    if (!member->profile || !arm->split)
        return member->profile != NULL;
    if (split)
        return breakdowns_are_alike(split, arm->split);
    return !is_per_request && metric_has_own_total(member->metric) &&
           str_equal(member->metric->name, arm->split->metric);
}

static bool can_be_added(const Member *a, const Member *b, bool is_per_request) {
    return a->profile->has_stacks == b->profile->has_stacks &&
           a->profile->has_inclusive_rows == b->profile->has_inclusive_rows &&
           (is_per_request || str_equal(a->metric->name, b->metric->name) ||
            a->metric->traits & b->metric->traits & METRIC_CPU_CLOCK);
}

// Those that can be added to the first profile with stacks or, without one, to the first.
static Members choose_members(Pool *pool, const Arm *arm, bool is_per_request) {
    Members eligible = {0}, chosen = {0};
    const Member *lead = NULL;
    for (size_t i = 0; i < arm->runs.len; i++) {
        const Member *member = member_of(arm->runs.items[i]);
        if (!is_eligible(arm, member, is_per_request))
            continue;
        PUSH(&pool->scratch, &eligible, member);
        if (!lead || (member->profile->has_stacks && !lead->profile->has_stacks))
            lead = member;
    }
    for (size_t i = 0; i < eligible.len; i++) {
        const Member *member = eligible.items[i];
        if (can_be_added(lead, member, is_per_request))
            PUSH(&pool->scratch, &chosen, member);
        else
            doubt_add(&pool->scratch, &pool->doubts, DOUBT_INCOMPLETE, member->summary.key,
                      member->file, "left out, as it cannot be added to the other runs' profiles");
    }
    return chosen;
}

static void scale_column(Doubles column, double factor) {
    EACH (double, value, column)
        *value *= factor;
}

static void scale_metric(Metric *metric, double factor) {
    if (metric->traits & METRIC_MAXIMUM)
        return;
    metric->unlisted *= factor;
    scale_column(metric->self, factor);
    scale_column(metric->inclusive, factor);
    scale_column(metric->events, factor);
    scale_column(metric->edges, factor);
    scale_column(metric->lines, factor);
}

// What a run's costs are multiplied by, so that their sum over the runs is the arm's mean.
typedef struct {
    double per_run;
    double per_request; // NaN if the pool is per run
} Weight;

// Leaves one metric: the CPU nanoseconds of a request, in the shares of the run's own metric.
// Sampling says nothing of how many calls a request makes.
static void weigh_as_cpu_time(Profile *profile, Metric *metric, Weight weight) {
    scale_metric(metric, unit_convert(weight.per_request, CPU_COST.unit, UNIT_NANOSECONDS));
    metric->name = S("cpu");
    metric->meaning = metric->alias = S("");
    metric->unit = UNIT_NANOSECONDS;
    metric->traits = METRIC_ON_CPU | METRIC_CPU_CLOCK | METRIC_PER_REQUEST;
    metric->events.len = 0;
    scale_column(profile->edge_calls, NAN);
    profile->metrics.items[0] = metric;
    profile->metrics.len = 1;
}

static bool is_in_all(Members members, const Metric *metric) {
    for (size_t i = 0; i < members.len; i++) {
        const Metric *other = profile_find_metric(members.items[i]->profile, metric->name);
        if (!other || other->unit != metric->unit)
            return false;
    }
    return true;
}

// Keeps the other metrics too, for a heap's columns, unless a run lacks one and would dilute it.
static void weigh_metrics(Members members, const Member *member, Weight weight) {
    Profile *profile = member->profile;
    bool is_per_request = !isnan(weight.per_request);
    Str name = members.items[0]->metric->name; // CPU clocks have several, and are pooled under one
    size_t kept = 0;
    for (size_t i = 0; i < profile->metrics.len; i++) {
        Metric *metric = profile->metrics.items[i];
        if (metric == member->metric)
            metric->name = name;
        else if (str_equal(metric->name, name) || !is_in_all(members, metric))
            continue;
        metric->traits &= ~(unsigned)METRIC_DEFAULT;
        if (is_per_request && !(metric->traits & (METRIC_LEVEL | METRIC_MAXIMUM))) {
            scale_metric(metric, weight.per_request);
            metric->traits |= METRIC_PER_REQUEST;
        } else {
            scale_metric(metric, weight.per_run);
            if (members.len > 1 && !(metric->traits & METRIC_MAXIMUM))
                metric->traits |= METRIC_PER_RUN;
        }
        profile->metrics.items[kept++] = metric;
    }
    profile->metrics.len = kept;
    scale_column(profile->edge_calls, is_per_request ? weight.per_request : weight.per_run);
}

static Metric *own_metric(Profile *profile, const Metric *like) {
    return profile_metric(profile, like->name, like->unit, like->traits);
}

// A run weighs as in the report: by its own cost, adjusted for the runs that are not pooled.
static PooledArm merge_members(Arena *arena, const Arm *arm, Members members, bool is_per_request) {
    const Member *first = members.items[0];
    Profile *merged = profile_new(arena, first->profile->has_stacks);
    PooledArm pooled = {.input = {.path = str_copy(arena, arm->name),
                                  .kind = first->kind,
                                  .profile = merged,
                                  .values = values_missing()}};
    bool is_cpu_time = is_per_request && arm->cost_of == &CPU_COST;
    if (is_cpu_time)
        pooled.split_by = str_copy(arena, first->metric->name);
    double pooled_cost = 0;
    for (size_t i = 0; is_per_request && i < members.len; i++)
        pooled_cost += measured(members.items[i]->summary.measurements, arm->cost_of);
    for (size_t i = 0; i < members.len; i++) {
        const Member *member = members.items[i];
        Weight weight = {.per_run = 1 / (double)members.len, .per_request = NAN};
        if (is_per_request)
            weight.per_request = measured(member->summary.measurements, arm->cost_of) /
                                 member->summary.split->whole * (arm->cost / pooled_cost);
        if (is_cpu_time)
            weigh_as_cpu_time(member->profile, own_metric(member->profile, member->metric), weight);
        else
            weigh_metrics(members, member, weight);
        profile_merge(merged, member->profile);
        PUSH(arena, &pooled.rounds, str_copy(arena, member->summary.key.round));
        if (!strs_contain(pooled.files, member->file))
            PUSH(arena, &pooled.files, str_copy(arena, member->file));
    }
    own_metric_texts(merged);
    own_metric(merged, first->metric)->traits |= METRIC_DEFAULT;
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

static bool pool_members(Pool *pool, const PoolRequest *request, PooledArm *pooled, Error *error) {
    Arena *scratch = &pool->scratch;
    RunSummaries runs = {0};
    for (size_t i = 0; i < pool->members.len; i++)
        PUSH(scratch, &runs, &pool->members.items[i]->summary);
    Arms arms = line_up_arms(scratch, &pool->settings, runs, (RunSummaries){0});
    for (size_t i = 0; i < request->count; i++) {
        Str name = request->arms[i]->runs.items[0].place.key.arm;
        if (!find_arm(arms, name))
            return refuse_arm(name, error);
    }
    doubt_arms(scratch, &pool->doubts, &pool->settings, arms, (RunSummaries){0}, runs);
    if (arms.len > 1)
        doubt_comparison(scratch, &pool->doubts, &pool->settings,
                         compare_arms(scratch, &pool->settings, &arms.items[1], &arms.items[0]));
    bool is_per_request = settle_per_request(pool, request, arms);
    for (size_t i = 0; i < arms.len; i++) {
        Members members = choose_members(pool, &arms.items[i], is_per_request);
        if (!members.len)
            return refuse_arm(arms.items[i].name, error);
        pooled[i] = merge_members(pool->arena, &arms.items[i], members, is_per_request);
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
                              .confidence = 0.95}};
    bool ok = true;
    for (size_t i = 0; ok && i < request->count; i++)
        ok = read_arm(&pool, request->arms[i], error);
    ok = ok && pool_members(&pool, request, pooled, error);
    for (size_t i = 0; i < pool.members.len; i++) {
        RunSummary *summary = &pool.members.items[i]->summary;
        EACH (const Str, path, summary->paths_read)
            PUSH(arena, paths_read, str_copy(arena, *path));
        arena_free(&summary->arena);
    }
    EACH (Matcher, matcher, pool.matchers)
        matcher_free(matcher);
    arena_free(&pool.scratch);
    return ok;
}
