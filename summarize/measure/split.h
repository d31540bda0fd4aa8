// Sorts a profile's cost into buckets.
#pragma once

#include "summarize/measure/ruled_view.h"

// After the rules' buckets come two of profsum's own.
enum { BUCKET_OTHER_THREADS, BUCKET_UNLISTED, OWN_BUCKETS };

static inline size_t bucket_count(const Rules *rules) {
    return rules->buckets.len + OWN_BUCKETS;
}

Str bucket_name(const Rules *rules, size_t bucket);
// The bucket at this place in the display order.
size_t bucket_in_order(const Rules *rules, size_t place);
// Whether to show a bucket even when it is empty.
bool bucket_is_listed(const Rules *rules, size_t bucket);

// The part of a function's self cost that one rule won. Threads and callers can send parts of one
// function to different buckets.
typedef struct {
    uint32_t function, bucket;
    uint32_t rule; // in Rules.bucket_rules; NO_ID for the default
    double cost;
} Portion;

typedef struct {
    double whole;    // all threads, and the unlisted
    double *buckets; // they add up to the whole
    double *rules;   // by bucket rule: what it won
    double unresolved;
    VEC(Portion) portions;
} Split;

// The metric must be one that adds up.
Split split_view(Arena *arena, const RuledView *ruled);

// By place, which is a node in a thread: the bucket that self cost there would go to.
uint32_t *buckets_of_places(Arena *arena, const RuledView *ruled, const Row *places, size_t count);
