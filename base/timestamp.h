// Moments as seconds since 1970, to and from text.
#pragma once

#include "base/text.h"

// Takes an ISO 8601 date, with or without a time and a zone (UTC by default), or seconds since
// 1970. NaN for anything else, such as a duration.
double parse_timestamp(Str text);

// Such as "2025-03-01T12:00:00Z"; empty for NaN.
Str format_timestamp(Arena *arena, double seconds);

// By the monotonic clock, so only differences mean anything.
double now_s(void);
