// profsum top
#include "summarize/cli/queries.h"
#include "summarize/measure/hot_lines.h"

static const Flag FLAGS[] = {
    {"--sort", FLAG_TEXT, offsetof(QueryOptions, sort), "self|inclusive",
     "the order of the rows (default: self)"},
    {"--lines", FLAG_SWITCH, offsetof(QueryOptions, lists_lines), NULL,
     "list source lines by self cost"},
    {0},
};

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const QueryOptions *options = given;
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
    .heading = "Commands that look into a profile",
    .operands = "FILE|RUN|ARM",
    .summary = "List one profile's functions by self and inclusive cost",
    .examples = "profsum top perf-script.txt.gz\n"
                "profsum top captures/candidate\n"
                "perf script | profsum top - --thread worker --sort inclusive\n"
                "profsum top app.heap --metric alloc_space --binary app",
    QUERY_COMMAND({FLAGS, 0}),
    .run = run,
};
