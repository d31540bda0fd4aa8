// The directories that a recording needs, and their removal however it ends.
#pragma once

#include "base/file.h"
#include "summarize/record/janitor.h"
#include "summarize/record/session.h"

typedef struct {
    const Session *session;
    bool made_out;
    Janitor janitor;
} Workspace;

// Refuses to replace captures. Finish the janitor whether or not this succeeds.
bool workspace_open(Workspace *workspace, Session *session);
