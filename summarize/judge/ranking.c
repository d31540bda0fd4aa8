#include "summarize/judge/ranking.h"

#include "summarize/compare/suite_noise.h"

const QuantityChange *leading_change(const Analysis *suite, const Comparison *comparison) {
    const Gate *gate = suite->deciding ? suite->deciding->gate : NULL;
    EACH (const QuantityChange, change, comparison->quantities)
        if (gate && gate->subject == SUBJECT_VALUE && str_equal(change->quantity->name, gate->name))
            return change;
    return comparison->cost;
}

static Standings list_standings(Arena *arena, const Analysis *suite) {
    Standings standings = {0};
    for (size_t i = 0; i < suite->scenarios.len; i++) {
        const Analysis *scenario = suite->scenarios.items[i];
        if (!scenario->comparisons.len)
            PUSH(arena, &standings, (Standing){.scenario = scenario});
        for (size_t k = 0; k < scenario->comparisons.len; k++) {
            const Comparison *comparison = scenario->comparisons.items[k];
            PUSH(arena, &standings,
                 (Standing){scenario, comparison, leading_change(suite, comparison)});
        }
    }
    return standings;
}

// NaN where the profiles cannot measure the change. Arms that shared a CPU have no drift to remove.
static double p_by_profiles(const Standing *standing) {
    const Comparison *comparison = standing->comparison;
    if (!standing->change || standing->change->quantity != &CPU_COST ||
        shares_cpu(comparison->schedule))
        return NAN;
    const Correction *correction = &comparison->correction;
    return correction->is_possible && correction->yardstick == YARDSTICK_SOUND
               ? correction->p_after_search
               : NAN;
}

// The profiles miss what slows everything alike, so they speak only where the totals are unclear.
static void weigh_evidence(Standings standings, double confidence) {
    SCRATCH(scratch);
    double *totals_p = NEW_ARRAY(&scratch, double, standings.len),
           *profiles_p = NEW_ARRAY(&scratch, double, standings.len);
    bool *by_totals = NEW_ARRAY(&scratch, bool, standings.len),
         *by_profiles = NEW_ARRAY(&scratch, bool, standings.len);
    for (size_t i = 0; i < standings.len; i++) {
        const Standing *standing = &standings.items[i];
        totals_p[i] = standing->change ? p_in_suite(&standing->change->relative) : NAN;
        profiles_p[i] = p_by_profiles(standing);
    }
    benjamini_hochberg(totals_p, standings.len, confidence, by_totals);
    benjamini_hochberg(profiles_p, standings.len, confidence, by_profiles);
    for (size_t i = 0; i < standings.len; i++) {
        Standing *standing = &standings.items[i];
        if (!standing->change)
            continue;
        standing->is_clear = by_totals[i] || by_profiles[i];
        standing->is_by_profiles = by_profiles[i] && !by_totals[i];
        standing->best = standing->is_by_profiles ? standing->comparison->correction.change.interval
                                                  : standing->change->relative.interval;
    }
}

typedef enum { TIER_NOT_COMPARED, TIER_BETTER, TIER_UNCLEAR, TIER_WORSE } Tier;

// A rise from zero is more than any percentage.
static double worse_pct(const Standing *standing) {
    if (!standing->change)
        return 0;
    double change = isnan(standing->best.value) ? INFINITY : standing->best.value;
    return standing->change->quantity->better == BETTER_HIGHER ? -change : change;
}

static Tier tier_of(const Standing *standing) {
    if (!standing->change)
        return TIER_NOT_COMPARED;
    if (!standing->is_clear)
        return TIER_UNCLEAR;
    return worse_pct(standing) > 0 ? TIER_WORSE : TIER_BETTER;
}

static int compare_standings(const Standing *x, const Standing *y) {
    int order = ORDER(tier_of(y), tier_of(x));
    return order ? order : ORDER(worse_pct(y), worse_pct(x));
}

static bool is_open_on(const GateResult *result, const Gate *gate, const Standing *standing) {
    return result->gate == gate && result->comparison == standing->comparison &&
           result->verdict == VERDICT_INCONCLUSIVE;
}

static bool is_clearly_beyond(const Gate *gate, const Standing *standing) {
    if (tier_of(standing) != TIER_WORSE || !str_equal(gate->name, standing->change->quantity->name))
        return false;
    EACH (const GateResult, result, standing->scenario->gates)
        if (is_open_on(result, gate, standing))
            return !is_within(result->limit, standing->best.value);
    return false;
}

// Among many noisy totals the largest is likely to be luck, so a clear rise tells more.
static void prefer_clear_rise(Analysis *suite, Standings standings) {
    const GateResult *deciding = suite->deciding;
    if (!deciding || deciding->verdict != VERDICT_INCONCLUSIVE || deciding->was_cut_short ||
        deciding->gate->form != LIMIT_OF_RATIO)
        return;
    const Standing *worst = NULL;
    EACH (const Standing, standing, standings)
        if (is_clearly_beyond(deciding->gate, standing) &&
            (!worst || compare_standings(standing, worst) < 0))
            worst = standing;
    EACH (const GateResult, result, suite->gates)
        if (worst && is_open_on(result, deciding->gate, worst))
            suite->deciding = result;
}

// The standings of one scenario, which stay together.
typedef struct {
    Standings all;
    const Standing *worst;
} Entry;

static int compare_entries(const void *a, const void *b, void *context) {
    const Standing *x = ((const Entry *)a)->worst, *y = ((const Entry *)b)->worst;
    const GateResult *deciding = ((const Analysis *)context)->deciding;
    int order = 0;
    if (deciding)
        order = ORDER(str_equal(y->scenario->scenario, deciding->scenario),
                      str_equal(x->scenario->scenario, deciding->scenario));
    if (!order)
        order = ORDER(y->scenario->verdict, x->scenario->verdict);
    if (!order)
        order = compare_standings(x, y);
    return order ? order : str_compare_natural(x->scenario->scenario, y->scenario->scenario);
}

void rank_scenarios(Arena *arena, Analysis *suite) {
    SCRATCH(scratch);
    Standings standings = list_standings(&scratch, suite);
    weigh_evidence(standings, suite->settings->confidence);
    prefer_clear_rise(suite, standings);
    VEC(Entry) entries = {0};
    EACH (Standing, standing, standings) {
        if (!entries.len || LAST(entries)->worst->scenario != standing->scenario)
            PUSH(&scratch, &entries, (Entry){.all.items = standing, .worst = standing});
        Entry *entry = LAST(entries);
        entry->all.len++;
        if (compare_standings(standing, entry->worst) < 0)
            entry->worst = standing;
    }
    SORT_WITH(entries, compare_entries, suite);
    for (size_t i = 0; i < entries.len; i++) {
        suite->scenarios.items[i] = entries.items[i].worst->scenario;
        PUSH_ALL(arena, &suite->standings, entries.items[i].all);
    }
}
