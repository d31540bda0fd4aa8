#include "summarize/measure/run_costs.h"

#include "summarize/measure/ranking.h"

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
    total.name = format(study->scratch, "%.*s_per_req", ARG(metric->name));
    total.title = format(study->scratch, NAME "/req", ARG(metric->name));
    total.per = PER_REQUEST;
    total.decimals = DECIMALS_TO_SUIT;
    summary_add_new(study->summary, total,
                    metric_total(metric) / study_value(study, VALUE_REQUESTS), file);
}

// The function of another view that has this one's key; NULL if there is none. Views of one run
// share a matcher, which gives equal symbols one address.
static const Function *namesake_in(Arena *scratch, const View *view, const Function *function) {
    Text wanted = {.arena = scratch}, buffer = {.arena = scratch};
    EACH (const Function, other, view->functions)
        if (other->name.symbol.data == function->name.symbol.data &&
            str_equal(function_key(&buffer, other->name), function_key(&wanted, function->name)))
            return other;
    return NULL;
}

// Self and inclusive cost may come from two reports. `function` is of `view`, which is either one.
static ListedRow watch_row(RunStudy *study, const MetricViews *views, const View *view,
                           uint32_t id) {
    const Function function = view->functions.items[id];
    const View *self = views->self.view, *inclusive = views->inclusive.view;
    const Function *own = view == self ? &function : namesake_in(study->scratch, self, &function),
                   *outer = view == inclusive ? &function
                                              : namesake_in(study->scratch, inclusive, &function);
    double inclusive_pct = outer ? percent_of(outer->inclusive, inclusive->whole) : NAN;
    Text key = {.arena = &study->summary->arena};
    return (ListedRow){.name = own && own->self != 0 ? own->name : function.name,
                       .key = function_key(&key, function.name),
                       .self_pct = own ? percent_of(own->self, self->whole)
                                       : percent_of(function.self, view->whole),
                       .inclusive_pct = inclusive_pct,
                       .inclusive = inclusive_pct / 100 * self->whole,
                       .calls = function.calls,
                       .per_call = cost_per_call(view, &function)};
}

static ListedRows watch_rows(RunStudy *study, const MetricViews *views, const Watch *watch) {
    const RuledView *ruled = &views->inclusive;
    Ids watched = watched_functions(study->scratch, ruled, watch);
    if (!watched.len && ruled->view != views->self.view) { // such a report may lack modules
        ruled = &views->self;
        watched = watched_functions(study->scratch, ruled, watch);
    }
    ListedRows rows = {0};
    EACH (const uint32_t, id, watched)
        PUSH(&study->summary->arena, &rows, watch_row(study, views, ruled->view, *id));
    return rows;
}

// NULL if the metric has nothing to divide up.
static const Breakdown *add_cost(RunStudy *study, const MetricViews *views) {
    RunSummary *summary = study->summary;
    const Rules *rules = study->settings->rules;
    const Metric *metric = views->self.view->metric;
    if (metric->traits & METRIC_MAXIMUM || !(metric_total(metric) > 0))
        return NULL;
    for (size_t i = 0; i < summary->costs.len; i++)
        if (str_equal(summary->costs.items[i]->metric, metric->name))
            return summary->costs.items[i];
    Breakdown *breakdown = breakdown_new(&summary->arena, &views->self);
    breakdown->path = str_copy(&summary->arena, views->candidate->input->path);
    breakdown->format = str(views->candidate->input->kind->name);
    breakdown->watches = NEW_ARRAY(&summary->arena, ListedRows, rules->watches.len);
    for (size_t i = 0; i < rules->watches.len; i++)
        breakdown->watches[i] = watch_rows(study, views, &rules->watches.items[i]);
    PUSH(&summary->arena, &summary->costs, breakdown);
    return breakdown;
}

// The first in the run's best profile that has one; NULL if none does.
static const Metric *metric_of_resource(const RunStudy *study, Resource resource) {
    EACH (const Candidate, candidate, study->candidates)
        for (size_t i = 0; !is_explanation(candidate) && i < candidate->profile->metrics.len; i++)
            if (metric_resource(candidate->profile->metrics.items[i]) == resource)
                return candidate->profile->metrics.items[i];
    return NULL;
}

const Breakdown *breakdown_for_gate(RunStudy *study, const Gate *gate) {
    const Breakdown *split = study->summary->split;
    const Measurement *measurement = find_measurement(study->summary->measurements, gate->name);
    const Quantity *quantity =
        gate->subject == SUBJECT_VALUE && measurement ? measurement->quantity : gate_quantity(gate);
    Str name = quantity ? quantity->metric : gate->metric;
    if (gate->subject == SUBJECT_VALUE && !name.len) {
        Resource resource = quantity ? quantity_resource(quantity) : RESOURCE_OTHER;
        const Metric *metric = metric_of_resource(study, resource);
        if (resource == RESOURCE_OTHER || !metric)
            return NULL;
        if (split && split->resource == resource)
            return split;
        name = metric->name;
    }
    const MetricViews *views = study_metric(study, name);
    return views ? add_cost(study, views) : NULL;
}

static void keep_profile(RunSummary *summary, const MetricViews *views) {
    Arena *arena = &summary->arena;
    const View *view = views->self.view;
    const Input *input = views->candidate->input;
    Profile *copy = profile_new(arena, view->profile->has_stacks);
    profile_merge(copy, view->profile);
    summary->kept = NEW(arena, KeptProfile);
    *summary->kept = (KeptProfile){
        copy, profile_metric(copy, view->metric->name, view->metric->unit, view->metric->traits),
        input->kind, str_copy(arena, input->path)};
    if (views->companion)
        RUN_DOUBT(summary, DOUBT_READING, input->path, "it has only self cost")->advice =
            format(arena, "for inclusive cost, name the file " NAME, ARG(views->companion->path));
}

static bool split_if_possible(RunStudy *study) {
    RunSummary *summary = study->summary;
    const MetricViews *views = study_metric(study, S(""));
    // Only some runs have the profiles that explain.
    bool may_lack = study->settings->may_lack_metric || !candidate_with(study->candidates, S("")) ||
                    explaining_metric(study->settings->metric);
    if (!views) {
        return may_lack ||
               FAIL_AT(study->error, study->run->origin, 0,
                       "no profile has the metric " NAME "; `profsum inspect` lists them",
                       ARG(study->settings->metric));
    }
    const Metric *metric = views->self.view->metric;
    summary->split = add_cost(study, views);
    if (study->settings->keeps_profiles)
        keep_profile(summary, views);
    if (!summary->split)
        RUN_DOUBT(summary, DOUBT_INCOMPLETE, views->candidate->input->path,
                  NAME " %s, so there is nothing to split", ARG(metric->name),
                  metric->traits & METRIC_MAXIMUM ? "is a maximum" : "is zero");
    else if (views->self.view->total > 0) // --thread may have left nothing
        summary_add(summary, (Measurement){&UNRESOLVED, summary->split->unresolved_pct,
                                           summary->split->path, NAN});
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
        EACH (const Function, type, view->functions) {
            Str name = str_copy(&summary->arena, type->name.symbol);
            PUSH(&summary->arena, &summary->types,
                 (ListedRow){{name},
                             name,
                             view_share_pct(view, type->self),
                             NAN,
                             requests > 0 ? type->self / requests : NAN});
        }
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
    EACH (const Candidate, candidate, study->candidates)
        if (is_explanation(candidate))
            add_cost(study, study_metric(study, candidate->metric->name));
    return true;
}
