#include "summarize/measure/run_split.h"

#include "summarize/measure/ranking.h"
#include "summarize/measure/unwinding.h"

static Str per_request_name(Arena *arena, const Metric *metric) {
    return format(arena, "%.*s_per_req", ARG(metric->name));
}

static void add_total(RunStudy *study, const Metric *metric, Str file) {
    Quantity total = {.name = metric->name,
                      .title = format(study->scratch, NAME, ARG(metric->name)),
                      .unit = metric->unit,
                      .topic = TOPIC_PROFILE,
                      .is_exact = metric->traits & METRIC_EXACT,
                      .shown = SHOWN_WITH_TOTALS,
                      .metric = metric->name};
    summary_add_new(study->summary, total, metric_total(metric), file);
    if (metric->traits & (METRIC_LEVEL | METRIC_MAXIMUM))
        return;
    total.name = per_request_name(study->scratch, metric);
    total.title = format(study->scratch, NAME "/req", ARG(metric->name));
    total.per = PER_REQUEST;
    total.decimals = DECIMALS_TO_SUIT;
    summary_add_new(study->summary, total,
                    metric_total(metric) / study_value(study, VALUE_REQUESTS), file);
}

static const Measurement *cost_of_split(const RunStudy *study, const Metric *metric) {
    Measurements all = study->summary->measurements;
    if (!metric_has_own_total(metric))
        return metric->traits & METRIC_ON_CPU ? find_measurement(all, CPU_COST.name) : NULL;
    const Measurement *per_request =
        find_measurement(all, per_request_name(study->scratch, metric));
    if (per_request && per_request->quantity->topic == TOPIC_PROFILE)
        return per_request;
    return find_measurement(all, metric->name);
}

// Keeps the functions that have self cost or are watched, once each.
typedef struct {
    RunStudy *study;
    FunctionNumbers numbers;
    Ids kept; // by number: the place among the summary's functions, or NO_ID
    Text buffer;
} Keeper;

// The views of a run share a matcher, and so their ids of symbols.
static uint32_t *kept_place(Keeper *keeper, const View *view, const Function *function) {
    Arena *scratch = keeper->study->scratch;
    uint32_t number = function_number(scratch, &keeper->numbers,
                                      view->options.symbols[function->frame], function->name);
    EXTEND(scratch, &keeper->kept, (size_t)number + 1, NO_ID);
    return &keeper->kept.items[number];
}

static uint32_t keep_function(Keeper *keeper, const View *view, uint32_t id) {
    RunSummary *summary = keeper->study->summary;
    const Function *function = &view->functions.items[id];
    uint32_t *kept = kept_place(keeper, view, function);
    if (*kept == NO_ID) {
        *kept = (uint32_t)summary->split.functions.len;
        Str key = function_key(&keeper->buffer, function->name);
        key = key.data == function->name.symbol.data ? key : str_copy(&summary->arena, key);
        PUSH(&summary->arena, &summary->split.functions,
             (FunctionShare){function->name, key, function->self / view->whole,
                             function->inclusive / view->whole, function->calls,
                             cost_per_call(view, function)});
        return *kept;
    }
    FunctionShare *share = &summary->split.functions.items[*kept];
    share->inclusive = fmax(share->inclusive, function->inclusive / view->whole);
    return *kept;
}

static void keep_portions(Keeper *keeper, const View *view, const Split *split) {
    RunSummary *summary = keeper->study->summary;
    uint32_t *kept = NEW_ARRAY(keeper->study->scratch, uint32_t, view->functions.len);
    for (size_t i = 0; i < view->functions.len; i++)
        kept[i] = NO_ID;
    RESERVE(&summary->arena, &summary->split.portions, split->portions.len);
    RESERVE(&summary->arena, &summary->split.functions, split->portions.len);
    EACH (const Portion, portion, split->portions) {
        if (kept[portion->function] == NO_ID)
            kept[portion->function] = keep_function(keeper, view, portion->function);
        PUSH(
            &summary->arena, &summary->split.portions,
            (PortionShare){kept[portion->function], portion->bucket, portion->cost / split->whole});
    }
    summary->split.calls = find_calls(&summary->arena, view, kept);
}

static void keep_watched(Keeper *keeper, const MetricViews *views) {
    RunSummary *summary = keeper->study->summary;
    const Rules *rules = keeper->study->settings->rules;
    summary->split.watched = NEW_ARRAY(&summary->arena, Ids, rules->watches.len);
    for (size_t i = 0; i < rules->watches.len; i++) {
        const RuledView *ruled = &views->inclusive;
        Ids watched = watched_functions(keeper->study->scratch, ruled, &rules->watches.items[i]);
        if (!watched.len && ruled->view != views->self.view) { // such a report may lack modules
            ruled = &views->self;
            watched = watched_functions(keeper->study->scratch, ruled, &rules->watches.items[i]);
        }
        EACH (const uint32_t, id, watched)
            PUSH(&summary->arena, &summary->split.watched[i],
                 keep_function(keeper, ruled->view, *id));
    }
}

// Inclusive cost from a second report goes to the functions that the first one gave.
static void borrow_inclusive(Keeper *keeper, const View *companion) {
    for (uint32_t id = 0; id < companion->functions.len; id++)
        if (*kept_place(keeper, companion, &companion->functions.items[id]) != NO_ID)
            keep_function(keeper, companion, id);
}

static bool has_gate_on_stacks(const Rules *rules) {
    EACH (const Gate, gate, rules->gates)
        if (gate_profile_topics(rules, gate) & TOPIC_STACKS)
            return true;
    return false;
}

// NULL if no causes are sought in the metric, or it has its tree already.
static const StackTree *keep_tree(RunStudy *study, const MetricViews *views) {
    RunSummary *summary = study->summary;
    const View *view = views->self.view;
    const Metric *metric = view->metric;
    EACH (const MetricTree, kept, summary->trees)
        if (str_equal(kept->metric, metric->name))
            return NULL;
    if (!study->settings->finds_causes || metric->traits & METRIC_MAXIMUM || !(view->whole > 0))
        return NULL;
    const Measurement *cost = cost_of_split(study, metric);
    const StackTree *tree = call_structure(&summary->arena, &views->self);
    PUSH(&summary->arena, &summary->trees,
         (MetricTree){.metric = str_copy(&summary->arena, metric->name),
                      .tree = tree,
                      .whole = view->whole,
                      .samples = metric->traits & METRIC_EXACT ? NAN : view->profile->sample_count,
                      .cost_of = cost ? cost->quantity : NULL,
                      .cost = cost ? cost->value : NAN});
    return tree;
}

// So that a failed gate can be explained in its own metric.
static void keep_gated_trees(RunStudy *study) {
    EACH (const Gate, gate, study->settings->rules->gates) {
        Str metric = gate_metric(gate, study->summary->measurements);
        const MetricViews *views = metric.len ? study_metric(study, metric) : NULL;
        if (views)
            keep_tree(study, views);
    }
}

static void split_run(RunStudy *study, const MetricViews *views) {
    RunSummary *summary = study->summary;
    Arena *arena = &summary->arena;
    const View *view = views->self.view;
    const Metric *metric = view->metric;
    const Input *input = views->candidate->input;
    const Measurement *cost = cost_of_split(study, metric);
    Split split = split_view(study->scratch, &views->self);
    summary->split =
        (RunSplit){.exists = true,
                   .path = str_copy(arena, input->path),
                   .format = str(input->kind->name),
                   .metric = str_copy(arena, metric->name),
                   .unit = metric->unit,
                   .traits = metric->traits,
                   .has_stacks = view->profile->has_stacks,
                   .whole = split.whole,
                   .sample_count = view->profile->sample_count,
                   .window_s = view->profile->window_s,
                   .cost_of = cost ? cost->quantity : NULL,
                   .cost = cost ? cost->value : NAN,
                   .buckets = NEW_ARRAY(arena, double, bucket_count(study->settings->rules))};
    for (size_t i = 0; i < bucket_count(study->settings->rules); i++)
        summary->split.buckets[i] = split.buckets[i] / split.whole;
    const StackTree *tree = keep_tree(study, views);
    if (study->settings->keeps_stacks)
        summary->split.stacks = tree && tree->shape == SHAPE_STACKS
                                    ? tree
                                    : stack_tree_new(arena, view, &views->self, true);
    Keeper keeper = {study, .buffer = {.arena = study->scratch}};
    keep_portions(&keeper, view, &split);
    keep_watched(&keeper, views);
    if (views->inclusive.view != view)
        borrow_inclusive(&keeper, views->inclusive.view);
    double unresolved_pct = percent_of(split.unresolved, split.whole);
    if (view->total > 0) // --thread may have left nothing
        summary_add(summary, (Measurement){&UNRESOLVED, unresolved_pct, input->path, NAN});
    if (has_gate_on_stacks(study->settings->rules)) {
        Unwinding unwinding = measure_unwinding(view);
        summary->split.callerless_pct = unwinding.callerless_pct;
        summary->split.broken_pct = unwinding.broken_pct;
    }
}

static bool split_if_possible(RunStudy *study) {
    const MetricViews *views = study_metric(study, S(""));
    if (!views)
        return !study->candidates.len ||
               FAIL_AT(study->error, study->run->origin, 0,
                       "no profile has the metric " NAME "; `profsum inspect` lists them",
                       ARG(study->settings->metric));
    const Metric *metric = views->self.view->metric;
    if (metric->traits & METRIC_MAXIMUM || !(metric_total(metric) > 0))
        RUN_DOUBT(study->summary, DOUBT_INCOMPLETE, views->candidate->input->path,
                  NAME " %s, so there is nothing to split", ARG(metric->name),
                  metric->traits & METRIC_MAXIMUM ? "is a maximum" : "is zero");
    else
        split_run(study, views);
    return true;
}

static void keep_types(RunStudy *study) {
    RunSummary *summary = study->summary;
    EACH (const Input, input, study->run->inputs) {
        if (input->kind->role != ROLE_ALLOCATIONS || !input->profile || summary->types.len)
            continue;
        const View *view = view_new(study->scratch, input->profile,
                                    input->profile->metrics.items[0], (ViewOptions){0});
        double requests = input->profile->window_s * study_value(study, VALUE_RPS);
        EACH (const Function, type, view->functions)
            PUSH(&summary->arena, &summary->types,
                 (TypeShare){str_copy(&summary->arena, type->name.symbol),
                             view_share_pct(view, type->self),
                             requests > 0 ? type->self / requests : NAN});
    }
}

bool measure_profiles(RunStudy *study) {
    EACH (const Candidate, candidate, study->candidates)
        for (size_t i = 0; i < candidate->profile->metrics.len; i++)
            if (metric_has_own_total(candidate->profile->metrics.items[i]))
                add_total(study, candidate->profile->metrics.items[i], candidate->input->path);
    keep_types(study);
    if (!split_if_possible(study))
        return false;
    if (study->summary->split.exists)
        keep_gated_trees(study);
    return true;
}
