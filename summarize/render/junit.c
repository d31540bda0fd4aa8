#include "summarize/render/junit.h"

#include "base/map.h"
#include "summarize/render/markup.h"

typedef enum { PASSED, FAILURE, ERROR, SKIPPED, OUTCOME_COUNT } Outcome;

// A case fails exactly when it makes the exit status other than 0.
static Outcome outcome_of(const Check *check) {
    if (check->blocks)
        return check->verdict == VERDICT_NO_DATA ? ERROR : FAILURE;
    return check->verdict == VERDICT_PASS ? PASSED : SKIPPED;
}

static void add_attribute(Text *out, const char *name, Str value) {
    text_printf(out, " %s=\"", name);
    markup_add_text(out, value);
    text_add_char(out, '"');
}

// GitLab drops a case whose name it has seen, so names are compared as they will be written.
static Str unique_name(Arena *arena, Interner *seen, const Check *check) {
    Str name = printable(arena, format(arena, "%.*s%s%.*s", ARG(check->arm),
                                       check->arm.len ? ": " : "", ARG(check->gate)));
    Str unique = name;
    for (size_t again = 2; interned_id(seen, unique) != NO_ID; again++)
        unique = format(arena, "%.*s (%zu)", ARG(name), again);
    intern(arena, seen, unique);
    return unique;
}

static void add_case(Text *out, Interner *seen, const Check *check) {
    static const char *const elements[OUTCOME_COUNT] = {"system-out", "failure", "error",
                                                        "skipped"};
    Outcome outcome = outcome_of(check);
    Str message = format(out->arena, "%s: %.*s", VERDICT_NAMES[check->verdict],
                         ARG(unmarked(out->arena, check->detail)));
    text_add(out, S("    <testcase classname=\"profsum\""));
    add_attribute(out, "name", unique_name(out->arena, seen, check));
    text_printf(out, ">\n      <%s", elements[outcome]);
    if (outcome != PASSED)
        add_attribute(out, "message", message);
    text_add_char(out, '>');
    markup_add_text(out, message);
    text_printf(out, "</%s>\n    </testcase>\n", elements[outcome]);
}

Str junit_report(Arena *arena, const Document *document) {
    // Jenkins fails a job whose report has no test case.
    Check placeholder = {.gate = S("no gates"), .detail = S("nothing was judged")};
    Checks checks = document->checks;
    if (!checks.len)
        checks = (Checks){.items = &placeholder, .len = 1};
    size_t counts[OUTCOME_COUNT] = {0};
    EACH (const Check, check, checks)
        counts[outcome_of(check)]++;
    Text out = {.arena = arena};
    text_printf(&out,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                "  <testsuite name=\"profsum\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                "skipped=\"%zu\">\n",
                checks.len, counts[FAILURE], counts[ERROR], counts[SKIPPED]);
    Interner seen = {0};
    EACH (const Check, check, checks)
        add_case(&out, &seen, check);
    text_add(&out, S("  </testsuite>\n</testsuites>\n"));
    return text_str(&out);
}
