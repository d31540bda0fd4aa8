#include "summarize/judge/suite.h"

#include "summarize/capture/file_names.h"
#include "summarize/measure/benchmark_names.h"

static bool has_arm(RunSummaries runs, Str arm) {
    for (size_t i = 0; i < runs.len; i++)
        if (str_equal(runs.items[i]->key.arm, arm))
            return true;
    return false;
}

// A run that left nothing cannot say which scenarios it was to hold, so it counts in every one.
static Scopes group_by_scenario(Arena *arena, RunSummaries runs, RunSummaries saved) {
    Scopes scopes = {0};
    Interner names = {0};
    bool has_scenarios = LAST(runs)[0]->key.scenario.len > 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < runs.len + saved.len; i++) {
            const RunSummary *run = i < runs.len ? runs.items[i] : saved.items[i - runs.len];
            bool is_in_all = has_scenarios && !run->key.scenario.len && !run->has_data;
            if (is_in_all != (pass == 1))
                continue;
            size_t first = 0, end = scopes.len;
            if (!is_in_all) {
                first = intern(arena, &names, run->key.scenario);
                end = first + 1;
                EXTEND(arena, &scopes, end, (Scope){.scenario = run->key.scenario});
            }
            for (size_t k = first; k < end; k++) {
                RunSummaries *list = i < runs.len ? &scopes.items[k].runs : &scopes.items[k].saved;
                PUSH(arena, list, run);
            }
        }
    }
    return scopes;
}

// Under the default gates, a suite is judged whole, so a machine that lost its part fails it.
static void add_lost_benchmarks(Arena *arena, const Settings *settings, Scopes *scopes) {
    bool is_checked = false;
    EACH (const Gate, gate, settings->rules->gates)
        is_checked |= gate->is_default && !settings->is_part_of_suite;
    EACH (const BenchmarkRule, benchmark, settings->rules->benchmarks) {
        bool is_there = false;
        EACH (const Scope, scope, *scopes)
            is_there |= is_of_benchmark(scope->scenario, benchmark->name);
        if (is_checked && !is_there)
            PUSH(arena, scopes, (Scope){.scenario = benchmark->name});
    }
}

// An arm that other scenarios have is missed in one that lacks it. Where that is the baseline, the
// scenario is new: there is nothing to hold it against, and nothing is claimed of it.
static void note_absent_arms(Arena *arena, const Settings *settings, Scopes scopes,
                             RunSummaries runs, bool has_saved) {
    Interner arms = {0};
    Str baseline = baseline_name(settings);
    for (size_t i = 0; i < runs.len; i++) {
        if (runs.items[i]->has_data)
            intern(arena, &arms, runs.items[i]->key.arm);
        if (!baseline.len)
            baseline = runs.items[i]->recording->baseline;
    }
    EACH (const Str, arm, arms.strings)
        if (!baseline.len && is_usual_baseline(*arm))
            baseline = *arm;
    EACH (Scope, scope, scopes) {
        scope->is_new = has_saved && !scope->saved.len && has_data(scope->runs);
        EACH (const Str, arm, arms.strings) {
            if (has_arm(scope->runs, *arm) || (!scope->scenario.len && scope->runs.len))
                continue;
            if (!has_saved && str_equal(*arm, baseline))
                scope->is_new = has_data(scope->runs);
            else
                PUSH(arena, &scope->absent_arms, *arm);
        }
    }
}

// The key of the directory that a harness's repeat came from; without an arm for any other run.
static RunKey directory_key(const RunSummary *run) {
    Str round = run->key.round, directory = take_until(&round, '/');
    bool is_own_repeat = run->harness.batch.len && !round.len;
    if (!run->harness.exists || is_own_repeat || !is_run_name(directory))
        return (RunKey){0};
    return (RunKey){.arm = run->key.arm, .round = directory};
}

// Most harnesses leave out a benchmark that throws, so one that does so now and then shows only
// by its absence from some runs.
static void doubt_absent_repeats(Arena *arena, Scopes scopes, RunSummaries runs) {
    SCRATCH(scratch);
    Interner labels = {0};
    VEC(RunKey) directories = {0};
    for (size_t i = 0; i < runs.len; i++) {
        RunKey key = directory_key(runs.items[i]);
        if (key.arm.len &&
            intern(&scratch, &labels, run_key_label(&scratch, key)) == directories.len)
            PUSH(&scratch, &directories, key);
    }
    EACH (Scope, scope, scopes) {
        bool *is_present = NEW_ARRAY(&scratch, bool, directories.len), has_any = false;
        for (size_t i = 0; i < scope->runs.len; i++) {
            RunKey key = directory_key(scope->runs.items[i]);
            if (key.arm.len)
                has_any = is_present[interned_id(&labels, run_key_label(&scratch, key))] = true;
        }
        for (size_t i = 0; has_any && i < directories.len; i++)
            if (!is_present[i] && has_arm(scope->runs, directories.items[i].arm))
                doubt_add(arena, &scope->doubts, DOUBT_INCOMPLETE, directories.items[i], S(""),
                          "the run lacks this benchmark, which others of its arm have")
                    ->advice = S("did it fail?");
    }
}

static void gather_gates(Arena *arena, Analysis *suite, const size_t *coverage) {
    const Rules *rules = suite->settings->rules;
    EACH (const Gate, gate, rules->gates) {
        size_t before = suite->gates.len;
        for (size_t i = 0; i < suite->scenarios.len; i++)
            EACH (const GateResult, result, suite->scenarios.items[i]->gates)
                if (result->gate == gate)
                    PUSH(arena, &suite->gates, *result);
        bool is_for_others = (gate->is_default || suite->settings->is_part_of_suite) &&
                             !coverage[gate - rules->gates.items];
        if (suite->gates.len > before || is_for_others)
            continue;
        Str reason = S("no scenario has both arms to compare");
        if (gate->scenarios && !coverage[gate - rules->gates.items])
            reason = format(arena, "no scenario matches " NAME, ARG(gate->scenarios->spelled));
        PUSH(arena, &suite->gates, gate_without_arm(gate, reason));
    }
}

// Its list of scenarios must be complete.
static void merge_scenarios(Arena *arena, Analysis *suite, const size_t *coverage) {
    gather_gates(arena, suite, coverage);
    for (size_t i = 0; i < suite->scenarios.len; i++)
        PUSH_ALL(arena, &suite->doubts, suite->scenarios.items[i]->doubts);
    sort_doubts(suite->doubts, suite->settings->rules);
    settle_verdict(suite);
    rank_scenarios(arena, suite);
    for (size_t i = 0; i < suite->scenarios.len && !suite->arms.len; i++) {
        const Analysis *worst = suite->scenarios.items[i];
        if (!worst->arms.len || LAST(worst->arms)->is_saved_baseline)
            continue;
        suite->scenario = worst->scenario;
        suite->is_of_solo_runs = worst->is_of_solo_runs;
        suite->arms = worst->arms;
        suite->comparisons = worst->comparisons;
    }
    if (suite->scenarios.len == 1 && !suite->scenario.len)
        suite->scenarios.len = suite->standings.len = 0;
}

static bool check_runs(RunSummaries runs, Error *error) {
    for (size_t i = 0; i < runs.len; i++)
        if (!check_refusals(runs.items[i]->doubts, runs.items[i]->origin, error))
            return false;
    return has_data(runs) || FAIL(error, "no capture holds a profile or a measurement that the "
                                         "rules read; `profsum inspect` says what was found");
}

// A file's first bucket switches `auto` off, which is worth saying only if much is left unsorted.
static void note_auto_is_off(Arena *arena, Analysis *suite) {
    enum { MUCH_UNSORTED_PCT = 25 };
    const Rules *rules = suite->settings->rules;
    if (rules->has_pack_buckets || !rules->bucket_rules.len)
        return;
    double unsorted_pct = 0;
    EACH (const Arm, arm, suite->arms)
        if (arm->split && arm->buckets[rules->default_bucket].share_pct > unsorted_pct)
            unsorted_pct = arm->buckets[rules->default_bucket].share_pct;
    if (unsorted_pct < MUCH_UNSORTED_PCT)
        return;
    doubt_add(arena, &suite->doubts, DOUBT_READING, (RunKey){0}, S(""),
              "The buckets in " NAME " replace the built-in ones, and leave up to %.0f%% in " NAME,
              ARG(LAST(rules->bucket_rules)->when.origin.file), unsorted_pct,
              ARG(rules->buckets.items[rules->default_bucket].name))
        ->advice = S("to have both, add the line " CODE("include auto") " after them");
}

Analysis *analyse(Arena *arena, const Settings *settings, RunSummaries runs, RunSummaries saved,
                  Error *error) {
    if ((saved.len && !check_runs(saved, error)) || !check_runs(runs, error))
        return NULL;
    const Rules *rules = settings->rules;
    join_benchmarks(arena, &runs, &saved);
    Scopes scopes = group_by_scenario(arena, runs, saved);
    add_lost_benchmarks(arena, settings, &scopes);
    if (scopes.len > 1)
        note_absent_arms(arena, settings, scopes, runs, saved.len > 0);
    doubt_absent_repeats(arena, scopes, runs);
    Searcher searcher = searcher_new(error);
    const size_t *coverage = cover_scopes(arena, rules, &searcher, scopes, runs);
    Analysis *suite = NEW(arena, Analysis);
    suite->settings = settings;
    const Analysis *scenarios = analyse_scenarios(arena, settings, scopes, &searcher);
    for (size_t i = 0; i < scopes.len; i++)
        PUSH(arena, &suite->scenarios, &scenarios[i]);
    searcher_free(&searcher);
    merge_scenarios(arena, suite, coverage);
    note_auto_is_off(arena, suite);
    return failed(error) ? NULL : suite;
}

Analyses scenarios_of(const Analysis *const *analysis) {
    const Analysis *suite = *analysis;
    return suite->scenarios.len ? (Analyses){suite->scenarios.items, suite->scenarios.len}
                                : (Analyses){analysis, 1};
}
