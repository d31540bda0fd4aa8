// What a command is: its flags, its help, and a function from options to an outcome.
#pragma once

#include "base/file.h"
#include "classify/matcher.h"
#include "summarize/render/document.h"

#include <stddef.h>

enum { STATUS_ERROR = 2 };

// What the program is to write. Commands fill it in and never print.
typedef struct {
    Str output;           // standard output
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
    Rules rules;
    VEC(Matcher *) matchers;
    VEC(Pattern *) patterns;
    VEC(Document *) documents;
    VEC(Arena *) arenas;
} Invocation;

void invocation_free(Invocation *invocation);

// These last until the invocation is freed. A matcher reports to `error`.
Document *invocation_document(Invocation *invocation, bool wants_json);
Matcher *invocation_matcher(Invocation *invocation, Error *error);
// The regular expression given to a flag. Gives NULL, and no error, for a flag that was not given.
bool invocation_pattern(Invocation *invocation, const char *flag, const char *source,
                        const Pattern **pattern);

typedef enum {
    FLAG_SWITCH, // bool
    FLAG_TEXT,   // const char *
    FLAG_LIST,   // Strs; may repeat
    FLAG_COUNT,  // size_t
    FLAG_NUMBER, // double, not negative
} FlagKind;

// A list of flags ends with one that has no name.
typedef struct {
    const char *name;
    FlagKind kind;
    size_t offset;     // in the struct that the list describes
    const char *value; // its name in the help; or the choices, as "a|b"
    const char *help;
} Flag;

// Flags that fill a struct at `offset` in a command's options.
typedef struct {
    const Flag *flags;
    size_t offset;
} FlagGroup;

enum { MOST_FLAG_GROUPS = 4 };

typedef struct {
    const char *name;
    const char *operands; // as in the usage line
    size_t fewest_operands, most_operands;
    const char *summary;  // one line
    const char *examples; // one to a line
    FlagGroup groups[MOST_FLAG_GROUPS];
    const void *defaults; // the options struct before any flag
    size_t options_size;
    // Operands are C strings too. On failure, the invocation's error says why.
    bool (*run)(Invocation *invocation, const void *options, Strs operands);
} Command;

extern const Command SUMMARIZE_COMMAND, TOP_COMMAND, SHOW_COMMAND, STACKS_COMMAND, DIFF_COMMAND,
    CLASSIFY_COMMAND, INSPECT_COMMAND, SNAPSHOT_COMMAND, RULES_COMMAND, TEMPLATES_COMMAND,
    SAMPLY_COMMAND, FETCH_COMMAND, MCP_COMMAND;

// Ends with NULL. The first is the default.
extern const Command *const COMMANDS[];

// Runs a whole command line, given without the program's name.
bool invoke(Invocation *invocation, Strs arguments);
