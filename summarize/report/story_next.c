// The third line: what was measured, and what to do about the verdict.
#include "base/process.h"
#include "summarize/report/phrases.h"
#include "summarize/report/story.h"

// Empty for single runs.
static Str runs_phrase(Arena *arena, const Comparison *comparison) {
    size_t runs = comparison->arm->runs.len, others = comparison->reference->runs.len;
    Ids past = comparison->reference->past_commits;
    if (past.len) {
        size_t commits = 0;
        EACH (const uint32_t, number, past)
            commits = max_size(commits, *number);
        return format(arena, "%zu run%s against %zu earlier commit%s", runs, plural(runs), commits,
                      plural(commits));
    }
    if (comparison->schedule != SCHEDULE_UNKNOWN)
        return format(arena, "%zu round%s %s", runs, plural(runs),
                      comparison->schedule == SCHEDULE_TOGETHER ? "side by side" : "in turn");
    if (runs != others)
        return format(arena, "%zu run%s against %zu", runs, plural(runs), others);
    return runs > 1 ? format(arena, "%zu runs each", runs) : S("");
}

static Str commit_of(Arena *arena, const Arm *arm) {
    return short_commit(arena, arm->runs.items[0]->facts[FACT_COMMIT]);
}

// Empty unless an arm has one.
static Str commits_phrase(Arena *arena, const Comparison *comparison) {
    Str own = commit_of(arena, comparison->arm),
        other = comparison->reference->past_commits.len ? S("")
                                                        : commit_of(arena, comparison->reference);
    if (own.len && other.len)
        return format(arena, NAME " against " NAME, ARG(own), ARG(other));
    if (!own.len && !other.len)
        return S("");
    const Arm *arm = own.len ? comparison->arm : comparison->reference;
    return format(arena, NAME " at " NAME, ARG(arm->name), ARG(commit_of(arena, arm)));
}

static Str path_argument(Arena *arena, Str path) {
    return shell_quoted(arena, str_first(path) == '-' ? format(arena, "./%.*s", ARG(path)) : path);
}

static Str look_closer(const Story *story) {
    Arena *arena = story->arena;
    const Comparison *leading = story->leading;
    const Finding *finding = story_finding(story);
    if (!leading->has_rows || (!finding && !tells_of_split(story)))
        return S("");
    Str before = leading->reference->path, after = leading->arm->path;
    if (!before.len || !after.len || str_equal(before, after))
        return S("");
    Text command = {.arena = arena};
    text_printf(&command, "profsum diff %.*s %.*s", ARG(path_argument(arena, before)),
                ARG(path_argument(arena, after)));
    if (finding && finding->of && finding->of->metric.len)
        text_printf(&command, " --metric %.*s", ARG(shell_quoted(arena, finding->cost->metric)));
    return format(arena, "To look closer: " NAME, ARG(text_str(&command)));
}

static Str how_to_decide(Arena *arena, const GateResult *result) {
    const Comparison *comparison = result->comparison;
    bool is_recorded = comparison && comparison->schedule != SCHEDULE_UNKNOWN;
    if (isnan(result->runs_needed))
        return S("To decide, quieten the machine or move the limit; more runs would hardly help.");
    if (is_recorded)
        return format(arena, "To decide, record with " CODE("--runs %.0f") ".",
                      result->runs_needed);
    return format(arena, "To decide, measure about %.0f runs per arm%s.", result->runs_needed,
                  comparison && result->grounds.topics & TOPIC_CPU
                      ? ", or let " CODE("profsum record") " run the arms side by side"
                      : "");
}

static Str how_to_profile(const Comparison *comparison) {
    if (comparison->schedule != SCHEDULE_UNKNOWN)
        return S("To learn the cause, record where perf events are allowed, and without " CODE(
            "--no-profile") ".");
    return S("To learn the cause, add a profile to each run, as " CODE("profsum record") " does.");
}

static Str advice(const Story *story) {
    const GateResult *deciding = story->deciding;
    const Comparison *leading = story->leading;
    Verdict verdict = story->analysis->verdict;
    if (deciding && deciding->was_cut_short)
        return S("The recording ended with the estimate beyond the limit, so this does not pass; "
                 "to decide, give it a longer " CODE("--max-time") ".");
    if (deciding && verdict == VERDICT_INCONCLUSIVE && !deciding->reason.len)
        return how_to_decide(story->arena, deciding);
    if (!leading || verdict == VERDICT_PASS || verdict == VERDICT_NO_DATA)
        return S("");
    if (deciding && !leading->arm->split && gates_cost(deciding))
        return how_to_profile(leading);
    return look_closer(story);
}

Str next_sentences(const Story *story) {
    Text text = {.arena = story->arena};
    if (story->leading) {
        Str commits = commits_phrase(story->arena, story->leading);
        text_add(&text, runs_phrase(story->arena, story->leading));
        if (commits.len)
            text_add_item(&text, ", ", commits);
        text_repeat(&text, ".", text.len > 0);
    }
    add_sentence(&text, advice(story));
    return text_str(&text);
}
