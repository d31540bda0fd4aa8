// The charts of a history's page.
#pragma once

#include "summarize/history/history.h"
#include "summarize/render/document.h"

void add_history_charts(Document *document, const History *history);
