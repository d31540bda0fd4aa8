#include "base/git.h"

#include "base/process.h"
#include "base/text.h"

const char *const *git_command(Arena *arena, const char *const *words) {
    VEC(const char *) argv = {0};
    const char *const *word = GIT("git", "--no-optional-locks", "-c", "core.hooksPath=/dev/null");
    while (*word)
        PUSH(arena, &argv, *word++);
    while (*words)
        PUSH(arena, &argv, *words++);
    PUSH(arena, &argv, NULL);
    return argv.items;
}

static bool run(Arena *arena, const char *const *argv, Str input, Str advice, Str *output,
                Error *error) {
    enum { MOST_BYTES = 1 << 30 };
    ProcessResult result;
    *output = S("");
    if (!process_run(arena, argv, input, (ProcessLimits){.output_bytes = MOST_BYTES}, &result,
                     error))
        return false;
    if (result.ending != PROCESS_ENDED)
        return FAIL(error, "git wrote more than the limit of %d bytes", MOST_BYTES);
    Str problem = trim(take_until(&result.problem, '\n'));
    if (result.status != 0)
        return FAIL(error, "%.*s%s%.*s", ARG(advice), problem.len ? "; git says " : "",
                    ARG(problem));
    *output = result.output;
    return true;
}

bool git_call(Arena *arena, GitCall call, const char *const *words, Str advice, Str *output,
              Error *error) {
    VEC(const char *) argv = {0};
    PUSH(arena, &argv, "env");
    EACH (const Str, setting, call.settings)
        PUSH(arena, &argv, setting->data);
    for (const char *const *word = git_command(arena, GIT("-C", call.directory)); *word; word++)
        PUSH(arena, &argv, *word);
    while (*words)
        PUSH(arena, &argv, *words++);
    PUSH(arena, &argv, NULL);
    return run(arena, argv.items, call.input, advice, output, error);
}

bool git_output(Arena *arena, const char *const *words, Str *output) {
    return run(arena, git_command(arena, words), S(""), S(""), output, NULL);
}

Str git_line(Arena *arena, const char *const *words) {
    Str line;
    git_require(arena, words, S(""), &line, NULL);
    return line;
}

bool git_require(Arena *arena, const char *const *words, Str advice, Str *line, Error *error) {
    bool ok = run(arena, git_command(arena, words), S(""), advice, line, error);
    take_suffix(line, "\n");
    *line = str_copy(arena, *line);
    return ok;
}

Str git_top(Arena *arena) {
    return git_line(arena, GIT("rev-parse", "--show-toplevel"));
}

bool git_find_commit(Arena *arena, const char *git_dir, Str name, Str *commit, Error *error) {
    Str unknown = format(
        arena, "no commit is named " NAME "; a shallow clone may need " CODE("git fetch") " first",
        ARG(name));
    const char *const *words =
        GIT("--git-dir", git_dir, "rev-parse", "--verify", "--quiet", "--end-of-options",
            format(arena, "%.*s^{commit}", ARG(name)).data);
    return git_require(arena, git_dir ? words : words + 2, unknown, commit, error);
}
