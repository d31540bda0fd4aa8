#include "summarize/model/quantity.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>

bool quantities_equal(const Quantity *a, const Quantity *b) {
    return a == b || (a && b && str_equal(a->name, b->name));
}

Str quantity_words(const Quantity *quantity) {
    if (!quantity)
        return S("share of the profile");
    return quantity->words ? str(quantity->words) : quantity->title;
}

Str quantity_brief(const Quantity *quantity) {
    return quantity && quantity->brief ? str(quantity->brief) : quantity_words(quantity);
}

Str quantity_noun(const Quantity *quantity) {
    return quantity && quantity->noun ? str(quantity->noun) : quantity_words(quantity);
}

Str quantity_phrase(Arena *arena, const Quantity *quantity, bool is_program) {
    if (!is_program || !quantity || quantity->per != PER_REQUEST)
        return quantity_words(quantity);
    return quantity->metric.len ? format(arena, NAME " per run", ARG(quantity->metric))
                                : quantity_noun(quantity);
}

Str quantity_title(Arena *arena, const Quantity *quantity, bool is_program) {
    if (!quantity)
        return S("");
    if (!is_program || quantity->per != PER_REQUEST)
        return quantity->title;
    if (!quantity->noun)
        return quantity_phrase(arena, quantity, is_program);
    return format(arena, "%c%s", toupper(quantity->noun[0]), quantity->noun + 1);
}

Str public_name(const Quantity *quantity) {
    return quantity ? quantity->name : S("");
}

const Measurement *find_measurement(Measurements list, Str name) {
    EACH (const Measurement, measurement, list)
        if (str_equal(measurement->quantity->name, name))
            return measurement;
    return NULL;
}

double measured(Measurements list, const Quantity *quantity) {
    const Measurement *found = find_measurement(list, quantity->name);
    return found ? found->value : NAN;
}
