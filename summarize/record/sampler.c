#include "summarize/record/sampler.h"

#include "base/file.h"
#include "summarize/formats/profile/perf_data_header.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

// The registers that unwinding starts from.
#if defined(__x86_64__)
#define USER_REGISTERS 0xff0fff
#elif defined(__aarch64__)
#define USER_REGISTERS 0x1ffffffff
#else
#define USER_REGISTERS 0
#endif

enum { USUAL_MOST_FRAMES = 127 };

// A runtime's collector can read this clock too.
static void use_monotonic_clock(struct perf_event_attr *attr) {
    attr->use_clockid = 1;
    attr->clockid = CLOCK_MONOTONIC;
}

static struct perf_event_attr sampling_event(const Sampling *sampling) {
    static const uint64_t configs[] = {[SAMPLE_CLOCK] = PERF_COUNT_SW_CPU_CLOCK,
                                       [SAMPLE_SWITCHES] = PERF_COUNT_SW_CONTEXT_SWITCHES,
                                       [SAMPLE_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS};
    struct perf_event_attr attr = software_event(configs[sampling->event]);
    use_monotonic_clock(&attr);
    attr.sample_period = sampling->period;
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN;
    if (sampling->event == SAMPLE_FAULTS)
        attr.sample_type |= PERF_SAMPLE_ADDR;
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

static int open_sampling(struct perf_event_attr *attr, pid_t pid, int cpu) {
    int event = open_event(attr, pid, cpu);
    if (event >= 0 || errno != EINVAL || !attr->read_format)
        return event;
    attr->read_format = 0; // before Linux 6.0, only a later record tells of a loss
    return open_event(attr, pid, cpu);
}

static bool open_events(Sampler *sampler, const Sampling *sampling, struct perf_event_attr *attr,
                        pid_t pid) {
    struct perf_event_attr tracking = tracking_event(sampling->ring_bytes);
    use_monotonic_clock(&tracking);
    tracking.context_switch = sampling->event == SAMPLE_SWITCHES;
    tracking.mmap = tracking.mmap2 = 1; // which a server makes before its clock is switched on
    if (!rings_open(&sampler->arena, &sampler->rings, &tracking, sampling->ring_bytes,
                    &sampling->cpus, pid, &sampler->alarm))
        return false;
    EACH (const Ring, ring, sampler->rings) {
        int event = open_sampling(attr, pid, ring->cpu);
        if (event < 0 || ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, ring->event) != 0)
            return false;
        PUSH(&sampler->arena, &sampler->events, event);
    }
    return true;
}

// Adds a record of the same type as `like`, whose body is these parts.
static void add_parts(Sampler *sampler, Record like, const Str *parts, size_t count) {
    struct perf_event_header header = {.type = like.type, .misc = like.misc, .size = sizeof header};
    for (size_t i = 0; i < count; i++)
        header.size += (uint16_t)parts[i].len;
    text_add(&sampler->records, (Str){(const char *)&header, sizeof header});
    for (size_t i = 0; i < count; i++)
        text_add(&sampler->records, parts[i]);
}

static void add_record(Sampler *sampler, uint32_t type, const void *body, size_t size) {
    add_parts(sampler, (Record){.type = type}, &(Str){body, size}, 1);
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

static void add_header(Sampler *sampler, const struct perf_event_attr *attr) {
    struct utsname system = {0};
    uname(&system);
    text_add(&sampler->records, S("PERFILE2\x10\0\0\0\0\0\0\0"));
    add_record(sampler, RECORD_ATTR, attr, sizeof *attr);
    add_feature(sampler, FEATURE_HOST, system.nodename);
    add_feature(sampler, FEATURE_RELEASE, system.release);
    add_feature(sampler, FEATURE_MACHINE, system.machine);
    if (!attr->exclude_kernel)
        add_kernel_mapping(sampler);
}

static void flush(Sampler *sampler) {
    if (!sampler->error && !write_all(sampler->file, text_str(&sampler->records)))
        sampler->error = errno;
    sampler->records.len = 0;
}

void sampler_open(Sampler *sampler, const Sampling *sampling, pid_t pid) {
    struct perf_event_attr attr = sampling_event(sampling);
    *sampler = (Sampler){.alarm = -1,
                         .copies_stacks = attr.sample_stack_user > 0,
                         .words_before_chain = attr.sample_type & PERF_SAMPLE_ADDR ? 4 : 3,
                         .taken.arena = &sampler->arena,
                         .records.arena = &sampler->arena};
    sampler->file = open(sampling->data_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (sampler->file < 0 || !open_events(sampler, sampling, &attr, pid)) {
        sampler->error = errno;
        sampler->rings.len = sampler->events.len = 0;
        return;
    }
    PUSH(&sampler->arena, &sampler->pids, (uint32_t)pid);
    add_header(sampler, &attr);
    flush(sampler);
}

void sampler_switch(Sampler *sampler, bool is_on) {
    EACH (const int, event, sampler->events)
        if (ioctl(*event, is_on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) != 0)
            sampler->error = errno;
}

// The kernel gives each sample all the room that was asked for its stack, however little of that
// it fills. The sample ends with the size of the room, the room, and the size of what is filled.
static void add_sample(Sampler *sampler, Record record) {
    Cursor fields = {record.body};
    cursor_array(&fields, sampler->words_before_chain, sizeof(uint64_t));
    cursor_array(&fields, cursor_u64(&fields), sizeof(uint64_t));
    if (cursor_u64(&fields) != PERF_SAMPLE_REGS_ABI_NONE)
        cursor_array(&fields, (uint64_t)__builtin_popcountll(USER_REGISTERS), sizeof(uint64_t));
    Str head = str_head(record.body, record.body.len - fields.rest.len),
        room = cursor_bytes(&fields, cursor_u64(&fields));
    Str stack = str_head(room, (size_t)cursor_u64(&fields) / sizeof(uint64_t) * sizeof(uint64_t));
    uint64_t size = stack.len;
    Str size_field = {(const char *)&size, sizeof size};
    add_parts(sampler, record, (Str[]){head, size_field, stack, size_field}, size ? 4 : 2);
}

static void add_taken(Sampler *sampler, Record record) {
    Cursor fields = {record.body};
    uint32_t pid = cursor_u32(&fields), parent = cursor_u32(&fields);
    if (record.type == PERF_RECORD_FORK && pid != parent)
        PUSH(&sampler->arena, &sampler->pids, pid);
    if (record.type == PERF_RECORD_SAMPLE && sampler->copies_stacks)
        add_sample(sampler, record);
    else
        add_parts(sampler, record, &record.body, 1);
}

void sampler_drain(Sampler *sampler) {
    if (!sampler->rings.len)
        return;
    sampler->taken.len = 0;
    rings_take(sampler->rings, sampler->alarm, &sampler->taken);
    if (!sampler->taken.len)
        return;
    for (Cursor cursor = {text_str(&sampler->taken)}; cursor.rest.len;)
        add_taken(sampler, cursor_record(&cursor));
    add_record(sampler, RECORD_FINISHED_ROUND, "", 0);
    flush(sampler);
}

double sampler_finish(Sampler *sampler) {
    sampler_drain(sampler);
    struct {
        uint64_t count, thread, time;
    } lost = {0};
    double counted = 0;
    EACH (const int, event, sampler->events) {
        struct {
            uint64_t count, lost;
        } reading = {0};
        if (read(*event, &reading, sizeof reading) < 0)
            sampler->error = errno;
        counted += (double)reading.count;
        lost.count += reading.lost;
    }
    add_record(sampler, PERF_RECORD_LOST_SAMPLES, &lost, sizeof lost);
    flush(sampler);
    return counted;
}
