#include "summarize/measure/figure_precision.h"

static const Precision *stated_for(const Run *run, const Measurement *measurement) {
    EACH (const Input, input, run->inputs)
        if (input->precisions.len && str_equal(input->path, measurement->file))
            return find_precision(input->precisions, measurement->quantity->name);
    return NULL;
}

static Precision in_proportion(Precision precision, double factor) {
    precision.rounding.below *= factor;
    precision.rounding.above *= factor;
    precision.spread.standard_error *= factor;
    return precision;
}

// Of a time that is the inverse of a rate.
static Precision inverted(Precision of_rate, double rate, double time) {
    Precision precision = in_proportion(of_rate, time / rate);
    double slowest = fmax(rate - of_rate.rounding.below, 0),
           fastest = rate + of_rate.rounding.above;
    precision.rounding = (Rounding){time - time * rate / fastest, time * rate / slowest - time};
    return precision;
}

static bool are_equal(const Precision *a, const Precision *b) {
    return a->rounding.below == b->rounding.below && a->rounding.above == b->rounding.above &&
           a->spread.standard_error == b->spread.standard_error &&
           a->spread.samples == b->spread.samples;
}

static void attach(RunSummary *summary, Measurement *measurement, Precision precision) {
    precision.quantity = measurement->quantity->name;
    const Measurement *siblings =
        find_measurement(sibling_of(summary)->measurements, precision.quantity);
    measurement->precision =
        siblings && siblings->precision && are_equal(siblings->precision, &precision)
            ? siblings->precision
            : arena_copy(&summary->arena, &precision, 1, sizeof precision);
}

void attach_precision(RunSummary *summary, const Run *run) {
    EACH (Measurement, measurement, summary->measurements) {
        const Precision *stated = stated_for(run, measurement);
        if (stated)
            attach(summary, measurement, *stated);
    }
    const Measurement *cpu = find_measurement(summary->measurements, VALUES[VALUE_CPU_S].name),
                      *rate = find_measurement(summary->measurements, VALUES[VALUE_RPS].name);
    EACH (Measurement, derived, summary->measurements) {
        if (derived->file.len)
            continue;
        if (derived->quantity == &CPU_COST && cpu && cpu->precision && cpu->value > 0)
            attach(summary, derived, in_proportion(*cpu->precision, derived->value / cpu->value));
        if (derived->quantity == &VALUES[VALUE_WALL_US_PER_REQ] && summary->harness.exists &&
            rate && rate->precision)
            attach(summary, derived, inverted(*rate->precision, rate->value, derived->value));
    }
}
