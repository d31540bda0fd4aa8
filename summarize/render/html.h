// Writes a document as one self-contained HTML page.
#pragma once

#include "summarize/render/document.h"

Str html_document(Arena *arena, const Document *document);
