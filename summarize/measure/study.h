// A run while it is being measured, and the views of its profiles that are made on the way.
#pragma once

#include "summarize/measure/profile_choice.h"
#include "summarize/measure/run_summary.h"

// One metric of a run. Self and inclusive cost can come from two reports of the same recording.
typedef struct {
    const Candidate *candidate;
    const Input *companion; // that has the inclusive cost, if another file does
    RuledView self, inclusive;
} MetricViews;

typedef struct {
    Arena *scratch;
    const Settings *settings;
    Matcher *matcher;
    const Run *run;
    RunSummary *summary;
    Error *error;
    bool cpu_is_accounted; // by a tool such as perf stat, and not stated or taken from a profile
    bool cpu_is_sampled;   // taken from a profile's clock
    Candidates candidates;
    VEC(MetricViews *) views; // made when first asked for
} RunStudy;

// NULL if no profile has the metric. An empty name is the split's metric.
const MetricViews *study_metric(RunStudy *study, Str metric);

// NaN if the run lacks it.
static inline double study_value(const RunStudy *study, ValueId id) {
    return measured(study->summary->measurements, &VALUES[id]);
}
