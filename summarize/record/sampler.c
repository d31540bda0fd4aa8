#include "summarize/record/sampler.h"

#include "base/file.h"
#include "summarize/formats/profile/perf_data_header.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

// The registers that unwinding starts from.
#if defined(__x86_64__)
#define USER_REGISTERS 0xff0fff
#elif defined(__aarch64__)
#define USER_REGISTERS 0x1ffffffff
#else
#define USER_REGISTERS 0
#endif

// A ring holds what comes in this time, for which a busy machine may keep the keeper waiting.
#define RING_S 0.25
enum { USUAL_SAMPLE_BYTES = 512, USUAL_MOST_FRAMES = 127 };

static struct perf_event_attr clock_event(const Sampling *sampling) {
    struct perf_event_attr attr = software_event(PERF_COUNT_SW_CPU_CLOCK);
    attr.sample_period = (uint64_t)(1e9 / (double)sampling->frequency_hz);
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN;
    attr.read_format = FORMAT_LOST;
    attr.sample_id_all = 1;
    attr.disabled = 1;
    attr.enable_on_exec = !sampling->starts_off;
    attr.exclude_kernel = attr.exclude_callchain_kernel = !sampling->includes_kernel;
    attr.sample_max_stack =
        (uint16_t)fmin(perf_setting("max_stack", USUAL_MOST_FRAMES), UINT16_MAX);
    if (sampling->stack_bytes && USER_REGISTERS != 0) {
        attr.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
        attr.sample_regs_user = USER_REGISTERS;
        attr.sample_stack_user = (uint32_t)sampling->stack_bytes;
        attr.exclude_callchain_user = 1;
    }
    return attr;
}

static int open_clock(struct perf_event_attr *attr, pid_t pid, int cpu) {
    int event = open_event(attr, pid, cpu);
    if (event >= 0 || errno != EINVAL || !attr->read_format)
        return event;
    attr->read_format = 0; // before Linux 6.0, only a later record tells of a loss
    return open_event(attr, pid, cpu);
}

static bool open_events(Sampler *sampler, const Sampling *sampling, struct perf_event_attr *clock,
                        pid_t pid) {
    double bytes_a_second =
        (double)sampling->frequency_hz * (double)(USUAL_SAMPLE_BYTES + sampling->stack_bytes);
    size_t ring_bytes = ring_size((size_t)(RING_S * bytes_a_second) + UINT16_MAX,
                                  (size_t)CPU_COUNT(&sampling->cpus), sampling->jobs);
    struct perf_event_attr tracking = tracking_event(ring_bytes);
    tracking.mmap = tracking.mmap2 = 1; // which a server makes before its clock is switched on
    if (!rings_open(&sampler->arena, &sampler->rings, &tracking, ring_bytes, &sampling->cpus, pid,
                    &sampler->alarm))
        return false;
    EACH (const Ring, ring, sampler->rings) {
        int event = open_clock(clock, pid, ring->cpu);
        if (event < 0 || ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, ring->event) != 0)
            return false;
        PUSH(&sampler->arena, &sampler->clocks, event);
    }
    return true;
}

static void add_record(Sampler *sampler, uint32_t type, const void *body, size_t size) {
    struct perf_event_header header = {.type = type, .size = (uint16_t)(sizeof header + size)};
    text_add(&sampler->records, (Str){(const char *)&header, sizeof header});
    text_add(&sampler->records, (Str){body, size});
}

static void add_feature(Sampler *sampler, uint64_t feature, const char *value) {
    struct {
        uint64_t feature;
        uint32_t size;
        char text[124];
    } body = {feature, sizeof body.text};
    memcpy(body.text, value, min_size(strlen(value), sizeof body.text - 1));
    add_record(sampler, RECORD_FEATURE, &body, sizeof body);
}

// It names no symbol to align the kernel's names by, since they are read in the same boot.
static void add_kernel_mapping(Sampler *sampler) {
    struct {
        uint32_t pid, tid;
        uint64_t start, length, offset;
        char path[24];
        uint64_t thread, time;
    } body = {.pid = UINT32_MAX,
              .start = 1,
              .length = UINT64_MAX,
              .offset = 1,
              .path = "[kernel.kallsyms]"};
    add_record(sampler, PERF_RECORD_MMAP, &body, sizeof body);
}

static void add_header(Sampler *sampler, const struct perf_event_attr *clock) {
    struct utsname system = {0};
    uname(&system);
    text_add(&sampler->records, S("PERFILE2\x10\0\0\0\0\0\0\0"));
    add_record(sampler, RECORD_ATTR, clock, sizeof *clock);
    add_feature(sampler, FEATURE_HOST, system.nodename);
    add_feature(sampler, FEATURE_RELEASE, system.release);
    add_feature(sampler, FEATURE_MACHINE, system.machine);
    if (!clock->exclude_kernel)
        add_kernel_mapping(sampler);
}

static void flush(Sampler *sampler) {
    if (!sampler->error && !write_all(sampler->file, text_str(&sampler->records)))
        sampler->error = errno;
    sampler->records.len = 0;
}

void sampler_open(Sampler *sampler, const Sampling *sampling, pid_t pid) {
    *sampler = (Sampler){.alarm = -1, .records.arena = &sampler->arena};
    struct perf_event_attr clock = clock_event(sampling);
    sampler->file = open(sampling->data_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (sampler->file < 0 || !open_events(sampler, sampling, &clock, pid)) {
        sampler->error = errno;
        sampler->rings.len = sampler->clocks.len = 0;
        return;
    }
    PUSH(&sampler->arena, &sampler->pids, (uint32_t)pid);
    add_header(sampler, &clock);
    flush(sampler);
}

void sampler_switch(Sampler *sampler, bool is_on) {
    EACH (const int, clock, sampler->clocks)
        if (ioctl(*clock, is_on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) != 0)
            sampler->error = errno;
}

static void note_processes(Sampler *sampler) {
    for (Cursor cursor = {text_str(&sampler->records)}; cursor.rest.len;) {
        Record record = cursor_record(&cursor);
        Cursor fields = {record.body};
        uint32_t pid = cursor_u32(&fields), parent = cursor_u32(&fields);
        if (record.type == PERF_RECORD_FORK && pid != parent)
            PUSH(&sampler->arena, &sampler->pids, pid);
    }
}

void sampler_drain(Sampler *sampler) {
    if (!sampler->rings.len)
        return;
    rings_take(sampler->rings, sampler->alarm, &sampler->records);
    if (!sampler->records.len)
        return;
    note_processes(sampler);
    add_record(sampler, RECORD_FINISHED_ROUND, "", 0);
    flush(sampler);
}

double sampler_finish(Sampler *sampler) {
    sampler_drain(sampler);
    struct {
        uint64_t count, thread, time;
    } lost = {0};
    double sampled_s = 0;
    EACH (const int, clock, sampler->clocks) {
        struct {
            uint64_t time_ns, lost;
        } reading = {0};
        if (read(*clock, &reading, sizeof reading) < 0)
            sampler->error = errno;
        sampled_s += (double)reading.time_ns / 1e9;
        lost.count += reading.lost;
    }
    add_record(sampler, PERF_RECORD_LOST_SAMPLES, &lost, sizeof lost);
    flush(sampler);
    return sampled_s;
}
