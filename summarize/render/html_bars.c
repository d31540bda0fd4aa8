// Stacked bars, as plain elements, so that they need no script and fit any width.
#include "summarize/render/html_parts.h"

#include <math.h>

static bool has_part(const Bar *bar, uint32_t series) {
    return bar->parts && bar->parts[series] > 0;
}

static void add_legend(Page *page, const Chart *chart, Strs classes) {
    page_add(page, "<div class=\"legend\">");
    EACH (const uint32_t, id, chart->legend->order) {
        bool is_used = false;
        EACH (const Bar, bar, chart->bars)
            is_used |= has_part(bar, *id);
        if (!is_used)
            continue;
        text_printf(&page->out,
                    "<button aria-pressed=\"false\" data-series=\"%u\"><i class=\"%.*s\"></i>", *id,
                    ARG(classes.items[*id]));
        page_add_text(page, chart->legend->series.items[*id].name);
        page_add(page, "</button>");
    }
    page_add(page, "</div>\n");
}

static void add_part(Page *page, const Chart *chart, const Bar *bar, uint32_t series, Str classes) {
    double part = bar->parts[series];
    text_printf(&page->out, "<span class=\"part %.*s\" data-series=\"%u\" style=\"width:%.3f%%\"",
                ARG(classes), series, 100 * part / bar->total);
    page_add(page, " title=\"");
    page_add_text(page, chart->legend->series.items[series].name);
    page_add(page, ": ");
    Cell style = chart->style;
    style.decimals = decimals_to_show(part, style.decimals);
    page_add_number(page, part, style);
    page_add(page, "\"><span>");
    page_add_number(page, part, (Cell){.decimals = chart->style.decimals});
    page_add(page, "</span></span>");
}

static void add_bar(Page *page, const Chart *chart, const Bar *bar, Strs classes, double longest) {
    page_add(page, "<div class=\"row\"><span class=\"label\">");
    page_add_name(page, bar->name);
    page_add(page, "</span><span class=\"track\">");
    if (bar->total > 0) {
        text_printf(&page->out, "<span class=\"bar\" style=\"width:%.3f%%\">",
                    100 * bar->total / longest);
        EACH (const uint32_t, id, chart->legend->order)
            if (has_part(bar, *id))
                add_part(page, chart, bar, *id, classes.items[*id]);
        if (!bar->parts)
            page_add(page, "<span class=\"part remainder\" style=\"width:100%\" "
                           "title=\"not divided\"></span>");
        page_add(page, "</span>");
    }
    page_add(page, "</span><span class=\"figure\">");
    page_add_number(page, bar->total, chart->style);
    page_add(page, "</span></div>\n");
}

void page_add_bars(Page *page, const Chart *chart) {
    Strs classes = series_classes(page->out.arena, chart->legend);
    double longest = 0;
    EACH (const Bar, bar, chart->bars)
        longest = fmax(longest, bar->total);
    add_legend(page, chart, classes);
    page_add(page, "<div class=\"rows\">\n");
    EACH (const Bar, bar, chart->bars)
        add_bar(page, chart, bar, classes, longest);
    page_add(page, "</div>\n");
}
