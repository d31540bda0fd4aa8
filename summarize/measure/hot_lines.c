#include "summarize/measure/hot_lines.h"

typedef struct {
    Arena *arena;
    const View *view;
    uint32_t function;
    IdMap indexes; // by function and location
    HotLines lines;
} Tally;

bool has_line_costs(const Profile *profile) {
    if (profile->has_start_lines)
        return profile->line_rows.len > 0;
    EACH (const Location, location, profile->locations)
        if (location->line)
            return true;
    return false;
}

static void add_cost(Tally *tally, uint32_t frame, uint32_t location, double cost) {
    const Profile *profile = tally->view->profile;
    uint32_t function = tally->view->function_of_frame[frame];
    if (!location || cost == 0 || (tally->function != NO_ID && tally->function != function))
        return;
    Location place = profile->locations.items[location - 1];
    if (!place.line)
        return;
    uint32_t id = map_number(tally->arena, &tally->indexes, id_pair(function, location));
    EXTEND(tally->arena, &tally->lines, (size_t)id + 1,
           (HotLine){.function = function,
                     .file = interned(&profile->names, place.file),
                     .line = place.line});
    HotLine *line = &tally->lines.items[id];
    line->self = metric_combine(tally->view->metric, line->self, cost);
}

static int compare_lines(const void *a, const void *b, void *context) {
    const HotLine *x = a, *y = b;
    const Function *functions = context;
    if (x->self != y->self)
        return ORDER(y->self, x->self);
    int order = str_compare(x->file, y->file);
    if (!order)
        order = ORDER(x->line, y->line);
    return order ? order
                 : compare_frame_names(functions[x->function].name, functions[y->function].name);
}

HotLines rank_lines(Arena *arena, const View *view, uint32_t function) {
    const Profile *profile = view->profile;
    Tally tally = {.arena = arena, .view = view, .function = function};
    for (size_t row = 0; row < profile->rows.len && !profile->has_start_lines; row++) {
        uint32_t frame = view->frame_of_row[row];
        if (frame != NO_ID)
            add_cost(&tally, frame, profile->frames.items[frame].location,
                     column_at(view->metric->self, row));
    }
    for (size_t i = 0; i < profile->line_rows.len; i++) {
        LineRow part = profile->line_rows.items[i];
        uint32_t frame = profile->nodes.items[profile->rows.items[part.row].node].frame;
        // The lines of a skipped frame are not those of the caller that is charged for it.
        if (view->frame_of_row[part.row] == frame)
            add_cost(&tally, frame, part.location, column_at(view->metric->lines, i));
    }
    SORT_WITH(tally.lines, compare_lines, view->functions.items);
    return tally.lines;
}
