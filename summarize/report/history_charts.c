// The charts of a history's page.
#include "base/timestamp.h"
#include "summarize/render/chart.h"
#include "summarize/report/figures.h"
#include "summarize/report/history_parts.h"

enum { MOST_SHARE_CHARTS = 3, MOST_POINTS_IN_CHARTS = 20000 };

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

static void add_cost_chart(Document *document, const Timeline *timeline) {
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
}

// Noisy totals hide a change that its function's share shows at a glance.
static void add_share_chart(Document *document, const Timeline *timeline, Str function) {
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
}

// Gives the number of charts. The newest causes come first.
static size_t add_timeline_charts(Document *document, const Timeline *timeline) {
    Strs functions = {0};
    if (timeline->quantity)
        add_cost_chart(document, timeline);
    for (size_t i = timeline->changes.len; i-- > 0 && functions.len < MOST_SHARE_CHARTS;) {
        Str function = timeline->changes.items[i].function;
        if (!function.len || strs_contain(functions, function))
            continue;
        PUSH(document->arena, &functions, function);
        add_share_chart(document, timeline, function);
    }
    return functions.len + (timeline->quantity != NULL);
}

// Where the page has no room for all, the timelines with changes get it first.
void add_history_charts(Document *document, const History *history) {
    size_t points = 0, left_out = 0;
    for (int pass = 0; pass < 2; pass++)
        EACH (const Timeline, timeline, history->timelines) {
            if ((timeline->changes.len > 0) != (pass == 0))
                continue;
            if (points < MOST_POINTS_IN_CHARTS)
                points += timeline->points.len * add_timeline_charts(document, timeline);
            else
                left_out++;
        }
    if (left_out) {
        Chart *last = LAST(document->blocks)->chart;
        last->caption = format(document->arena, "%.*s The page has no room for %zu more series.",
                               ARG(last->caption), left_out);
    }
}
