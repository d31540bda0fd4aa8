// From stacks that grew evenly to the function of the user's that answers for them.
#pragma once

#include "summarize/explain/growth.h"

typedef struct {
    uint32_t function; // a library's if the stacks show none of the user's that answers for them
    const bool *stacks;
} Culprit;

// The culprit's stacks are the given ones that pass through it, and any that grew for its reason.
Culprit find_culprit(const GrowthSearch *search, const bool *stacks);

// Where all grew alike, nothing stands out, as in a benchmark of one function. This is the
// innermost edited function that holds nearly all the growth; its stacks are NULL if there is none.
Culprit find_edited_holder(const GrowthSearch *search);
