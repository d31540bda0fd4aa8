// profsum diff
#include "summarize/cli/queries.h"

static const Flag FLAGS[] = {
    {"--sort", FLAG_TEXT, offsetof(QueryOptions, sort), "change|share",
     "rank by change in self cost (default) or in its share"},
    {0},
};

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const QueryOptions *options = given;
    OpenProfile pair[2];
    if (!open_operands(invocation, "diff", operands, &options->profile, RULES_WITH_NAMES, pair))
        return false;
    Document *document = output_document(invocation, &options->output);
    report_diff(document, &pair[0], &pair[1], str_is(str(options->sort), "share"),
                options->profile.limit);
    return add_flame(invocation, document, pair, 2) &&
           output_deliver(invocation, &options->output, document, NULL);
}

const Command DIFF_COMMAND = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .summary = "Compare two profiles, runs or arms function by function",
    .examples = "profsum diff captures/baseline captures/candidate\n"
                "profsum diff main.json.gz:baseline captures/candidate\n"
                "profsum diff old/callgrind.out new/callgrind.out\n"
                "profsum diff old.mp.gz new.mp.gz --metric MEM_LIVE --sort share",
    QUERY_COMMAND({FLAGS, 0}, {AFTER_FLAGS, offsetof(QueryOptions, profile)}),
    .run = run,
};
