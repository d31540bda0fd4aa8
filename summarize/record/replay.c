#include "summarize/record/replay.h"

#include <math.h>

// A runtime's helper threads have work beside the main one for about this share of a run.
#define LITTLE_CROWDING 0.25

static size_t count_with_work(const Replay *replay) {
    return replay->counts[THREAD_RUNNING] + replay->counts[THREAD_PREEMPTED];
}

// Threads that outnumber the CPUs would hinder each other on an idle machine too.
static void advance(Replay *replay, double step_s) {
    size_t with_work = count_with_work(replay), running = replay->running.len;
    double slowdown = fmax((double)with_work / (double)replay->cpus, 1);
    EACH (const uint32_t, id, replay->running) {
        ReplayedThread *thread = &replay->threads.items[*id];
        thread->clock_s += slowdown * step_s;
        replay->furthest_s = fmax(replay->furthest_s, thread->clock_s);
    }
    if (!with_work && !replay->counts[THREAD_WOKEN]) {
        replay->idle_s += step_s;
        replay->furthest_s += step_s;
    }
    replay->running_s += (double)running * step_s;
    replay->crowded_s += with_work > 1 ? step_s : 0;
    replay->overlap_s += running > 1 ? step_s : 0;
    replay->now_s += step_s;
}

static void stop_running(Replay *replay, uint32_t thread) {
    for (size_t i = 0; i < replay->running.len; i++)
        if (replay->running.items[i] == thread)
            replay->running.items[i] = replay->running.items[--replay->running.len];
}

void replay_change(Replay *replay, double time_s, uint32_t id, ThreadState state) {
    if (replay->now_s == 0)
        replay->now_s = time_s;
    advance(replay, fmax(time_s - replay->now_s, 0));
    EXTEND(replay->arena, &replay->threads, (size_t)id + 1, (ReplayedThread){.since_s = -INFINITY});
    ReplayedThread *thread = &replay->threads.items[id];
    if (thread->state == state)
        return;
    double lasted_s = replay->now_s - thread->since_s;
    if (thread->state == THREAD_WAITING)
        thread->clock_s = fmin(replay->furthest_s, thread->clock_s + thread->woken_s + lasted_s);
    else
        replay->counts[thread->state]--;
    if (thread->state == THREAD_WAITING || thread->state == THREAD_WOKEN)
        thread->woken_s = thread->state == THREAD_WOKEN ? lasted_s : 0;
    thread->since_s = replay->now_s;
    replay->counts[state] += state != THREAD_WAITING;
    if (state == THREAD_RUNNING)
        PUSH(replay->arena, &replay->running, id);
    else
        stop_running(replay, id);
    thread->state = state;
}

// Time that the host stole looks like running, so the busy part is scaled to the CPU time. The last
// work of a process that ends is not seen to run, and looks like waiting.
Elapsed replay_elapsed(const Replay *replay, double cpu_s) {
    if (!(replay->running_s > 0 && cpu_s > 0))
        return ELAPSED_UNKNOWN;
    double busy_s = replay->furthest_s - replay->idle_s,
           unseen_s = fmax(cpu_s - replay->running_s, 0);
    return (Elapsed){.busy_s = cpu_s * fmax(busy_s / replay->running_s, 1 / (double)replay->cpus),
                     .wait_s = fmax(replay->idle_s - unseen_s, 0),
                     .overlap = replay->crowded_s > LITTLE_CROWDING * busy_s
                                    ? replay->overlap_s / replay->crowded_s
                                    : NAN};
}
