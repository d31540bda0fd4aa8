// What `profsum bisect` found, in words and as JSON.
#pragma once

#include "summarize/bisect/bisection.h"
#include "summarize/render/document.h"

void report_bisection(Document *document, const Bisection *bisection);
