// The reports on single profiles: top, show, stacks, diff, classify and samply.
#pragma once

#include "summarize/align/table.h"
#include "summarize/experiment/pool.h"
#include "summarize/measure/ranking.h"
#include "summarize/model/run.h"
#include "summarize/render/document.h"

// A profile as the user asked to see it.
typedef struct {
    const Input *input;
    RuledView ruled;
    Str thread_filter; // as given; empty for none
    Doubts doubts;
    const PooledArm *pooled; // NULL for a profile's own file
} OpenProfile;

// A `limit` of 0 means all rows.
void report_top(Document *document, const OpenProfile *opened, RankOrder order, size_t limit);
void report_top_lines(Document *document, const OpenProfile *opened, size_t limit);
// `matches` is heaviest first: the first is shown, and the rest are listed.
void report_show(Document *document, const OpenProfile *opened, FunctionDiffs matches,
                 size_t limit);
// The same for two profiles, with each cost's change.
void report_show_change(Document *document, const OpenProfile *before, const OpenProfile *after,
                        FunctionDiffs matches, size_t limit);
// Stacks show their `depth` innermost frames; 0 means all.
void report_stacks(Document *document, const OpenProfile *opened, size_t limit, size_t depth);
Str folded_stacks(Arena *arena, const OpenProfile *opened, size_t limit);
void report_diff(Document *document, const OpenProfile *before, const OpenProfile *after,
                 bool by_share, size_t limit);
void report_classify(Document *document, const OpenProfile *opened, bool explains, size_t limit);
void report_samply(Document *document, const OpenProfile *opened, size_t limit);
// Of one profile, or of the change between two. `sorted` has views of the same profiles under the
// rules that give the buckets.
void report_profile_flame(Document *document, const OpenProfile *opened, const RuledView *sorted,
                          size_t count);

// The parts that they share.

// The headline and JSON that say which profile and metric this is.
void describe_profile(Document *document, const OpenProfile *opened);
// A table of the function's hottest lines, if any are known.
void report_function_lines(Document *document, const View *view, uint32_t function, size_t limit);
// The same for two profiles. `shown` begins a sentence, as "Self cost" does.
void describe_pair(Document *document, const OpenProfile *before, const OpenProfile *after,
                   const char *shown);
// A paragraph that begins with `title`, and the JSON object `key`; nothing unless it was pooled.
void describe_pooling(Document *document, const OpenProfile *opened, const char *title,
                      const char *key);
void describe_function_diff(Json *object, const FunctionDiff *diff);
void report_pair_doubts(Document *document, const OpenProfile *before, const OpenProfile *after);
// A table for each of the rules' watches.
void report_watches(Document *document, const OpenProfile *opened);

// The view in whose terms a pair is shown: if either side is a mean of runs, so is the change.
static inline const View *pair_view(const OpenProfile *before, const OpenProfile *after) {
    const View *first = before->ruled.view;
    return first->metric->traits & METRIC_PER_RUN ? first : after->ruled.view;
}

static inline size_t limited(size_t count, size_t limit) {
    return limit ? min_size(count, limit) : count;
}

// Says how many rows the limit left out, if any.
void report_left_out(Document *document, size_t count, size_t limit, const char *what);
