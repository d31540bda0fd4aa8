// The rule of trust: a pass is a claim, and needs evidence.
#pragma once

#include "classify/rules.h"
#include "summarize/model/doubt.h"

extern const char *const EFFECT_NAMES[EFFECT_COUNT];

// `rules` may be NULL. Their `allow` statements lower a block to a warning.
Effect doubt_effect(DoubtKind kind, const Rules *rules);
// Gravest first, and otherwise in their order.
void sort_doubts(Doubts doubts, const Rules *rules);

// What a verdict rests on.
typedef struct {
    unsigned topics;
    Str subject; // as its gate spells it
    Str metric;  // empty unless it was read off a profile
} Grounds;

// Whether the doubt keeps a gate with these grounds from passing.
bool doubt_blocks(const Doubt *doubt, const Rules *rules, Grounds grounds);

// Fails on the first doubt that refuses a report. `place` is what the message is about.
bool check_refusals(Doubts doubts, Str place, Error *error);
// Fails on an `allow` of something that is no kind of doubt, or cannot be allowed.
bool check_allowances(const Rules *rules, Error *error);
