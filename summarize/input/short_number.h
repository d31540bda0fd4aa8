// Numbers of up to seven digits, read eight bytes at once. A loop over digits ends at a point that
// the processor cannot predict, and on a large profile that costs more than all its other work.
//
// The eight bytes from where a number starts must be readable, as they are in a stream's window.
#pragma once

#include "base/str.h"

#include <endian.h>

#define EACH_BYTE(value) (0x0101010101010101U * (value))

// The first byte is the lowest.
static inline uint64_t load_word(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

// Sets the top bit of each byte that lies in this range of ASCII, and no other bit.
static inline uint64_t bytes_within(uint64_t word, unsigned first, unsigned last) {
    uint64_t low = word & EACH_BYTE(0x7f);
    return (low + EACH_BYTE(0x80 - first)) & ~(low + EACH_BYTE(0x7f - last)) & ~word &
           EACH_BYTE(0x80);
}

// Takes the digits at the start of the text, given their values by byte, and `others`, in which the
// first byte that is no digit is the first with a bit set.
static inline bool take_word_of_digits(Str *text, uint64_t digits, uint64_t others, unsigned base,
                                       uint32_t *value) {
    size_t len = others ? (size_t)__builtin_ctzll(others) / 8 : 0;
    if (len == 0 || len > text->len)
        return false;
    digits <<= 64 - 8 * len; // as if it had leading zeros
    digits = (digits * base + (digits >> 8)) & 0x00ff00ff00ff00ffU;
    digits = (digits * base * base + (digits >> 16)) & 0x0000ffff0000ffffU;
    *value = (uint32_t)(digits * base * base * base * base + (digits >> 32));
    *text = (Str){text->data + len, text->len - len};
    return true;
}

// Both take nothing where there is no digit, or more than seven.
static inline bool take_short_decimal(Str *text, uint32_t *value) {
    uint64_t digits = load_word(text->data) ^ EACH_BYTE('0');
    uint64_t above_nine = (digits | (digits + EACH_BYTE(6))) & EACH_BYTE(0xf0);
    return take_word_of_digits(text, digits, above_nine, 10, value);
}

static inline __attribute__((always_inline)) bool take_short_hex(Str *text, uint32_t *value) {
    uint64_t word = load_word(text->data), letters = bytes_within(word | EACH_BYTE(0x20), 'a', 'f');
    uint64_t others = (bytes_within(word, '0', '9') | letters) ^ EACH_BYTE(0x80);
    return take_word_of_digits(text, (word & EACH_BYTE(0xf)) + (letters >> 7) * 9, others, 16,
                               value);
}
