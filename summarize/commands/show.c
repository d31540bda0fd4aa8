#include "summarize/commands/show.h"

typedef struct {
    SubjectOptions subject;
    OutputOptions output;
    const char *symbol;
    size_t rank;
} Options;

static const Flag FLAGS[] = {
    {"--symbol", FLAG_TEXT, offsetof(Options, symbol), "REGEX",
     "the heaviest function whose name matches"},
    {"--rank", FLAG_COUNT, offsetof(Options, rank), "N", "the Nth function by inclusive cost"},
    {0},
};

bool show_function(Invocation *invocation, const Subject *subject, const char *symbol, size_t rank,
                   size_t limit, Document *document) {
    const View *view = subject->ruled.view;
    Str path = subject->input->path;
    const Pattern *pattern;
    if (!view_has_callers(view))
        return FAIL_AT(&invocation->error, path, 0,
                       "the profile has neither stacks nor calls; with perf, use `perf script`");
    if (!invocation_pattern(invocation, "--symbol", symbol, &pattern))
        return false;
    Ids ranked = rank_functions(&invocation->arena, view, BY_INCLUSIVE, false), matches = {0};
    for (size_t i = 0; i < ranked.len; i++)
        if (pattern ? pattern_matches(pattern, &subject->ruled.matcher->searcher,
                                      view->functions.items[ranked.items[i]].name.symbol)
                    : i + 1 == rank)
            PUSH(&invocation->arena, &matches, ranked.items[i]);
    if (!matches.len && pattern)
        return FAIL_AT(&invocation->error, path, 0, "no function with any cost matches " NAME,
                       ARG(pattern->spelled));
    if (!matches.len)
        return FAIL_AT(&invocation->error, path, 0,
                       "there is no rank %zu; the ranks run from 1 to %zu", rank, ranked.len);
    report_show(document, subject, matches, limit);
    return true;
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const Options *options = given;
    if (!options->symbol == !options->rank)
        return FAIL(&invocation->error, "show needs either --symbol REGEX or --rank N, from 1");
    Document *document = output_document(invocation, &options->output);
    Subject subject;
    return load_subject(invocation, operands.items[0], &options->subject, RULES_AS_GIVEN,
                        &subject) &&
           show_function(invocation, &subject, options->symbol, options->rank,
                         options->subject.limit, document) &&
           output_deliver(invocation, &options->output, document, NULL);
}

const Command SHOW_COMMAND = {
    .name = "show",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Show one function's callers and callees",
    .examples = "profsum show perf-script.txt.gz --symbol '^memcpy'\n"
                "profsum show callgrind.out --rank 3",
    .groups = {{FLAGS, 0}, SUBJECT_AND_OUTPUT_FLAGS(Options)},
    .defaults = &(Options){SUBJECT_DEFAULTS, OUTPUT_DEFAULTS},
    .options_size = sizeof(Options),
    .run = run,
};
