#include "summarize/history/history.h"

#include "base/file.h"
#include "summarize/history/point.h"

typedef struct {
    Str path;
    double time;
    VEC(PointDraft) drafts; // by scenario and arm
} Snapshot;

typedef VEC(PointDraft *) Drafts;

typedef struct {
    Arena *arena;
    const HistoryRequest *request;
    History *history;
    Error *error;
    const Settings *settings;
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
    snapshot->time = NAN;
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
            PointDraft draft =
                draft_point(arena, &historian->history->names, historian->settings->rules, runs);
            draft.point.path = snapshot->path;
            snapshot->time = fmax(snapshot->time, draft.point.time);
            PUSH(arena, &snapshot->drafts, draft);
            historian->has_several_arms |= !str_equal(snapshot->drafts.items[0].key.arm, key.arm);
        }
    }
}

static bool read_snapshot(Historian *historian, Snapshot *snapshot) {
    Captures captures = {.arena = &historian->scratch,
                         .options = historian->request->load,
                         .divides_runs = true,
                         .rules = historian->settings->rules};
    RunSummaries runs = {0};
    bool ok = captures_find(&captures, (Strs){&snapshot->path, 1, 0}, historian->error) &&
              measure_captures(historian->request->measurer, &historian->scratch, &captures, &runs,
                               historian->error);
    if (ok)
        draft_points(historian, snapshot, runs);
    arena_free(&historian->scratch);
    return ok;
}

static int compare_snapshots(const void *a, const void *b, void *is_by_time) {
    const Snapshot *x = a, *y = b;
    if (*(const bool *)is_by_time && x->time != y->time)
        return ORDER(x->time, y->time);
    int order = str_compare_natural(path_base(x->path), path_base(y->path));
    return order ? order : str_compare_natural(x->path, y->path);
}

static void put_in_order(Historian *historian) {
    History *history = historian->history;
    size_t kept = 0, timed = 0;
    Str untimed = S("");
    EACH (const Snapshot, snapshot, historian->snapshots) {
        if (!snapshot->drafts.len)
            continue;
        if (isnan(snapshot->time))
            untimed = snapshot->path;
        else
            timed++;
        historian->snapshots.items[kept++] = *snapshot;
    }
    historian->snapshots.len = kept;
    history->is_by_time = timed == kept;
    if (timed && !history->is_by_time)
        doubt_add(historian->arena, &history->doubts, DOUBT_ASSUMPTION, (RunKey){0}, untimed,
                  "it has no time, so all snapshots are taken in the order of their names");
    SORT_WITH(historian->snapshots, compare_snapshots, &history->is_by_time);
    EACH (const Snapshot, snapshot, historian->snapshots)
        PUSH(historian->arena, &history->paths, snapshot->path);
}

// The first that at least half as many points have as have the commonest.
static Followed choose_followed(Drafts drafts, bool prefers_profile) {
    size_t counts[FOLLOW_COUNT] = {0}, most = 0;
    for (size_t i = 0; i < drafts.len; i++)
        for (Followed kind = 0; kind < FOLLOW_COUNT; kind++) {
            if (!isnan(drafts.items[i]->costs[kind].value))
                counts[kind]++;
            most = max_size(most, counts[kind]);
        }
    if (prefers_profile && counts[FOLLOW_PROFILE])
        return FOLLOW_PROFILE;
    Followed kind = 0;
    while (2 * counts[kind] < most)
        kind++;
    return kind;
}

static void doubt_draft(Historian *historian, const PointDraft *draft, const HistoryPoint *point,
                        const Quantity *quantity) {
    Doubts *doubts = &historian->history->doubts;
    EACH (const Doubt, spoiler, draft->spoilers)
        PUSH(historian->arena, doubts,
             (Doubt){.kind = spoiler->kind,
                     .key = spoiler->key,
                     .file = point->path,
                     .text = format(historian->arena, "left out: %.*s", ARG(spoiler->text)),
                     .advice = spoiler->advice});
    if (quantity && isnan(point->cost) && !draft->spoilers.len)
        PUSH(historian->arena, doubts,
             (Doubt){.kind = DOUBT_NOT_COMPARED,
                     .key = draft->key,
                     .file = point->path,
                     .text = format(historian->arena, "it has no " NAME, ARG(quantity->name))});
}

static Timeline assemble(Historian *historian, Drafts drafts) {
    Followed followed = choose_followed(drafts, historian->settings->metric.len > 0);
    Timeline timeline = {.is_program = true, .names = &historian->history->names};
    size_t shared = 0;
    for (size_t i = 0; i < drafts.len; i++) {
        timeline.scenario = drafts.items[i]->key.scenario;
        if (historian->has_several_arms)
            timeline.arm = drafts.items[i]->key.arm;
        timeline.is_program &= drafts.items[i]->is_program;
        shared += drafts.items[i]->shared_cpu;
        if (!isnan(drafts.items[i]->costs[followed].value))
            timeline.quantity = drafts.items[i]->costs[followed].quantity;
    }
    RESERVE(historian->arena, &timeline.points, drafts.len);
    for (size_t i = 0; i < drafts.len; i++) {
        const PointDraft *draft = drafts.items[i];
        HistoryPoint point = draft->point;
        if (quantities_equal(draft->costs[followed].quantity, timeline.quantity))
            point.cost = draft->costs[followed].value;
        bool shares_divide_cost = followed == FOLLOW_PROFILE
                                      ? !isnan(point.cost)
                                      : followed != FOLLOW_WALL && draft->shares_are_of_cpu;
        if (timeline.quantity && !shares_divide_cost)
            point.shares.len = 0;
        doubt_draft(historian, draft, &point, timeline.quantity);
        PUSH(historian->arena, &timeline.points, point);
    }
    if (shared && timeline.quantity && timeline.quantity->topic == TOPIC_CPU)
        doubt_add(historian->arena, &historian->history->doubts, DOUBT_SHARED_CPU, (RunKey){0},
                  S(""), "Some runs shared a CPU with other arms, which inflates their totals")
            ->advice = S("record a history with " CODE("--schedule turns"));
    return timeline;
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
    EACH (const Drafts, drafts, series) {
        Timeline timeline = assemble(historian, *drafts);
        find_history_changes(historian->arena, &timeline, historian->request->least_pct,
                             series.len);
        PUSH(historian->arena, &historian->history->timelines, timeline);
    }
    SORT(historian->history->timelines, compare_timelines);
}

bool read_history(Arena *arena, const HistoryRequest *request, History *history, Error *error) {
    Historian historian = {.arena = arena,
                           .request = request,
                           .history = history,
                           .error = error,
                           .settings = request->measurer->settings};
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
    make_timelines(&historian);
    EACH (const Timeline, timeline, history->timelines)
        EACH (const HistoryPoint, point, timeline->points)
            if (point_has_data(point) || history->doubts.len)
                return true;
    return FAIL(error, "no snapshot has a profile, CPU time or elapsed time to follow");
}
