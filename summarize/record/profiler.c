#include "summarize/record/profiler.h"

#include "base/file.h"
#include "base/number.h"
#include "summarize/record/janitor.h"
#include "summarize/record/runtimes.h"
#include "summarize/record/saved_profile.h"

#include <math.h>

// For two clocks that start and stop a moment apart.
#define LEEWAY_SHARE 0.1
#define LEEWAY_S 0.01

enum { USUAL_STACK_BYTES = 8192, MOST_STACK_BYTES = 65528 };

// From "fp" or "dwarf[,BYTES]". False if BYTES is no size that the kernel takes.
static bool stack_bytes_of(const Plan *plan, size_t *stack_bytes) {
    Str size = str(plan->call_graph), method = take_until(&size, ',');
    uint64_t bytes = USUAL_STACK_BYTES;
    if (size.len && (!parse_u64(size, 10, &bytes) || !bytes || bytes > MOST_STACK_BYTES))
        return false;
    *stack_bytes = str_is(method, "dwarf") ? ((size_t)bytes + 7) / 8 * 8 : 0;
    return true;
}

// The kernel lowers its limit by itself when samples take too long.
static size_t allowed_frequency_hz(const Plan *plan) {
    double wanted_hz = (double)plan->frequency_hz;
    return (size_t)fmax(fmin(wanted_hz, perf_setting("max_sample_rate", wanted_hz)), 1);
}

bool probe_profiler(Session *session, Str *problem) {
    const Plan *plan = session->plan;
    Arena *arena = &session->arena;
    size_t stack_bytes, frequency_hz = allowed_frequency_hz(plan);
    if (!stack_bytes_of(plan, &stack_bytes))
        return FAIL(session->error, "--call-graph takes from 1 to %d bytes, not " NAME,
                    MOST_STACK_BYTES, ARG(str(plan->call_graph)));
    int refusal = session->machine.perf.refusal;
    session->has_profiler = !refusal;
    if (refusal)
        *problem = format(arena, "  | %.*s\n", ARG(perf_refusal_advice(arena, refusal)));
    else if (frequency_hz < plan->frequency_hz)
        session_remark(session, format(arena,
                                       "sampling at %zu Hz, which is all that "
                                       "kernel.perf_event_max_sample_rate allows\n",
                                       frequency_hz));
    return true;
}

// Holds a job's perf.data and JIT maps.
static Str work_folder(const Session *session, Arena *arena, size_t slot) {
    return format(arena, "%s/samples-%zu", session->scratch.data, slot);
}

static Str data_path(Arena *arena, Str folder) {
    return path_join(arena, folder, S("perf.data"));
}

bool profiler_prepare(Session *session, Arena *arena, JobSpec *spec, size_t slot, bool starts_off) {
    Str folder = work_folder(session, arena, slot);
    Sampling *sampling = NEW(arena, Sampling);
    *sampling = (Sampling){.data_path = data_path(arena, folder).data,
                           .frequency_hz = allowed_frequency_hz(session->plan),
                           .includes_kernel = session->machine.perf.may_sample_kernel,
                           .starts_off = starts_off,
                           .cpus = spec->cpus && !session->samples_all_cpus ? *spec->cpus
                                                                            : session->machine.all,
                           .jobs = session->arms.len};
    stack_bytes_of(session->plan, &sampling->stack_bytes);
    spec->sampling = sampling;
    remove_tree(folder.data);
    if (!make_directories(folder, session->error))
        return false;
    if (session->skips_runtime_settings)
        return true;
    spec->jit_folder = folder.data;
    return add_runtime_settings(arena, session->scratch, &spec->environment, session->error);
}

// Its task-clock counts on every CPU.
static bool ran_unsampled(const Job *job, SampledTime time) {
    return time.clock_s - job->result.sampled_s > LEEWAY_SHARE * time.clock_s + LEEWAY_S;
}

bool profiler_save(Session *session, Arena *arena, const Job *job, size_t slot, SampledTime time,
                   Str folder) {
    if (job->result.sampling_error)
        return FAIL(session->error, "cannot keep the samples in %s: %s", session->scratch.data,
                    strerror(job->result.sampling_error));
    if (ran_unsampled(job, time)) {
        session->samples_all_cpus = true;
        session_remark(session, S("warning: perf events missed a command that chose its own CPUs, "
                                  "so that run has no profile\n"));
        return true;
    }
    Str work = work_folder(session, arena, slot);
    Samples samples = {.data_path = data_path(arena, work),
                       .jit_folder = session->skips_runtime_settings ? NULL : work.data,
                       .cpu_s = time.cpu_s};
    bool ok = save_profile(&samples, path_join(arena, folder, S("cpu.pprof.gz")), session->error);
    remove_tree(work.data);
    return ok;
}
