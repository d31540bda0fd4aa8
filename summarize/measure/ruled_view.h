// Applies renames, skips and a thread filter to a profile, giving a view of it.
#pragma once

#include "classify/matcher.h"
#include "summarize/model/view.h"

typedef struct {
    const View *view;
    Matcher *matcher;
    Facts *facts;      // by frame, after renaming; without thread or stack
    uint32_t *threads; // by thread: its text after renaming
} RuledView;

// `thread` may be NULL for all threads. Names in the view live as long as the matcher.
RuledView ruled_view(Arena *arena, Matcher *matcher, const Profile *profile, const Metric *metric,
                     const Pattern *thread, bool split_modules);

// By function: whether its name matches. Counts those that do in `count`.
bool *matching_functions(Arena *arena, const RuledView *ruled, const Pattern *pattern,
                         size_t *count);
