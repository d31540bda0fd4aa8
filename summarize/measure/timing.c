#include "summarize/measure/timing.h"

// Use comes in bursts, so a program meets its quota before its mean use does.
#define NEAR_QUOTA 0.8

static bool gates_timing(const Rules *rules) {
    EACH (const Gate, gate, rules->gates)
        if (gate_quantity(gate) && needs_own_cpu(gate_quantity(gate)))
            return true;
    return false;
}

// The load's size and length stay, since they say what the cost is an average of.
static void drop_timing(RunSummary *summary) {
    size_t kept = 0;
    EACH (const Measurement, measurement, summary->measurements) {
        const Quantity *quantity = measurement->quantity;
        if (!needs_own_cpu(quantity) || quantity->better == BETTER_NEITHER)
            summary->measurements.items[kept++] = *measurement;
    }
    summary->measurements.len = kept;
}

// These are warnings only where a verdict rests on the figures that they spoil.
static void doubt_turns(const Rules *rules, RunSummary *summary, bool has_load, double cpus) {
    DoubtKind kind = gates_timing(rules) ? DOUBT_SETUP : DOUBT_ROUGH;
    if (has_load && cpus == 1)
        RUN_DOUBT(summary, kind, S(""),
                  "the load generator had no CPU of its own, so latency and throughput include "
                  "its work");
    if (summary->recording->is_untouched && !summary->harness.exists &&
        !isnan(measured(summary->measurements, &VALUES[VALUE_WALL_US_PER_REQ])) &&
        isnan(measured(summary->measurements, &VALUES[VALUE_WAIT_US_PER_REQ])))
        RUN_DOUBT(summary, kind, S(""),
                  "its threads could not be followed, so its elapsed time includes what other "
                  "programs took")
            ->advice = S("are perf events allowed?");
    double quota = summary->recording->cpu_quota;
    if (isnan(quota) || quota >= cpus)
        return;
    double cores = measured(summary->measurements, &CPU_COST) /
                   measured(summary->measurements, &VALUES[VALUE_WALL_US_PER_REQ]);
    // A load generator draws on the same quota, by an amount that is not known.
    if (!has_load && cores < NEAR_QUOTA * quota)
        kind = DOUBT_ROUGH;
    RUN_DOUBT(summary, kind, S(""), "a quota of %g CPU%s may have throttled %s", quota,
              quota == 1 ? "" : "s", has_load ? "latency and throughput" : "elapsed time");
}

void heed_schedule(const Rules *rules, RunSummary *summary) {
    const Recording *recording = summary->recording;
    bool has_load = summary->facts[FACT_LOAD].len > 0;
    double cpus = measured(summary->measurements, &VALUES[VALUE_CPUS]);
    if (recording->schedule == SCHEDULE_TURNS)
        doubt_turns(rules, summary, has_load, cpus);
    if (shares_cpu(recording->schedule) && has_load && (cpus == 1 || cpus <= recording->cpus_each))
        RUN_DOUBT(summary, DOUBT_ROUGH, S(""), "the load generator had no CPU of its own")->advice =
            S("its time is not counted, but it disturbs the servers' caches");
    if (recording->schedule != SCHEDULE_TOGETHER)
        return;
    drop_timing(summary);
    if (summary->harness.exists && isnan(measured(summary->measurements, &CPU_COST)) &&
        measured(summary->measurements, &VALUES[VALUE_ERRORS]) == 0)
        RUN_DOUBT(
            summary, DOUBT_NOT_COMPARED, S(""),
            "the harness reports no CPU time, and its other times mean nothing on a shared CPU")
            ->advice = S("record without " CODE("--schedule together"));
}
