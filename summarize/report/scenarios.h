// A suite in brief: the scenarios that changed, worst first, and a count of the rest.
#pragma once

#include "summarize/judge/suite.h"
#include "summarize/render/document.h"

// Adds the table "scenarios" and the values "scenario" and "scenario_tally". Without scenarios it
// adds nothing, and returns NULL.
const Table *report_scenarios(Document *document, const Analysis *suite);
