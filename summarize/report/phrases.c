#include "summarize/report/phrases.h"

enum { MOVED_NAMED = 3 };

static const double RARE_PER_REQUEST = 0.05;
// An interval whose ends are this many times apart says no more than which way the change went.
static const double WIDEST_RATIO = 4;
// A second figure for a change is given only if it is this many points from the first.
static const double NOTABLE_CORRECTION = 0.5;

Cell verdict_cell(Verdict verdict) {
    static const struct {
        const char *word;
        Tone tone;
    } verdicts[VERDICT_COUNT] = {
        [VERDICT_NONE] = {"", TONE_PLAIN},
        [VERDICT_PASS] = {"PASS", TONE_GOOD},
        [VERDICT_INCONCLUSIVE] = {"INCONCLUSIVE", TONE_DOUBTFUL},
        [VERDICT_NO_DATA] = {"NO DATA", TONE_BAD},
        [VERDICT_FAIL] = {"FAIL", TONE_BAD},
    };
    return toned_cell(str(verdicts[verdict].word), verdicts[verdict].tone);
}

int cost_decimals(const Quantity *cost_of, double whole) {
    if (!cost_of)
        return 2;
    if ((cost_of->per != PER_REQUEST && cost_of != &CPU_PER_RUN) || whole >= 10000)
        return 0;
    return whole < 10 ? 2 : 1;
}

const char *total_unit(const Quantity *quantity) {
    return quantity && quantity->metric.len ? unit_suffix(quantity->unit) : "";
}

const char *cost_unit(const Quantity *cost_of) {
    if (!cost_of)
        return " pp";
    return is_cpu_cost(cost_of) ? unit_suffix(cost_of->unit) : total_unit(cost_of);
}

Cell mean_cell(const Quantity *quantity, double value, double like) {
    return number_cell(value, quantity_decimals(quantity, fmin(value, like)), total_unit(quantity));
}

bool is_event_counter(const Quantity *quantity) {
    return quantity->topic == TOPIC_COUNTERS && quantity->better == BETTER_LOWER &&
           quantity->unit == UNIT_COUNT;
}

bool is_trivial(const Quantity *quantity, double largest) {
    return largest == 0 || (is_event_counter(quantity) && largest < RARE_PER_REQUEST);
}

const char *full_stop(Str sentence) {
    return str_last(sentence) == '?' ? "" : ".";
}

Str cost_words(const Quantity *cost_of) {
    if (!cost_of)
        return S("share of the profile");
    if (cost_of == &CPU_PER_RUN)
        return S("CPU time per run");
    if (cost_of == &VALUES[VALUE_WALL_US_PER_REQ])
        return S("wall time per request");
    return cost_of == &CPU_COST ? S("CPU time per request") : cost_of->title;
}

Str cpu_cost_name(const Quantity *cost_of) {
    return cost_of == &CPU_PER_RUN ? S("CPU per run") : S("CPU per request");
}

Str cost_name(const Quantity *cost_of) {
    if (cost_of == &CPU_PER_RUN)
        return VALUES[VALUE_CPU_S].name;
    return cost_of ? cost_of->name : S("");
}

double json_cost(const Quantity *cost_of, double cost) {
    return cost_of == &CPU_PER_RUN ? unit_convert(cost, cost_of->unit, UNIT_SECONDS) : cost;
}

Str interval_title(Arena *arena, double confidence) {
    return format(arena, "%g%% interval", 100 * confidence);
}

static Str styled(Arena *arena, double number, Cell style) {
    style.number = number;
    return number_text(arena, style);
}

Str interval_phrase(Arena *arena, Interval interval, Cell style) {
    if (!(interval.low < interval.high))
        return S("");
    return format(arena, "[%.*s, %.*s]", ARG(styled(arena, interval.low, style)),
                  ARG(styled(arena, interval.high, style)));
}

Str change_interval_phrase(Arena *arena, Interval interval, Cell style) {
    if (!(interval.high > 100 && 100 + interval.high > WIDEST_RATIO * (100 + interval.low)))
        return interval_phrase(arena, interval, style);
    if (interval.low > 0)
        return format(arena, "[at least %.*s]", ARG(styled(arena, interval.low, style)));
    return S("[too noisy to tell]");
}

static Str estimate_phrase(Arena *arena, Interval interval, Cell style) {
    bool is_change = style.is_signed && style.unit && str_is(str(style.unit), "%");
    Str range = is_change ? change_interval_phrase(arena, interval, style)
                          : interval_phrase(arena, interval, style);
    return format(arena, "%.*s%s%.*s", ARG(styled(arena, interval.value, style)),
                  range.len ? " " : "", ARG(range));
}

Cell percent_change_cell(double percent) {
    return change_cell(percent, fabs(percent) < 1 ? 2 : 1, "%");
}

static Str change_phrase(Arena *arena, Interval change) {
    return estimate_phrase(arena, change, percent_change_cell(change.value));
}

Str cost_claim(Arena *arena, const Comparison *comparison, Interval change) {
    double percent = change.value;
    Str range = change_interval_phrase(arena, change, percent_change_cell(percent));
    const Quantity *quantity = comparison->cost->quantity;
    Str what = is_cpu_cost(quantity) ? cpu_cost_name(quantity) : cost_words(quantity);
    Str size = number_text(arena, number_cell(fabs(percent), fabs(percent) < 1 ? 2 : 1, "% "));
    Str amount = percent == 0
                     ? format(arena, "the same %.*s as", ARG(what))
                     : format(arena, "%.*s%s %.*s than", ARG(isnan(percent) ? S("") : size),
                              percent < 0 ? "less" : "more", ARG(what));
    return format(arena, NAME " %s %.*s " NAME "%s%.*s", ARG(comparison->arm->name),
                  quantity->metric.len ? "has" : "costs", ARG(amount),
                  ARG(comparison->reference->name), range.len ? " " : "", ARG(range));
}

Str corrected_cost_claim(Arena *arena, const Comparison *comparison) {
    Interval change = comparison->correction.change.interval;
    if (change.value <= 0 && change.high > 0)
        return format(
            arena,
            NAME " shows no clear change in CPU per request from " NAME " %.*s, " AGAINST_UNCHANGED,
            ARG(comparison->arm->name), ARG(comparison->reference->name),
            ARG(change_interval_phrase(arena, change, percent_change_cell(change.value))));
    return format(arena, "%.*s, " AGAINST_UNCHANGED, ARG(cost_claim(arena, comparison, change)));
}

static Str short_label(Arena *arena, FrameName name) {
    return utf8_shorten(arena, function_label(arena, name), LONGEST_NAME_IN_SENTENCE);
}

static Str attribution(Arena *arena, const Comparison *comparison) {
    const LeadingBucket *leading = &comparison->leading;
    const Quantity *cost_of = comparison->rows_of;
    Cell style = number_cell(0, cost_decimals(cost_of, comparison->arm->cost), NULL);
    Str part = styled(arena, fabs(leading->bucket->change), style),
        whole = styled(arena, fabs(comparison->row_total), style);
    const char *unit = cost_unit(cost_of), *verb = leading->bucket->change < 0 ? "fell" : "rose";
    Text sentence = {.arena = arena};
    text_add(&sentence, leading->bucket->name.symbol);
    if (!cost_of)
        text_printf(&sentence, " gained the most share, %.*s%s", ARG(part), unit);
    else if (str_equal(part, whole))
        text_printf(&sentence, " accounts for all %.*s%s", ARG(whole), unit);
    else if (fabs(leading->bucket->change / comparison->row_total - 1) < 0.01)
        text_printf(&sentence, " %s by %.*s%s", verb, ARG(part), unit);
    else if (fabs(leading->bucket->change) < fabs(comparison->row_total))
        text_printf(&sentence, " accounts for %.*s of the %.*s%s", ARG(part), ARG(whole), unit);
    else
        text_printf(&sentence, " %s by %.*s%s, more than the net %.*s", verb, ARG(part), unit,
                    ARG(whole));
    if (leading->function.symbol.len)
        text_printf(&sentence, ", %s " NAME,
                    fabs(leading->function_change) * 2 > fabs(leading->bucket->change)
                        ? "most of it in"
                        : "led by",
                    ARG(short_label(arena, leading->function)));
    text_add_char(&sentence, '.');
    return text_str(&sentence);
}

bool is_within_noise(const Comparison *comparison) {
    return comparison->cost && comparison->cost->relative.p > 1 - comparison->confidence &&
           !comparison->cost->relative.is_exact;
}

bool shows_correction(const Comparison *comparison) {
    return comparison->correction.is_possible && comparison->schedule != SCHEDULE_TOGETHER;
}

Str cause_sentence(Arena *arena, const Comparison *comparison) {
    if (!is_within_noise(comparison))
        return comparison->leading.bucket ? attribution(arena, comparison) : S("");
    if (!comparison->correction.moved.len)
        return S("The difference is within the noise of these runs.");
    return S("The totals alone are too noisy to tell.");
}

static Str no_move_sentence(Arena *arena, const Correction *correction) {
    Text sentence = {.arena = arena};
    if (correction->shifted.len)
        text_printf(&sentence, "Cost shifted to or from " NAME ". ",
                    ARG(short_label(arena, correction->shifted.items[0])));
    text_printf(&sentence, "No %sfunction clearly changed against the rest.",
                correction->shifted.len ? "other " : "");
    return text_str(&sentence);
}

Str corrected_sentence(Arena *arena, const Comparison *comparison) {
    if (!comparison->correction.is_possible || !comparison->cost) // as for CPU time per run
        return S("That is " AGAINST_UNCHANGED ", which cancels the machine's noise.");
    Interval change = comparison->correction.change.interval;
    if (!is_within_noise(comparison) &&
        fabs(change.value - comparison->cost->relative.interval.value) < NOTABLE_CORRECTION)
        return S("");
    return format(arena,
                  "That is " AGAINST_UNCHANGED
                  ", which cancels the machine's noise and puts the whole change at %.*s.",
                  ARG(change_phrase(arena, change)));
}

Str drift_sentence(Arena *arena, const Comparison *comparison) {
    const Correction *correction = &comparison->correction;
    bool names_only = comparison->schedule == SCHEDULE_TOGETHER;
    if (!correction->is_possible ||
        (names_only && (correction->outcome != DRIFT_CORRECTED || !correction->moved.len)))
        return S("");
    if (correction->outcome != DRIFT_CORRECTED)
        return format(arena, "The change cannot be " AGAINST_UNCHANGED ", as %s.",
                      drift_outcome_text(correction->outcome));
    if (!correction->moved.len)
        return no_move_sentence(arena, correction);
    Text moved = {.arena = arena};
    for (size_t i = 0; i < min_size(correction->moved.len, MOVED_NAMED); i++)
        text_add_item(&moved, i + 1 == correction->moved.len ? " and " : ", ",
                      format(arena, NAME, ARG(short_label(arena, correction->moved.items[i]))));
    if (correction->moved.len > MOVED_NAMED)
        text_printf(&moved, " and %zu more", correction->moved.len - MOVED_NAMED);
    if (names_only)
        return format(arena, "Only %.*s changed against the other functions.",
                      ARG(text_str(&moved)));
    return format(arena,
                  "Only %.*s changed; " AGAINST_UNCHANGED
                  ", which cancels the machine's noise, the whole change is %.*s.",
                  ARG(text_str(&moved)), ARG(change_phrase(arena, correction->change.interval)));
}

static Cell gate_style(const GateResult *result) {
    const Gate *gate = result->gate;
    const char *unit = unit_suffix(result->unit);
    if (result->unit == UNIT_PERCENT && gate->has_reference && gate->form != LIMIT_OF_RATIO)
        unit = " pp";
    double size = fabs(result->most.value);
    bool is_whole = size == floor(size) && result->most.low == result->most.high &&
                    gate->form == LIMIT_OF_AMOUNT;
    Cell style = number_cell(0, 1, unit);
    style.is_signed = gate->has_reference;
    if (is_whole || size >= 1000)
        style.decimals = 0;
    else if (size < 0.1 && !*unit)
        style.decimals = 4;
    else if (size < 1 || fabs(result->most.value - result->limit.value) < 0.1)
        style.decimals = 2; // close to the limit, more digits show which side the value is on
    const Quantity *quantity = gate_quantity(gate);
    if (quantity && quantity->unit == result->unit && !gate->has_reference &&
        quantity->shown != SHOWN_NOWHERE && quantity_decimals(quantity, size) > style.decimals)
        style.decimals = quantity_decimals(quantity, size); // as in the tables
    return style;
}

Str measured_phrase(Arena *arena, const GateResult *result) {
    if (isnan(result->most.value) && isnan(result->least.value))
        return S("");
    Cell style = gate_style(result);
    Str least = styled(arena, result->least.value, style),
        most = styled(arena, result->most.value, style);
    if (isnan(result->most.value))
        return format(arena, "%.*s or more", ARG(least));
    return str_equal(least, most) ? estimate_phrase(arena, result->most, style)
                                  : format(arena, "%.*s to %.*s", ARG(least), ARG(most));
}

Str gate_remark(Arena *arena, const GateResult *result) {
    if (result->reason.len)
        return result->reason;
    if (gate_quantity(result->gate) == &CORRECTED_CPU_COST && result->comparison &&
        !result->comparison->correction.moved.len)
        return S("no function clearly changed");
    if (result->verdict != VERDICT_INCONCLUSIVE)
        return result->is_single_run  ? S("single run")
               : result->is_worst_run ? S("worst run")
                                      : S("");
    Cell style = gate_style(result);
    style.is_signed = false;
    Str runs = isnan(result->runs_needed) ? S("over 1,000")
                                          : format(arena, "about %.0f", result->runs_needed);
    return format(arena, "these runs can detect %.*s; deciding needs %.*s per arm",
                  ARG(styled(arena, result->detectable, style)), ARG(runs));
}
