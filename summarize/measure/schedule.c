#include "summarize/measure/schedule.h"

#include "base/number.h"

#include <math.h>

const char *const SCHEDULE_NAMES[SCHEDULE_COUNT] = {[SCHEDULE_UNKNOWN] = "",
                                                    [SCHEDULE_TOGETHER] = "together",
                                                    [SCHEDULE_TURNS] = "turns",
                                                    [SCHEDULE_BOTH] = "both"};

double stated_number(const Run *run, const char *key) {
    double value;
    return parse_double(run_fact(run, key), &value) ? value : NAN;
}

const Recording *read_recording(Arena *arena, const Run *run) {
    static const Recording none = {.confidence_pct = NAN,
                                   .cpus_each = NAN,
                                   .cpu_quota = NAN,
                                   .most_rounds = NAN,
                                   .overlap = NAN,
                                   .changed_code_pct = NAN,
                                   .counted_work_pct = NAN};
    if (!run_fact(run, "recording").len)
        return &none;
    size_t schedule = str_index(run_fact(run, "schedule"), SCHEDULE_NAMES, SCHEDULE_COUNT);
    double confidence_pct = stated_number(run, "confidence");
    Recording recording = {
        .id = str_copy(arena, run_fact(run, "recording")),
        .schedule = schedule < SCHEDULE_COUNT ? (Schedule)schedule : SCHEDULE_UNKNOWN,
        .baseline = str_copy(arena, run_fact(run, "baseline")),
        .confidence_pct = confidence_pct >= 50 && confidence_pct < 100 ? confidence_pct : NAN,
        .cpus_each = stated_number(run, "cpus_each"),
        .cpu_quota = stated_number(run, "cpu_quota"),
        .most_rounds = stated_number(run, "most_rounds"),
        .output_hash = str_copy(arena, run_fact(run, "output_hash")),
        .edited_rules = str_copy(arena, run_fact(run, "edited_rules")),
        .overlap = stated_number(run, "overlap"),
        .changed_code_pct = stated_number(run, FACT_OF_CHANGED_CODE),
        .counted_work_pct = stated_number(run, FACT_OF_COUNTED_WORK),
        .is_untouched = run_fact(run, FACT_OF_RECORD_VERSION).len > 0,
    };
    return arena_copy(arena, &recording, 1, sizeof recording);
}

// Utilisation is CPU time over wall time, and the scheduler gives each busy arm an equal part.
bool needs_own_cpu(const Quantity *quantity) {
    static const ValueId others[] = {
        VALUE_REQUESTS,  VALUE_DURATION_S,      VALUE_RPS,
        VALUE_CPU_CORES, VALUE_CPU_PCT_OF_CORE, VALUE_CPU_PCT_OF_MACHINE};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (quantity == &VALUES[others[i]])
            return true;
    return quantity->topic == TOPIC_LATENCY;
}
