// What an MCP tool is: its parameters, which give both its schema and its checks, and a function.
#pragma once

#include "summarize/mcp/message.h"
#include "summarize/mcp/session.h"

typedef struct {
    const char *name;
    FlagKind kind; // a switch, a text, a list, a count or a number
    const char *description;
    bool is_required;
} Parameter;

// The arguments have passed the checks of the tool's parameters.
typedef struct {
    Session *session;
    Invocation *invocation; // lasts for this call
    Document *answer;       // for the tool to fill, unless it sets the output itself
    const Member *arguments;
} Call;

enum { MOST_PARAMETERS = 15 };

typedef struct {
    const char *name, *description;
    Parameter parameters[MOST_PARAMETERS + 1]; // ended by one that has no name
    bool (*run)(const Call *call);
    bool changes_session; // by dropping or replacing a profile, so not just by adding to it
    bool reaches_network;
} Tool;

// Adds the tool's definition to a JSON array.
void describe_tool(Json *list, const Tool *tool);
// On failure, the invocation's error says why.
bool call_tool(const Tool *tool, Session *session, Invocation *invocation, const Member *arguments);

// One that is absent, null or empty has the text "" and no texts.
const Member *call_argument(const Call *call, const char *name);
// NULL for such an argument.
const char *call_text(const Call *call, const char *name);
double call_number(const Call *call, const char *name, double if_absent);
