// The three lines that a reviewer decides from: the verdict and its size, the cause, what to do.
#pragma once

#include "summarize/judge/analysis.h"
#include "summarize/render/document.h"

// What the three lines are about.
typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const GateResult *deciding; // NULL without gates
    const Comparison *leading;  // the deciding gate's, else that whose cost rose most; may be NULL
} Story;

Story story_of(Arena *arena, const Analysis *analysis);

// Whether the gate is on the relative change in its comparison's cost.
bool gates_cost(const GateResult *result);
// Whether the profile's split bears on the verdict. A gate that did not pass is explained in its
// own quantity, or not at all.
bool tells_of_split(const Story *story);
// The finding that bears on the verdict; may be NULL.
const Finding *story_finding(const Story *story);

// The comparison's change that a gate in percent judges; NULL for any other gate.
const QuantityChange *gated_change(const GateResult *result);
// The limit as it was written or, where that is wider, the amount that the gate ignores.
Str limit_phrase(Arena *arena, const GateResult *result);
// For a failure's headline: ", with the same CPU time and peak memory". May be empty, as may all
// below.
Str unchanged_costs(const Story *story);
// For a failure that no profile explains: its figures, and what else the totals tell.
Str totals_sentence(const Story *story);
// For a pass: the other quantities that were gated.
Str checked_sentence(const Story *story);
// The costs that clearly rose beyond the default limits, with no gate on their change.
Str ungated_sentences(const Story *story);

// "To look closer: profsum diff ...". The finding may be NULL.
Str diff_advice(Arena *arena, const Comparison *comparison, const Finding *finding);

Str headline_sentence(const Story *story);
Str cause_sentences(const Story *story);
// What was measured, and what to do about the verdict.
Str next_sentences(const Story *story);

static inline void add_sentence(Text *text, Str sentence) {
    if (sentence.len)
        text_add_item(text, " ", sentence);
}
