#include "base/process.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHANNELS = 3, READ_SIZE = 65536 };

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

// Returns 0 or an errno value.
static int spawn(const char *const *argv, Channels *channels, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int theirs[CHANNELS] = {-1, -1, -1}, cause = 0;
    for (int i = 0; i < CHANNELS && !cause; i++) {
        int ends[2] = {-1, -1};
        cause = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
        bool is_input = i == STDIN_FILENO;
        channels->ends[i] = (struct pollfd){ends[is_input], is_input ? POLLOUT : POLLIN, 0};
        theirs[i] = ends[!is_input];
        cause = cause ? cause : posix_spawn_file_actions_adddup2(&actions, theirs[i], i);
    }
    union {
        const char *const *given;
        char *const *as_posix_declares;
    } words = {argv};
    if (!cause)
        cause =
            posix_spawnp(child, words.given[0], &actions, NULL, words.as_posix_declares, environ);
    for (int i = 0; i < CHANNELS; i++)
        if (theirs[i] >= 0)
            close(theirs[i]);
    posix_spawn_file_actions_destroy(&actions);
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

// False if the child writes too much.
static bool exchange(Channels *channels, size_t output_limit) {
    struct pollfd *ends = channels->ends;
    while (ends[STDOUT_FILENO].fd >= 0 || ends[STDERR_FILENO].fd >= 0) {
        if (poll(ends, CHANNELS, -1) < 0)
            continue;
        if (ends[STDIN_FILENO].revents)
            send_some(&ends[STDIN_FILENO], &channels->unsent);
        for (int i = STDOUT_FILENO; i < CHANNELS; i++) {
            if (ends[i].revents)
                receive_some(&ends[i], &channels->received[i]);
            if (channels->received[i].len > output_limit)
                return false;
        }
    }
    return true;
}

static int wait_for(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool process_run(Arena *arena, const char *const *argv, Str input, size_t output_limit,
                 ProcessResult *result, Error *error) {
    Channels channels = {.unsent = input};
    for (int i = 0; i < CHANNELS; i++) {
        channels.ends[i].fd = -1;
        channels.received[i].arena = arena;
    }
    pid_t child = 0;
    int cause = spawn(argv, &channels, &child);
    bool within_limit = cause || exchange(&channels, output_limit);
    for (int i = 0; i < CHANNELS; i++)
        close_end(&channels.ends[i]);
    if (cause)
        return FAIL(error, "cannot run %s: %s; is it installed?", argv[0], strerror(cause));
    if (!within_limit)
        kill(child, SIGKILL);
    *result = (ProcessResult){wait_for(child), text_str(&channels.received[STDOUT_FILENO]),
                              text_str(&channels.received[STDERR_FILENO])};
    return within_limit ||
           FAIL(error, "%s wrote more than the limit of %zu bytes", argv[0], output_limit);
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
