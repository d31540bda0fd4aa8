// The words for a history's points and changes, which its tables and charts share.
#include "base/process.h"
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

Str timeline_cost_phrase(Arena *arena, const Timeline *timeline) {
    return timeline->quantity ? quantity_phrase(arena, timeline->quantity, timeline->is_program)
                              : S("no total");
}

Tone history_change_tone(const HistoryChange *change) {
    if (change->kind == HISTORY_MACHINE)
        return TONE_DOUBTFUL;
    return change->is_worse ? TONE_BAD : TONE_GOOD;
}

Str history_size_phrase(Arena *arena, const HistoryChange *change) {
    return isinf(change->change_pct) ? S("from zero")
                                     : percent_change_text(arena, change->change_pct);
}

// Whether git knows of commits without a snapshot just before the first that may have the change.
static bool follows_gap(const Timeline *timeline, const HistoryChange *change) {
    uint32_t before = timeline->points.items[change->earliest - 1].position.git_rank,
             own = timeline->points.items[change->earliest].position.git_rank;
    return change->kind != HISTORY_MACHINE && before && own > before + 1;
}

// Empty unless it can stand on a command line as a commit.
static Str revision_at(Arena *arena, const Timeline *timeline, size_t index) {
    Str commit = timeline->points.items[index].commit;
    take_suffix(&commit, "-dirty");
    return commit.len && str_first(commit) != '-' ? shell_quoted(arena, short_commit(arena, commit))
                                                  : S("");
}

Str history_bisect_command(Arena *arena, const Timeline *timeline, const HistoryChange *change) {
    bool is_certain = change->earliest == change->latest && !follows_gap(timeline, change);
    Str good = revision_at(arena, timeline, change->earliest - 1),
        bad = revision_at(arena, timeline, change->latest);
    if (is_certain || change->kind == HISTORY_MACHINE || !good.len || !bad.len ||
        str_equal(good, bad))
        return S("");
    return format(arena, "profsum bisect %.*s %.*s", ARG(good), ARG(bad));
}

Str history_place_phrase(Arena *arena, const Timeline *timeline, const HistoryChange *change) {
    Str first = name_at(arena, timeline, change->first);
    if (change->kind == HISTORY_CREEP)
        return format(arena, "from " NAME " to " NAME " (%zu commits)", ARG(first),
                      ARG(name_at(arena, timeline, change->last)),
                      change->last - change->first + 1);
    if (follows_gap(timeline, change))
        return format(arena, "after " NAME ", up to " NAME,
                      ARG(name_at(arena, timeline, change->earliest - 1)),
                      ARG(name_at(arena, timeline, change->latest)));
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
    Text size = {.arena = arena};
    text_printf(&size, "%s%.*s", isinf(change->change_pct) ? "" : "of ",
                ARG(history_size_phrase(arena, change)));
    if (timeline->quantity &&
        (timeline->cost_count > 1 || timeline->quantity->better == BETTER_HIGHER))
        text_printf(&size, " in %.*s", ARG(timeline_cost_phrase(arena, timeline)));
    return format(arena, "a %s %.*s %.*s: %.*s", nouns[change->kind], ARG(text_str(&size)),
                  ARG(history_place_phrase(arena, timeline, change)),
                  ARG(history_cause_phrase(arena, timeline, change)));
}
