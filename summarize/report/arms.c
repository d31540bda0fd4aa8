// The tables that set the arms side by side, and those of each arm alone.
#include "summarize/report/phrases.h"
#include "summarize/report/summary_parts.h"

// Arms are columns, a few to a table, so that many buckets and many arms both stay readable.
enum { ARMS_PER_TABLE = 6, MOST_ARMS_WITH_BARS = 3 };

// A smaller share would show as zero.
static const double SMALLEST_SHOWN_PCT = 0.05;

typedef VEC(const Arm *) ArmList;

// For each quantity of a table, the first arm's mean that has it.
static Measurements shown_in(Arena *arena, const Analysis *analysis, Shown shown) {
    Measurements list = {0};
    EACH (const Arm, arm, analysis->arms)
        EACH (const Measurement, mean, arm->means)
            if (mean->quantity->shown == shown && !find_measurement(list, mean->quantity->name))
                PUSH(arena, &list, *mean);
    return list;
}

static Cell measurement_cell(const Analysis *analysis, Measurements list,
                             const Quantity *quantity) {
    return figure_under_title(quantity, measured(list, quantity),
                              scale_across_arms(analysis, quantity));
}

static Str title_of(Arena *arena, const Analysis *analysis, const Quantity *quantity) {
    return quantity_title(arena, quantity, is_of_programs(analysis));
}

static const Comparison *baseline_comparison(const Analysis *analysis, const Arm *arm) {
    for (size_t i = 0; i < analysis->comparisons.len; i++)
        if (analysis->comparisons.items[i]->arm == arm &&
            analysis->comparisons.items[i]->reference == arm->baseline)
            return analysis->comparisons.items[i];
    return NULL;
}

static void add_overview(Document *document, const Analysis *analysis) {
    Measurements list = shown_in(document->arena, analysis, SHOWN_WITH_LOAD);
    Table *table =
        document_table(document, "arms", S("Arms"), HEADINGS("Arm", "Runs", "Against baseline"));
    EACH (const Measurement, mean, list)
        table_heading(table, title_of(table->arena, analysis, mean->quantity));
    table_heading(table, S("Commit"));
    EACH (const Arm, arm, analysis->arms) {
        const Comparison *comparison = baseline_comparison(analysis, arm);
        table_add(table, name_cell(arm->name));
        table_add(table, number_cell((double)arm->runs.len, 0, NULL));
        table_add(table, percent_change_cell(comparison && comparison->cost
                                                 ? comparison->cost->relative.interval.value
                                                 : NAN));
        EACH (const Measurement, mean, list)
            table_add(table, measurement_cell(analysis, arm->means, mean->quantity));
        table_add(table, name_cell(arm->runs.items[0]->facts[FACT_COMMIT]));
    }
}

// The arms from `first` that fit one table. Tables are of nearly equal width.
static ArmList chunk_at(ArmList arms, size_t first) {
    size_t tables = (arms.len + ARMS_PER_TABLE - 1) / ARMS_PER_TABLE;
    return (ArmList){arms.items + first,
                     min_size((arms.len + tables - 1) / tables, arms.len - first), 0};
}

static Table *side_by_side(Document *document, const char *name, Str title, const char *what,
                           ArmList arms, bool has_bars) {
    Table *table = document_table(
        document, name, document_find(document, str(name)) ? S("") : title, HEADINGS(what));
    table->keeps_empty_columns = true;
    for (size_t i = 0; i < arms.len; i++) {
        table_heading(table, format(document->arena, NAME, ARG(arms.items[i]->name)));
        if (has_bars)
            table_heading(table, S(""));
    }
    return table;
}

static bool shows_bucket(const Rules *rules, ArmList arms, size_t bucket) {
    bool is_used = bucket_is_listed(rules, bucket);
    for (size_t i = 0; i < arms.len; i++)
        is_used |= arms.items[i]->buckets[bucket].share_pct >= SMALLEST_SHOWN_PCT;
    return is_used;
}

// Shows shares, unless there is a `cost` that the arms' buckets divide up.
static void add_bucket_rows(Table *table, const Analysis *analysis, ArmList arms,
                            const Quantity *cost, bool has_bars) {
    const Rules *rules = analysis->settings->rules;
    double scale = cost ? scale_across_arms(analysis, cost) : NAN;
    for (size_t place = 0; place < bucket_count(rules); place++) {
        size_t bucket = bucket_in_order(rules, place);
        if (!shows_bucket(rules, arms, bucket))
            continue;
        table_add(table, text_cell(bucket_name(rules, bucket)));
        for (size_t i = 0; i < arms.len; i++) {
            Part part = arms.items[i]->buckets[bucket];
            table_add(table, cost ? part_cell(cost, part.cost, scale)
                                  : number_cell(part.share_pct, 1, "%"));
            if (has_bars)
                table_add(table, bar_cell(part.share_pct));
        }
    }
}

static void add_splits(Document *document, const Analysis *analysis) {
    Arena *arena = document->arena;
    ArmList profiled = {0}, costed = {0};
    bool is_all_cpu = true;
    EACH (const Arm, arm, analysis->arms) {
        if (!arm->split)
            continue;
        PUSH(arena, &profiled, arm);
        is_all_cpu &= (arm->split->traits & METRIC_ON_CPU) != 0;
        if (arm->cost_of &&
            (!costed.len || quantities_equal(arm->cost_of, costed.items[0]->cost_of)))
            PUSH(arena, &costed, arm);
    }

    Str split_title = is_all_cpu ? S("CPU split") : S("Split");
    const Quantity *cost = costed.len ? costed.items[0]->cost_of : NULL;
    Str cost_title =
        format(arena, "%.*s by bucket", ARG(cost ? title_of(arena, analysis, cost) : S("Cost")));
    document_add(document, BLOCK_VALUE, "split_title", text_cell(split_title));
    document_add(document, BLOCK_VALUE, "cost_title", text_cell(cost_title));
    bool has_bars = profiled.len <= MOST_ARMS_WITH_BARS;
    for (size_t first = 0; first < profiled.len; first += chunk_at(profiled, first).len) {
        ArmList arms = chunk_at(profiled, first);
        add_bucket_rows(side_by_side(document, "split", split_title, "Bucket", arms, has_bars),
                        analysis, arms, NULL, has_bars);
    }
    for (size_t first = 0; first < costed.len; first += chunk_at(costed, first).len) {
        ArmList arms = chunk_at(costed, first);
        Table *table = side_by_side(document, "costs", cost_title, "Bucket", arms, false);
        table_add(table, text_cell(S("Total")));
        for (size_t i = 0; i < arms.len; i++)
            table_add(table,
                      part_cell(cost, arms.items[i]->cost, scale_across_arms(analysis, cost)));
        add_bucket_rows(table, analysis, arms, cost, false);
    }
}

// An arm that lacks it keeps the row, so that the gap shows. So does a figure that the rules ask
// for.
static bool is_trivial_in_all(ArmList arms, const Quantity *quantity) {
    for (size_t i = 0; i < arms.len; i++)
        if (!is_trivial(quantity, fabs(measured(arms.items[i]->means, quantity))))
            return false;
    return quantity->better != BETTER_NEITHER;
}

static void add_figure_tables(Document *document, const Analysis *analysis, Shown group,
                              const char *name, Str title) {
    Measurements list = shown_in(document->arena, analysis, group);
    ArmList having = {0};
    EACH (const Arm, arm, analysis->arms) {
        bool has_any = false;
        EACH (const Measurement, mean, arm->means)
            has_any |= mean->quantity->shown == group;
        if (has_any)
            PUSH(document->arena, &having, arm);
    }
    for (size_t first = 0; first < having.len; first += chunk_at(having, first).len) {
        ArmList arms = chunk_at(having, first);
        Table *table = side_by_side(document, name, title,
                                    group == SHOWN_WITH_TOTALS ? "Metric" : "Counter", arms, false);
        EACH (const Measurement, mean, list) {
            if (is_trivial_in_all(having, mean->quantity))
                continue;
            table_add(table, text_cell(title_of(table->arena, analysis, mean->quantity)));
            for (size_t i = 0; i < arms.len; i++)
                table_add(table, measurement_cell(analysis, arms.items[i]->means, mean->quantity));
        }
    }
}

void report_arms(Document *document, const Analysis *analysis) {
    add_overview(document, analysis);
    add_splits(document, analysis);
    add_figure_tables(document, analysis, SHOWN_WITH_COUNTERS, "counters",
                      S("Allocation and runtime counters"));
    add_figure_tables(document, analysis, SHOWN_WITH_TOTALS, "totals", S("Profile totals"));
}

static void add_symbols(Document *section, const Rules *rules, const Arm *arm) {
    Table *table = document_table(section, "symbols", S("Top self symbols"),
                                  HEADINGS("Share", "Cost", "Bucket", "Symbol"));
    table->headings.items[1] = quantity_title(section->arena, arm->cost_of, arm->is_program);
    table->omitted_rows = arm->portions.len - min_size(arm->portions.len, SYMBOLS_KEPT);
    for (size_t i = 0; i < min_size(arm->portions.len, SYMBOLS_KEPT); i++) {
        const ArmPortion *portion = &arm->portions.items[i];
        table_add(table, percent_cell(portion->self.share_pct));
        table_add(table, part_cell(arm->cost_of, portion->self.cost, arm->cost));
        table_add(table, text_cell(bucket_name(rules, portion->bucket)));
        table_add(table, name_cell(function_label(section->arena, portion->name)));
    }
}

static void add_watch(Document *arm_section, const Settings *settings, const Arm *arm,
                      size_t index) {
    const Watch *watch = &settings->rules->watches.items[index];
    double flag_pct = watch_flag_pct(settings, watch);
    Document *section = document_section(arm_section, "watch", watch->title);
    document_add(section, BLOCK_VALUE, "title", text_cell(watch->title));
    Table *table =
        document_table(section, "frames", S(""),
                       HEADINGS("Inclusive", "Self", "Calls", "Average", "Total", "", "Frame"));
    table->headings.items[5] = format(section->arena, "At %g%%", flag_pct);
    const Quantity total = {.unit = arm->split->unit};
    double largest = NAN;
    EACH (const ListedRow, row, arm->watches[index])
        largest = fmax(largest, row->inclusive);
    EACH (const ListedRow, row, arm->watches[index]) {
        Cell average = per_call_cell(row->per_call);
        average.unit = unit_suffix(total.unit);
        table_add(table, percent_cell(row->inclusive_pct));
        table_add(table, percent_cell(row->self_pct));
        table_add(table, number_cell(row->calls, 0, NULL));
        table_add(table, average);
        table_add(table,
                  figure_cell(arm->split->unit == UNIT_PERCENT ? NULL : &total,
                              arm->split->traits & METRIC_ON_CPU ? NAN : row->inclusive, largest));
        table_add(table, toned_cell(row->is_flagged ? S("ABOVE") : S(""), TONE_BAD));
        table_add(table, name_cell(function_label(section->arena, row->name)));
    }
}

static void add_runs(Document *section, const Analysis *analysis, const Arm *arm) {
    Table *table = document_table(section, "run_figures", S("Runs"), HEADINGS("Run"));
    EACH (const Measurement, mean, arm->means)
        if (mean->quantity->shown == SHOWN_WITH_LOAD)
            table_heading(table, title_of(table->arena, analysis, mean->quantity));
    for (size_t i = 0; arm->runs.len > 1 && i < arm->runs.len; i++) {
        table_add(table, name_cell(arm->runs.items[i]->key.round));
        EACH (const Measurement, mean, arm->means)
            if (mean->quantity->shown == SHOWN_WITH_LOAD)
                table_add(table, measurement_cell(analysis, arm->runs.items[i]->measurements,
                                                  mean->quantity));
    }
}

void report_arm(Document *section, const Analysis *analysis, const Arm *arm) {
    double cost = measured(arm->means, &CPU_COST);
    document_add(section, BLOCK_VALUE, "name", name_cell(arm->name));
    document_add(section, BLOCK_VALUE, "runs", number_cell((double)arm->runs.len, 0, NULL));
    document_add(section, BLOCK_VALUE, CPU_COST.name.data, plain_figure_cell(&CPU_COST, cost));
    document_add(section, BLOCK_VALUE, "rps",
                 number_cell(measured(arm->means, &VALUES[VALUE_RPS]), 0, NULL));
    document_add(section, BLOCK_VALUE, "commit", name_cell(arm->runs.items[0]->facts[FACT_COMMIT]));
    add_runs(section, analysis, arm);
    Table *types = document_table(section, "allocations", S("Allocation by type"),
                                  HEADINGS("Share", "Per request", "Type"));
    EACH (const ListedRow, type, arm->types) {
        table_add(types, percent_cell(type->self_pct));
        table_add(types,
                  figure_cell(&ALLOCATED_BYTES, type->inclusive, arm->types.items[0].inclusive));
        table_add(types, name_cell(type->name.symbol));
    }
    add_symbols(section, analysis->settings->rules, arm);
    for (size_t i = 0; i < analysis->settings->rules->watches.len; i++)
        if (arm->watches[i].len)
            add_watch(section, analysis->settings, arm, i);
}
