// Reads what top, show, stacks, diff and classify are given: profiles, or runs and arms to pool.
#pragma once

#include "summarize/cli/open_profile.h"

// The flags of ProfileOptions that apply to the second of two operands.
extern const Flag AFTER_FLAGS[];

// Loads the rules, and opens one operand, or two that are to be compared. `command` is for the
// message that says what to type instead.
bool open_operands(Invocation *invocation, const char *command, Strs given,
                   const ProfileOptions *options, RuleUse use, OpenProfile *opened);

// Opens two profiles, of which only `input` and `pooled` are set, on the metric that the options
// name, or on the first one's default. The rules must be loaded.
bool open_pair(Invocation *invocation, const ProfileOptions *options, OpenProfile pair[2]);
