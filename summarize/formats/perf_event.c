#include "summarize/formats/perf_event.h"

static bool is_modifiers(Str text) {
    for (size_t i = 0; i < text.len; i++)
        if (!strchr("ukhIGHpPSDWebRX", text.data[i]))
            return false;
    return true;
}

// A tracepoint keeps its colon.
static Str take_modifiers(Str *name) {
    Str whole = *name, before, after;
    while (cut_last(*name, ":", &before, &after) && is_modifiers(after))
        *name = before;
    return str_from(whole, name->len + 1);
}

static bool is_clock(Str name) {
    return str_is(name, "cpu-clock") || str_is(name, "task-clock");
}

static bool is_cycles(Str name) {
    static const char *const names[] = {"cycles", "cpu-cycles", "cpu_cycles", "ref-cycles", NULL};
    return str_among(name, names);
}

// Any other PMU may have `cycles` too, which are not the program's.
static bool is_core_pmu(Str pmu) {
    return str_starts(pmu, "cpu") || str_starts(pmu, "armv") || str_starts(pmu, "apple_") ||
           str_is(pmu, "software");
}

// The first term that says what to count, and not how to sample it.
static Str first_selector(Str terms) {
    static const char *const settings[] = {
        "period",       "freq",    "time",       "call-graph",      "stack-size",  "max-stack",
        "inherit",      "nr",      "no-inherit", "overwrite",       "branch_type", "metric-id",
        "no-overwrite", "percore", "aux-output", "aux-sample-size", NULL};
    while (terms.len) {
        Str term = take_until(&terms, ','), value = term;
        if (!str_among(take_until(&value, '='), settings))
            return term;
    }
    return S("");
}

PerfEvent perf_event(Str spelled) {
    spelled = trim(spelled);
    PerfEvent event = {.name = spelled};
    Str rest = S(""), terms = S(""), modifiers = S("");
    if (cut(spelled, "/", &event.name, &rest))
        cut_last(rest, "/", &terms, &modifiers);
    Str selector = first_selector(terms);
    event.modifiers = take_modifiers(&event.name);
    if (selector.len && !is_clock(event.name) && !is_cycles(event.name)) {
        event.pmu = event.name;
        event.terms = terms;
        event.name = str_head(spelled, spelled.len - modifiers.len);
        event.is_named_core_event = is_core_pmu(event.pmu) && !str_has(selector, "=");
    }
    if (event.is_named_core_event) {
        event.name = selector;
        event.modifiers = take_modifiers(&event.name); // of "cpu_core/cycles:u/"
        take_modifiers(&event.terms);
    }
    take_prefix(&modifiers, ":");
    if (modifiers.len)
        event.modifiers = modifiers;
    return event;
}

bool perf_event_is_clock(PerfEvent event) {
    return is_clock(event.name);
}

bool perf_events_split_by_core(PerfEvent a, PerfEvent b) {
    return a.is_named_core_event && b.is_named_core_event && str_equal(a.name, b.name) &&
           !str_equal(a.pmu, b.pmu);
}

static bool counts_only(PerfEvent event, const char *mode, const char *other_mode) {
    return str_has(event.modifiers, mode) && !str_has(event.modifiers, other_mode);
}

bool perf_event_is_user_only(PerfEvent event) {
    return counts_only(event, "u", "k");
}

bool perf_events_split_by_mode(PerfEvent a, PerfEvent b) {
    return str_equal(a.name, b.name) && ((counts_only(a, "u", "k") && counts_only(b, "k", "u")) ||
                                         (counts_only(a, "k", "u") && counts_only(b, "u", "k")));
}

Metric perf_event_metric(PerfEvent event, bool has_periods) {
    Metric metric = {.name = event.name, .alias = event.pmu, .unit = UNIT_COUNT};
    if (is_clock(event.name) || is_cycles(event.name))
        metric.traits = METRIC_ON_CPU;
    if (is_clock(event.name) && has_periods) {
        metric.unit = UNIT_NANOSECONDS;
        metric.traits |= METRIC_CPU_CLOCK;
    }
    return metric;
}

static bool is_taken(const Profile *profile, Str name) {
    const Metric *found = profile_find_metric(profile, name);
    return found && str_equal(found->name, name);
}

Metric *perf_add_metric(Reader *reader, const Metric *kind) {
    Profile *profile = reader->input->profile;
    Str name = kind->name;
    for (size_t again = 2; is_taken(profile, name); again++)
        name = format(&reader->scratch, "%.*s#%zu", ARG(kind->name), again);
    if (name.len != kind->name.len)
        READER_DOUBT(reader, DOUBT_READING, "a repeated event is the separate metric " NAME,
                     ARG(name));
    Metric *metric = profile_metric(profile, name, kind->unit, kind->traits);
    metric->alias = str_copy(profile->arena, kind->alias);
    return metric;
}

void perf_note_events(Reader *reader) {
    const Profile *profile = reader->input->profile;
    if (profile->metrics.len < 2)
        return;
    Text names = {.arena = &reader->scratch};
    for (size_t i = 0; i < profile->metrics.len; i++)
        text_add_item(&names, ", ",
                      format(&reader->scratch, NAME, ARG(profile->metrics.items[i]->name)));
    READER_DOUBT(reader, DOUBT_READING, "has the events %.*s, of which --metric chooses one",
                 ARG(text_str(&names)));
}
