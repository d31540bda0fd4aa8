// The main report, from its options to all its outputs.
#pragma once

#include "summarize/cli/publish.h"

typedef struct {
    ExperimentOptions experiment;
    PublishOptions publish;
    bool is_strict;
    bool leaves_git_alone; // for a caller that may read only the paths that it names
} SummaryOptions;

#define SUMMARY_DEFAULTS                                                                           \
    { .experiment = EXPERIMENT_DEFAULTS, .publish = PUBLISH_DEFAULTS }

extern const Flag SUMMARY_FLAGS[];

// The flag groups for SummaryOptions that lie at `offset` in a command's options.
// clang-format off
#define SUMMARY_FLAG_GROUPS(offset) \
    {SUMMARY_FLAGS, (offset)}, \
    {FORMAT_FLAGS, (offset) + offsetof(SummaryOptions, publish.output)}, \
    {OUTPUT_FLAGS, (offset) + offsetof(SummaryOptions, publish.output)}, \
    {PUBLISH_FLAGS, (offset) + offsetof(SummaryOptions, publish)}
// clang-format on

// Checks the options, the templates and the rules, and opens the invocation's experiment.
bool summary_open(Invocation *invocation, const SummaryOptions *options, Publisher *publisher);
// Reports the experiment's analysis, and sets the outcome's status.
bool summary_publish(Invocation *invocation, const SummaryOptions *options,
                     const Publisher *publisher);

// Both, for these directories and snapshots.
bool summarize(Invocation *invocation, const SummaryOptions *options, Strs roots);
