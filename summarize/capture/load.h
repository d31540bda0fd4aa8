// Reads one file, with its sidecar, into an input.
#pragma once

#include "summarize/formats/detect.h"

typedef struct {
    const char *symbols; // the sidecar's path; NULL to look beside the file
    SymbolOptions search;
    Str trigger;                // only the Callgrind parts with this tag; "" for all
    Strs neighbours;            // paths of a run's other files, of which one may be the sidecar
    bool lists_runs;            // of a snapshot, without reading them; see snapshot_list
    bool previews_sheets;       // of a long CSV, only the start is read
    bool is_in_memory;          // so nothing lies beside it
    bool passes_over_perf_data; // it is then a stranger, whose problem is PERF_DATA_PASSED_OVER
} LoadOptions;

#define PERF_DATA_PASSED_OVER "a perf.data file, which is not read where a run has another profile"

typedef struct {
    Input input; // of kind STRANGER if no format claims the file
    Runs runs;   // if it is a snapshot
} Loaded;

// The result lives in the arena. "-" is standard input. A sidecar is recognised, but not read.
bool load_file(Arena *arena, const char *path, const LoadOptions *options, Loaded *loaded,
               Error *error);
// The same for bytes in memory, whose sidecar, if any, is in memory too.
bool load_bytes(Arena *arena, Str name, Str bytes, Str sidecar, Loaded *loaded, Error *error);

// Where a profile's sidecar is looked for, plain or compressed, in order. `sidecar` may be NULL.
Strs sidecar_paths(Arena *arena, const Format *sidecar, Str profile_path);

// The format of a regular file; NULL if it has none or cannot be read.
const Format *sniff_file(const char *path);

// Fails unless the input holds a profile.
bool require_profile(const Input *input, const LoadOptions *options, Error *error);
