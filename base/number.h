// Numbers from slices, whatever the locale. `take_` functions advance past what they read and
// change nothing on failure; `parse_` functions need the whole slice to be the number.
#pragma once

#include "base/str.h"

// The value of a hexadecimal digit; 16 for any other byte.
static inline unsigned digit_value(char c) {
    unsigned decimal = (unsigned)(c - '0'), letter = (unsigned)((c | 0x20) - 'a');
    return decimal < 10 ? decimal : letter < 6 ? letter + 10 : 16;
}

// Digits in base 10 or 16, without sign or prefix. Fails on overflow.
static inline bool take_u64(Str *text, unsigned base, uint64_t *value) {
    uint64_t sum = 0;
    size_t len = 0;
    for (unsigned digit; len < text->len && (digit = digit_value(text->data[len])) < base; len++)
        if (__builtin_mul_overflow(sum, base, &sum) || __builtin_add_overflow(sum, digit, &sum))
            return false;
    if (len == 0)
        return false;
    *value = sum;
    *text = str_from(*text, len);
    return true;
}

bool parse_u64(Str text, unsigned base, uint64_t *value);
// "0x" and hexadecimal digits.
bool parse_address(Str text, uint64_t *value);

// A finite decimal number, with optional sign, fraction and exponent.
bool take_double(Str *text, double *value);
bool parse_double(Str text, double *value);

// A number whose decimal mark is `mark` ('.' or ','). The other one, apostrophes and any kind of
// space may group the digits before it in threes (or twos, as in India).
bool parse_localized(Str text, char mark, double *value);

// A number without digit groups, whose decimal mark may be a point or a comma.
bool parse_decimal(Str text, double *value);
