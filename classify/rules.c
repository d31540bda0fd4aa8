#include "classify/rules.h"

#include <math.h>

uint32_t rules_bucket(Rules *rules, Str name) {
    uint32_t id = intern(&rules->arena, &rules->bucket_names, name);
    EXTEND(&rules->arena, &rules->buckets, (size_t)id + 1, (Bucket){name, false});
    return id;
}

static void put_users_first(Rules *rules) {
    Rules sorted = {0};
    for (int built_in = 0; built_in < 2; built_in++) {
        EACH (const SourceRule, source, rules->sources)
            if (source->is_built_in == built_in)
                PUSH(&rules->arena, &sorted.sources, *source);
        EACH (const Measure, measure, rules->measures)
            if (measure->is_built_in == built_in)
                PUSH(&rules->arena, &sorted.measures, *measure);
    }
    rules->sources = sorted.sources;
    rules->measures = sorted.measures;
}

void rules_finish(Rules *rules) {
    rules->default_bucket =
        rules_bucket(rules, rules->default_name.len ? rules->default_name : S("Other"));
    for (uint32_t id = 0; id < rules->buckets.len; id++)
        if (!rules->buckets.items[id].is_listed)
            PUSH(&rules->arena, &rules->order, id);
    put_users_first(rules);
}

void rules_free(Rules *rules) {
    arena_free(&rules->arena);
}

double widened_limit(const Gate *gate, Unit unit, double before) {
    double ignored = gate->ignored_unit == UNIT_COUNT
                         ? gate->ignored
                         : unit_convert(gate->ignored, gate->ignored_unit, unit);
    double ignored_pct = before > 0 ? 100 * ignored / before : 0;
    if (ignored_pct <= fabs(gate->limit))
        return gate->limit;
    return gate->relation == AT_MOST || gate->relation == BELOW ? ignored_pct : -ignored_pct;
}

bool gate_limit_in(const Gate *gate, Unit unit, double *limit, Error *error) {
    bool is_bare = gate->form != LIMIT_OF_AMOUNT || gate->limit_unit == UNIT_COUNT;
    *limit = is_bare ? gate->limit : unit_convert(gate->limit, gate->limit_unit, unit);
    if (isinf(*limit))
        return FAIL_AT(error, gate->limit_place, 0, "the limit is too large");
    return !isnan(*limit) ||
           FAIL_AT(error, gate->limit_place, 0, "the limit " NAME " is not in a unit of " NAME,
                   ARG(gate->limit_text), ARG(gate->subject_text));
}
