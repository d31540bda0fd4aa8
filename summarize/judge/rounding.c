#include "summarize/judge/rounding.h"

static Rounding rounding_in(const RunSummary *run, Str quantity) {
    const Measurement *found = find_measurement(run->measurements, quantity);
    return found && found->precision ? found->precision->rounding : (Rounding){0};
}

// Where runs differ by half a step or more, some are rounded up and others down. That is noise,
// which their interval has already.
Unrounded unround(Arena *arena, const Arm *arm, Str quantity, Sample stated) {
    double *low = NEW_ARRAY(arena, double, stated.count),
           *high = NEW_ARRAY(arena, double, stated.count), widest_step = 0;
    for (size_t i = 0; i < stated.count; i++) {
        Rounding rounding = rounding_in(arm->runs.items[i], quantity);
        low[i] = stated.values[i] - fmin(rounding.below, stated.values[i]);
        high[i] = stated.values[i] + rounding.above;
        widest_step = fmax(widest_step, rounding.below + rounding.above);
    }
    if (sqrt(sample_variance(sample_present(arena, stated))) >= widest_step / 2)
        for (size_t i = 0; i < stated.count; i++)
            low[i] = high[i] = (low[i] + high[i]) / 2;
    return (Unrounded){{low, stated.count}, {high, stated.count}, widest_step > 0};
}
