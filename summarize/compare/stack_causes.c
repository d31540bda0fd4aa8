#include "summarize/compare/stack_causes.h"

#include "summarize/compare/growth.h"

#define NEAR_LARGEST 0.6    // of the largest growth, for a function to be a suspect
#define QUARTER 0.25        // of a function's cost, and of its rate of growth
#define REACHES_CALLERS 0.4 // of a function's growth, for it to be more than a shift
#define NEARLY_ALL 0.8      // of the whole cost
#define UNLIKE_RATES 2.5    // between two parts of the stacks that did not grow for one reason
#define P_IF_RISEN 0.01
#define P_OF_ALL 0.01 // shared among all functions, where the total tells nothing
#define SLIGHT 0.001  // of the whole cost

enum { MOST_SUSPECTS = 64 };

typedef struct {
    Arena *arena;
    Arena scratch;
    const AlignedTree *tree;
    double most_p;
    bool is_paired;
    StackFindings findings;
} Search;

static bool *both(Search *search, const bool *mask, const bool *other, bool is_negated) {
    bool *result = NEW_ARRAY(&search->scratch, bool, search->tree->nodes.len);
    for (size_t i = 0; i < search->tree->nodes.len; i++)
        result[i] = (!mask || mask[i]) && other[i] != is_negated;
    return result;
}

static Growth growth_within(Search *search, const bool *mask, uint32_t function, uint32_t callee) {
    const bool *through = stacks_through(&search->scratch, search->tree, function, callee);
    return measure_growth(&search->scratch, search->tree, both(search, mask, through, false));
}

static bool is_real(const Search *search, const Growth *growth, uint32_t function) {
    return growth_p(growth, function, search->is_paired) < search->most_p;
}

static uint32_t largest_of(const double *values, size_t count) {
    uint32_t largest = 0;
    for (uint32_t i = 1; i < count; i++)
        if (values[i] > values[largest])
            largest = i;
    return largest;
}

// By function: the growth of the stacks' places from which it is called. Inlining, a split or a
// rename makes a function grow, but none of its callers.
static double *caller_growths(Search *search, const Growth *growth) {
    const AlignedTree *tree = search->tree;
    double *growths = NEW_ARRAY(&search->scratch, double, tree->functions.len);
    for (size_t i = 1; i < tree->nodes.len; i++) {
        AlignedNode node = tree->nodes.items[i];
        if (!node.is_outermost)
            continue;
        // A caller of many has the noise of them all, so it counts for no more than its callee.
        double own = node_growth(growth, i), callers = node_growth(growth, node.parent);
        growths[node.function] += own > 0 ? fmax(fmin(callers, own), 0) : own;
    }
    return growths;
}

static int compare_growths(const void *a, const void *b, void *context) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    int order = ORDER(function_growth(context, y), function_growth(context, x));
    return order ? order : ORDER(x, y);
}

// Least cost first. Of equals, the callee, whose number is the higher.
static int compare_costs(const void *a, const void *b, void *context) {
    const double *costs = context;
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return fabs(costs[x] - costs[y]) > 1e-9 * costs[x] ? ORDER(costs[x], costs[y]) : ORDER(y, x);
}

// The functions whose growth is real, and near the largest that is. Least cost first.
static Ids list_suspects(Search *search, Growth *growth, double least_growth) {
    const double *reaching = caller_growths(search, growth);
    Ids grown = {0}, suspects = {0};
    for (uint32_t i = 0; i < search->tree->functions.len; i++)
        if (function_growth(growth, i) >= least_growth && function_growth(growth, i) > 0)
            PUSH(&search->scratch, &grown, i);
    SORT_WITH(grown, compare_growths, growth);
    EACH (const uint32_t, function, grown) {
        double own = function_growth(growth, *function);
        if (suspects.len && own < NEAR_LARGEST * function_growth(growth, suspects.items[0]))
            break;
        if (!is_real(search, growth, *function))
            continue;
        if (reaching[*function] < REACHES_CALLERS * own)
            search->findings.has_shift = true;
        else
            PUSH(&search->scratch, &suspects, *function);
    }
    SORT_WITH(suspects, compare_costs, growth->inclusive[SIDE_AFTER]);
    suspects.len = min_size(suspects.len, MOST_SUSPECTS);
    return suspects;
}

// Marks the functions that were only called more by `caller`: where others call them, they hardly
// grew.
static void clear_callees(Search *search, const Growth *growth, uint32_t caller, Ids suspects,
                          bool *is_cleared) {
    const AlignedTree *tree = search->tree;
    Arena scratch = {0};
    const bool *is_below = stacks_through(&scratch, tree, caller, NO_ID);
    double *before = NEW_ARRAY(&scratch, double, tree->functions.len),
           *grown = NEW_ARRAY(&scratch, double, tree->functions.len);
    for (size_t i = 1; i < tree->nodes.len; i++) {
        AlignedNode node = tree->nodes.items[i];
        if (node.is_outermost && !is_below[i]) {
            before[node.function] += growth->total[SIDE_BEFORE][i];
            grown[node.function] += node_growth(growth, i);
        }
    }
    EACH (const uint32_t, function, suspects) {
        double part = before[*function] / growth->inclusive[SIDE_BEFORE][*function];
        is_cleared[*function] |=
            part >= QUARTER &&
            grown[*function] < QUARTER * part * function_growth(growth, *function);
    }
    arena_free(&scratch);
}

static uint32_t most_grown_node(const Growth *growth, uint32_t function) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < growth->tree->nodes.len; i++) {
        AlignedNode node = growth->tree->nodes.items[i];
        if (node.is_outermost && node.function == function &&
            (!best || node_growth(growth, i) > node_growth(growth, best)))
            best = i;
    }
    return best;
}

// A library was seldom edited. If the program's own code calls it for most of its growth from one
// function, that one is to blame.
static uint32_t own_code_above(Search *search, const Growth *growth, uint32_t library) {
    const AlignedTree *tree = search->tree;
    const StackName *functions = tree->functions.items;
    if (!functions[library].is_library)
        return library;
    uint32_t *nearest = NEW_ARRAY(&search->scratch, uint32_t, tree->nodes.len);
    double *growths = NEW_ARRAY(&search->scratch, double, tree->functions.len);
    nearest[0] = NO_ID;
    for (size_t i = 1; i < tree->nodes.len; i++) {
        AlignedNode node = tree->nodes.items[i];
        nearest[i] = functions[node.function].is_library ? nearest[node.parent] : node.function;
        if (node.function == library && node.is_outermost && nearest[i] != NO_ID)
            growths[nearest[i]] += node_growth(growth, i);
    }
    uint32_t caller = largest_of(growths, tree->functions.len);
    bool is_one_program = functions[library].module.len &&
                          str_equal(functions[library].module, functions[caller].module);
    return growths[caller] > NEAR_LARGEST * function_growth(growth, library) && !is_one_program
               ? caller
               : library;
}

// The innermost function that accounts for the largest growth; NO_ID if none grew by enough.
static uint32_t choose_function(Search *search, Growth *growth, double least_growth) {
    Ids suspects = list_suspects(search, growth, least_growth);
    bool *is_cleared = NEW_ARRAY(&search->scratch, bool, search->tree->functions.len);
    EACH (const uint32_t, caller, suspects)
        clear_callees(search, growth, *caller, suspects, is_cleared);
    EACH (const uint32_t, function, suspects)
        if (!is_cleared[*function])
            return own_code_above(search, growth, *function);
    return NO_ID;
}

// Only the stacks of `mask` count, so that no two causes claim the same growth.
static Cause describe(Search *search, const bool *mask, uint32_t function) {
    const AlignedTree *tree = search->tree;
    Growth growth = growth_within(search, mask, function, NO_ID);
    Cause cause = {.name = tree->functions.items[function].label,
                   .change = node_growth(&growth, 0)};
    Ids path = {0};
    for (uint32_t node = most_grown_node(&growth, function); node;
         node = tree->nodes.items[node].parent)
        PUSH(&search->scratch, &path, tree->nodes.items[node].function);
    for (size_t i = path.len; i-- > 0;) {
        Str label = tree->functions.items[path.items[i]].label;
        if (!strs_contain(cause.path, label)) // recursion is collapsed
            PUSH(search->arena, &cause.path, label);
    }
    const double *selves = self_growths(&search->scratch, &growth),
                 *callees = callee_growths(&search->scratch, &growth, function);
    uint32_t leaf = largest_of(selves, tree->functions.len),
             callee = largest_of(callees, tree->functions.len);
    if (leaf != function && selves[leaf] > NEAR_LARGEST * cause.change)
        cause.spent_in = tree->functions.items[leaf].label;
    cause.bucket = tree->nodes.items[most_grown_node(&growth, leaf)].bucket;
    locate_cause(tree, function, callees[callee] > selves[function] ? callee : NO_ID, &cause);
    return cause;
}

typedef struct {
    Causes causes;
    bool has_own_reason; // some callee did not merely run more often
    double least_rate, most_rate;
} Branches;

// Looks for a cause below each callee that has a fair part of the function's growth. Callees that
// grew as a whole and at like rates were only called more. Otherwise the function is merely where
// several causes meet.
static Branches examine_callees(Search *search, const Growth *growth, uint32_t function) {
    const AlignedTree *tree = search->tree;
    const double *callees = callee_growths(&search->scratch, growth, function);
    double least_growth = SMALLEST_CAUSE * function_growth(growth, function);
    Branches branches = {.least_rate = INFINITY};
    const bool *unclaimed = growth->mask;
    for (uint32_t callee = 0; callee < tree->functions.len; callee++) {
        if (callees[callee] < least_growth || branches.causes.len == MOST_CAUSES)
            continue;
        Growth branch = growth_within(search, unclaimed, function, callee);
        uint32_t inner = choose_function(search, &branch, least_growth);
        if (inner == NO_ID || inner == function)
            continue;
        double before = branch.total[SIDE_BEFORE][0], rate = node_growth(&branch, 0) / before;
        branches.has_own_reason |= branch.inclusive[SIDE_BEFORE][inner] < before / 2;
        branches.least_rate = fmin(branches.least_rate, rate);
        branches.most_rate = fmax(branches.most_rate, rate);
        Cause cause = describe(search, unclaimed, inner);
        PUSH(search->arena, &branches.causes, cause);
        unclaimed =
            both(search, unclaimed, stacks_through(&search->scratch, tree, inner, NO_ID), true);
    }
    branches.has_own_reason |= branches.most_rate > UNLIKE_RATES * branches.least_rate;
    return branches;
}

// A function that holds nearly all the cost grows whenever everything does.
static bool is_everything(Search *search, const Growth *growth, uint32_t function) {
    double whole = growth->total[SIDE_BEFORE][0], own = growth->inclusive[SIDE_BEFORE][function];
    double grown = function_growth(growth, function), rest_grown = node_growth(growth, 0) - grown;
    const double *callees = callee_growths(&search->scratch, growth, function);
    if (own < NEARLY_ALL * whole)
        return own > 0 && rest_grown / (whole - own) > grown / own / 2;
    uint32_t callee = largest_of(callees, search->tree->functions.len);
    bool has_grown_callee =
        callees[callee] >= NEAR_LARGEST * grown && is_real(search, growth, callee);
    return self_growths(&search->scratch, growth)[function] < grown / 2 && !has_grown_callee;
}

// Whether most of the growth lies in one function, out of proportion, but could be noise.
static bool has_unproven_suspect(const Search *search, const Growth *growth) {
    double whole = growth->total[SIDE_BEFORE][0], change = node_growth(growth, 0);
    for (uint32_t i = 0; i < search->tree->functions.len; i++) {
        double own = growth->inclusive[SIDE_BEFORE][i], grown = function_growth(growth, i);
        if (own < NEARLY_ALL * whole && grown >= NEAR_LARGEST * change &&
            grown * (whole - own) > UNLIKE_RATES * (change - grown) * own &&
            !is_real(search, growth, i))
            return true;
    }
    return false;
}

StackFindings find_stack_causes(Arena *arena, const AlignedTree *tree, CauseEvidence evidence) {
    Search search = {.arena = arena, .tree = tree, .is_paired = evidence.is_paired};
    Causes *causes = &search.findings.causes;
    Growth growth = measure_growth(&search.scratch, tree, NULL);
    double least_growth = SMALLEST_CAUSE * node_growth(&growth, 0), tested = 1;
    if (!evidence.has_risen)
        least_growth = fmax(least_growth, SLIGHT * growth.total[SIDE_BEFORE][0]);
    for (size_t i = 0; i < tree->functions.len; i++)
        tested += growth.inclusive[SIDE_AFTER][i] > SLIGHT * growth.total[SIDE_AFTER][0];
    search.most_p = evidence.has_risen ? P_IF_RISEN : P_OF_ALL / tested;
    while (causes->len < MOST_CAUSES) {
        uint32_t function = choose_function(&search, &growth, least_growth);
        if (function == NO_ID)
            break;
        Branches branches = examine_callees(&search, &growth, function);
        if (branches.causes.len > 1 && branches.has_own_reason) {
            EACH (const Cause, cause, branches.causes)
                PUSH(arena, causes, *cause);
        } else if (!is_everything(&search, &growth, function)) {
            // A library's stacks that lost their callers hold more of an earlier cause.
            Cause cause = describe(&search, growth.mask, function);
            if (!causes->len || !tree->functions.items[function].is_library ||
                tree->columns.items[0].tree->shape != SHAPE_STACKS)
                PUSH(arena, causes, cause);
        } else {
            break;
        }
        least_growth = fmax(least_growth, SMALLEST_CAUSE * function_growth(&growth, function));
        growth = measure_growth(&search.scratch, tree,
                                both(&search, growth.mask,
                                     stacks_through(&search.scratch, tree, function, NO_ID), true));
    }
    if (evidence.has_risen && !causes->len)
        search.findings.has_unproven = has_unproven_suspect(&search, &growth);
    sort_causes(*causes);
    causes->len = min_size(causes->len, MOST_CAUSES);
    arena_free(&search.scratch);
    return search.findings;
}
