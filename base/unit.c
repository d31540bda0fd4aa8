#include "base/unit.h"

#include <math.h>

const char *const UNIT_NAMES[UNIT_KIND_COUNT] = {
    "count",     "nanoseconds", "microseconds", "milliseconds", "seconds",   "bytes",  "kilobytes",
    "megabytes", "gigabytes",   "kibibytes",    "mebibytes",    "gibibytes", "percent"};

static const struct {
    const char *suffix, *other_symbols[3];
    Unit base;
    double size;
} UNITS[UNIT_KIND_COUNT] = {
    [UNIT_COUNT] = {"", {0}, UNIT_COUNT, 1},
    [UNIT_NANOSECONDS] = {" ns", {0}, UNIT_NANOSECONDS, 1},
    [UNIT_MICROSECONDS] = {" us", {0}, UNIT_NANOSECONDS, 1e3},
    [UNIT_MILLISECONDS] = {" ms", {0}, UNIT_NANOSECONDS, 1e6},
    [UNIT_SECONDS] = {" s", {0}, UNIT_NANOSECONDS, 1e9},
    [UNIT_BYTES] = {" bytes", {"B"}, UNIT_BYTES, 1},
    [UNIT_KILOBYTES] = {" kB", {"KB"}, UNIT_BYTES, 1e3},
    [UNIT_MEGABYTES] = {" MB", {0}, UNIT_BYTES, 1e6},
    [UNIT_GIGABYTES] = {" GB", {0}, UNIT_BYTES, 1e9},
    [UNIT_KIBIBYTES] = {" KiB", {0}, UNIT_BYTES, 1 << 10},
    [UNIT_MEBIBYTES] = {" MiB", {0}, UNIT_BYTES, 1 << 20},
    [UNIT_GIBIBYTES] = {" GiB", {0}, UNIT_BYTES, 1 << 30},
    [UNIT_PERCENT] = {"%", {"pp", "pct"}, UNIT_PERCENT, 1},
};

Unit unit_of_symbol(Str symbol) {
    for (Unit unit = 0; unit < UNIT_KIND_COUNT; unit++)
        if (str_equal(symbol, trim(str(UNITS[unit].suffix))) ||
            str_among(symbol, UNITS[unit].other_symbols))
            return unit;
    return UNIT_COUNT;
}

const char *unit_suffix(Unit unit) {
    return UNITS[unit].suffix;
}

bool unit_has_multiples(Unit unit) {
    return UNITS[unit].base == UNIT_NANOSECONDS || UNITS[unit].base == UNIT_BYTES;
}

Unit unit_to_suit(Unit unit, double amount) {
    static const Unit times[] = {UNIT_NANOSECONDS, UNIT_MICROSECONDS, UNIT_MILLISECONDS,
                                 UNIT_SECONDS},
                      sizes[] = {UNIT_BYTES, UNIT_KIBIBYTES, UNIT_MEBIBYTES, UNIT_GIBIBYTES};
    if (!unit_has_multiples(unit) || amount == 0 || isnan(amount))
        return unit;
    const Unit *multiples = UNITS[unit].base == UNIT_BYTES ? sizes : times;
    size_t i = 0;
    while (i + 1 < COUNT_OF(times) && round(unit_convert(fabs(amount), unit, multiples[i])) >= 1000)
        i++;
    return multiples[i];
}

double unit_convert(double value, Unit from, Unit to) {
    return UNITS[from].base == UNITS[to].base ? value * UNITS[from].size / UNITS[to].size : NAN;
}
