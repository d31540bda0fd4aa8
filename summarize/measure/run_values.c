#include "summarize/measure/run_values.h"

#include "summarize/measure/benchmark.h"
#include "summarize/measure/gather.h"
#include "summarize/measure/measures.h"

// Tools start and stop a moment apart, so windows this close are the same one.
#define WINDOW_TOLERANCE 0.05
#define WINDOW_SLACK_S 0.15

// Two tools that count one event over one load, in windows of their own, come this close.
#define MOST_COUNTER_GAP 0.05

// Below, `values` is by ValueId.

typedef enum { WINDOW_OF_LOAD, WINDOW_SHORTER, WINDOW_LONGER } WindowFit;

// A window that is not known counts as the load's.
static WindowFit fit_window(const Measurement *values, double window_s) {
    double load_s = values[VALUE_DURATION_S].value;
    if (window_s > 0 && fabs(window_s - load_s) > load_s * WINDOW_TOLERANCE + WINDOW_SLACK_S)
        return window_s < load_s ? WINDOW_SHORTER : WINDOW_LONGER;
    return WINDOW_OF_LOAD;
}

// A shorter window is a part of the load, and so gives a rate. A longer one holds all of it.
static double per_request(const Measurement *values, double amount, double window_s) {
    if (fit_window(values, window_s) == WINDOW_SHORTER || isnan(values[VALUE_REQUESTS].value))
        return amount / window_s / values[VALUE_RPS].value;
    return amount / values[VALUE_REQUESTS].value;
}

static double cost_from_time(RunSummary *summary, Measurement *values) {
    Measurement time = values[VALUE_CPU_S];
    double load_s = values[VALUE_DURATION_S].value;
    WindowFit fit = fit_window(values, time.window_s);
    if (fit != WINDOW_OF_LOAD)
        RUN_DOUBT(summary, DOUBT_WINDOW, time.file,
                  "the CPU window is %s than the load (%.1f s against %.1f s), so %s",
                  fit == WINDOW_SHORTER ? "shorter" : "longer", time.window_s, load_s,
                  fit == WINDOW_SHORTER ? "the cost comes from their rates"
                                        : "CPU time outside the load counts as cost");
    values[VALUE_CPU_CORES].value = time.value / (isnan(time.window_s) ? load_s : time.window_s);
    return per_request(values, time.value, time.window_s);
}

// Turns any form of utilisation into cores, and says in words where it is from; "" if there is
// none.
static Str settle_utilisation(RunStudy *study, Measurement *values) {
    RunSummary *summary = study->summary;
    Measurement *cores = &values[VALUE_CPU_CORES], *cpus = &values[VALUE_CPUS];
    if (isnan(cores->value)) {
        cores->value = values[VALUE_CPU_PCT_OF_CORE].value / 100;
        cores->file = values[VALUE_CPU_PCT_OF_CORE].file;
    }
    if (!isnan(cores->value))
        return format(&summary->arena, "utilisation in " NAME, ARG(path_base(cores->file)));
    if (isnan(values[VALUE_CPU_PCT_OF_MACHINE].value))
        return S("");
    if (isnan(cpus->value)) {
        cpus->value = study->settings->host_cpus;
        RUN_DOUBT(summary, DOUBT_ASSUMPTION, S(""),
                  "CPU use is a share of the machine, and the capture does not say of how many "
                  "CPUs, so this host's %.0f are assumed",
                  cpus->value)
            ->advice = S("pass --cpus, or put cpus=N in capture.txt");
    }
    cores->value = values[VALUE_CPU_PCT_OF_MACHINE].value / 100 * cpus->value;
    return format(&summary->arena, "utilisation of %g CPUs in the run's CSV or capture.txt",
                  cpus->value);
}

// CPU seconds per request: from accounting, else utilisation, else a profile's clock.
static double settle_cost(RunStudy *study, Measurement *values) {
    RunSummary *summary = study->summary;
    Measurement *time = &values[VALUE_CPU_S];
    if (!isnan(time->value)) {
        summary->cpu_source = format(&summary->arena, "CPU time in " NAME, ARG(time->file));
        return cost_from_time(summary, values);
    }
    summary->cpu_source = settle_utilisation(study, values);
    if (summary->cpu_source.len) {
        Measurement cores = values[VALUE_CPU_CORES];
        // Idle readings around the load lower the mean, so a longer window counts whole.
        if (fit_window(values, cores.window_s) == WINDOW_LONGER) {
            *time = (Measurement){time->quantity, cores.value * cores.window_s, cores.file,
                                  cores.window_s};
            return cost_from_time(summary, values);
        }
        *time = (Measurement){time->quantity, cores.value * values[VALUE_DURATION_S].value,
                              cores.file, NAN};
        return cores.value / values[VALUE_RPS].value;
    }
    const Candidate *best = candidate_with(study->candidates, S(""));
    if (!best || !(best->metric->traits & METRIC_CPU_CLOCK))
        return NAN;
    *time = (Measurement){time->quantity, metric_total(best->metric) / 1e9, best->input->path,
                          best->profile->window_s};
    summary->cpu_source =
        format(&summary->arena, "the CPU clock of the profile " NAME, ARG(time->file));
    study->cpu_is_sampled = true;
    summary->facts[FACT_CPU_SOURCE] = str(best->input->kind->name);
    if (isnan(time->window_s) && values[VALUE_REQUESTS].value > 0)
        RUN_DOUBT(summary, DOUBT_ASSUMPTION, time->file,
                  "this profile is the only source of CPU time and does not say how long it ran")
            ->advice = S("the cost is right only if it covers the whole load");
    return cost_from_time(summary, values);
}

static Str cost_problem(const RunSummary *summary, const Measurement *values) {
    double requests = values[VALUE_REQUESTS].value, rps = values[VALUE_RPS].value;
    if (requests == 0 || (isnan(requests) && rps == 0))
        return S("no request was completed");
    if (isnan(requests) && isnan(rps))
        return S("no file gives the number of requests");
    if (values[VALUE_CPU_S].value == 0 || values[VALUE_CPU_CORES].value == 0)
        return S("no CPU time was measured; was the right process watched?");
    return summary->cpu_source.len ? S("no file gives the duration of the load")
                                   : S("no file gives the CPU time");
}

static void add_counters(RunStudy *study, const Measurement *values) {
    EACH (const Input, input, study->run->inputs) {
        EACH (const Counter, counter, input->counters) {
            Str name = format(study->scratch, "%.*s_per_req", ARG(counter->name));
            Quantity quantity = {.name = name,
                                 .title = name,
                                 .per = PER_REQUEST,
                                 .topic = TOPIC_COUNTERS,
                                 .shown = SHOWN_WITH_COUNTERS,
                                 .decimals = DECIMALS_TO_SUIT};
            double value = per_request(values, counter->count, counter->window_s);
            // Allocation ticks are traced in a window of their own, under the same load.
            if (input->kind->role == ROLE_ALLOCATIONS) {
                quantity.title = S("Allocated per request (ticks)");
                quantity.unit = UNIT_BYTES;
                value = counter->count / counter->window_s / values[VALUE_RPS].value;
            }
            const Measurement *known = find_measurement(study->summary->measurements, name);
            if (known && known->file.len && !str_equal(known->file, input->path) &&
                known->quantity->topic == TOPIC_COUNTERS &&
                fabs(value - known->value) > MOST_COUNTER_GAP * known->value)
                RUN_DOUBT(study->summary, DOUBT_CONFLICT, known->file,
                          "%.*s and %.*s disagree on " NAME, ARG(known->file), ARG(input->path),
                          ARG(counter->name))
                    ->advice = S("keep one");
            summary_add_new(study->summary, quantity, value, input->path);
        }
    }
}

bool measure_values(RunStudy *study) {
    // The order of a report's columns.
    static const ValueId first[] = {VALUE_WALL_US_PER_REQ, VALUE_WAIT_US_PER_REQ, VALUE_RPS,
                                    VALUE_P50_MS,          VALUE_P90_MS,          VALUE_P99_MS};
    RunSummary *summary = study->summary;
    Measurement values[VALUE_COUNT];
    if (!gather_values(study, values))
        return false;
    const Input *report = harness_report(study->run);
    if (report) {
        measure_benchmark(summary, report);
        summary->harness.process_cpu_s = (float)stated_number(study->run, FACT_OF_PROCESS_CPU);
        summary->harness.timed_cpu_s = (float)stated_number(study->run, FACT_OF_TIMED_CPU);
        summary_add(summary, values[VALUE_ERRORS]);
        summary_add(summary, (Measurement){&VALUES[VALUE_ERRORS], report->values.of[VALUE_ERRORS],
                                           report->path, NAN});
        summary_add(summary, values[VALUE_CPUS]);
        return true;
    }
    double cost_us = settle_cost(study, values) * 1e6;
    if (cost_us > 0 && isfinite(cost_us))
        summary_add(summary, (Measurement){&CPU_COST, cost_us, S(""), NAN});
    else
        summary->cost_problem = cost_problem(summary, values);
    for (size_t i = 0; i < COUNT_OF(first); i++)
        summary_add(summary, values[first[i]]);
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        summary_add(summary, values[id]);
    if (!take_measures(study))
        return false;
    add_counters(study, values);
    return true;
}
