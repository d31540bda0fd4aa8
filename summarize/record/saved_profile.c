#include "summarize/record/saved_profile.h"

#include "base/file.h"
#include "summarize/capture/load.h"
#include "summarize/formats/profile/pprof_write.h"
#include "summarize/record/script_stacks.h"
#include "summarize/record/waits.h"

#include <math.h>
#include <unistd.h>

#define UNSAMPLED_KERNEL "[kernel, not sampled]"
// Of an untouched run, where the scripts took longer than that under their collector.
#define LEAST_RUNTIME_SHARE 0.05

// Shares are taken of the run's whole CPU time, so without this row the kernel's part of that would
// be blamed on the program's functions. Gives its nanoseconds.
static double add_unsampled_kernel(Arena *arena, Input *input, double cpu_s) {
    Profile *profile = input->profile;
    Str name = input_fact(input, USER_ONLY_FACT);
    const Metric *clock = profile_find_metric(profile, name);
    if (!name.len || !clock || !(clock->traits & METRIC_CPU_CLOCK))
        return 0;
    double rest_ns = round(cpu_s * 1e9 - metric_total(clock));
    doubt_add(
        arena, &input->doubts, DOUBT_ROUGH, (RunKey){0}, S(""),
        "this user may not sample the kernel here, so the CPU time that its samples leave over is "
        "shown as " CODE(UNSAMPLED_KERNEL));
    if (!(rest_ns > 0))
        return 0;
    FrameName kernel = {
        .symbol = S(UNSAMPLED_KERNEL), .module = S("[kernel.kallsyms]"), .kind = FRAME_KERNEL};
    profile_add(profile, profile_metric(profile, name, clock->unit, clock->traits),
                profile_lone_row(profile, kernel), rest_ns);
    return rest_ns;
}

static Metric *add_recorded_metric(Profile *profile, Resource resource) {
    Metric kind = recorded_metric(resource);
    return profile_metric(profile, kind.name, kind.unit, kind.traits);
}

static void weigh_native_time(Arena *arena, Input *input, const Samples *samples, Moments moments,
                              SampleFacts *facts) {
    facts->shows_script_runtime = shows_script_runtime(input->profile);
    facts->code->other_ns += add_unsampled_kernel(arena, input, samples->cpu_s);
    code_times_add(facts->code, moments, input->profile, samples->period);
    for (size_t i = 0; i < input->profile->metrics.len; i++)
        if (input->profile->metrics.items[i]->traits & METRIC_CPU_CLOCK)
            input->profile->metrics.items[i]->name = recorded_metric(RESOURCE_CPU_TIME).name;
}

// Samples that share one sighting tell no more than one does, so they count as one together. A
// collector keeps the runtime's compilers busy, so the runtime's part is not sampled: it is what
// the scripts leave over of an untouched run.
static void weigh_script_time(Profile *profile, Moments moments, const Samples *samples,
                              size_t independent) {
    Metric *time = add_recorded_metric(profile, RESOURCE_SCRIPT_CPU_TIME),
           *count = profile_metric(profile, S("samples"), UNIT_COUNT, 0);
    EACH (const Moment, moment, moments)
        if (moment->kind == MOMENT_SAMPLE)
            profile_add(profile, time, moment->row, samples->period);
    double sampled_ns = metric_total(time), usual_ns = samples->own_cpu_s * 1e9, so_far_ns = 0;
    if (!(sampled_ns > 0))
        return;
    profile_add(profile, time, runtime_row(profile),
                fmax(usual_ns - sampled_ns, LEAST_RUNTIME_SHARE * usual_ns));
    double counted = 0;
    for (uint32_t row = 0; row < time->self.len; row++) {
        so_far_ns += time->self.items[row];
        double more = floor(so_far_ns / sampled_ns * (double)independent) - counted;
        profile_add(profile, count, row, more);
        counted += more;
    }
}

// Memory that is given back and taken again mostly has its old addresses, so only the last fault in
// each place counts. A sample stands for `period` pages, and so a place is that large.
static void weigh_memory(Arena *scratch, Profile *profile, Moments moments, double period) {
    Metric *metric = add_recorded_metric(profile, RESOURCE_TOUCHED_MEMORY);
    uint64_t place_bytes = (uint64_t)period * (uint64_t)sysconf(_SC_PAGESIZE);
    IdMap places = {0}, touched = {0};
    for (size_t i = moments.len; i-- > 0;) {
        const Moment *moment = &moments.items[i];
        if (moment->kind != MOMENT_SAMPLE)
            continue;
        uint32_t place = map_number(scratch, &places, moment->data_address / place_bytes);
        if (map_first(scratch, &touched, id_pair(moment->pid, place), (uint32_t)i) == i)
            profile_add(profile, metric, moment->row, (double)place_bytes);
    }
}

// Replaces the reader's profile by one of the resource alone.
static void weigh_explanation(Reader *reader, const Samples *samples, Moments moments) {
    Input *input = reader->input;
    Profile *profile = input->profile;
    Timelines timelines = {&reader->scratch, profile};
    timelines_read(&timelines, samples->folder);
    size_t independent = adopt_script_stacks(
        &reader->scratch, &timelines, samples->resource == RESOURCE_TOUCHED_MEMORY, &moments);
    if (timelines.timelines.len || samples->resource == RESOURCE_SCRIPT_CPU_TIME)
        input->doubts.len = 0;         // they are of native stacks
    EACH (Doubt, doubt, input->doubts) // no verdict rests on this profile
        *doubt = (Doubt){.kind = DOUBT_ROUGH, .text = doubt->text};
    if (!timelines.timelines.len && samples->resource == RESOURCE_SCRIPT_CPU_TIME)
        doubt_add(reader->arena, &input->doubts, DOUBT_INCOMPLETE, (RunKey){0}, S(""),
                  "the runtime did not tell which of its functions ran")
            ->advice = S("does it run as " CODE("python -I") ", " CODE("-E") " or " CODE(
            "-S") ", does a script replace PYTHONPATH, NODE_OPTIONS or JAVA_TOOL_OPTIONS, or is it "
                  "killed?");
    profile->metrics.len = 0;
    if (samples->resource == RESOURCE_SCRIPT_CPU_TIME) {
        weigh_script_time(profile, moments, samples, independent);
    } else if (samples->resource == RESOURCE_TOUCHED_MEMORY) {
        weigh_memory(&reader->scratch, profile, moments, samples->period);
    } else {
        Metric *metric = add_recorded_metric(profile, RESOURCE_THREAD_WAITS);
        weigh_waits(moments, profile, metric);
        FrameName running = {.symbol = S(RUNNING_FRAME), .module = S(RUNTIME_MODULE)};
        profile_add(profile, metric, profile_lone_row(profile, running),
                    samples->usual_cpu_s * 1e9);
    }
    bool *has_cost = NEW_ARRAY(&reader->scratch, bool, profile->rows.len);
    for (size_t row = 0; row < profile->rows.len; row++)
        has_cost[row] = column_at(profile->metrics.items[0]->self, row) > 0;
    input->profile = profile_of_rows(reader->arena, profile, has_cost);
}

// Samples add up, since they say how sure the mean is.
static void scale_costs(Profile *profile, double factor) {
    for (size_t i = 0; i < profile->metrics.len; i++)
        if (!str_is(profile->metrics.items[i]->name, "samples"))
            metric_scale(profile->metrics.items[i], factor);
}

static bool average_with_saved(Arena *arena, Input *input, Str path, size_t earlier, Error *error) {
    Loaded saved;
    if (!earlier || path_kind(path.data) == PATH_MISSING)
        return true;
    if (!load_file(arena, path.data, &(LoadOptions){0}, &saved, error) ||
        !require_profile(&saved.input, &(LoadOptions){0}, error))
        return false;
    scale_costs(saved.input.profile, (double)earlier);
    profile_merge(input->profile, saved.input.profile);
    scale_costs(input->profile, 1 / (double)(earlier + 1));
    return true;
}

static bool write_profile(Arena *arena, Input *input, Str path, size_t earlier, Error *error) {
    if (!average_with_saved(arena, input, path, earlier, error))
        return false;
    FileContent file = {path.data, gzip_compress(arena, pprof_write(arena, input))};
    return files_write((FileContents){.items = &file, .len = 1}, (FileContents){0}, error);
}

bool save_profile(const Samples *samples, Str path, size_t earlier, SampleFacts *facts,
                  Error *error) {
    SCRATCH(arena);
    Stream stream;
    Input input = {.kind = &PERF_DATA_FORMAT.kind};
    Reader reader = {
        .arena = &arena,
        .stream = &stream,
        .input = &input,
        .options.search = {.shows_inlined = true,
                           .jit_folder = samples->has_jit_maps ? samples->folder.data : NULL}};
    Moments moments = {0};
    bool ok =
        stream_open(&stream, path_join(&arena, samples->folder, S(PERF_DATA_NAME)).data, error) &&
        perf_data_read_moments(&reader, &moments);
    if (ok && only_explains(samples->resource))
        weigh_explanation(&reader, samples, moments);
    else if (ok && input.profile->rows.len)
        weigh_native_time(&arena, &input, samples, moments, facts);
    ok = ok && (!input.profile->rows.len || write_profile(&arena, &input, path, earlier, error));
    stream_close(&stream);
    arena_free(&reader.scratch);
    return ok;
}
