#include "summarize/model/precision.h"

const Precision *find_precision(Precisions list, Str quantity) {
    EACH (const Precision, precision, list)
        if (str_equal(precision->quantity, quantity))
            return precision;
    return NULL;
}

Precision *precision_of(Arena *arena, Precisions *list, Str quantity) {
    EACH (Precision, precision, *list)
        if (str_equal(precision->quantity, quantity))
            return precision;
    // A harness has thousands of repeats, and most of them one entry.
    if (!list->cap)
        *list = (Precisions){NEW(arena, Precision), 0, 1};
    PUSH(arena, list, (Precision){.quantity = quantity});
    return LAST(*list);
}
