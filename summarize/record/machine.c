#include "summarize/record/machine.h"

#include "base/file.h"
#include "base/number.h"

#include <errno.h>
#include <math.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

// From "QUOTA PERIOD"; NaN where the quota is "max" or -1.
static double quota_of(Str text) {
    double quota, period;
    bool is_set = parse_double(take_word(&text), &quota) &&
                  parse_double(take_word(&text), &period) && quota > 0 && period > 0;
    return is_set ? quota / period : NAN;
}

// The tightest quota of this process's cgroup and those above it, under either version of cgroups.
static double cgroup_quota_cpus(void) {
    Arena scratch = {0};
    double least = NAN;
    for (Str lines = read_small_file(&scratch, "/proc/self/cgroup"); lines.len;) {
        Str group = take_until(&lines, '\n');
        take_until(&group, ':');
        Str controllers = take_until(&group, ':');
        if (controllers.len && !str_has(format(&scratch, ",%.*s,", ARG(controllers)), ",cpu,"))
            continue;
        for (bool is_root = false; !is_root; is_root = !cut_last(group, "/", &group, NULL)) {
            Str folder =
                format(&scratch, "/sys/fs/cgroup%s%.*s", controllers.len ? "/cpu" : "", ARG(group));
            Str limit = read_small_file(
                &scratch,
                path_join(&scratch, folder, controllers.len ? S("cpu.cfs_quota_us") : S("cpu.max"))
                    .data);
            Str period =
                read_small_file(&scratch, path_join(&scratch, folder, S("cpu.cfs_period_us")).data);
            least = fmin(least, quota_of(format(&scratch, "%.*s %.*s", ARG(limit), ARG(period))));
        }
    }
    arena_free(&scratch);
    return least;
}

bool survey_machine(Machine *machine, size_t cpus_each, Error *error) {
    *machine = (Machine){.quota_cpus = cgroup_quota_cpus(), .perf = find_perf_access()};
    if (sched_getaffinity(0, sizeof machine->spare, &machine->spare) != 0)
        return FAIL(error, "cannot tell which CPUs may be used: %s", strerror(errno));
    machine->all = machine->spare;
    machine->cpu_count = (size_t)CPU_COUNT(&machine->spare);
    if (cpus_each > machine->cpu_count)
        return FAIL(error, "--cpus-each is %zu, but only %zu CPU%s may be used", cpus_each,
                    machine->cpu_count, plural(machine->cpu_count));
    // The kernel has put profsum on a CPU that is not busy, so the arms' CPUs begin there.
    size_t first = (size_t)fmax(sched_getcpu(), 0);
    for (size_t i = 0; (size_t)CPU_COUNT(&machine->shared) < cpus_each; i++) {
        size_t cpu = (first + i) % CPU_SETSIZE;
        if (CPU_ISSET(cpu, &machine->spare))
            CPU_SET(cpu, &machine->shared);
    }
    if (cpus_each < machine->cpu_count)
        CPU_XOR(&machine->spare, &machine->spare, &machine->shared);
    return true;
}

bool find_free_port(Ids taken, uint32_t *port, Error *error) {
    for (bool is_taken = true; is_taken;) {
        struct sockaddr_in address = {.sin_family = AF_INET,
                                      .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
        socklen_t size = sizeof address;
        int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (probe < 0)
            return FAIL(error, "cannot open a socket: %s", strerror(errno));
        bool is_bound = bind(probe, (struct sockaddr *)&address, size) == 0 &&
                        getsockname(probe, (struct sockaddr *)&address, &size) == 0;
        int cause = errno;
        close(probe);
        if (!is_bound)
            return FAIL(error, "cannot find a free port: %s", strerror(cause));
        *port = ntohs(address.sin_port);
        is_taken = false;
        EACH (const uint32_t, other, taken)
            is_taken |= *other == *port;
    }
    return true;
}

static bool connects(const struct sockaddr *address, socklen_t size) {
    struct timeval patience = {.tv_sec = 1};
    int probe = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return false;
    setsockopt(probe, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    bool is_connected = connect(probe, address, size) == 0;
    close(probe);
    return is_connected;
}

bool port_accepts(uint32_t port) {
    struct sockaddr_in four = {.sin_family = AF_INET,
                               .sin_port = htons((uint16_t)port),
                               .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr_in6 six = {
        .sin6_family = AF_INET6, .sin6_port = four.sin_port, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    return connects((struct sockaddr *)&four, sizeof four) ||
           connects((struct sockaddr *)&six, sizeof six);
}
