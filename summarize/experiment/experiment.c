#include "summarize/experiment/experiment.h"

#include "base/file.h"
#include "base/parallel.h"
#include "classify/loader.h"
#include "summarize/experiment/rule_set.h"
#include "summarize/history/recent_past.h"

#define USUAL_CONFIDENCE_PCT 95

bool experiment_open(Experiment *experiment, const ExperimentOptions *options, Error *error) {
    experiment->options = *options;
    experiment->settings =
        (Settings){.rules = &experiment->rules,
                   .usual_gates = &experiment->usual_gates,
                   .metric = str(options->metric),
                   .cpus = options->cpus,
                   .host_cpus = (double)processor_count(),
                   .gate_pct = options->gate_pct,
                   .baseline = str(options->baseline),
                   .confidence = options->confidence_pct / 100,
                   .is_paired = options->is_paired,
                   .repository = options->asks_git ? &experiment->repository : NULL};
    experiment->measurer = (Measurer){&experiment->arena, &experiment->settings};
    experiment->repository.url_pattern = options->url_pattern;
    if (options->cpus == 0)
        return FAIL(error, "--cpus must be above 0");
    if (options->confidence_pct < 50 || options->confidence_pct >= 100)
        return FAIL(error, "--confidence takes a percentage from 50 to below 100, such as 99");
    EACH (const Str, kind, options->allowed)
        PUSH(&experiment->rules.arena, &experiment->rules.allowances,
             (Allowance){*kind, {.file = S("--allow")}});
    return load_rule_set(&experiment->rules, options->rules, options->gates, RULES_WITH_BUCKETS,
                         error) &&
           rules_load(&experiment->usual_gates, S(DEFAULT_GATES_PACK), error) &&
           pattern_from_flag(&experiment->arena, "--thread", options->thread,
                             &experiment->settings.thread, error);
}

static bool measure_all(Experiment *experiment, const Captures *captures, RunSummaries *runs,
                        Error *error) {
    bool ok = measure_captures(&experiment->measurer, &experiment->arena, captures, runs, error);
    for (size_t i = 0; i < runs->len; i++)
        EACH (const Str, path, runs->items[i]->paths_read)
            intern(&experiment->arena, &experiment->paths_read, *path);
    return ok;
}

// An arm's name wins over a file's. A mistyped arm is left for the gates to report.
static bool names_saved_baseline(const Captures *captures, Str baseline) {
    EACH (const RunSource, source, captures->runs)
        if (str_equal(source->place.key.arm, baseline) || source->benchmarks_are_arms)
            return false;
    return baseline.len && (path_kind(baseline.data) != PATH_MISSING || str_is(baseline, "-"));
}

static bool measure_saved(Experiment *experiment, Captures *captures, RunSummaries *saved,
                          Error *error) {
    if (!captures_find(captures, (Strs){&experiment->settings.baseline, 1, 0}, error))
        return false;
    EACH (RunSource, source, captures->runs)
        source->place.key.is_saved = true;
    return measure_all(experiment, captures, saved, error);
}

// `model` holds no runs yet.
static bool measure_recent_past(Experiment *experiment, const Captures *model, RunSummaries *saved,
                                Error *error) {
    Arena *arena = &experiment->arena;
    History *history = NEW(arena, History);
    HistoryRequest request = {.measurer = &experiment->measurer,
                              .roots = {&experiment->settings.baseline, 1, 0},
                              .load = model->options,
                              .wants_main_cost_only = true,
                              .least_pct = USUAL_LEAST_CHANGE_PCT};
    if (!read_history(arena, &request, history, error))
        return false;
    EACH (const Str, path, history->paths)
        intern(arena, &experiment->paths_read, *path);
    Strs recent = mark_recent_past(arena, history);
    EACH (Str, path, recent) {
        Captures captures = *model;
        RunSummaries runs = {0};
        if (!captures_find(&captures, (Strs){path, 1, 0}, error))
            return false;
        EACH (RunSource, source, captures.runs)
            source->place.key = recent_past_key(arena, history, *path, source->place.key);
        if (!measure_all(experiment, &captures, &runs, error))
            return false;
        for (size_t i = 0; i < runs.len; i++)
            admit_to_recent_past(arena, history, *path, *runs.items[i], saved);
    }
    SORT(*saved, compare_summaries);
    return true;
}

// Rounds that went on until decided keep their rate of false alarms only at the level they used.
static double default_confidence_pct(RunSummaries runs) {
    double strictest = NAN;
    for (size_t i = 0; i < runs.len; i++)
        strictest = fmax(strictest, runs.items[i]->recording->confidence_pct);
    return isnan(strictest) ? USUAL_CONFIDENCE_PCT : strictest;
}

static Captures no_captures(Experiment *experiment, Arena *arena) {
    const ExperimentOptions *options = &experiment->options;
    return (Captures){.arena = arena,
                      .divides_runs = true,
                      .rules = &experiment->rules,
                      .layout = options->layout,
                      .jobs = options->jobs ? options->jobs : processor_count(),
                      .options.search = options->search,
                      .options.trigger = str(options->trigger)};
}

// Settles what the captures' arms are compared with and, if that is saved, reads it.
static bool settle_baseline(Experiment *experiment, const Captures *captures, Strs roots,
                            Error *error) {
    Settings *settings = &experiment->settings;
    if (!settings->baseline.len && !experiment->rules.baseline.len && roots.len > 1 &&
        str_equal(captures->first_report, roots.items[0]))
        settings->baseline = roots.items[0];
    if (!names_saved_baseline(captures, settings->baseline))
        return true;
    Captures saved = no_captures(experiment, &experiment->arena);
    bool ok = is_history_directory(settings->baseline.data)
                  ? measure_recent_past(experiment, &saved, &experiment->saved, error)
                  : measure_saved(experiment, &saved, &experiment->saved, error);
    intern(&experiment->arena, &experiment->paths_read, settings->baseline);
    settings->baseline = S("");
    return ok;
}

bool experiment_run(Experiment *experiment, Strs roots, Error *error) {
    Arena *arena = &experiment->analysis_arena;
    Settings *settings = &experiment->settings;
    bool is_first = !experiment->analysis;
    arena_free(arena);
    experiment->analysis = NULL;
    Captures captures = no_captures(experiment, arena);
    captures.visited = &experiment->visited;
    captures.baseline = baseline_name(settings);
    if (!captures_find(&captures, roots, error) ||
        (is_first && !settle_baseline(experiment, &captures, roots, error)) ||
        !measure_all(experiment, &captures, &experiment->runs, error))
        return false;
    arena_free(arena); // the captures, which hold whole reports of harnesses
    if (isnan(experiment->options.confidence_pct))
        settings->confidence = default_confidence_pct(experiment->runs) / 100;
    experiment->analysis = analyse(arena, settings, experiment->runs, experiment->saved, error);
    return experiment->analysis != NULL;
}

void experiment_free(Experiment *experiment) {
    arena_free(&experiment->analysis_arena);
    arena_free(&experiment->visited.arena);
    arena_free(&experiment->repository.arena);
    measurer_free(&experiment->measurer);
    rules_free(&experiment->rules);
    rules_free(&experiment->usual_gates);
    arena_free(&experiment->arena);
}
