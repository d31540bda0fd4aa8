#include "summarize/bisect/search.h"

// Past so many findings, what is left of a chain is called undecided.
enum { MOST_SPANS = 10 };

typedef struct {
    Arena *arena;
    RangeJudge judge;
    bool *is_broken; // by commit
    Spans *spans;
    bool has_error;
} Search;

static RangeVerdict ask(Search *search, size_t from, size_t to, bool is_last) {
    RangeVerdict verdict = search->judge.judge(search->judge.context, from, to, is_last);
    search->is_broken[to] |= verdict == RANGE_BROKEN;
    search->has_error |= verdict == RANGE_ERROR;
    return verdict;
}

// The commit nearest to the middle that is not known to be broken; `from` if there is none.
static size_t middle_of(const Search *search, size_t from, size_t to) {
    size_t best = from, best_margin = 0;
    for (size_t at = from + 1; at < to; at++) {
        size_t margin = min_size(at - from, to - at);
        if (!search->is_broken[at] && margin > best_margin) {
            best = at;
            best_margin = margin;
        }
    }
    return best;
}

static void add_span(Search *search, SpanKind kind, size_t from, size_t to) {
    PUSH(search->arena, search->spans, (Span){kind, from, to});
}

// A range whose parts pass is asked about again, since it may have failed for code that moved.
static void confirm_creep(Search *search, size_t from, size_t to) {
    RangeVerdict verdict = ask(search, from, to, true);
    if (verdict != RANGE_EXCUSED)
        add_span(search, verdict == RANGE_FAILS ? SPAN_CREEP : SPAN_UNDECIDED, from, to);
}

// Narrows a failing range down to its first culprit, if it has one. Gives the commit up to which
// all is now accounted for.
static size_t narrow(Search *search, size_t from, size_t to) {
    Span failing = {SPAN_CREEP, from, to};
    for (size_t middle; !search->has_error && (middle = middle_of(search, from, to)) != from;) {
        RangeVerdict earlier = ask(search, from, middle, middle == from + 1);
        RangeVerdict later =
            earlier == RANGE_UNDECIDED ? ask(search, middle, to, to == middle + 1) : RANGE_PASSES;
        if (later != RANGE_PASSES && later != RANGE_EXCUSED && later != RANGE_FAILS) {
            add_span(search, SPAN_UNDECIDED, from, to);
            return to;
        }
        if (later == RANGE_FAILS) {
            add_span(search, SPAN_UNDECIDED, from, middle);
            failing = (Span){SPAN_CREEP, middle, to};
        }
        if (earlier == RANGE_FAILS)
            failing = (Span){SPAN_CREEP, from, middle};
        if (earlier == RANGE_EXCUSED)
            return middle;
        if (earlier == RANGE_FAILS || (earlier == RANGE_UNDECIDED && later != RANGE_FAILS))
            to = middle;
        else if (earlier != RANGE_BROKEN)
            from = middle;
    }
    RangeVerdict last = search->has_error ? RANGE_ERROR : ask(search, from, to, true);
    if (last == RANGE_PASSES)
        confirm_creep(search, failing.from, failing.to);
    else if (last != RANGE_EXCUSED)
        add_span(search, last == RANGE_FAILS ? SPAN_CULPRIT : SPAN_UNDECIDED, from, to);
    return last == RANGE_PASSES ? failing.to : to;
}

bool search_chain(Arena *arena, size_t last, RangeJudge judge, Spans *spans) {
    Search search = {arena, judge, NEW_ARRAY(arena, bool, last + 1), spans};
    size_t first_span = spans->len;
    for (size_t from = narrow(&search, 0, last); from < last && !search.has_error;) {
        RangeVerdict rest = ask(&search, from, last, last == from + 1);
        if (rest == RANGE_PASSES || rest == RANGE_EXCUSED)
            break;
        if (rest != RANGE_FAILS || spans->len - first_span >= MOST_SPANS) {
            add_span(&search, SPAN_UNDECIDED, from, last);
            break;
        }
        from = narrow(&search, from, last);
    }
    if (spans->len == first_span && !search.has_error)
        confirm_creep(&search, 0, last);
    return !search.has_error;
}
