#include "summarize/measure/split.h"

Str bucket_name(const Rules *rules, size_t bucket) {
    if (bucket < rules->buckets.len)
        return rules->buckets.items[bucket].name;
    return bucket - rules->buckets.len == BUCKET_UNLISTED ? S("(unlisted)") : S("(other threads)");
}

size_t bucket_in_order(const Rules *rules, size_t place) {
    return place < rules->order.len ? rules->order.items[place] : place;
}

bool bucket_is_listed(const Rules *rules, size_t bucket) {
    return bucket < rules->buckets.len && rules->buckets.items[bucket].is_listed;
}

// By node: which stack tests hold for it or any of its callers.
static uint32_t *stack_states(Arena *arena, const RuledView *ruled) {
    const Profile *profile = ruled->view->profile;
    uint32_t *of_node = NEW_ARRAY(arena, uint32_t, profile->nodes.len);
    uint32_t *of_frame = NEW_ARRAY(arena, uint32_t, profile->frames.len);
    if (ruled->matcher->rules->stack_tests.len == 0)
        return of_node;
    for (size_t i = 0; i < profile->frames.len; i++)
        of_frame[i] = matcher_frame_state(ruled->matcher, ruled->facts[i].of[FIELD_SYMBOL],
                                          ruled->facts[i].of[FIELD_MODULE]);
    for (size_t i = 0; i < profile->nodes.len; i++) {
        Node node = profile->nodes.items[i];
        of_node[i] = matcher_join_states(ruled->matcher,
                                         node.parent == NO_ID ? EMPTY_STACK : of_node[node.parent],
                                         of_frame[node.frame]);
    }
    return of_node;
}

// The bucket rule for a frame in a thread and a stack state, or NO_ID.
static uint32_t rule_of(const RuledView *ruled, uint32_t frame, uint32_t thread, uint32_t stack) {
    Facts facts = ruled->facts[frame];
    facts.of[FIELD_THREAD] = thread;
    facts.of[FIELD_STACK] = stack;
    return matcher_bucket_rule(ruled->matcher, &facts);
}

static uint32_t bucket_of_rule(const Rules *rules, uint32_t rule) {
    return rule == NO_ID ? rules->default_bucket : rules->bucket_rules.items[rule].bucket;
}

// Most functions have one portion; a hash table finds the others.
typedef struct {
    Arena scratch;
    uint32_t *first; // by function
    IdMap later;
} PortionIndex;

// The place of the portion's number, NO_ID if it is new.
static uint32_t *portion_slot(PortionIndex *index, const Split *split, uint32_t function,
                              uint32_t rule) {
    uint32_t *first = &index->first[function];
    if (*first >= split->portions.len || split->portions.items[*first].rule == rule)
        return first;
    return map_slot(&index->scratch, &index->later, id_pair(function, rule));
}

static void fill_portions(Arena *arena, const RuledView *ruled, Split *split) {
    const View *view = ruled->view;
    PortionIndex index = {0};
    const uint32_t *states = stack_states(&index.scratch, ruled);
    index.first = NEW_ARRAY(&index.scratch, uint32_t, view->functions.len);
    for (size_t i = 0; i < view->functions.len; i++)
        index.first[i] = NO_ID;
    for (size_t i = 0; i < view->metric->self.len; i++) {
        Row row = view->profile->rows.items[i];
        uint32_t frame = view->frame_of_row[i];
        if (frame == NO_ID || view->metric->self.items[i] == 0)
            continue;
        uint32_t function = view->function_of_frame[frame];
        uint32_t rule = rule_of(ruled, frame, ruled->threads[row.thread], states[row.node]);
        uint32_t *id = portion_slot(&index, split, function, rule);
        if (*id >= split->portions.len) {
            *id = (uint32_t)split->portions.len;
            PUSH(arena, &split->portions,
                 (Portion){function, bucket_of_rule(ruled->matcher->rules, rule), rule, 0});
        }
        split->portions.items[*id].cost += view->metric->self.items[i];
    }
    arena_free(&index.scratch);
}

Split split_view(Arena *arena, const RuledView *ruled) {
    const View *view = ruled->view;
    const Rules *rules = ruled->matcher->rules;
    Split split = {.whole = view->whole};
    fill_portions(arena, ruled, &split);
    split.buckets = NEW_ARRAY(arena, double, bucket_count(rules));
    split.rules = NEW_ARRAY(arena, double, rules->bucket_rules.len);
    split.buckets[rules->buckets.len + BUCKET_OTHER_THREADS] = view->excluded;
    split.buckets[rules->buckets.len + BUCKET_UNLISTED] = view->unlisted;
    EACH (const Portion, portion, split.portions) {
        split.buckets[portion->bucket] += portion->cost;
        if (portion->rule != NO_ID)
            split.rules[portion->rule] += portion->cost;
        if (symbol_is_unresolved(view->functions.items[portion->function].name.symbol))
            split.unresolved += portion->cost;
    }
    return split;
}

uint32_t *buckets_of_places(Arena *arena, const RuledView *ruled, const Row *places, size_t count) {
    SCRATCH(scratch);
    const uint32_t *states = stack_states(&scratch, ruled);
    uint32_t *buckets = NEW_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t node = places[i].node, frame = ruled->view->profile->nodes.items[node].frame;
        uint32_t rule = rule_of(ruled, frame, ruled->threads[places[i].thread], states[node]);
        buckets[i] = bucket_of_rule(ruled->matcher->rules, rule);
    }
    return buckets;
}
