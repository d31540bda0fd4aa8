// Puts a history's snapshots in the order of their commits, and says where that is a guess.
#pragma once

#include "summarize/history/timeline.h"
#include "summarize/model/doubt.h"

typedef enum { ORDER_BY_GIT, ORDER_BY_TIME, ORDER_BY_NAME, HISTORY_ORDER_COUNT } HistoryOrder;

typedef struct {
    Str path, commit;
    double time;  // NaN if not known
    size_t index; // the caller's own
    Position position;
} DatedSnapshot;

typedef VEC(DatedSnapshot) DatedSnapshots;

// Sorts them, oldest first, and fills in their positions. It asks the repository around the working
// directory, if there is one. A doubt's file is the last snapshot that it is about.
HistoryOrder order_snapshots(Arena *arena, DatedSnapshots snapshots, Doubts *doubts);
