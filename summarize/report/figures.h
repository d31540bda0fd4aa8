// How every figure is shown: its unit and its decimals, from its Quantity or its profile's Metric.
//
// A NULL quantity stands for shares of a profile, in percent. `scale` is the size that a figure
// must be readable against: that size gets about three digits, so figures of one scale line up.
#pragma once

#include "summarize/model/profile.h"
#include "summarize/model/quantity.h"
#include "summarize/render/document.h"
#include "summarize/stats/estimate.h"

// What is smaller is the rounding error of a difference, and reads as zero.
#define LEAST_FIGURE 1e-9

// "12.3 us", or "4.50%".
Cell figure_cell(const Quantity *quantity, double value, double scale);
// "+12.3 us", or "+4.50 pp".
Cell figure_change_cell(const Quantity *quantity, double change, double scale);
// For a row or column under the quantity's title: without the unit, if the title has it.
Cell figure_under_title(const Quantity *quantity, double value, double scale);
// "4.50%" of a whole, and a relative change such as "+8.2%".
Cell percent_cell(double percent);
Cell percent_change_cell(double percent);
// As figure_cell, with a further decimal if the last one is too coarse to tell it from `limit`.
Cell figure_near_limit(const Quantity *quantity, double value, double limit);
// A number as a file gave it: a whole one, or else with three decimals at least.
Cell raw_cell(double value);

// For sentences, where a figure that is not zero gets the decimals to show it.

// A number in the decimals, sign and unit of `style`.
Str figure_text(Arena *arena, double value, Cell style);
// "+8.2%"
Str percent_change_text(Arena *arena, double percent);
// A part or a change of a cost: "3.4 us", "3.4 us of wall time", "12 `Ir`/req" or "3.40 pp".
Str part_phrase(Arena *arena, const Quantity *quantity, double part, double scale);
// Only its number, as in "2.9 of the 3.4 us".
Str part_digits(Arena *arena, const Quantity *quantity, double part, double scale);
// "[+9.3%, +28.6%]"; empty for a point. A relative change too wide to mean anything is in words.
Str interval_phrase(Arena *arena, Interval interval, Cell style);
// "+18.0% [+9.3%, +28.6%]"
Str estimate_phrase(Arena *arena, Interval interval, Cell style);
// "95% interval"
Str interval_title(Arena *arena, double confidence);

// A profile's costs. Time is shown in milliseconds, and a request's in microseconds.

// Without the unit, which cost_heading has.
Cell cost_cell(const Metric *metric, double cost);
Cell cost_change_cell(const Metric *metric, double change);
// A number of calls or allocations.
Cell count_cell(const Metric *metric, double count);
// Two decimals below 1,000, since a whole number hides a small function's change.
Cell per_call_cell(double cost);
// " ms", " bytes", " us/req" or "".
const char *metric_unit_word(const Metric *metric);
// "Self ms", "Self bytes", "Self" or "Self us/req".
Str cost_heading(Arena *arena, const char *title, const Metric *metric);
// "1,552.7 ms of `cpu-clock`", "290 samples" or "41.200 us of `cpu` per request".
Str metric_phrase(Arena *arena, const Metric *metric, double cost);

void json_add_frame(Json *object, FrameName name);
