#include "summarize/model/run.h"

#include "base/file.h"
#include "summarize/model/cost.h"

#include <math.h>

bool input_is_data(const Input *input) {
    Role role = input->kind->role;
    return role != ROLE_STRANGER && role != ROLE_SHEET && role != ROLE_SNAPSHOT;
}

bool is_recorded_profile(Str path) {
    return take_suffix(&path, RECORDED_PROFILE_ENDING) &&
           (str_equal(path, recorded_metric(RESOURCE_CPU_TIME).name) || explaining_metric(path));
}

Str input_fact(const Input *input, const char *key) {
    EACH (const Fact, fact, input->facts)
        if (str_is(fact->key, key))
            return fact->value;
    return S("");
}

Str run_fact(const Run *run, const char *key) {
    Str fact = S("");
    int best = -1;
    EACH (const Input, input, run->inputs) {
        int standing = input->kind->role == ROLE_OVERRIDES ? 2 - input_is_inherited(input) : 0;
        if (standing > best && input_fact(input, key).len) {
            fact = input_fact(input, key);
            best = standing;
        }
    }
    return fact;
}

bool has_solo_runs(const Run *run) {
    EACH (const Input, input, run->inputs)
        if (str_is(input_fact(input, "schedule"), "both"))
            return true;
    return false;
}

void input_add_fact(Arena *arena, Input *input, const char *key, Str value) {
    if (trim(value).len && !input_fact(input, key).len)
        PUSH(arena, &input->facts, (Fact){str(key), str_copy(arena, trim(value))});
}

Benchmark *input_benchmark(const Input *input, Str name) {
    uint32_t id = interned_id(&input->benchmark_names, name);
    return id == NO_ID ? NULL : &input->benchmarks.items[id];
}

Repeat *input_add_repeat(Arena *arena, Input *input, Str benchmark) {
    enum { MOST_EXPECTED_REPEATS = 100 };
    uint32_t id = intern(arena, &input->benchmark_names, benchmark);
    EXTEND(arena, &input->benchmarks, (size_t)id + 1,
           (Benchmark){.name = interned(&input->benchmark_names, id)});
    Benchmark *owner = &input->benchmarks.items[id];
    // Benchmarks are mostly repeated alike, and a growing array would leave its old copies behind.
    if (id > 0 && !owner->repeats.cap) {
        owner->repeats.cap = min_size(owner[-1].repeats.len, MOST_EXPECTED_REPEATS);
        owner->repeats.items = NEW_ARRAY(arena, Repeat, owner->repeats.cap);
    }
    PUSH(arena, &owner->repeats, (Repeat){.values = values_missing()});
    return LAST(owner->repeats);
}

// Of a counter if one is named, else of the value. Errors add up.
static double mean_figure(const Benchmark *benchmark, ValueId id, const char *counter) {
    double sum = 0, count = 0;
    EACH (const Repeat, repeat, benchmark->repeats) {
        double figure = counter ? counter_count(repeat->counters, counter) : repeat->values.of[id];
        if (!isnan(figure)) {
            sum += figure;
            count++;
        }
    }
    if (count == 0)
        return NAN;
    return !counter && id == VALUE_ERRORS ? sum : sum / count;
}

Repeat benchmark_mean(Arena *arena, const Benchmark *benchmark) {
    Repeat mean = {0};
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        mean.values.of[id] = mean_figure(benchmark, id, NULL);
    EACH (const Repeat, repeat, benchmark->repeats) {
        doubts_adopt(arena, &mean.doubts, repeat->doubts, (RunKey){0}, S(""));
        EACH (const Counter, counter, repeat->counters)
            if (isnan(counter_count(mean.counters, counter->name.data)))
                PUSH(arena, &mean.counters,
                     (Counter){counter->name,
                               mean_figure(benchmark, VALUE_REQUESTS, counter->name.data),
                               counter->window_s});
    }
    return mean;
}

double counter_count(Counters counters, const char *name) {
    EACH (const Counter, counter, counters)
        if (str_is(counter->name, name))
            return counter->count;
    return NAN;
}

Str run_path_of(Arena *arena, const Run *run, const Input *input) {
    return path_join(arena, run->origin, input->path);
}
