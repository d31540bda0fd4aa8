// profsum top
#include "summarize/cli/queries.h"
#include "summarize/measure/hot_lines.h"

typedef struct {
    ProfileOptions profile;
    OutputOptions output;
    const char *sort;
    bool lists_lines;
} Options;

static const Flag FLAGS[] = {
    {"--sort", FLAG_TEXT, offsetof(Options, sort), "self|inclusive",
     "the order of the rows (default: self)"},
    {"--lines", FLAG_SWITCH, offsetof(Options, lists_lines), NULL,
     "list source lines by self cost"},
    {0},
};

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const Options *options = given;
    RankOrder order = str_is(str(options->sort), "inclusive") ? BY_INCLUSIVE : BY_SELF;
    if (options->lists_lines && order == BY_INCLUSIVE)
        return FAIL(&invocation->error,
                    "--lines lists self cost only, so it cannot sort by inclusive");
    ProfileOptions profile = options->profile;
    profile.search.skips_lines = !options->lists_lines;
    OpenProfile opened;
    if (!open_operands(invocation, "top", operands, &profile, RULES_AS_GIVEN, &opened))
        return false;
    if (order == BY_INCLUSIVE && !view_has_inclusive(opened.ruled.view))
        return FAIL_AT(&invocation->error, opened.input->path, 0,
                       "the profile has no inclusive cost to sort by");
    if (options->lists_lines && !has_line_costs(opened.ruled.view->profile))
        return FAIL_AT(
            &invocation->error, opened.input->path, 0,
            "the profile has no cost by source line; build with -g and, with perf, use " CODE(
                "perf script -F +srcline"));
    Document *document = output_document(invocation, &options->output);
    if (options->lists_lines)
        report_top_lines(document, &opened, options->profile.limit);
    else
        report_top(document, &opened, order, options->profile.limit);
    return add_flame(invocation, document, &opened, 1) &&
           output_deliver(invocation, &options->output, document, NULL);
}

const Command TOP_COMMAND = {
    .name = "top",
    .operands = "FILE|RUN|ARM",
    .summary = "List one profile's functions by self and inclusive cost",
    .examples = "profsum top perf-script.txt.gz\n"
                "profsum top captures/candidate\n"
                "perf script | profsum top - --thread worker --sort inclusive\n"
                "profsum top app.heap --metric alloc_space --binary app",
    .groups = {{FLAGS, 0}, PROFILE_AND_OUTPUT_FLAGS(Options)},
    .defaults = &(Options){PROFILE_DEFAULTS, OUTPUT_DEFAULTS},
    .options_size = sizeof(Options),
    .run = run,
};
