#include "summarize/measure/run_doubts.h"

#include "summarize/measure/benchmark.h"

// Each limit is set so that ordinary captures raise nothing.

// With many frames unnamed, a subject that is not found may be among them; with nearly all, any
// may.
#define MANY_UNRESOLVED_PCT 20.0
#define NEARLY_ALL_UNRESOLVED_PCT 80.0
// Factors by which two tools may differ on one run. They allow for other windows, and for profiles
// that leave out the kernel.
#define MOST_CPU_EXCESS 3.0
#define MOST_CPU_SHORTFALL 20.0
#define MOST_MEMORY_EXCESS 3.0
#define MEASURABLE_CPU_S 0.1
#define FEW_SAMPLES 500

static void doubt_requests(RunStudy *study) {
    RunSummary *summary = study->summary;
    double errors = study_value(study, VALUE_ERRORS), requests = study_value(study, VALUE_REQUESTS);
    double share_pct = fmax(failed_pct(errors, requests), study_value(study, VALUE_ERROR_PCT));
    if (requests == 0 || (isnan(requests) && study_value(study, VALUE_RPS) == 0))
        RUN_DOUBT(summary, DOUBT_NOTHING_SERVED, S(""), "no request was completed");
    else if (share_pct > MOST_FAILED_PCT)
        RUN_DOUBT(summary, DOUBT_FAILED_REQUESTS, S(""), "%.*f%% of requests failed",
                  share_pct < 10, share_pct)
            ->advice = S("a failure seldom costs what a success does");
    else if (errors > 0)
        RUN_DOUBT(summary, DOUBT_ERRORS, S(""), "%.*s request%s failed",
                  ARG(format_grouped(study->scratch, errors, 0)), errors == 1 ? "" : "s")
            ->advice = S("a failure seldom costs what a success does");
}

// Another file's count of the same CPU time may cover another window, so both its total and its
// rate must be out of line. Less than was accounted is usual: a profile may leave out the kernel.
static void compare_cpu_time(RunStudy *study, const Measurement *used, Measurement other) {
    double used_window_s =
        isnan(used->window_s) ? study_value(study, VALUE_DURATION_S) : used->window_s;
    double total_ratio = other.value / used->value,
           rate_ratio = total_ratio * used_window_s / other.window_s;
    bool is_more =
        fmin(total_ratio, rate_ratio) > MOST_CPU_EXCESS && other.value > MEASURABLE_CPU_S;
    bool is_less = !isnan(rate_ratio) && fmax(total_ratio, rate_ratio) < 1 / MOST_CPU_SHORTFALL &&
                   other.value > 0 && used->value > MEASURABLE_CPU_S;
    if (is_more || is_less)
        RUN_DOUBT(study->summary, DOUBT_CPU_MISMATCH, used->file,
                  "it counts %.3g s of CPU time, but " NAME " has %.3g s", used->value,
                  ARG(other.file), other.value)
            ->advice = S("was the right process watched?");
}

// A profile of the whole machine has the idle task among its threads.
static bool is_system_wide(const Profile *profile) {
    EACH (const Str, thread, profile->threads.strings)
        if (str_starts(*thread, "swapper"))
            return true;
    return false;
}

static void doubt_cpu_time(RunStudy *study) {
    const Measurement *used =
        find_measurement(study->summary->measurements, VALUES[VALUE_CPU_S].name);
    if (!used || !study->cpu_is_accounted)
        return;
    EACH (const Candidate, candidate, study->candidates)
        if (candidate->metric->traits & METRIC_CPU_CLOCK && !is_system_wide(candidate->profile))
            compare_cpu_time(study, used,
                             (Measurement){used->quantity, metric_total(candidate->metric) / 1e9,
                                           candidate->input->path, candidate->profile->window_s});
    EACH (const Input, input, study->run->inputs) {
        const double *of = input->values.of;
        double cpu_s =
            isnan(of[VALUE_CPU_S]) ? of[VALUE_CPU_CORES] * of[VALUE_DURATION_S] : of[VALUE_CPU_S];
        // A running total is no count of this run's time.
        if (input->kind->role == ROLE_CPU && input->kind->several == SEVERAL_COMPETE &&
            cpu_s > used->value)
            compare_cpu_time(
                study, used,
                (Measurement){used->quantity, cpu_s, input->path, of[VALUE_DURATION_S]});
    }
}

// A tool that saw next to none of the CPU time, or of the memory that another saw, watched another
// process, such as the load generator or the profiler.
static void doubt_memory(RunStudy *study) {
    RunSummary *summary = study->summary;
    const Measurement *used =
        find_measurement(summary->measurements, VALUES[VALUE_RSS_PEAK_BYTES].name);
    if (!used || isnan(used->window_s))
        return;
    double cpu_s = study_value(study, VALUE_CPU_S);
    EACH (const Input, input, study->run->inputs) {
        const double *of = input->values.of;
        bool is_idle = str_equal(input->path, used->file) && study->cpu_is_accounted &&
                       cpu_s > MEASURABLE_CPU_S && of[VALUE_CPU_S] < cpu_s / MOST_CPU_SHORTFALL;
        bool saw_more = of[VALUE_RSS_PEAK_BYTES] > MOST_MEMORY_EXCESS * used->value;
        if (input->kind->role == ROLE_CPU && (is_idle || saw_more)) {
            Doubt *doubt =
                RUN_DOUBT(summary, DOUBT_IMPOSSIBLE, used->file, "another file has far more %s",
                          is_idle ? "CPU time" : "memory");
            doubt->advice = S("is this peak memory the right process's?");
            doubt_touches(&summary->arena, doubt, used->quantity->name);
        }
    }
}

static void doubt_choice_of_profile(RunStudy *study) {
    const Breakdown *split = study->summary->split;
    const Candidate *chosen = candidate_with(study->candidates, study->settings->metric);
    EACH (const Candidate, candidate, study->candidates) {
        const Candidate *rival = find_rival(study->candidates, candidate);
        bool is_alternative = split && candidate != chosen && !is_explanation(candidate) &&
                              !metric_has_own_total(candidate->metric) &&
                              !are_one_recording(chosen, candidate);
        if (rival)
            RUN_DOUBT(study->summary, DOUBT_RIVAL_PROFILES, rival->input->path,
                      "it is used, but " NAME " has as good a claim and differs",
                      ARG(candidate->input->path))
                ->advice = S("keep one");
        else if (is_alternative)
            RUN_DOUBT(study->summary, DOUBT_PASSED_OVER, split->path,
                      "used for the split in preference to " NAME, ARG(candidate->input->path));
    }
}

// Missing names and callers falsify only gates on them, so without such a gate they block nothing.
static void doubt_attribution(RunStudy *study, double unresolved_pct) {
    RunSummary *summary = study->summary;
    const Rules *rules = study->settings->rules;
    const Breakdown *split = summary->split;
    for (size_t i = 0; i < rules->gates.len; i++) {
        const Gate *gate = &rules->gates.items[i];
        unsigned topics = gate_profile_topics(rules, gate);
        double most_pct =
            summary->readings[i].matched ? NEARLY_ALL_UNRESOLVED_PCT : MANY_UNRESOLVED_PCT;
        if (topics & TOPIC_SYMBOLS && unresolved_pct >= most_pct) {
            Doubt *doubt = RUN_DOUBT(summary, DOUBT_NO_SYMBOLS, split->path,
                                     "%.0f%% of the cost has no symbol", unresolved_pct);
            doubt->advice = S("was the program stripped?");
            doubt_touches(&summary->arena, doubt, gate->subject_text);
        }
        if (topics & TOPIC_STACKS && split->unwinding.is_broken)
            doubt_broken_stacks(&summary->arena, &summary->doubts, summary->key, split->path);
    }
}

static void doubt_split(RunStudy *study, const View *view) {
    RunSummary *summary = study->summary;
    const Breakdown *split = summary->split;
    double unlisted_pct = percent_of(view->unlisted, split->whole),
           unresolved_pct = measured(summary->measurements, &UNRESOLVED);
    if (unlisted_pct >= 1)
        RUN_DOUBT(summary, DOUBT_ROUGH, split->path, "the rows list %.1f%% of the cost",
                  100 - unlisted_pct)
            ->advice = S("the rest is shown as (unlisted), and may belong to any bucket");
    if (split->sample_count < FEW_SAMPLES)
        RUN_DOUBT(summary, DOUBT_ROUGH, split->path, "fewer than %d samples, so shares are rough",
                  FEW_SAMPLES);
    if (unresolved_pct >= MANY_UNRESOLVED_PCT)
        RUN_DOUBT(summary, DOUBT_ROUGH, split->path,
                  "over %.0f%% of the cost is in frames without a symbol", MANY_UNRESOLVED_PCT)
            ->advice = S("install debug symbols to name them");
    bool has_cost = run_cost(summary, split).quantity;
    if (split->resource != RESOURCE_CPU_TIME && !has_cost)
        RUN_DOUBT(summary, DOUBT_READING, split->path,
                  "this profile does not measure CPU time, so it gives shares only");
    const Input *input = study_metric(study, S(""))->candidate->input;
    if (!study->cpu_is_sampled && has_cost &&
        str_equal(input_fact(input, USER_ONLY_FACT), split->metric))
        RUN_DOUBT(summary, DOUBT_ASSUMPTION, split->path,
                  "perf sampled no kernel code, so the CPU time spent there is shared out over the "
                  "program's functions")
            ->advice = S("record as root, or with " CODE("profsum record"));
    if (study->settings->thread && view->total == 0)
        RUN_DOUBT(summary, DOUBT_INCOMPLETE, split->path,
                  "--thread matches no thread with any cost");
    if (study->settings->rules->skips.len && !split->has_stacks)
        RUN_DOUBT(summary, DOUBT_READING, split->path,
                  "there are no stacks, so " CODE("skip") " rules have no effect");
    doubt_attribution(study, unresolved_pct);
}

void doubt_run(RunStudy *study) {
    if (!harness_report(study->run))
        doubt_requests(study);
    doubt_cpu_time(study);
    doubt_memory(study);
    if (study->summary->split)
        doubt_split(study, study_metric(study, S(""))->self.view);
    doubt_choice_of_profile(study);
}
