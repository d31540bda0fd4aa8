#include "summarize/record/script_stacks.h"

// When a process was sighted.
typedef struct {
    uint64_t first_ns, last_ns;
} Watched;

typedef struct {
    IdMap ids; // by process
    VEC(Watched) spans;
} WatchedProcesses;

bool shows_script_runtime(const Profile *profile) {
    static const char *const modules[] = {"python", "python3", "libpython3", "node",
                                          "nodejs", "libnode", "libjvm",     NULL};
    for (uint32_t frame = 0; frame < profile->frames.len; frame++) {
        Str module = profile_frame_name(profile, frame).module;
        if (str_among(take_until(&module, '.'), modules))
            return true;
    }
    return false;
}

static WatchedProcesses find_watched(Arena *arena, const Timelines *timelines, Moments moments) {
    WatchedProcesses processes = {0};
    EACH (const Moment, moment, moments) {
        const Timeline *timeline = timeline_of(timelines, moment->tid);
        if (!timeline || !timeline->sightings.len)
            continue;
        Watched own = {timeline->sightings.items[0].time_ns, LAST(timeline->sightings)->time_ns};
        uint32_t id = map_number(arena, &processes.ids, moment->pid);
        EXTEND(arena, &processes.spans, (size_t)id + 1, own);
        Watched *span = &processes.spans.items[id];
        span->first_ns = own.first_ns < span->first_ns ? own.first_ns : span->first_ns;
        span->last_ns = own.last_ns > span->last_ns ? own.last_ns : span->last_ns;
    }
    return processes;
}

uint32_t runtime_row(Profile *profile) {
    return profile_lone_row(profile,
                            (FrameName){.symbol = S("(runtime)"), .module = S(RUNTIME_MODULE)});
}

static uint32_t script_row(Profile *profile, const Sighting *sighting) {
    if (!sighting || sighting->node == NO_ID)
        return runtime_row(profile);
    return profile_row(profile, sighting->node, profile_thread(profile, S("")));
}

static bool is_kept(Watched span, const Timeline *timeline, const Moment *moment,
                    bool keeps_other_threads) {
    if (timeline ? timeline->is_collector : !keeps_other_threads)
        return false;
    bool has_cost = moment->kind == MOMENT_SAMPLE || moment->kind == MOMENT_BLOCK;
    return !has_cost || (moment->time_ns >= span.first_ns && moment->time_ns <= span.last_ns);
}

size_t adopt_script_stacks(Arena *arena, const Timelines *timelines, bool keeps_other_threads,
                           Moments *moments) {
    WatchedProcesses processes = find_watched(arena, timelines, *moments);
    bool *is_replaced = NEW_ARRAY(arena, bool, processes.spans.len); // by another program
    IdMap used_sightings = {0};
    size_t kept = 0, other_samples = 0;
    EACH (Moment, moment, *moments) {
        uint32_t id = map_get(&processes.ids, moment->pid);
        const Timeline *timeline = timeline_of(timelines, moment->tid);
        const Sighting *sighting = NULL;
        if (id < processes.spans.len && !is_replaced[id]) {
            Watched span = processes.spans.items[id];
            is_replaced[id] = moment->kind == MOMENT_EXEC && moment->time_ns > span.last_ns;
            if (!is_kept(span, timeline, moment, keeps_other_threads))
                continue;
            sighting = timeline ? sighting_after(timeline, moment->time_ns) : NULL;
            moment->row = script_row(timelines->profile, sighting);
        }
        if (moment->kind == MOMENT_SAMPLE && sighting)
            map_number(arena, &used_sightings, (uintptr_t)sighting);
        other_samples += moment->kind == MOMENT_SAMPLE && !sighting;
        moments->items[kept++] = *moment;
    }
    moments->len = kept;
    return used_sightings.len + other_samples;
}
