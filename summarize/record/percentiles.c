#include "summarize/record/percentiles.h"

#include "base/file.h"
#include "summarize/capture/load.h"
#include "summarize/measure/run_summary.h"

#define K6_STATISTICS "avg,min,med,max,p(90),p(95),p(99)"

static const struct {
    const char *kind, *advice;
} TOOLS[] = {
    {"wrk", "give it " CODE("--latency")},
    {"k6", "give it " CODE("--summary-trend-stats '" K6_STATISTICS "'")},
    {"ab", "run it without " CODE("-d")},
};

const char *ask_for_percentiles(Arena *arena, const char *command, Strs *environment) {
    if (!getenv("K6_SUMMARY_TREND_STATS"))
        PUSH(arena, environment, S("K6_SUMMARY_TREND_STATS=" K6_STATISTICS));
    Str rest = str(command), program = take_word(&rest);
    if (!str_is(path_base(program), "wrk") || str_has(rest, "--latency"))
        return command;
    return format(arena, "%.*s --latency %.*s", ARG(program), ARG(trim_start(rest))).data;
}

static bool needs_percentile(const Gate *gate, const Input *load) {
    static const ValueId percentiles[] = {VALUE_P50_MS, VALUE_P90_MS, VALUE_P99_MS};
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        if (gate_quantity(gate) == &VALUES[percentiles[i]] && !gate->only_warns &&
            !gate->scenarios && isnan(load->values.of[percentiles[i]]))
            return load->values.of[VALUE_REQUESTS] > 1;
    return false;
}

bool check_percentiles(const Session *session, Arena *arena, Str folder) {
    Loaded loaded;
    if (plan_schedule(session->plan) == SCHEDULE_TOGETHER ||
        !load_file(arena, path_join(arena, folder, S("load.txt")).data, &(LoadOptions){0}, &loaded,
                   NULL))
        return true;
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++)
        EACH (const Gate, gate, session->rules->gates)
            if (strcmp(loaded.input.kind->name, TOOLS[i].kind) == 0 &&
                needs_percentile(gate, &loaded.input))
                return FAIL(session->error, "the gate " NAME " needs a figure that %s left out; %s",
                            ARG(gate->text), TOOLS[i].kind, TOOLS[i].advice);
    return true;
}
