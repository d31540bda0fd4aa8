// The `gate` statement: SUBJECT RELATION LIMIT [vs REFERENCE] [for PATTERN] [in PATTERN]
// [ignoring AMOUNT] [guard] [warn]
#include "classify/parse_gate.h"

#include <math.h>

static bool parse_subject(Parser *parser, Gate *gate) {
    static const char *const functions[] = {"share",         "cost",  "self", "inclusive",
                                            "max_inclusive", "calls", "total"};
    Lexer *lexer = &parser->lexer;
    size_t function;
    if (str_first(trim_start(lexer->rest)) != '(')
        return expect(lexer, TOKEN_WORD, "what to gate, such as cpu_us_per_req", &gate->name);
    if (!expect_one_of(lexer, functions, COUNT_OF(functions), &function) ||
        !expect_keyword(lexer, "("))
        return false;
    gate->subject = (SubjectKind)(SUBJECT_SHARE + function);
    bool ok =
        gate->subject <= SUBJECT_COST ? expect_text(lexer, "a bucket's name", &gate->name)
        : gate->subject == SUBJECT_TOTAL
            ? expect_text(lexer, "a metric", &gate->metric)
            : parse_pattern(parser, &gate->pattern) &&
                  (!take_keyword(lexer, ",") || expect_text(lexer, "a metric", &gate->metric));
    return ok && expect_keyword(lexer, ")");
}

static bool parse_ignored(Lexer *lexer, Gate *gate) {
    Token amount = lexer->token;
    gate->ignored = amount.number;
    gate->ignored_unit = unit_of_symbol(amount.suffix);
    return expect(lexer, TOKEN_NUMBER, "an amount, such as 1MiB", &gate->ignored_text) &&
           ((amount.number > 0 && (!amount.suffix.len || gate->ignored_unit != UNIT_COUNT)) ||
            TOKEN_FAIL(lexer, amount, "expected an amount above 0, such as 1MiB or 2ms"));
}

static bool parse_clause(Parser *parser, Clauses *clauses, Gate *gate) {
    enum { CLAUSE_VS, CLAUSE_FOR, CLAUSE_IN, CLAUSE_IGNORING, CLAUSE_GUARD, CLAUSE_WARN };
    enum { VS_BASELINE, VS_ARM };
    static const char *const references[] = {[VS_BASELINE] = "baseline", [VS_ARM] = "arm"};
    Lexer *lexer = &parser->lexer;
    size_t clause, reference;
    if (!expect_clause(lexer, clauses, &clause))
        return false;
    if (clause == CLAUSE_FOR)
        return parse_pattern(parser, &gate->arms);
    if (clause == CLAUSE_IN)
        return parse_pattern(parser, &gate->scenarios);
    if (clause == CLAUSE_IGNORING)
        return parse_ignored(lexer, gate);
    if (clause == CLAUSE_GUARD || clause == CLAUSE_WARN) {
        *(clause == CLAUSE_GUARD ? &gate->is_guard : &gate->only_warns) = true;
        return true;
    }
    gate->has_reference = true;
    return expect_one_of(lexer, references, COUNT_OF(references), &reference) &&
           (reference == VS_BASELINE || expect_text(lexer, "an arm's name", &gate->reference));
}

// The slips that split a limit in two: "4 us" and "10,000".
static bool check_limit_is_whole(Lexer *lexer) {
    Token next = lexer->token;
    if (str_is(next.spelled, ","))
        return TOKEN_FAIL(lexer, next, "a limit has no commas; write 10000 or 1.5");
    return unit_of_symbol(next.spelled) == UNIT_COUNT ||
           TOKEN_FAIL(lexer, next, "a unit follows its number without a space");
}

// Whether the limit is of an amount, a share or a cost. An amount's unit is checked where the
// subject's is known.
static bool settle_form(Lexer *lexer, Gate *gate, Token limit) {
    bool is_function = gate->subject >= SUBJECT_SELF && gate->subject <= SUBJECT_MAX_INCLUSIVE;
    Unit written = gate->limit_unit, wanted = written;
    LimitForm form = LIMIT_OF_AMOUNT;
    bool is_time = !isnan(unit_convert(1, written, UNIT_SECONDS));
    if (gate->subject == SUBJECT_SHARE || (is_function && written == UNIT_PERCENT)) {
        form = LIMIT_OF_SHARE;
        wanted = UNIT_PERCENT;
    } else if (gate->subject == SUBJECT_COST || (is_function && is_time)) {
        form = LIMIT_OF_COST;
        wanted = UNIT_MICROSECONDS;
    } else if (is_function && !gate->metric.len) {
        return TOKEN_FAIL(lexer, limit,
                          "the limit " NAME " is not in a unit of " NAME "; use %% for a share or "
                          "us for a cost, or name a metric after the pattern",
                          ARG(limit.spelled), ARG(gate->subject_text));
    }
    bool ok = gate_limit_in(gate, wanted, &gate->limit, lexer->error);
    gate->limit_unit = wanted;
    gate->form = form;
    return ok;
}

static bool settle_limit(Lexer *lexer, Gate *gate, Token limit) {
    bool is_signed = str_first(limit.spelled) == '+' || str_first(limit.spelled) == '-';
    gate->limit_unit = unit_of_symbol(limit.suffix);
    gate->limit_place = lexer_place(lexer, limit);
    gate->limit = limit.number;
    if (is_signed && !gate->has_reference)
        return TOKEN_FAIL(
            lexer, limit,
            "a signed limit is a change, so it needs `vs baseline` or `vs arm \"NAME\"`");
    if (!is_signed && gate->has_reference)
        return TOKEN_FAIL(lexer, limit, "with `vs`, the limit is a change and needs a sign: +%.*s",
                          ARG(limit.spelled));
    if (limit.suffix.len && gate->limit_unit == UNIT_COUNT)
        return TOKEN_FAIL(lexer, limit, "unknown unit " NAME, ARG(limit.suffix));
    if (is_signed && str_is(limit.suffix, "%")) {
        gate->form = LIMIT_OF_RATIO;
        return limit.number > -100 || TOKEN_FAIL(lexer, limit, "nothing can fall by 100%% or more");
    }
    if (!is_signed && str_is(limit.suffix, "pp"))
        return TOKEN_FAIL(lexer, limit, "pp measures a change; for a share itself write %%");
    return settle_form(lexer, gate, limit);
}

bool parse_gate(Parser *parser) {
    static const char *const relations[] = {"<=", "<", ">=", ">", "=="};
    static const char *const keywords[] = {"vs", "for", "in", "ignoring", "guard", "warn"};
    Clauses clauses = {keywords, COUNT_OF(keywords), .repeatable = 0};
    Lexer *lexer = &parser->lexer;
    const char *start = lexer->token.spelled.data;
    Gate gate = {.origin = lexer->origin};
    size_t relation;
    if (!parse_subject(parser, &gate))
        return false;
    gate.subject_text = lexer_since(lexer, start);
    if (!expect_one_of(lexer, relations, COUNT_OF(relations), &relation))
        return false;
    gate.relation = (Relation)relation;
    Token limit = lexer->token;
    if (!expect(lexer, TOKEN_NUMBER, "a limit, such as 50us or +5%", &gate.limit_text) ||
        !check_limit_is_whole(lexer))
        return false;
    while (lexer->token.kind != TOKEN_END)
        if (!parse_clause(parser, &clauses, &gate))
            return false;
    gate.text = lexer_since(lexer, start);
    if (!settle_limit(lexer, &gate, limit))
        return false;
    if (gate.ignored > 0 && (gate.form != LIMIT_OF_RATIO || gate.subject != SUBJECT_VALUE))
        return TOKEN_FAIL(lexer, limit, "`ignoring` is for a value's change in percent");
    if (gate.is_guard && gate.relation == EQUAL)
        return TOKEN_FAIL(lexer, limit, "a guard needs a limit on one side, not `==`");
    PUSH(&parser->rules->arena, &parser->rules->gates, gate);
    return true;
}

bool parse_default_gate(Parser *parser) {
    if (!parse_gate(parser))
        return false;
    LAST(parser->rules->gates)->is_default = true;
    return true;
}
