// The text of --help, made from the table of commands. The man page and the bash completion are
// made from this text in turn (see packaging/), so they depend on its layout.
#pragma once

#include "summarize/commands/command.h"

Str program_help(Arena *arena);
Str command_help(Arena *arena, const Command *command);
