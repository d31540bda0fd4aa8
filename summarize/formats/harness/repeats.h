// What the readers of benchmark harnesses share.
#pragma once

#include "summarize/formats/benchmarks.h"

// Where a run has a benchmark in both, the harness's own file is preferred to what it printed.
enum { RANK_OF_FILE = 1, RANK_OF_CONSOLE = 2 };

// Adds a repeat that succeeded. It is valid until the next is added.
Repeat *add_repeat(Reader *reader, BenchmarkId id);
// Adds one that failed, and so has no figures. `reason` may be empty.
void add_failure(Reader *reader, BenchmarkId id, Str reason);
void note_skipped(Reader *reader, Str benchmark);

// A number as a tool gave it.
typedef struct {
    double value; // NaN if there is none
    double step;  // the value of its last digit; 0 unless it was rounded for printing
    Spread spread;
} Figure;

// From a word such as "1,234.50".
Figure printed_figure(Str word);
// Takes a number and its unit from the text, as "1.25 ms", and gives them in microseconds.
Figure take_time_us(Str *text);
Figure scaled_figure(Figure figure, double factor);
// Of the mean of so many samples, which have this standard deviation.
Spread spread_of_mean(double deviation, double samples);

// Sets a repeat's time, CPU time, rate, allocation, size or value, unless the figure is NaN or the
// repeat has that already.
void set_figure(Reader *reader, Repeat *repeat, const Quantity *quantity, Figure figure);

// For "ns", "µs", "min", "seconds" and so on; NaN for anything else.
double microseconds_per(Str unit);

// "/key=value" for each member of the object, which may be NULL.
Str parameters_text(Arena *arena, const cJSON *parameters);

// Notes the processor and the number of CPUs, where they are known.
void note_machine(Reader *reader, Str processor, double cpus);

#define ELAPSED_TIME (&VALUES[VALUE_WALL_US_PER_REQ])
