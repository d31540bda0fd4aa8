#include "summarize/cli/summary.h"

#include "summarize/capture/layout.h"
#include "summarize/report/summary.h"

const Flag SUMMARY_FLAGS[] = {
    {"--gate", FLAG_LIST, offsetof(SummaryOptions, experiment.gates), "TEXT",
     "one more gate; may repeat", .heading = "Judging"},
    {"--rules", FLAG_LIST, offsetof(SummaryOptions, experiment.rules), "PACK|FILE",
     "rules to apply; may repeat (default: auto)"},
    {"--baseline", FLAG_TEXT, offsetof(SummaryOptions, experiment.baseline), "ARM|SNAPSHOT|HISTORY",
     "the reference (default: baseline, base or main)"},
    {"--strict", FLAG_SWITCH, offsetof(SummaryOptions, is_strict), NULL,
     "exit 3 if a gate is inconclusive"},
    {"--allow", FLAG_LIST, offsetof(SummaryOptions, experiment.allowed), "KIND",
     "let gates pass despite this kind of doubt; may repeat"},
    {"--confidence", FLAG_NUMBER, offsetof(SummaryOptions, experiment.confidence_pct), "PERCENT",
     "the level of intervals (default: the recording's, or 95)"},
    {"--paired", FLAG_SWITCH, offsetof(SummaryOptions, experiment.is_paired), NULL,
     "runs of the same name form a round"},
    {"--layout", FLAG_TEXT, offsetof(SummaryOptions, experiment.layout), LAYOUTS,
     "what the levels of ROOT are (default: as they look)", .heading = "Reading captures"},
    {"--cpus", FLAG_NUMBER, offsetof(SummaryOptions, experiment.cpus), "N",
     "the CPUs that a per-machine utilisation is a share of"},
    {"--metric", FLAG_TEXT, offsetof(SummaryOptions, experiment.metric), "NAME",
     "the metric to split (default: CPU time)"},
    {"--thread", FLAG_TEXT, offsetof(SummaryOptions, experiment.thread), "REGEX",
     "split only these threads; the rest is one row"},
    {"--trigger", FLAG_TEXT, offsetof(SummaryOptions, experiment.trigger), "TAG",
     "only the Callgrind parts with this tag"},
    {"--gate-pct", FLAG_NUMBER, offsetof(SummaryOptions, experiment.gate_pct), "PERCENT",
     "mark watched frames from here; it fails nothing"},
    {"--jobs", FLAG_COUNT, offsetof(SummaryOptions, experiment.jobs), "N",
     "runs to read at once (default: one for each CPU)"},
    {0},
};

bool summary_open(Invocation *invocation, const SummaryOptions *options, Publisher *publisher) {
    if (!publisher_open(invocation, &options->publish, publisher))
        return false;
    ExperimentOptions wanted = options->experiment;
    wanted.asks_git = !options->leaves_git_alone;
    wanted.url_pattern = publisher->url_pattern;
    return experiment_open(&invocation->experiment, &wanted, &invocation->error);
}

bool summary_publish(Invocation *invocation, const SummaryOptions *options,
                     const Publisher *publisher) {
    const Analysis *analysis = invocation->experiment.analysis;
    Document *document = output_document(invocation, &options->publish.output);
    report_summary(document, analysis, options->is_strict);
    invocation->outcome.status =
        analysis->deciding ? gate_status(analysis->deciding, options->is_strict) : 0;
    return publish(invocation, publisher, document);
}

bool summarize(Invocation *invocation, const SummaryOptions *options, Strs roots) {
    Publisher publisher = {0};
    return summary_open(invocation, options, &publisher) &&
           experiment_run(&invocation->experiment, roots, &invocation->error) &&
           summary_publish(invocation, options, &publisher);
}
