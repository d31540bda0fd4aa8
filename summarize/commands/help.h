// The text of --help, made from the table of commands.
#pragma once

#include "summarize/commands/command.h"

Str program_help(Arena *arena);
Str command_help(Arena *arena, const Command *command);
