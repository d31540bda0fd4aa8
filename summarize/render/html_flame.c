// A flame graph as JSON within the page, for templates/flame-data.js to read.
#include "summarize/render/html_parts.h"

#include <math.h>

enum { LONGEST_FRAME_NAME = 400, FEWEST_KEPT = 50 };

// Within a script element entities mean nothing, and "<" could end it. "#" could begin a command to
// a CI runner that sees the page in its log.
static void add_string(Page *page, Str text) {
    text = printable(page->out.arena, text);
    text_add_char(&page->out, '"');
    for (size_t i = 0; i < text.len; i++) {
        if (strchr("\"\\<#", text.data[i]))
            text_printf(&page->out, "\\u%04x", (unsigned)text.data[i]);
        else
            text_add_char(&page->out, text.data[i]);
    }
    text_add_char(&page->out, '"');
}

// Exact counts keep every digit; the rest, a few more than are shown.
static void add_cost(Page *page, double cost, int decimals) {
    int digits = cost >= 1 ? (int)fmin(log10(cost) + 4 + decimals, 17) : 3 + decimals;
    text_printf(&page->out, ",%.*g", digits, isfinite(cost) ? cost : 0);
}

static uint32_t name_id(Page *page, Str name) {
    return intern(page->out.arena, &page->frame_names, name);
}

static void add_entry(Page *page, const Chart *chart, FlameKind kind, const FlameCost *cost) {
    uint32_t name = name_id(page, cost->name);
    if (kind == FLAME_FRAME)
        text_printf(&page->out, "[%d,%u,%d", cost->depth ? (int)cost->parent : -1, name,
                    cost->depth && chart->legend ? (int)cost->series : -1);
    else if (kind == FLAME_CALL)
        text_printf(&page->out, "[%u,%u", name, name_id(page, cost->callee));
    else
        text_printf(&page->out, "[%u", name);
    const Side sides[] = {SIDE_AFTER, SIDE_BEFORE};
    for (size_t i = 0; i < (chart->flame.before.len ? 2 : 1); i++) {
        add_cost(page, cost->total.of[sides[i]], chart->style.decimals);
        if (kind != FLAME_CALL)
            add_cost(page, cost->self.of[sides[i]], chart->style.decimals);
    }
    page_add(page, "]");
}

static void add_series(Page *page, const Legend *legend) {
    Strs classes = series_classes(page->out.arena, legend);
    EACH (const uint32_t, id, legend->order) {
        text_printf(&page->out, "%s{\"id\":%u,\"classes\":\"%.*s\",\"name\":",
                    id == legend->order.items ? "" : ",", *id, ARG(classes.items[*id]));
        add_string(page, legend->series.items[*id].name);
        page_add(page, "}");
    }
}

// Rounded up to two digits, so that it stays a bound.
static Str width_bound(Arena *arena, double width_pct) {
    int decimals = (int)fmin(fmax(1 - floor(log10(width_pct)), 0), 12);
    return format_grouped(arena, ceil(width_pct * pow(10, decimals)) / pow(10, decimals), decimals);
}

// Returns the width of the widest that is left out; 0 if none is.
static double add_entries(Page *page, const Chart *chart, FlameKind kind) {
    static const char *const keys[FLAME_KIND_COUNT] = {"frames", "functions", "calls"};
    FlameCosts costs = chart->flame.costs[kind];
    size_t divisor = kind == FLAME_FRAME ? page->limits.frame_divisor : page->limits.cost_divisor,
           count = min_size(costs.len, max_size(costs.len / divisor, FEWEST_KEPT));
    text_printf(&page->out, ",\"%s\":[", keys[kind]);
    for (size_t i = 0; i < count; i++) {
        page_add(page, i ? "," : "");
        add_entry(page, chart, kind, &costs.items[i]);
    }
    page_add(page, "]");
    return count < costs.len ? costs.items[count].width_pct : chart->flame.left_out_pct[kind];
}

static void add_flag(Page *page, const char *name, bool is_set) {
    text_printf(&page->out, ",\"%s\":%s", name, is_set ? "true" : "false");
}

Str page_add_flame(Page *page, const Chart *chart) {
    const FlameGraph *flame = &chart->flame;
    text_printf(&page->out, "<script type=\"application/json\">{\"decimals\":%d,\"unit\":",
                chart->style.decimals);
    add_string(page, typeset_unit(chart->style));
    page_add(page, ",\"sides\":[");
    if (flame->before.len) {
        add_string(page, flame->after);
        page_add(page, ",");
        add_string(page, flame->before);
    }
    page_add(page, "],\"series\":[");
    if (chart->legend)
        add_series(page, chart->legend);
    page_add(page, "]");
    double frames_pct = add_entries(page, chart, FLAME_FRAME);
    double costs_pct = add_entries(page, chart, FLAME_FUNCTION);
    costs_pct = fmax(costs_pct, add_entries(page, chart, FLAME_CALL));
    add_flag(page, "hasStacks", flame->has_stacks);
    add_flag(page, "hasTotals", flame->has_totals);
    add_flag(page, "hasCalls", flame->has_calls);
    add_flag(page, "isAside", flame->is_aside);
    add_flag(page, "lacksFrames", frames_pct > 0);
    add_flag(page, "lacksFunctions", costs_pct > 0);
    page_add(page, "}</script>\n<noscript><p>Flame graphs need JavaScript.</p></noscript>\n");
    Text remark = {.arena = page->out.arena};
    if (frames_pct > 0)
        text_printf(&remark,
                    " To keep the page small, frames of up to %.*s%% of the total are left out; "
                    "their cost stays in their callers, and in their functions' figures.",
                    ARG(width_bound(remark.arena, frames_pct)));
    if (costs_pct > 0)
        text_printf(&remark, " Functions and calls of up to %.*s%% are left out.",
                    ARG(width_bound(remark.arena, costs_pct)));
    return text_str(&remark);
}

void page_add_frame_names(Page *page) {
    page_add(page, "<script type=\"application/json\" id=\"frame-names\">[");
    for (uint32_t i = 0; i < page->frame_names.strings.len; i++) {
        if (i > 0)
            page_add(page, ",");
        Str name = interned(&page->frame_names, i),
            shown = utf8_shorten(page->out.arena, name, LONGEST_FRAME_NAME);
        // The script knows a function by its name, so names that were cut must still differ.
        if (!str_equal(shown, name))
            shown = format(page->out.arena, "%.*s (%u)", ARG(shown), i);
        add_string(page, shown);
    }
    page_add(page, "]</script>\n");
}
