// profsum snapshot
#include "summarize/snapshot/snapshot.h"

#include "base/git.h"
#include "base/parallel.h"
#include "summarize/capture/captures.h"
#include "summarize/cli/output.h"
#include "summarize/cli/symbol_flags.h"
#include "summarize/judge/trust.h"
#include "summarize/measure/benchmark.h"

typedef struct {
    const char *output, *arm, *trigger, *layout;
    SymbolOptions search;
    size_t jobs;
} Options;

static const Flag FLAGS[] = {
    {"-o", FLAG_OUTPUT, offsetof(Options, output), "FILE",
     "where to write it; - is standard output"},
    {"--output", FLAG_OUTPUT, offsetof(Options, output), "FILE", "the same"},
    {"--arm", FLAG_TEXT, offsetof(Options, arm), "NAME", "save only this arm"},
    {"--layout", FLAG_TEXT, offsetof(Options, layout), LAYOUTS,
     "what the levels of ROOT are (default: as they look)"},
    {"--trigger", FLAG_TEXT, offsetof(Options, trigger), "TAG",
     "save only the Callgrind parts with this tag"},
    {"--jobs", FLAG_COUNT, offsetof(Options, jobs), "N",
     "runs to read at once (default: one for each CPU)"},
    {0},
};

typedef struct {
    Arena arena;
    Strs jsons; // of its parts
    Text remarks;
    Strs paths; // of its inputs
    Str top;    // of the working tree
} SavedRun;

// Doubts are saved too. Whoever saves a baseline should hear of those that block a pass, before the
// people who compare with it do.
static Str blocking_remarks(Arena *arena, const Run *run) {
    Text remarks = {.arena = arena};
    if (!run_has_data(run))
        text_printf(&remarks, "profsum: %.*s: holds no profile or measurement\n",
                    ARG(printable(arena, run->origin)));
    EACH (const Input, input, run->inputs)
        EACH (const Doubt, doubt, input->doubts)
            if (doubt_effect(doubt->kind, NULL) == EFFECT_BLOCK)
                text_printf(&remarks, "profsum: %s%.*s: %.*s\n",
                            doubt->kind == DOUBT_DAMAGE ? "damaged input: " : "",
                            ARG(printable(arena, run_path_of(arena, run, input))),
                            ARG(unmarked(arena, doubt_with_advice(arena, doubt))));
    return text_str(&remarks);
}

static bool save_run(void *context, const Run *run, size_t index, size_t worker, Error *error) {
    (void)worker;
    (void)error;
    SavedRun *saved = &((SavedRun *)context)[index];
    SCRATCH(scratch);
    Run narrowed = narrow_to_benchmark(&scratch, run);
    PUSH(&saved->arena, &saved->jsons, snapshot_run_json(&saved->arena, &narrowed, saved->top));
    saved->remarks.arena = &saved->arena;
    Str remarks = blocking_remarks(&saved->arena, run);
    if (str_find(text_str(&saved->remarks), remarks) == NOT_FOUND)
        text_add(&saved->remarks, remarks);
    EACH (const Input, input, run->inputs)
        if (input_is_data(input) || input->sheet)
            PUSH(&saved->arena, &saved->paths, run_path_of(&saved->arena, run, input));
    return true;
}

static bool keep_arm(Invocation *invocation, Captures *captures, const char *arm) {
    size_t kept = 0;
    Strs arms = {0};
    EACH (const RunSource, source, captures->runs) {
        PUSH(&invocation->arena, &arms, source->place.key.arm);
        if (!arm || str_is(source->place.key.arm, arm))
            captures->runs.items[kept++] = *source;
    }
    captures->runs.len = kept;
    return kept || FAIL(&invocation->error, "no arm is named " NAME "%.*s", ARG(str(arm)),
                        ARG(did_you_mean(&invocation->arena, str(arm), arms)));
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const Options *options = given;
    Arena *arena = &invocation->arena;
    Captures captures = {.arena = arena,
                         .jobs = options->jobs ? options->jobs : processor_count(),
                         .divides_runs = true,
                         .options = {.search = options->search, .trigger = str(options->trigger)}};
    captures.layout = options->layout;
    if (!options->output)
        return FAIL(&invocation->error, "snapshot needs -o FILE");
    if (!captures_find(&captures, operands, &invocation->error) ||
        !keep_arm(invocation, &captures, options->arm))
        return false;
    SavedRun *saved = NEW_ARRAY(arena, SavedRun, captures.runs.len);
    Str top = git_top(arena);
    for (size_t i = 0; i < captures.runs.len; i++)
        saved[i].top = top;
    bool ok = captures_visit(&captures, captures.jobs, save_run, saved, &invocation->error);
    Strs jsons = {0};
    Text remarks = {.arena = arena};
    for (size_t i = 0; i < captures.runs.len; i++) {
        arena_adopt(arena, &saved[i].arena);
        PUSH_ALL(arena, &jsons, saved[i].jsons);
        invocation_reads(invocation, saved[i].paths);
        text_add(&remarks, text_str(&saved[i].remarks));
    }
    if (!ok)
        return false;
    invocation->outcome.remarks = text_str(&remarks);
    output_file(invocation, options->output, snapshot_file(arena, jsons, captures.options.trigger));
    return true;
}

const Command SNAPSHOT_COMMAND = {
    .name = "snapshot",
    .heading = "Commands that follow a branch over time",
    .operands = "ROOT... -o FILE",
    .summary = "Save captures as one file, usable as a ROOT or a baseline",
    .examples = "profsum snapshot captures -o main.json.gz\n"
                "profsum captures --baseline main.json.gz",
    .groups = {{FLAGS, 0}, {SYMBOL_FLAGS, offsetof(Options, search)}},
    .defaults = &(Options){0},
    .options_size = sizeof(Options),
    .run = run,
};
