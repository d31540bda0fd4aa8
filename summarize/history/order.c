// Git's order is certain, so it is used wherever git knows the commits: for the whole history, or
// else among snapshots of the same time. Times come next, and names last.
#include "summarize/history/order.h"

#include "base/git.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>

enum { SHORTEST_ID = 7 };

static Str ask_git(Arena *arena, const char *const *words, Str input) {
    GitCall call = {.directory = ".", .input = input};
    PUSH(arena, &call.settings, S("GIT_NO_LAZY_FETCH=1"));
    Str output;
    git_call(arena, call, words, S(""), &output, NULL);
    return output;
}

// A branch's name is no id, since it has moved on. Nor is a build's number, unless git says so.
static bool may_be_id(Str commit) {
    for (size_t i = 0; i < commit.len; i++)
        if (digit_value(commit.data[i]) >= 16)
            return false;
    return commit.len >= SHORTEST_ID;
}

static void find_git_ranks(DatedSnapshots snapshots) {
    SCRATCH(scratch);
    Text asked = {.arena = &scratch}, known = {.arena = &scratch};
    EACH (const DatedSnapshot, snapshot, snapshots)
        if (may_be_id(snapshot->commit))
            text_printf(&asked, "%.*s\n", ARG(snapshot->commit));
    if (!asked.len)
        return;
    Str answers = ask_git(&scratch, GIT("cat-file", "--batch-check"), text_str(&asked));
    Str *full_ids = NEW_ARRAY(&scratch, Str, snapshots.len);
    for (size_t i = 0; i < snapshots.len; i++) {
        Str answer = may_be_id(snapshots.items[i].commit) ? take_until(&answers, '\n') : S("");
        Str id = take_word(&answer);
        if (str_is(take_word(&answer), "commit")) {
            full_ids[i] = id;
            text_printf(&known, "%.*s\n", ARG(id));
        }
    }
    if (!known.len)
        return;
    Interner ancestors = {0};
    Str lines = ask_git(&scratch, GIT("rev-list", "--date-order", "--reverse", "--stdin"),
                        text_str(&known));
    while (lines.len)
        intern(&scratch, &ancestors, take_until(&lines, '\n'));
    for (size_t i = 0; i < snapshots.len; i++)
        if (full_ids[i].len && is_interned(&ancestors, full_ids[i]))
            snapshots.items[i].position.git_rank = interned_id(&ancestors, full_ids[i]) + 1;
}

static int compare_snapshots(const void *a, const void *b, void *context) {
    const DatedSnapshot *x = a, *y = b;
    HistoryOrder by = *(const HistoryOrder *)context;
    int order = by == ORDER_BY_GIT ? ORDER(x->position.git_rank, y->position.git_rank) : 0;
    order = order || by != ORDER_BY_TIME ? order : ORDER(x->time, y->time);
    order = order ? order : str_compare_natural(path_base(x->path), path_base(y->path));
    return order ? order : str_compare_natural(x->path, y->path);
}

static bool sort_by_git(DatedSnapshots snapshots) {
    EACH (const DatedSnapshot, snapshot, snapshots)
        if (!snapshot->position.git_rank)
            return false;
    SORT_WITH(snapshots, compare_snapshots, &(HistoryOrder){ORDER_BY_GIT});
    return true;
}

// What a file's name says before its commit's id, which sorts at random.
static Str name_before_id(const DatedSnapshot *snapshot) {
    Str name = path_base(snapshot->path), id = str_head(snapshot->commit, SHORTEST_ID);
    bool has_letter = false;
    for (size_t i = 0; i < snapshot->commit.len; i++)
        has_letter |= is_letter(snapshot->commit.data[i]);
    return has_letter && may_be_id(snapshot->commit) ? str_head(name, str_find(name, id)) : name;
}

// Gives the snapshots that only their commits' ids put in order a tie in common.
static bool mark_ties(DatedSnapshots snapshots) {
    bool has_any = false;
    for (size_t i = 1; i < snapshots.len; i++) {
        DatedSnapshot *before = &snapshots.items[i - 1], *own = &snapshots.items[i];
        if (str_equal(before->commit, own->commit) ||
            !str_equal(name_before_id(before), name_before_id(own)))
            continue;
        if (!before->position.tie)
            before->position.tie = (uint32_t)before->index + 1;
        own->position.tie = before->position.tie;
        has_any = true;
    }
    return has_any;
}

static void doubt_order(Arena *arena, DatedSnapshots group, const char *problem, Doubts *doubts) {
    PUSH(
        arena, doubts,
        (Doubt){.kind = DOUBT_ASSUMPTION,
                .file = LAST(group)->path,
                .text = format(arena, "the order of %zu snapshots up to this one is a guess, as %s",
                               group.len, problem),
                .advice = S("run profsum in a clone that has their commits")});
}

static bool has_several_commits(DatedSnapshots snapshots) {
    EACH (const DatedSnapshot, snapshot, snapshots)
        if (!snapshot->commit.len || !str_equal(snapshot->commit, snapshots.items->commit))
            return snapshots.len > 1;
    return false;
}

static void order_equal_times(Arena *arena, DatedSnapshots snapshots, Doubts *doubts) {
    for (size_t start = 0, end = 0; start < snapshots.len; start = end) {
        while (end < snapshots.len && snapshots.items[end].time == snapshots.items[start].time)
            end++;
        DatedSnapshots group = {snapshots.items + start, end - start, 0};
        if (!has_several_commits(group) || sort_by_git(group))
            continue;
        mark_ties(group);
        doubt_order(arena, group, "they have the same time", doubts);
    }
}

HistoryOrder order_snapshots(Arena *arena, DatedSnapshots snapshots, Doubts *doubts) {
    find_git_ranks(snapshots);
    if (has_several_commits(snapshots) && sort_by_git(snapshots))
        return ORDER_BY_GIT;
    size_t timed = 0;
    Str untimed = S("");
    EACH (const DatedSnapshot, snapshot, snapshots) {
        if (isnan(snapshot->time))
            untimed = snapshot->path;
        else
            timed++;
    }
    HistoryOrder by = timed == snapshots.len ? ORDER_BY_TIME : ORDER_BY_NAME;
    SORT_WITH(snapshots, compare_snapshots, &by);
    if (by == ORDER_BY_TIME)
        order_equal_times(arena, snapshots, doubts);
    else if (mark_ties(snapshots))
        doubt_order(arena, snapshots, "some have no time, and are named by their commits", doubts);
    else if (timed)
        doubt_add(arena, doubts, DOUBT_ASSUMPTION, (RunKey){0}, untimed,
                  "it has no time, so all snapshots are taken in the order of their names");
    return by;
}
