// Reads the input as a capture file, queries its profile and makes a report of it.
//
// What follows a line "--sidecar--" is the profile's sidecar. With FUZZ_FORMAT=NAME, inputs that do
// not look like that format are dropped, so that the fuzzer's time goes to one reader.
#include "summarize/capture/load.h"
#include "summarize/measure/ranking.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/report.h"

// More of each would only repeat the same code.
enum { MOST_METRICS = 3, MOST_FUNCTIONS = 4, MOST_ROWS = 20 };

static void query_view(Arena *arena, const View *view) {
    Ids ranked = rank_functions(arena, view, BY_INCLUSIVE, true);
    bool *chosen = NEW_ARRAY(arena, bool, view->functions.len);
    for (size_t i = 0; i < min_size(ranked.len, MOST_FUNCTIONS); i++) {
        chosen[ranked.items[i]] = true;
        function_label(arena, view->functions.items[ranked.items[i]].name);
        if (view_has_callers(view)) {
            view_links(view, ranked.items[i], CALLERS);
            view_links(view, ranked.items[i], CALLEES);
        }
    }
    view_inclusive_union(view, chosen);
    diff_functions(arena, view, view, false);
    if (!view->profile->has_stacks)
        return;
    CallTree tree = call_tree_new(arena, view);
    Ids stacks = rank_stacks(arena, view, &tree);
    if (stacks.len)
        stack_names(arena, view, &tree, stacks.items[0]);
}

static void query_profile(Arena *arena, const Profile *profile) {
    Profile *copy = profile_new(arena, profile->has_stacks);
    profile_merge(copy, profile);
    for (size_t i = 0; i < min_size(profile->metrics.len, MOST_METRICS); i++)
        query_view(arena, view_new(arena, profile, profile->metrics.items[i], (ViewOptions){0}));
}

static void query_sheet(const Sheet *sheet) {
    Error error = {0};
    for (size_t i = 0; i < min_size(sheet->rows.len, MOST_ROWS); i++) {
        const GridRow *row = &sheet->rows.items[i];
        double value;
        if (sheet_check_row(sheet, row, &error))
            for (size_t column = 0; column < sheet->headings.len; column++)
                sheet_number(sheet, row, column, &value, &error);
    }
    error_free(&error);
}

static void query_input(Arena *arena, const Input *input) {
    if (input->profile)
        query_profile(arena, input->profile);
    if (input->sheet)
        query_sheet(input->sheet);
}

static void report_on_loaded(Loaded *loaded) {
    Rules rules = {0};
    Run only = {.key.arm = S("arm"), .inputs = {&loaded->input, 1, 1}};
    rules_finish(&rules);
    report_on(loaded->runs.len ? loaded->runs : (Runs){&only, 1, 1}, &rules, S("{{table arms}}"));
    rules_free(&rules);
}

static bool is_wanted(Str bytes, Str sidecar) {
    const Format *format = format_named(str(getenv("FUZZ_FORMAT")));
    return !format || format_claims(format, format->kind.role == ROLE_SIDECAR ? sidecar : bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str bytes = {(const char *)data, size}, sidecar = S("");
    cut(bytes, "--sidecar--\n", &bytes, &sidecar);
    if (!is_wanted(bytes, sidecar))
        return 0;
    Arena arena = {0};
    Error error = {0};
    Loaded loaded;
    if (load_bytes(&arena, S("input"), bytes, sidecar, &loaded, &error)) {
        query_input(&arena, &loaded.input);
        EACH (const Run, run, loaded.runs)
            EACH (const Input, input, run->inputs)
                query_input(&arena, input);
        report_on_loaded(&loaded);
    } else if (!failed(&error)) {
        abort(); // every refusal must give its reason
    }
    error_free(&error);
    arena_free(&arena);
    return 0;
}
