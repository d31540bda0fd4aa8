// Writes a document's checks as a JUnit report, for GitLab and Jenkins.
#pragma once

#include "summarize/render/document.h"

Str junit_report(Arena *arena, const Document *document);
