// A history as JSON. docs/history.md lists the keys.
#include "base/timestamp.h"
#include "summarize/report/doubts.h"
#include "summarize/report/history_parts.h"

static Json *add_of_timeline(Json *list, const Timeline *timeline) {
    Json *object = json_add_object(list, NULL);
    json_add_optional_text(object, "scenario", timeline->scenario);
    json_add_optional_text(object, "arm", timeline->arm);
    json_add_optional_text(object, "quantity", public_name(timeline->quantity));
    return object;
}

static void add_change(Arena *arena, Json *list, const Timeline *timeline,
                       const HistoryChange *change) {
    const HistoryPoint *points = timeline->points.items;
    Json *object = add_of_timeline(list, timeline);
    json_add_text(object, "kind", str(HISTORY_KIND_NAMES[change->kind]));
    json_add_optional_text(object, "commit", points[change->first].commit);
    json_add_text(object, "snapshot", points[change->first].path);
    json_add_optional_text(object, "before_commit", points[change->earliest - 1].commit);
    json_add_optional_text(object, "after_commit", points[change->latest].commit);
    json_add_number(object, "change_pct", change->change_pct);
    json_add_optional_text(object, "function", change->function);
    json_add_optional_text(object, "bisect", history_bisect_command(arena, timeline, change));
}

static void add_timeline(Arena *arena, Json *list, const Timeline *timeline) {
    Json *object = add_of_timeline(list, timeline);
    const HistoryChange *fresh = &timeline->fresh;
    json_add_number(object, "noise_pct", timeline->noise_pct);
    json_add_number(object, "newest_pct", fresh->first ? fresh->change_pct : NAN);
    json_add_optional_text(object, "newest_since",
                           fresh->first ? timeline->points.items[fresh->first].path : S(""));
    Json *points = json_add_array(object, "points");
    EACH (const HistoryPoint, point, timeline->points) {
        Json *entry = json_add_object(points, NULL);
        json_add_text(entry, "snapshot", point->path);
        json_add_optional_text(entry, "commit", point->commit);
        json_add_optional_text(entry, "time", format_timestamp(arena, point->time));
        json_add_optional_text(entry, "host", point->host);
        json_add_number(entry, "runs", (double)point->runs);
        json_add_number(entry, "value", point->cost);
        json_add_number(entry, "level", point->level);
    }
}

void add_history_json(Document *document, const History *history) {
    static const char *const orders[HISTORY_ORDER_COUNT] = {
        [ORDER_BY_GIT] = "git", [ORDER_BY_TIME] = "time", [ORDER_BY_NAME] = "name"};
    Arena *arena = document->arena;
    Json *json = document->json;
    json_add_text(json, "order", str(orders[history->order]));
    Json *changes = json_add_array(json, "changes"), *series = json_add_array(json, "series");
    EACH (const Timeline, timeline, history->timelines) {
        EACH (const HistoryChange, change, timeline->changes)
            add_change(arena, changes, timeline, change);
        add_timeline(arena, series, timeline);
    }
    add_doubts_json(document, history->doubts, NULL);
}
