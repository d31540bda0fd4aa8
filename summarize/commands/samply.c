// profsum samply
#include "summarize/cli/queries.h"

static const Flag FLAGS[] = {
    {"--profile", FLAG_TEXT, offsetof(QueryOptions, path), "FILE",
     "the samply or Firefox profile, plain or compressed"},
    {"--symbols", FLAG_TEXT, offsetof(QueryOptions, profile.symbols), "FILE",
     "its .syms.json sidecar, if not beside it"},
    {"--limit", FLAG_COUNT, offsetof(QueryOptions, profile.limit), "N",
     "functions in each section (default: 20; 0: all)"},
    {"--thread", FLAG_TEXT, offsetof(QueryOptions, profile.thread), "REGEX",
     "only the threads whose name matches"},
    {"--format", FLAG_TEXT, offsetof(QueryOptions, output.format), "terminal|markdown|json",
     "what to print (default: terminal, or markdown if piped)"},
    {"--max-name-len", FLAG_COUNT, offsetof(QueryOptions, output.longest_name), "N",
     "shorten names in Markdown (default: 160; 0: never)"},
    {0},
};

// A weight can stand for many samples of sleep, whose rows then have no CPU time.
static void note_sleep(Arena *arena, OpenProfile *opened) {
    enum { NOTEWORTHY_PCT = 10 };
    const View *view = opened->ruled.view;
    const Metric *cpu = profile_find_metric(view->profile, S("cpu"));
    if (cpu && metric_total(cpu) > 0 &&
        view->whole > view->profile->sample_count * (100 + NOTEWORTHY_PCT) / 100)
        doubt_add(arena, &opened->doubts, DOUBT_READING, (RunKey){0}, S(""),
                  "these samples include time off the CPU")
            ->advice = S(CODE("profsum top") " ranks by CPU time");
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    (void)operands;
    const QueryOptions *options = given;
    if (!options->path)
        return FAIL(&invocation->error, "samply needs --profile FILE");
    if (path_kind(options->path) == PATH_DIRECTORY)
        return FAIL_AT(&invocation->error, str(options->path), 0,
                       "this command reads one file; for a directory, use `profsum summarize` or "
                       "`profsum inspect`");
    LoadOptions load = {.symbols = options->profile.symbols};
    Loaded loaded;
    OpenProfile opened;
    if (!load_rules(invocation, (Strs){0}, RULES_AS_GIVEN) ||
        !load_file(&invocation->arena, options->path, &load, &loaded, &invocation->error) ||
        !require_profile(&loaded.input, &load, &invocation->error) ||
        !open_profile(invocation, &loaded.input, &options->profile, true, &opened))
        return false;
    note_sleep(&invocation->arena, &opened);
    Document *document = output_document(invocation, &options->output);
    report_samply(document, &opened, options->profile.limit);
    return output_deliver(invocation, &options->output, document, NULL);
}

const Command SAMPLY_COMMAND = {
    .name = "samply",
    .operands = "--profile FILE",
    .summary = "List a samply profile's leaf and inclusive functions by samples",
    .examples =
        "profsum samply --profile profile.json.gz --symbols profile.json.syms.json --limit 10",
    .groups = {{FLAGS, 0}},
    .defaults =
        &(QueryOptions){{.metric = "samples", .limit = DEFAULT_LIMIT}, {.longest_name = 160}},
    .options_size = sizeof(QueryOptions),
    .run = run,
};
