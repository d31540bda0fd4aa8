// profsum diff
#include "summarize/cli/queries.h"

typedef struct {
    ProfileOptions profile;
    OutputOptions output;
    AfterOptions after;
    const char *sort;
} Options;

static const Flag FLAGS[] = {
    {"--sort", FLAG_TEXT, offsetof(Options, sort), "change|share",
     "rank by change in self cost (default) or in its share"},
    {0},
};

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const Options *options = given;
    Document *document = output_document(invocation, &options->output);
    Operand sides[MOST_POOLED_ARMS];
    return load_rules(invocation, options->profile.rules, RULES_WITH_NAMES) &&
           load_operands(invocation, "diff", operands, &options->profile, &options->after, sides) &&
           diff_profiles(invocation, sides[0], sides[1], &options->profile,
                         str_is(str(options->sort), "share"), document) &&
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
    .groups = {{FLAGS, 0},
               {AFTER_FLAGS, offsetof(Options, after)},
               PROFILE_AND_OUTPUT_FLAGS(Options)},
    .defaults = &(Options){PROFILE_DEFAULTS, OUTPUT_DEFAULTS},
    .options_size = sizeof(Options),
    .run = run,
};
