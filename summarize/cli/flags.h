// Parses a command's arguments by its table of flags.
#pragma once

#include "summarize/cli/command.h"

typedef struct {
    void *options;        // the command's own struct
    const bool *is_given; // by the offset of a flag
    Strs operands;
    FileContents outputs; // the files that FLAG_OUTPUT flags name, as yet empty
    bool wants_help;
} ParsedArguments;

typedef VEC(Flag) Flags;

// The flags of all its groups, each with its offset in the command's options.
Flags command_flags(Arena *arena, const Command *command);

// As if the flag were given with this value, which must be a C string too.
bool set_flag(Arena *arena, const Flag *flag, Str value, void *options, Error *error);

bool is_help_flag(Str argument);

// Takes "--flag value" and "--flag=value", anywhere among the operands; "--" ends the flags.
// The arguments must be C strings too. An unknown flag is looked for among `commands`.
// It is an error if two flags ask for different texts on standard output.
bool parse_arguments(Arena *arena, const Command *const *commands, const Command *command,
                     Strs arguments, ParsedArguments *parsed, Error *error);
