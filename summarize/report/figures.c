#include "summarize/report/figures.h"

#include <math.h>

enum { MOST_DECIMALS = 9 };

// An interval whose ends are this many times apart says no more than which way the change went.
static const double WIDEST_RATIO = 4;

static int decimals_to_suit(Unit unit, double size) {
    bool is_time = !isnan(unit_convert(1, unit, UNIT_SECONDS));
    size = fabs(size);
    if (size >= (is_time || unit == UNIT_PERCENT ? 10000 : 100))
        return 0;
    if (unit == UNIT_PERCENT)
        return size < 1 ? 2 : 1;
    if (size >= 10)
        return 1;
    // At least two significant digits, since some events are rare and some operations take
    // nanoseconds.
    return size > 0 ? (int)fmin(fmax(1 - floor(log10(size)), 2), MOST_DECIMALS) : 2;
}

// Every figure of a quantity gets its unit and its decimals here.
Cell figure_cell(const Quantity *quantity, double value, double scale) {
    if (!quantity)
        return percent_cell(value);
    int decimals = quantity->decimals == DECIMALS_TO_SUIT ? decimals_to_suit(quantity->unit, scale)
                                                          : quantity->decimals;
    return number_cell(value, decimals, unit_suffix(quantity->unit));
}

Cell figure_change_cell(const Quantity *quantity, double change, double scale) {
    Cell cell = figure_cell(quantity, change, scale);
    bool is_percent = !quantity || quantity->unit == UNIT_PERCENT;
    return change_cell(change, cell.decimals, is_percent ? " pp" : cell.unit);
}

// The title of a profile's total is only its metric's name.
Cell figure_under_title(const Quantity *quantity, double value, double scale) {
    Cell cell = figure_cell(quantity, value, scale);
    if (quantity && !quantity->metric.len)
        cell.unit = NULL;
    return cell;
}

Cell percent_cell(double percent) {
    return number_cell(percent, 2, "%");
}

Cell percent_change_cell(double percent) {
    return change_cell(percent, decimals_to_suit(UNIT_PERCENT, percent), "%");
}

Cell figure_near_limit(const Quantity *quantity, double value, double limit) {
    Cell cell = figure_cell(quantity, value, value);
    if (value != limit && fabs(value - limit) < pow(10, -cell.decimals))
        cell.decimals++;
    return cell;
}

Cell raw_cell(double value) {
    int decimals = (int)fmax(decimals_to_suit(UNIT_COUNT, value), 3);
    return number_cell(value, value == floor(value) ? 0 : decimals, NULL);
}

Str figure_text(Arena *arena, double value, Cell style) {
    style.number = value;
    if (fabs(value) >= LEAST_FIGURE)
        while (fabs(value) * pow(10, style.decimals) <= 0.5)
            style.decimals++;
    return number_text(arena, style);
}

Str percent_change_text(Arena *arena, double percent) {
    return figure_text(arena, percent, percent_change_cell(percent));
}

Str part_digits(Arena *arena, const Quantity *quantity, double part, double scale) {
    return figure_text(arena, part,
                       (Cell){.decimals = figure_cell(quantity, part, scale).decimals});
}

Str part_phrase(Arena *arena, const Quantity *quantity, double part, double scale) {
    Text text = {.arena = arena};
    const char *unit = figure_change_cell(quantity, part, scale).unit;
    text_printf(&text, "%.*s%s", ARG(part_digits(arena, quantity, part, scale)), unit);
    if (quantity && quantity->after_unit)
        text_add(&text, str(quantity->after_unit));
    else if (quantity)
        text_add_item(&text, *unit ? " of " : " ", quantity_words(quantity));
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

static Unit shown_unit(const Metric *metric) {
    if (metric->unit != UNIT_NANOSECONDS)
        return metric->unit;
    return metric->traits & METRIC_PER_REQUEST ? UNIT_MICROSECONDS : UNIT_MILLISECONDS;
}

Cell cost_cell(const Metric *metric, double cost) {
    Unit unit = shown_unit(metric);
    if (unit != metric->unit)
        return (Cell){CELL_NUMBER, .number = unit_convert(cost, metric->unit, unit), .raw = cost,
                      .decimals = unit == UNIT_MICROSECONDS ? 3 : 1};
    return unit == UNIT_PERCENT ? percent_cell(cost) : count_cell(metric, cost);
}

Cell cost_change_cell(const Metric *metric, double change) {
    Cell cell = cost_cell(metric, change);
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

const char *metric_unit_word(const Metric *metric) {
    if (!(metric->traits & METRIC_PER_REQUEST))
        return metric->unit == UNIT_PERCENT ? "" : unit_suffix(shown_unit(metric));
    if (metric->unit == UNIT_NANOSECONDS)
        return " us/req";
    return metric->unit == UNIT_BYTES ? " bytes/req" : "/req";
}

Str cost_heading(Arena *arena, const char *title, const Metric *metric) {
    return format(arena, "%s%s", title, metric_unit_word(metric));
}

Str metric_phrase(Arena *arena, const Metric *metric, double cost) {
    Cell cell = cost_cell(metric, cost);
    Str name = metric->name;
    const char *per = metric->traits & METRIC_PER_REQUEST ? " per request"
                      : metric->traits & METRIC_PER_RUN   ? " per run"
                                                          : "";
    if (!*per && (str_is(name, "samples") || str_is(name, "bytes")))
        return format(arena, "%.*s %.*s", ARG(figure_text(arena, cell.number, cell)),
                      ARG(str_head(name, cost == 1 ? name.len - 1 : name.len)));
    cell.unit = unit_suffix(shown_unit(metric));
    return format(arena, "%.*s%s " NAME "%s", ARG(figure_text(arena, cell.number, cell)),
                  metric->unit == UNIT_COUNT ? "" : " of", ARG(name), per);
}

void json_add_frame(Json *object, FrameName name) {
    json_add_text(object, "name", name.symbol);
    json_add_optional_text(object, "module", name.module);
}
