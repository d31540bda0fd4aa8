// One profile's buckets, and why each frame is where it is.
#include "summarize/measure/split.h"
#include "summarize/report/doubts.h"
#include "summarize/report/figures.h"
#include "summarize/report/profile_report.h"

typedef struct {
    Document *document;
    const View *view;
    const Rules *rules;
    Split split;
    size_t limit;
} Explainer;

static Str rule_place(const Explainer *explainer, uint32_t rule) {
    if (rule == NO_ID)
        return S("default");
    Origin origin = explainer->rules->bucket_rules.items[rule].when.origin;
    return format(explainer->document->arena, "%.*s:%zu", ARG(origin.file), origin.line);
}

static void add_buckets(const Explainer *explainer) {
    Document *document = explainer->document;
    Table *table = document_listing(document, "buckets", S(""), HEADINGS("Bucket", "Share", ""));
    table_heading(table, cost_heading(document->arena, "Cost", explainer->view));
    for (size_t place = 0; place < bucket_count(explainer->rules); place++) {
        size_t bucket = bucket_in_order(explainer->rules, place);
        double cost = explainer->split.buckets[bucket],
               share_pct = percent_of(cost, explainer->split.whole);
        if (cost == 0 && !bucket_is_listed(explainer->rules, bucket))
            continue;
        table_put(table, "name", text_cell(bucket_name(explainer->rules, bucket)));
        table_put(table, "share_pct", percent_cell(share_pct));
        table_add(table, bar_cell(share_pct));
        table_put(table, "value", cost_cell(explainer->view, cost));
    }
}

static void add_frames(const Explainer *explainer, const char *name, Str title, bool only_default) {
    Table *table = document_listing(explainer->document, name, title,
                                    HEADINGS("Share", "Bucket", "Rule", "Function", "Module"));
    EACH (const Portion, portion, explainer->split.portions) {
        if ((only_default && portion->rule != NO_ID) ||
            (explainer->limit && table_rows(table) == explainer->limit))
            continue;
        FrameName frame = explainer->view->functions.items[portion->function].name;
        Str bucket = bucket_name(explainer->rules, portion->bucket);
        table_put(table, "share_pct",
                  percent_cell(percent_of(portion->cost, explainer->split.whole)));
        table_add(table, text_cell(only_default ? S("") : bucket));
        table_add(table, text_cell(only_default ? S("") : rule_place(explainer, portion->rule)));
        table_add(table, name_cell(frame.symbol));
        table_add(table, name_cell(frame.module));
        json_add_frame(table->object, frame);
        json_add_text(table->object, "bucket", bucket);
        json_add_text(table->object, "rule", rule_place(explainer, portion->rule));
    }
}

static void add_rules(const Explainer *explainer) {
    Document *document = explainer->document;
    Table *won = document_table(document, "rules", S("Rules that won"),
                                HEADINGS("Share", "Bucket", "Rule", "When"));
    Table *idle = document_table(document, "unused_rules", S("Rules that never won"),
                                 HEADINGS("Bucket", "Rule", "When"));
    Json *list = json_add_array(document->json, "rules");
    for (uint32_t i = 0; i < explainer->rules->bucket_rules.len; i++) {
        const BucketRule *rule = &explainer->rules->bucket_rules.items[i];
        double share_pct = percent_of(explainer->split.rules[i], explainer->split.whole);
        Table *table = explainer->split.rules[i] != 0 ? won : idle;
        if (table == won)
            table_add(table, percent_cell(share_pct));
        table_add(table, text_cell(bucket_name(explainer->rules, rule->bucket)));
        table_add(table, text_cell(rule_place(explainer, i)));
        table_add(table, name_cell(rule->when.text));
        Json *object = json_add_object(list, NULL);
        json_add_text(object, "rule", rule_place(explainer, i));
        json_add_text(object, "bucket", bucket_name(explainer->rules, rule->bucket));
        json_add_text(object, "when", rule->when.text);
        json_add_number(object, "share_pct", share_pct);
    }
    size_t idle_rules = table_rows(idle);
    idle->cells.len = limited(idle_rules, explainer->limit) * idle->headings.len;
    report_left_out(document, idle_rules, explainer->limit, "rule");
}

static int compare_portions(const void *a, const void *b, void *context) {
    const Portion *x = a, *y = b;
    const Function *functions = context;
    if (x->cost != y->cost)
        return ORDER(y->cost, x->cost);
    int order = compare_frame_names(functions[x->function].name, functions[y->function].name);
    return order ? order : ORDER(x->rule, y->rule);
}

void report_classify(Document *document, const OpenProfile *opened, bool explains, size_t limit) {
    Explainer explainer = {.document = document,
                           .view = opened->ruled.view,
                           .rules = opened->ruled.matcher->rules,
                           .split = split_view(document->arena, &opened->ruled),
                           .limit = limit};
    SORT_WITH(explainer.split.portions, compare_portions, explainer.view->functions.items);
    describe_profile(document, opened);
    add_buckets(&explainer);
    if (explains) {
        if (!explainer.view->profile->has_stacks &&
            (explainer.rules->stack_tests.len || explainer.rules->skips.len))
            document_paragraph(
                document, "no_stacks",
                "This profile has no stacks, so " CODE(
                    "stack") " sees only the function itself, and " CODE("skip") " does nothing.");
        add_frames(&explainer, "frames", S("Heaviest frames, and the rule that won each"), false);
        add_frames(&explainer, "unclassified", S("Heaviest frames that no rule claims"), true);
        add_rules(&explainer);
    }
    report_watches(document, opened);
    report_doubts(document, opened->doubts);
}
