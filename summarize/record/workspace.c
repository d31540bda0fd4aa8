#include "summarize/record/workspace.h"

#include "base/file.h"
#include "summarize/record/saved_run.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static void clean_up(const void *context) {
    const Workspace *workspace = context;
    const Session *session = workspace->session;
    remove_tree(session->scratch.data);
    tree_store_close(&session->trees.store);
    remove_tree(session->staging.data);
    if (workspace->made_out)
        rmdir(session->plan->out); // only if no round was saved
}

static bool make_temporary(Arena *arena, Str parent, const char *prefix, Str *path, Error *error) {
    Str pattern = format(arena, "%s/%sXXXXXX", path_real(arena, parent).data, prefix);
    const char *made = mkdtemp(arena_copy(arena, pattern.data, pattern.len + 1, 1));
    *path = made ? str(made) : S("");
    return made || FAIL_AT(error, parent, 0, "cannot make a directory in it: %s", strerror(errno));
}

bool workspace_open(Workspace *workspace, Session *session) {
    Arena *arena = &session->arena;
    const Plan *plan = session->plan;
    Error *error = session->error;
    Str out = str(plan->out), temporary = str(getenv("TMPDIR"));
    *workspace = (Workspace){.session = session, .made_out = path_kind(plan->out) == PATH_MISSING};
    session->scratch = session->staging = S("");
    bool ok = claim_folder(session) &&
              make_temporary(arena, temporary.len ? temporary : S("/tmp"), "ps", &session->scratch,
                             error) &&
              make_directories(out, error) &&
              make_temporary(arena, out, ".recording-", &session->staging, error) &&
              janitor_start(&workspace->janitor, clean_up, workspace, error);
    if (!ok)
        clean_up(workspace);
    return ok;
}
