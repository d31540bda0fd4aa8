// Judges one gate on one arm. docs/gates.md gives the rules.
#pragma once

#include "summarize/compare/findings.h"
#include "summarize/compare/lineup.h"
#include "summarize/judge/decide.h"
#include "summarize/judge/trust.h"

typedef struct {
    const Gate *gate;
    Str scenario;
    size_t scenario_count;        // that the gate covers
    Str arm_name;                 // empty if the gate found no arm to judge
    const Arm *arm;               // NULL then, and for an arm without data
    const Comparison *comparison; // NULL for an absolute gate, or without its reference
    Verdict verdict;
    Str reason; // where the interval alone does not explain the verdict
    Grounds grounds;
    const Finding *finding; // in the gate's own quantity; NULL if there is none
    const Doubt *blocker;   // what kept it from passing, or NULL

    Limit limit;
    Unit unit; // of the limit and of the figures below
    // On a cut-off report the subject is known only within bounds, and there is an interval for
    // each; otherwise they are the same.
    Interval least, most;
    bool is_single_run, is_worst_run;
    bool fails_alone;      // but not among as many scenarios as it covers
    bool is_excused;       // it passes only since its rise is of code that moved
    bool was_cut_short;    // its recording ended early, undecided and with the estimate beyond the
                           // limit
    double detectable;     // the smallest change that these runs could show; NaN if not known
    double runs_needed;    // per arm, to decide; NaN if not known or over a thousand
    double runs_with_luck; // the same, if the estimate is a standard error too near its limit
} GateResult;

typedef struct {
    Arena *arena;
    const Settings *settings;
    Arms arms;
    const size_t *coverage; // by gate: the number of scenarios that it covers
    Error *error;           // for a limit that is not in a unit of its subject
} Judge;

// `index` is the gate's among the rules'. A gate with a reference needs `comparison`.
GateResult judge_gate(const Judge *judge, size_t index, const Arm *arm,
                      const Comparison *comparison);

GateResult gate_without_arm(const Gate *gate, Str reason);
GateResult gate_without_data(const Gate *gate, const Arm *arm, Str reason);
// Whether its estimate is beyond its limit, however wide the interval.
bool estimate_is_beyond(const GateResult *result);
// Whether only the number of scenarios leaves it undecided.
static inline bool could_be_chance(const GateResult *result) {
    return result->verdict == VERDICT_INCONCLUSIVE && result->fails_alone;
}
// The exit status that it asks for.
int gate_status(const GateResult *result, bool is_strict);

// Too little evidence blocks a pass, but not a failure.
void withhold_pass(GateResult *result, Str reason);
