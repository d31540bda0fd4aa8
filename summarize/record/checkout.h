// The first step of a recording: gives each arm its commit and the directory that it runs in.
#pragma once

#include "summarize/record/session.h"

// Makes the session's arms. With --against, it takes the store for their trees, and takes git's
// variables for hooks out of the environment.
bool find_commits(Session *session);
// With --against, finds what each arm's tree is to hold.
bool check_out(Session *session);
// Brings an arm's tree to those contents, and links the shared paths into it.
bool fill_tree(Session *session, size_t slot);
