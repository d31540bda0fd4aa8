#include "summarize/measure/measure.h"

#include "base/private_text.h"
#include "base/timestamp.h"
#include "summarize/measure/benchmark.h"
#include "summarize/measure/figure_precision.h"
#include "summarize/measure/run_costs.h"
#include "summarize/measure/run_doubts.h"
#include "summarize/measure/run_values.h"
#include "summarize/measure/solo.h"
#include "summarize/measure/subjects.h"
#include "summarize/measure/timing.h"

static bool check_takes(const Rules *rules, Error *error) {
    Strs names = {0};
    for (size_t i = 0; i < VALUE_COUNT; i++)
        PUSH(&error->arena, &names, VALUES[i].name);
    EACH (const SourceRule, source, rules->sources)
        EACH (const Take, take, source->takes)
            if (value_named(take->value) == VALUE_COUNT)
                return FAIL_AT(error, take->origin.file, take->origin.line,
                               "no value is named " NAME "%.*s", ARG(take->value),
                               ARG(did_you_mean(&error->arena, take->value, names)));
    return true;
}

bool check_rules(const Rules *rules, Error *error) {
    EACH (const Measure, measure, rules->measures)
        if (built_in_quantity(measure->name))
            return FAIL_AT(error, measure->origin.file, measure->origin.line,
                           NAME " is a built-in value; give the measure another name",
                           ARG(measure->name));
    EACH (const Gate, gate, rules->gates) {
        const Quantity *quantity = gate_quantity(gate);
        double limit;
        if (quantity == &CORRECTED_CPU_COST && gate->form != LIMIT_OF_RATIO)
            return FAIL_AT(error, gate->limit_place, 0,
                           "this subject is a relative change; write, say, <= +2%% vs baseline");
        if (quantity && !gate_limit_in(gate, quantity->unit, &limit, error))
            return false;
        if (gate->ignored > 0 && (!quantity || isnan(widened_limit(gate, quantity->unit, 1))))
            return FAIL_AT(error, gate->limit_place, 0,
                           "`ignoring` needs a built-in quantity, and an amount in a unit of that");
    }
    return check_takes(rules, error);
}

// A script ends its server with SIGTERM or SIGINT. That is no crash if the server outlasted the
// load.
static bool was_stopped_after_load(const Run *run, const Input *timed) {
    if (!input_fact(timed, "stopped_by").len)
        return false;
    EACH (const Input, load, run->inputs)
        if (load->kind->role == ROLE_LOAD &&
            load->values.of[VALUE_DURATION_S] <= timed->values.of[VALUE_DURATION_S])
            return true;
    return false;
}

static void adopt_doubts(RunSummary *summary, const Run *run, const Input *input) {
    Doubts kept = {0};
    EACH (const Doubt, doubt, input->doubts)
        if (doubt->kind != DOUBT_CRASH || !was_stopped_after_load(run, input))
            PUSH(&summary->arena, &kept, *doubt);
    doubts_adopt(&summary->arena, &summary->doubts, kept, summary->key, input->path);
}

// A script may well write capture.txt, with the commit and the settings, before it starts the run.
static bool shows_run_happened(const Input *input) {
    if (input->kind->role != ROLE_OVERRIDES)
        return input_is_data(input) && input->kind->role != ROLE_SIDECAR;
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        if (!isnan(input->values.of[id]) && VALUES[id].better != BETTER_NEITHER)
            return !input_is_inherited(input);
    return !isnan(input->values.of[VALUE_REQUESTS]) && !input_is_inherited(input);
}

static void read_provenance(Arena *scratch, RunSummary *summary, const Run *run) {
    Arena *arena = &summary->arena;
    const RunSummary *sibling = sibling_of(summary);
    Str scenario = without_private_parts(scratch, run->key.scenario);
    summary->key = (RunKey){.scenario = summary_text(summary, scenario, sibling->key.scenario),
                            .arm = summary_text(summary, run->key.arm, sibling->key.arm),
                            .round = str_copy(arena, run->key.round),
                            .is_saved = run->key.is_saved};
    summary->origin = summary_text(summary, run->origin, sibling->origin);
    summary->recording = read_recording(arena, run);
    summary->paths_read = (Strs){NEW_ARRAY(arena, Str, run->inputs.len), 0, run->inputs.len};
    doubts_adopt(arena, &summary->doubts, run->doubts, summary->key, S(""));
    EACH (const Input, input, run->inputs) {
        summary->has_data |= shows_run_happened(input);
        Str kept = sibling->paths_read.len ? sibling->paths_read.items[0] : S("");
        if (input_is_data(input))
            PUSH(arena, &summary->paths_read,
                 summary_text(summary, run_path_of(scratch, run, input), kept));
        adopt_doubts(summary, run, input);
    }
    static const char *const keys[FACT_COUNT] = {
        [FACT_COMMIT] = "commit",     [FACT_HOST] = "host", [FACT_PROCESSOR] = FACT_OF_PROCESSOR,
        [FACT_CLOCK] = FACT_OF_CLOCK, [FACT_CPUS] = "cpus", [FACT_PARAMETERS] = FACT_OF_PARAMETERS,
        [FACT_MODE] = FACT_OF_MODE};
    for (RunFact fact = 0; fact < FACT_COUNT; fact++)
        if (keys[fact] && run_fact(run, keys[fact]).len)
            summary->facts[fact] =
                summary_text(summary, without_private_parts(scratch, run_fact(run, keys[fact])),
                             sibling->facts[fact]);
    summary->time = parse_timestamp(run_fact(run, "time"));
}

static bool measure_alone(const Settings *settings, Matcher *matcher, const Run *run,
                          RunSummary *summary, Error *error) {
    Arena scratch = {0};
    Run narrowed = narrow_to_benchmark(&scratch, run);
    run = &narrowed;
    RunStudy study = {.scratch = &scratch,
                      .settings = settings,
                      .matcher = matcher,
                      .run = run,
                      .summary = summary,
                      .error = error,
                      .candidates = rank_profiles(&scratch, run)};
    read_provenance(&scratch, summary, run);
    bool ok = measure_values(&study) && measure_profiles(&study);
    attach_precision(summary, run);
    if (summary->recording->schedule == SCHEDULE_BOTH)
        borrow_solo_figures(summary);
    summary->readings = NEW_ARRAY(&summary->arena, Reading, settings->rules->gates.len);
    for (size_t i = 0; ok && i < settings->rules->gates.len; i++)
        summary->readings[i] = read_subject(&study, &settings->rules->gates.items[i]);
    if (ok)
        doubt_run(&study);
    heed_schedule(settings->rules, summary);
    arena_free(&scratch);
    const Error *regex_error = matcher->searcher.error;
    return ok && (!failed(regex_error) || FAIL(error, "%.*s", ARG(regex_error->message)));
}

// The solo run's summary lies in the arena of the shared one's, which takes on its doubts.
bool measure_run(const Settings *settings, Matcher *matcher, const Run *run, RunSummary *summary,
                 Error *error) {
    SCRATCH(scratch);
    Run shared = *run, solo_run = take_solo_run(&scratch, &shared);
    if (!solo_run.inputs.len)
        return measure_alone(settings, matcher, run, summary, error);
    RunSummary *solo = NEW(&summary->arena, RunSummary);
    *solo = (RunSummary){.arena = summary->arena, .arm_path = summary->arm_path};
    bool ok = measure_alone(settings, matcher, &solo_run, solo, error);
    summary->arena = solo->arena;
    solo->arena = (Arena){0};
    summary->solo = solo;
    ok = ok && measure_alone(settings, matcher, &shared, summary, error);
    PUSH_ALL(&summary->arena, &summary->doubts, solo->doubts);
    PUSH_ALL(&summary->arena, &summary->paths_read, solo->paths_read);
    return ok;
}

// What one source gave: one run, or each of a harness's.
typedef struct {
    Arena arena;
    RunSummaries summaries;
} SourceResult;

typedef struct {
    Measurer *measurer;
    const Captures *captures;
    SourceResult *results; // by source
} Work;

static bool measure_one(void *context, const Run *run, size_t index, size_t worker, Error *error) {
    const Work *work = context;
    SourceResult *result = &work->results[index];
    Matcher *matcher = &work->measurer->matchers.items[worker];
    matcher->searcher.error = error;
    RunSummary *summary = NEW(&result->arena, RunSummary);
    summary->sibling = result->summaries.len ? *LAST(result->summaries) : NULL;
    PUSH(&result->arena, &result->summaries, summary);
    // A harness's thousands of small summaries borrow one arena, since each of their own would be
    // half empty.
    summary->arena = result->arena;
    summary->arm_path = summary_text(summary, work->captures->runs.items[index].arm_path,
                                     sibling_of(summary)->arm_path);
    bool ok = measure_run(work->measurer->settings, matcher, run, summary, error);
    result->arena = summary->arena;
    summary->arena = (Arena){0};
    return ok;
}

// Runs that were divided get their keys only now, and may meet their own copies in a snapshot.
static bool check_keys(RunSummaries runs, Error *error) {
    for (size_t i = 1; i < runs.len; i++) {
        const RunSummary *previous = runs.items[i - 1], *run = runs.items[i];
        if (previous->has_data && run->has_data && run_key_compare(previous->key, run->key) == 0)
            return FAIL(error, NAME " is there twice; give each run its own name",
                        ARG(run_key_label(&error->arena, run->key)));
    }
    return true;
}

// Drops the summaries of directories that were read again.
static void forget_outdated(const SourceResult *results, size_t count, RunSummaries *runs) {
    SCRATCH(scratch);
    Interner origins = {0};
    for (size_t i = 0; runs->len && i < count; i++)
        if (results[i].summaries.len)
            intern(&scratch, &origins, results[i].summaries.items[0]->origin);
    size_t kept = 0;
    for (size_t i = 0; i < runs->len; i++)
        if (interned_id(&origins, runs->items[i]->origin) == NO_ID)
            runs->items[kept++] = runs->items[i];
    runs->len = kept;
}

bool measure_captures(Measurer *measurer, Arena *arena, const Captures *captures,
                      RunSummaries *runs, Error *error) {
    size_t count = captures->runs.len, jobs = min_size(max_size(captures->jobs, 1), count);
    EXTEND(measurer->arena, &measurer->matchers, jobs,
           matcher_new(measurer->settings->rules, error));
    Work work = {measurer, captures, NEW_ARRAY(captures->arena, SourceResult, count)};
    bool ok = captures_visit(captures, jobs, measure_one, &work, error);
    forget_outdated(work.results, count, runs);
    for (size_t i = 0; i < count; i++) {
        PUSH_ALL(arena, runs, work.results[i].summaries);
        arena_adopt(arena, &work.results[i].arena);
    }
    SORT(*runs, compare_summaries);
    return ok && check_keys(*runs, error);
}

void measurer_free(Measurer *measurer) {
    EACH (Matcher, matcher, measurer->matchers)
        matcher_free(matcher);
}
