#include "summarize/cli/recording.h"

#include "base/git.h"
#include "summarize/cli/console.h"
#include "summarize/cli/project.h"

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

void recording_fail(Invocation *invocation, const RecordResult *result, Str saved) {
    enum { STATUS_OF_SIGNAL = 128 };
    Arena *arena = &invocation->arena;
    Text remarks = {.arena = arena};
    text_add(&remarks, error_line(arena, &invocation->error));
    text_add(&remarks, result->log_tail);
    text_add(&remarks, result->advice);
    text_add(&remarks, saved);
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

bool checking_open(Invocation *invocation, RecordingOptions *options, Strs chosen,
                   Publisher *publisher, Str *own_folder) {
    Arena *arena = &invocation->arena;
    const PlanFlags *flags = &options->record;
    // A command that is typed here runs here, so the file of a directory above is not for it.
    Str git_dir, project_file = find_project_file(arena, !flags->run && !flags->arms.len);
    PUSH(arena, &options->summary.experiment.rules, S(DEFAULT_GATES_PACK));
    if (!recording_open(invocation, options, project_file, chosen, publisher))
        return false;
    if (!flags->run && !flags->arms.len && !flags->declared.len)
        return FAIL(&invocation->error,
                    "nothing says what to run; give --run COMMAND and, if it must be built, "
                    "--build COMMAND, or write them in " PROJECT_FILE);
    if (!git_require(arena, GIT("rev-parse", "--git-common-dir"),
                     S("this command needs a git repository"), &git_dir, &invocation->error))
        return false;
    *own_folder = invocation->is_given[offsetof(RecordingOptions, record.plan.out)]
                      ? S("")
                      : path_join(arena, git_dir, S("profsum"));
    return true;
}

bool recording_run(Invocation *invocation, const RecordingOptions *options,
                   const Publisher *publisher) {
    Plan plan;
    if (!plan_from_flags(&invocation->arena, &options->record, &plan, &invocation->error))
        return false;
    Arena *arena = &invocation->arena;
    Console console;
    RecordListener listener = console_open(&console, arena, false);
    RecordResult result =
        record(arena, &plan, &invocation->experiment, &listener, &invocation->error);
    console_close(&console);
    if (result.analysis)
        return summary_publish(invocation, &options->summary, publisher);
    Str saved = format(arena, "profsum: %zu finished round%s in %.*s\n", result.rounds,
                       result.rounds == 1 ? " is" : "s are", ARG(printable(arena, str(plan.out))));
    recording_fail(invocation, &result, result.rounds ? saved : S(""));
    return true;
}

const char *recording_directory(const void *options) {
    return ((const RecordingOptions *)options)->record.plan.out;
}
