#include "summarize/record/waits.h"

#include "summarize/model/cost.h"

#include <math.h>

// Of the busiest thread's CPU time.
#define HELPER_SHARE 0.05

typedef struct {
    bool is_main; // of its process
    double cpu_ns;

    bool has_work, is_blocked;
    uint64_t since_ns;
    double idle_before_ns; // the program's, when it blocked
    uint32_t row;
} Thread;

typedef struct {
    Arena arena;
    IdMap ids;
    VEC(Thread) threads;
    double busiest_ns;

    size_t working; // threads that run, or were preempted
    uint64_t idle_since_ns;
    double idle_ns;
} Program;

static Thread *thread_of(Program *program, const Moment *moment) {
    uint32_t id = map_number(&program->arena, &program->ids, moment->tid);
    EXTEND(&program->arena, &program->threads, (size_t)id + 1,
           (Thread){.is_main = moment->tid == moment->pid, .row = NO_ID});
    return &program->threads.items[id];
}

static bool has_work_after(const Moment *moment) {
    return moment->kind != MOMENT_BLOCK && moment->kind != MOMENT_EXIT;
}

static void add_up_cpu_time(Program *program, Moments moments) {
    EACH (const Moment, moment, moments) {
        Thread *thread = thread_of(program, moment);
        if (thread->has_work && moment->kind != MOMENT_RESUME)
            thread->cpu_ns += (double)(moment->time_ns - thread->since_ns);
        thread->has_work = has_work_after(moment);
        thread->since_ns = moment->time_ns;
        program->busiest_ns = fmax(program->busiest_ns, thread->cpu_ns);
    }
    EACH (Thread, thread, program->threads)
        thread->has_work = false;
}

// Gives the time that the program has just been idle, if this thread ends that.
static double set_working(Program *program, Thread *thread, bool has_work, uint64_t time_ns) {
    double idle_ns = 0;
    if (has_work && !program->working && program->idle_since_ns)
        idle_ns = (double)(time_ns - program->idle_since_ns);
    program->working = program->working + has_work - thread->has_work;
    if (thread->has_work && !program->working)
        program->idle_since_ns = time_ns;
    thread->has_work = has_work;
    program->idle_ns += idle_ns;
    return idle_ns;
}

static uint32_t unsampled_row(Profile *profile) {
    FrameName name = {.symbol = S(UNSAMPLED_WAIT_FRAME), .kind = FRAME_KERNEL};
    return profile_lone_row(profile, name);
}

void weigh_waits(Moments moments, Profile *profile, Metric *metric) {
    Program program = {0};
    add_up_cpu_time(&program, moments);
    EACH (const Moment, moment, moments) {
        Thread *thread = thread_of(&program, moment);
        double work = thread->cpu_ns / fmax(program.busiest_ns, 1);
        if (!thread->is_main && work < HELPER_SHARE)
            continue;
        double ended_idle_ns =
            set_working(&program, thread, has_work_after(moment), moment->time_ns);
        if (thread->is_blocked && moment->kind == MOMENT_RESUME) {
            double waited_ns = (double)(moment->time_ns - thread->since_ns),
                   beside_others_ns = waited_ns - (program.idle_ns - thread->idle_before_ns);
            profile_add(profile, metric,
                        thread->row != NO_ID ? thread->row : unsampled_row(profile),
                        ended_idle_ns + work * fmax(beside_others_ns, 0));
        }
        thread->is_blocked = moment->kind == MOMENT_BLOCK;
        thread->since_ns = moment->time_ns;
        thread->idle_before_ns = program.idle_ns;
        if (moment->row != NO_ID)
            thread->row = moment->row;
    }
    arena_free(&program.arena);
}
