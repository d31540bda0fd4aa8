#include "summarize/compare/arm_doubts.h"

// An outlier by Grubbs's test is worth a note only if it is also far off.
#define NOTEWORTHY_DEVIATION 0.05

static void doubt_empty_runs(Arena *arena, Doubts *doubts, Arms arms, RunSummaries runs) {
    for (size_t i = 0; i < runs.len; i++) {
        RunKey key = runs.items[i]->key;
        if (runs.items[i]->has_data)
            continue;
        if (is_auxiliary_name(key.round.len ? key.round : key.arm))
            PUSH(arena, doubts,
                 (Doubt){DOUBT_PASSED_OVER, key,
                         .text = S("passed over, as nothing in it is a profile or a measurement")});
        else if (find_arm(arms, key.arm, key.is_saved))
            PUSH(arena, doubts,
                 (Doubt){DOUBT_EMPTY_RUN, key, .text = S("the run left no profile or measurement"),
                         .advice = S("did it crash?")});
        else
            doubt_add(arena, doubts, DOUBT_MISSING_ARM, without_round(key), S(""),
                      "the arm left no profile or measurement")
                ->advice = S("did it crash?");
    }
}

// Where arms are compared with their saved namesakes, each saved arm should have one.
static void doubt_vanished_arms(Arena *arena, Doubts *doubts, const Settings *settings, Arms arms) {
    bool goes_by_name = false;
    EACH (const Arm, saved, arms)
        goes_by_name |= saved->is_saved_baseline && find_arm(arms, arm_key(saved).arm, false);
    const Arm *common = find_baseline(arms, settings, true);
    EACH (const Arm, saved, arms)
        if (goes_by_name && saved->is_saved_baseline && saved != common &&
            !find_arm(arms, arm_key(saved).arm, false))
            doubt_add(arena, doubts, DOUBT_MISSING_ARM,
                      (RunKey){.scenario = arm_key(saved).scenario, .arm = arm_key(saved).arm},
                      S(""),
                      "the saved baseline has this arm, but the captures have no data for it");
}

static void adopt_run_doubts(Arena *arena, Doubts *doubts, const Arm *arm, bool any_has_cost) {
    for (size_t i = 0, profiled = 0; i < arm->runs.len; i++) {
        const RunSummary *run = arm->runs.items[i];
        PUSH_ALL(arena, doubts, run->doubts);
        if (run->cost_problem.len && !run->harness.exists &&
            (any_has_cost || !run->split || run->split->traits & METRIC_ON_CPU))
            PUSH(arena, doubts,
                 (Doubt){.kind = DOUBT_READING,
                         .key = run->key,
                         .text = format(arena, "no %.*s: %.*s",
                                        ARG(quantity_phrase(arena, &CPU_COST, arm->is_program)),
                                        ARG(run->cost_problem))});
        if (profiled < arm->profiled.len && arm->profiled.items[profiled] == run)
            profiled++;
        else if (arm->split && !needs_no_profile(arm, run))
            PUSH(arena, doubts,
                 (Doubt){DOUBT_INCOMPLETE, run->key,
                         .text = S(
                             "no profile like the other runs', so the split leaves this run out")});
    }
}

// A run that is left out keeps its doubts: whatever went wrong in it may be the arm's fault.
static void doubt_unpaired_runs(Arena *arena, Doubts *doubts, const Arm *arm) {
    for (size_t i = 0; i < arm->unpaired.len; i++) {
        const RunSummary *run = arm->unpaired.items[i];
        PUSH_ALL(arena, doubts, run->doubts);
        PUSH(arena, doubts,
             (Doubt){DOUBT_NOT_COMPARED, run->key,
                     .text = S("left out, as another arm of its recording lacks this round")});
    }
}

static void doubt_outlier(Arena *arena, Doubts *doubts, const Arm *arm) {
    const Quantity *cost = cpu_cost_in(arm->means);
    Sample costs = arm_sample(arena, arm, cost);
    if (sample_present(arena, costs).count < costs.count)
        return;
    size_t outlier = find_outlier(costs);
    if (outlier == costs.count)
        return;
    double others = (sample_mean(costs) * (double)costs.count - costs.values[outlier]) /
                    (double)(costs.count - 1);
    double deviation = costs.values[outlier] / others - 1;
    if (fabs(deviation) > NOTEWORTHY_DEVIATION)
        doubt_add(arena, doubts, DOUBT_OUTLIER, arm->runs.items[outlier]->key, S(""),
                  "an outlier, whose %.*s is %+.0f%% from the mean of its arm's other runs",
                  ARG(quantity_phrase(arena, cost, arm->is_program)), 100 * deviation)
            ->advice = S("it still counts");
}

// "`a/1` had `x`, and `a/2` had `y`" for the first two runs that differ in a fact; else "".
static Str first_difference(Arena *arena, const Arm *arms, size_t count, RunFact fact) {
    const RunSummary *first = NULL;
    for (const Arm *arm = arms; arm < arms + count; arm++)
        for (size_t i = 0; i < arm->runs.len; i++) {
            const RunSummary *run = arm->runs.items[i];
            if (!run->facts[fact].len)
                continue;
            if (first && !facts_agree(fact, first->facts[fact], run->facts[fact]))
                return format(arena, NAME " had " NAME ", and " NAME " had " NAME,
                              ARG(run_key_label(arena, first->key)), ARG(first->facts[fact]),
                              ARG(run_key_label(arena, run->key)), ARG(run->facts[fact]));
            first = run;
        }
    return S("");
}

static void doubt_mixed_runs(Arena *arena, Doubts *doubts, const Arm *arm) {
    Str commits = first_difference(arena, arm, 1, FACT_COMMIT),
        sources = first_difference(arena, arm, 1, FACT_CPU_SOURCE);
    if (commits.len && !arm->past.commits.len)
        doubt_add(arena, doubts, DOUBT_MIXED_COMMITS, arm_key(arm), S(""),
                  "its runs are of different commits")
            ->advice = commits;
    if (sources.len)
        doubt_add(arena, doubts, DOUBT_CPU_SOURCES, arm_key(arm), S(""),
                  "its runs take CPU time from different sources")
            ->advice = sources;
}

static void doubt_setup(Arena *arena, Doubts *doubts, Arms arms) {
    static const struct {
        RunFact fact;
        const char *words;
    } setups[] = {{FACT_HOST, "hosts"},        {FACT_PROCESSOR, "processors"},
                  {FACT_CLOCK, "clock rates"}, {FACT_CPUS, "numbers of CPUs"},
                  {FACT_LOAD, "loads"},        {FACT_PARAMETERS, "parameters"}};
    for (size_t i = 0; i < COUNT_OF(setups); i++) {
        Str difference = first_difference(arena, arms.items, arms.len, setups[i].fact);
        if (difference.len)
            doubt_add(arena, doubts, DOUBT_SETUP, (RunKey){0}, S(""),
                      "The runs had different %s: %.*s", setups[i].words, ARG(difference));
    }
}

void doubt_arms(Arena *arena, Doubts *doubts, const Settings *settings, Arms arms,
                RunSummaries saved, RunSummaries runs) {
    bool any_has_cost = false;
    EACH (const Arm, arm, arms)
        any_has_cost |= !isnan(measured(arm->means, &CPU_COST));
    EACH (const Arm, arm, arms) {
        adopt_run_doubts(arena, doubts, arm, any_has_cost);
        doubt_mixed_runs(arena, doubts, arm);
        doubt_unpaired_runs(arena, doubts, arm);
        doubt_outlier(arena, doubts, arm);
    }
    doubt_empty_runs(arena, doubts, arms, saved);
    doubt_empty_runs(arena, doubts, arms, runs);
    doubt_vanished_arms(arena, doubts, settings, arms);
    doubt_setup(arena, doubts, arms);
}
