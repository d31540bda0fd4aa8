#include "summarize/capture/captures.h"

#include "base/file.h"
#include "base/parallel.h"
#include "summarize/capture/file_names.h"
#include "summarize/snapshot/snapshot.h"

#include <sys/stat.h>

void captures_add_saved(Captures *captures, Runs runs) {
    EACH (const Run, run, runs)
        PUSH(captures->arena, &captures->runs,
             (RunSource){.place = {.key = run->key, .directory = run->origin}, .saved = run});
}

// The file is an arm of its own, named as it was typed.
static void add_report(Captures *captures, Input input) {
    Arena *arena = captures->arena;
    Run *run = NEW(arena, Run);
    *run = (Run){.key.arm = input.path, .origin = path_parent(input.path)};
    if (input.benchmarks.len && !captures->first_report.len)
        captures->first_report = input.path;
    input.path = path_base(input.path);
    PUSH(arena, &run->inputs, input);
    captures_add_saved(captures, (Runs){run, 1, 1});
    LAST(captures->runs)->is_one_file = true;
}

static bool can_be_read_twice(const char *path) {
    return strcmp(path, "-") != 0 && path_kind(path) == PATH_FILE;
}

static void add_listed(Captures *captures, const Loaded *loaded) {
    const Loaded *snapshot = arena_copy(captures->arena, loaded, 1, sizeof *loaded);
    for (size_t i = 0; i < snapshot->runs.len; i++) {
        const Run *run = &snapshot->runs.items[i];
        Str arm = run_key_label(captures->arena,
                                (RunKey){.scenario = run->key.scenario, .arm = run->key.arm});
        PUSH(captures->arena, &captures->runs,
             (RunSource){.place = {.key = run->key, .directory = run->origin},
                         .snapshot = snapshot,
                         .ordinal = i,
                         .arm_path = format(captures->arena, "%.*s:%.*s", ARG(snapshot->input.path),
                                            ARG(arm))});
    }
}

static bool add_file(Captures *captures, const char *path, Error *error) {
    Loaded loaded;
    LoadOptions options = captures->options;
    options.lists_runs = can_be_read_twice(path);
    if (!load_file(captures->arena, path, &options, &loaded, error))
        return false;
    const Input *input = &loaded.input;
    if (input->kind == &STRANGER)
        return FAIL_AT(error, input->path, 0, "%.*s", ARG(input->problem));
    if (captures->divides_runs && input_holds_runs(input, captures->rules)) {
        add_report(captures, *input);
        return true;
    }
    if (input->kind->role != ROLE_SNAPSHOT)
        return FAIL_AT(error, input->path, 0,
                       "this is %s, where a capture directory or a snapshot is needed; for one "
                       "file, try `profsum %s`",
                       input->kind->name, input->profile ? "top" : "inspect");
    if (options.lists_runs)
        add_listed(captures, &loaded);
    else
        captures_add_saved(captures, loaded.runs);
    return true;
}

static bool add_path(Captures *captures, const char *path, Error *error) {
    if (path_kind(path) != PATH_DIRECTORY)
        return add_file(captures, path, error);
    RunPlaces places = {0};
    if (!find_places(captures->arena, str(path), captures->layout, captures->jobs, &places, error))
        return false;
    EACH (const RunPlace, place, places)
        PUSH(captures->arena, &captures->runs,
             (RunSource){.place = *place,
                         .arm_path = place->key.round.len ? path_parent(place->directory)
                                                          : place->directory});
    return places.len ||
           FAIL_AT(
               error, str(path), 0,
               "holds no captures; expected ARM/ or ARM/RUN/ directories with profiles in them");
}

static int compare_runs(const void *a, const void *b) {
    const RunPlace *x = a, *y = b;
    int order = run_key_compare(x->key, y->key);
    return order ? order : str_compare(x->directory, y->directory);
}

// hyperfine's usual way to compare two builds is to be given both, which makes one report.
static bool compares_commands(const Captures *captures, const RunSource *source) {
    if (!source->is_one_file || source->saved->inputs.items[0].kind != &HYPERFINE_FORMAT.kind)
        return false;
    EACH (const Benchmark, command, source->saved->inputs.items[0].benchmarks)
        if (captures->baseline.len ? str_equal(command->id.name, captures->baseline)
                                   : is_usual_baseline(command->id.name))
            return true;
    return false;
}

bool captures_find(Captures *captures, Strs paths, Error *error) {
    EACH (const Str, path, paths)
        if (!add_path(captures, path->data, error))
            return false;
    if (captures->runs.len == 1)
        captures->runs.items[0].benchmarks_are_arms =
            compares_commands(captures, &captures->runs.items[0]);
    SORT(captures->runs, compare_runs);
    return true;
}

typedef struct {
    Arena arena;
    Run outline;
    Error error;
} Visit;

typedef struct {
    const Captures *captures;
    RunVisitor *visitor;
    void *context;
    Visit *visits;
    bool has_one_arm;
} Traversal;

// A heap profile has no build id, so nothing shows that it was given another arm's program.
static void doubt_shared_binary(Arena *arena, const Captures *captures, Run *run) {
    Str binary = str(captures->options.search.binary);
    if (!binary.len || str_has(binary, ARM_PLACEHOLDER) ||
        str_equal(captures->runs.items[0].place.key.arm, LAST(captures->runs)->place.key.arm))
        return;
    EACH (Input, input, run->inputs)
        if (input->kind == &HEAP_FORMAT.kind)
            doubt_add(arena, &input->doubts, DOUBT_ASSUMPTION, (RunKey){0}, S(""),
                      "its names are right only if all arms ran one build")
                ->advice = S("else put " CODE(ARM_PLACEHOLDER) " in the path of --binary");
}

// Directories with other names, such as those of packages, need not hold the same benchmarks.
static bool is_repeated(const Captures *captures, size_t index) {
    RunKey own = captures->runs.items[index].place.key;
    // The runs are sorted, so the arm's others lie on either side.
    for (int step = -1; step <= 1 && is_run_name(own.round); step += 2) {
        for (size_t i = index + (size_t)step; i < captures->runs.len; i += (size_t)step) {
            RunKey other = captures->runs.items[i].place.key;
            if (run_key_compare(without_round(other), without_round(own)) != 0)
                break;
            if (is_run_name(other.round))
                return true;
        }
    }
    return false;
}

// `saved` is NULL for a run that is to be read from its directory.
typedef struct {
    const Traversal *traversal;
    size_t index, worker;
} PartOf;

static bool visit_part(void *context, const Run *part) {
    const PartOf *of = context;
    const Traversal *traversal = of->traversal;
    return traversal->visitor(traversal->context, part, of->index, of->worker,
                              &traversal->visits[of->index].error);
}

static bool visit_source(const Traversal *traversal, size_t index, size_t worker,
                         const Run *saved) {
    const RunSource *source = &traversal->captures->runs.items[index];
    Visit *visit = &traversal->visits[index];
    SCRATCH(arena);
    Run run = saved ? *saved : (Run){0};
    run.key = source->place.key;
    bool ok = saved || load_run(&arena, &source->place, &traversal->captures->options,
                                traversal->captures->rules, &run, &visit->error);
    if (ok && !saved)
        doubt_shared_binary(&arena, traversal->captures, &run);
    if (ok)
        visit->outline = run_outline(&visit->arena, &run);
    PartOf of = {traversal, index, worker};
    Expansion how = {.rules = traversal->captures->rules,
                     .is_only_arm = traversal->has_one_arm,
                     .is_one_file = source->is_one_file,
                     .benchmarks_are_arms = source->benchmarks_are_arms,
                     .is_repeated = !saved && is_repeated(traversal->captures, index)};
    ok = ok &&
         (traversal->captures->divides_runs ? expand_run(&run, how, visit_part, &of, &visit->error)
                                            : visit_part(&of, &run));
    return ok;
}

// A directory in which a file was added or replaced is new again.
static Str visit_key(Arena *arena, const RunPlace *place) {
    struct stat status = {0};
    stat(str_copy(arena, place->directory).data, &status);
    return format(arena, "%zu %jd.%ld %.*s", place->files.len, (intmax_t)status.st_mtim.tv_sec,
                  status.st_mtim.tv_nsec, ARG(place->directory));
}

static bool visit_run(void *context, size_t index, size_t worker) {
    const Traversal *traversal = context;
    const RunSource *source = &traversal->captures->runs.items[index];
    const VisitedRuns *visited = traversal->captures->visited;
    Arena *arena = &traversal->visits[index].arena;
    uint32_t id =
        visited ? interned_id(&visited->directories, visit_key(arena, &source->place)) : NO_ID;
    if (id == NO_ID)
        return source->snapshot || visit_source(traversal, index, worker, source->saved);
    traversal->visits[index].outline = visited->outlines.items[id];
    return true;
}

// The wanted runs of one snapshot.
typedef struct {
    const Traversal *traversal;
    const Loaded *snapshot;
    Ids sources; // by ordinal; NO_ID for a run that is not wanted
    size_t first_source;
} SnapshotRuns;

static bool visit_listed(void *context, const Run *run, size_t ordinal) {
    const SnapshotRuns *wanted = context;
    uint32_t index = wanted->sources.items[ordinal];
    return index == NO_ID || visit_source(wanted->traversal, index, 0, run);
}

// A snapshot is one compressed stream, so its runs come one after another, in the file's order.
static void visit_snapshots(Arena *scratch, const Traversal *traversal) {
    const Captures *captures = traversal->captures;
    VEC(SnapshotRuns) snapshots = {0};
    IdMap snapshot_ids = {0};
    for (uint32_t i = 0; i < captures->runs.len; i++) {
        const RunSource *source = &captures->runs.items[i];
        if (!source->snapshot)
            continue;
        uint32_t id =
            map_first(scratch, &snapshot_ids, (uintptr_t)source->snapshot, (uint32_t)snapshots.len);
        EXTEND(scratch, &snapshots, (size_t)id + 1,
               (SnapshotRuns){
                   .traversal = traversal, .snapshot = source->snapshot, .first_source = i});
        Ids *sources = &snapshots.items[id].sources;
        EXTEND(scratch, sources, source->snapshot->runs.len, NO_ID);
        sources->items[source->ordinal] = i;
    }
    EACH (SnapshotRuns, wanted, snapshots) {
        const Input *file = &wanted->snapshot->input;
        SnapshotVisitor runs = {.listed = wanted->snapshot->runs,
                                .saved_trigger = input_fact(file, "trigger"),
                                .wanted_trigger = captures->options.trigger,
                                .visit = visit_listed,
                                .context = wanted};
        if (!snapshot_visit(file->path.data, &runs, &traversal->visits[wanted->first_source].error))
            return;
    }
}

static bool check_names(Runs runs, Error *error) {
    const Run *previous = NULL;
    EACH (const Run, run, runs) {
        if (!run_has_data(run))
            continue;
        if (previous && run_key_compare(previous->key, run->key) == 0)
            return FAIL(error, "%.*s and %.*s are the same arm and run; give each run its own name",
                        ARG(previous->origin.len ? previous->origin : previous->key.arm),
                        ARG(run->origin.len ? run->origin : run->key.arm));
        previous = run;
    }
    Str place = runs.len ? runs.items[0].origin : S("");
    return previous ||
           FAIL_AT(error, runs.len > 1 ? path_parent(place) : place, 0,
                   "no file here is a profile or a measurement; `profsum inspect` says why");
}

static void remember(VisitedRuns *visited, Str key, const Run *outline) {
    if (intern(&visited->arena, &visited->directories, key) == visited->outlines.len)
        PUSH(&visited->arena, &visited->outlines, run_outline(&visited->arena, outline));
}

bool captures_visit(const Captures *captures, size_t jobs, RunVisitor *visit, void *context,
                    Error *error) {
    SCRATCH(scratch);
    size_t count = captures->runs.len;
    Traversal traversal = {captures, visit, context, NEW_ARRAY(&scratch, Visit, count), true};
    EACH (const RunSource, source, captures->runs)
        traversal.has_one_arm &=
            str_equal(source->place.key.arm, captures->runs.items[0].place.key.arm);
    parallel_for(jobs, count, visit_run, &traversal);
    visit_snapshots(&scratch, &traversal);
    Runs outlines = {0};
    for (size_t i = 0; i < count; i++) {
        if (failed(&traversal.visits[i].error))
            error_set(error, S(""), 0, "%.*s", ARG(traversal.visits[i].error.message));
        PUSH(&scratch, &outlines, traversal.visits[i].outline);
    }
    bool ok =
        !failed(error) && check_against_siblings(outlines, error) && check_names(outlines, error);
    for (size_t i = 0; i < count; i++) {
        if (ok && captures->visited)
            remember(captures->visited, visit_key(&scratch, &captures->runs.items[i].place),
                     &outlines.items[i]);
        arena_free(&traversal.visits[i].arena);
        error_free(&traversal.visits[i].error);
    }
    return ok;
}
