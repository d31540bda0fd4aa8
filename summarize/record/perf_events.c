#include "summarize/record/perf_events.h"

#include "base/file.h"
#include "base/number.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

struct perf_event_attr software_event(uint64_t config) {
    return (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof(struct perf_event_attr),
                                    .config = config,
                                    .inherit = 1,
                                    .exclude_kernel = 1,
                                    .exclude_callchain_kernel = 1};
}

int open_event(struct perf_event_attr *attr, pid_t pid, int cpu) {
    return (int)syscall(SYS_perf_event_open, attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

double perf_setting(const char *name, double usual) {
    Arena scratch = {0};
    Str path = format(&scratch, "/proc/sys/kernel/perf_event_%s", name);
    double value;
    bool is_read = parse_double(trim(read_small_file(&scratch, path.data)), &value);
    arena_free(&scratch);
    return is_read ? value : usual;
}

// Gives an errno, or 0. A child tries, since a seccomp filter may kill the process that does.
static int try_event(bool in_kernel) {
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        struct perf_event_attr attr = software_event(PERF_COUNT_SW_CPU_CLOCK);
        attr.exclude_kernel = !in_kernel;
        _exit(open_event(&attr, 0, -1) < 0 ? errno : 0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        return errno;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EPERM;
}

PerfAccess find_perf_access(void) {
    if (try_event(true) == 0)
        return (PerfAccess){.may_sample_kernel = true};
    return (PerfAccess){.refusal = try_event(false)};
}

Str perf_refusal_advice(Arena *arena, int refusal) {
    enum { MOST_PARANOID = 2 };
    double paranoid = perf_setting("paranoid", MOST_PARANOID);
    Text text = {.arena = arena};
    text_printf(&text, "perf_event_open: %s; ", strerror(refusal));
    if (paranoid > MOST_PARANOID)
        text_printf(&text,
                    "kernel.perf_event_paranoid is %g, so run `sudo sysctl "
                    "kernel.perf_event_paranoid=%d` on the host, and ",
                    paranoid, MOST_PARANOID);
    text_add(&text,
             S("in a container, allow that call with `docker run --cap-add PERFMON` or in its "
               "seccomp profile"));
    if (refusal != EPERM && refusal != EACCES)
        text_add(&text, S("; the kernel needs CONFIG_PERF_EVENTS"));
    return text_str(&text);
}
