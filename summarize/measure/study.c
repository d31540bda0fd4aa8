#include "summarize/measure/study.h"

const MetricViews *study_metric(RunStudy *study, Str metric) {
    metric = metric.len ? metric : study->settings->metric;
    const Candidate *candidate = candidate_with(study->candidates, metric);
    if (!candidate)
        return NULL;
    const Metric *found =
        metric.len ? profile_find_metric(candidate->profile, metric) : candidate->metric;
    for (size_t i = 0; i < study->views.len; i++)
        if (study->views.items[i]->self.view->metric == found)
            return study->views.items[i];
    const Pattern *thread = study->settings->thread;
    MetricViews *views = NEW(study->scratch, MetricViews);
    views->candidate = candidate;
    views->self = views->inclusive =
        ruled_view(study->scratch, study->matcher, candidate->profile, found, thread, false);
    const Candidate *other = inclusive_companion(study->candidates, candidate, found->name);
    const Profile *companion = other->profile;
    views->companion = other == candidate ? NULL : other->input;
    bool can_filter = !thread || interned(&companion->threads, 0).len;
    if (companion != candidate->profile && can_filter)
        views->inclusive = ruled_view(study->scratch, study->matcher, companion,
                                      profile_find_metric(companion, found->name), thread, false);
    PUSH(study->scratch, &study->views, views);
    return views;
}
