// The files and the JIT code that a recording's processes mapped, and the frames at their
// addresses. A file is opened, and an address looked up, only once and only when it is needed.
#pragma once

#include "summarize/formats/profile/perf_data_header.h"
#include "summarize/formats/profile/perf_data_tasks.h"
#include "summarize/symbols/kallsyms.h"
#include "summarize/symbols/unwind.h"

#include <time.h>

typedef struct Module Module;
typedef struct CodePlace CodePlace;

// Start with `Modules modules = {.header = header}`.
typedef struct {
    const PerfHeader *header;
    time_t recorded; // when the recording ended; 0 if unknown
    RecordedKernel kernel;

    Interner keys;
    VEC(Module *) modules;                   // by key
    Module *unmapped_user, *unmapped_kernel; // NULL until they are needed
    bool has_read_kallsyms;
    SymbolTable kallsyms;
} Modules;

// `build_id` is the mapping's own, in hex, or "".
uint32_t modules_add(Modules *modules, uint32_t pid, Str path, Str build_id);

// `region` holds the address, or is NULL if nothing does.
CodePlace *modules_place(Modules *modules, const Region *region, uint64_t address, bool is_kernel);
// The profile's frames there, innermost first.
Ids place_frames(const CodePlace *place);
// Its module's path, and the linker's name of the function that holds it, or "".
Str place_module(const CodePlace *place);
Str place_symbol(const CodePlace *place);
// Counts a sample that was taken there.
void place_count_sample(CodePlace *place);
// Makes the state, whose code is at that place, that of its caller.
UnwindResult place_unwind(CodePlace *place, UnwindState *state);

// Raises the doubts about names that could not be had.
void modules_doubt(const Modules *modules);
