// Parses a command's arguments by its table of flags.
#pragma once

#include "summarize/cli/command.h"

typedef struct {
    void *options; // the command's own struct
    Strs operands;
    bool wants_help;
} ParsedArguments;

bool is_help_flag(Str argument);

// Takes "--flag value" and "--flag=value", anywhere among the operands; "--" ends the flags.
// The arguments must be C strings too. An unknown flag is looked for among `commands`.
bool parse_arguments(Arena *arena, const Command *const *commands, const Command *command,
                     Strs arguments, ParsedArguments *parsed, Error *error);

// The files that the command's FLAG_OUTPUT flags name in `options`. "-" is none, but standard
// output; it is an error if two flags ask for different texts there.
bool output_paths(Arena *arena, const Command *command, const void *options, Strs *paths,
                  Error *error);
