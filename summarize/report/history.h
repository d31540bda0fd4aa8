// The report on a history: its changes, and each timeline as a sparkline, a chart and JSON.
#pragma once

#include "summarize/history/history.h"
#include "summarize/render/document.h"

void report_history(Document *document, const History *history, double least_pct);
