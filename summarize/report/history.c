#include "summarize/report/history.h"

#include "summarize/report/figures.h"
#include "summarize/report/history_parts.h"
#include "summarize/stats/change_point.h"

enum { SPARKLINE_WIDTH = 32, MOST_DOUBTS = 10 };

// A turn for the worse outranks one for the better, and that a change of machine. One commit often
// moves several costs of a workload, and then the cost with a cause speaks for them.
static bool outranks(Found a, Found b) {
    static const int ranks[] = {[TONE_BAD] = 2, [TONE_GOOD] = 1, [TONE_DOUBTFUL] = 0};
    if (!b.change)
        return true;
    if (history_change_tone(a.change) != history_change_tone(b.change))
        return ranks[history_change_tone(a.change)] > ranks[history_change_tone(b.change)];
    bool is_one_event = str_equal(a.timeline->scenario, b.timeline->scenario) &&
                        str_equal(a.timeline->arm, b.timeline->arm) &&
                        a.change->earliest <= b.change->latest &&
                        b.change->earliest <= a.change->latest;
    if (is_one_event && !a.change->function.len != !b.change->function.len)
        return a.change->function.len > 0;
    return fabs(log1p(a.change->change_pct / 100)) > fabs(log1p(b.change->change_pct / 100));
}

// Empty if the history has only one workload.
static Str workload_phrase(Arena *arena, const History *history, const Timeline *timeline) {
    if (history->timelines.len == timeline->cost_count)
        return S("");
    return format(arena, "in " NAME ", ", ARG(timeline_name(arena, timeline)));
}

// "in `parse`, peak memory moved +50.0% at `1a2b3c`"
static Str fresh_phrase(Arena *arena, const History *history, const Timeline *timeline) {
    return format(arena, "%.*s%.*s moved %.*s %.*s", ARG(workload_phrase(arena, history, timeline)),
                  ARG(timeline_cost_phrase(arena, timeline)),
                  ARG(history_size_phrase(arena, &timeline->fresh)),
                  ARG(history_place_phrase(arena, timeline, &timeline->fresh)));
}

static bool can_be_searched(const Timeline *timeline) {
    size_t usable = 0;
    EACH (const HistoryPoint, point, timeline->points)
        usable += point_has_data(point);
    return usable / 2 >= SHORTEST_LEVEL;
}

// Returns the change that it tells of; zeroed if there is none.
static Found add_headline(Document *document, const History *history, double least_pct) {
    Arena *arena = document->arena;
    Found worst = {0}, freshest = {0};
    size_t count = 0, commits = history->paths.len;
    bool is_searched = false;
    EACH (const Timeline, timeline, history->timelines) {
        is_searched |= can_be_searched(timeline);
        count += timeline->changes.len;
        EACH (const HistoryChange, change, timeline->changes)
            if (outranks((Found){timeline, change}, worst))
                worst = (Found){timeline, change};
        if (timeline->fresh.first && outranks((Found){timeline, &timeline->fresh}, freshest))
            freshest = (Found){timeline, &timeline->fresh};
    }
    Text text = {.arena = arena};
    if (worst.change) {
        text_printf(&text, "%zu change%s in %zu commits%s %.*s", count, plural(count), commits,
                    count > 1 ? "; above all," : ",",
                    ARG(workload_phrase(arena, history, worst.timeline)));
        text_add(&text, history_change_sentence(arena, worst.timeline, worst.change));
    } else if (freshest.change) {
        text_printf(&text, "No lasting change in %zu commits yet, but %.*s", commits,
                    ARG(fresh_phrase(arena, history, freshest.timeline)));
    } else if (is_searched) {
        text_printf(&text, "No lasting change of %g%% or more stands out in %zu commits", least_pct,
                    commits);
    } else {
        text_printf(&text, "Too few commits to tell: it takes %d with a measurement",
                    2 * SHORTEST_LEVEL);
    }
    document_add(document, BLOCK_HEADLINE, "headline", text_cell(text_str(&text)));
    return worst.change ? worst : freshest;
}

static void add_changes(Document *document, const History *history) {
    Arena *arena = document->arena;
    bool names_costs = false;
    EACH (const Timeline, timeline, history->timelines)
        names_costs |= !quantities_equal(timeline->quantity, history->timelines.items->quantity);
    Table *table = document_table(document, "changes", S("Changes"),
                                  HEADINGS("Series", "Cost", "Kind", "Change", "Commits", "Cause"));
    EACH (const Timeline, timeline, history->timelines)
        EACH (const HistoryChange, change, timeline->changes) {
            Cell size = isinf(change->change_pct) ? text_cell(history_size_phrase(arena, change))
                                                  : percent_change_cell(change->change_pct);
            size.tone = history_change_tone(change);
            table_add(table, name_cell(timeline_name(arena, timeline)));
            table_add(table,
                      text_cell(names_costs ? timeline_cost_phrase(arena, timeline) : S("")));
            table_add(table, text_cell(str(HISTORY_KIND_NAMES[change->kind])));
            table_add(table, size);
            table_add(table, text_cell(history_place_phrase(arena, timeline, change)));
            table_add(table, text_cell(history_cause_phrase(arena, timeline, change)));
        }
}

// Changes in several costs or scenarios often share one command.
static void add_bisect_commands(Document *document, const History *history) {
    Arena *arena = document->arena;
    Interner commands = {0};
    EACH (const Timeline, timeline, history->timelines) {
        EACH (const HistoryChange, change, timeline->changes)
            intern(arena, &commands, history_bisect_command(arena, timeline, change));
        if (timeline->fresh.first)
            intern(arena, &commands, history_bisect_command(arena, timeline, &timeline->fresh));
    }
    Block *block = document_add(document, BLOCK_LIST, "bisect", (Cell){0});
    block->title = S("To find the commits that are not certain");
    EACH (const Str, command, commands.strings)
        if (command->len)
            PUSH(arena, &block->items, text_cell(format(arena, NAME, ARG(*command))));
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
    double span = high == 0 ? 1 : fmax(high - low, least_span * low);
    Text text = {.arena = arena};
    for (size_t i = 0; i < width && !isnan(span); i++)
        text_add(&text,
                 str(isnan(medians[i]) ? "\u00b7"
                                       : bars[lround((double)top * (medians[i] - low) / span)]));
    return text_str(&text);
}

static void add_timelines(Document *document, const History *history) {
    Arena *arena = document->arena;
    static const char *const titles[HISTORY_ORDER_COUNT] = {[ORDER_BY_GIT] = "In git's order",
                                                            [ORDER_BY_TIME] = "By time",
                                                            [ORDER_BY_NAME] =
                                                                "By the snapshots' names"};
    Table *table = document_table(
        document, "series", str(titles[history->order]),
        HEADINGS("Series", "Follows", "Commits", "Oldest to newest", "At first", "Now", "Noise"));
    EACH (const Timeline, timeline, history->timelines) {
        const Quantity *quantity = timeline->quantity;
        double first = quantity ? timeline->points.items->level : NAN,
               last = quantity ? LAST(timeline->points)->level : NAN;
        double scale = shared_scale(fmin(first, last), fmax(first, last));
        Sample costs = {costs_of(arena, timeline), timeline->points.len};
        table_add(table, name_cell(timeline_name(arena, timeline)));
        table_add(table, text_cell(timeline_cost_phrase(arena, timeline)));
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
    EACH (const Timeline, timeline, history->timelines)
        if (timeline->fresh.first)
            PUSH(arena, &items,
                 text_cell(format(arena, "Too early to tell whether it lasts: %.*s",
                                  ARG(fresh_phrase(arena, history, timeline)))));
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
    document->is_report = true;
    Found told = add_headline(document, history, least_pct);
    add_changes(document, history);
    add_bisect_commands(document, history);
    add_warnings(document, history);
    add_timelines(document, history);
    if (document->wants_charts)
        add_history_charts(document, history, told);
    if (document->json)
        add_history_json(document, history);
}
