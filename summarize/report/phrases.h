// The report's sentences, as marked text. Plus always means more.
#pragma once

#include "summarize/judge/analysis.h"
#include "summarize/report/figures.h"

// "FAIL" and so on, in its tone; empty for no verdict.
Cell verdict_cell(Verdict verdict);

// Whether it counts an event of `perf stat`.
bool is_event_counter(const Quantity *quantity);
// Whether a row whose largest figure is this would only crowd a table. Gates and JSON still have
// it.
bool is_trivial(const Quantity *quantity, double largest);

// A long id is cut short, as git shows it. What follows it, such as "-dirty", stays.
Str short_commit(Arena *arena, Str commit);

// A path as it must be typed in a command.
Str path_argument(Arena *arena, Str path);
// The command that compares two arms by function. `metric` is empty for the default one.
Str diff_command(Arena *arena, Str before, Str after, Str metric);

// "." unless the sentence is a question.
const char *full_stop(Str sentence);

// How a reviewer is told of the drift correction.
#define AGAINST_UNCHANGED "measured against unchanged code"

// The scale that a quantity's figures before and after share.
double change_scale(const QuantityChange *change);
// The same for the cost that a comparison's rows divide up.
double whole_scale(const Comparison *comparison);
// The scale that the means of all arms share.
double scale_across_arms(const Analysis *analysis, const Quantity *quantity);

// Whether every arm is of a plain program, so that the report speaks of runs and not of requests.
bool is_of_programs(const Analysis *analysis);

// "`candidate` costs 8.2% more CPU per request than `main` [+6.9%, +9.4%]", or "takes 18.0% longer"
Str change_claim(Arena *arena, const Comparison *comparison, const Quantity *quantity,
                 Interval change);
// The same for the comparison's cost, which it must have.
Str cost_claim(Arena *arena, const Comparison *comparison, Interval change);
// The same with the drift correction's figure.
Str corrected_cost_claim(Arena *arena, const Comparison *comparison);
// Whether the raw change in cost could be chance.
bool is_within_noise(const Comparison *comparison);
// Arms that ran together met the same machine, so there is no drift to remove.
bool shows_correction(const Comparison *comparison);
// Where the change lies, or that none stands out from the noise. Empty without profiles.
Str cause_sentence(Arena *arena, const Comparison *comparison);
// The corrected change alone; empty if it adds nothing to the raw one.
Str corrected_sentence(Arena *arena, const Comparison *comparison);
// Empty unless there were enough runs for a correction.
Str drift_sentence(Arena *arena, const Comparison *comparison);

// What a gate measured: "+8.2% [+3.1%, +13.5%]", or "0.4% to 17.0%" on a cut-off report.
Str measured_phrase(Arena *arena, const GateResult *result);
// Why it could not be decided, or on what basis it was. May be empty.
Str gate_remark(Arena *arena, const GateResult *result);
