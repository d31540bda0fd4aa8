#include "summarize/measure/profile_choice.h"

#include "summarize/capture/file_names.h"
#include "summarize/input/source.h"

#include <math.h>

bool metric_has_own_total(const Metric *metric) {
    return !(metric->traits & METRIC_ON_CPU) && metric->unit != UNIT_NANOSECONDS &&
           metric->unit != UNIT_PERCENT && !str_is(metric->name, "samples") &&
           !explaining_metric(metric->name);
}

// CPU time is preferred, and then other time.
static int metric_rank(const Metric *metric) {
    Resource resource = metric_resource(metric);
    if (only_explains(resource))
        return 3;
    return resource == RESOURCE_CPU_TIME                           ? 0
           : is_time(resource) || metric->unit == UNIT_NANOSECONDS ? 1
                                                                   : 2;
}

static int detail(const Profile *profile) {
    bool has_symbols = false, has_modules = false;
    for (uint32_t frame = 0; frame < profile->frames.len && !(has_symbols && has_modules);
         frame++) {
        FrameName name = profile_frame_name(profile, frame);
        has_symbols |= !str_is(name.symbol, "[unknown]");
        has_modules |= name.module.len > 0;
    }
    return has_symbols * 4 + has_modules * 2 + (interned(&profile->threads, 0).len > 0);
}

static int compare_candidates(const void *a, const void *b) {
    const Candidate *x = a, *y = b;
    int order = ORDER(metric_rank(x->metric), metric_rank(y->metric));
    order = order ? order : ORDER(has_backup_mark(x->input->path), has_backup_mark(y->input->path));
    order = order ? order : ORDER(detail(y->profile) >= 4, detail(x->profile) >= 4);
    order = order ? order : ORDER(x->input->kind->rank, y->input->kind->rank);
    order = order ? order : ORDER(detail(y->profile), detail(x->profile));
    order = order ? order : ORDER(x->metric->unlisted, y->metric->unlisted);
    order = order ? order : ORDER(y->profile->sample_count, x->profile->sample_count);
    return order ? order : str_compare_natural(x->input->path, y->input->path);
}

// What precedes a series' first number: "app." of "app.0001.heap".
static Str series_name(Str path) {
    size_t len = 0;
    for (Str name = path_base(path); len < name.len && !is_digit(name.data[len]);)
        len++;
    return str_head(path_base(path), len);
}

static Str extension(Str path) {
    Str before, after;
    return cut_last(path_base(path), ".", &before, &after) ? after : S("");
}

// Whether two files are parts of one whole, or dumps of one series. A heap's growth dump is no
// later state of its ordinary ones, and a compressed file is the same part as its plain namesake.
static bool are_related(const Input *a, const Input *b) {
    if (a->kind != b->kind || !str_equal(input_fact(a, "kind"), input_fact(b, "kind")))
        return false;
    Str x = without_compression_suffix(a->path), y = without_compression_suffix(b->path);
    if (a->kind->several == SEVERAL_COMPETE || str_equal(x, y))
        return false;
    return a->kind->several == SEVERAL_ADD_UP ||
           (str_equal(series_name(x), series_name(y)) &&
            differ_only_in_digits(extension(x), extension(y)));
}

static Candidate *find_relative(Candidates candidates, const Input *input) {
    EACH (Candidate, candidate, candidates)
        if (are_related(candidate->input, input))
            return candidate;
    return NULL;
}

Candidates rank_profiles(Arena *arena, const Run *run) {
    Candidates candidates = {0};
    Profile *merged = NULL;
    EACH (const Input, input, run->inputs) {
        if (input->kind->role != ROLE_PROFILE || !input->profile)
            continue;
        Candidate *relative = find_relative(candidates, input);
        if (!relative) {
            PUSH(arena, &candidates, (Candidate){input, input->profile, NULL});
        } else if (input->kind->several == SEVERAL_FOLLOW) {
            *relative = (Candidate){input, input->profile, NULL};
        } else {
            if (relative->profile != merged || !merged) {
                merged = profile_new(arena, input->profile->has_stacks);
                profile_merge(merged, relative->profile);
                relative->profile = merged;
            }
            profile_merge(merged, input->profile);
        }
    }
    EACH (Candidate, candidate, candidates)
        candidate->metric = profile_default_metric(candidate->profile);
    SORT(candidates, compare_candidates);
    return candidates;
}

const Candidate *candidate_with(Candidates candidates, Str metric) {
    EACH (const Candidate, candidate, candidates)
        if (metric.len ? profile_find_metric(candidate->profile, metric) != NULL
                       : !is_explanation(candidate))
            return candidate;
    return NULL;
}

const Candidate *inclusive_companion(Candidates candidates, const Candidate *candidate,
                                     Str metric) {
    if (candidate->profile->has_stacks || candidate->profile->has_inclusive_rows)
        return candidate;
    EACH (const Candidate, other, candidates)
        if (other->input->kind == candidate->input->kind && other->profile->has_inclusive_rows &&
            profile_find_metric(other->profile, metric))
            return other;
    return candidate;
}

bool are_one_recording(const Candidate *a, const Candidate *b) {
    double total = metric_total(a->metric);
    if (a->input->kind != b->input->kind || fabs(metric_total(b->metric) - total) > 0.001 * total)
        return false;
    if (!a->profile->has_stacks || !b->profile->has_stacks) // reports sort a recording in many ways
        return true;
    Doubles x = a->metric->self, y = b->metric->self;
    return x.len == y.len && (!x.len || memcmp(x.items, y.items, x.len * sizeof *x.items) == 0);
}

const Candidate *find_rival(Candidates candidates, const Candidate *candidate) {
    for (const Candidate *better = candidates.items; better < candidate; better++)
        if (better->input->kind == candidate->input->kind &&
            str_equal(better->metric->name, candidate->metric->name) &&
            str_equal(input_fact(better->input, "kind"), input_fact(candidate->input, "kind")) &&
            detail(better->profile) == detail(candidate->profile) &&
            better->profile->has_stacks == candidate->profile->has_stacks &&
            !are_one_recording(better, candidate))
            return better;
    return NULL;
}
