// Which of a run's profiles answers which question.
#pragma once

#include "summarize/model/cost.h"
#include "summarize/model/run.h"

typedef struct {
    const Input *input; // the first, if several add up
    const Profile *profile;
    const Metric *metric; // the one that suits a split best
} Candidate;

// A run's profiles, best first: CPU time before wall time before other metrics, then by format,
// then by detail. Parts that add up are merged, and of a series only the last is kept.
typedef VEC(Candidate) Candidates;

Candidates rank_profiles(Arena *arena, const Run *run);

// The best with this metric, or NULL. `metric` is empty for the best of all.
const Candidate *candidate_with(Candidates candidates, Str metric);
// For a profile without inclusive cost, another report of the same recording that has it; else
// the candidate itself.
const Candidate *inclusive_companion(Candidates candidates, const Candidate *candidate, Str metric);

bool are_one_recording(const Candidate *a, const Candidate *b);
// A profile of equal standing that differs, and was preferred for no good reason; else NULL.
const Candidate *find_rival(Candidates candidates, const Candidate *candidate);

// False for sampled time, whose total says how long the profiler ran, not what the work cost.
bool metric_has_own_total(const Metric *metric);

// Whether a recording took it only to explain a rise.
static inline bool is_explanation(const Candidate *candidate) {
    return explaining_metric(candidate->metric->name) != NULL;
}
