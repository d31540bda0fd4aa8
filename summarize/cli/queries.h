// The questions on single profiles that several commands, or a command and an MCP tool, ask.
#pragma once

#include "summarize/cli/operands.h"

// The options of the commands on single profiles. Each has flags for only some of the last.
typedef struct {
    ProfileOptions profile;
    OutputOptions output;
    const char *sort, *symbol, *path;
    size_t rank, depth;
    bool lists_lines, explains;
} QueryOptions;

// The members of a Command that has these groups of flags besides the usual ones.
#define QUERY_COMMAND(...)                                                                         \
    .groups = {__VA_ARGS__,                                                                        \
               {PROFILE_FLAGS, offsetof(QueryOptions, profile)},                                   \
               {SYMBOL_FLAGS, offsetof(QueryOptions, profile.search)},                             \
               {FORMAT_FLAGS, offsetof(QueryOptions, output)},                                     \
               {OUTPUT_FLAGS, offsetof(QueryOptions, output)}},                                    \
    .defaults = &(QueryOptions){PROFILE_DEFAULTS, OUTPUT_DEFAULTS},                                \
    .options_size = sizeof(QueryOptions)

// Reports on the heaviest function that matches `symbol` or, if that is NULL, on the one at `rank`
// by inclusive cost, counting from 1. Of two profiles it shows the change, by the second's ranks.
bool show_function(Invocation *invocation, const OpenProfile *opened, size_t count,
                   const char *symbol, size_t rank, size_t limit, Document *document);

// The flame graph of one profile, or of the change between two, if the document wants charts.
// Where the rules define no bucket, `auto` gives the colours and nothing else.
bool add_flame(Invocation *invocation, Document *document, const OpenProfile *opened, size_t count);
