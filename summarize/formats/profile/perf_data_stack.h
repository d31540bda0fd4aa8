// The frames of a sample in perf.data, from its call chain or by unwinding its copy of the stack.
#pragma once

#include "summarize/formats/profile/perf_data_modules.h"
#include "summarize/formats/profile/perf_data_sample.h"

typedef struct {
    Modules *modules;
    const Tasks *tasks;
    Ids frames; // innermost first
    const CodePlace *leaf;

    size_t all, cut;          // stacks, and those that end at the kernel's limit on frames
    size_t unwound, outgrown; // stacks, and those that were deeper than their copy
    bool has_foreign_stacks;  // of a machine whose registers are not known here
} StackBuilder;

// Replaces the frames. Gives the cookie under which the user frames will follow, or 0.
uint64_t stack_of_sample(StackBuilder *builder, const Sample *sample, bool is_in_kernel);
// Appends the frames of a chain of user addresses.
void stack_add_user_chain(StackBuilder *builder, uint32_t pid, Str chain);

// Raises the doubts about stacks that could not be unwound.
void stacks_doubt(const StackBuilder *builder);
