// Runs the command line, writes what it gives, and exits with its status.
#include "base/private_text.h"
#include "base/progress.h"
#include "summarize/commands/commands.h"
#include "summarize/record/launcher.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

// Files come first, so that they are written even if nobody reads the output to its end.
static bool write_outcome(Arena *arena, const Outcome *outcome, Error *error) {
    if (!files_write(outcome->files, outcome->appends, error))
        return false;
    Str printed = outcome->printed_file.data ? outcome->printed_file : outcome->output;
    // A reader that leaves early, as `head` does, changes no verdict.
    if (!write_all(STDOUT_FILENO, printed) && errno != EPIPE)
        return FAIL(error, "cannot write to standard output: %s", strerror(errno));
    write_all(STDERR_FILENO, for_log(arena, outcome->remarks));
    return true;
}

int main(int argc, char **argv) {
    if (str_is(str(argv[0]), LAUNCHER_NAME))
        launcher_main(argv);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    arena_tune();
    Invocation invocation = {0};
    Strs arguments = {0};
    for (int i = 1; i < argc; i++)
        PUSH(&invocation.arena, &arguments, str(argv[i]));
    progress_start();
    bool ok = invoke(&invocation, arguments);
    progress_stop();
    ok = ok && write_outcome(&invocation.arena, &invocation.outcome, &invocation.error);
    if (!ok)
        write_all(STDERR_FILENO,
                  for_log(&invocation.arena, error_line(&invocation.arena, &invocation.error)));
    int status = ok ? invocation.outcome.status : STATUS_ERROR;
    invocation_free(&invocation);
    return status;
}
