// What GitHub Actions reads from a step: annotations in its log, and its outputs.
#pragma once

#include "summarize/render/document.h"

enum { GITHUB_SUMMARY_BYTES = 1024 * 1024 };

// Workflow commands for the gates that did not pass.
Str github_annotations(Arena *arena, const Document *document);
// Lines for $GITHUB_OUTPUT: verdict, status and headline.
Str github_outputs(Arena *arena, const Document *document, int status);
