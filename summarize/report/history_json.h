// A history as JSON. docs/history.md lists the keys.
#pragma once

#include "summarize/history/history.h"
#include "summarize/render/document.h"

void add_history_json(Document *document, const History *history);
