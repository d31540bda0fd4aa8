// profsum summarize, the default command
#include "summarize/cli/summary.h"
#include "summarize/cli/symbol_flags.h"

static bool run(Invocation *invocation, const void *options, Strs operands) {
    return summarize(invocation, options, operands);
}

const Command SUMMARIZE_COMMAND = {
    .name = "summarize",
    .operands = "ROOT...",
    .summary = "Report on capture directories or snapshots, and check the gates (the default)",
    .examples = "profsum captures\n"
                "profsum captures --gate 'cpu_us_per_req <= +5% vs baseline' --comment comment.md\n"
                "profsum captures --rules my.rules --baseline main.json.gz --html report.html",
    .groups = {SUMMARY_FLAG_GROUPS(0), {SYMBOL_FLAGS, offsetof(SummaryOptions, experiment.search)}},
    .defaults = &(SummaryOptions)SUMMARY_DEFAULTS,
    .options_size = sizeof(SummaryOptions),
    .run = run,
};
