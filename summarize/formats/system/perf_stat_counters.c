#include "summarize/formats/system/perf_stat_counters.h"

// One event on all the kinds of core that counted it.
typedef struct {
    double count;
    double running_pct;
    const EventTotal *first;
} Sum;

// "context-switches" becomes context_switches, and "cycles:u" cycles_u.
static Str counter_name(Arena *arena, Str event) {
    Text name = {.arena = arena};
    for (size_t i = 0; i < event.len; i++)
        if (is_word(event.data[i]))
            text_add_char(&name, event.data[i]);
        else if (i + 1 < event.len && is_word(event.data[i + 1]))
            text_add_char(&name, '_');
    return str_copy(arena, text_str(&name));
}

// The counter's name without the PMU: "cpu_core/cycles/u" gives cycles_u.
static Str common_name(Arena *arena, const EventTotal *event) {
    if (!event->parsed.is_named_core_event)
        return counter_name(arena, event->spelled);
    return counter_name(
        arena, format(arena, "%.*s:%.*s", ARG(event->parsed.terms), ARG(event->parsed.modifiers)));
}

static bool is_same_count(PerfEvent a, PerfEvent b) {
    return perf_events_split_by_core(a, b) && str_equal(a.terms, b.terms) &&
           str_equal(a.modifiers, b.modifiers);
}

static Sum sum_over_cores(EventTotals events, const EventTotal *event, bool is_system_wide) {
    const double whole_time_pct = 101; // with room for rounding
    Sum sum = {.running_pct = 100};
    double unscaled_count = 0, all_running_pct = 0;
    size_t parts = 0;
    EACH (const EventTotal, part, events) {
        if (part != event && !is_same_count(part->parsed, event->parsed))
            continue;
        double running_pct = part->running_pct_sum / (double)part->rows;
        if (parts++ == 0)
            sum.first = part;
        sum.count += part->count;
        sum.running_pct = fmin(sum.running_pct, running_pct);
        unscaled_count += part->unscaled_count;
        all_running_pct += running_pct;
    }
    // A process is on one kind of core at a time, yet perf scales each kind's count to all its
    // time.
    if (parts > 1 && !is_system_wide && all_running_pct > 0 && all_running_pct <= whole_time_pct) {
        sum.running_pct = fmin(all_running_pct, 100);
        sum.count = round(unscaled_count * 100 / sum.running_pct);
    }
    return sum;
}

static bool is_time(PerfEvent event) {
    return perf_event_is_clock(event) || str_ends(event.name, "_time");
}

void stat_add_counters(Reader *reader, EventTotals events, double window_s, bool is_system_wide) {
    const double least_whole_pct = 99;
    Arena *arena = reader->arena;
    Input *input = reader->input;
    EACH (const EventTotal, event, events)
        if (!is_time(event->parsed))
            PUSH(arena, &input->counters,
                 (Counter){counter_name(arena, event->spelled), event->count, window_s});

    Text scaled = {.arena = &reader->scratch};
    double least_pct = 100;
    EACH (const EventTotal, event, events) {
        Sum sum = sum_over_cores(events, event, is_system_wide);
        if (sum.first != event)
            continue;
        Str name = common_name(arena, event);
        if (!is_time(event->parsed) && isnan(counter_count(input->counters, name)))
            PUSH(arena, &input->counters, (Counter){name, sum.count, window_s});
        if (sum.running_pct < least_whole_pct) {
            text_add_item(&scaled, ", ", format(&reader->scratch, NAME, ARG(name)));
            least_pct = fmin(least_pct, sum.running_pct);
        }
    }
    if (scaled.len)
        READER_DOUBT(reader, DOUBT_MULTIPLEXED,
                     "perf multiplexed %.*s, and scaled up from as little as %.3g%% of the time",
                     ARG(text_str(&scaled)), least_pct)
            ->advice = S("count fewer events at once");
}
