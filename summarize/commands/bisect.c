// profsum bisect
#include "base/git.h"
#include "summarize/cli/console.h"
#include "summarize/cli/recording.h"
#include "summarize/report/bisection.h"

typedef struct {
    RecordingOptions recording;
    Strs benchmarks;
} Options;

static const Flag FLAGS[] = {
    {"--benchmark", FLAG_LIST, offsetof(Options, benchmarks), "NAME",
     "only this one of profsum.rules; may repeat"},
    {0},
};

static bool check_flags(const RecordingOptions *options, Error *error) {
    const PlanFlags *flags = &options->record;
    return !(flags->plan.against || flags->plan.is_exact || flags->arms.len || flags->commits.len ||
             options->summary.experiment.baseline) ||
           FAIL(error, "bisect compares the commits that it is given, so it takes no --against, "
                       "--exactly, --arm, --commit or --baseline");
}

static bool search_and_report(Invocation *invocation, const OutputOptions *output, const Plan *plan,
                              const Journal *journal, Str good, Str bad) {
    Arena *arena = &invocation->arena;
    Console console;
    RecordListener listener = console_open(&console, arena, true);
    Stepper stepper = {.arena = arena,
                       .plan = plan,
                       .options = &invocation->experiment.options,
                       .is_part_of_suite = invocation->experiment.settings.is_part_of_suite,
                       .listener = &listener,
                       .journal = journal,
                       .error = &invocation->error};
    if (journal->is_resumed)
        listener.on_remark(listener.context,
                           S("going on from the steps of an unfinished bisection\n"));
    Bisection bisection;
    bool ok = bisect(&stepper, good, bad, &bisection);
    console_close(&console);
    if (!ok) {
        recording_fail(invocation, &stepper.failure,
                       stepper.steps.len > 1
                           ? S("profsum: the same command goes on from the steps that are done\n")
                           : S(""));
        return true;
    }
    Document *document = output_document(invocation, output);
    report_bisection(document, &bisection);
    invocation->outcome.status = verdict_status(bisection_verdict(&bisection), true);
    return journal_close(journal, &invocation->error) &&
           output_deliver(invocation, output, document, NULL);
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    Arena *arena = &invocation->arena;
    Error *error = &invocation->error;
    Options options = *(const Options *)given;
    PlanFlags *flags = &options.recording.record;
    Publisher publisher = {0};
    Str own_folder, good, bad;
    if (!check_flags(&options.recording, error) ||
        !checking_open(invocation, &options.recording, options.benchmarks, &publisher,
                       &own_folder) ||
        !git_find_commit(arena, NULL, operands.items[0], &good, error) ||
        !git_find_commit(arena, NULL, operands.len > 1 ? operands.items[1] : S("HEAD"), &bad,
                         error))
        return false;
    flags->plan.against = good.data;
    Str folder = own_folder.len ? path_join(arena, own_folder, S("bisect")) : str(flags->plan.out);
    Plan plan;
    Journal journal;
    return plan_from_flags(arena, flags, &plan, error) &&
           journal_open(&journal, arena, folder,
                        step_settings(arena, &plan, &invocation->experiment), error) &&
           search_and_report(invocation, &options.recording.summary.publish.output, &plan, &journal,
                             good, bad);
}

const Command BISECT_COMMAND = {
    .name = "bisect",
    .operands = "GOOD [BAD]",
    .summary = "Find the commits that made check's gates fail between two others",
    .examples = "profsum bisect v1.2\n"
                "profsum bisect v1.2 v1.3 --build make --run './app in.txt'",
    .groups = {{FLAGS, 0},
               {RECORDING_FLAGS, 0},
               {SUMMARY_FLAGS, offsetof(RecordingOptions, summary)},
               {FORMAT_FLAGS, offsetof(RecordingOptions, summary.publish.output)},
               {OUTPUT_FLAGS, offsetof(RecordingOptions, summary.publish.output)}},
    .defaults = &(Options){.recording = RECORDING_DEFAULTS},
    .options_size = sizeof(Options),
    .refuses_repeats = true,
    .run = run,
    .own_directory = recording_directory,
};
