// A suite in brief: the scenarios that changed, worst first, and a count of the rest.
#pragma once

#include "summarize/judge/suite.h"
#include "summarize/render/document.h"

typedef struct {
    const Table *table; // NULL without scenarios
    Analyses listed;    // the scenarios in it, in its order
} ScenarioTable;

// Adds the table "scenarios" and the values "scenario" and "scenario_tally". Does nothing without
// scenarios.
ScenarioTable report_scenarios(Document *document, const Analysis *suite);
