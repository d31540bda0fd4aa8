#include "summarize/formats/console_text.h"

#include "base/text.h"

#define INSTEAD(what, flag) what ", which profsum does not read; run the tool with " CODE(flag)
#define HYPERFINE INSTEAD("hyperfine's text", "--export-json FILE")
#define JMH INSTEAD("JMH's text", "-rf json")
#define DOTNET INSTEAD("BenchmarkDotNet's text", "--exporters json")
#define K6 INSTEAD("k6's text or its stream of points", "--summary-export FILE")
#define CATCH2 INSTEAD("a file of Catch2's", "--reporter console")

// A line is the tool's if it begins with the one text, and has the other.
static const struct {
    const char *start, *within, *advice;
} SIGNS[] = {
    {"Time (mean ± σ):", "", HYPERFINE},
    {"Time (abs ≡):", "", HYPERFINE},
    {"| Command | Mean [", "", HYPERFINE},
    {"# JMH version:", "", JMH},
    {"Benchmark ", " Mode ", JMH},
    {"BenchmarkDotNet v", "", DOTNET},
    {"BenchmarkDotNet=v", "", DOTNET},
    {"| Method ", " StdDev ", DOTNET},
    {"Name (time in ", "", INSTEAD("pytest-benchmark's table", "--benchmark-json FILE")},
    {"name ", " hz ", INSTEAD("vitest's table", "--outputJson FILE")},
    {"<Catch2TestRun ", "", CATCH2},
    {"\"catch2-version\"", "", CATCH2},
    {"iteration_duration..", "", K6},
    {"{\"type\":\"Metric\",", "", K6},
    {"Type ", " # reqs ", INSTEAD("locust's table", "--csv PREFIX")},
    {"Success rate:", "", INSTEAD("oha's text", "--output-format json")},
    {"Requests ", "[total, rate", INSTEAD("vegeta's text", "report -type=json")},
};

const char *export_advice(Str line) {
    line = trim_start(line);
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
        if (str_starts(line, SIGNS[i].start) && str_has(line, SIGNS[i].within))
            return SIGNS[i].advice;
    return NULL;
}
