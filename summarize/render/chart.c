#include "summarize/render/chart.h"

Chart *document_chart(Document *document, Str title, Chart chart) {
    Block *block = document_add(document, BLOCK_CHART, "chart", (Cell){0});
    block->title = title;
    return block->chart = arena_copy(document->arena, &chart, 1, sizeof chart);
}

Block *document_leading_chart(Document *document, Str title, Chart chart) {
    size_t place = 0;
    while (place < document->blocks.len && document->blocks.items[place].kind != BLOCK_TABLE)
        place++;
    document_chart(document, title, chart);
    Block block = *LAST(document->blocks), *blocks = document->blocks.items;
    memmove(blocks + place + 1, blocks + place, (document->blocks.len - 1 - place) * sizeof block);
    blocks[place] = block;
    return &blocks[place];
}
