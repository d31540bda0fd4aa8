#include "summarize/explain/edits.h"

static bool has_source(FrameName name) {
    return name.kind != FRAME_KERNEL && !symbol_is_unresolved(name.symbol);
}

// A rule's library may only share a name with one of the repository's files, so that takes a closer
// look.
static bool is_tracked(SourceDiff *diff, const CostFunction *function) {
    FrameName name = function->name;
    return has_source(name) && name.file.len && may_be_tracked(diff, name.file) &&
           (!function->is_library || find_source(diff, name.symbol, name.file, name.line).path.len);
}

static void mark_libraries(CostTable *table, SourceDiff *diff) {
    SCRATCH(scratch);
    bool *is_users = NEW_ARRAY(&scratch, bool, table->functions.len), has_any = false;
    for (size_t i = 0; i < table->functions.len; i++) {
        is_users[i] = is_tracked(diff, &table->functions.items[i]);
        has_any |= is_users[i];
    }
    for (size_t i = 0; has_any && i < table->functions.len; i++)
        if (table->functions.items[i].name.file.len)
            table->functions.items[i].is_library = !is_users[i];
}

static void mark_call(CostTable *table, uint32_t caller, uint32_t callee) {
    EACH (TableCall, call, table->calls)
        call->is_edited |= call->caller == caller && call->callee == callee;
}

// Functions of one name, such as a file's anonymous ones, count as one. So each line is asked
// about.
static void mark_edited_lines(CostTable *table, SourceDiff *diff) {
    SCRATCH(scratch);
    IdMap places = {0}, sites = {0};
    EACH (const Column, column, table->columns) {
        for (size_t i = 0; column->side == SIDE_AFTER && i < column->breakdown->lines.len; i++) {
            const LineShare *line = &column->breakdown->lines.items[i];
            uint32_t id = column->function_of[line->function],
                     callee = line->callee == NO_ID ? NO_ID : column->function_of[line->callee];
            CostFunction *function = &table->functions.items[id];
            if (function->is_library || !line->file.len || !may_be_edited(diff, line->file))
                continue;
            size_t known = sites.len;
            if (map_number(&scratch, &sites,
                           id_pair(map_number(&scratch, &places, id_pair(id, line->line)),
                                   callee)) < known)
                continue;
            DiffMatch match =
                find_source(diff, function->name.symbol, line->file, line->line).match;
            function->is_edited |= is_edit(match);
            if (match == DIFF_LINE)
                mark_call(table, id, callee);
        }
    }
}

void learn_from_diff(CostTable *table, SourceDiff *diff) {
    table->diff = diff;
    mark_libraries(table, diff);
    EACH (CostFunction, function, table->functions) {
        FrameName name = function->name;
        if (!function->is_library && may_be_edited(diff, name.file))
            function->is_edited =
                is_edit(find_source(diff, name.symbol, name.file, name.line).match);
    }
    mark_edited_lines(table, diff);
}
