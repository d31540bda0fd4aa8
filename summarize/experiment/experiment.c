#include "summarize/experiment/experiment.h"

#include "base/file.h"
#include "base/parallel.h"
#include "summarize/experiment/rule_set.h"
#include "summarize/history/recent_past.h"
#include "summarize/measure/measure.h"

#define USUAL_CONFIDENCE_PCT 95

bool experiment_open(Experiment *experiment, const ExperimentOptions *options, Error *error) {
    experiment->options = *options;
    experiment->settings =
        (Settings){.rules = &experiment->rules,
                   .metric = str(options->metric),
                   .cpus = options->cpus,
                   .host_cpus = (double)processor_count(),
                   .gate_pct = options->gate_pct,
                   .baseline = str(options->baseline),
                   .confidence = options->confidence_pct / 100,
                   .is_paired = options->is_paired,
                   .repository = options->asks_git ? &experiment->repository : NULL};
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
           pattern_from_flag(&experiment->arena, "--thread", options->thread,
                             &experiment->settings.thread, error);
}

// What one source gave: one run, or each of a harness's.
typedef struct {
    Arena arena;
    Measured summaries;
} SourceResult;

typedef struct {
    Experiment *experiment;
    SourceResult *results; // by source
} Work;

static bool measure_one(void *context, const Run *run, size_t index, size_t worker, Error *error) {
    const Work *work = context;
    SourceResult *result = &work->results[index];
    Matcher *matcher = &work->experiment->matchers.items[worker];
    matcher->searcher.error = error;
    RunSummary *summary = NEW(&result->arena, RunSummary);
    PUSH(&result->arena, &result->summaries, summary);
    // A harness's thousands of small summaries borrow one arena, since each of their own would be
    // half empty.
    summary->arena = result->arena;
    bool ok = measure_run(&work->experiment->settings, matcher, run, summary, error);
    result->arena = summary->arena;
    summary->arena = (Arena){0};
    return ok;
}

// Runs that were divided get their keys only now, and may meet their own copies in a snapshot.
static bool check_keys(Measured runs, Error *error) {
    for (size_t i = 1; i < runs.len; i++) {
        const RunSummary *previous = runs.items[i - 1], *run = runs.items[i];
        if (previous->has_data && run->has_data && run_key_compare(previous->key, run->key) == 0)
            return FAIL(error, NAME " is there twice; give each run its own name",
                        ARG(run_key_label(&error->arena, run->key)));
    }
    return true;
}

static bool measure_all(Experiment *experiment, const Captures *captures, Measured *runs,
                        Error *error) {
    Arena *arena = &experiment->arena;
    size_t count = captures->runs.len;
    size_t jobs = min_size(captures->jobs, count);
    EXTEND(arena, &experiment->matchers, jobs, matcher_new(&experiment->rules, error));
    Work work = {experiment, NEW_ARRAY(captures->arena, SourceResult, count)};
    bool ok = captures_visit(captures, jobs, measure_one, &work, error);
    for (size_t i = 0; i < count; i++) {
        SourceResult *result = &work.results[i];
        Str arm_path = str_copy(arena, captures->runs.items[i].arm_path);

        for (size_t k = 0; k < result->summaries.len; k++) {
            RunSummary *summary = result->summaries.items[k];
            summary->arm_path = arm_path;
            PUSH(arena, runs, summary);
            EACH (const Str, path, summary->paths_read)
                intern(arena, &experiment->paths_read, *path);
        }
        arena_adopt(arena, &result->arena);
    }
    SORT(*runs, compare_summaries);
    return ok && check_keys(*runs, error);
}

// An arm's name wins over a file's. A mistyped arm is left for the gates to report.
static bool names_saved_baseline(const Captures *captures, Str baseline) {
    EACH (const RunSource, source, captures->runs)
        if (str_equal(source->place.key.arm, baseline))
            return false;
    return baseline.len && (path_kind(baseline.data) != PATH_MISSING || str_is(baseline, "-"));
}

static bool measure_saved(Experiment *experiment, Captures *captures, Measured *saved,
                          Error *error) {
    if (!captures_find(captures, (Strs){&experiment->settings.baseline, 1, 0}, error))
        return false;
    EACH (RunSource, source, captures->runs)
        source->place.key.is_saved = true;
    return measure_all(experiment, captures, saved, error);
}

// `model` holds no runs yet.
static bool measure_recent_past(Experiment *experiment, const Captures *model, Measured *saved,
                                Error *error) {
    Arena *arena = &experiment->arena;
    History *history = NEW(arena, History);
    HistoryRequest request = {.settings = &experiment->settings,
                              .roots = {&experiment->settings.baseline, 1, 0},
                              .load = model->options,
                              .least_pct = USUAL_LEAST_CHANGE_PCT};
    if (!read_history(arena, &request, history, error))
        return false;
    EACH (const Str, path, history->paths)
        intern(arena, &experiment->paths_read, *path);
    Strs recent = mark_recent_past(arena, history);
    EACH (Str, path, recent) {
        Captures captures = *model;
        Measured runs = {0};
        if (!captures_find(&captures, (Strs){path, 1, 0}, error))
            return false;
        EACH (RunSource, source, captures.runs)
            source->place.key = recent_past_key(arena, history, *path, source->place.key);
        if (!measure_all(experiment, &captures, &runs, error))
            return false;
        for (size_t i = 0; i < runs.len; i++)
            if (admit_to_recent_past(arena, history, *path, runs.items[i]))
                PUSH(arena, saved, runs.items[i]);
    }
    SORT(*saved, compare_summaries);
    return true;
}

// Rounds that went on until decided keep their rate of false alarms only at the level they used.
static double default_confidence_pct(Measured runs) {
    double strictest = NAN;
    for (size_t i = 0; i < runs.len; i++)
        strictest = fmax(strictest, runs.items[i]->recording.confidence_pct);
    return isnan(strictest) ? USUAL_CONFIDENCE_PCT : strictest;
}

static RunSummaries read_only(Arena *arena, Measured runs) {
    RunSummaries list = {0};
    for (size_t i = 0; i < runs.len; i++)
        PUSH(arena, &list, runs.items[i]);
    return list;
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
    if (!captures_find(&captures, roots, error) ||
        (is_first && !settle_baseline(experiment, &captures, roots, error)) ||
        !measure_all(experiment, &captures, &experiment->runs, error))
        return false;
    arena_free(arena); // the captures, which hold whole reports of harnesses
    if (isnan(experiment->options.confidence_pct))
        settings->confidence = default_confidence_pct(experiment->runs) / 100;
    experiment->analysis = analyse(arena, settings, read_only(arena, experiment->runs),
                                   read_only(arena, experiment->saved), error);
    return experiment->analysis != NULL;
}

void experiment_free(Experiment *experiment) {
    arena_free(&experiment->analysis_arena);
    arena_free(&experiment->visited.arena);
    arena_free(&experiment->repository.arena);
    EACH (Matcher, matcher, experiment->matchers)
        matcher_free(matcher);
    rules_free(&experiment->rules);
    arena_free(&experiment->arena);
}
