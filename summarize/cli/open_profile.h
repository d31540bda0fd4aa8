// What the commands on single profiles share: their flags, their rules, and the view they ask for.
#pragma once

#include "summarize/capture/load.h"
#include "summarize/cli/output.h"
#include "summarize/cli/symbol_flags.h"
#include "summarize/experiment/rule_set.h"
#include "summarize/report/profile_report.h"

typedef struct {
    const char *metric, *thread, *symbols, *trigger;
    const char *symbols_after, *binary_after; // for the second of two operands
    SymbolOptions search;
    Strs rules;
    size_t limit;
} ProfileOptions;

enum { DEFAULT_LIMIT = 20 };

#define PROFILE_DEFAULTS                                                                           \
    { .limit = DEFAULT_LIMIT }

extern const Flag PROFILE_FLAGS[];

// Loads and finishes the invocation's rules.
bool load_rules(Invocation *invocation, Strs names, RuleUse use);

// The metric of that name, or the profile's default if `name` is NULL.
bool choose_metric(Invocation *invocation, const Input *input, const char *name,
                   const Metric **metric);

// The rules must be loaded.
bool open_profile(Invocation *invocation, const Input *input, const ProfileOptions *options,
                  bool split_modules, OpenProfile *opened);
