#include "summarize/record/rings.h"

#include <errno.h>
#include <math.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MOST_BYTES_A_JOB (128.0 * 1024 * 1024)

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

// All of a user's processes share one allowance for perf events. Beyond that, each has its own
// limit.
static double lockable_bytes(size_t jobs) {
    enum { USUAL_KIB_A_CPU = 516 };
    struct rlimit limit = {0};
    getrlimit(RLIMIT_MEMLOCK, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_MEMLOCK, &limit);
    if (geteuid() == 0)
        return INFINITY;
    double shared_bytes =
        1024 * perf_setting("mlock_kb", USUAL_KIB_A_CPU) * (double)sysconf(_SC_NPROCESSORS_ONLN);
    return shared_bytes / (double)jobs + (double)limit.rlim_cur;
}

size_t ring_size(size_t wanted_bytes, size_t count, size_t jobs) {
    size_t size = page_bytes();
    double most_bytes = fmin(lockable_bytes(jobs), MOST_BYTES_A_JOB) / (double)count;
    while (size < wanted_bytes && (double)(2 * size + page_bytes()) <= most_bytes)
        size *= 2;
    return size;
}

static bool map_all(Rings rings, size_t length) {
    for (size_t i = 0; i < rings.len; i++) {
        Ring *ring = &rings.items[i];
        ring->page = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, ring->event, 0);
        if (ring->page != MAP_FAILED)
            continue;
        int cause = errno;
        while (i-- > 0)
            munmap(rings.items[i].page, length);
        errno = cause;
        return false;
    }
    return true;
}

static bool map_rings(Rings rings, size_t size_bytes) {
    for (; size_bytes >= page_bytes(); size_bytes /= 2)
        if (map_all(rings, page_bytes() + size_bytes))
            return true;
    return false;
}

struct perf_event_attr tracking_event(size_t ring_bytes) {
    struct perf_event_attr attr = software_event(PERF_COUNT_SW_DUMMY);
    attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME; // so its records end as samples' do
    attr.sample_id_all = 1;
    attr.disabled = attr.enable_on_exec = 1;
    attr.comm = attr.comm_exec = attr.task = 1;
    attr.watermark = 1;
    attr.wakeup_watermark = (uint32_t)(ring_bytes / 8);
    return attr;
}

// Each CPU takes one or two. The command's process exists already, and keeps the limit that it had.
static void allow_more_files(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

// The alarm is triggered by edges, since an event whose processes have ended stays ready.
static bool set_alarm(Rings rings, int *alarm) {
    *alarm = epoll_create1(EPOLL_CLOEXEC);
    struct epoll_event interest = {.events = EPOLLIN | EPOLLET};
    EACH (const Ring, ring, rings)
        if (*alarm < 0 || epoll_ctl(*alarm, EPOLL_CTL_ADD, ring->event, &interest) != 0)
            return false;
    return true;
}

bool rings_open(Arena *arena, Rings *rings, struct perf_event_attr *attr, size_t size_bytes,
                const cpu_set_t *cpus, pid_t pid, int *alarm) {
    allow_more_files();
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, cpus))
            continue;
        PUSH(arena, rings, (Ring){.cpu = (int)cpu, .event = open_event(attr, pid, (int)cpu)});
        if (LAST(*rings)->event < 0)
            return false;
    }
    return map_rings(*rings, size_bytes) && set_alarm(*rings, alarm);
}

static void ring_take(const Ring *ring, Text *records) {
    struct perf_event_mmap_page *page = ring->page;
    uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
    Str data = {(const char *)page + page->data_offset, (size_t)page->data_size};
    size_t count = (size_t)(head - page->data_tail);
    Str to_end = str_head(str_from(data, (size_t)(page->data_tail % data.len)), count);
    text_add(records, to_end);
    text_add(records, str_head(data, count - to_end.len));
    __atomic_store_n(&page->data_tail, head, __ATOMIC_RELEASE);
}

void rings_take(Rings rings, int alarm, Text *records) {
    for (struct epoll_event event; epoll_wait(alarm, &event, 1, 0) > 0;)
        continue;
    EACH (const Ring, ring, rings)
        ring_take(ring, records);
}
