// The statements that say what to record: `benchmark`, and those that are named after a flag.
#pragma once

#include "classify/parse_common.h"

// Their first words, as a list for a table of statements.
#define RECORDING_KEYWORDS                                                                         \
    "run", "load", "ready", "warmup", "build", "share", "requests", "against", "schedule",         \
        "cpus-each", "runs", "max-time", "timeout", "ready-timeout", "frequency", "call-graph",    \
        "no-profile", "no-watch"

// Both start after the first word, which for the second is `keyword`.
bool parse_benchmark(Parser *parser);
bool parse_flag_statement(Parser *parser, Token keyword);
