// How every figure is shown: its unit and its decimals, from its Quantity or its profile's Metric.
//
// A NULL quantity stands for shares of a profile, in percent. `scale` is the size that a figure
// must be readable against: that size gets the unit that suits it and about three digits, so
// figures of one scale line up. A time or a size that is not zero gets the decimals to show it.
#pragma once

#include "summarize/model/quantity.h"
#include "summarize/model/view.h"
#include "summarize/render/document.h"
#include "summarize/stats/estimate.h"

// What is smaller is the rounding error of a difference, and reads as zero.
#define LEAST_FIGURE 1e-9

// The scale of figures that are compared with each other, from the least and the most of them.
double shared_scale(double least, double most);

// "1.02 s", "40.5 MiB" or "4.50%".
Cell figure_cell(const Quantity *quantity, double value, double scale);
// In the unit of its whole, with a digit more.
Cell part_cell(const Quantity *quantity, double part, double whole);
// "+12.3 us", or "+4.50 pp".
Cell as_change(Cell figure);
// For a row or column under the quantity's title: without the unit, if a rule's title has it.
Cell figure_under_title(const Quantity *quantity, double value, double scale);
// A bare number in the quantity's own unit, for a template's value whose name has that unit.
Cell plain_figure_cell(const Quantity *quantity, double value);
// "4.50%" of a whole, and a relative change such as "+8.2%".
Cell percent_cell(double percent);
Cell percent_change_cell(double percent);
// A value in the unit that its limit was `written` in, or else in the `unit` of both, and with the
// decimals that it takes to tell them apart.
Cell figure_near_limit(Unit unit, double value, double limit, Unit written);
// A number as a file gave it: a whole one, or else with three decimals at least.
Cell raw_cell(double value);

// For sentences, where a figure that is not zero gets the decimals to show it.

// A raw number in the unit, decimals and sign of `style`.
Str figure_text(Arena *arena, double value, Cell style);
// "+8.2%"
Str percent_change_text(Arena *arena, double percent);
// A part or a change of a cost: "3.41 us", "61.0 ms of waiting", "12 `Ir`" or "3.40 pp".
Str part_phrase(Arena *arena, const Quantity *quantity, double part, double scale);
// Only its number, as in "2.90 of the 3.41 us".
Str part_digits(Arena *arena, const Quantity *quantity, double part, double scale);
// "[+9.3%, +28.6%]"; empty for a point. A relative change too wide to mean anything is in words.
Str interval_phrase(Arena *arena, Interval interval, Cell style);
// "+18.0% [+9.3%, +28.6%]"
Str estimate_phrase(Arena *arena, Interval interval, Cell style);
// "95% interval"
Str interval_title(Arena *arena, double confidence);

// A profile's costs. A file's are in milliseconds or exact, as its own tools show them. Those that
// are pooled per request, or per run of a program, have the unit that suits the view's whole.

// With the unit, for charts.
Cell cost_style(const View *view);
// Without the unit, which cost_heading has.
Cell cost_cell(const View *view, double cost);
Cell cost_change_cell(const View *view, double change);
// A number of calls or allocations.
Cell count_cell(const Metric *metric, double count);
// Two decimals below 1,000, since a whole number hides a small function's change.
Cell per_call_cell(double cost);
// "/req" or "".
const char *per_request_suffix(const Metric *metric);
// " per request", " per run" or "".
const char *cost_basis(const Metric *metric);
// "Self ms", "Self bytes", "Self" or "Self us/req".
Str cost_heading(Arena *arena, const char *title, const View *view);
// "1,552.7 ms of `cpu-clock`", "290 samples" or "41.20 us of `cpu` per request".
Str cost_phrase(Arena *arena, const View *view, double cost);
// The same for a metric's total.
Str metric_phrase(Arena *arena, const Metric *metric);

void json_add_frame(Json *object, FrameName name);
