// profsum show
#include "summarize/cli/queries.h"

static const Flag FLAGS[] = {
    {"--symbol", FLAG_TEXT, offsetof(QueryOptions, symbol), "REGEX",
     "the heaviest function whose name matches"},
    {"--rank", FLAG_COUNT, offsetof(QueryOptions, rank), "N", "the Nth function by inclusive cost"},
    {0},
};

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const QueryOptions *options = given;
    if (!options->symbol == !options->rank)
        return FAIL(&invocation->error, "show needs either --symbol REGEX or --rank N, from 1");
    const ProfileOptions *profile = &options->profile;
    bool is_pair = operands.len == 2;
    if (!is_pair && (profile->symbols_after || profile->binary_after))
        return FAIL(&invocation->error, "--symbols-after and --binary-after need a second profile");
    Document *document = output_document(invocation, &options->output);
    OpenProfile opened[2];
    bool ok = open_operands(invocation, "show", operands, profile,
                            is_pair ? RULES_WITH_NAMES : RULES_AS_GIVEN, opened) &&
              show_function(invocation, opened, operands.len, options->symbol, options->rank,
                            profile->limit, document);
    return ok && output_deliver(invocation, &options->output, document, NULL);
}

const Command SHOW_COMMAND = {
    .name = "show",
    .operands = "FILE|RUN|ARM [AFTER]",
    .summary = "Show one function's callers and callees, or their change",
    .examples = "profsum show perf-script.txt.gz --symbol '^memcpy'\n"
                "profsum show callgrind.out --rank 3\n"
                "profsum show captures/baseline captures/candidate --symbol '^malloc$'",
    QUERY_COMMAND({FLAGS, 0}, {AFTER_FLAGS, offsetof(QueryOptions, profile)}),
    .run = run,
};
