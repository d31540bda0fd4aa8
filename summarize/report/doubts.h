// Doubts as a report shows them: notes, warnings above the fold, and JSON.
#pragma once

#include "summarize/judge/suite.h"
#include "summarize/render/document.h"

// Adds the list "notes", and to the JSON "notes" and "doubts".
void report_doubts(Document *document, Doubts doubts);
// The same for the main report, with "note_count" and the list "warnings". That leaves out `told`,
// which the headline gives, and which may be NULL.
void report_analysis_doubts(Document *document, const Analysis *analysis, const Doubt *told);
// Only the JSON list `doubts`, which the others add too. `rules` may be NULL.
void add_doubts_json(Document *document, Doubts doubts, const Rules *rules);
