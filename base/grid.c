#include "base/grid.h"

static uint32_t start_of(const GridCells *cells, size_t index) {
    return index ? cells->ends.items[index - 1] : 0;
}

bool grid_add_cell(GridCells *cells, Str cell) {
    Text *text = &cells->text;
    size_t end = text->len + cell.len + 1;
    if (end > UINT32_MAX)
        return false;
    RESERVE(text->arena, text, end);
    if (cell.len)
        memcpy(text->items + text->len, cell.data, cell.len);
    text->items[end - 1] = 0;
    text->len = end;
    PUSH(text->arena, &cells->ends, (uint32_t)end);
    return true;
}

void grid_drop_cells(GridCells *cells, uint32_t first) {
    cells->text.len = start_of(cells, first);
    cells->ends.len = first;
}

Str grid_cell(const GridCells *cells, const GridRow *row, size_t column) {
    if (column >= row->width)
        return S("");
    size_t index = row->first + column, start = start_of(cells, index);
    return (Str){cells->text.items + start, cells->ends.items[index] - start - 1};
}
