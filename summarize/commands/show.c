// profsum show
#include "summarize/cli/queries.h"

typedef struct {
    ProfileOptions profile;
    OutputOptions output;
    AfterOptions after;
    const char *symbol;
    size_t rank;
} Options;

static const Flag FLAGS[] = {
    {"--symbol", FLAG_TEXT, offsetof(Options, symbol), "REGEX",
     "the heaviest function whose name matches"},
    {"--rank", FLAG_COUNT, offsetof(Options, rank), "N", "the Nth function by inclusive cost"},
    {0},
};

static bool show_one(Invocation *invocation, const Options *options, Strs operands,
                     Document *document) {
    OpenProfile opened;
    if (options->after.symbols || options->after.binary)
        return FAIL(&invocation->error, "--symbols-after and --binary-after need a second profile");
    return open_only_operand(invocation, "show", operands, &options->profile, RULES_AS_GIVEN,
                             &opened) &&
           show_function(invocation, &opened, options->symbol, options->rank,
                         options->profile.limit, document);
}

static bool show_two(Invocation *invocation, const Options *options, Strs operands,
                     Document *document) {
    Operand sides[MOST_POOLED_ARMS];
    return load_rules(invocation, options->profile.rules, RULES_WITH_NAMES) &&
           load_operands(invocation, "show", operands, &options->profile, &options->after, sides) &&
           show_change(invocation, sides[0], sides[1], &options->profile, options->symbol,
                       options->rank, document);
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const Options *options = given;
    if (!options->symbol == !options->rank)
        return FAIL(&invocation->error, "show needs either --symbol REGEX or --rank N, from 1");
    Document *document = output_document(invocation, &options->output);
    bool ok = operands.len == 1 ? show_one(invocation, options, operands, document)
                                : show_two(invocation, options, operands, document);
    return ok && output_deliver(invocation, &options->output, document, NULL);
}

const Command SHOW_COMMAND = {
    .name = "show",
    .operands = "FILE|RUN|ARM [AFTER]",
    .summary = "Show one function's callers and callees, or their change",
    .examples = "profsum show perf-script.txt.gz --symbol '^memcpy'\n"
                "profsum show callgrind.out --rank 3\n"
                "profsum show captures/baseline captures/candidate --symbol '^malloc$'",
    .groups = {{FLAGS, 0},
               {AFTER_FLAGS, offsetof(Options, after)},
               PROFILE_AND_OUTPUT_FLAGS(Options)},
    .defaults = &(Options){PROFILE_DEFAULTS, OUTPUT_DEFAULTS},
    .options_size = sizeof(Options),
    .run = run,
};
