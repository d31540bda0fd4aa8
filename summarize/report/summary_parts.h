// The parts of the main report that summary.c puts together, each from its own file.
#pragma once

#include "summarize/judge/suite.h"
#include "summarize/render/document.h"

// Of each arm, in its table and in the JSON.
enum { SYMBOLS_KEPT = 50 };

// The tables at the top of the report, from which its highlights are taken.
typedef struct {
    const Table *gates;
    VEC(const GateResult *) gate_rows; // what each row of `gates` tells of
    const Table *changes;              // NULL unless changed functions are shown
} VerdictTables;

// The verdict, its cause, what to do, and the gates.
VerdictTables report_verdict(Document *document, const Analysis *analysis, bool is_strict);
// "FAIL", or "WARN (fail)" for a gate that only warns.
Cell gate_verdict_cell(Arena *arena, const GateResult *result);
// The page's table of a suite: every gate on every scenario, and the changes that no gate judges.
// A row leads to the section about its Comparison or, in a scenario without any, about its Arm.
void report_overview(Document *document, const Analysis *suite);
// The one short table that best backs the headline, and what it leaves of the gates and scenarios.
// `scenarios` may be NULL.
void report_highlights(Document *document, const Analysis *analysis, const VerdictTables *tables,
                       const Table *scenarios);
void report_comparison(Document *section, const Comparison *comparison);
const Table *report_focus_changes(Document *document, const Comparison *comparison, size_t rows);
// The tables that set the arms side by side.
void report_arms(Document *document, const Analysis *analysis);
void report_arm(Document *section, const Analysis *analysis, const Arm *arm);
void report_method(Document *document, const Analysis *analysis);
void summary_json(Arena *arena, Json *root, const Analysis *analysis);
