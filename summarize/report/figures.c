#include "summarize/report/figures.h"

#include <math.h>

enum { MOST_DECIMALS = 9 };

// An interval whose ends are this many times apart says no more than which way the change went.
static const double WIDEST_RATIO = 4;
// Of figures that share a unit, one that is this many times smaller than another gets fewer digits.
static const double WIDEST_SHARED_RATIO = 100;

// Three digits of a size, once it is rounded: 312, 40.5, 1.02 or 0.312.
static int decimals_for_three_digits(double size) {
    int decimals = 0;
    while (decimals < MOST_DECIMALS && size > 0 && size * pow(10, decimals) < 99.95)
        decimals++;
    return decimals;
}

static int decimals_to_suit(Unit unit, double size) {
    size = fabs(size);
    if (unit == UNIT_BYTES && size == floor(size))
        return 0;
    if (unit_has_multiples(unit) || size >= 10)
        return decimals_for_three_digits(size);
    if (unit == UNIT_PERCENT)
        return size < 1 ? 2 : 1;
    // At least two significant digits, since some events are rare.
    return size > 0 ? (int)fmin(fmax(1 - floor(log10(size)), 2), MOST_DECIMALS) : 2;
}

// For figures in `unit` that are shown in `shown`, to about three digits of `scale`.
static Cell unit_style(Unit unit, Unit shown, double scale) {
    Cell style = number_cell(0, decimals_to_suit(shown, unit_convert(scale, unit, shown)),
                             unit_suffix(shown));
    style.unit_size = unit_convert(1, shown, unit);
    return style;
}

// The figure of a `measure` rule has the digits that the rule asks for, and its unit in its title.
static bool is_styled_by_rule(const Quantity *quantity) {
    return quantity->topic == TOPIC_COUNTERS && quantity->decimals != DECIMALS_TO_SUIT;
}

// Every figure of a quantity gets its unit and its decimals here.
static Cell quantity_style(const Quantity *quantity, double unit_scale, double digit_scale) {
    if (!quantity)
        return percent_cell(0);
    Unit unit = quantity->unit;
    if (quantity->decimals == DECIMALS_TO_SUIT ||
        (unit_has_multiples(unit) && !is_styled_by_rule(quantity)))
        return unit_style(unit, unit_to_suit(unit, unit_scale), digit_scale);
    return number_cell(0, quantity->decimals, unit_suffix(unit));
}

static Cell legible_cell(Cell style, double value) {
    style.raw = value;
    style.number = isfinite(value) ? shown_number(style, value) : NAN;
    if (fabs(value) >= LEAST_FIGURE)
        style.decimals = decimals_to_show(style.number, style.decimals);
    return style;
}

// A share or a count that rounds to nothing is left so, since a table has many of them.
static Cell cell_in_style(const Quantity *quantity, Cell style, double value) {
    Cell cell = legible_cell(style, value);
    if (!quantity || !unit_has_multiples(quantity->unit) || is_styled_by_rule(quantity))
        cell.decimals = style.decimals;
    return cell;
}

double shared_scale(double least, double most) {
    return least > 0 ? fmax(least, most / WIDEST_SHARED_RATIO) : most;
}

Cell figure_cell(const Quantity *quantity, double value, double scale) {
    return cell_in_style(quantity, quantity_style(quantity, scale, scale), value);
}

Cell part_cell(const Quantity *quantity, double part, double whole) {
    Cell style = quantity_style(quantity, whole, whole / 10);
    // A tenth of a whole number of bytes need not be one.
    if (str_is(str(style.unit), unit_suffix(UNIT_BYTES)) && whole >= 100)
        style.decimals = 0;
    return cell_in_style(quantity, style, part);
}

Cell as_change(Cell figure) {
    figure.is_signed = true;
    if (str_is(str(figure.unit), "%"))
        figure.unit = " pp";
    return figure;
}

Cell figure_under_title(const Quantity *quantity, double value, double scale) {
    Cell cell = figure_cell(quantity, value, scale);
    if (quantity && is_styled_by_rule(quantity))
        cell.unit = NULL;
    return cell;
}

Cell plain_figure_cell(const Quantity *quantity, double value) {
    return number_cell(value, (int)fmax(decimals_to_suit(quantity->unit, value), 1), NULL);
}

Cell percent_cell(double percent) {
    return number_cell(percent, 2, "%");
}

Cell percent_change_cell(double percent) {
    return change_cell(percent, decimals_to_suit(UNIT_PERCENT, percent), "%");
}

Cell figure_near_limit(Unit unit, double value, double limit, Unit written) {
    Unit shown = isnan(unit_convert(1, unit, written)) ? unit : written;
    // A time or a size far below its limit needs no digits of its own.
    Cell style = unit_style(unit, shown,
                            unit_has_multiples(unit) ? fmax(fabs(value), fabs(limit) / 10) : value);
    double gap = fabs(shown_number(style, value - limit));
    while (gap >= LEAST_FIGURE && gap < pow(10, -style.decimals) / 2)
        style.decimals++;
    return legible_cell(style, value);
}

Cell raw_cell(double value) {
    int decimals = (int)fmax(decimals_to_suit(UNIT_COUNT, value), 3);
    return number_cell(value, value == floor(value) ? 0 : decimals, NULL);
}

Str figure_text(Arena *arena, double value, Cell style) {
    return number_text(arena, legible_cell(style, value));
}

Str percent_change_text(Arena *arena, double percent) {
    return figure_text(arena, percent, percent_change_cell(percent));
}

Str part_digits(Arena *arena, const Quantity *quantity, double part, double scale) {
    Cell style = quantity_style(quantity, scale, scale);
    style.unit = NULL;
    return figure_text(arena, part, style);
}

Str part_phrase(Arena *arena, const Quantity *quantity, double part, double scale) {
    Text text = {.arena = arena};
    Str unit = str(as_change(quantity_style(quantity, scale, scale)).unit);
    text_printf(&text, "%.*s%.*s", ARG(part_digits(arena, quantity, part, scale)), ARG(unit));
    if (quantity && quantity->after_unit)
        text_add(&text, str(quantity->after_unit));
    else if (quantity)
        text_add_item(&text, unit.len ? " of " : " ",
                      quantity->metric.len ? format(arena, NAME, ARG(quantity->metric))
                                           : quantity_noun(quantity));
    return text_str(&text);
}

Str interval_phrase(Arena *arena, Interval interval, Cell style) {
    bool is_relative = style.is_signed && str_is(str(style.unit), "%");
    if (!(interval.low < interval.high))
        return S("");
    Str low = figure_text(arena, interval.low, style);
    if (is_relative && interval.high > 100 &&
        100 + interval.high > WIDEST_RATIO * (100 + interval.low))
        return interval.low > 0 ? format(arena, "[at least %.*s]", ARG(low))
                                : S("[too noisy to tell]");
    return format(arena, "[%.*s, %.*s]", ARG(low), ARG(figure_text(arena, interval.high, style)));
}

Str estimate_phrase(Arena *arena, Interval interval, Cell style) {
    Str range = interval_phrase(arena, interval, style);
    return format(arena, "%.*s%s%.*s", ARG(figure_text(arena, interval.value, style)),
                  range.len ? " " : "", ARG(range));
}

Str interval_title(Arena *arena, double confidence) {
    return format(arena, "%g%% interval", 100 * confidence);
}

// A program's one request is its run.
static bool is_per_request(const Metric *metric) {
    return (metric->traits & (METRIC_PER_REQUEST | METRIC_PER_RUN)) == METRIC_PER_REQUEST;
}

// With its unit.
static Cell cost_figure(const View *view, double cost) {
    const Metric *metric = view->metric;
    if (metric->traits & METRIC_PER_REQUEST && unit_has_multiples(metric->unit))
        return part_cell(&(Quantity){.unit = metric->unit}, cost, view->whole);
    if (metric->unit == UNIT_PERCENT)
        return percent_cell(cost);
    Cell cell = count_cell(metric, cost);
    cell.unit = unit_suffix(metric->unit);
    if (metric->unit == UNIT_NANOSECONDS) {
        cell.unit = unit_suffix(UNIT_MILLISECONDS);
        cell.unit_size = unit_convert(1, UNIT_MILLISECONDS, UNIT_NANOSECONDS);
        cell.number = shown_number(cell, cell.number);
        cell.decimals = 1;
    }
    return cell;
}

Cell cost_style(const View *view) {
    return cost_figure(view, 0);
}

Cell cost_cell(const View *view, double cost) {
    Cell cell = cost_figure(view, cost);
    if (view->metric->unit != UNIT_PERCENT)
        cell.unit = NULL;
    return cell;
}

Cell cost_change_cell(const View *view, double change) {
    Cell cell = cost_cell(view, change);
    cell.is_signed = true;
    return cell;
}

Cell count_cell(const Metric *metric, double count) {
    if (metric->traits & METRIC_PER_REQUEST)
        return number_cell(count, 2, NULL);
    return number_cell(count, metric->traits & METRIC_PER_RUN ? 1 : 0, NULL);
}

Cell per_call_cell(double cost) {
    return number_cell(cost, cost < 999.995 ? 2 : 0, NULL);
}

const char *per_request_suffix(const Metric *metric) {
    return is_per_request(metric) ? "/req" : "";
}

const char *cost_basis(const Metric *metric) {
    if (is_per_request(metric))
        return " per request";
    return metric->traits & METRIC_PER_RUN ? " per run" : "";
}

Str cost_heading(Arena *arena, const char *title, const View *view) {
    return format(arena, "%s%s%s", title,
                  view->metric->unit == UNIT_PERCENT ? "" : cost_style(view).unit,
                  per_request_suffix(view->metric));
}

Str cost_phrase(Arena *arena, const View *view, double cost) {
    const Metric *metric = view->metric;
    Cell style = cost_style(view);
    Str name = metric->name;
    const char *per = cost_basis(metric);
    if (!*per && (str_is(name, "samples") || str_is(name, "bytes")))
        return format(arena, "%.*s %.*s", ARG(figure_text(arena, cost, cost_cell(view, 0))),
                      ARG(str_head(name, cost == 1 ? name.len - 1 : name.len)));
    return format(arena, "%.*s%s " NAME "%s", ARG(figure_text(arena, cost, style)),
                  metric->unit == UNIT_COUNT ? "" : " of", ARG(name), per);
}

Str metric_phrase(Arena *arena, const Metric *metric) {
    double total = metric_total(metric);
    return cost_phrase(arena, &(View){.metric = metric, .whole = total}, total);
}

void json_add_frame(Json *object, FrameName name) {
    json_add_text(object, "name", name.symbol);
    json_add_optional_text(object, "module", name.module);
}
