// profsum classify
#include "summarize/cli/queries.h"

static const Flag FLAGS[] = {
    {"--explain", FLAG_SWITCH, offsetof(QueryOptions, explains), NULL,
     "show winning rules, idle rules and unclassified frames"},
    {0},
};

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const QueryOptions *options = given;
    OpenProfile opened;
    if (!open_operands(invocation, "classify", operands, &options->profile, RULES_WITH_BUCKETS,
                       &opened))
        return false;
    const Metric *metric = opened.ruled.view->metric;
    if (metric->traits & METRIC_MAXIMUM)
        return FAIL(&invocation->error, NAME " is a maximum, which has no shares to split",
                    ARG(metric->name));
    Document *document = output_document(invocation, &options->output);
    report_classify(document, &opened, options->explains, options->profile.limit);
    return output_deliver(invocation, &options->output, document, NULL);
}

const Command CLASSIFY_COMMAND = {
    .name = "classify",
    .operands = "FILE|RUN|ARM",
    .summary = "Sort one profile into buckets, and explain why",
    .examples = "profsum classify perf-script.txt.gz\n"
                "profsum classify perf-self.txt --rules my.rules --explain",
    QUERY_COMMAND({FLAGS, 0}),
    .run = run,
};
