// profsum inspect
#include "summarize/report/inspect.h"

#include "summarize/capture/layout.h"
#include "summarize/capture/run_files.h"
#include "summarize/cli/output.h"
#include "summarize/cli/symbol_flags.h"

typedef struct {
    OutputOptions output;
    SymbolOptions search;
} Options;

// Unlike a report, this goes on past a broken file, since that is what the user came to find.
static Input load_or_explain(Invocation *invocation, Arena *arena, Str directory, Str file,
                             const LoadOptions *options) {
    Str path = path_join(arena, directory, file);
    Error error = {0};
    Input input;
    if (load_member(arena, directory, file, options, &input, &error) && input.kind == &STRANGER &&
        is_known_input_name(path))
        error_set(&error, path, 0, "%.*s", ARG(input.problem));
    if (failed(&error)) {
        Outcome *outcome = &invocation->outcome;
        input = (Input){.path = file,
                        .kind = &BROKEN_FILE,
                        .values = values_missing(),
                        .problem = error_cause(arena, &error, path)};
        outcome->status = STATUS_ERROR;
        outcome->remarks = format(&invocation->arena, "%.*s%.*s", ARG(outcome->remarks),
                                  ARG(error_line(arena, &error)));
    }
    error_free(&error);
    return input;
}

// A perf.data beside another profile is passed over, as it is for a report.
static bool has_other_profile(Strs paths) {
    EACH (const Str, path, paths) {
        const Format *format = sniff_file(path->data);
        if (format && format != &PERF_DATA_FORMAT && format->kind.role == ROLE_PROFILE)
            return true;
    }
    return false;
}

static RunListing list_place(Invocation *invocation, const RunPlace *place,
                             const LoadOptions *given) {
    SCRATCH(scratch);
    Run run = {.key = place->key, .origin = place->directory, .doubts = place->doubts};
    LoadOptions options = options_in_run(&scratch, given, place);
    options.previews_sheets = true;
    options.passes_over_perf_data = has_other_profile(options.neighbours);
    EACH (const Str, file, place->files)
        PUSH(&scratch, &run.inputs,
             load_or_explain(invocation, &scratch, place->directory, *file, &options));
    return list_run(&invocation->arena, &run);
}

static bool inspect(Invocation *invocation, Str path, const LoadOptions *options,
                    Document *document) {
    Arena *arena = &invocation->arena;
    Error *error = &invocation->error;
    VEC(RunListing) listings = {0};
    RunPlaces places = {0};
    Loaded loaded = {0};
    bool is_directory = path_kind(path.data) == PATH_DIRECTORY;
    if (is_directory ? !find_places(arena, path, NULL, 1, &places, error)
                     : !load_file(arena, path.data, options, &loaded, error))
        return false;
    if (is_directory && !places.len) { // still worth listing, to show why
        Listing listing;
        if (!list_by_kind(arena, path.data, &listing, error))
            return false;
        PUSH(arena, &places, (RunPlace){.directory = path, .files = listing.files});
    }
    EACH (const RunPlace, place, places)
        PUSH(arena, &listings, list_place(invocation, place, options));
    EACH (const Run, saved, loaded.runs)
        PUSH(arena, &listings, list_run(arena, saved));
    if (!listings.len && loaded.input.kind == &STRANGER)
        return FAIL_AT(error, loaded.input.path, 0, "%.*s", ARG(loaded.input.problem));
    if (listings.len)
        report_listings(document, path, is_directory ? "directory" : "snapshot", listings.items,
                        listings.len);
    else
        report_input(document, &loaded.input);
    return true;
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    const Options *options = given;
    Document *document = output_document(invocation, &options->output);
    return inspect(invocation, operands.items[0], &(LoadOptions){.search = options->search},
                   document) &&
           output_deliver(invocation, &options->output, document, NULL);
}

const Command INSPECT_COMMAND = {
    .name = "inspect",
    .heading = "Commands that help with the rest",
    .operands = "FILE|DIRECTORY",
    .summary = "Say what profsum recognises, and which metrics and values it holds",
    .examples = "profsum inspect captures\n"
                "profsum inspect wrk.txt --format json",
    .groups = {{SYMBOL_FLAGS, offsetof(Options, search)},
               {FORMAT_FLAGS, offsetof(Options, output)},
               {OUTPUT_FLAGS, offsetof(Options, output)}},
    .defaults = &(Options){.output = OUTPUT_DEFAULTS},
    .options_size = sizeof(Options),
    .run = run,
};
