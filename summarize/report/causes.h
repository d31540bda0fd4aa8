// Causes in words, as tables and as JSON.
#pragma once

#include "summarize/judge/gates.h"
#include "summarize/render/document.h"

// "`f` (a.c:12) added 2.9 of the 3.4 us, mostly in `malloc`; it is called from `main` > `serve`."
// Says so too if the change is spread thin or only shifted. Empty for NULL, or if nothing rose.
Str finding_sentence(Arena *arena, const Finding *finding);

// The links for the causes and places in that sentence. `finding` may be NULL.
const NameLink *finding_links(Arena *arena, const Finding *finding);
// Adds the table "causes".
void report_findings(Document *section, const Comparison *comparison);

// Gives an empty list for NULL.
void json_add_causes(Json *parent, const Finding *finding);
