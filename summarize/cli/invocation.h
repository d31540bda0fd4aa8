// What lasts for one command: its memory, its rules, its error and what it is to write.
#pragma once

#include "base/file.h"
#include "summarize/experiment/experiment.h"
#include "summarize/render/document.h"

enum { STATUS_ERROR = 2 };

// What the program is to write. Commands fill it in and never print.
typedef struct {
    Str output;           // standard output
    Str printed_file;     // an output that was named "-"; it takes the place of `output`
    Str remarks;          // standard error
    FileContents files;   // replaced together
    FileContents appends; // added to
    int status;
} Outcome;

// All that lasts for one command. Start with it zeroed, and end with invocation_free.
typedef struct {
    Arena arena;
    Error error;
    Outcome outcome;
    Str top;              // of the working tree, once an output has needed it
    const bool *is_given; // by the offset of a flag in the command's options
    Strs paths_read;      // which no output may replace
    Rules rules;
    Matcher matcher;       // of those rules, once they are loaded
    Experiment experiment; // for a command that opens one, which has rules of its own
} Invocation;

void invocation_free(Invocation *invocation);

// Copies the paths.
void invocation_reads(Invocation *invocation, Strs paths);
// Fails if an output would replace a file that was read.
bool invocation_check_outputs(Invocation *invocation);
