// The third line: what was measured, and what to do about the verdict.
#include "base/process.h"
#include "summarize/compare/contention.h"
#include "summarize/judge/moved_code.h"
#include "summarize/report/phrases.h"
#include "summarize/report/story.h"

// Empty for single runs.
static Str runs_phrase(Arena *arena, const Comparison *comparison) {
    size_t runs = comparison->arm->runs.len, others = comparison->reference->runs.len;
    Ids past = comparison->reference->past.commits;
    if (past.len) {
        size_t commits = 0;
        EACH (const uint32_t, number, past)
            commits = max_size(commits, *number);
        return format(arena, "%zu run%s against %zu earlier commit%s", runs, plural(runs), commits,
                      plural(commits));
    }
    size_t solo = solo_runs(arena, comparison->arm->runs).len;
    if (comparison->schedule == SCHEDULE_BOTH)
        return format(arena, "%zu round%s side by side and %zu in turn", runs, plural(runs), solo);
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
        other = comparison->reference->past.commits.len ? S("")
                                                        : commit_of(arena, comparison->reference);
    if (own.len && other.len)
        return format(arena, NAME " against " NAME, ARG(own), ARG(other));
    if (!own.len && !other.len)
        return S("");
    const Arm *arm = own.len ? comparison->arm : comparison->reference;
    return format(arena, NAME " at " NAME, ARG(arm->name), ARG(commit_of(arena, arm)));
}

Str diff_advice(Arena *arena, const Comparison *comparison, const Finding *finding) {
    if (!finding && !comparison->has_rows)
        return S("");
    Str before = comparison->reference->path, after = comparison->arm->path;
    if (!before.len || !after.len || str_equal(before, after))
        return S("");
    bool names_metric = finding && ((finding->of && finding->of->metric.len) ||
                                    only_explains(finding->cost->resource));
    Str command = diff_command(arena, before, after, names_metric ? finding->cost->metric : S(""));
    return format(arena, "To look closer: " NAME, ARG(command));
}

static Str look_closer(const Story *story) {
    const Finding *finding = story_finding(story);
    return finding || tells_of_split(story) ? diff_advice(story->arena, story->leading, finding)
                                            : S("");
}

// "A limit of +3% would pass." Empty unless the interval's worse end tells that.
static Str limit_that_holds(Arena *arena, const GateResult *result) {
    bool is_above = is_ceiling(result->limit);
    double worst = is_above ? ceil(result->most.high) : floor(result->least.low);
    if (result->gate->form != LIMIT_OF_RATIO || !is_tolerance(result->limit) || !isfinite(worst) ||
        fabs(worst) >= 100)
        return S("");
    return format(arena, " These runs would pass a limit of %+.0f%%.", worst);
}

// Advice that takes more runs than this is of no use.
enum { MOST_RUNS_ADVISED = 200 };

static Str how_to_measure(Arena *arena, const GateResult *result) {
    const Comparison *comparison = result->comparison;
    if (!(result->runs_needed <= MOST_RUNS_ADVISED))
        return S("More runs would hardly help.");
    if (!comparison || comparison->schedule == SCHEDULE_UNKNOWN)
        return format(arena, "To decide, measure about %.0f runs per arm%s.", result->runs_needed,
                      comparison && result->grounds.topics & TOPIC_CPU
                          ? ", or let " CODE("profsum record") " run the arms side by side"
                          : "");
    if (isnan(result->arm->runs.items[0]->recording->most_rounds))
        return S("To decide, leave out " CODE("--runs") ", so that the rounds go on as needed.");
    double factor = ceil(result->runs_needed / (double)result->arm->runs.len);
    return format(arena, "To decide, give it about %.0f times as long with " CODE("--max-time") ".",
                  fmax(factor, 2));
}

static Str how_to_decide(Arena *arena, const GateResult *result) {
    return format(
        arena, "%s%.*s%.*s",
        result->was_cut_short ? "The estimate is beyond the limit, so this does not pass. " : "",
        ARG(how_to_measure(arena, result)), ARG(limit_that_holds(arena, result)));
}

static Str how_to_profile(const Comparison *comparison) {
    if (comparison->schedule != SCHEDULE_UNKNOWN && comparison->arm->runs.items[0]->harness.exists)
        return S("To learn the cause, record with profiles, and have the harness run only this "
                 "benchmark.");
    if (comparison->schedule != SCHEDULE_UNKNOWN)
        return S("To learn the cause, record where perf events are allowed, and without " CODE(
            "--no-profile") ".");
    return S("To learn the cause, add a profile to each run, as " CODE("profsum record") " does.");
}

static Str advice(const Story *story) {
    const GateResult *deciding = story->deciding;
    const Comparison *leading = story->leading;
    Verdict verdict = story->analysis->verdict;
    if (deciding && verdict == VERDICT_INCONCLUSIVE &&
        (!deciding->reason.len || deciding->was_cut_short))
        return how_to_decide(story->arena, deciding);
    if (!leading || verdict == VERDICT_PASS || verdict == VERDICT_NO_DATA)
        return S("");
    if (deciding && is_moved_code_uncounted(deciding))
        return S("The rise lies in machine code that only moved. Where Valgrind can run the "
                 "program, profsum checks that it does the same work; " CODE(
                     "-falign-functions=64") " may also cure it.");
    if (deciding && !leading->arm->split && !deciding->finding && gates_cost(deciding) &&
        !story->analysis->is_of_solo_runs)
        return how_to_profile(leading);
    return look_closer(story);
}

static Str edited_rules_sentence(const Story *story) {
    EACH (const Arm, arm, story->analysis->arms) {
        Str path = arm->runs.items[0]->recording->edited_rules;
        if (path.len && !arm->is_saved_baseline)
            return format(story->arena,
                          "This change edits " NAME
                          ", and is judged by its own gates; review them.",
                          ARG(path));
    }
    return S("");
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
    add_sentence(&text, edited_rules_sentence(story));
    add_sentence(&text, advice(story));
    return text_str(&text);
}
