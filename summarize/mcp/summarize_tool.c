// The MCP tool that runs the main report. None of its parameters writes a file.
#include "summarize/cli/summary.h"
#include "summarize/mcp/tool.h"

static bool check_paths(const Call *call, Strs paths) {
    EACH (const Str, path, paths)
        if (!session_check_path(call->session, *path, &call->invocation->error))
            return false;
    return true;
}

static bool run(const Call *call) {
    static const char *const formats[] = {"", "markdown", "json", NULL};
    Str format = call_argument(call, "format")->text;
    if (!str_among(format, formats))
        return FAIL(&call->invocation->error, "the argument `format` must be markdown or json");
    SummaryOptions options = SUMMARY_DEFAULTS;
    ExperimentOptions *experiment = &options.experiment;
    options.publish.output.format = format.len ? format.data : "markdown";
    options.leaves_git_alone = true;
    experiment->rules = call_argument(call, "rules")->texts;
    experiment->gates = call_argument(call, "gates")->texts;
    experiment->baseline = call_text(call, "baseline");
    experiment->layout = call_text(call, "layout");
    experiment->metric = call_text(call, "metric");
    experiment->thread = call_text(call, "thread");
    experiment->trigger = call_text(call, "trigger");
    experiment->is_paired = call_number(call, "paired", 0) != 0;
    experiment->cpus = call_number(call, "cpus", NAN);
    Strs paths = call_argument(call, "paths")->texts;
    Str baseline = call_argument(call, "baseline")->text;
    return check_paths(call, experiment->rules) &&
           check_paths(call, (Strs){&baseline, baseline.len > 0, 0}) && check_paths(call, paths) &&
           summarize(call->invocation, &options, paths);
}

const Tool SUMMARIZE_TOOL = {
    "summarize",
    "Report on benchmark captures: what a request costs in each arm, where the cost goes, what "
    "changed and whether that is noise. With gates, the first line is the verdict; a failed gate "
    "is an answer, not an error.",
    {{"paths", FLAG_LIST, "Capture directories (ROOT/ARM/RUN/files) or snapshots", true},
     {"rules", FLAG_LIST, "Built-in packs or rule files (default: auto)"},
     {"gates", FLAG_LIST, "Gates, such as: cpu_us_per_req <= +5% vs baseline"},
     {"baseline", FLAG_TEXT, "The reference arm or snapshot (default: baseline, base or main)"},
     {"layout", FLAG_TEXT,
      "What the levels of a directory are, such as scenario/arm (default: as they look)"},
     {"metric", FLAG_TEXT, "The metric to split (default: CPU time)"},
     {"thread", FLAG_TEXT, "A regular expression for the threads to split"},
     {"trigger", FLAG_TEXT, "Only the Callgrind parts with this tag"},
     {"paired", FLAG_SWITCH, "Whether runs of the same name form a round"},
     {"cpus", FLAG_NUMBER, "The CPUs that a per-machine utilisation is a share of"},
     {"format", FLAG_TEXT, "markdown (default) or json"}},
    run};
