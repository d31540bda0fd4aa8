#include "summarize/judge/moved_code.h"

#include "summarize/compare/elapsed.h"

bool may_be_moved_code(const GateResult *result) {
    const Quantity *quantity = gate_quantity(result->gate);
    return (quantity == &CPU_COST || quantity == &CORRECTED_CPU_COST) && result->comparison &&
           result->gate->form == LIMIT_OF_RATIO && is_ceiling(result->limit) &&
           is_measured_untouched(result->comparison) && !result->arm->runs.items[0]->harness.exists;
}

// Its figures are then those without that rise.
static void excuse_elapsed_time(GateResult *result, double rise_pct) {
    const Comparison *comparison = result->comparison;
    Change cpu = change_from_logs((Estimate){.value = log1p(rise_pct / 100)},
                                  comparison->arm->runs.len, comparison->confidence);
    result->least = result->most =
        elapsed_change(comparison->arm->runs, comparison->reference->runs, &cpu).interval;
    result->verdict = decide(result->limit, result->most);
    result->was_cut_short &= result->verdict == VERDICT_INCONCLUSIVE && estimate_is_beyond(result);
    result->reason = S("without the rise of code that only moved");
}

void excuse_moved_code(GateResult *result) {
    const Comparison *comparison = result->comparison;
    if (!comparison || !is_measured_untouched(comparison) ||
        (result->verdict != VERDICT_FAIL && result->verdict != VERDICT_INCONCLUSIVE))
        return;
    const Recording *recording = result->arm->runs.items[0]->recording;
    double rise_pct = recording->changed_code_pct + recording->counted_work_pct;
    if (!is_ceiling(result->limit) || !(rise_pct <= result->limit.value))
        return;
    if (may_be_moved_code(result)) {
        result->verdict = VERDICT_PASS;
        result->is_excused = true;
        result->was_cut_short = false;
        result->detectable = result->runs_needed = NAN;
        result->reason = S("the same work ran from other addresses");
    } else if (result->gate->form == LIMIT_OF_RATIO &&
               is_compared_in_parts(comparison, gate_quantity(result->gate))) {
        excuse_elapsed_time(result, rise_pct);
    }
}

bool is_moved_code_uncounted(const GateResult *result) {
    if (!may_be_moved_code(result))
        return false;
    const Recording *recording = result->arm->runs.items[0]->recording;
    return recording->changed_code_pct <= result->limit.value && isnan(recording->counted_work_pct);
}
