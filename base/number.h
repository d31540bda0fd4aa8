// Numbers from slices, whatever the locale. `take_` functions advance past what they read and
// change nothing on failure; `parse_` functions need the whole slice to be the number.
#pragma once

#include "base/str.h"

// By byte: its value as a hexadecimal digit, plus one; 0 if it is none.
extern const unsigned char DIGITS_PLUS_ONE[256];

// Above 15 for a byte that is no digit.
static inline unsigned digit_value(char c) {
    return DIGITS_PLUS_ONE[(unsigned char)c] - 1U;
}

bool digits_fit_u64(Str digits, unsigned base);

// Digits in base 10 or 16, without sign or prefix. Fails on overflow.
static inline bool take_u64(Str *text, unsigned base, uint64_t *value) {
    enum { ALWAYS_FITS = 16 };
    uint64_t sum = 0;
    size_t len = 0;
    for (; len < text->len; len++) {
        char c = text->data[len];
        unsigned digit = base == 10 ? (unsigned)(c - '0') : digit_value(c);
        if (digit >= base)
            break;
        sum = sum * base + digit;
    }
    if (len == 0 || (len > ALWAYS_FITS && !digits_fit_u64((Str){text->data, len}, base)))
        return false;
    *value = sum;
    *text = (Str){text->data + len, text->len - len};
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
