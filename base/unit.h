// The units that rules, profiles and reports share.
#pragma once

#include "base/str.h"

typedef enum {
    UNIT_COUNT, // a plain number
    UNIT_NANOSECONDS,
    UNIT_MICROSECONDS,
    UNIT_MILLISECONDS,
    UNIT_SECONDS,
    UNIT_BYTES,
    UNIT_KILOBYTES,
    UNIT_MEGABYTES,
    UNIT_GIGABYTES,
    UNIT_KIBIBYTES,
    UNIT_MEBIBYTES,
    UNIT_GIBIBYTES,
    UNIT_PERCENT,
    UNIT_KIND_COUNT,
} Unit;

typedef enum { PER_NOTHING, PER_REQUEST, PER_SECOND } Per;

// As JSON and snapshots spell them.
extern const char *const UNIT_NAMES[UNIT_KIND_COUNT];

// The unit with a symbol such as "ms" or "MiB"; UNIT_COUNT if there is none.
Unit unit_of_symbol(Str symbol);
// What follows a number: " ms", "%" or "".
const char *unit_suffix(Unit unit);
// Whether it is a unit of time or of size.
bool unit_has_multiples(Unit unit);
// Of ns, us, ms and s, or of bytes, KiB, MiB and GiB: the smallest in which an amount rounds to
// less than 1,000. `unit` itself if it has no multiples, or if the amount is zero or NaN.
Unit unit_to_suit(Unit unit, double amount);
// NaN unless both units measure the same thing.
double unit_convert(double value, Unit from, Unit to);
