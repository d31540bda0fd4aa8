#include "base/number.h"

#include <math.h>

enum { LONGEST_NUMBER = 400, EXACT_DIGITS = 15 };

const unsigned char DIGITS_PLUS_ONE[256] = {
    ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['a'] = 11,
    12,        13, 14, 15, 16, ['A'] = 11, 12, 13, 14, 15, 16};

bool digits_fit_u64(Str digits, unsigned base) {
    uint64_t sum = 0;
    for (size_t i = 0; i < digits.len; i++)
        if (__builtin_mul_overflow(sum, base, &sum) ||
            __builtin_add_overflow(sum, digit_value(digits.data[i]), &sum))
            return false;
    return true;
}

bool parse_u64(Str text, unsigned base, uint64_t *value) {
    return take_u64(&text, base, value) && text.len == 0;
}

bool parse_address(Str text, uint64_t *value) {
    return take_prefix(&text, "0x") && parse_u64(text, 16, value);
}

static size_t count_digits(Str text) {
    size_t count = 0;
    while (count < text.len && is_digit(text.data[count]))
        count++;
    return count;
}

static size_t sign_length(Str text) {
    return str_first(text) == '-' || str_first(text) == '+';
}

static size_t exponent_length(Str text) {
    if ((str_first(text) | 0x20) != 'e')
        return 0;
    size_t start = 1 + sign_length(str_from(text, 1));
    size_t digits = count_digits(str_from(text, start));
    return digits ? start + digits : 0;
}

// Takes digits, adds them to the end of `sum`, and returns how many there were.
static inline size_t take_digits(Str *text, uint64_t *sum) {
    size_t count = 0;
    for (; count < text->len && is_digit(text->data[count]); count++)
        *sum = *sum * 10 + (uint64_t)(text->data[count] - '0');
    *text = str_from(*text, count);
    return count;
}

static double long_decimal(Str text) {
    char terminated[LONGEST_NUMBER + 1] = {0};
    memcpy(terminated, text.data, text.len);
    return strtod(terminated, NULL); // the program never leaves the C locale
}

bool take_double(Str *text, double *value) {
    // So many digits and their power of ten are exact doubles, so one division rounds right.
    static const double powers[EXACT_DIGITS + 1] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    Str rest = str_from(*text, sign_length(*text));
    uint64_t digits = 0;
    size_t whole = take_digits(&rest, &digits), fraction = 0;
    if (rest.len > 1 && rest.data[0] == '.' && is_digit(rest.data[1])) {
        rest = str_from(rest, 1);
        fraction = take_digits(&rest, &digits);
    }
    size_t exponent = exponent_length(rest), len = text->len - rest.len + exponent;
    if (whole + fraction == 0 || len > LONGEST_NUMBER)
        return false;
    double parsed;
    if (exponent || whole + fraction > EXACT_DIGITS)
        parsed = long_decimal(str_head(*text, len));
    else
        parsed = (text->data[0] == '-' ? -(double)digits : (double)digits) / powers[fraction];
    if (!isfinite(parsed))
        return false;
    *value = parsed;
    *text = str_from(*text, len);
    return true;
}

bool parse_double(Str text, double *value) {
    return take_double(&text, value) && text.len == 0;
}

static bool take_group_mark(Str *text, char decimal_mark) {
    static const char *const marks[] = {" ", "'", "\u00a0", "\u202f", "\u2009", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (take_prefix(text, marks[i]))
            return true;
    return take_prefix(text, decimal_mark == '.' ? "," : ".");
}

bool parse_localized(Str text, char mark, double *value) {
    char plain[LONGEST_NUMBER];
    size_t len = 0, group = 0;
    bool in_fraction = false;
    while (text.len && len < sizeof plain) {
        if (!in_fraction && len > 0 && !is_digit(text.data[0]) && take_group_mark(&text, mark)) {
            bool leads = group == 0;
            group = count_digits(text);
            if ((group != 2 && group != 3) || (leads && (plain[0] == '0' || len > 4)))
                return false;
            continue;
        }
        char c = text.data[0];
        if ((c == '.' && mark != '.') || (is_letter(c) && (c | 0x20) != 'e'))
            return false;
        in_fraction |= c == mark;
        plain[len++] = (char)(c == mark ? '.' : c);
        text = str_from(text, 1);
    }
    return text.len == 0 && group != 2 && parse_double((Str){plain, len}, value);
}

bool parse_decimal(Str text, double *value) {
    return parse_double(text, value) || (!str_has(text, ".") && parse_localized(text, ',', value));
}
