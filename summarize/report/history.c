#include "summarize/report/history.h"

#include "summarize/report/figures.h"
#include "summarize/report/history_parts.h"
#include "summarize/stats/change_point.h"

enum { SPARKLINE_WIDTH = 32, MOST_DOUBTS = 10 };

// A rise in the code outranks a fall, and that a change of machine.
static bool outranks(const HistoryChange *a, const HistoryChange *b) {
    static const int ranks[] = {[TONE_BAD] = 2, [TONE_GOOD] = 1, [TONE_DOUBTFUL] = 0};
    if (history_change_tone(a) != history_change_tone(b))
        return ranks[history_change_tone(a)] > ranks[history_change_tone(b)];
    return fabs(a->change_pct) > fabs(b->change_pct);
}

static bool can_be_searched(const Timeline *timeline) {
    size_t usable = 0;
    EACH (const HistoryPoint, point, timeline->points)
        usable += point_has_data(point);
    return usable / 2 >= SHORTEST_LEVEL;
}

static void add_headline(Document *document, const History *history, double least_pct) {
    Arena *arena = document->arena;
    const Timeline *where = NULL;
    const HistoryChange *worst = NULL;
    size_t count = 0, commits = history->paths.len;
    bool is_searched = false;
    EACH (const Timeline, timeline, history->timelines) {
        is_searched |= can_be_searched(timeline);
        count += timeline->changes.len;
        EACH (const HistoryChange, change, timeline->changes)
            if (!worst || outranks(change, worst)) {
                worst = change;
                where = timeline;
            }
    }
    Text text = {.arena = arena};
    if (worst) {
        text_printf(&text, "%zu change%s in %zu commits%s ", count, plural(count), commits,
                    count > 1 ? "; above all," : ",");
        if (history->timelines.len > 1)
            text_printf(&text, "in " NAME ", ", ARG(timeline_name(arena, where)));
        text_add(&text, history_change_sentence(arena, where, worst));
    } else if (is_searched) {
        text_printf(&text, "No lasting change of %g%% or more stands out in %zu commits", least_pct,
                    commits);
    } else {
        text_printf(&text, "Too few commits to tell: it takes %d with a measurement",
                    2 * SHORTEST_LEVEL);
    }
    document_add(document, BLOCK_HEADLINE, "headline", text_cell(text_str(&text)));
}

static void add_changes(Document *document, const History *history) {
    Arena *arena = document->arena;
    Table *table = document_table(document, "changes", S("Changes"),
                                  HEADINGS("Series", "Kind", "Change", "Commits", "Cause"));
    EACH (const Timeline, timeline, history->timelines)
        EACH (const HistoryChange, change, timeline->changes) {
            Cell size = percent_change_cell(change->change_pct);
            size.tone = history_change_tone(change);
            table_add(table, name_cell(timeline_name(arena, timeline)));
            table_add(table, text_cell(str(HISTORY_KIND_NAMES[change->kind])));
            table_add(table, size);
            table_add(table, text_cell(history_place_phrase(arena, timeline, change)));
            table_add(table, text_cell(history_cause_phrase(arena, timeline, change)));
        }
}

static double *costs_of(Arena *arena, const Timeline *timeline) {
    double *costs = NEW_ARRAY(arena, double, timeline->points.len);
    for (size_t i = 0; i < timeline->points.len; i++)
        costs[i] = timeline->points.items[i].cost;
    return costs;
}

// Each bar is the median of its commits. The scale spans a tenth at least, so calm looks calm.
static Str sparkline(Arena *arena, Sample costs) {
    static const char *const bars[] = {"\u2581", "\u2582", "\u2583", "\u2584",
                                       "\u2585", "\u2586", "\u2587", "\u2588"};
    const double least_span = 0.1;
    const size_t top = COUNT_OF(bars) - 1;
    size_t width = min_size(costs.count, SPARKLINE_WIDTH);
    double medians[SPARKLINE_WIDTH], low = NAN, high = NAN;
    for (size_t i = 0; i < width; i++) {
        size_t start = i * costs.count / width, end = (i + 1) * costs.count / width;
        medians[i] = sample_quantile((Sample){costs.values + start, end - start}, 0.5);
        low = fmin(low, medians[i]);
        high = fmax(high, medians[i]);
    }
    double span = fmax(high - low, least_span * low);
    Text text = {.arena = arena};
    for (size_t i = 0; i < width && !isnan(span); i++)
        text_add(&text,
                 str(isnan(medians[i]) ? "\u00b7"
                                       : bars[lround((double)top * (medians[i] - low) / span)]));
    return text_str(&text);
}

static void add_timelines(Document *document, const History *history) {
    Arena *arena = document->arena;
    Table *table = document_table(
        document, "series", history->is_by_time ? S("By time") : S("By the snapshots' names"),
        HEADINGS("Series", "Follows", "Commits", "Oldest to newest", "At first", "Now", "Noise"));
    EACH (const Timeline, timeline, history->timelines) {
        const Quantity *quantity = timeline->quantity;
        double first = quantity ? timeline->points.items->level : NAN,
               last = quantity ? LAST(timeline->points)->level : NAN;
        double scale = shared_scale(fmin(first, last), fmax(first, last));
        Sample costs = {costs_of(arena, timeline), timeline->points.len};
        table_add(table, name_cell(timeline_name(arena, timeline)));
        table_add(table, text_cell(quantity ? quantity_phrase(arena, quantity, timeline->is_program)
                                            : S("no total")));
        table_add(table, number_cell((double)costs.count, 0, NULL));
        table_add(table, text_cell(sparkline(arena, costs)));
        table_add(table, figure_cell(quantity, first, scale));
        table_add(table, figure_cell(quantity, last, scale));
        table_add(table, number_cell(timeline->noise_pct, 1, "%"));
    }
}

static void add_warnings(Document *document, const History *history) {
    Arena *arena = document->arena;
    Cells items = {0};
    EACH (const Timeline, timeline, history->timelines) {
        if (timeline->newest_pct == 0)
            continue;
        Text text = {.arena = arena};
        if (history->timelines.len > 1)
            text_printf(&text, NAME ": ", ARG(timeline_name(arena, timeline)));
        text_printf(&text,
                    NAME ", the newest commit, is %+.1f%% from the recent past; it is too early to "
                         "tell whether that lasts",
                    ARG(history_point_name(arena, LAST(timeline->points))), timeline->newest_pct);
        PUSH(arena, &items, text_cell(text_str(&text)));
    }
    for (size_t i = 0; i < min_size(history->doubts.len, MOST_DOUBTS); i++)
        PUSH(arena, &items, text_cell(doubt_sentence(arena, &history->doubts.items[i])));
    if (history->doubts.len > MOST_DOUBTS)
        PUSH(arena, &items,
             text_cell(
                 format(arena, "%zu more are in the JSON", history->doubts.len - MOST_DOUBTS)));
    Block *block = document_add(document, BLOCK_LIST, "warnings", (Cell){0});
    block->title = S("Warnings");
    block->items = items;
}

void report_history(Document *document, const History *history, double least_pct) {
    add_headline(document, history, least_pct);
    add_changes(document, history);
    add_warnings(document, history);
    add_timelines(document, history);
    if (document->wants_charts)
        add_history_charts(document, history);
    if (document->json)
        add_history_json(document, history);
}
