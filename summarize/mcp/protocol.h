// The Model Context Protocol, as a server of tools speaks it: JSON-RPC 2.0, a message to a line.
#pragma once

#include "summarize/mcp/message.h"
#include "summarize/mcp/session.h"

enum { MCP_LINE_BYTES = 1 << 20 };

typedef enum {
    TURN_IN_ORDER,
    TURN_AT_ONCE, // a ping, whose answer does not touch the session
    TURN_CANCELS,
} TurnKind;

typedef struct {
    TurnKind kind;
    Member id; // of the request, or of the one to cancel
} Turn;

// When a line is to be dealt with, if other requests are under way.
Turn mcp_turn(Arena *arena, Str line);
bool mcp_is_same_id(const Member *a, const Member *b);

// The line that answers `line`, with its line feed; empty if none is due. Of a line longer than
// MCP_LINE_BYTES, which is refused, any part that is itself too long will do.
Str mcp_answer(Session *session, Arena *arena, Str line);
