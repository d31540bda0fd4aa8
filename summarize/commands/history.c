// profsum history
#include "summarize/report/history.h"

#include "summarize/cli/output.h"

typedef struct {
    ExperimentOptions experiment;
    const char *arm, *metric;
    double least_pct;
    OutputOptions output;
} Options;

static const Flag FLAGS[] = {
    {"--min-change", FLAG_NUMBER, offsetof(Options, least_pct), "PERCENT",
     "the smallest change to report (default: 3)"},
    {"--arm", FLAG_TEXT, offsetof(Options, arm), "NAME", "follow only this arm"},
    {"--metric", FLAG_TEXT, offsetof(Options, metric), "NAME",
     "follow only this value, or metric of profiles (default: every cost)"},
    {"--rules", FLAG_LIST, offsetof(Options, experiment.rules), "PACK|FILE",
     "rules to apply; may repeat (default: auto)"},
    {"--allow", FLAG_LIST, offsetof(Options, experiment.allowed), "KIND",
     "count runs despite this kind of doubt; may repeat"},
    {0},
};

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const Options *options = given;
    if (options->least_pct == 0)
        return FAIL(&invocation->error, "--min-change must be above 0");
    Experiment *experiment = &invocation->experiment;
    History *history = NEW(&invocation->arena, History);
    HistoryRequest request = {.measurer = &experiment->measurer,
                              .roots = operands,
                              .arm = str(options->arm),
                              .only_cost = str(options->metric),
                              .least_pct = options->least_pct};
    if (!experiment_open(experiment, &options->experiment, &invocation->error))
        return false;
    // Any other name may be a profile's metric, which only the snapshots can tell.
    if (!built_in_quantity(request.only_cost)) {
        experiment->settings.metric = request.only_cost;
        take_suffix(&experiment->settings.metric, "_per_req");
        experiment->settings.may_lack_metric = true;
    }
    if (!read_history(&invocation->arena, &request, history, &invocation->error))
        return false;
    invocation_reads(invocation, history->paths);
    Document *document = output_document(invocation, &options->output);
    report_history(document, history, options->least_pct);
    return output_deliver(invocation, &options->output, document, NULL);
}

const Command HISTORY_COMMAND = {
    .name = "history",
    .operands = "DIR|SNAPSHOT...",
    .summary = "Find steps, creep and changes of machine in a snapshot for each commit",
    .examples = "profsum history snapshots --html history.html\n"
                "profsum captures --baseline snapshots --gate 'cpu_us_per_req <= +5% vs baseline'",
    .groups = {{FLAGS, 0},
               {FORMAT_FLAGS, offsetof(Options, output)},
               {OUTPUT_FLAGS, offsetof(Options, output)}},
    .defaults = &(Options){.experiment = EXPERIMENT_DEFAULTS,
                           .least_pct = USUAL_LEAST_CHANGE_PCT,
                           .output = OUTPUT_DEFAULTS},
    .options_size = sizeof(Options),
    .run = run,
};
