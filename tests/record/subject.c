// The programs that record-counting.sh records, chosen by the first argument. They work by their
// own CPU clock and wait for events, so a busy machine changes nothing.
#include <errno.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long number(const char *text) {
    return text ? strtol(text, NULL, 10) : 0;
}

static void spin(long ms) {
    struct timespec now;
    do {
        for (volatile int i = 0; i < 100000; i++)
            continue;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while (now.tv_sec * 1000 + now.tv_nsec / 1000000 < ms);
}

static void descend(long depth, long ms) { // NOLINT(misc-no-recursion): the stack is the point
    if (depth)
        descend(depth - 1, ms);
    else
        spin(ms);
}

static void outermost(long depth, long ms) {
    descend(depth, ms);
}

static long keepers_sleeps(void) {
    static const char key[] = "voluntary_ctxt_switches:";
    char line[256];
    long count = 0;
    (void)snprintf(line, sizeof line, "/proc/%s/status", getenv("KEEPER"));
    FILE *status = fopen(line, "r");
    if (!status)
        _exit(1);
    while (fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            count = number(line + strlen(key));
    (void)fclose(status);
    return count;
}

// Returns once the keeper, whose pid is $KEEPER, has woken a few times to look at its processes.
static void be_seen(void) {
    for (long until = keepers_sleeps() + 4; keepers_sleeps() < until;)
        usleep(1000);
}

static void await_children(void) {
    while (wait(NULL) > 0)
        continue;
}

static void *fill(long mib) {
    size_t size = (size_t)mib << 20;
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
                0);
}

// The workers are all alive at once, and share what their parent filled.
static void pool(long shared_mib, long workers, long own_mib) {
    int filled[2], done[2];
    char byte;
    if (pipe(filled) != 0 || pipe(done) != 0)
        _exit(1);
    fill(shared_mib);
    for (long i = 0; i < workers; i++) {
        if (fork() == 0) {
            fill(own_mib);
            close(filled[1]);
            close(done[1]);
            _exit((int)read(done[0], &byte, 1));
        }
    }
    close(filled[1]);
    if (read(filled[0], &byte, 1) == 0)
        be_seen();
    close(done[1]);
    await_children();
}

static void spike(long mib) {
    be_seen();
    munmap(fill(mib), (size_t)mib << 20);
    be_seen();
}

// As posix_spawn does, it has a child that runs in its memory.
static void lend_memory(long mib) {
    fill(mib);
    if (vfork() == 0) { // NOLINT
        be_seen();      // NOLINT
        _exit(0);
    }
    await_children();
}

// Has a child that nobody waits for: by SIG_IGN, which /proc shows, or by a flag, which it does
// not.
static void neglect(const char *how, long ms) {
    struct sigaction action = {.sa_handler = SIG_IGN};
    if (strcmp(how, "flag") == 0)
        action = (struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDWAIT};
    sigaction(SIGCHLD, &action, NULL);
    if (fork() == 0) {
        spin(ms);
        be_seen();
        _exit(0);
    }
    await_children();
}

static void crash(int signal) {
    be_seen();
    (void)raise(signal);
}

// Leaves a worker, which gets the signal once it is an orphan.
static void orphan(int signal) {
    if (fork() != 0)
        return;
    while (getppid() != number(getenv("KEEPER")))
        usleep(1000);
    crash(signal);
}

// Runs a command for which perf_event_open fails, or is fatal.
static void refuse(const char *how, char **command) {
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, strcmp(how, "kill") == 0
                                                                ? SECCOMP_RET_KILL_PROCESS
                                                                : SECCOMP_RET_ERRNO | EPERM),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
        execvp(command[0], command);
    _exit(1);
}

// Runs a command as a user who is not root, and may lock no memory of their own.
static void demote(char **command) {
    enum { SOMEBODY = 54322 };
    if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0}) == 0 &&
        (geteuid() != 0 ||
         (setgroups(0, NULL) == 0 && setgid(SOMEBODY) == 0 && setuid(SOMEBODY) == 0)))
        execvp(command[0], command);
    _exit(1);
}

int main(int argc, char **argv) {
    const char *mode = argc > 2 ? argv[1] : "";
    if (strcmp(mode, "descend") == 0)
        outermost(number(argv[2]), number(argv[3]));
    else if (strcmp(mode, "pool") == 0)
        pool(number(argv[2]), number(argv[3]), number(argv[4]));
    else if (strcmp(mode, "spike") == 0)
        spike(number(argv[2]));
    else if (strcmp(mode, "lend") == 0)
        lend_memory(number(argv[2]));
    else if (strcmp(mode, "neglect") == 0)
        neglect(argv[2], number(argv[3]));
    else if (strcmp(mode, "orphan") == 0)
        orphan((int)number(argv[2]));
    else if (strcmp(mode, "crash") == 0)
        crash((int)number(argv[2]));
    else if (strcmp(mode, "refuse") == 0)
        refuse(argv[2], argv + 3);
    else if (strcmp(mode, "demote") == 0)
        demote(argv + 2);
    else
        return 2;
    return 0;
}
