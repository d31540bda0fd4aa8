#include "summarize/record/build.h"

// Without --against, all arms share the one tree, so its build is no arm's own.
static bool build_tree(Session *session, const Checkout *arm) {
    Arena *arena = &session->arena;
    JobSpec spec = {.argv = shell_command(arena, session->plan->build),
                    .directory = arm->directory.data};
    PUSH(arena, &spec.environment, format(arena, "PWD=%s", arm->directory.data));
    if (!session->plan->against)
        return session_run(session, spec, S("the build"));
    PUSH(arena, &spec.environment, format(arena, "PROFSUM_ARM=%s", arm->name.data));
    return session_run(session, spec, format(arena, "the build of " NAME, ARG(arm->name)));
}

bool build_arms(Session *session) {
    if (!session->plan->build)
        return true;
    session_remark(session, S("building\n"));
    return build_tree(session, &session->arms.items[0]) &&
           (!session->plan->against || build_tree(session, &session->arms.items[1]));
}
