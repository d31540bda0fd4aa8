// What the parts of the HTML writer share: the page being written, and how text gets into it.
#pragma once

#include "base/map.h"
#include "summarize/render/chart.h"

// What a page leaves out to stay small.
typedef struct {
    size_t rows;          // of a table within a closed section
    size_t outer_rows;    // of any other table, list or chart
    size_t sections;      // that are closed, under one heading
    size_t frame_divisor; // a flame graph keeps this fraction of its frames
    size_t cost_divisor;  // and this fraction of its functions and calls
} PageLimits;

typedef struct {
    Text out;
    size_t longest_name;
    PageLimits limits;
    Interner frame_names; // of all flame graphs
    IdMap subjects;       // numbers those of blocks and links
} Page;

// Trusted markup, as it is.
void page_add(Page *page, const char *markup);
// These escape what they add.
void page_add_text(Page *page, Str text);
void page_add_marked(Page *page, Str marked);
void page_add_name(Page *page, Str name);
void page_add_words(Page *page, Cell cell); // a name or marked text, with its links
void page_add_number(Page *page, double number, Cell style);

// Within a tag: the id by which links find a block, if it has a subject.
void page_add_id(Page *page, const Block *block);

// Says how many of `noun` are missing, if any are, and whether that is to keep the page small.
void page_add_left_out(Page *page, size_t count, const char *noun, bool is_for_size);

// Numbers' units, such as " us", as they are typeset.
Str typeset_unit(Cell style);

// By series: the classes that give it its colour and pattern.
Strs series_classes(Arena *arena, const Legend *legend);

// The class for a tone, such as "bad"; empty for the plain one.
const char *tone_class(Tone tone);
