#include "summarize/measure/benchmark_names.h"

BenchmarkNaming *benchmark_naming_copy(Arena *arena, const BenchmarkNaming *naming) {
    if (!naming)
        return NULL;
    BenchmarkNaming copy = {str_copy(arena, naming->shown), str_copy(arena, naming->identity),
                            str_copy(arena, naming->qualified)};
    return arena_copy(arena, &copy, 1, sizeof copy);
}

void benchmark_names_add(Arena *arena, BenchmarkNames *names, const BenchmarkNaming *naming) {
    if (!naming || !naming->identity.len)
        return;
    uint32_t id = intern(arena, &names->identities, naming->identity),
             shown = intern(arena, &names->shown, naming->shown);
    EXTEND(arena, &names->longest, (size_t)id + 1, *naming);
    if (naming->shown.len > names->longest.items[id].shown.len)
        names->longest.items[id] = *naming;
    EXTEND(arena, &names->identity_of_shown, (size_t)shown + 1, id);
    if (names->identity_of_shown.items[shown] != id)
        names->identity_of_shown.items[shown] = NO_ID;
}

// Those of one qualified name stay together though their identities differ: a package may have
// moved, and Go's may have run on two numbers of CPUs, of which a doubt tells.
void benchmark_names_settle(Arena *arena, BenchmarkNames *names) {
    SCRATCH(scratch);
    Interner taken = {0};
    Strs owners = {0};
    EACH (const BenchmarkNaming, naming, names->longest) {
        if (!naming->qualified.len)
            continue;
        uint32_t id = intern(&scratch, &taken, naming->shown);
        EXTEND(&scratch, &owners, (size_t)id + 1, naming->qualified);
        if (!str_equal(owners.items[id], naming->qualified))
            intern(arena, &names->contested, naming->shown);
    }
}

// A run without an identity follows the only benchmark that has had its name.
static uint32_t identity_of(const BenchmarkNames *names, const BenchmarkNaming *naming) {
    if (naming->identity.len)
        return interned_id(&names->identities, naming->identity);
    uint32_t shown = interned_id(&names->shown, naming->shown);
    return shown < names->identity_of_shown.len ? names->identity_of_shown.items[shown] : NO_ID;
}

Str common_name(const BenchmarkNames *names, const BenchmarkNaming *naming, Str scenario) {
    uint32_t id = naming ? identity_of(names, naming) : NO_ID;
    if (id >= names->longest.len)
        return scenario;
    const BenchmarkNaming *longest = &names->longest.items[id];
    return longest->qualified.len && is_interned(&names->contested, longest->shown)
               ? longest->qualified
               : longest->shown;
}

static RunSummaries renamed(Arena *arena, const BenchmarkNames *names, RunSummaries runs) {
    RunSummaries copies = {0};
    bool is_renamed = false;
    PUSH_ALL(arena, &copies, runs);
    for (size_t i = 0; i < runs.len; i++) {
        const RunSummary *run = runs.items[i];
        Str name = common_name(names, run->harness.naming, run->key.scenario);
        if (str_equal(name, run->key.scenario))
            continue;
        RunSummary *copy = arena_copy(arena, run, 1, sizeof *run);
        copy->key.scenario = name;
        copies.items[i] = copy;
        is_renamed = true;
    }
    if (is_renamed)
        SORT(copies, compare_summaries);
    return copies;
}

void join_benchmarks(Arena *arena, RunSummaries *runs, RunSummaries *saved) {
    SCRATCH(scratch);
    BenchmarkNames names = {0};
    RunSummaries *lists[] = {runs, saved};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->len; i++)
            benchmark_names_add(&scratch, &names, lists[list]->items[i]->harness.naming);
    benchmark_names_settle(&scratch, &names);
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        *lists[list] = renamed(arena, &names, *lists[list]);
}
