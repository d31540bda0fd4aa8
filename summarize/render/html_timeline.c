// A value at each of many commits, as plain elements over one SVG line. A script picks a commit.
#include "summarize/render/html_parts.h"
#include "summarize/render/scale.h"

#include <math.h>

// A value at the very end of the scale may seem to lie this far beyond it.
#define ROUNDING_PCT 1e-6

static double left_pct(const Chart *chart, double index) {
    return 100 * (index + 0.5) / (double)chart->points.len;
}

static void add_axis(Page *page, const Chart *chart, Scale scale) {
    Cell style = chart->style;
    style.decimals = scale.decimals;
    page_add(page, "<div class=\"ticks\" aria-hidden=\"true\">");
    for (size_t i = scale.steps + 1; i-- > 0;) {
        page_add(page, "<span>");
        page_add_number(page, scale.first + (double)i * scale.step, style);
        page_add(page, "</span>");
    }
    page_add(page, "</div>\n");
}

static void add_spans(Page *page, const Chart *chart) {
    EACH (const TimeSpan, span, chart->spans) {
        text_printf(&page->out,
                    "<b class=\"%s\" data-first=\"%zu\" data-last=\"%zu\" "
                    "style=\"left:%.3f%%;right:%.3f%%\"><span hidden>",
                    tone_class(span->tone), span->first, span->last,
                    left_pct(chart, (double)span->first - 0.5),
                    100 - left_pct(chart, (double)span->last + 0.5));
        page_add_marked(page, span->text);
        page_add(page, "</span></b>\n");
    }
}

static void add_line(Page *page, const Chart *chart, Scale scale) {
    page_add(page, "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\"><polyline points=\"");
    for (size_t i = 0; i < chart->points.len; i++)
        text_printf(&page->out, "%.3f,%.2f ", left_pct(chart, (double)i),
                    100 - scale_position_pct(scale, chart->points.items[i].level));
    page_add(page, "\"/></svg>\n");
}

// A spike beyond the scale is drawn at its edge.
static void add_place(Page *page, double value, Scale scale) {
    double bottom_pct = scale_position_pct(scale, value);
    if (!isfinite(value)) {
        page_add(page, "\" class=\"gap\"");
        return;
    }
    text_printf(&page->out, "bottom:%.2f%%\"", fmin(fmax(bottom_pct, 0), 100));
    if (fabs(bottom_pct - 50) > 50 + ROUNDING_PCT)
        page_add(page, bottom_pct > 0 ? " class=\"above\"" : " class=\"below\"");
}

// Where the page is short of room, the newest points keep their notes, and so does the first pick.
static void add_notes(Page *page, const Chart *chart, const TimePoint *point) {
    bool has_room = (size_t)(LAST(chart->points) - point) < page->limits.outer_rows ||
                    point == chart->first_pick;
    if (point->notes.len && !has_room) {
        page_add(page, "<span>The rest is left out to keep the page small.</span>");
        return;
    }
    EACH (const Str, note, point->notes) {
        page_add(page, "<span>");
        page_add_marked(page, *note);
        page_add(page, "</span>");
    }
}

static void add_points(Page *page, const Chart *chart, Scale scale) {
    for (size_t i = 0; i < chart->points.len; i++) {
        const TimePoint *point = &chart->points.items[i];
        text_printf(&page->out, "<i style=\"left:%.3f%%;", left_pct(chart, (double)i));
        add_place(page, point->value, scale);
        page_add(page, point == chart->first_pick ? " data-first-pick title=\"" : " title=\"");
        page_add_text(page, point->name);
        page_add(page, ": ");
        if (isfinite(point->value))
            page_add_number(page, point->value, chart->style);
        else
            page_add(page, "no figure");
        page_add(page, ", ");
        page_add_text(page, point->detail);
        page_add(page, "\">");
        add_notes(page, chart, point);
        page_add(page, "</i>\n");
    }
}

void page_add_timeline(Page *page, const Chart *chart) {
    Range range = EMPTY_RANGE;
    EACH (const TimePoint, point, chart->points) {
        range_widen(&range, point->is_spike ? NAN : point->value);
        range_widen(&range, point->level);
    }
    Scale scale = scale_over(range, chart->style.decimals);
    add_axis(page, chart, scale);
    text_printf(&page->out, "<div class=\"plot\" style=\"--steps:%zu;--points:%zu\">\n",
                scale.steps, chart->points.len);
    add_spans(page, chart);
    add_points(page, chart, scale);
    if (!isnan(chart->points.items[0].level))
        add_line(page, chart, scale);
    page_add(page, "</div>\n<div class=\"ends\">");
    page_add_name(page, chart->points.items[0].name);
    page_add_name(page, LAST(chart->points)->name);
    page_add(page, "</div>\n");
}
