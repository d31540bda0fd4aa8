#include "summarize/cli/recording.h"

#include "base/progress.h"
#include "summarize/cli/project.h"
#include "summarize/record/record.h"
#include "summarize/report/story.h"

#include <unistd.h>

#define AT(member) offsetof(PlanFlags, member)

const Flag RECORDING_FLAGS[] = {
    {"--run", FLAG_TEXT, AT(run), "COMMAND", "the program or the server, in each arm's tree",
     .heading = "What to run"},
    {"--build", FLAG_TEXT, AT(plan.build), "COMMAND", "runs first; with --against, in both trees"},
    {"--share", FLAG_LIST, AT(plan.shares), "PATH",
     "link an ignored path, such as node_modules, into both trees"},
    {"--scenario", FLAG_LIST, AT(scenarios), "NAME=ARGUMENTS",
     "a workload, as more arguments for the program or the load"},
    {"--warmup", FLAG_TEXT, AT(benchmark.warmup), "COMMAND",
     "runs before each program or load, unmeasured"},
    {"--requests", FLAG_NUMBER, AT(benchmark.requests), "N",
     "in a run, unless a load's report says (default: 1 for a program)"},
    {"--timeout", FLAG_SECONDS, AT(plan.timeout_s), "TIME", "for each command (default: 1800s)"},
    {"--load", FLAG_TEXT, AT(benchmark.load), "COMMAND", "the load for a server on $PROFSUM_PORT",
     .heading = "Servers"},
    {"--ready", FLAG_TEXT, AT(benchmark.ready), "COMMAND",
     "succeeds once a server is ready (default: its port accepts)"},
    {"--ready-timeout", FLAG_SECONDS, AT(plan.ready_timeout_s), "TIME",
     "for a server to get ready (default: 30s)"},
    {"--against", FLAG_TEXT, AT(plan.against), "REF",
     "compare the working tree with where it left this commit", .heading = "What to compare"},
    {"--exactly", FLAG_SWITCH, AT(plan.is_exact), NULL,
     "compare with REF itself, not with the merge base"},
    {"--no-watch", FLAG_SWITCH, AT(plan.skips_watch), NULL,
     "do not check that each arm runs its own code"},
    {"--arm", FLAG_LIST, AT(arms), "NAME=COMMAND",
     "a program or, with --load, a server; once for each arm"},
    {"--commit", FLAG_LIST, AT(commits), "NAME=SHA", "the commit that an arm was built from"},
    {"--max-time", FLAG_SECONDS, AT(plan.most_time_s), "TIME",
     "for rounds until decided (default: 600s)", .heading = "How to measure"},
    {"--runs", FLAG_COUNT, AT(plan.runs), "N", "the number of rounds (default: until decided)"},
    {"--schedule", FLAG_TEXT, AT(plan.schedule), "both|together|turns",
     "arms share a CPU, run one by one, or do both (the default)"},
    {"--cpus-each", FLAG_COUNT, AT(plan.cpus_each), "N", "the CPUs that arms share (default: 1)"},
    {"--no-profile", FLAG_SWITCH, AT(plan.skips_profile), NULL,
     "count CPU time, but take no samples"},
    {"--frequency", FLAG_COUNT, AT(plan.frequency_hz), "N",
     "samples a second (default: up to 3999)"},
    {"--call-graph", FLAG_TEXT, AT(plan.call_graph), "MODE",
     "dwarf[,BYTES] (the default), or fp for frame pointers"},
    {"--out", FLAG_TEXT, AT(plan.out), "DIRECTORY",
     "where the runs go (default: captures; for check, in .git)"},
    {"--host", FLAG_TEXT, AT(plan.host), "NAME", "the machine's name in the captures"},
    {0},
};

// On a terminal one line is rewritten; anywhere else each is a line of its own.
typedef struct {
    Arena *arena;
    bool is_terminal;
} Console;

static void show(const Console *console, Str text) {
    write_all(STDERR_FILENO,
              format(console->arena, "%s%.*s", console->is_terminal ? "\r\033[K" : "", ARG(text)));
}

static void show_remark(void *context, Str lines) {
    const Console *console = context;
    show(console, format(console->arena, "profsum: %.*s", ARG(lines)));
}

static void show_round(void *context, const Progress *progress) {
    enum { FEWEST_ROUNDS_FOR_INTERVAL = 3 }; // that of two is too wide to tell anything
    static const char *const purposes[RESOURCE_COUNT] = {
        [RESOURCE_CPU_TIME] = "for its profiles",
        [RESOURCE_SCRIPT_CPU_TIME] = "for its runtime's profiles",
        [RESOURCE_THREAD_WAITS] = "to see where it waits",
        [RESOURCE_TOUCHED_MEMORY] = "to see what takes its memory"};
    const Console *console = context;
    const Comparison *comparison = story_of(console->arena, progress->analysis).leading;
    Text line = {.arena = console->arena};
    if (progress->profiled_round)
        text_printf(&line, "profsum: round %zu again, %s", progress->profiled_round,
                    purposes[progress->resource]);
    else
        text_printf(&line, "profsum: round %zu", progress->rounds);
    if (comparison && comparison->cost && !progress->profiled_round) {
        Interval change = comparison->cost->relative.interval;
        Str label = run_key_label(line.arena, arm_key(comparison->arm));
        text_printf(&line, ": %.*s %+.1f%%", ARG(printable(line.arena, label)), change.value);
        if (progress->rounds >= FEWEST_ROUNDS_FOR_INTERVAL)
            text_printf(&line, " [%+.1f%%, %+.1f%%]", change.low, change.high);
    }
    if (progress->rounds < progress->rounds_planned)
        text_printf(&line, "; %.0f s to round %zu", ceil(progress->left_s),
                    progress->rounds_planned);
    if (!console->is_terminal)
        text_add_char(&line, '\n');
    show(console, text_str(&line));
}

// Unlike other errors, a recording's is followed by a log, and its status may be a signal's.
static void report_failure(Invocation *invocation, const Plan *plan, const RecordResult *result) {
    enum { STATUS_OF_SIGNAL = 128 };
    Arena *arena = &invocation->arena;
    Text remarks = {.arena = arena};
    text_add(&remarks, error_line(arena, &invocation->error));
    text_add(&remarks, result->log_tail);
    text_add(&remarks, result->advice);
    if (result->rounds)
        text_printf(&remarks, "profsum: %zu finished round%s in %.*s\n", result->rounds,
                    result->rounds == 1 ? " is" : "s are", ARG(printable(arena, str(plan->out))));
    invocation->outcome.remarks = text_str(&remarks);
    invocation->outcome.status =
        result->interruption ? STATUS_OF_SIGNAL + result->interruption : STATUS_ERROR;
    error_free(&invocation->error);
}

bool recording_open(Invocation *invocation, RecordingOptions *options, Str project_file,
                    Strs chosen, Publisher *publisher) {
    if (project_file.len)
        PUSH(&invocation->arena, &options->summary.experiment.rules, project_file);
    return summary_open(invocation, &options->summary, publisher) &&
           apply_statements(invocation, RECORDING_FLAGS, chosen, &options->record);
}

bool recording_run(Invocation *invocation, const RecordingOptions *options,
                   const Publisher *publisher) {
    Plan plan;
    if (!plan_from_flags(&invocation->arena, &options->record, &plan, &invocation->error))
        return false;
    progress_stop();
    Console console = {.arena = &invocation->arena, .is_terminal = isatty(STDERR_FILENO)};
    RecordListener listener = {
        .context = &console, .on_remark = show_remark, .on_round = show_round};
    RecordResult result =
        record(&invocation->arena, &plan, &invocation->experiment, &listener, &invocation->error);
    show(&console, S(""));
    if (result.analysis)
        return summary_publish(invocation, &options->summary, publisher);
    report_failure(invocation, &plan, &result);
    return true;
}

const char *recording_directory(const void *options) {
    return ((const RecordingOptions *)options)->record.plan.out;
}
