// Tells which deaths among a command's other processes are crashes.
//
// A fault such as SEGV is one, unless the process's own parent waits for it. TERM, INT, HUP, QUIT
// and PIPE never are. KILL is one only after the command has ended, so a program may kill a helper.
#pragma once

#include "base/map.h"
#include "summarize/record/process_tree.h"

typedef struct {
    int status;    // as wait(2) gives it; 0 if nothing crashed
    char name[16]; // of the process
} Crash;

typedef struct {
    int handle; // a pidfd
    Str name;
} FollowedProcess;

// Start with a zeroed one. It is never freed, since it ends with its keeper.
typedef struct {
    Crash first;

    Arena arena;
    IdMap survivors; // the orphans that were alive and well after the command had ended
    IdMap seen;      // the processes that were ever followed
    VEC(FollowedProcess) followed;
} Crashes;

// For an orphan that this process has adopted, and has not waited for yet.
void crashes_note_death(Crashes *crashes, pid_t pid, int signal);
// Call it once the command has ended, and whenever more orphans may have come.
void crashes_note_survivors(Crashes *crashes);

// A shell waits for the processes in its background, and forgets how they ended. From Linux 6.15,
// the kernel tells that to whoever has followed them.
void crashes_follow(Crashes *crashes, Processes processes);
void crashes_check_followed(Crashes *crashes);
