// What a command is: its flags, its help, and a function from options to an outcome.
#pragma once

#include "summarize/cli/invocation.h"

#include <stddef.h>

typedef enum {
    FLAG_SWITCH,        // bool
    FLAG_TEXT,          // const char *
    FLAG_OUTPUT,        // const char *; a file to write, which is checked before the command runs
    FLAG_LIST,          // Strs; may repeat
    FLAG_COUNT,         // size_t
    FLAG_NUMBER,        // double, not negative
    FLAG_SECONDS,       // double, not negative; given in seconds, or with a unit
    FLAG_WHOLE_SECONDS, // size_t; given likewise
} FlagKind;

// A list of flags ends with one that has no name.
typedef struct {
    const char *name;
    FlagKind kind;
    size_t offset;     // in the struct that the list describes
    const char *value; // its name in the help; or the choices, as "a|b"
    const char *help;
    const char *heading; // in the help, above it and those that follow; may be NULL
} Flag;

// Flags that fill a struct at `offset` in a command's options.
typedef struct {
    const Flag *flags;
    size_t offset;
} FlagGroup;

enum { MOST_FLAG_GROUPS = 8 };

typedef struct {
    const char *name;
    const char *heading; // in the list of commands, above it and those that follow; may be NULL
    // As in the usage line, which also sets their number: up to one for each word before any flag,
    // or any number for "ROOT...". The first is required, unless it is in brackets.
    const char *operands;
    const char *summary;  // one line
    const char *examples; // one to a line
    FlagGroup groups[MOST_FLAG_GROUPS];
    const void *defaults; // the options struct before any flag
    size_t options_size;
    bool refuses_repeats; // of a flag that takes one value; otherwise the last wins
    // Operands are C strings too. On failure, the invocation's error says why.
    bool (*run)(Invocation *invocation, const void *options, Strs operands);
    // A directory that the command makes, and that may hold its outputs. NULL if it makes none.
    const char *(*own_directory)(const void *options);
} Command;
