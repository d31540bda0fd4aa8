#include "summarize/record/cpu_witness.h"

#include "base/file.h"
#include "base/number.h"

#include <math.h>
#include <unistd.h>

// How far the clock may be ahead, beyond the time that was taken, before it tells of lost children.
// /proc counts that time, and that of a server's ended children, in ticks of 10 ms.
#define LEEWAY_SHARE 0.05
#define LEEWAY_S 0.02

CpuWitness witness_open(const Machine *machine, const cpu_set_t *cpus, pid_t pid) {
    struct perf_event_attr attr = software_event(PERF_COUNT_SW_TASK_CLOCK); // the kernel's time too
    return (CpuWitness){.counter = machine->perf.refusal ? -1 : open_event(&attr, pid, -1),
                        .cpus = cpus};
}

static double read_clock_s(const CpuWitness *witness) {
    uint64_t time_ns;
    bool is_read =
        witness->counter >= 0 && read(witness->counter, &time_ns, sizeof time_ns) == sizeof time_ns;
    return is_read ? (double)time_ns / 1e9 : NAN;
}

static double read_taken_s(const CpuWitness *witness) {
    enum {
        INTERRUPTS = 6,
        STOLEN = 8
    }; // the columns of a CPU's line, with soft interrupts between
    Arena scratch = {0};
    uint64_t ticks = 0, cpu, number;
    for (Str lines = read_small_file(&scratch, "/proc/stat"); take_prefix(&lines, "cpu");) {
        Str line = take_until(&lines, '\n');
        if (!parse_u64(take_until(&line, ' '), 10, &cpu) || !CPU_ISSET(cpu, witness->cpus))
            continue;
        for (int column = 1; column <= STOLEN && parse_u64(take_word(&line), 10, &number); column++)
            ticks += column >= INTERRUPTS ? number : 0;
    }
    arena_free(&scratch);
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

void witness_start(CpuWitness *witness) {
    witness->taken_s = read_taken_s(witness);
    witness->clock_s = read_clock_s(witness);
}

void witness_stop(CpuWitness *witness) {
    witness->clock_s = read_clock_s(witness) - witness->clock_s;
    witness->taken_s = read_taken_s(witness) - witness->taken_s;
}

void witness_close(CpuWitness *witness) {
    if (witness->counter >= 0)
        close(witness->counter);
    witness->counter = -1;
}

double witnessed_cpu_s(const CpuWitness *witness, double waited_s, bool loses_children) {
    if (isnan(witness->clock_s))
        return loses_children ? NAN : waited_s;
    double explained_s = waited_s * (1 + LEEWAY_SHARE) + witness->taken_s + LEEWAY_S;
    return loses_children || witness->clock_s > explained_s ? fmax(witness->clock_s, waited_s)
                                                            : waited_s;
}
