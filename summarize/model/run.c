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

int input_standing(const Input *input) {
    enum { BELOW_EVERY_RANK = 10 };
    return input->kind->rank + input_is_inherited(input) +
           (input_fact(input, FACT_OF_LOG_LINES).len ? BELOW_EVERY_RANK : 0);
}

static Str find_fact(InputFacts facts, const char *key) {
    EACH (const Fact, fact, facts)
        if (str_is(fact->key, key))
            return fact->value;
    return S("");
}

Str input_fact(const Input *input, const char *key) {
    return find_fact(input->facts, key);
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

void facts_add(Arena *arena, InputFacts *facts, const char *key, Str value) {
    if (trim(value).len && !find_fact(*facts, key).len)
        PUSH(arena, facts, (Fact){str(key), str_copy(arena, trim(value))});
}

void input_add_fact(Arena *arena, Input *input, const char *key, Str value) {
    facts_add(arena, &input->facts, key, value);
}

Benchmark *input_benchmark(const Input *input, Str name) {
    uint32_t id = interned_id(&input->benchmark_names, name);
    return id == NO_ID ? NULL : &input->benchmarks.items[id];
}

Benchmark *input_add_benchmark(Arena *arena, Input *input, BenchmarkId id) {
    enum { MOST_EXPECTED_REPEATS = 100 };
    SCRATCH(scratch);
    uint32_t index =
        intern(arena, &input->benchmark_names,
               format(&scratch, "%.*s%.*s%.*s", ARG(id.package), ARG(id.name), ARG(id.variant)));
    if (index < input->benchmarks.len)
        return &input->benchmarks.items[index];
    Benchmark added = {
        .id = {str_copy(arena, id.package), str_copy(arena, id.name), str_copy(arena, id.variant)}};
    added.name = added.id.name;
    // Benchmarks are mostly repeated alike, and a growing array would leave its old copies behind.
    if (index > 0) {
        added.repeats.cap = min_size(LAST(input->benchmarks)->repeats.len, MOST_EXPECTED_REPEATS);
        added.repeats.items = NEW_ARRAY(arena, Repeat, added.repeats.cap);
    }
    PUSH(arena, &input->benchmarks, added);
    return LAST(input->benchmarks);
}

Repeat *benchmark_add_repeat(Arena *arena, Benchmark *benchmark) {
    Repeat added = {.values = values_missing()};
    if (benchmark->repeats.len) {
        added.counters.cap = LAST(benchmark->repeats)->counters.len;
        added.counters.items = NEW_ARRAY(arena, Counter, added.counters.cap);
    }
    PUSH(arena, &benchmark->repeats, added);
    return LAST(benchmark->repeats);
}

double counter_count(Counters counters, Str name) {
    EACH (const Counter, counter, counters)
        if (str_equal(counter->name, name))
            return counter->count;
    return NAN;
}

// Of a counter if one is named, else of the value. Errors add up.
static double mean_figure(const Benchmark *benchmark, ValueId id, Str counter) {
    double sum = 0, count = 0;
    EACH (const Repeat, repeat, benchmark->repeats) {
        double figure =
            counter.len ? counter_count(repeat->counters, counter) : repeat->values.of[id];
        if (!isnan(figure)) {
            sum += figure;
            count++;
        }
    }
    if (count == 0)
        return NAN;
    return !counter.len && id == VALUE_ERRORS ? sum : sum / count;
}

Repeat benchmark_mean(Arena *arena, const Benchmark *benchmark) {
    Repeat mean = {0};
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        mean.values.of[id] = mean_figure(benchmark, id, S(""));
    EACH (const Repeat, repeat, benchmark->repeats) {
        doubts_adopt(arena, &mean.doubts, repeat->doubts, (RunKey){0}, S(""));
        EACH (const Precision, own, repeat->precisions) {
            Precision *all = precision_of(arena, &mean.precisions, own->quantity);
            all->rounding.below = fmax(all->rounding.below, own->rounding.below);
            all->rounding.above = fmax(all->rounding.above, own->rounding.above);
            if (benchmark->repeats.len == 1)
                all->spread = own->spread;
        }
        EACH (const Counter, counter, repeat->counters)
            if (isnan(counter_count(mean.counters, counter->name)))
                PUSH(arena, &mean.counters,
                     (Counter){counter->name, mean_figure(benchmark, VALUE_REQUESTS, counter->name),
                               counter->window_s});
    }
    return mean;
}

Str harness_counter(const Quantity *quantity) {
    Str name = quantity->name;
    take_suffix(&name, "_per_req");
    return name;
}

double counted(Counters counters, const Quantity *quantity) {
    return counter_count(counters, harness_counter(quantity));
}

Str run_path_of(Arena *arena, const Run *run, const Input *input) {
    return path_join(arena, run->origin, input->path);
}
