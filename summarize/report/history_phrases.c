// The words for a history's points and changes, which its tables and charts share.
#include "summarize/report/history_parts.h"
#include "summarize/report/phrases.h"

Str history_point_name(Arena *arena, const HistoryPoint *point) {
    return point->commit.len ? short_commit(arena, point->commit) : path_base(point->path);
}

static Str name_at(Arena *arena, const Timeline *timeline, size_t index) {
    return history_point_name(arena, &timeline->points.items[index]);
}

Str timeline_name(Arena *arena, const Timeline *timeline) {
    return run_key_label(arena, (RunKey){.scenario = timeline->scenario, .arm = timeline->arm});
}

Tone history_change_tone(const HistoryChange *change) {
    if (change->kind == HISTORY_MACHINE)
        return TONE_DOUBTFUL;
    return change->change_pct > 0 ? TONE_BAD : TONE_GOOD;
}

Str history_place_phrase(Arena *arena, const Timeline *timeline, const HistoryChange *change) {
    Str first = name_at(arena, timeline, change->first);
    if (change->kind == HISTORY_CREEP)
        return format(arena, "from " NAME " to " NAME " (%zu commits)", ARG(first),
                      ARG(name_at(arena, timeline, change->last)),
                      change->last - change->first + 1);
    if (change->earliest == change->latest)
        return format(arena, "at " NAME, ARG(first));
    return format(arena, "at " NAME " (or between " NAME " and " NAME ")", ARG(first),
                  ARG(name_at(arena, timeline, change->earliest)),
                  ARG(name_at(arena, timeline, change->latest)));
}

static Str previous_host(const Timeline *timeline, size_t index) {
    while (index > 1 && !timeline->points.items[index - 1].host.len)
        index--;
    return timeline->points.items[index - 1].host;
}

Str history_cause_phrase(Arena *arena, const Timeline *timeline, const HistoryChange *change) {
    const HistoryPoint *point = &timeline->points.items[change->first];
    Text text = {.arena = arena};
    if (change->kind == HISTORY_MACHINE)
        text_printf(&text, "the host changed from " NAME " to " NAME,
                    ARG(previous_host(timeline, change->first)), ARG(point->host));
    if (change->function.len)
        text_add_item(&text, "; ",
                      format(arena, NAME " costs %s", ARG(change->function),
                             change->change_pct > 0 ? "more" : "less"));
    if (text.len)
        return text_str(&text);
    return point->shares.len ? S("no function stands out") : S("no profile says why");
}

Str history_change_sentence(Arena *arena, const Timeline *timeline, const HistoryChange *change) {
    static const char *const nouns[HISTORY_KIND_COUNT] = {[HISTORY_STEP] = "step",
                                                          [HISTORY_CREEP] = "creep",
                                                          [HISTORY_MACHINE] = "change of machine"};
    return format(arena, "a %s of %.*s %.*s: %.*s", nouns[change->kind],
                  ARG(percent_change_text(arena, change->change_pct)),
                  ARG(history_place_phrase(arena, timeline, change)),
                  ARG(history_cause_phrase(arena, timeline, change)));
}
