#include "summarize/record/advice.h"

#include "base/file.h"
#include "base/git.h"
#include "base/process.h"

static bool mentions(Str log, const char *const *phrases) {
    for (; *phrases; phrases++)
        if (strcasestr(log.data, *phrases))
            return true;
    return false;
}

// The ignored paths that the working tree has and a fresh tree lacks: those that the log names, if
// it names any.
static Str missing_paths(Session *session, Str log) {
    enum { MOST_PATHS = 6 };
    Arena *arena = &session->arena;
    Strs all = {0}, named = {0};
    Str list;
    git_output(arena, GIT("ls-files", "-zoi", "--exclude-standard", "--directory", "--", ":/"),
               &list);
    while (list.len) {
        Str path = take_until(&list, 0);
        take_suffix(&path, "/");
        path = str_copy(arena, path);
        if (is_same_file(path.data, session->plan->out) || str_ends(path, "__pycache__") ||
            str_ends(path, ".o") ||
            path_kind(path_join(arena, session->arms.items[0].directory, path).data) !=
                PATH_MISSING)
            continue;
        PUSH(arena, &all, path);
        if (str_find(log, path_base(path)) != NOT_FOUND || str_ends(path, "node_modules") ||
            str_ends(path, "venv"))
            PUSH(arena, &named, path);
    }
    Strs paths = named.len ? named : all;
    Text text = {.arena = arena};
    for (size_t i = 0; i < min_size(paths.len, MOST_PATHS); i++)
        text_add_item(&text, ", ", printable(arena, shell_quoted(arena, paths.items[i])));
    return text_str(&text);
}

Str advise_on_failure(Session *session) {
    static const char *const clashes[] = {"in use", "EADDRINUSE",      "locked",
                                          "a lock", "get lock",        "File exists",
                                          "busy",   "already running", "temporarily unavailable",
                                          NULL};
    static const char *const privileges[] = {"no new privileges", "snap-confine", NULL};
    Arena *arena = &session->arena;
    Str log = str_copy(arena, session->log_tail);
    if (session->supervisor.interruption || session->rounds ||
        (!log.len && !session->failed_arm.len))
        return S("");
    if (session->failed_arm.len && session->round && !session->errand.is_solo &&
        session->arms.len > 1 && mentions(log, clashes))
        return S("profsum: the arms run at the same time, and may both want one port or file; give "
                 "each its own, with "
                 "$PROFSUM_PORT for a server or a file in $PROFSUM_RUN, or use --schedule turns\n");
    if (!session->plan->against)
        return S("");
    if (mentions(log, privileges))
        return S("profsum: a watched command cannot gain privileges; do that step before the "
                 "recording, or give --no-watch\n");
    Str missing = missing_paths(session, log);
    return missing.len
               ? format(
                     arena,
                     "profsum: each arm has a fresh tree, without what git ignores in yours: %.*s. "
                     "If the command needs such a path, link it in with --share PATH, or make it "
                     "in --build\n",
                     ARG(missing))
               : S("");
}
