#include "summarize/formats/harness/repeats.h"

Repeat *add_repeat(Reader *reader, Str benchmark) {
    Repeat *repeat = input_add_repeat(reader->arena, reader->input, benchmark);
    repeat->values.of[VALUE_ERRORS] = 0;
    return repeat;
}

void add_failure(Reader *reader, Str benchmark, Str reason) {
    enum { LONGEST_REASON = 100 };
    Repeat *repeat = add_repeat(reader, benchmark);
    repeat->values.of[VALUE_ERRORS] = 1;
    Str text = S("the benchmark failed");
    if (reason.len)
        text = format(&reader->scratch, "%.*s: " NAME, ARG(text),
                      ARG(utf8_shorten(&reader->scratch, reason, LONGEST_REASON)));
    doubt_add(reader->arena, &repeat->doubts, DOUBT_CRASH, (RunKey){0}, S(""), "%.*s", ARG(text));
}

void note_skipped(Reader *reader, Str benchmark) {
    enum { MOST_NAMED = 20 };
    if (reader->input->doubts.len < MOST_NAMED)
        READER_DOUBT(reader, DOUBT_READING, "the harness skipped " NAME, ARG(benchmark));
    else
        READER_DOUBT(reader, DOUBT_READING, "the harness skipped more benchmarks");
}

void set_per_request(Reader *reader, Repeat *repeat, const char *counter, double amount) {
    if (!isnan(amount) && isnan(counter_count(repeat->counters, counter)))
        PUSH(reader->arena, &repeat->counters,
             (Counter){.name = str(counter), .count = amount, .window_s = NAN});
}

double microseconds_per(Str unit) {
    static const struct {
        const char *unit;
        double us;
    } units[] = {{"ps", 1e-6}, {"ns", 1e-3}, {"us", 1},    {"µs", 1},     {"μs", 1},
                 {"ms", 1e3},  {"s", 1e6},   {"min", 6e7}, {"hr", 3.6e9}, {"day", 8.64e10}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (str_is(unit, units[i].unit))
            return units[i].us;
    return NAN;
}
