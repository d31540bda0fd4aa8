// Runs git in the repository around the working directory, and collects its answer.
#pragma once

#include "base/error.h"

// The words that follow `git` on a command line. The first NULL among them ends the list.
#define GIT(...) ((const char *const[]){__VA_ARGS__, NULL})

// The whole command line, for a caller that supervises the process itself. It takes no lock that
// could fail the user's own git, and runs none of the repository's hooks.
const char *const *git_command(Arena *arena, const char *const *words);

typedef struct {
    const char *directory;
    Strs settings; // C strings: NAME=VALUE
    Str input;
} GitCall;

// Runs git elsewhere, and gives all that it printed. The error is as git_require's.
bool git_call(Arena *arena, GitCall call, const char *const *words, Str advice, Str *output,
              Error *error);

// Gives what git printed. False, and empty, if git is missing or fails.
bool git_output(Arena *arena, const char *const *words, Str *output);
// An answer of one line, without its end; a C string too. Empty if git is missing or fails.
Str git_line(Arena *arena, const char *const *words);
// The same where an answer is needed. The error is `advice`, followed by git's own complaint.
bool git_require(Arena *arena, const char *const *words, Str advice, Str *line, Error *error);

// The top of the working tree; empty outside one.
Str git_top(Arena *arena);
// The id of the commit that a branch, a tag or an id names. Without a `git_dir`, git finds its own.
bool git_find_commit(Arena *arena, const char *git_dir, Str name, Str *commit, Error *error);
