#include "base/process.h"

#include "base/file.h"
#include "base/timestamp.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHANNELS = 3, READ_SIZE = 65536, LIMIT_CHECK_MS = 20 };

// Our ends of the child's standard input, output and error; -1 once closed.
typedef struct {
    struct pollfd ends[CHANNELS];
    Text received[CHANNELS];
    Str unsent;
} Channels;

static void close_end(struct pollfd *end) {
    if (end->fd >= 0)
        close(end->fd);
    end->fd = -1;
}

// In the child. However the parent ends, the child must not outlive it, which posix_spawn cannot
// arrange. `report` closes when the program starts, or else takes an errno value.
static _Noreturn void become(const char *const *argv, const int *theirs, int report, pid_t parent) {
    union {
        const char *const *given;
        char *const *as_posix_declares;
    } words = {argv};
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    bool ok = getppid() == parent;
    for (int i = 0; i < CHANNELS && ok; i++)
        ok = dup2(theirs[i], i) == i && fcntl(i, F_SETFD, 0) == 0;
    if (ok)
        execvp(words.given[0], words.as_posix_declares);
    int cause = errno;
    (void)write_all(report, (Str){(const char *)&cause, sizeof cause});
    _exit(EXIT_FAILURE);
}

static int wait_for(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// Returns 0 or an errno value.
static int start(const char *const *argv, const int *theirs, pid_t *child) {
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    pid_t parent = getpid();
    *child = fork();
    if (*child == 0)
        become(argv, theirs, report[1], parent);
    int cause = *child < 0 ? errno : 0;
    close(report[1]);
    while (read(report[0], &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    close(report[0]);
    if (cause && *child > 0)
        wait_for(*child);
    return cause;
}

// Returns 0 or an errno value.
static int spawn(const char *const *argv, Channels *channels, pid_t *child) {
    int theirs[CHANNELS] = {-1, -1, -1}, cause = 0;
    for (int i = 0; i < CHANNELS && !cause; i++) {
        int ends[2] = {-1, -1};
        cause = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
        bool is_input = i == STDIN_FILENO;
        channels->ends[i] = (struct pollfd){ends[is_input], is_input ? POLLOUT : POLLIN, 0};
        theirs[i] = ends[!is_input];
    }
    if (!cause)
        cause = start(argv, theirs, child);
    for (int i = 0; i < CHANNELS; i++)
        if (theirs[i] >= 0)
            close(theirs[i]);
    return cause;
}

// A pipe that polls as writable takes PIPE_BUF bytes without blocking.
static void send_some(struct pollfd *end, Str *unsent) {
    Str part = str_head(*unsent, PIPE_BUF);
    bool sent = write_all(end->fd, part);
    *unsent = str_from(*unsent, part.len);
    if (!sent || unsent->len == 0)
        close_end(end);
}

static void receive_some(struct pollfd *end, Text *text) {
    RESERVE(text->arena, text, text->len + READ_SIZE);
    ssize_t count = read(end->fd, text->items + text->len, READ_SIZE);
    if (count > 0)
        text->len += (size_t)count;
    else if (count == 0 || errno != EINTR)
        close_end(end);
}

static ProcessEnding exchange(Channels *channels, ProcessLimits limits) {
    struct pollfd *ends = channels->ends;
    double start_s = now_s();
    while (ends[STDOUT_FILENO].fd >= 0 || ends[STDERR_FILENO].fd >= 0) {
        if (limits.is_cancelled && *limits.is_cancelled)
            return PROCESS_CANCELLED;
        if (limits.timeout_s > 0 && now_s() - start_s > limits.timeout_s)
            return PROCESS_TIMED_OUT;
        if (poll(ends, CHANNELS, LIMIT_CHECK_MS) <= 0)
            continue;
        if (ends[STDIN_FILENO].revents)
            send_some(&ends[STDIN_FILENO], &channels->unsent);
        for (int i = STDOUT_FILENO; i < CHANNELS; i++) {
            if (ends[i].revents)
                receive_some(&ends[i], &channels->received[i]);
            if (channels->received[i].len > limits.output_bytes)
                return PROCESS_WROTE_TOO_MUCH;
        }
    }
    return PROCESS_ENDED;
}

bool process_run(Arena *arena, const char *const *argv, Str input, ProcessLimits limits,
                 ProcessResult *result, Error *error) {
    Channels channels = {.unsent = input};
    for (int i = 0; i < CHANNELS; i++) {
        channels.ends[i].fd = -1;
        channels.received[i].arena = arena;
    }
    pid_t child = 0;
    int cause = spawn(argv, &channels, &child);
    ProcessEnding ending = cause ? PROCESS_ENDED : exchange(&channels, limits);
    for (int i = 0; i < CHANNELS; i++)
        close_end(&channels.ends[i]);
    if (cause)
        return FAIL(error, "cannot run %s: %s; is it installed?", argv[0], strerror(cause));
    if (ending != PROCESS_ENDED)
        kill(child, SIGKILL);
    *result = (ProcessResult){.status = wait_for(child),
                              .output = text_str(&channels.received[STDOUT_FILENO]),
                              .problem = text_str(&channels.received[STDERR_FILENO]),
                              .ending = ending};
    return true;
}

Str shell_quoted(Arena *arena, Str word) {
    Text quoted = {.arena = arena};
    bool is_plain = word.len > 0;
    for (size_t i = 0; i < word.len; i++) {
        is_plain &= is_word(word.data[i]) || strchr("./-+,:", word.data[i]);
        text_add(&quoted, word.data[i] == '\'' ? S("'\\''") : (Str){word.data + i, 1});
    }
    return is_plain ? word : format(arena, "'%.*s'", ARG(text_str(&quoted)));
}
