#include "summarize/record/code_times.h"

#include "base/file.h"
#include "summarize/symbols/machine_code.h"

#include <math.h>

// The standard errors of counting that a bound allows for.
#define MARGIN 2.0

static bool is_in_kernel(const Profile *profile, uint32_t row) {
    uint32_t frame = profile->nodes.items[profile->rows.items[row].node].frame;
    return profile->frames.items[frame].kind == FRAME_KERNEL;
}

void code_times_add(CodeTimes *times, Moments moments, const Profile *profile, double period_ns) {
    SCRATCH(scratch);
    Text key = {.arena = &scratch};
    EACH (const Moment, moment, moments) {
        if (moment->kind != MOMENT_SAMPLE)
            continue;
        times->samples++;
        if (is_in_kernel(profile, moment->row) || str_first(moment->module) != '/') {
            times->other_ns += period_ns;
            continue;
        }
        key.len = 0;
        text_printf(&key, "%.*s\n%.*s", ARG(moment->module), ARG(moment->symbol));
        uint32_t id = intern(&times->arena, &times->keys, text_str(&key));
        EXTEND(&times->arena, &times->functions, (size_t)id + 1,
               (CodeTime){str_copy(&times->arena, moment->module),
                          str_copy(&times->arena, moment->symbol)});
        times->functions.items[id].time_ns += period_ns;
    }
}

typedef struct {
    Arena arena;
    Interner paths;
    VEC(MachineCode *) programs; // by path
    bool has_moved_code;
} Comparer;

static const MachineCode *program_at(Comparer *comparer, Str top, Str path) {
    Str whole = path_join(&comparer->arena, top, path);
    uint32_t id = intern(&comparer->arena, &comparer->paths, whole);
    EXTEND(&comparer->arena, &comparer->programs, (size_t)id + 1,
           machine_code_open(&comparer->arena, whole));
    return comparer->programs.items[id];
}

static bool ran_in_module(const CodeTimes *times, Str module) {
    EACH (const CodeTime, function, times->functions)
        if (str_equal(function->module, module))
            return true;
    return false;
}

// A file outside the trees is unchanged if both arms use it, which they never do of a JIT's code.
static bool is_changed(Comparer *comparer, const CodeTime *function, BuiltArm own, BuiltArm other) {
    Str path;
    if (!path_within(function->module, own.top, &path))
        return !ran_in_module(other.times, function->module);
    CodeLikeness likeness =
        compare_machine_code(program_at(comparer, own.top, path),
                             program_at(comparer, other.top, path), function->symbol);
    comparer->has_moved_code |= likeness == CODE_MOVED;
    return likeness == CODE_DIFFERS;
}

typedef struct {
    double changed_ns, whole_ns, variance;
} ChangedTime;

static ChangedTime changed_time(Comparer *comparer, BuiltArm own, BuiltArm other) {
    ChangedTime time = {own.times->other_ns, own.times->other_ns};
    EACH (const CodeTime, function, own.times->functions) {
        time.whole_ns += function->time_ns;
        time.changed_ns += is_changed(comparer, function, own, other) ? function->time_ns : 0;
    }
    time.variance = time.changed_ns * (time.whole_ns - time.changed_ns) / own.times->samples;
    return time;
}

// The arms ran together, and so their times compare.
double rise_in_changed_code_pct(BuiltArm baseline, BuiltArm candidate) {
    Comparer comparer = {0};
    ChangedTime before = changed_time(&comparer, baseline, candidate),
                after = changed_time(&comparer, candidate, baseline);
    arena_free(&comparer.arena);
    double most_ns =
        after.changed_ns - before.changed_ns + MARGIN * sqrt(before.variance + after.variance);
    return comparer.has_moved_code && isfinite(most_ns) ? 100 * fmax(most_ns, 0) / before.whole_ns
                                                        : NAN;
}
