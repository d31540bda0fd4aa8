// What an MCP tool is: its parameters, which give both its schema and its checks, and a function.
#pragma once

#include "summarize/mcp/message.h"
#include "summarize/mcp/session.h"

typedef enum {
    PARAMETER_TEXT,
    PARAMETER_TEXTS,
    PARAMETER_COUNT,  // a whole number, not negative
    PARAMETER_NUMBER, // not negative
    PARAMETER_SWITCH,
} ParameterKind;

// A list of parameters ends with one that has no name.
typedef struct {
    const char *name;
    ParameterKind kind;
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

typedef struct {
    const char *name, *description;
    const Parameter *parameters;
    bool (*run)(const Call *call);
    bool changes_session; // by dropping or replacing a profile, so not just by adding to it
    bool reaches_network;
} Tool;

// Adds the tool's definition to a JSON array.
void describe_tool(Json *list, const Tool *tool);
// On failure, the invocation's error says why.
bool call_tool(const Tool *tool, Session *session, Invocation *invocation, const Member *arguments);

// NULL for an argument that is absent, null or an empty string.
const Member *call_argument(const Call *call, const char *name);
// A C string too, and "" for such an argument.
Str call_text(const Call *call, const char *name);
// NULL for such an argument.
const char *call_optional_text(const Call *call, const char *name);
