#include "summarize/record/saved_profile.h"

#include "base/file.h"
#include "summarize/formats/format.h"
#include "summarize/formats/profile/pprof_write.h"

#include <math.h>

#define UNSAMPLED_KERNEL "[kernel, not sampled]"

// Shares are taken of the run's whole CPU time, so without this row the kernel's part of that would
// be blamed on the program's functions.
static void add_unsampled_kernel(Arena *arena, Input *input, double cpu_s) {
    Profile *profile = input->profile;
    Str name = input_fact(input, USER_ONLY_FACT);
    const Metric *clock = profile_find_metric(profile, name);
    if (!name.len || !clock || !(clock->traits & METRIC_CPU_CLOCK))
        return;
    double rest_ns = round(cpu_s * 1e9 - metric_total(clock));
    doubt_add(
        arena, &input->doubts, DOUBT_ROUGH, (RunKey){0}, S(""),
        "this user may not sample the kernel here, so the CPU time that its samples leave over is "
        "shown as " CODE(UNSAMPLED_KERNEL));
    if (!(rest_ns > 0))
        return;
    FrameName kernel = {
        .symbol = S(UNSAMPLED_KERNEL), .module = S("[kernel.kallsyms]"), .kind = FRAME_KERNEL};
    uint32_t node = profile_node(profile, NO_ID, profile_frame(profile, kernel));
    uint32_t row = profile_row(profile, node, profile_thread(profile, S("")));
    profile_add(profile, profile_metric(profile, name, clock->unit, clock->traits), row, rest_ns);
}

bool save_profile(const Samples *samples, Str profile_path, Error *error) {
    Arena arena = {0};
    Stream stream;
    Input input = {.kind = &PERF_DATA_FORMAT.kind};
    Reader reader = {.arena = &arena,
                     .stream = &stream,
                     .input = &input,
                     .options.search = {.shows_inlined = true, .jit_folder = samples->jit_folder}};
    bool ok =
        stream_open(&stream, samples->data_path.data, error) && PERF_DATA_FORMAT.read(&reader);
    if (ok && input.profile->rows.len) {
        add_unsampled_kernel(&arena, &input, samples->cpu_s);
        FileContent file = {profile_path.data, gzip_compress(&arena, pprof_write(&arena, &input))};
        ok = files_write((FileContents){.items = &file, .len = 1}, (FileContents){0}, error);
    }
    stream_close(&stream);
    arena_free(&reader.scratch);
    arena_free(&arena);
    return ok;
}
