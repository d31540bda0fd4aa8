#include "summarize/formats/perf_tally.h"

#include "base/input_limits.h"

// The metric that holds only other parts of this event; NULL if there is none.
static Metric *find_other_parts(PerfTally tally, PerfEvent event) {
    EACH (const TalliedEvent, first, tally) {
        bool is_apart = true;
        EACH (const TalliedEvent, part, tally)
            if (part->metric == first->metric)
                is_apart &= perf_events_split_by_core(part->parsed, event) ||
                            perf_events_split_by_mode(part->parsed, event);
        if (is_apart)
            return first->metric;
    }
    return NULL;
}

bool perf_tally_event(Reader *reader, PerfTally *tally, Str spelled, bool has_periods) {
    if (tally->len == LIMIT_METRICS)
        return LINE_FAIL(reader, "more events than the limit of %d", LIMIT_METRICS);
    TalliedEvent event = {.spelled = str_copy(&reader->scratch, spelled)};
    event.parsed = perf_event(event.spelled);
    Metric kind = perf_event_metric(event.parsed, has_periods);
    if (!spelled.len) {
        kind.name = has_periods ? S("period") : S("samples");
        kind.traits = METRIC_ON_CPU;
    }
    event.metric = find_other_parts(*tally, event.parsed);
    if (!event.metric)
        event.metric = perf_add_metric(reader, &kind);
    PUSH(&reader->scratch, tally, event);
    return true;
}

void perf_tally_sample(Profile *profile, TalliedEvent *event, uint32_t row, double period) {
    profile_add(profile, event->metric, row, period);
    column_add(profile, &event->samples, row, 1);
}

// Events are never added together, so `samples` counts one: that of CPU time, else the first.
void perf_tally_finish(Reader *reader, PerfTally tally) {
    if (!tally.len)
        return;
    perf_note_events(reader);
    const Metric *counted = tally.items[0].metric;
    EACH (const TalliedEvent, event, tally)
        if (event->metric->traits > counted->traits)
            counted = event->metric;
    bool is_user_only = true;
    EACH (const TalliedEvent, event, tally)
        is_user_only &= event->metric != counted || perf_event_is_user_only(event->parsed);
    if (is_user_only && counted->traits & METRIC_ON_CPU)
        reader_fact(reader, USER_ONLY_FACT, counted->name);
    Profile *profile = reader->input->profile;
    Metric *samples =
        profile_metric(profile, S("samples"), UNIT_COUNT, counted->traits & METRIC_ON_CPU);
    EACH (const TalliedEvent, event, tally)
        for (uint32_t row = 0;
             samples != counted && event->metric == counted && row < event->samples.len; row++)
            profile_add(profile, samples, row, event->samples.items[row]);
    samples->meaning = format(profile->arena, "samples of %.*s", ARG(counted->name));
    profile->sample_count = metric_total(samples);
}
