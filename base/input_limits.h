// The limits on input, all far above real use. docs/inputs.md lists them.
#pragma once

#include <stdint.h>

// A gzip file may inflate to LIMIT_INFLATE_RATIO times its size, or to the allowance if larger.
#define LIMIT_INFLATE_ALLOWANCE (UINT64_C(1) << 30)

// Sums are doubles, which count exactly up to here.
#define LIMIT_SUM 9007199254740992.0

enum {
    LIMIT_INFLATE_RATIO = 500,
    LIMIT_LINE_BYTES = 64 << 20,      // also one JSON string
    LIMIT_DOCUMENT_BYTES = 256 << 20, // a file read whole: pprof, CSV, rules, templates
    LIMIT_NESTING = 200,              // JSON values and template blocks
    LIMIT_STACK_DEPTH = 100000,
    LIMIT_ID = 1 << 24, // the largest id that a file may give to a name
    LIMIT_METRICS = 256,
    LIMIT_INCLUDE_DEPTH = 16,
    LIMIT_DIRECTORY_DEPTH = 8,
    LIMIT_REGEX_STEPS = 5000000, // for one pattern on one string
    LIMIT_NOISE_LINES = 200,     // before a file's real first line
};
