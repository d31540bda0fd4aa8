// The heaviest stacks, as a table or folded.
#include "summarize/report/doubts.h"
#include "summarize/report/figures.h"
#include "summarize/report/profile_report.h"

// By node, for a heap profile: blocks and bytes, in use or allocated. NULL if it has no such pair.
typedef struct {
    const char *prefix, *title;
    const double *objects, *bytes;
    const Metric *metric;
} HeapColumns;

static void open_heap_columns(Table *table, const Profile *profile, const CallTree *tree,
                              HeapColumns *columns) {
    Arena *arena = table->arena;
    const Metric *objects =
        profile_find_metric(profile, format(arena, "%s_objects", columns->prefix));
    const Metric *bytes = profile_find_metric(profile, format(arena, "%s_space", columns->prefix));
    if (!objects || !bytes)
        return;
    const char *per = per_request_suffix(bytes);
    columns->metric = bytes;
    columns->objects = call_tree_self(arena, tree, objects);
    columns->bytes = call_tree_self(arena, tree, bytes);
    table_heading(table, format(arena, "%s count%s", columns->title, per));
    table_heading(table, format(arena, "%s bytes%s", columns->title, per));
    table_heading(table, format(arena, "%s average", columns->title));
}

static void add_heap_cells(Table *table, const HeapColumns *columns, uint32_t node) {
    if (!columns->objects)
        return;
    double objects = columns->objects[node], bytes = columns->bytes[node];
    table_put(table, format(table->arena, "%s_objects", columns->prefix).data,
              count_cell(columns->metric, objects));
    table_put(table, format(table->arena, "%s_space", columns->prefix).data,
              count_cell(columns->metric, bytes));
    table_put(table, format(table->arena, "%s_average", columns->prefix).data,
              per_call_cell(bytes / objects));
}

static void add_stack(Table *table, Strs names, size_t depth) {
    Json *frames = json_add_array(table->object, "frames");
    Text stack = {.arena = table->arena};
    size_t shown = depth && names.len > depth + 1 ? depth : names.len;
    for (size_t i = 0; i < names.len; i++) {
        json_add_text(frames, NULL, names.items[i]);
        Str name = i < shown ? names.items[i] : format(stack.arena, "... %zu more", names.len - i);
        if (i <= shown)
            text_add_item(&stack, " \u2190 ",
                          format(stack.arena, NAME, ARG(printable(stack.arena, name))));
    }
    table_add(table, (Cell){CELL_STACK, .text = text_str(&stack)});
}

void report_stacks(Document *document, const OpenProfile *opened, size_t limit, size_t depth) {
    Arena *arena = document->arena;
    const View *view = opened->ruled.view;
    CallTree tree = call_tree_new(arena, view);
    Ids ranked = rank_stacks(arena, view, &tree);
    describe_profile(document, opened);
    Table *table = document_listing(document, "stacks", S(""), HEADINGS("Share"));
    HeapColumns heap[] = {{"inuse", "In use"}, {"alloc", "Allocated"}};
    for (size_t i = 0; i < COUNT_OF(heap); i++)
        open_heap_columns(table, view->profile, &tree, &heap[i]);
    bool is_heap = table->headings.len > 1;
    table_heading(table, cost_heading(arena, "Cost", view));
    table_heading(table, S("Stack, innermost first"));
    for (size_t i = 0; i < limited(ranked.len, limit); i++) {
        uint32_t node = ranked.items[i];
        double cost = tree.nodes.items[node].self;
        table_put(table, "share_pct", percent_cell(view_share_pct(view, cost)));
        json_add_number(table->object, "value", cost);
        for (size_t pair = 0; pair < COUNT_OF(heap); pair++)
            add_heap_cells(table, &heap[pair], node);
        table_add(table, cost_cell(view, is_heap ? NAN : cost));
        add_stack(table, stack_names(arena, view, &tree, node), depth);
    }
    report_left_out(document, ranked.len, limit, "stack");
    report_doubts(document, opened->doubts);
}

// A semicolon would split the name, and a leading "::" is a command to a CI runner.
static Str folded_name(Arena *arena, const Function *function) {
    Text name = {.arena = arena};
    Str label =
        without_log_commands(arena, printable(arena, function_label(arena, function->name)));
    text_add_replacing(&name, label, ";", ":");
    return str_starts(trim_start(text_str(&name)), "::")
               ? format(arena, "\u200b%.*s", ARG(text_str(&name)))
               : text_str(&name);
}

// Some tools take only whole numbers, so fractions stay only where rounding would show.
static void add_folded_cost(Text *out, double cost) {
    enum { LEAST_ROUNDED = 1000 };
    bool is_rounded = cost == floor(cost) || fabs(cost) >= LEAST_ROUNDED;
    text_printf(out, is_rounded ? "%.0f\n" : "%.6g\n", cost);
}

Str folded_stacks(Arena *arena, const OpenProfile *opened, size_t limit) {
    const View *view = opened->ruled.view;
    CallTree tree = call_tree_new(arena, view);
    Ids ranked = rank_stacks(arena, view, &tree), path = {0};
    Str *names = NEW_ARRAY(arena, Str, view->functions.len);
    for (size_t i = 0; i < view->functions.len; i++)
        names[i] = folded_name(arena, &view->functions.items[i]);
    Text out = {.arena = arena};
    for (size_t i = 0; i < limited(ranked.len, limit); i++) {
        for (uint32_t node = ranked.items[i]; node != NO_ID; node = tree.nodes.items[node].parent)
            PUSH(arena, &path, tree.nodes.items[node].function);
        while (path.len) {
            text_add(&out, names[path.items[--path.len]]);
            text_add_char(&out, path.len ? ';' : ' ');
        }
        add_folded_cost(&out, tree.nodes.items[ranked.items[i]].self);
    }
    return text_str(&out);
}
