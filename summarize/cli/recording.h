// What the commands that record share. Unlike the others they write as they go, since they may take
// minutes.
#pragma once

#include "summarize/cli/summary.h"
#include "summarize/record/record.h"

typedef struct {
    PlanFlags record;
    SummaryOptions summary;
} RecordingOptions;

#define RECORDING_DEFAULTS                                                                         \
    { .record = PLAN_DEFAULTS, .summary = SUMMARY_DEFAULTS }

extern const Flag RECORDING_FLAGS[];

#define RECORDING_FLAG_GROUPS                                                                      \
    {RECORDING_FLAGS, 0}, SUMMARY_FLAG_GROUPS(offsetof(RecordingOptions, summary))

// Opens the publisher and the experiment, and completes the options from the rules' statements.
// `project_file` may be empty. `chosen` names its benchmarks, or is empty for all.
bool recording_open(Invocation *invocation, RecordingOptions *options, Str project_file,
                    Strs chosen, Publisher *publisher);
// The same with `check`'s gates, and the repository's file. `own_folder` is profsum's within the
// git directory, or empty if --out is given.
bool checking_open(Invocation *invocation, RecordingOptions *options, Strs chosen,
                   Publisher *publisher, Str *own_folder);
// Records, and reports.
bool recording_run(Invocation *invocation, const RecordingOptions *options,
                   const Publisher *publisher);

// Makes the invocation's error its outcome. Unlike other errors, a recording's is followed by a log
// and by lines on what is `saved`, and its status may be a signal's.
void recording_fail(Invocation *invocation, const RecordResult *result, Str saved);

// For a Command's `own_directory`.
const char *recording_directory(const void *options);
