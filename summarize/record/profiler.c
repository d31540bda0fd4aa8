#include "summarize/record/profiler.h"

#include "base/file.h"
#include "base/number.h"
#include "base/parallel.h"
#include "summarize/record/janitor.h"
#include "summarize/record/runtimes.h"
#include "summarize/record/saved_profile.h"
#include "summarize/record/saved_run.h"

#include <math.h>
#include <unistd.h>

// For two clocks that start and stop a moment apart.
#define LEEWAY_SHARE 0.1
#define LEEWAY_S 0.01

enum { USUAL_FREQUENCY_HZ = 3999, MOST_STACK_BYTES = 65528, BYTES_BESIDE_STACK = 512 };

// A long run is sampled less often, since each sample takes room on the disk until the run ends.
#define MOST_CLOCK_SAMPLES 30000.0
// Faults and switches come in bursts that no keeper could follow. So they copy less of the stack,
// and a run takes only as many samples of them as a ring holds, within these bounds.
enum { BURST_STACK_BYTES = 8192, FEWEST_BURST_SAMPLES = 500, MOST_BURST_SAMPLES = 3500 };

// A ring should hold what comes in the first time, for which a busy machine may keep the keeper
// waiting. Where little memory may be locked, sampling is cut down until it holds the second.
#define RING_S 0.1
#define SHORTEST_RING_S 0.02
enum { FEWEST_SAMPLES_IN_RING = 64 };

// From "fp" or "dwarf[,BYTES]"; SIZE_MAX where BYTES is left out. False if that is no size that the
// kernel takes.
static bool stack_bytes_of(const Plan *plan, size_t *stack_bytes) {
    Str size = str(plan->call_graph), method = take_until(&size, ',');
    uint64_t bytes = 0;
    if (size.len && (!parse_u64(size, 10, &bytes) || !bytes || bytes > MOST_STACK_BYTES))
        return false;
    *stack_bytes = !str_is(method, "dwarf") ? 0 : size.len ? ((size_t)bytes + 7) / 8 * 8 : SIZE_MAX;
    return true;
}

// The kernel lowers its limit by itself when samples take too long.
static size_t allowed_frequency_hz(const Plan *plan) {
    double wanted_hz =
        plan->frequency_hz == FREQUENCY_TO_SUIT ? USUAL_FREQUENCY_HZ : (double)plan->frequency_hz;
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
    else if (plan->frequency_hz != FREQUENCY_TO_SUIT && frequency_hz < plan->frequency_hz)
        session_remark(session, format(arena,
                                       "sampling at %zu Hz, which is all that "
                                       "kernel.perf_event_max_sample_rate allows\n",
                                       frequency_hz));
    return true;
}

// Holds a job's perf.data, and what its runtimes write.
static Str work_folder(const Session *session, Arena *arena, const Trial *trial) {
    return format(arena, "%s/samples-%zu", session->scratch.data, trial->slot);
}

// Gives the number of samples that it holds.
static double fit_ring(const Session *session, Sampling *sampling, double wanted_samples,
                       size_t usual_stack_bytes) {
    stack_bytes_of(session->plan, &sampling->stack_bytes);
    bool is_usual = sampling->stack_bytes == SIZE_MAX;
    size_t bytes = BYTES_BESIDE_STACK + (is_usual ? usual_stack_bytes : sampling->stack_bytes);
    size_t samples = max_size((size_t)wanted_samples, FEWEST_SAMPLES_IN_RING);
    sampling->ring_bytes =
        ring_size(max_size(samples * bytes, UINT16_MAX), (size_t)CPU_COUNT(&sampling->cpus),
                  session->errand.is_solo ? 1 : session->arms.len);
    if (is_usual)
        sampling->stack_bytes =
            min_size(usual_stack_bytes, sampling->ring_bytes / FEWEST_SAMPLES_IN_RING);
    return (double)sampling->ring_bytes / (double)(BYTES_BESIDE_STACK + sampling->stack_bytes);
}

static void plan_clock(const Session *session, Sampling *sampling) {
    bool is_free = session->plan->frequency_hz == FREQUENCY_TO_SUIT;
    double frequency_hz = (double)allowed_frequency_hz(session->plan);
    if (is_free)
        frequency_hz = fmin(frequency_hz, MOST_CLOCK_SAMPLES / session_workload(session)->cpu_s);
    double held = fit_ring(session, sampling, RING_S * frequency_hz, MOST_STACK_BYTES);
    if (is_free)
        frequency_hz = fmin(frequency_hz, held / SHORTEST_RING_S);
    sampling->event = SAMPLE_CLOCK;
    sampling->period = (uint64_t)(1e9 / frequency_hz);
}

// Huge pages may have hidden most faults from the measured runs.
static void plan_events(const Session *session, Sampling *sampling) {
    const Workload *workload = session_workload(session);
    double pages = workload->rss_peak_bytes / (double)sysconf(_SC_PAGESIZE);
    sampling->event =
        session->errand.resource == RESOURCE_THREAD_WAITS ? SAMPLE_SWITCHES : SAMPLE_FAULTS;
    double events =
        sampling->event == SAMPLE_FAULTS ? fmax(workload->faults, pages) : workload->switches;
    double held = fit_ring(session, sampling, MOST_BURST_SAMPLES, BURST_STACK_BYTES);
    double samples = fmin(fmax(held, FEWEST_BURST_SAMPLES), MOST_BURST_SAMPLES);
    // An odd period does not keep step with two waits that take turns.
    sampling->period = (uint64_t)ceil(events / samples) | 1;
}

static bool uses_collectors(const Session *session) {
    return only_explains(session->errand.resource) && !session->skips_runtime_settings &&
           session_workload(session)->has_script_runtime;
}

static bool uses_jit_maps(const Session *session) {
    return !session->skips_runtime_settings && !uses_collectors(session);
}

bool profiler_prepare(Session *session, Arena *arena, Trial *trial, JobSpec *spec) {
    Str folder = work_folder(session, arena, trial);
    Resource resource = session->errand.resource;
    bool is_of_time = resource == RESOURCE_CPU_TIME || resource == RESOURCE_SCRIPT_CPU_TIME;
    Sampling *sampling = NEW(arena, Sampling);
    *sampling = (Sampling){.data_path = path_join(arena, folder, S(PERF_DATA_NAME)).data,
                           .includes_kernel = session->machine.perf.may_sample_kernel,
                           .starts_off = trial->port && is_of_time,
                           .cpus = spec->cpus && !session->samples_all_cpus ? *spec->cpus
                                                                            : session->machine.all};
    (is_of_time ? plan_clock : plan_events)(session, sampling);
    spec->sampling = trial->sampling = sampling;
    remove_tree(folder.data);
    if (!make_directories(folder, session->error))
        return false;
    if (uses_jit_maps(session)) {
        spec->jit_folder = folder.data;
        return add_jit_settings(arena, session->scratch, &spec->environment, session->error);
    }
    Str command = trial->benchmark->run.items[trial->slot];
    bool ok =
        !uses_collectors(session) || add_collectors(arena, session->scratch, folder,
                                                    &spec->environment, &command, session->error);
    spec->argv = shell_command(arena, command.data);
    return ok;
}

// Its task-clock counts on every CPU.
static bool ran_unsampled(const Trial *trial) {
    double clock_s = trial->witness.clock_s, sampled_s = trial->main->result.sampled_events / 1e9;
    return trial->sampling->event == SAMPLE_CLOCK &&
           clock_s - sampled_s > LEEWAY_SHARE * clock_s + LEEWAY_S;
}

// The saving of one trial's profile, which takes long enough to share out among threads.
typedef struct {
    Samples samples;
    Str path;
    size_t earlier;
    SampleFacts facts;
    Error error;
} Saving;

static bool save_one(void *savings, size_t index, size_t worker) {
    (void)worker;
    Saving *saving = (Saving *)savings + index;
    return save_profile(&saving->samples, saving->path, saving->earlier, &saving->facts,
                        &saving->error);
}

static Saving saving_of(const Session *session, Arena *arena, const Trial *trial, size_t earlier) {
    Resource resource = session->errand.resource;
    ArmWorkload *own = &session_workload(session)->arms[trial->slot];
    Str name = format(arena, "%.*s" RECORDED_PROFILE_ENDING, ARG(recorded_metric(resource).name));
    return (Saving){.samples = {.resource = resource,
                                .folder = work_folder(session, arena, trial),
                                .has_jit_maps = !session->skips_runtime_settings,
                                .period = (double)trial->sampling->period,
                                .cpu_s = trial->cpu_s,
                                .own_cpu_s = own->cpu_s / own->runs,
                                .usual_cpu_s = session_workload(session)->cpu_s},
                    .path = path_join(arena, saved_folder(session, arena, trial), name),
                    .earlier = earlier,
                    .facts.code = &own->code};
}

// A profile of our name that the command saves itself stays as it is.
static bool saves_own_profile(Arena *arena, const Trial *trial, const Saving *saving) {
    return path_kind(saving->path.data) != PATH_MISSING &&
           (!saving->earlier ||
            path_kind(path_join(arena, trial->folder, path_base(saving->path)).data) !=
                PATH_MISSING);
}

bool profiler_save(Session *session, Arena *arena, Trials trials, size_t earlier) {
    VEC(Saving) savings = {0};
    EACH (const Trial, trial, trials) {
        Saving saving = saving_of(session, arena, trial, earlier);
        int cause = trial->main->result.sampling_error;
        if (cause)
            return FAIL(session->error, "cannot keep the samples in %s: %s", session->scratch.data,
                        strerror(cause));
        if (ran_unsampled(trial)) {
            session->samples_all_cpus = true;
            session_remark(session, S("warning: perf events missed a command that chose its own "
                                      "CPUs, so that run has no profile\n"));
        } else if (!saves_own_profile(arena, trial, &saving)) {
            PUSH(arena, &savings, saving);
        }
    }
    parallel_for(min_size(processor_count(), savings.len), savings.len, save_one, savings.items);
    EACH (Saving, saving, savings) {
        session_workload(session)->has_script_runtime |= saving->facts.shows_script_runtime;
        if (failed(&saving->error) && !failed(session->error))
            error_set(session->error, S(""), 0, "%.*s", ARG(saving->error.message));
        error_free(&saving->error);
    }
    EACH (const Trial, trial, trials)
        remove_tree(work_folder(session, arena, trial).data);
    return !failed(session->error);
}
