// profsum record
#include "summarize/cli/project.h"
#include "summarize/cli/recording.h"

static bool run(Invocation *invocation, const void *given, Strs operands) {
    RecordingOptions options = *(const RecordingOptions *)given;
    bool has_command = options.record.run || options.record.arms.len;
    Str project_file = has_command ? S("") : find_project_file(&invocation->arena, true);
    Publisher publisher = {0};
    return recording_open(invocation, &options, project_file, operands, &publisher) &&
           recording_run(invocation, &options, &publisher);
}

const Command RECORD_COMMAND = {
    .name = "record",
    .operands = "[BENCHMARK]...",
    .summary = "Run benchmarks side by side until the gates are decided, and report on them",
    .examples = "profsum record --against main --build make --run './app in.txt'\n"
                "profsum record --arm baseline=./old --arm candidate=./new --gate 'cpu_us_per_req "
                "<= +1% vs baseline'\n"
                "profsum record --against main --build make --run './server $PROFSUM_PORT' --load "
                "'wrk -d2s http://127.0.0.1:$PROFSUM_PORT/'",
    .groups = {RECORDING_FLAG_GROUPS},
    .defaults = &(RecordingOptions)RECORDING_DEFAULTS,
    .options_size = sizeof(RecordingOptions),
    .refuses_repeats = true,
    .run = run,
    .own_directory = recording_directory,
};
