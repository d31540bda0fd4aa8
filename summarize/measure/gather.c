#include "summarize/measure/gather.h"

#include "summarize/measure/sources.h"

// Two reports of one load round their figures differently.
#define ROUNDING 0.005

typedef struct {
    RunStudy *study;
    Measurement *values;
    Values overrides;
} Gatherer;

static void set_value(Measurement *measurement, double value, Str file) {
    if (!isnan(value))
        *measurement = (Measurement){measurement->quantity, value, file, NAN};
}

static void fill_value(Measurement *measurement, double value, Str file) {
    if (isnan(measurement->value))
        set_value(measurement, value, file);
}

static size_t count_of_kind(const Run *run, const InputKind *kind) {
    size_t count = 0;
    EACH (const Input, input, run->inputs)
        count += input->kind == kind;
    return count;
}

static bool inputs_agree(const Input *a, const Input *b, ValueId id) {
    double x = a->values.of[id], y = b->values.of[id];
    bool is_count = id == VALUE_REQUESTS || id == VALUE_ERRORS;
    return fabs(x - y) <= (a->kind->role == ROLE_LOAD && !is_count ? ROUNDING * fmax(x, y) : 0);
}

// The preferred input of a role that gives this value. NULL if there is none, or if two of equal
// standing disagree. That is a conflict, unless capture.txt sets the value or the role's main one.
static const Input *choose_input(Gatherer *gatherer, Role role, ValueId id) {
    RunSummary *summary = gatherer->study->summary;
    const Run *run = gatherer->study->run;
    const Input *best = NULL, *rival = NULL;
    EACH (const Input, input, run->inputs) {
        if (input->kind->role != role || isnan(input->values.of[id]))
            continue;
        if (input->kind->several == SEVERAL_FOLLOW && count_of_kind(run, input->kind) == 1) {
            RUN_DOUBT(summary, DOUBT_READING, input->path,
                      "a running total needs a reading before and one after the load");
        } else if (!best || input_standing(input) < input_standing(best)) {
            best = input;
            rival = NULL;
        } else if (input_standing(input) == input_standing(best) &&
                   input->kind->several == SEVERAL_COMPETE && !inputs_agree(best, input, id)) {
            rival = input;
        }
    }
    if (!rival)
        return best;
    const double *set = gatherer->overrides.of;
    if (role == ROLE_OVERRIDES)
        RUN_DOUBT(summary, DOUBT_CONFLICT, best->path, "%.*s and %.*s disagree on %s",
                  ARG(best->path), ARG(rival->path), value_name(id))
            ->advice = S("keep one");
    else if (isnan(set[id]) && isnan(set[role == ROLE_LOAD ? VALUE_REQUESTS : VALUE_CPU_S]))
        RUN_DOUBT(summary, DOUBT_CONFLICT, best->path, "%.*s and %.*s disagree on %s",
                  ARG(best->path), ARG(rival->path), value_name(id))
            ->advice =
            format(&summary->arena, "keep one, or set %s in capture.txt", value_name(id));
    return NULL;
}

// Some reports state only a rate.
static ValueId main_value_of_loads(const Run *run) {
    EACH (const Input, input, run->inputs)
        if (input->kind->role == ROLE_LOAD && !isnan(input->values.of[VALUE_REQUESTS]))
            return VALUE_REQUESTS;
    return VALUE_RPS;
}

// A load's figures belong together, so a lesser report fills no gap in a better one.
static void detect_load(Gatherer *gatherer) {
    RunSummary *summary = gatherer->study->summary;
    const Input *load =
        choose_input(gatherer, ROLE_LOAD, main_value_of_loads(gatherer->study->run));
    if (!load)
        return;
    for (ValueId id = 0; id < VALUE_COUNT; id++) {
        if (id == VALUE_ERROR_PCT)
            continue; // it is worked out once the counts are settled
        const Input *source = choose_input(gatherer, ROLE_LOAD, id);
        if (source && input_standing(source) == input_standing(load))
            set_value(&gatherer->values[id], source->values.of[id], source->path);
    }
    summary->facts[FACT_LOAD] =
        trim(format(&summary->arena, "%s %.*s", load->kind->name, ARG(input_fact(load, "load"))));
}

// CPU time from a running total, of which `any` is one reading.
static bool take_difference(Gatherer *gatherer, const Input *any) {
    RunStudy *study = gatherer->study;
    const Input *least = any, *most = any;
    EACH (const Input, input, study->run->inputs) {
        if (input->kind != any->kind)
            continue;
        if (input->values.of[VALUE_CPU_S] < least->values.of[VALUE_CPU_S])
            least = input;
        if (input->values.of[VALUE_CPU_S] > most->values.of[VALUE_CPU_S])
            most = input;
    }
    if (least == most || str_has(least->path, "after") || str_has(most->path, "before"))
        return FAIL_AT(study->error, study->run->origin, 0,
                       "the %s readings do not grow from before to after; are they of one group?",
                       any->kind->name);
    set_value(&gatherer->values[VALUE_CPU_S],
              most->values.of[VALUE_CPU_S] - least->values.of[VALUE_CPU_S],
              format(study->scratch, "%.*s less %.*s", ARG(most->path), ARG(least->path)));
    return true;
}

static const Input *detect_value(Gatherer *gatherer, ValueId id) {
    const Input *source = choose_input(gatherer, ROLE_CPU, id);
    if (source) {
        set_value(&gatherer->values[id], source->values.of[id], source->path);
        gatherer->values[id].window_s = source->values.of[VALUE_DURATION_S];
    }
    return source;
}

static bool detect_cpu(Gatherer *gatherer) {
    const Input *source = detect_value(gatherer, VALUE_CPU_S);
    if (!source)
        source = detect_value(gatherer, VALUE_CPU_CORES);
    detect_value(gatherer, VALUE_RSS_PEAK_BYTES);
    EACH (const Input, input, gatherer->study->run->inputs)
        fill_value(&gatherer->values[VALUE_CPUS], input->values.of[VALUE_CPUS], input->path);
    if (!source)
        return true;
    gatherer->study->cpu_is_accounted = true;
    gatherer->study->summary->facts[FACT_CPU_SOURCE] = str(source->kind->name);
    return source->kind->several != SEVERAL_FOLLOW || take_difference(gatherer, source);
}

static bool has_utilisation(const Values *values) {
    return !isnan(values->of[VALUE_CPU_CORES]) || !isnan(values->of[VALUE_CPU_PCT_OF_CORE]) ||
           !isnan(values->of[VALUE_CPU_PCT_OF_MACHINE]);
}

// What was derived from a value that is now replaced is dropped, to be derived again.
static void overlay(RunStudy *study, Measurement *values, const Values *layer, const Str *files,
                    bool is_override) {
    const double *of = layer->of;
    bool has_count = !isnan(of[VALUE_REQUESTS]), has_duration = !isnan(of[VALUE_DURATION_S]);
    bool knows_duration = has_duration || !isnan(values[VALUE_DURATION_S].value);
    if ((has_count && knows_duration) || (has_duration && !isnan(values[VALUE_REQUESTS].value)))
        values[VALUE_RPS].value = NAN;
    if (!has_count && !isnan(of[VALUE_RPS]) && knows_duration)
        values[VALUE_REQUESTS].value = NAN;
    if (has_utilisation(layer)) {
        values[VALUE_CPU_CORES].value = NAN;
        values[VALUE_CPU_PCT_OF_CORE].value = values[VALUE_CPU_PCT_OF_MACHINE].value = NAN;
        if (is_override)
            values[VALUE_CPU_S].value = NAN;
    }
    if (!isnan(of[VALUE_CPU_S]) || (has_utilisation(layer) && isnan(values[VALUE_CPU_S].value))) {
        study->cpu_is_accounted = false;
        study->summary->facts[FACT_CPU_SOURCE] = is_override ? S("capture.txt") : S("csv");
    }
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        set_value(&values[id], of[id], files[id]);
}

// A recording that followed the program's threads gives its time without what neighbours took.
static void add_elapsed(const Run *run, Measurement *values) {
    double wait_s = stated_number(run, "wait_s"), elapsed_s = stated_number(run, "busy_s") + wait_s;
    double to_us_per_request = 1e6 / values[VALUE_REQUESTS].value;
    if (isnan(elapsed_s))
        elapsed_s = stated_number(run, "wall_s");
    fill_value(&values[VALUE_WALL_US_PER_REQ], elapsed_s * to_us_per_request, S(""));
    fill_value(&values[VALUE_WAIT_US_PER_REQ], wait_s * to_us_per_request, S(""));
}

bool gather_values(RunStudy *study, Measurement *values) {
    Gatherer gatherer = {study, values, values_missing()};
    Values taken = values_missing();
    Str taken_files[VALUE_COUNT] = {0}, override_files[VALUE_COUNT] = {0};
    for (ValueId id = 0; id < VALUE_COUNT; id++) {
        values[id] = (Measurement){&VALUES[id], NAN, S(""), NAN};
        const Input *source = choose_input(&gatherer, ROLE_OVERRIDES, id);
        if (source) {
            gatherer.overrides.of[id] = source->values.of[id];
            override_files[id] = source->path;
        }
    }
    detect_load(&gatherer);
    if (!detect_cpu(&gatherer) || !take_values(study->settings->rules, study->run, study->summary,
                                               &taken, taken_files, study->error))
        return false;
    overlay(study, values, &taken, taken_files, false);
    overlay(study, values, &gatherer.overrides, override_files, true);
    if (study->summary->recording->id.len && !isnan(gatherer.overrides.of[VALUE_CPU_S]))
        study->summary->facts[FACT_CPU_SOURCE] = S(RECORDED_CPU_SOURCE);
    set_value(&values[VALUE_CPUS], study->settings->cpus, S("--cpus"));
    if (!isnan(values[VALUE_CPUS].value))
        study->summary->facts[FACT_CPUS] =
            format(&study->summary->arena, "%g", values[VALUE_CPUS].value);
    double duration_s = values[VALUE_DURATION_S].value;
    if (duration_s > 0)
        fill_value(&values[VALUE_RPS], values[VALUE_REQUESTS].value / duration_s, S(""));
    fill_value(&values[VALUE_REQUESTS], values[VALUE_RPS].value * duration_s, S(""));
    if (values[VALUE_ERRORS].value == 0 && values[VALUE_RPS].value > 0) // it needs no count
        fill_value(&values[VALUE_ERROR_PCT], 0, S(""));
    fill_value(&values[VALUE_ERROR_PCT],
               failed_pct(values[VALUE_ERRORS].value, values[VALUE_REQUESTS].value), S(""));
    add_elapsed(study->run, values);
    return true;
}
