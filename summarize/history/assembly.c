#include "summarize/history/assembly.h"

typedef struct {
    const Quantity *quantity; // NULL for shares that divide no total
    uint32_t precedence;
    size_t points; // that have it
    bool is_rare;  // under half as many points have it as have the commonest
} Followed;

typedef VEC(Followed) FollowedCosts;

static const DraftCost *find_cost(const PointDraft *draft, const Quantity *quantity) {
    EACH (const DraftCost, cost, draft->costs)
        if (quantities_equal(cost->quantity, quantity))
            return cost;
    return NULL;
}

// Shares of CPU time count even at a commit that lacks the total.
static bool shares_divide(const PointDraft *draft, const Quantity *quantity) {
    bool is_cpu_time = quantity && quantity_resource(quantity) == RESOURCE_CPU_TIME;
    return quantities_equal(draft->shares_of, quantity) ||
           (is_cpu_time && draft->point.has_cpu_profile);
}

static void count_point(Arena *arena, FollowedCosts *costs, const Quantity *quantity,
                        uint32_t precedence) {
    EACH (Followed, cost, *costs)
        if (quantities_equal(cost->quantity, quantity)) {
            cost->points++;
            return;
        }
    PUSH(arena, costs, (Followed){.quantity = quantity, .precedence = precedence, .points = 1});
}

static int compare_followed(const void *a, const void *b) {
    const Followed *x = a, *y = b;
    int order = ORDER(x->is_rare, y->is_rare);
    order = order ? order : ORDER(x->precedence, y->precedence);
    return order ? order : str_compare(public_name(x->quantity), public_name(y->quantity));
}

// The main cost comes first.
static FollowedCosts list_costs(Arena *arena, Drafts drafts) {
    FollowedCosts costs = {0};
    for (size_t i = 0; i < drafts.len; i++)
        EACH (const DraftCost, cost, drafts.items[i]->costs)
            count_point(arena, &costs, cost->quantity, cost->precedence);
    size_t totals = costs.len, most = 0;
    for (size_t i = 0; i < drafts.len; i++) {
        bool has_total = false;
        for (size_t at = 0; at < totals; at++)
            has_total |= shares_divide(drafts.items[i], costs.items[at].quantity);
        if (drafts.items[i]->point.shares.len && !has_total)
            count_point(arena, &costs, NULL, UINT32_MAX);
    }
    EACH (const Followed, cost, costs)
        most = max_size(most, cost->points);
    EACH (Followed, cost, costs)
        cost->is_rare = 2 * cost->points < most;
    SORT(costs, compare_followed);
    return costs;
}

static void doubt_spoiled(Arena *arena, const PointDraft *draft, Doubts *doubts) {
    EACH (const Doubt, spoiler, draft->spoilers)
        PUSH(arena, doubts,
             (Doubt){.kind = spoiler->kind,
                     .key = spoiler->key,
                     .file = draft->point.path,
                     .text = format(arena, "left out: %.*s", ARG(spoiler->text)),
                     .advice = spoiler->advice});
}

static void doubt_missing(Arena *arena, const PointDraft *draft, Str name, Doubts *doubts) {
    if (!draft->spoilers.len)
        PUSH(arena, doubts,
             (Doubt){.kind = DOUBT_NOT_COMPARED,
                     .key = draft->key,
                     .file = draft->point.path,
                     .text = format(arena, "it has no " NAME, ARG(name))});
}

// A cost that was first measured later is no fault, unless it is the main one.
static void add_points(Arena *arena, Timeline *timeline, Drafts drafts, Doubts *doubts) {
    RESERVE(arena, &timeline->points, drafts.len);
    for (size_t i = 0; i < drafts.len; i++) {
        const PointDraft *draft = drafts.items[i];
        const DraftCost *cost = find_cost(draft, timeline->quantity);
        HistoryPoint point = draft->point;
        if (cost) {
            point.cost = cost->mean;
            point.runs = cost->runs;
        } else if (timeline->quantity && (timeline->rank == 0 || i + 1 == drafts.len)) {
            doubt_missing(arena, draft, timeline->quantity->name, doubts);
        }
        if (!shares_divide(draft, timeline->quantity))
            point.shares.len = 0;
        PUSH(arena, &timeline->points, point);
    }
}

void assemble_timelines(Arena *arena, Assembly assembly, Timeline model, Drafts drafts) {
    SCRATCH(scratch);
    FollowedCosts costs = list_costs(&scratch, drafts);
    bool shared_cpu = false;
    model.is_program = true;
    for (size_t i = 0; i < drafts.len; i++) {
        model.is_program &= drafts.items[i]->is_program;
        shared_cpu |= drafts.items[i]->shared_cpu;
        doubt_spoiled(arena, drafts.items[i], assembly.doubts);
    }
    if (!costs.len && assembly.only_cost.len)
        doubt_missing(arena, *LAST(drafts), assembly.only_cost, assembly.doubts);
    EXTEND(&scratch, &costs, 1, (Followed){0});
    model.cost_count = assembly.wants_main_cost_only ? 1 : costs.len;
    for (size_t rank = 0; rank < model.cost_count; rank++) {
        Timeline timeline = model;
        timeline.rank = rank;
        timeline.quantity = costs.items[rank].quantity;
        add_points(arena, &timeline, drafts, assembly.doubts);
        PUSH(arena, assembly.timelines, timeline);
        if (shared_cpu && timeline.quantity && timeline.quantity->topic == TOPIC_CPU)
            doubt_add(arena, assembly.doubts, DOUBT_SHARED_CPU, (RunKey){0}, S(""),
                      "Some runs shared a CPU with other arms, which inflates their totals")
                ->advice = S("record a history with " CODE("--schedule turns"));
    }
}
