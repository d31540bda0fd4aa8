#include "summarize/capture/run_files.h"

#include "base/file.h"
#include "summarize/capture/leftovers.h"
#include "summarize/capture/rows.h"

#include <errno.h>
#include <unistd.h>

// Opening a FIFO would block, so only regular files are read.
bool load_member(Arena *arena, Str directory, Str file, const LoadOptions *options, Input *input,
                 Error *error) {
    const char *path = path_join(arena, directory, file).data;
    PathKind kind = path_kind(path);
    if (kind == PATH_FILE && access(path, R_OK) == 0) {
        Loaded loaded;
        bool ok = load_file(arena, path, options, &loaded, error);
        *input = loaded.input;
        input->path = file;
        return ok;
    }
    *input = (Input){.path = file, .kind = &STRANGER, .values = values_missing()};
    input->problem = kind == PATH_SPECIAL ? S("not a regular file")
                                          : format(arena, "cannot read: %s", strerror(errno));
    if (kind != PATH_SPECIAL)
        doubt_add(arena, &input->doubts, DOUBT_ASSUMPTION, (RunKey){0}, S(""), "%.*s",
                  ARG(input->problem));
    return true;
}

// With per-thread output, Callgrind leaves FILE empty beside FILE-01.
static bool is_empty_main_file(const Run *run, const Input *input) {
    EACH (const Input, other, run->inputs) {
        Str suffix = str_from(other->path, input->path.len);
        if (other->kind->several == SEVERAL_ADD_UP &&
            str_equal(str_head(other->path, input->path.len), input->path) &&
            (str_first(suffix) == '-' || str_first(suffix) == '.'))
            return true;
    }
    return false;
}

static bool refuse(const Run *run, const Input *input, Error *error) {
    return FAIL_AT(error, run_path_of(&error->arena, run, input), 0, "%.*s", ARG(input->problem));
}

static bool has_profile(const Run *run) {
    EACH (const Input, input, run->inputs)
        if (input->kind->role == ROLE_PROFILE)
            return true;
    return false;
}

static bool check_strangers(const Run *run, Error *error) {
    EACH (const Input, input, run->inputs) {
        bool is_unread = input->kind == &STRANGER;
        bool is_misread = input->kind->role == ROLE_SHEET && is_known_input_name(input->path);
        if (is_misread)
            return FAIL_AT(error, run_path_of(&error->arena, run, input), 0,
                           "does not hold what its name says");
        if (is_unread && (is_known_input_name(input->path) ||
                          (str_has(input->problem, CONVERSION_ADVICE) && !has_profile(run))))
            return refuse(run, input, error);
    }
    return true;
}

// Parts that add up must not count twice. Only those with equal totals need comparing.
static const Input *find_original(Arena *arena, const Run *run, const Input *input) {
    if (input->kind->several != SEVERAL_ADD_UP || !input->profile)
        return NULL;
    EACH (const Input, other, run->inputs)
        if (other->kind == input->kind && other->profile &&
            metric_total(other->profile->metrics.items[0]) ==
                metric_total(input->profile->metrics.items[0]) &&
            files_are_copies(run_path_of(arena, run, other), run_path_of(arena, run, input)))
            return other;
    return NULL;
}

// Text that was made from a perf.data has the names of the machine that recorded it, so it wins. A
// backup, such as perf's own perf.data.old, is the last resort.
static bool load_perf_data(Arena *arena, Run *run, LoadOptions options, bool of_backups,
                           Error *error) {
    if (has_profile(run))
        return true;
    options.passes_over_perf_data = false;
    EACH (Input, input, run->inputs)
        if (str_is(input->problem, PERF_DATA_PASSED_OVER) &&
            has_backup_mark(input->path) == of_backups &&
            !load_member(arena, run->origin, input->path, &options, input, error))
            return false;
    return true;
}

// A long CSV, such as a log of requests, is read to its end only if a source asks for it.
static bool load_wanted_sheets(Arena *arena, Run *run, LoadOptions options, const Rules *rules,
                               Error *error) {
    options.previews_sheets = false;
    EACH (Input, input, run->inputs) {
        if (!input->sheet || !input->sheet->is_preview)
            continue;
        bool is_wanted = false;
        EACH (const SourceRule, source, rules->sources)
            is_wanted |= source_claims(source, input);
        if (!is_wanted)
            continue;
        if (!load_member(arena, run->origin, input->path, &options, input, error))
            return false;
        if (!input->sheet)
            return refuse(run, input, error);
    }
    return true;
}

static const char *path_for_arm(Arena *arena, const char *path, Str arm) {
    if (!path)
        return NULL;
    Text text = {.arena = arena};
    text_add_replacing(&text, str(path), ARM_PLACEHOLDER, str_copy(arena, arm).data);
    return str_copy(arena, text_str(&text)).data;
}

LoadOptions options_in_run(Arena *arena, const LoadOptions *options, const RunPlace *place) {
    LoadOptions in_run = *options;
    EACH (const Str, file, place->files)
        PUSH(arena, &in_run.neighbours, path_join(arena, place->directory, *file));
    in_run.search.binary = path_for_arm(arena, options->search.binary, place->key.arm);
    in_run.search.symfs = path_for_arm(arena, options->search.symfs, place->key.arm);
    in_run.search.kallsyms = path_for_arm(arena, options->search.kallsyms, place->key.arm);
    return in_run;
}

// Asked of a run whose capture.txt is read already, as that comes before these in its order.
static bool is_command_output(const Run *run, Str file) {
    static const char *const names[] = {"load-stderr.log", "load.log", "stderr.log", "stdout.log",
                                        NULL};
    take_prefix(&file, SOLO_FOLDER "/");
    EACH (const Input, input, run->inputs)
        if (input_fact(input, FACT_OF_RECORD_VERSION).len)
            return str_among(file, names);
    return str_is(file, "failure.log");
}

bool load_run(Arena *arena, const RunPlace *place, const LoadOptions *options, const Rules *rules,
              Run *run, Error *error) {
    *run = (Run){.key = place->key, .origin = place->directory};
    doubts_adopt(arena, &run->doubts, place->doubts, (RunKey){0}, S(""));
    LoadOptions in_run = options_in_run(arena, options, place);
    in_run.passes_over_perf_data = true;
    in_run.previews_sheets = rules != NULL;
    EACH (const Str, file, place->files) {
        if (is_command_output(run, *file))
            continue;
        Input input;
        if (!load_member(arena, place->directory, *file, &in_run, &input, error))
            return false;
        const Input *original = find_original(arena, run, &input);
        if (original)
            doubt_add(arena, &run->doubts, DOUBT_PASSED_OVER, (RunKey){0}, *file,
                      "passed over as a copy of " NAME, ARG(original->path));
        else
            PUSH(arena, &run->inputs, input);
    }
    if (rules && !load_wanted_sheets(arena, run, in_run, rules, error))
        return false;
    return load_perf_data(arena, run, in_run, false, error) &&
           load_perf_data(arena, run, in_run, true, error) && check_strangers(run, error);
}

Run run_outline(Arena *arena, const Run *run) {
    Run outline = {.key = run_key_copy(arena, run->key), .origin = str_copy(arena, run->origin)};
    EACH (const Input, input, run->inputs)
        PUSH(arena, &outline.inputs,
             (Input){str_copy(arena, input->path), input->kind,
                     .problem = str_copy(arena, input->problem)});
    return outline;
}

bool run_has_data(const Run *run) {
    EACH (const Input, input, run->inputs)
        if (input_is_data(input) || input->kind->role == ROLE_SHEET)
            return true;
    return false;
}

static Str plain_name(const Input *input) {
    return without_compression_suffix(input->path);
}

static bool check_run(const Run *run, const Interner *inputs, Error *error) {
    EACH (const Input, input, run->inputs) {
        bool has_twin = false;
        EACH (const Input, other, run->inputs)
            has_twin |= input_is_data(other) && str_equal(plain_name(other), plain_name(input));
        if (has_twin || interned_id(inputs, plain_name(input)) == NO_ID ||
            is_empty_main_file(run, input) || str_is(input->problem, PERF_DATA_PASSED_OVER))
            continue;
        return FAIL_AT(error, run_path_of(&error->arena, run, input), 0,
                       "%.*s, though other runs have an input of this name",
                       ARG(input->problem.len ? input->problem : S("not recognised")));
    }
    return true;
}

bool check_against_siblings(Runs runs, Error *error) {
    SCRATCH(scratch);
    Interner inputs = {0};
    EACH (const Run, run, runs)
        EACH (const Input, input, run->inputs)
            if (input_is_data(input))
                intern(&scratch, &inputs, plain_name(input));
    bool ok = true;
    EACH (const Run, run, runs)
        ok = ok && check_run(run, &inputs, error);
    return ok;
}
