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

// No record tells when a thread was woken, only when it ran again. But the kernel adds up how long
// each thread has been kept from a CPU, and what preemption does not explain of that was after
// wakings. So an event is a change of state, or else a reading of that sum.
struct SwitchEvent {
    double time_s;
    double delay_s; // the reading; NaN for a change of state
    uint32_t thread;
    ThreadState state;
};

// A time in which a thread neither ran nor was preempted.
typedef struct {
    double from_s, to_s;
} Pause;

struct SwitchedThread {
    pid_t id;
    bool has_run; // since its last reading
    SwitchEvent last;
    double explained_delay_s;
    VEC(Pause) pauses; // since its last reading
};

static uint32_t thread_of(Switches *switches, uint32_t id) {
    uint32_t index = map_number(&switches->arena, &switches->thread_ids, id);
    EXTEND(&switches->arena, &switches->threads, (size_t)index + 1,
           (SwitchedThread){.id = (pid_t)id});
    return index;
}

// NaN once the thread is gone.
static double read_delay_s(pid_t thread) {
    SCRATCH(scratch);
    Str fields = process_file(&scratch, thread, "schedstat");
    uint64_t delay_ns;
    take_word(&fields);
    return parse_u64(take_word(&fields), 10, &delay_ns) ? (double)delay_ns / 1e9 : NAN;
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
    switches->threads.items[first].explained_delay_s = fmax(read_delay_s(pid), 0);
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
    SwitchEvent event = {(double)cursor_u64(&ending) / 1e9, NAN, thread_of(switches, thread),
                         state};
    switches->threads.items[event.thread].has_run |= state == THREAD_RUNNING;
    PUSH(&switches->arena, &switches->events, event);
}

static int compare_events(const void *a, const void *b) {
    const SwitchEvent *x = a, *y = b;
    return x->time_s != y->time_s ? ORDER(x->time_s, y->time_s) : ORDER(x->state, y->state);
}

// Shares out what is new in a reading among the thread's pauses, as their ends.
static void add_wakings(Switches *switches, SwitchEvent reading) {
    SwitchedThread *thread = &switches->threads.items[reading.thread];
    double paused_s = 0;
    EACH (const Pause, pause, thread->pauses)
        paused_s += pause->to_s - pause->from_s;
    // Short of all, so that a waking follows the start of its pause.
    double share = fmin((reading.delay_s - thread->explained_delay_s) / paused_s, 0.999);
    EACH (const Pause, pause, thread->pauses) {
        double woken_s = pause->to_s - share * (pause->to_s - pause->from_s);
        if (pause->from_s < woken_s && woken_s < pause->to_s)
            PUSH(&switches->arena, &switches->events,
                 (SwitchEvent){woken_s, NAN, reading.thread, THREAD_WOKEN});
    }
    thread->explained_delay_s = reading.delay_s;
    thread->pauses.len = 0;
}

static void note_change(Switches *switches, SwitchEvent event) {
    SwitchedThread *thread = &switches->threads.items[event.thread];
    SwitchEvent last = thread->last;
    thread->last = event;
    if (event.state == THREAD_WOKEN) // a new thread, perhaps with the id of an old one
        thread->explained_delay_s = 0;
    if (event.state != THREAD_RUNNING || last.state == THREAD_RUNNING || last.time_s == 0)
        return;
    if (last.state == THREAD_WAITING)
        PUSH(&switches->arena, &thread->pauses, (Pause){last.time_s, event.time_s});
    else
        thread->explained_delay_s += event.time_s - last.time_s;
}

static void replay_events(Switches *switches) {
    SORT(switches->events, compare_events);
    for (size_t i = 0, count = switches->events.len; i < count; i++) {
        SwitchEvent event = switches->events.items[i];
        if (isnan(event.delay_s))
            note_change(switches, event);
        else
            add_wakings(switches, event);
    }
    SORT(switches->events, compare_events);
    EACH (const SwitchEvent, event, switches->events)
        if (isnan(event->delay_s))
            replay_change(&switches->replay, event->time_s, event->thread, event->state);
    switches->events.len = 0;
    EACH (SwitchedThread, thread, switches->threads)
        thread->pauses.len = 0;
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
        double delay_s = thread->has_run ? read_delay_s(thread->id) : NAN;
        thread->has_run = false;
        if (!isnan(delay_s))
            PUSH(&switches->arena, &switches->events, (SwitchEvent){now_s(), delay_s, index});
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
