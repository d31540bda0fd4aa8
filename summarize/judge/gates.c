#include "summarize/judge/gates.h"

#include "summarize/judge/evidence.h"
#include "summarize/judge/rounding.h"

static Unit limit_unit(const Gate *gate) {
    const Quantity *quantity = gate_quantity(gate);
    return quantity && gate->form == LIMIT_OF_AMOUNT ? quantity->unit : gate->limit_unit;
}

GateResult gate_without_arm(const Gate *gate, Str reason) {
    Interval unknown = {NAN, NAN, NAN};
    double limit = gate->limit_unit == UNIT_COUNT
                       ? gate->limit
                       : unit_convert(gate->limit, gate->limit_unit, limit_unit(gate));
    return (GateResult){.gate = gate,
                        .arm_name = S(""),
                        .verdict = VERDICT_NO_DATA,
                        .reason = reason,
                        .grounds = {.topics = ALL_TOPICS, .subject = gate->subject_text},
                        .limit = {gate->relation, limit, gate->has_reference, gate->is_guard},
                        .unit = limit_unit(gate),
                        .least = unknown,
                        .most = unknown,
                        .detectable = NAN,
                        .runs_needed = NAN,
                        .runs_with_luck = NAN};
}

GateResult gate_without_data(const Gate *gate, const Arm *arm, Str reason) {
    GateResult result = gate_without_arm(gate, reason);
    result.arm = arm;
    result.arm_name = arm->name;
    return result;
}

// More runs decide once the interval clears the limit, or zero if the estimate is beyond the limit.
static void add_outlook(GateResult *result, const Change *change) {
    double scale = result->gate->form == LIMIT_OF_RATIO ? 100 : 1;
    double target = result->limit.value / scale;
    double detectable = detectable_difference(change->estimate, change->confidence);
    if (change->is_in_logs) {
        target = log1p(target);
        detectable = expm1(detectable);
    }
    if (is_tolerance(result->limit) && !is_within(result->limit, change->interval.value))
        target = 0;
    result->detectable = scale * detectable;
    if (change->runs == 1)
        result->reason = S("the tool's own spread is too wide to tell; record several runs");
    if (change->is_from_past)
        result->reason = S("the history's commits differ too much from each other to tell");
    Estimate estimate = change->estimate;
    double distance = fabs(estimate.value - target);
    result->runs_needed = runs_needed(estimate, change->confidence, change->runs, distance);
    result->runs_with_luck =
        runs_needed(estimate, change->confidence, change->runs, distance + estimate.standard_error);
}

// How many chances to fail wrongly all the looks of a recording come to, since each sees mostly the
// rounds that the one before saw. tests/unit/stopping_test.c measures the rate that is left.
enum { CHANCES_OF_ALL_LOOKS = 10 };

static bool went_on_until_decided(const Arm *arm) {
    return !isnan(arm->runs.items[0]->recording->most_rounds);
}

static Change at_one_chance_in(const GateResult *result, Change change, size_t chances) {
    change.confidence = 1 - (1 - change.confidence) / (double)chances;
    change.interval = interval_at(&change, change.confidence, result->gate->form == LIMIT_OF_RATIO);
    return change;
}

// Each scenario and each look is another chance to fail wrongly, so a failure must hold at a level
// that shares one chance among them all. A guard is strict enough for the looks as it is.
//
// A few runs seldom reach that level alone, so the other scenarios may vouch for their noise. A
// recording makes more rounds instead, so that a scenario that it has decided stays decided.
static void allow_for_chances(GateResult *result, const Change *change) {
    size_t chances = result->scenario_count;
    bool has_looks = went_on_until_decided(result->arm);
    if (has_looks && !result->gate->is_guard)
        chances *= CHANCES_OF_ALL_LOOKS;
    if (result->verdict != VERDICT_FAIL || chances < 2)
        return;
    if (is_moderated(change->moderation) && !has_looks) {
        chances *= TESTS_OF_MODERATED;
        Change helped = *change;
        helped.estimate = moderated(change->estimate, change->moderation);
        helped = at_one_chance_in(result, helped, chances);
        if (decide(result->limit, helped.interval) == VERDICT_FAIL)
            return;
    }
    Change strict = at_one_chance_in(result, *change, chances);
    if (decide(result->limit, strict.interval) == VERDICT_FAIL)
        return;
    result->verdict = VERDICT_INCONCLUSIVE;
    result->fails_alone = result->scenario_count > 1;
    if (result->fails_alone)
        result->reason = S("among this many scenarios, it could be chance; record more runs");
    add_outlook(result, &strict);
}

static void conclude(GateResult *result, const Change *least, const Change *most) {
    Limit limit = result->limit;
    Verdict first = decide(limit, least->interval), second = decide(limit, most->interval);
    bool spans_limit = limit.relation == EQUAL && least->interval.value < limit.value &&
                       most->interval.value > limit.value;
    result->least = least->interval;
    result->most = most->interval;
    result->verdict = first == second && !spans_limit ? first : VERDICT_INCONCLUSIVE;
    if (isnan(least->interval.value) && isnan(most->interval.value))
        result->reason = S("the reference is zero, so there is no relative change");
    else if (first != second || spans_limit)
        result->reason = S("the profile does not list enough to tell");
    else if (first == VERDICT_INCONCLUSIVE)
        add_outlook(result, most);
    allow_for_chances(result, is_ceiling(limit) ? least : most);
}

static bool judges_worst_run(const Gate *gate) {
    const Quantity *quantity = gate_quantity(gate);
    return gate->relation == EQUAL ||
           (quantity && quantity->combination == COMBINE_WORST && !gate->is_guard);
}

// For `==`, the worst run is the farthest from `target`.
static Sample worst_run(Arena *arena, Limit limit, Sample sample, double target) {
    double *worst = NEW(arena, double), most_badness = -INFINITY;
    for (size_t i = 0; i < sample.count; i++) {
        double value = sample.values[i], badness = is_ceiling(limit) ? value : -value;
        if (limit.relation == EQUAL)
            badness = fabs(value - target);
        if (badness > most_badness) {
            most_badness = badness;
            *worst = value;
        }
    }
    return (Sample){worst, 1};
}

// The subject's level or, for a gate with a reference, its change.
static Change estimate_subject(Arena *arena, const GateResult *result, Sample arm, Sample reference,
                               Design design) {
    const Gate *gate = result->gate;
    if (judges_worst_run(gate)) {
        double target = gate->has_reference ? sample_mean(sample_present(arena, reference))
                                            : result->limit.value;
        arm = worst_run(arena, result->limit, arm, target);
        reference = worst_run(arena, result->limit, reference, target);
    }
    if (gate->has_reference)
        return gate->form == LIMIT_OF_RATIO ? relative_change(arena, arm, reference, design)
                                            : absolute_change(arena, arm, reference, design);
    Change level = level_of(arena, arm, design);
    // A part of a profile lies between none of it and all.
    if (gate->subject != SUBJECT_VALUE) {
        level.interval.low = fmax(level.interval.low, 0);
        if (result->unit == UNIT_PERCENT)
            level.interval.high = fmin(level.interval.high, 100);
    }
    return level;
}

// Why the evidence of two arms can give no verdict at all; "" if it can.
static Str why_unusable(Arena *arena, const Gate *gate, Form form, const Evidence *now,
                        const Evidence *before) {
    if (!now->first || !before->first)
        return now->first ? before->problem : now->problem;
    if (!now->matched && gate->pattern)
        return format(arena, "no function matches " NAME, ARG(gate->pattern->spelled));
    if (!readings_are_alike(now->first, before->first))
        return format(arena, "the arms measure different things: " NAME " and " NAME,
                      ARG(now->first->metric), ARG(before->first->metric));
    if (form == AS_AMOUNT && gate->subject != SUBJECT_VALUE &&
        (now->first->unit != before->first->unit || now->first->unit == UNIT_PERCENT))
        return S("the profiles' amounts are not in one unit; gate a share, or count requests");
    return S("");
}

int gate_status(const GateResult *result, bool is_strict) {
    return result->gate->only_warns
               ? 0
               : verdict_status(result->verdict, is_strict || result->was_cut_short);
}

void withhold_pass(GateResult *result, Str reason) {
    if (result->verdict == VERDICT_FAIL)
        return;
    result->verdict = VERDICT_NO_DATA;
    result->reason = reason;
    result->least = result->most = (Interval){NAN, NAN, NAN};
    result->detectable = result->runs_needed = NAN;
    result->is_single_run = false;
}

static bool matches_in_any_arm(Arms arms, size_t index) {
    EACH (const Arm, arm, arms)
        for (size_t i = 0; i < arm->runs.len; i++)
            if (arm->runs.items[i]->readings[index].matched)
                return true;
    return false;
}

static bool is_always_beyond(Limit limit, const Evidence *evidence) {
    Sample best = is_ceiling(limit) ? evidence->low : evidence->high;
    for (size_t i = 0; i < best.count; i++)
        if (!isnan(best.values[i]) && is_within(limit, best.values[i]))
            return false;
    return true;
}

// Two failures need no interval: every run is beyond an absolute limit, or something rose from
// zero, which is more than any percentage.
static void heed_plain_failure(Arena *arena, GateResult *result, const Evidence *now,
                               const Change *least) {
    const Gate *gate = result->gate;
    if (result->verdict != VERDICT_INCONCLUSIVE || gate->relation == EQUAL)
        return;
    bool is_real = judges_worst_run(gate) || least->is_exact ||
                   least->p * (double)result->scenario_count < 1 - least->confidence;
    if (!gate->has_reference && is_always_beyond(result->limit, now)) {
        result->verdict = VERDICT_FAIL;
        result->reason = S("every run is beyond the limit");
        result->detectable = result->runs_needed = NAN;
    } else if (gate->form == LIMIT_OF_RATIO && is_ceiling(result->limit) && least->from == 0 &&
               least->to > 0 && is_real) {
        result->verdict = VERDICT_FAIL;
        result->reason =
            format(arena, "it rose from zero to %.*s",
                   ARG(least->to < 1 ? format(arena, "%.2g", least->to)
                                     : format_grouped(arena, least->to,
                                                      least->to == floor(least->to) ? 0 : 2)));
    }
}

// Whether the limit is broken against a history's newest commit, or against those before it.
static bool hinges_on_newest_commit(const GateResult *result, const Change *change) {
    if (result->verdict != VERDICT_INCONCLUSIVE || result->gate->is_guard ||
        !change->is_from_past || change->estimate.outlier_pull == 0)
        return false;
    Change former = *change;
    former.estimate.value -= change->estimate.outlier_pull;
    Interval other = interval_at(&former, change->confidence, result->gate->form == LIMIT_OF_RATIO);
    return !is_within(result->limit, change->interval.value) ||
           !is_within(result->limit, other.value);
}

static Design design_of(const Judge *judge, const GateResult *result, const Arm *reference,
                        const Evidence *now, const Evidence *before) {
    Design design = {.is_exact = now->first->is_exact && before->first->is_exact,
                     .confidence = judge->settings->confidence,
                     .arm_counting_error = sample_counts_error(now->counts)};
    if (reference) {
        design.is_paired = result->comparison->is_paired;
        design.past = reference->past;
        design.reference_counting_error = sample_counts_error(before->counts);
    }
    if (result->gate->subject == SUBJECT_VALUE) {
        design.arm_spread = stated_spread(result->arm, result->gate->name);
        design.reference_spread =
            stated_spread(reference ? reference : result->arm, result->gate->name);
    }
    // No number of samples proves a share of zero, so such a limit asks only that none be seen.
    if (is_ceiling(result->limit) && result->limit.value == 0 && now->counts.hits == 0)
        design.arm_counting_error = design.reference_counting_error = 0;
    return design;
}

// A verdict must hold wherever, within their rounding, the true figures lie. Where the rounding
// matters more than the noise, no number of runs would decide.
static void heed_rounding(Arena *arena, GateResult *result, Unrounded now, Unrounded before,
                          Design design) {
    if (!now.is_rounded && !before.is_rounded)
        return;
    Limit limit = result->limit;
    Change least = estimate_subject(arena, result, now.low, before.high, design),
           most = estimate_subject(arena, result, now.high, before.low, design);
    const Change *worst = is_ceiling(limit) ? &most : &least,
                 *best = is_ceiling(limit) ? &least : &most,
                 *contrary = result->verdict == VERDICT_FAIL ? best : worst;
    bool was_decided = result->verdict != VERDICT_INCONCLUSIVE;
    if (was_decided && decide(limit, contrary->interval) == result->verdict)
        return;
    bool spans_limit = (isnan(best->interval.value) || is_within(limit, best->interval.value)) &&
                       (isnan(worst->interval.value) || !is_within(limit, worst->interval.value));
    bool is_within_noise =
        most.interval.value - least.interval.value <= result->most.high - result->most.low;
    result->verdict = VERDICT_INCONCLUSIVE;
    if (spans_limit && !is_within_noise && !limit.is_guard)
        withhold_pass(result, S("the tool rounds or caps this figure too coarsely for the limit"));
    else if (was_decided)
        add_outlook(result, contrary);
}

static void judge_readings(Arena *arena, const Judge *judge, GateResult *result, size_t index) {
    const Gate *gate = result->gate;
    const Arm *reference = result->comparison ? result->comparison->reference : NULL;
    Form form = form_of(gate, index, result->arm, reference);
    if (reference && !judges_worst_run(gate))
        reference = with_past(reference);
    Evidence now = gather_evidence(arena, gate, index, result->arm, form);
    Evidence before = reference ? gather_evidence(arena, gate, index, reference, form) : now;
    result->reason = why_unusable(arena, gate, form, &now, &before);
    if (!result->reason.len && !now.matched && !matches_in_any_arm(judge->arms, index))
        result->reason =
            format(arena, "nothing falls into the bucket " NAME " in any arm", ARG(gate->name));
    result->grounds.topics = now.topics | before.topics;
    if (result->reason.len || !now.first || !before.first)
        return;
    result->grounds.metric = now.first->metric;
    if (gate->form == LIMIT_OF_AMOUNT) {
        result->unit = now.first->unit;
        if (!gate_limit_in(gate, result->unit, &result->limit.value, judge->error))
            return;
    }
    Design design = design_of(judge, result, reference, &now, &before);
    Change least = estimate_subject(arena, result, now.low, before.high, design),
           most = estimate_subject(arena, result, now.high, before.low, design);
    const QuantityChange *compared =
        reference ? change_in(result->comparison, gate_quantity(gate)) : NULL;
    if (compared && gate->form == LIMIT_OF_RATIO && !judges_worst_run(gate) &&
        is_compared_in_parts(result->comparison, compared->quantity))
        least = most = compared->relative;
    if (compared)
        least.moderation = most.moderation = compared->relative.moderation;
    if (gate->ignored > 0)
        result->limit.value = widened_limit(gate, now.first->unit, least.from);
    conclude(result, &least, &most);
    heed_plain_failure(arena, result, &now, &least);
    if (gate->subject == SUBJECT_VALUE)
        heed_rounding(arena, result, unround(arena, result->arm, gate->name, now.low),
                      unround(arena, reference ? reference : result->arm, gate->name, before.low),
                      design);
    if (hinges_on_newest_commit(result, &most))
        withhold_pass(result, S("the history's newest commit stands apart, and the verdict depends "
                                "on whether that lasts; measure that commit again, or the next"));
    result->is_worst_run = judges_worst_run(gate) && result->arm->runs.len > 1;
    result->is_single_run = !judges_worst_run(gate) && !most.is_exact && most.runs == 1;
    if (now.problem.len || before.problem.len)
        withhold_pass(result, now.problem.len ? now.problem : before.problem);
}

// That no function was shown to move is no evidence that none did, so a pass needs the bound too.
static void hold_to_bound(Arena *arena, GateResult *result, const Correction *correction) {
    const CorrectionBound *bound =
        is_ceiling(result->limit) ? &correction->highest : &correction->lowest;
    bool is_undecided_rise =
        result->verdict == VERDICT_INCONCLUSIVE && correction->change.interval.value > 0;
    if (result->verdict == VERDICT_FAIL || is_undecided_rise ||
        is_within(result->limit, bound->change_pct))
        return;
    result->verdict = VERDICT_INCONCLUSIVE;
    add_outlook(result, &bound->change);
    result->reason = unseen_change_text(arena, bound);
}

// The correction takes whatever slows all functions alike for the machine's doing. Unless the arms
// ran on different machines, the program may as well have done it, as only the raw cost shows.
static void hold_to_raw_cost(Arena *arena, GateResult *result) {
    const Comparison *comparison = result->comparison;
    const QuantityChange *cost = change_in(comparison, &CPU_COST);
    if (result->verdict == VERDICT_FAIL || !cost ||
        decide(result->limit, cost->relative.interval) != VERDICT_FAIL ||
        ran_on_other_hosts(comparison->arm, comparison->reference))
        return;
    Str reason = format(arena,
                        "the raw CPU time changed by %+.1f%%, and nothing shows that the arms ran "
                        "on different hosts",
                        cost->relative.interval.value);
    GateResult wholly_beyond = *result;
    wholly_beyond.limit.is_guard = true;
    conclude(&wholly_beyond, &cost->relative, &cost->relative);
    if (wholly_beyond.verdict == VERDICT_FAIL) {
        withhold_pass(result, reason);
    } else if (result->verdict == VERDICT_PASS) {
        result->verdict = VERDICT_INCONCLUSIVE;
        result->reason = reason;
    }
}

static void judge_correction(Arena *arena, GateResult *result, size_t index) {
    const Correction *correction = &result->comparison->correction;
    if (!correction->is_possible) {
        result->reason = format(
            arena, "drift correction needs %d runs of each arm, each with a CPU profile and a cost",
            FEWEST_RUNS_FOR_YARDSTICK);
    } else if (correction->yardstick == YARDSTICK_SOUND) {
        conclude(result, &correction->change, &correction->change);
        hold_to_bound(arena, result, correction);
    } else {
        result->verdict = VERDICT_INCONCLUSIVE;
        result->reason = format(arena, "withheld, as %s", yardstick_problem(correction->yardstick));
    }
    if (correction->is_possible)
        hold_to_raw_cost(arena, result);
    result->grounds.topics = CORRECTED_CPU_COST.topic;
    const Arm *arms[] = {result->arm, result->comparison->reference};
    for (size_t i = 0; correction->is_possible && i < COUNT_OF(arms); i++) {
        Str problem = gather_evidence(arena, result->gate, index, arms[i], AS_PER_REQUEST).problem;
        if (problem.len)
            withhold_pass(result, problem);
    }
}

// A recording's rounds have removed the drift already, and its profiles may give no total.
static void judge_measured_cost(Arena *arena, GateResult *result) {
    const Comparison *comparison = result->comparison;
    const Arm *arms[] = {comparison->arm, comparison->reference};
    result->grounds.topics = CPU_COST.topic;
    for (size_t i = 0; i < COUNT_OF(arms); i++)
        if (sample_present(arena, arm_sample(arena, arms[i], &CPU_COST)).count < arms[i]->runs.len)
            result->reason =
                format(arena, "a run of " NAME " has no CPU time per request", ARG(arms[i]->name));
    if (!result->reason.len)
        conclude(result, &comparison->cost->relative, &comparison->cost->relative);
}

bool estimate_is_beyond(const GateResult *result) {
    Interval worst = is_ceiling(result->limit) ? result->least : result->most;
    return !isnan(worst.value) && !is_within(result->limit, worst.value);
}

// What is left undecided passes a guard. After a recording that was to go on until decided, it must
// not look like a pass if its estimate is beyond the limit.
static void heed_undecided(GateResult *result) {
    if (result->verdict != VERDICT_INCONCLUSIVE)
        return;
    if (result->gate->is_guard) {
        result->verdict = VERDICT_PASS;
        result->reason = S("");
        result->detectable = result->runs_needed = NAN;
    } else {
        result->was_cut_short = estimate_is_beyond(result) && went_on_until_decided(result->arm);
    }
}

GateResult judge_gate(const Judge *judge, size_t index, const Arm *arm,
                      const Comparison *comparison) {
    const Gate *gate = &judge->settings->rules->gates.items[index];
    GateResult result = gate_without_data(gate, arm, S(""));
    result.comparison = comparison;
    result.scenario_count = judge->coverage[index];
    SCRATCH(scratch);
    if (!comparison || gate_quantity(gate) != &CORRECTED_CPU_COST)
        judge_readings(&scratch, judge, &result, index);
    else if (is_measured_untouched(comparison))
        judge_measured_cost(&scratch, &result);
    else
        judge_correction(&scratch, &result, index);
    heed_undecided(&result);
    result.reason = str_copy(judge->arena, result.reason);
    return result;
}
