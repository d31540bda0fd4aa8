// profsum stacks
#include "summarize/cli/queries.h"

// Unless told otherwise, a table shows a few stacks and folded output has them all.
#define LIMIT_NOT_GIVEN SIZE_MAX

static const Flag FLAGS[] = {
    {"--depth", FLAG_COUNT, offsetof(QueryOptions, depth), "N",
     "frames to show of each stack (default: 6; 0: all)"},
    {"--format", FLAG_TEXT, offsetof(QueryOptions, output.format),
     "terminal|markdown|json|html|folded", "what to print; folded has every stack"},
    {0},
};

// Folded output has no place for notes, and a pipeline would not see them.
static bool print_folded(Invocation *invocation, const OpenProfile *opened, size_t limit) {
    Text remarks = {.arena = &invocation->arena};
    EACH (const Doubt, item, opened->doubts)
        text_printf(&remarks, "profsum: note: %.*s\n",
                    ARG(unmarked(remarks.arena, doubt_with_advice(remarks.arena, item))));
    invocation->outcome.remarks = text_str(&remarks);
    invocation->outcome.output = folded_stacks(&invocation->arena, opened, limit);
    return !(opened->ruled.view->metric->traits & METRIC_MAXIMUM) ||
           FAIL(&invocation->error, NAME " is a maximum, which flame-graph tools would add up",
                ARG(opened->ruled.view->metric->name));
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const QueryOptions *options = given;
    size_t limit = options->profile.limit;
    OpenProfile opened;
    if (!open_operands(invocation, "stacks", operands, &options->profile, RULES_AS_GIVEN, &opened))
        return false;
    if (!opened.input->profile->has_stacks)
        return FAIL_AT(&invocation->error, opened.input->path, 0,
                       "%s has no stacks; try `profsum top`", opened.input->kind->name);
    Document *document = output_document(invocation, &options->output);
    report_stacks(document, &opened, limit == LIMIT_NOT_GIVEN ? DEFAULT_LIMIT : limit,
                  options->depth);
    return add_flame(invocation, document, &opened, 1) &&
           output_deliver(invocation, &options->output, document, NULL) &&
           (!output_is(&options->output, "folded") || print_folded(invocation, &opened, limit));
}

const Command STACKS_COMMAND = {
    .name = "stacks",
    .operands = "FILE|RUN|ARM",
    .summary = "List the heaviest stacks, or fold them for flame-graph tools",
    .examples = "profsum stacks app.heap --depth 0\n"
                "profsum stacks profile.json.gz --format folded > profile.folded",
    .groups = {{FLAGS, 0},
               {PROFILE_FLAGS, offsetof(QueryOptions, profile)},
               {SYMBOL_FLAGS, offsetof(QueryOptions, profile.search)},
               {OUTPUT_FLAGS, offsetof(QueryOptions, output)}},
    .defaults = &(QueryOptions){{.limit = LIMIT_NOT_GIVEN}, OUTPUT_DEFAULTS, .depth = 6},
    .options_size = sizeof(QueryOptions),
    .run = run,
};
