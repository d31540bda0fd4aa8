#include "summarize/record/switches.h"

#include "base/number.h"
#include "base/timestamp.h"
#include "summarize/formats/profile/perf_data_cursor.h"
#include "summarize/record/process_tree.h"

#include <math.h>
#include <time.h>

enum { RING_BYTES = 2 << 20, EVENTS_REPLAYED_AT_ONCE = 1 << 16 };

// The last process takes less than this to end, unless it left the events behind, as by setuid.
#define LONGEST_ENDING_S 0.1

// The kernel's sums for a thread, which tell what no record does. Of the time that the thread was
// kept from a CPU, what preemption does not explain came after its wakings. And where it seems to
// have run for longer than its CPU time, the host stole the rest.
typedef struct {
    double cpu_s, delay_s;
} Sums;

// A change of a thread's state, or else a reading of its sums.
struct SwitchEvent {
    double time_s;
    uint32_t thread;
    ThreadState state;
    bool is_reading;
    Sums sums;
};

// A time that a thread spent in one state.
typedef struct {
    size_t start; // the index of that event
    double length_s;
    bool follows_preemption;
} Span;

typedef VEC(Span) Spans;

struct SwitchedThread {
    pid_t id;
    bool has_switched; // since its last reading
    SwitchEvent last;
    Span open;      // that began with that event; SIZE_MAX starts one that is replayed already
    Sums explained; // what its events so far account for
    Spans waits, running; // that ended since its last reading
};

static uint32_t thread_of(Switches *switches, uint32_t id) {
    uint32_t index = map_number(&switches->arena, &switches->thread_ids, id);
    EXTEND(&switches->arena, &switches->threads, (size_t)index + 1,
           (SwitchedThread){.id = (pid_t)id});
    return index;
}

// False once the thread is gone.
static bool read_sums(pid_t thread, Sums *sums) {
    SCRATCH(scratch);
    Str fields = process_file(&scratch, thread, "schedstat");
    uint64_t cpu_ns, delay_ns;
    if (!parse_u64(take_word(&fields), 10, &cpu_ns) ||
        !parse_u64(take_word(&fields), 10, &delay_ns))
        return false;
    *sums = (Sums){(double)cpu_ns / 1e9, (double)delay_ns / 1e9};
    return cpu_ns > 0; // a kernel without these statistics gives zeros
}

void switches_open(Switches *switches, const cpu_set_t *cpus, pid_t pid) {
    Arena *arena = &switches->arena;
    size_t count = (size_t)CPU_COUNT(cpus), ring_bytes = ring_size(RING_BYTES, count, 1);
    *switches = (Switches){.alarm = -1, .records.arena = arena, .replay = {arena, count}};
    struct perf_event_attr attr = tracking_event(ring_bytes);
    attr.context_switch = attr.use_clockid = 1;
    attr.clockid = CLOCK_MONOTONIC;
    if (!rings_open(arena, &switches->rings, &attr, ring_bytes, cpus, pid, &switches->alarm))
        switches->rings.len = 0;
    uint32_t first = thread_of(switches, (uint32_t)pid);
    read_sums(pid, &switches->threads.items[first].explained);
}

// Every record ends with the thread that made it and the time. The first, of a new name at exec,
// shows that its thread runs.
static void add_record(Switches *switches, Record record) {
    Cursor fields = {record.body},
           ending = {str_from(record.body, record.body.len - 2 * sizeof(uint64_t))};
    cursor_u32(&ending);
    uint32_t thread = cursor_u32(&ending);
    ThreadState state = THREAD_RUNNING;
    if (record.type == PERF_RECORD_FORK) {
        cursor_u64(&fields);
        thread = cursor_u32(&fields);
        state = THREAD_WOKEN;
    } else if (record.type == PERF_RECORD_EXIT) {
        state = THREAD_WAITING;
    } else if (record.type == PERF_RECORD_SWITCH && record.misc & PERF_RECORD_MISC_SWITCH_OUT) {
        state =
            record.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? THREAD_PREEMPTED : THREAD_WAITING;
    } else if (record.type != PERF_RECORD_SWITCH && record.type != PERF_RECORD_COMM) {
        switches->has_lost_records |= record.type == PERF_RECORD_LOST;
        return;
    }
    SwitchEvent event = {(double)cursor_u64(&ending) / 1e9, thread_of(switches, thread), state};
    switches->threads.items[event.thread].has_switched = true;
    PUSH(&switches->arena, &switches->events, event);
}

static int compare_events(const void *a, const void *b) {
    const SwitchEvent *x = a, *y = b;
    return x->time_s != y->time_s ? ORDER(x->time_s, y->time_s) : ORDER(x->state, y->state);
}

// The share of the spans that `time_s` takes up. It stays short of all, so that events keep their
// order.
static double share_of(Spans spans, double time_s) {
    double total_s = 0;
    EACH (const Span, span, spans)
        total_s += span->length_s;
    return total_s > 0 ? fmin(time_s / total_s, 0.999) : 0;
}

// Has the thread enter a state once that share of the span has passed.
static void divide_span(Switches *switches, const Span *span, double share, ThreadState state) {
    SwitchEvent event = switches->events.items[span->start];
    event.time_s += share * span->length_s;
    event.state = state;
    PUSH(&switches->arena, &switches->events, event);
}

// Shares out what is new in a reading: delay to the ends of the waits, and stolen time to the
// starts of the running.
static void heed_reading(Switches *switches, SwitchEvent reading) {
    SwitchedThread *thread = &switches->threads.items[reading.thread];
    double delayed = share_of(thread->waits, reading.sums.delay_s - thread->explained.delay_s),
           stolen = share_of(thread->running, thread->explained.cpu_s - reading.sums.cpu_s);
    for (size_t i = 0; delayed > 0 && i < thread->waits.len; i++)
        divide_span(switches, &thread->waits.items[i], 1 - delayed, THREAD_WOKEN);
    for (size_t i = 0; stolen > 0 && i < thread->running.len; i++) {
        const Span *span = &thread->running.items[i];
        divide_span(switches, span, stolen, THREAD_RUNNING);
        switches->events.items[span->start].state =
            span->follows_preemption ? THREAD_PREEMPTED : THREAD_WOKEN;
    }
    thread->explained =
        (Sums){fmin(thread->explained.cpu_s, reading.sums.cpu_s), reading.sums.delay_s};
    thread->waits.len = thread->running.len = 0;
}

static void note_change(Switches *switches, size_t index) {
    SwitchEvent event = switches->events.items[index];
    SwitchedThread *thread = &switches->threads.items[event.thread];
    SwitchEvent last = thread->last;
    Span span = thread->open;
    span.length_s = event.time_s - last.time_s;
    thread->last = event;
    thread->open = (Span){index, .follows_preemption = last.state == THREAD_PREEMPTED};
    if (event.state == THREAD_WOKEN) // a new thread, perhaps with the id of an old one
        thread->explained = (Sums){0};
    if (event.state == THREAD_WOKEN || last.time_s == 0)
        return;
    if (last.state == THREAD_RUNNING)
        thread->explained.cpu_s += span.length_s;
    if (last.state == THREAD_PREEMPTED || last.state == THREAD_WOKEN)
        thread->explained.delay_s += span.length_s;
    Spans *spans = last.state == THREAD_RUNNING ? &thread->running : &thread->waits;
    if (span.start != SIZE_MAX && (last.state == THREAD_RUNNING || last.state == THREAD_WAITING))
        PUSH(&switches->arena, spans, span);
}

static void replay_events(Switches *switches) {
    SORT(switches->events, compare_events);
    for (size_t i = 0, count = switches->events.len; i < count; i++)
        if (switches->events.items[i].is_reading)
            heed_reading(switches, switches->events.items[i]);
        else
            note_change(switches, i);
    SORT(switches->events, compare_events);
    EACH (const SwitchEvent, event, switches->events)
        if (!event->is_reading)
            replay_change(&switches->replay, event->time_s, event->thread, event->state);
    switches->events.len = 0;
    EACH (SwitchedThread, thread, switches->threads) {
        thread->waits.len = thread->running.len = 0;
        thread->open.start = SIZE_MAX;
    }
}

void switches_drain(Switches *switches) {
    if (!switches->rings.len)
        return;
    size_t first = switches->events.len;
    switches->records.len = 0;
    rings_take(switches->rings, switches->alarm, &switches->records);
    for (Cursor cursor = {text_str(&switches->records)}; cursor.rest.len;)
        add_record(switches, cursor_record(&cursor));
    for (size_t i = first, count = switches->events.len; i < count; i++) {
        uint32_t index = switches->events.items[i].thread;
        SwitchedThread *thread = &switches->threads.items[index];
        Sums sums;
        if (thread->has_switched && read_sums(thread->id, &sums))
            PUSH(&switches->arena, &switches->events,
                 (SwitchEvent){now_s(), index, .is_reading = true, .sums = sums});
        thread->has_switched = false;
    }
    if (switches->events.len >= EVENTS_REPLAYED_AT_ONCE)
        replay_events(switches);
}

Elapsed switches_finish(Switches *switches, double cpu_s) {
    double ended_s = now_s();
    switches_drain(switches);
    replay_events(switches);
    if (!switches->rings.len || switches->has_lost_records)
        return ELAPSED_UNKNOWN;
    replay_change(&switches->replay, ended_s - LONGEST_ENDING_S, 0, THREAD_WAITING);
    return replay_elapsed(&switches->replay, cpu_s);
}
