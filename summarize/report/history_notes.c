// What a history's page says of a picked commit, and of a change that its chart does not show.
#include "base/process.h"
#include "summarize/report/history_parts.h"
#include "summarize/report/phrases.h"
#include "summarize/stats/change_point.h"

enum { MOVES_NAMED = 3 };

#define LEAST_MOVE_PP 0.5
// A median's standard error over that of a mean, for normal noise.
#define MEDIAN_ERROR 1.25
#define CLEAR_ERRORS 2.0

typedef struct {
    uint32_t function;
    double points; // of percent
} ShareMove;

static int compare_moves(const void *a, const void *b) {
    const ShareMove *x = a, *y = b;
    int order = ORDER(fabs(y->points), fabs(x->points));
    return order ? order : ORDER(x->function, y->function);
}

static Str moves_sentence(Arena *arena, const Timeline *timeline, const HistoryPoint *before,
                          const HistoryPoint *after) {
    SCRATCH(scratch);
    IdMap places = {0};
    VEC(ShareMove) moves = {0};
    const HistoryPoint *const sides[] = {before, after};
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        EACH (const PointShare, share, sides[side]->shares) {
            size_t place = map_number(&scratch, &places, share->function);
            EXTEND(&scratch, &moves, place + 1, (ShareMove){.function = share->function});
            moves.items[place].points += (side ? 100.0 : -100.0) * share->share;
        }
    SORT(moves, compare_moves);
    Text list = {.arena = &scratch};
    for (size_t i = 0; i < min_size(moves.len, MOVES_NAMED); i++)
        if (fabs(moves.items[i].points) >= LEAST_MOVE_PP)
            text_add_item(&list, ", ",
                          format(&scratch, "%.*s %+.1f pp",
                                 ARG(short_name(
                                     &scratch, interned(timeline->names, moves.items[i].function))),
                                 moves.items[i].points));
    if (!list.len)
        return format(arena, "No function's share of the profile moved by %g pp.", LEAST_MOVE_PP);
    return format(arena, "Shares of the profile that moved most: %.*s.", ARG(text_str(&list)));
}

static Str change_sentence(Arena *arena, const Timeline *timeline, const HistoryPoint *before,
                           const HistoryPoint *after) {
    Str name = history_point_name(arena, before);
    if (!(before->cost > 0) || isnan(after->cost))
        return format(arena, "It is compared with " NAME ".", ARG(name));
    Text text = {.arena = arena};
    text_printf(&text, "%.*s from " NAME,
                ARG(percent_change_text(arena, 100 * (after->cost / before->cost - 1))), ARG(name));
    if (timeline->noise_pct > 0)
        text_printf(&text, "; the noise of each commit is %.1f%%", timeline->noise_pct);
    text_add_char(&text, '.');
    return text_str(&text);
}

static Str look_closer(Arena *arena, const Timeline *timeline, const HistoryPoint *before,
                       const HistoryPoint *after) {
    Str metric = timeline->quantity ? timeline->quantity->metric : S("");
    Str command =
        before->shares.len && after->shares.len
            ? diff_command(arena, before->arm_path, after->arm_path, metric)
            : format(arena, "profsum %.*s --baseline %.*s", ARG(path_argument(arena, after->path)),
                     ARG(path_argument(arena, before->path)));
    return format(arena, "To look closer: " NAME, ARG(command));
}

Strs history_point_notes(Arena *arena, const Timeline *timeline, size_t index) {
    const HistoryPoint *after = &timeline->points.items[index], *before = NULL;
    for (size_t i = index; point_has_data(after) && !before && i-- > 0;)
        before = point_has_data(&timeline->points.items[i]) ? &timeline->points.items[i] : NULL;
    Strs notes = {0};
    if (!before)
        return notes;
    PUSH(arena, &notes, change_sentence(arena, timeline, before, after));
    if (before->shares.len && after->shares.len)
        PUSH(arena, &notes, moves_sentence(arena, timeline, before, after));
    PUSH(arena, &notes, look_closer(arena, timeline, before, after));
    return notes;
}

static Sample log_costs(Arena *arena, const Timeline *timeline, size_t from, size_t to) {
    double *logs = NEW_ARRAY(arena, double, to - from);
    for (size_t i = from; i < to; i++)
        logs[i - from] = log(timeline->points.items[i].cost);
    return sample_present(arena, (Sample){logs, to - from});
}

// The totals on each side are those up to the next change.
Str history_unseen_sentence(Arena *arena, const Timeline *timeline, const HistoryChange *change) {
    SCRATCH(scratch);
    size_t from = 0, to = timeline->points.len;
    EACH (const HistoryChange, other, timeline->changes) {
        if (other->last < change->first)
            from = max_size(from, other->last);
        if (other->first > change->last)
            to = min_size(to, other->first);
    }
    Sample before = log_costs(&scratch, timeline, from, change->first),
           after = log_costs(&scratch, timeline, change->last, to);
    if (!change->function.len || !before.count || !after.count)
        return S("");
    double move = sample_quantile(after, 0.5) - sample_quantile(before, 0.5);
    double error = MEDIAN_ERROR * timeline->noise_pct / 100 *
                   sqrt(1 / (double)before.count + 1 / (double)after.count);
    if (!isfinite(move + error) || copysign(1, change->change_pct) * move > CLEAR_ERRORS * error)
        return S("");
    return format(arena,
                  "Only the profiles show the change at " NAME ": the dots' median moves by %.*s "
                  "there, with a noise of %.1f%% in each.",
                  ARG(history_point_name(arena, &timeline->points.items[change->first])),
                  ARG(percent_change_text(arena, 100 * expm1(move))), timeline->noise_pct);
}
