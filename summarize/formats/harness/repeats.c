#include "summarize/formats/harness/repeats.h"

#include "base/private_text.h"

Repeat *add_repeat(Reader *reader, BenchmarkId id) {
    Repeat *repeat = add_bare_repeat(reader, id);
    repeat->values.of[VALUE_ERRORS] = 0;
    return repeat;
}

void add_failure(Reader *reader, BenchmarkId id, Str reason) {
    enum { LONGEST_REASON = 100 };
    Repeat *repeat = add_repeat(reader, id);
    repeat->values.of[VALUE_ERRORS] = 1;
    Str text = S("the benchmark failed");
    if (reason.len)
        text = format(
            &reader->scratch, "%.*s: " NAME, ARG(text),
            ARG(utf8_shorten(&reader->scratch, without_private_parts(&reader->scratch, reason),
                             LONGEST_REASON)));
    doubt_add(reader->arena, &repeat->doubts, DOUBT_CRASH, (RunKey){0}, S(""), "%.*s", ARG(text));
}

void note_skipped(Reader *reader, Str benchmark) {
    enum { MOST_NAMED = 20 };
    if (reader->input->doubts.len < MOST_NAMED)
        READER_DOUBT(reader, DOUBT_READING, "the harness skipped " NAME, ARG(benchmark));
    else
        READER_DOUBT(reader, DOUBT_READING, "the harness skipped more benchmarks");
}

Figure printed_figure(Str word) {
    Figure figure = {0};
    Str decimals = S("");
    if (!parse_double(word, &figure.value) && !parse_localized(word, '.', &figure.value))
        return (Figure){NAN};
    cut(word, ".", NULL, &decimals);
    if (!str_has(word, "e"))
        figure.step = pow(10, -(double)decimals.len);
    return figure;
}

Figure scaled_figure(Figure figure, double factor) {
    figure.value *= factor;
    figure.step *= factor;
    figure.spread.standard_error *= factor;
    return figure;
}

Figure take_time_us(Str *text) {
    Figure figure = printed_figure(take_word(text));
    return scaled_figure(figure, microseconds_per(take_word(text)));
}

Spread spread_of_mean(double deviation, double samples) {
    return (Spread){deviation / sqrt(samples), samples};
}

// Where a repeat keeps the quantity, unless it has that already.
static double *free_place(Reader *reader, Repeat *repeat, const Quantity *quantity) {
    ValueId id = value_named(quantity->name);
    if (id < VALUE_COUNT)
        return isnan(repeat->values.of[id]) ? &repeat->values.of[id] : NULL;
    if (!isnan(counted(repeat->counters, quantity)))
        return NULL;
    PUSH(reader->arena, &repeat->counters, (Counter){harness_counter(quantity), NAN, NAN});
    return &LAST(repeat->counters)->count;
}

void set_figure(Reader *reader, Repeat *repeat, const Quantity *quantity, Figure figure) {
    double *place = isnan(figure.value) ? NULL : free_place(reader, repeat, quantity);
    if (!place)
        return;
    *place = figure.value;
    bool has_spread =
        is_stated(figure.spread) && isfinite(figure.spread.standard_error + figure.spread.samples);
    if (!(figure.step > 0) && !has_spread)
        return;
    Precision *precision = precision_of(reader->arena, &repeat->precisions, quantity->name);
    precision->rounding = to_nearest(figure.step);
    if (has_spread)
        precision->spread = figure.spread;
}

double microseconds_per(Str unit) {
    static const struct {
        const char *names[6];
        double us;
    } units[] = {{{"ps"}, 1e-6},
                 {{"ns", "nsec", "nanosecond", "nanoseconds"}, 1e-3},
                 {{"us", "µs", "μs", "microsecond", "microseconds"}, 1},
                 {{"ms", "msec", "millisecond", "milliseconds"}, 1e3},
                 {{"s", "sec", "secs", "second", "seconds"}, 1e6},
                 {{"min", "minute", "minutes"}, 6e7},
                 {{"hr", "hour", "hours"}, 3.6e9},
                 {{"day"}, 8.64e10}};
    enum { LONGEST_SYMBOL = 3 }; // whose case matters: MS are no milliseconds
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (const char *const *name = units[i].names; *name; name++)
            if (unit.len > LONGEST_SYMBOL ? str_equal_fold(unit, str(*name)) : str_is(unit, *name))
                return units[i].us;
    return NAN;
}

Str parameters_text(Arena *arena, const cJSON *parameters) {
    Text text = {.arena = arena};
    const cJSON *parameter;
    cJSON_ArrayForEach(parameter, parameters) {
        const cJSON *value =
            cJSON_IsObject(parameter) ? json_tree_member(parameter, "value") : parameter;
        text_printf(&text, "/%.*s=%.*s", ARG(str(parameter->string)),
                    ARG(str(cJSON_GetStringValue(value))));
    }
    return text_str(&text);
}

void note_machine(Reader *reader, Str processor, double cpus) {
    reader_fact(reader, FACT_OF_PROCESSOR, processor);
    if (cpus > 0)
        reader_fact(reader, "cpus", format(&reader->scratch, "%g", cpus));
}
