#include "summarize/report/phrases.h"

#include "base/number.h"
#include "base/process.h"

enum { MOVED_NAMED = 3 };

static const double RARE_PER_REQUEST = 0.05;
// A second figure for a change is given only if it is this many points from the first.
static const double NOTABLE_CORRECTION = 0.5;

Str path_argument(Arena *arena, Str path) {
    return shell_quoted(arena, str_first(path) == '-' ? format(arena, "./%.*s", ARG(path)) : path);
}

Str diff_command(Arena *arena, Str before, Str after, Str metric) {
    Text command = {.arena = arena};
    text_printf(&command, "profsum diff %.*s %.*s", ARG(path_argument(arena, before)),
                ARG(path_argument(arena, after)));
    if (metric.len)
        text_printf(&command, " --metric %.*s", ARG(shell_quoted(arena, metric)));
    return text_str(&command);
}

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

bool is_event_counter(const Quantity *quantity) {
    return quantity->topic == TOPIC_COUNTERS && quantity->better == BETTER_LOWER &&
           quantity->unit == UNIT_COUNT;
}

bool is_trivial(const Quantity *quantity, double largest) {
    return largest == 0 || (is_event_counter(quantity) && largest < RARE_PER_REQUEST);
}

Str short_commit(Arena *arena, Str commit) {
    enum { SHORT_LENGTH = 10, LONGEST_KEPT = 16 };
    size_t digits = 0;
    while (digits < commit.len && digit_value(commit.data[digits]) < 16)
        digits++;
    return format(arena, "%.*s%.*s",
                  ARG(str_head(commit, digits > LONGEST_KEPT ? SHORT_LENGTH : digits)),
                  ARG(str_from(commit, digits)));
}

const char *full_stop(Str sentence) {
    return str_last(sentence) == '?' ? "" : ".";
}

static double scale_of_pair(double a, double b) {
    return shared_scale(fmin(fabs(a), fabs(b)), fmax(fabs(a), fabs(b)));
}

double change_scale(const QuantityChange *change) {
    return scale_of_pair(change->from, change->to);
}

double whole_scale(const Comparison *comparison) {
    return scale_of_pair(comparison->reference->cost, comparison->arm->cost);
}

double scale_across_arms(const Analysis *analysis, const Quantity *quantity) {
    double least = NAN, most = NAN;
    EACH (const Arm, arm, analysis->arms) {
        double size = fabs(measured(arm->means, quantity));
        least = size > 0 ? fmin(least, size) : least;
        most = fmax(most, size);
    }
    return shared_scale(least, most);
}

bool is_of_programs(const Analysis *analysis) {
    EACH (const Arm, arm, analysis->arms)
        if (!arm->is_program)
            return false;
    return analysis->arms.len > 0;
}

static Claim claim_of(Arena *arena, const Quantity *quantity, bool is_program) {
    if (is_program && quantity->program_claim.verb)
        return quantity->program_claim;
    if (quantity->claim.verb)
        return quantity->claim;
    Str what = quantity_phrase(arena, quantity, is_program);
    return (Claim){.verb = "has",
                   .more = format(arena, "more %.*s", ARG(what)).data,
                   .less = format(arena, "less %.*s", ARG(what)).data};
}

// Eight, eleven and eighteen begin with a vowel, as do their hundreds and thousands.
static const char *article_before(Str figure) {
    bool is_eight = str_first(figure) == '8';
    uint64_t leading = 0;
    take_u64(&figure, 10, &leading);
    return is_eight || leading == 11 || leading == 18 ? "an " : "a ";
}

// "takes 18.0% longer than", or "has the same elapsed time as".
static Str change_predicate(Arena *arena, const Quantity *quantity, bool is_program,
                            double percent) {
    if (fabs(percent) < LEAST_FIGURE)
        return format(arena, "has the same %.*s as",
                      ARG(quantity_phrase(arena, quantity, is_program)));
    Claim claim = claim_of(arena, quantity, is_program);
    Cell style = number_cell(0, percent_change_cell(percent).decimals, "% ");
    Str size = isnan(percent) ? S("") : figure_text(arena, fabs(percent), style);
    return format(arena, "%s %s%.*s%s than", claim.verb,
                  claim.has_article ? article_before(size) : "", ARG(size),
                  percent < 0 ? claim.less : claim.more);
}

Str change_claim(Arena *arena, const Comparison *comparison, const Quantity *quantity,
                 Interval change) {
    const Arm *arm = comparison->arm, *reference = comparison->reference;
    Cell style = percent_change_cell(change.value);
    bool looks_better = quantity->better == BETTER_HIGHER ? change.value > 0 : change.value < 0;
    if (comparison->has_other_output && looks_better)
        return format(arena,
                      NAME " prints something other than " NAME
                           ", so its %.*s, at %.*s, shows no gain",
                      ARG(arm->name), ARG(reference->name),
                      ARG(quantity_phrase(arena, quantity, arm->is_program)),
                      ARG(estimate_phrase(arena, change, style)));
    Str range = interval_phrase(arena, change, style);
    return format(arena, NAME " %.*s " NAME "%s%.*s", ARG(arm->name),
                  ARG(change_predicate(arena, quantity, arm->is_program, change.value)),
                  ARG(reference->name), range.len ? " " : "", ARG(range));
}

Str cost_claim(Arena *arena, const Comparison *comparison, Interval change) {
    return change_claim(arena, comparison, comparison->cost->quantity, change);
}

Str corrected_cost_claim(Arena *arena, const Comparison *comparison) {
    Interval change = comparison->correction.change.interval;
    if (change.value <= 0 && change.high > 0)
        return format(arena,
                      NAME " shows no clear change in %.*s from " NAME " %.*s, " AGAINST_UNCHANGED,
                      ARG(comparison->arm->name),
                      ARG(quantity_phrase(arena, &CPU_COST, comparison->arm->is_program)),
                      ARG(comparison->reference->name),
                      ARG(interval_phrase(arena, change, percent_change_cell(change.value))));
    return format(arena, "%.*s, " AGAINST_UNCHANGED, ARG(cost_claim(arena, comparison, change)));
}

static Str attribution(Arena *arena, const Comparison *comparison) {
    const LeadingBucket *leading = &comparison->leading;
    const Quantity *cost_of = comparison->rows_of;
    double change = fabs(leading->bucket->change), net = fabs(comparison->row_total),
           scale = fmax(change, net);
    Str part = part_phrase(arena, cost_of, change, scale),
        whole = part_phrase(arena, cost_of, net, scale);
    const char *verb = leading->bucket->change < 0 ? "fell" : "rose";
    Text sentence = {.arena = arena};
    text_add(&sentence, leading->bucket->name.symbol);
    if (!cost_of)
        text_printf(&sentence, " gained the most share, %.*s", ARG(part));
    else if (str_equal(part, whole))
        text_printf(&sentence, " accounts for all %.*s", ARG(whole));
    else if (fabs(leading->bucket->change / comparison->row_total - 1) < 0.01)
        text_printf(&sentence, " %s by %.*s", verb, ARG(part));
    else if (change < net)
        text_printf(&sentence, " accounts for %.*s of the %.*s",
                    ARG(part_digits(arena, cost_of, change, scale)), ARG(whole));
    else
        text_printf(&sentence, " %s by %.*s, more than the net %.*s", verb, ARG(part),
                    ARG(part_digits(arena, cost_of, net, scale)));
    if (leading->function.symbol.len)
        text_printf(&sentence, ", %s %.*s",
                    fabs(leading->function_change) * 2 > fabs(leading->bucket->change)
                        ? "most of it in"
                        : "led by",
                    ARG(short_name(arena, function_label(arena, leading->function))));
    text_add_char(&sentence, '.');
    return text_str(&sentence);
}

bool is_within_noise(const Comparison *comparison) {
    return comparison->cost && comparison->cost->relative.p > 1 - comparison->confidence &&
           !comparison->cost->relative.is_exact;
}

bool shows_correction(const Comparison *comparison) {
    return comparison->correction.is_possible && !shares_cpu(comparison->schedule);
}

Str cause_sentence(Arena *arena, const Comparison *comparison) {
    if (!is_within_noise(comparison))
        return comparison->leading.bucket ? attribution(arena, comparison) : S("");
    if (!comparison->correction.moved.len)
        return S("The difference is within the noise of these runs.");
    return S("The totals alone are too noisy to tell.");
}

static Str change_phrase(Arena *arena, Interval change) {
    return estimate_phrase(arena, change, percent_change_cell(change.value));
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
    bool names_only = shares_cpu(comparison->schedule);
    if (!correction->is_possible ||
        (names_only && (correction->yardstick != YARDSTICK_SOUND || !correction->moved.len)))
        return S("");
    if (correction->yardstick != YARDSTICK_SOUND)
        return format(arena, "The change cannot be " AGAINST_UNCHANGED ", as %s.",
                      yardstick_problem(correction->yardstick));
    if (!correction->moved.len)
        return S("No function clearly changed against the rest.");
    Text moved = {.arena = arena};
    for (size_t i = 0; i < min_size(correction->moved.len, MOVED_NAMED); i++)
        text_add_item(&moved, i + 1 == correction->moved.len ? " and " : ", ",
                      short_name(arena, function_label(arena, correction->moved.items[i])));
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

// A whole count is shown without decimals.
static Cell gate_style(const GateResult *result) {
    const Gate *gate = result->gate;
    Interval most = result->most;
    Cell style = figure_near_limit(result->unit, most.value, result->limit.value, gate->limit_unit);
    if (gate->form == LIMIT_OF_AMOUNT && style.number == floor(style.number) &&
        most.low == most.high)
        style.decimals = 0;
    style.is_signed = gate->has_reference;
    return gate->has_reference && gate->form != LIMIT_OF_RATIO ? as_change(style) : style;
}

Str measured_phrase(Arena *arena, const GateResult *result) {
    if (isnan(result->most.value) && isnan(result->least.value))
        return S("");
    Cell style = gate_style(result);
    Str least = figure_text(arena, result->least.value, style),
        most = figure_text(arena, result->most.value, style);
    if (isnan(result->most.value))
        return format(arena, "%.*s or more", ARG(least));
    return str_equal(least, most) ? estimate_phrase(arena, result->most, style)
                                  : format(arena, "%.*s to %.*s", ARG(least), ARG(most));
}

Str gate_remark(Arena *arena, const GateResult *result) {
    if (result->reason.len)
        return result->reason;
    if (gate_quantity(result->gate) == &CORRECTED_CPU_COST && result->comparison &&
        result->comparison->correction.is_possible && !result->comparison->correction.moved.len)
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
                  ARG(figure_text(arena, result->detectable, style)), ARG(runs));
}
