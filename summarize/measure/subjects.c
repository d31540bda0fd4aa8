#include "summarize/measure/subjects.h"

#include "summarize/measure/run_costs.h"
#include "summarize/measure/solo.h"
#include "summarize/measure/split.h"

static const Bounds UNKNOWN = {NAN, NAN};

static Bounds scaled(Bounds bounds, double factor) {
    return isfinite(factor) ? (Bounds){bounds.low * factor, bounds.high * factor} : UNKNOWN;
}

static Reading missing(Str reason) {
    return (Reading){UNKNOWN, UNKNOWN, UNKNOWN, .missing = reason};
}

static Reading from_amount(RunStudy *study, const Metric *metric, Bounds amount) {
    double whole = metric_total(metric);
    Reading reading = {.share_pct = UNKNOWN,
                       .amount = amount,
                       .per_request = UNKNOWN,
                       .metric = str_copy(&study->summary->arena, metric->name),
                       .unit = metric->unit,
                       .is_cpu = metric->traits & METRIC_ON_CPU,
                       .is_exact = metric->traits & METRIC_EXACT,
                       .matched = true};
    if (!(metric->traits & METRIC_MAXIMUM) && whole > 0)
        reading.share_pct = (Bounds){amount.low / whole * 100, fmin(amount.high / whole, 1) * 100};
    if (reading.is_cpu)
        reading.per_request =
            scaled(reading.share_pct, measured(study->summary->measurements, &CPU_COST) / 100);
    else if (!(metric->traits & (METRIC_MAXIMUM | METRIC_LEVEL)))
        reading.per_request = scaled(amount, 1 / study_value(study, VALUE_REQUESTS));
    if (metric->traits & METRIC_CPU_CLOCK &&
        is_profiled_apart(study->summary,
                          candidate_with(study->candidates, metric->name)->input->path))
        reading.amount = scaled(amount, 1e9 * study_value(study, VALUE_CPU_S) / whole);
    return reading;
}

static Reading from_part(RunStudy *study, const View *view, Bounds amount) {
    Reading reading = from_amount(study, view->metric, amount);
    if (!reading.is_exact) {
        reading.samples = view->profile->sample_count;
        double total = metric_total(view->metric);
        Reading whole = from_amount(study, view->metric, (Bounds){total, total});
        reading.whole = whole.amount.low;
        reading.whole_per_request = whole.per_request.low;
    }
    return reading;
}

// `order` alone can name a bucket, and a mistake there must not read as a share of zero.
static bool can_be_filled(const Rules *rules, size_t bucket) {
    EACH (const BucketRule, rule, rules->bucket_rules)
        if (rule->bucket == bucket)
            return true;
    return bucket == rules->default_bucket || bucket >= rules->buckets.len;
}

static Reading read_bucket(RunStudy *study, const Gate *gate, const View *view) {
    const Rules *rules = study->settings->rules;
    const Breakdown *split = study->summary->split;
    Strs names = {0};
    for (size_t bucket = 0; split && bucket < bucket_count(rules); bucket++) {
        PUSH(study->scratch, &names, bucket_name(rules, bucket));
        if (!str_equal(gate->name, bucket_name(rules, bucket)))
            continue;
        if (!can_be_filled(rules, bucket))
            return missing(
                format(&study->summary->arena, "no rule fills the bucket " NAME, ARG(gate->name)));
        double listed = split->buckets[bucket] * split->whole;
        bool may_hide = bucket != rules->buckets.len + BUCKET_UNLISTED;
        Reading reading = from_part(
            study, view, (Bounds){listed, listed + (may_hide ? view->metric->unlisted : 0)});
        // No pattern fills the default bucket or profsum's own, so a zero there is a true one.
        reading.matched =
            listed > 0 || bucket == rules->default_bucket || bucket >= rules->buckets.len;
        return reading;
    }
    if (!split)
        return missing(S("the profile has no cost to split"));
    return missing(format(&study->summary->arena, "no bucket is named " NAME "%.*s",
                          ARG(gate->name), ARG(did_you_mean(study->scratch, gate->name, names))));
}

// A function that a cut-off report leaves out is below its smallest row, in each thread.
static Bounds largest_inclusive(const View *view, const bool *chosen, double unlisted) {
    double largest = 0, smallest_row = INFINITY;
    for (size_t i = 0; i < view->functions.len; i++)
        largest = chosen[i] ? fmax(largest, view->functions.items[i].inclusive) : largest;
    EACH (const double, cost, view->metric->inclusive)
        smallest_row = fmin(smallest_row, *cost);
    if (view->unlisted == 0)
        return (Bounds){largest, largest};
    double threads = (double)view->profile->threads.strings.len;
    return (Bounds){largest, threads > 1 ? largest + fmin(unlisted, smallest_row * threads)
                                         : fmax(largest, smallest_row)};
}

static Bounds function_amount(const Gate *gate, const View *view, const bool *chosen,
                              double unlisted) {
    if (gate->subject == SUBJECT_MAX_INCLUSIVE)
        return largest_inclusive(view, chosen, unlisted);
    if (gate->subject == SUBJECT_INCLUSIVE) {
        Bounds listed = view_inclusive_union(view, chosen);
        return (Bounds){listed.low, listed.high + unlisted};
    }
    double sum = 0;
    for (size_t i = 0; i < view->functions.len; i++) {
        const Function *function = &view->functions.items[i];
        if (chosen[i])
            sum = gate->subject == SUBJECT_CALLS
                      ? sum + function->calls
                      : metric_combine(view->metric, sum, function->self);
    }
    return (Bounds){sum, sum + unlisted};
}

static Reading read_functions(RunStudy *study, const Gate *gate, const MetricViews *views) {
    bool is_inclusive =
        gate->subject == SUBJECT_INCLUSIVE || gate->subject == SUBJECT_MAX_INCLUSIVE;
    const RuledView *ruled = is_inclusive ? &views->inclusive : &views->self;
    if (is_inclusive && !view_has_inclusive(ruled->view))
        return missing(S("the profile has no inclusive cost; record it with call graphs"));
    size_t matches;
    const bool *chosen = matching_functions(study->scratch, ruled, gate->pattern, &matches);
    Bounds amount = function_amount(gate, ruled->view, chosen, views->self.view->unlisted);
    if (isnan(amount.low))
        return missing(S("the profile does not count calls"));
    Reading reading = from_part(study, ruled->view, amount);
    reading.matched = matches > 0;
    if (gate->subject == SUBJECT_CALLS) {
        reading.share_pct = UNKNOWN;
        reading.unit = UNIT_COUNT;
        reading.samples = 0;
    }
    return reading;
}

static Reading read_value(const RunStudy *study, const Gate *gate) {
    const RunSummary *summary = study->summary;
    const Quantity *quantity = gate_quantity(gate);
    bool is_of_solo = summary->recording->schedule == SCHEDULE_BOTH && is_judged_solo(gate);
    if (is_of_solo && !summary->solo)
        return missing(S("its solo run is missing"));
    if (is_of_solo && (quantity->better == BETTER_NEITHER || !gate->has_reference))
        summary = summary->solo;
    const Measurement *found = find_measurement(summary->measurements, gate->name);
    if (!found)
        return missing(quantity == &CPU_COST ? summary->cost_problem : S(""));
    Reading reading = {.share_pct = UNKNOWN,
                       .amount = {found->value, found->value},
                       .per_request = UNKNOWN,
                       .unit = found->quantity->unit,
                       .is_exact = found->quantity->is_exact,
                       .topics = found->quantity->topic,
                       .matched = true};
    // That rests on the shared run's CPU time, which compares only within its round.
    if (is_of_solo && gate->has_reference && quantity == &VALUES[VALUE_WALL_US_PER_REQ] &&
        !summary->harness.exists)
        reading.topics |= TOPIC_CPU;
    if (found->quantity == &UNRESOLVED)
        reading.amount.high +=
            100 * summary->split->buckets[study->settings->rules->buckets.len + BUCKET_UNLISTED];
    return reading;
}

static Reading read_profile(RunStudy *study, const Gate *gate) {
    const MetricViews *views = study_metric(study, gate->metric);
    if (!views && study->candidates.len)
        return missing(format(&study->summary->arena, "no profile has the metric " NAME,
                              ARG(gate->metric.len ? gate->metric : study->settings->metric)));
    if (!views)
        return missing(S("there is no profile"));
    const View *view = views->self.view;
    if (study->settings->thread && view->total == 0)
        return missing(S("--thread matches no thread with any cost"));
    if (gate->subject == SUBJECT_VALUE || gate->subject == SUBJECT_TOTAL)
        return from_amount(study, view->metric, (Bounds){view->total, view->total});
    if (gate->subject == SUBJECT_SHARE || gate->subject == SUBJECT_COST)
        return read_bucket(study, gate, view);
    return read_functions(study, gate, views);
}

// The corrected cost needs two arms. What a run gives towards it is a profile's cost per request.
Reading read_subject(RunStudy *study, const Gate *gate) {
    bool is_value = gate->subject == SUBJECT_VALUE && gate_quantity(gate) != &CORRECTED_CPU_COST;
    Reading reading = is_value ? read_value(study, gate) : read_profile(study, gate);
    if (!is_value)
        reading.topics = TOPIC_PROFILE | gate_profile_topics(study->settings->rules, gate);
    if (reading.topics & TOPIC_CPU && study->cpu_is_sampled)
        reading.topics |= TOPIC_PROFILE;
    reading.breakdown = breakdown_for_gate(study, gate);
    return reading;
}
