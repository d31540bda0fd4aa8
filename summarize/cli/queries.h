// The questions on single profiles that several commands, or a command and an MCP tool, ask.
#pragma once

#include "summarize/cli/operands.h"

// Reports on the heaviest function that matches `symbol` or, if that is NULL, on the one at `rank`
// by inclusive cost, counting from 1.
bool show_function(Invocation *invocation, const OpenProfile *opened, const char *symbol,
                   size_t rank, size_t limit, Document *document);

// The same for its change between two profiles; ranks are those of the second.
bool show_change(Invocation *invocation, const OpenProfile pair[2], const char *symbol, size_t rank,
                 size_t limit, Document *document);

// The flame graph of one profile, or of the change between two, if the document wants charts.
// Where the rules define no bucket, `auto` gives the colours and nothing else.
bool add_flame(Invocation *invocation, Document *document, const OpenProfile *opened, size_t count);
