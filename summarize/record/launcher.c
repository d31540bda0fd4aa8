#include "summarize/record/launcher.h"

#include "base/file.h"
#include "summarize/record/metronome.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool redirect(int descriptor, const char *path, int flags) {
    int opened = open(path, flags, 0666);
    return opened >= 0 &&
           (opened == descriptor || (dup2(opened, descriptor) >= 0 && close(opened) == 0));
}

static _Noreturn void give_up(const char *program) {
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", program, strerror(errno));
    _exit(CANNOT_RUN);
}

// The launcher's arguments. Those before the command are empty where they are not wanted.
enum { DIRECTORY = 1, WATCH_LOG, WATCH_TREE, AWAITS_DESCENDANTS, COMMAND };

// The gate is its standard input.
_Noreturn void launcher_main(char *const *argv) {
    for (size_t i = DIRECTORY; i <= COMMAND; i++)
        if (!argv[i])
            _exit(0);
    if (fork() != 0)
        _exit(0);
    pid_t pid = getpid();
    char byte;
    setsid();
    if (!write_all(STDIN_FILENO, (Str){(const char *)&pid, sizeof pid}) ||
        read(STDIN_FILENO, &byte, 1) != 1)
        _exit(CANNOT_RUN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
        (!*argv[DIRECTORY] || chdir(argv[DIRECTORY]) == 0) &&
        (!*argv[WATCH_LOG] || watch_command((FileWatch){argv[WATCH_LOG], str(argv[WATCH_TREE])},
                                            *argv[AWAITS_DESCENDANTS] != 0)))
        execvp(argv[COMMAND], argv + COMMAND);
    give_up(argv[COMMAND]);
}

static char *copy_word(Arena *arena, const char *word) {
    return arena_copy(arena, word, strlen(word) + 1, 1);
}

static _Noreturn void become_launcher(const JobSpec *spec, int gate) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    Arena arena = {0};
    EACH (const Str, setting, spec->environment)
        putenv(copy_word(&arena, setting->data));
    VEC(char *) words = {0};
    PUSH(&arena, &words, copy_word(&arena, LAUNCHER_NAME));
    PUSH(&arena, &words, copy_word(&arena, spec->directory ? spec->directory : ""));
    PUSH(&arena, &words, copy_word(&arena, spec->watch.log_path ? spec->watch.log_path : ""));
    PUSH(&arena, &words, copy_word(&arena, str_copy(&arena, spec->watch.tree).data));
    PUSH(&arena, &words, copy_word(&arena, spec->awaits_descendants ? "1" : ""));
    for (const char *const *word = spec->argv; *word; word++)
        PUSH(&arena, &words, copy_word(&arena, *word));
    PUSH(&arena, &words, NULL);
    int writing = O_WRONLY | O_CREAT | O_APPEND;
    if (dup2(gate, STDIN_FILENO) < 0 || fcntl(STDIN_FILENO, F_SETFD, 0) != 0 ||
        !redirect(STDERR_FILENO, spec->log_path, writing) ||
        !redirect(STDOUT_FILENO, spec->output_path, writing) ||
        (spec->cpus && sched_setaffinity(0, sizeof *spec->cpus, spec->cpus) != 0))
        give_up(spec->argv[0]);
    adopt_layout(spec->layout);
    if (spec->follows_metronome)
        follow_metronome();
    if (spec->sampling && spec->sampling->event == SAMPLE_FAULTS)
        prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); // so that each fault stands for one small page
    execv("/proc/self/exe", words.items);
    give_up("/proc/self/exe");
}

pid_t launch(const JobSpec *spec, int *gate) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    pid_t launcher = fork(), command;
    if (launcher == 0)
        become_launcher(spec, ends[1]);
    close(ends[1]);
    *gate = ends[0];
    bool is_there = launcher > 0 && waitpid(launcher, NULL, 0) == launcher &&
                    recv(*gate, &command, sizeof command, MSG_WAITALL) == sizeof command;
    return is_there ? command : -1;
}
