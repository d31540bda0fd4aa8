#include "summarize/formats/profile/perf_data_tasks.h"

#include "base/input_limits.h"
#include "base/text.h"

void tasks_rename(Tasks *tasks, uint32_t tid, Str name) {
    *map_slot(tasks->arena, &tasks->name_ids, tid) = intern(tasks->arena, &tasks->names, name);
}

Str tasks_name(Tasks *tasks, uint32_t tid) {
    if (map_get(&tasks->name_ids, tid) == NO_ID)
        tasks_rename(tasks, tid, tid ? format(tasks->arena, ":%d", (int)tid) : S("swapper"));
    return interned(&tasks->names, map_get(&tasks->name_ids, tid));
}

void tasks_inherit_name(Tasks *tasks, uint32_t tid, uint32_t parent_tid) {
    uint32_t name = map_get(&tasks->name_ids, parent_tid);
    *map_slot(tasks->arena, &tasks->name_ids, tid) = name;
}

static AddressSpace *own_space(Tasks *tasks, uint32_t pid) {
    uint32_t id = map_number(tasks->arena, &tasks->space_ids, pid);
    EXTEND(tasks->arena, &tasks->spaces, (size_t)id + 1, (AddressSpace){0});
    return &tasks->spaces.items[id];
}

void tasks_fork(Tasks *tasks, uint32_t pid, uint32_t parent_pid) {
    AddressSpace *parent = own_space(tasks, parent_pid);
    parent->is_shared = true;
    AddressSpace inherited = *parent;
    *own_space(tasks, pid) = inherited;
}

void tasks_exec(Tasks *tasks, uint32_t pid) {
    *own_space(tasks, pid) = (AddressSpace){0};
}

bool tasks_map(Tasks *tasks, uint32_t pid, Region region) {
    AddressSpace *space = own_space(tasks, pid);
    size_t count = space->regions.len;
    if (space->is_shared) {
        AddressSpace copy = {0};
        RESERVE(tasks->arena, &copy.regions, count + 2);
        PUSH_ALL(tasks->arena, &copy.regions, space->regions);
        *space = copy;
        tasks->regions_copied += count;
    }
    RESERVE(tasks->arena, &space->regions, count + 2);
    Region *regions = space->regions.items, pieces[3];
    size_t first = COUNT_UP_TO(space->regions, end, region.start), after = first, added = 0;
    while (after < count && regions[after].start < region.end)
        after++;
    if (first < after && regions[first].start < region.start) {
        pieces[added] = regions[first];
        pieces[added++].end = region.start;
    }
    pieces[added++] = region;
    if (first < after && regions[after - 1].end > region.end) {
        pieces[added] = regions[after - 1];
        pieces[added].file_offset += region.end - pieces[added].start;
        pieces[added++].start = region.end;
    }
    memmove(regions + first + added, regions + after, (count - after) * sizeof *regions);
    memcpy(regions + first, pieces, added * sizeof *regions);
    space->regions.len = first + added + count - after;
    tasks->regions_moved += count - after;
    return tasks->regions_copied <= LIMIT_INHERITED_MAPPINGS &&
           tasks->regions_moved <= LIMIT_MAPPING_MOVES;
}

const AddressSpace *tasks_space(const Tasks *tasks, uint32_t pid) {
    static const AddressSpace empty;
    uint32_t id = map_get(&tasks->space_ids, pid);
    return id == NO_ID ? &empty : &tasks->spaces.items[id];
}

const Region *space_find(const AddressSpace *space, uint64_t address) {
    size_t index = COUNT_UP_TO(space->regions, end, address);
    if (index == space->regions.len || space->regions.items[index].start > address)
        return NULL;
    return &space->regions.items[index];
}
