// The threads and processes of a recording at one moment: their names, and what they have mapped.
#pragma once

#include "base/map.h"

typedef struct {
    uint64_t start, end, file_offset;
    uint32_t module;
} Region;

typedef struct {
    VEC(Region) regions; // sorted, and without overlaps
    bool is_shared;      // with a parent or a child, until either changes it
} AddressSpace;

// Start with `Tasks tasks = {.arena = arena}`.
typedef struct {
    Arena *arena;
    IdMap space_ids; // by pid
    VEC(AddressSpace) spaces;
    IdMap name_ids; // by tid
    Interner names;
    uint64_t regions_copied, regions_moved;
} Tasks;

// The kernel's mappings have this pid.
#define KERNEL_PID NO_ID

void tasks_rename(Tasks *tasks, uint32_t tid, Str name);
Str tasks_name(Tasks *tasks, uint32_t tid);
void tasks_inherit_name(Tasks *tasks, uint32_t tid, uint32_t parent_tid);

void tasks_fork(Tasks *tasks, uint32_t pid, uint32_t parent_pid);
void tasks_exec(Tasks *tasks, uint32_t pid);
// The region replaces whatever it overlaps. False once the work of all mappings is past its limit.
bool tasks_map(Tasks *tasks, uint32_t pid, Region region);

// Valid until the tasks next change.
const AddressSpace *tasks_space(const Tasks *tasks, uint32_t pid);
// NULL if nothing is mapped there.
const Region *space_find(const AddressSpace *space, uint64_t address);
