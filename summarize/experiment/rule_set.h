// The rules that a user names, together with the packs that go without saying.
#pragma once

#include "classify/rules.h"

typedef enum {
    RULES_AS_GIVEN,
    RULES_WITH_NAMES,   // after the pack `names`
    RULES_WITH_BUCKETS, // after `names` and `libraries`, and before `auto` unless they define a
                        // bucket
} RuleUse;

// Loads, finishes and checks zeroed rules. `gates` are given without their leading word.
bool load_rule_set(Rules *rules, Strs names, Strs gates, RuleUse use, Error *error);
