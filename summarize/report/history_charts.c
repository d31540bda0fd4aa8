// The charts of a history's page.
#include "base/timestamp.h"
#include "summarize/render/chart.h"
#include "summarize/report/figures.h"
#include "summarize/report/history_parts.h"
#include "summarize/stats/change_point.h"

enum { MOST_SHARE_CHARTS = 3, MOST_POINTS_IN_CHARTS = 20000 };
// A point's notes take as much of the page as this many points.
enum { POINTS_PER_NOTES = 3 };
// The median of this many commits on each side of a point passes over a spike of as many.
enum { LONGEST_SPIKE = 2 };

// A spike is further from the usual values than they span, and than both of these.
#define SPIKE_DEVIATIONS 5.0
#define SPIKE_FRACTION 0.1

// The points have no values yet. With a function, only its changes are marked.
static Chart *add_chart(Document *document, const Timeline *timeline, Str title, Str function) {
    Arena *arena = document->arena;
    Chart *chart = document_chart(document, title, (Chart){.kind = CHART_TIMELINE});
    EACH (const HistoryPoint, point, timeline->points) {
        Text detail = {.arena = arena};
        text_add(&detail, format_timestamp(arena, point->time));
        if (point->host.len)
            text_add_item(&detail, ", ", format(arena, "on %.*s", ARG(point->host)));
        text_add_item(&detail, ", ", format(arena, "%zu run%s", point->runs, plural(point->runs)));
        PUSH(arena, &chart->points,
             (TimePoint){.name = history_point_name(arena, point),
                         .detail = text_str(&detail),
                         .value = NAN,
                         .level = NAN});
    }
    EACH (const HistoryChange, change, timeline->changes)
        if (!function.len || str_equal(function, change->function))
            PUSH(arena, &chart->spans,
                 (TimeSpan){.first = change->earliest,
                            .last = change->latest,
                            .tone = history_change_tone(change),
                            .text = history_change_sentence(arena, timeline, change)});
    return chart;
}

static void add_to_caption(Arena *arena, Chart *chart, Str sentence) {
    if (sentence.len)
        chart->caption = format(arena, "%.*s %.*s", ARG(chart->caption), ARG(sentence));
}

// The newest value is always among the usual ones, since it may be the start of a change.
static void mark_spikes(Arena *arena, Chart *chart) {
    SCRATCH(scratch);
    size_t count = chart->points.len;
    double *values = NEW_ARRAY(&scratch, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = chart->points.items[i].value;
    double low = values[count - 1], high = low;
    for (size_t i = 0; i < count; i++) {
        size_t from = i - min_size(i, LONGEST_SPIKE), to = min_size(i + LONGEST_SPIKE + 1, count);
        double usual = sample_quantile((Sample){values + from, to - from}, 0.5);
        low = fmin(low, usual);
        high = fmax(high, usual);
    }
    double margin = fmax(fmax(high - low, SPIKE_FRACTION * high),
                         SPIKE_DEVIATIONS * series_noise((Sample){values, count}));
    bool has_spikes = false;
    EACH (TimePoint, point, chart->points) {
        point->is_spike = point->value < low - margin || point->value > high + margin;
        has_spikes |= point->is_spike;
    }
    if (has_spikes)
        add_to_caption(arena, chart, S("A spike beyond the scale is a triangle at its edge."));
}

static Chart *add_cost_chart(Document *document, const Timeline *timeline) {
    Arena *arena = document->arena;
    Str name = timeline_name(arena, timeline);
    Str title = name.len ? format(arena, NAME, ARG(name)) : S("Commit by commit");
    if (timeline->cost_count > 1)
        title = format(arena, "%.*s: %.*s", ARG(title), ARG(timeline_cost_phrase(arena, timeline)));
    Chart *chart = add_chart(document, timeline, title, S(""));
    chart->style = figure_cell(timeline->quantity, 0, LAST(timeline->points)->level);
    chart->caption = format(arena,
                            "Each dot is a commit's %.*s. The line moves only where a change was "
                            "found, and a band covers the commits that may have made it.",
                            ARG(quantity_phrase(arena, timeline->quantity, timeline->is_program)));
    for (size_t i = 0; i < timeline->points.len; i++) {
        chart->points.items[i].value = shown_number(chart->style, timeline->points.items[i].cost);
        chart->points.items[i].level = shown_number(chart->style, timeline->points.items[i].level);
    }
    mark_spikes(arena, chart);
    EACH (const HistoryChange, change, timeline->changes)
        add_to_caption(arena, chart, history_unseen_sentence(arena, timeline, change));
    return chart;
}

// Noisy totals hide a change that its function's share shows at a glance.
static Chart *add_share_chart(Document *document, const Timeline *timeline, Str function) {
    Chart *chart = add_chart(document, timeline, S(""), function);
    chart->style = number_cell(0, 1, "%");
    chart->caption =
        format(document->arena, NAME "'s share of each commit's profiles.", ARG(function));
    uint32_t id = interned_id(timeline->names, function);
    for (size_t i = 0; i < timeline->points.len; i++) {
        const HistoryPoint *point = &timeline->points.items[i];
        if (point->shares.len)
            chart->points.items[i].value = 0;
        EACH (const PointShare, share, point->shares)
            if (share->function == id)
                chart->points.items[i].value = 100.0 * share->share;
    }
    mark_spikes(document->arena, chart);
    return chart;
}

// The headline's cause comes first, and then the newest.
static Strs charted_functions(Arena *arena, const Timeline *timeline, const HistoryChange *told) {
    Strs functions = {0};
    if (told && told->function.len)
        PUSH(arena, &functions, told->function);
    for (size_t i = timeline->changes.len; i-- > 0 && functions.len < MOST_SHARE_CHARTS;) {
        Str function = timeline->changes.items[i].function;
        if (function.len && !strs_contain(functions, function))
            PUSH(arena, &functions, function);
    }
    return functions;
}

// `told` is the headline's change, if that is of this timeline. Gives the room taken, in points.
static size_t add_timeline_charts(Document *document, const Timeline *timeline,
                                  const HistoryChange *told) {
    Arena *arena = document->arena;
    Chart *first = timeline->quantity ? add_cost_chart(document, timeline) : NULL;
    Strs functions = charted_functions(arena, timeline, told);
    EACH (const Str, function, functions) {
        Chart *chart = add_share_chart(document, timeline, *function);
        first = first ? first : chart;
    }
    if (!first)
        return 0;
    for (size_t i = 0; i < timeline->points.len; i++)
        first->points.items[i].notes = history_point_notes(arena, timeline, i);
    first->first_pick = told ? &first->points.items[told->first] : NULL;
    return timeline->points.len * (functions.len + (timeline->quantity != NULL) + POINTS_PER_NOTES);
}

// The headline's timeline comes first, and then those with changes, in case room runs out.
void add_history_charts(Document *document, const History *history, Found told) {
    size_t points = told.change ? add_timeline_charts(document, told.timeline, told.change) : 0;
    size_t left_out = 0;
    for (int pass = 0; pass < 2; pass++)
        EACH (const Timeline, timeline, history->timelines) {
            if (timeline == told.timeline || (timeline->changes.len > 0) != (pass == 0))
                continue;
            if (points < MOST_POINTS_IN_CHARTS)
                points += add_timeline_charts(document, timeline, NULL);
            else
                left_out++;
        }
    if (left_out)
        add_to_caption(
            document->arena, LAST(document->blocks)->chart,
            format(document->arena, "The page has no room for %zu more series.", left_out));
}
