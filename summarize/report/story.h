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

Str headline_sentence(const Story *story);
Str cause_sentences(const Story *story);
// What was measured, and what to do about the verdict.
Str next_sentences(const Story *story);

static inline void add_sentence(Text *text, Str sentence) {
    if (sentence.len)
        text_add_item(text, " ", sentence);
}
