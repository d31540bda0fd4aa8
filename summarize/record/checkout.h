// The first step of a recording: gives each arm its commit and the directory that it runs in.
#pragma once

#include "summarize/record/session.h"

// Makes the session's arms, all still in the current directory, and changes no file.
bool find_commits(Session *session);
// With --against, moves the baseline to a temporary git worktree in the scratch directory.
bool check_out(Session *session);
// Makes the repository forget that worktree, whose files may be gone or never have been there.
void forget_checkouts(Arena *arena, const Session *session);
