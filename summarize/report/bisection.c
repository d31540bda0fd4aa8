#include "summarize/report/bisection.h"

#include "summarize/report/causes.h"
#include "summarize/report/phrases.h"
#include "summarize/report/story.h"

static bool are_of_one_change(const Lead *a, const Lead *b) {
    return a->kind == b->kind && str_equal(a->before, b->before) &&
           str_equal(*LAST(a->commits), *LAST(b->commits)) &&
           str_equal(a->whole->scenario, b->whole->scenario);
}

// The gates that the same commits fail in one scenario are told together.
static Leads with_its_like(Arena *arena, Leads leads, const Lead *first) {
    Leads alike = {0};
    EACH (const Lead, lead, leads) {
        if (lead < first && are_of_one_change(lead, first))
            return alike;
        if (are_of_one_change(lead, first))
            PUSH(arena, &alike, *lead);
    }
    return alike;
}

static Str commit_name(Arena *arena, Str commit) {
    return format(arena, NAME, ARG(short_commit(arena, commit)));
}

// "CPU time +8.2% [+6.9%, +9.4%]"
static Str size_phrase(Arena *arena, const GateResult *result) {
    const Quantity *quantity = gate_quantity(result->gate);
    Str subject =
        quantity ? quantity_noun(quantity) : format(arena, NAME, ARG(result->gate->subject_text));
    return trim(format(arena, "%.*s %.*s", ARG(subject), ARG(measured_phrase(arena, result))));
}

// "in `parse`, CPU time +8.2% [+6.9%, +9.4%], peak memory +20% [+19%, +21%]"
static Str sizes_phrase(Arena *arena, Leads alike) {
    Text text = {.arena = arena};
    if (alike.items[0].whole->scenario.len)
        text_printf(&text, "in " NAME, ARG(alike.items[0].whole->scenario));
    EACH (const Lead, lead, alike)
        text_add_item(&text, ", ",
                      lead->result ? size_phrase(arena, lead->result)
                                   : format(arena, NAME, ARG(lead->whole->gate->text)));
    return text_str(&text);
}

static Str commits_phrase(Arena *arena, const Lead *lead) {
    Str last = commit_name(arena, *LAST(lead->commits));
    if (lead->commits.len == 1)
        return format(arena, "%.*s, " NAME, ARG(last), ARG(lead->subject));
    return format(arena, "the %zu commits after %.*s, up to %.*s", lead->commits.len,
                  ARG(commit_name(arena, lead->before)), ARG(last));
}

static Str opening_of(Arena *arena, Leads alike) {
    const Lead *first = alike.items;
    Str commits = commits_phrase(arena, first), sizes = sizes_phrase(arena, alike);
    if (first->kind == SPAN_UNDECIDED)
        return format(arena,
                      "Undecided for %.*s: %.*s. The change is too near the limit, or the runs are "
                      "too noisy.",
                      ARG(commits), ARG(sizes));
    if (first->kind == SPAN_CREEP)
        return format(arena, "A creep over %.*s: %.*s. No one of them fails by itself.",
                      ARG(commits), ARG(sizes));
    if (first->commits.len > 1)
        return format(arena, "One of %.*s: %.*s. Only the last of them can be built and run.",
                      ARG(commits), ARG(sizes));
    return format(arena, "%.*s: %.*s.", ARG(commits), ARG(sizes));
}

// Whether it clearly changed a quantity by more than all the commits did together.
static bool exceeds_the_whole(Leads alike) {
    EACH (const Lead, lead, alike) {
        const GateResult *own = lead->result, *whole = lead->whole;
        if (own && whole->gate->form == LIMIT_OF_RATIO &&
            (is_ceiling(whole->limit) ? own->most.low > whole->most.high
                                      : own->most.high < whole->most.low))
            return true;
    }
    return false;
}

static void add_words(Document *document, Leads alike) {
    Arena *arena = document->arena;
    const Lead *first = alike.items;
    Text text = {.arena = arena};
    text_add(&text, opening_of(arena, alike));
    if (first->merge.len)
        add_sentence(&text, format(arena, "It came in with the merge %.*s.",
                                   ARG(commit_name(arena, first->merge))));
    if (exceeds_the_whole(alike))
        add_sentence(&text, S("That is more than the whole range changed, so other commits made "
                              "up for some of it, and their gain can hide another culprit."));
    Strs told = {0};
    EACH (const Lead, lead, alike) {
        Str cause = finding_sentence(arena, lead->result ? lead->result->finding : NULL);
        if (!strs_contain(told, cause))
            add_sentence(&text, cause);
        PUSH(arena, &told, cause);
    }
    if (first->result && first->result->comparison)
        add_sentence(&text, diff_advice(arena, first->result->comparison, first->result->finding));
    document_add(document, BLOCK_PARAGRAPH, "lead", text_cell(text_str(&text)));
}

static double change_pct(const GateResult *result) {
    return result && result->gate->form == LIMIT_OF_RATIO ? result->most.value : NAN;
}

static void add_json(Json *list, Leads alike) {
    const Lead *first = alike.items;
    Json *object = json_add_object(list, NULL);
    json_add_text(object, "commit", *LAST(first->commits));
    json_add_text(object, "subject", first->subject);
    json_add_text(object, "since", first->before);
    json_add_number(object, "commits", (double)first->commits.len);
    json_add_optional_text(object, "merge", first->merge);
    json_add_optional_text(object, "scenario", first->whole->scenario);
    json_add_number(object, "change_pct", change_pct(first->result));
    json_add_causes(object, first->result ? first->result->finding : NULL);
    Json *gates = json_add_array(object, "gates");
    EACH (const Lead, lead, alike) {
        Json *gate = json_add_object(gates, NULL);
        json_add_text(gate, "gate", lead->whole->gate->text);
        json_add_number(gate, "change_pct", change_pct(lead->result));
        json_add_causes(gate, lead->result ? lead->result->finding : NULL);
    }
}

static Str statement(Arena *arena, const Bisection *bisection, Verdict verdict) {
    Strs culprits = {0};
    bool has_creep = false;
    EACH (const Lead, lead, bisection->leads) {
        has_creep |= lead->kind == SPAN_CREEP;
        if (lead->kind == SPAN_CULPRIT && !strs_contain(culprits, *LAST(lead->commits)))
            PUSH(arena, &culprits, *LAST(lead->commits));
    }
    if (culprits.len)
        return format(arena, "%zu commit%s made a gate fail", culprits.len, plural(culprits.len));
    if (verdict == VERDICT_FAIL)
        return has_creep ? S("the rise is a creep, with no one commit behind it")
                         : S("a gate fails, but the runs cannot tell for which commit");
    return verdict == VERDICT_PASS ? S("no gate fails")
                                   : S("the runs cannot tell whether a gate fails");
}

static void add_ends(Document *document, const Bisection *bisection) {
    Arena *arena = document->arena;
    Table *table = document_table(document, "ends", S("From the good commit to the bad one"),
                                  HEADINGS("Verdict", "Scenario", "Gate", "Measured", "Remark"));
    EACH (const GateResult, result, bisection->ends->gates) {
        table_add(table, verdict_cell(result->verdict));
        table_add(table, name_cell(result->scenario));
        table_add(table, name_cell(result->gate->text));
        table_add(table, text_cell(measured_phrase(arena, result)));
        table_add(table, text_cell(gate_remark(arena, result)));
    }
}

void report_bisection(Document *document, const Bisection *bisection) {
    static const char *const lists[] = {
        [SPAN_CULPRIT] = "culprits", [SPAN_CREEP] = "creeps", [SPAN_UNDECIDED] = "undecided"};
    document->is_report = true;
    Arena *arena = document->arena;
    Verdict verdict = bisection_verdict(bisection);
    Str headline =
        format(arena, "%.*s: %.*s between %.*s and %.*s", ARG(verdict_cell(verdict).text),
               ARG(statement(arena, bisection, verdict)), ARG(commit_name(arena, bisection->good)),
               ARG(commit_name(arena, bisection->bad)));
    document_add(document, BLOCK_HEADLINE, "headline",
                 toned_cell(headline, verdict_cell(verdict).tone));
    json_add_text(document->json, "verdict", str(VERDICT_NAMES[verdict]));
    json_add_text(document->json, "headline", unmarked(arena, headline));
    json_add_text(document->json, "good", bisection->good);
    json_add_text(document->json, "bad", bisection->bad);
    json_add_number(document->json, "steps", (double)bisection->step_count);
    for (size_t kind = 0; kind < COUNT_OF(lists); kind++) {
        Json *list = json_add_array(document->json, lists[kind]);
        EACH (const Lead, lead, bisection->leads) {
            Leads alike = with_its_like(arena, bisection->leads, lead);
            if (lead->kind != kind || !alike.len)
                continue;
            add_words(document, alike);
            add_json(list, alike);
        }
    }
    if (verdict != bisection->ends->verdict)
        document_paragraph(document, "moved",
                           "The rise between the two comes from code that only moved.");
    document_paragraph(document, "steps", "%zu recording%s for %zu commit%s.",
                       bisection->step_count, plural(bisection->step_count),
                       bisection->commit_count, plural(bisection->commit_count));
    add_ends(document, bisection);
}
