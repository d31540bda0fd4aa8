// Writes GitHub-flavoured Markdown, padded to read well in a terminal too.
#pragma once

#include "summarize/render/document.h"

// Adds a cell within a line, after Markdown that may end in a code span. Names go in code spans;
// text cannot become markup, a mention, a link or a command.
void markdown_add_inline(Text *out, Cell cell, size_t longest_name);

// A table or a list, of at most `most_rows` rows. Returns the number left out.
size_t markdown_rows(Text *out, const Block *block, size_t most_rows, size_t longest_name);

// A document without sections, in its own order.
Str markdown_document(Arena *arena, const Document *document);
