// Which gates apply to which scenarios.
#pragma once

#include "summarize/measure/run_summary.h"

// What one scenario is judged on.
typedef struct {
    Str scenario;
    RunSummaries runs, saved; // as analyse takes them
    Strs absent_arms;         // that only other scenarios have
    Doubts doubts;            // that show only beside the other scenarios
    bool is_new;              // the baseline lacks it
    const bool *is_covered;   // by gate
    const size_t *coverage;   // by gate: the number of scenarios that it covers
} Scope;

typedef VEC(Scope) Scopes;

bool has_data(RunSummaries runs);

// Fills in what each scope says of the gates, and gives their coverage. `runs` are those of all.
const size_t *cover_scopes(Arena *arena, const Rules *rules, Searcher *searcher, Scopes scopes,
                           RunSummaries runs);

// Whether two gates are on one quantity, or on two forms of it.
bool gates_overlap(const Gate *a, const Gate *b);
