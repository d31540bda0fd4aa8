#include "summarize/history/history.h"

#include "base/file.h"
#include "summarize/history/assembly.h"

typedef struct {
    Str path;
    VEC(PointDraft) drafts; // by scenario and arm
} Snapshot;

typedef struct {
    Arena *arena;
    const HistoryRequest *request;
    History *history;
    Error *error;
    Drafter drafter;
    VEC(Snapshot) snapshots;
    Arena scratch;         // for the snapshot being read
    bool has_several_arms; // in some snapshot
    Interner arms;         // that were not wanted
} Historian;

bool is_history_directory(const char *path) {
    SCRATCH(scratch);
    Listing listing;
    bool has_snapshot = false;
    if (list_by_kind(&scratch, path, &listing, NULL) && !listing.directories.len)
        EACH (const Str, name, listing.files)
            has_snapshot = has_snapshot || sniff_file(path_join(&scratch, str(path), *name).data) ==
                                               &SNAPSHOT_FORMAT;
    return has_snapshot;
}

// A file that is named as a snapshot counts as one, so that a broken one is not passed over.
static bool add_root(Historian *historian, Str root) {
    Arena *arena = historian->arena;
    if (path_kind(root.data) != PATH_DIRECTORY) {
        PUSH(arena, &historian->snapshots, (Snapshot){.path = root});
        return true;
    }
    Listing listing;
    size_t before = historian->snapshots.len;
    if (!list_by_kind(arena, root.data, &listing, historian->error))
        return false;
    EACH (const Str, name, listing.files) {
        Str path = path_join(arena, root, *name);
        if (str_ends(path, ".json.gz") || sniff_file(path.data) == &SNAPSHOT_FORMAT)
            PUSH(arena, &historian->snapshots, (Snapshot){.path = path});
    }
    return historian->snapshots.len > before ||
           FAIL_AT(historian->error, root, 0,
                   "holds no snapshots; save one for each commit with `profsum snapshot`");
}

static void draft_points(Historian *historian, Snapshot *snapshot, RunSummaries measured) {
    const RunSummary *const *summaries = measured.items;
    size_t count = measured.len;
    Arena *arena = historian->arena;
    Str wanted = historian->request->arm;
    for (size_t start = 0, end = 0; start < count; start = end) {
        RunKey key = without_round(summaries[start]->key);
        RunSummaries runs = {0};
        bool has_data = false;
        for (; end < count && !run_key_compare(without_round(summaries[end]->key), key); end++) {
            PUSH(&historian->scratch, &runs, summaries[end]);
            has_data |= summaries[end]->has_data;
        }
        if (wanted.len && !str_equal(key.arm, wanted)) {
            intern(arena, &historian->arms, key.arm);
        } else if (has_data) {
            PointDraft draft = draft_point(arena, &historian->drafter, runs);
            draft.point.path = snapshot->path;
            PUSH(arena, &snapshot->drafts, draft);
            historian->has_several_arms |= !str_equal(snapshot->drafts.items[0].key.arm, key.arm);
        }
    }
}

static bool read_snapshot(Historian *historian, Snapshot *snapshot) {
    Captures captures = {.arena = &historian->scratch,
                         .options = historian->request->load,
                         .divides_runs = true,
                         .rules = historian->drafter.settings->rules};
    RunSummaries runs = {0};
    bool ok = captures_find(&captures, (Strs){&snapshot->path, 1, 0}, historian->error) &&
              measure_captures(historian->request->measurer, &historian->scratch, &captures, &runs,
                               historian->error);
    if (ok)
        draft_points(historian, snapshot, runs);
    arena_free(&historian->scratch);
    return ok;
}

// Also drops the snapshots that have nothing.
static void put_in_order(Historian *historian) {
    Arena *arena = historian->arena;
    History *history = historian->history;
    const Snapshot *given = historian->snapshots.items;
    DatedSnapshots dated = {0};
    for (size_t i = 0; i < historian->snapshots.len; i++) {
        DatedSnapshot own = {.path = given[i].path, .time = NAN, .index = i};
        // Of several arms, the newest dates the snapshot.
        EACH (const PointDraft, draft, given[i].drafts) {
            if (!own.commit.len || draft->point.time >= own.time)
                own.commit = draft->point.commit;
            own.time = fmax(own.time, draft->point.time);
        }
        if (given[i].drafts.len)
            PUSH(arena, &dated, own);
    }
    history->order = order_snapshots(arena, dated, &history->doubts);
    memset(&historian->snapshots, 0, sizeof historian->snapshots);
    EACH (const DatedSnapshot, own, dated) {
        EACH (PointDraft, draft, given[own->index].drafts) {
            draft->point.position.tie = own->position.tie;
            if (str_equal(draft->point.commit, own->commit))
                draft->point.position.git_rank = own->position.git_rank;
        }
        PUSH(arena, &historian->snapshots, given[own->index]);
        PUSH(arena, &history->paths, own->path);
    }
}

static void join_drafts(Historian *historian) {
    BenchmarkNames *names = &historian->history->benchmarks;
    EACH (const Snapshot, snapshot, historian->snapshots)
        EACH (const PointDraft, draft, snapshot->drafts)
            benchmark_names_add(historian->arena, names, draft->naming);
    benchmark_names_settle(historian->arena, names);
    EACH (const Snapshot, snapshot, historian->snapshots)
        EACH (PointDraft, draft, snapshot->drafts)
            draft->key.scenario = common_name(names, draft->naming, draft->key.scenario);
}

// Where no snapshot has two arms, an arm's name may change from one to the next.
static void make_timelines(Historian *historian) {
    SCRATCH(scratch);
    Interner scenarios = {0}, arms = {0};
    IdMap ids = {0};
    VEC(Drafts) series = {0};
    EACH (const Snapshot, snapshot, historian->snapshots)
        EACH (PointDraft, draft, snapshot->drafts) {
            uint32_t arm =
                historian->has_several_arms ? intern(&scratch, &arms, draft->key.arm) : 0;
            uint64_t key = id_pair(intern(&scratch, &scenarios, draft->key.scenario), arm);
            uint32_t id = map_first(&scratch, &ids, key, (uint32_t)series.len);
            EXTEND(&scratch, &series, (size_t)id + 1, (Drafts){0});
            PUSH(&scratch, &series.items[id], draft);
        }
    History *history = historian->history;
    Assembly assembly = {.only_cost = historian->request->only_cost,
                         .wants_main_cost_only = historian->request->wants_main_cost_only,
                         .timelines = &history->timelines,
                         .doubts = &history->doubts};
    EACH (const Drafts, drafts, series) {
        RunKey key = drafts->items[0]->key;
        Timeline model = {.scenario = key.scenario,
                          .arm = historian->has_several_arms ? key.arm : S(""),
                          .names = &history->names};
        assemble_timelines(historian->arena, assembly, model, *drafts);
    }
    EACH (Timeline, timeline, history->timelines)
        find_history_changes(historian->arena, timeline, historian->request->least_pct,
                             history->timelines.len);
    SORT(history->timelines, compare_timelines);
}

static bool has_any_data(const History *history) {
    EACH (const Timeline, timeline, history->timelines)
        EACH (const HistoryPoint, point, timeline->points)
            if (point_has_data(point))
                return true;
    return false;
}

bool read_history(Arena *arena, const HistoryRequest *request, History *history, Error *error) {
    Historian historian = {
        .arena = arena,
        .request = request,
        .history = history,
        .error = error,
        .drafter = {.settings = request->measurer->settings, .only_cost = request->only_cost}};
    bool ok = true;
    EACH (const Str, root, request->roots)
        ok = ok && add_root(&historian, *root);
    EACH (Snapshot, snapshot, historian.snapshots)
        ok = ok && read_snapshot(&historian, snapshot);
    if (!ok)
        return false;
    put_in_order(&historian);
    if (!history->paths.len && request->arm.len)
        return FAIL(error, "no arm is named " NAME "%.*s", ARG(request->arm),
                    ARG(did_you_mean(arena, request->arm, historian.arms.strings)));
    if (historian.snapshots.len && !historian.has_several_arms)
        history->only_arm = LAST(historian.snapshots)->drafts.items[0].key.arm;
    history->names = historian.drafter.functions;
    join_drafts(&historian);
    make_timelines(&historian);
    if (has_any_data(history))
        return true;
    Interner known = historian.drafter.quantities;
    if (request->only_cost.len && !is_interned(&known, request->only_cost))
        return FAIL(error, "no snapshot has " NAME ", as a value or in a profile%.*s",
                    ARG(request->only_cost),
                    ARG(did_you_mean(arena, request->only_cost, known.strings)));
    return history->doubts.len > 0 || FAIL(error, "no snapshot has a profile or a cost to follow");
}
