// The result for one scenario: arms, comparisons, gates, doubts and one verdict.
#pragma once

#include "summarize/compare/lineup.h"
#include "summarize/judge/coverage.h"
#include "summarize/judge/gates.h"

typedef struct Analysis Analysis;

typedef struct {
    const Analysis *const *items;
    size_t len;
} Analyses;

// How one comparison of a scenario stands in its suite.
typedef struct {
    const Analysis *scenario;
    const Comparison *comparison; // NULL if the scenario has none
    const QuantityChange *change; // the leading one; NULL if there is nothing to compare
    Interval best;                // that change in percent, by the best evidence
    bool is_by_profiles;          // which is then the correction for drift, and not the totals
    bool is_clear;                // allowing for the number of scenarios
} Standing;

typedef VEC(Standing) Standings;

struct Analysis {
    const Settings *settings;
    Str scenario;         // whose arms and comparisons these are; empty if there are no scenarios
    bool is_of_solo_runs; // since CPU time rose in those as it did not in the shared ones
    Arms arms;
    Comparisons comparisons;         // with the baseline first, then those that gates ask for
    VEC(GateResult) gates;           // in the order of the rules, then of the arms
    Doubts doubts;                   // gravest first
    Verdict verdict;                 // of the gates that do not only warn
    const GateResult *deciding;      // the gate that the headline is about; NULL without gates
    VEC(const Analysis *) scenarios; // of a suite; see suite.h
    Standings standings;             // of those, in their order
};

// An array of one for each scope. Errors go to the searcher's.
Analysis *analyse_scenarios(Arena *arena, const Settings *settings, Scopes scopes,
                            Searcher *searcher);

// Sets the verdict and the deciding gate from the gates.
void settle_verdict(Analysis *analysis);
