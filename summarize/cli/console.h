// Shows a recording's progress on standard error.
#pragma once

#include "summarize/record/listener.h"

// On a terminal one line is rewritten; anywhere else each is a line of its own.
typedef struct {
    Arena *arena;
    bool is_terminal;
    bool is_brief; // so rounds show only on a terminal
} Console;

// The console must outlast the listener.
RecordListener console_open(Console *console, Arena *arena, bool is_brief);
void console_close(const Console *console);
