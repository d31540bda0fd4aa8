// Tries every kind of doubt on every subject of a gate, and checks the manual's table of kinds.
#include "classify/loader.h"
#include "summarize/input/stream.h"
#include "summarize/judge/suite.h"
#include "summarize/measure/measure.h"
#include "tests/unit/support.h"

// Each kind's effect and, if it blocks, the words that the manual has for what it touches.
typedef struct {
    const char *name, *effect, *touches;
} Kind;

static const Kind KINDS[] = {
    {"conflict", "refuse", ""},
    {"overwrite", "refuse", ""},
    {"damage", "block", "everything"},
    {"crash", "block", "everything"},
    {"empty_run", "block", "everything"},
    {"missing_arm", "block", "everything"},
    {"nothing_served", "block", "everything"},
    {"failed_requests", "block", "all but errors"},
    {"failed_checks", "block", "everything"},
    {"modes", "block", "all but errors"},
    {"impossible", "block", "everything"},
    {"hidden_latency", "block", "latency"},
    {"cpu_sources", "block", "CPU"},
    {"cpu_mismatch", "block", "CPU"},
    {"rival_profiles", "block", "profiles"},
    {"no_symbols", "block", "symbols"},
    {"broken_stacks", "block", "stacks"},
    {"shared_cpu", "block", "CPU"},
    {"errors", "warn", ""},
    {"dropped_iterations", "warn", ""},
    {"response_size", "warn", ""},
    {"output", "warn", ""},
    {"mixed_commits", "warn", ""},
    {"setup", "warn", ""},
    {"multiplexed", "warn", ""},
    {"window", "warn", ""},
    {"incomplete", "warn", ""},
    {"not_compared", "warn", ""},
    {"assumption", "warn", ""},
    {"passed_over", "note", ""},
    {"outlier", "note", ""},
    {"rough", "note", ""},
    {"reading", "note", ""},
};

// `absolute` and `relative` list what touches each form of gate, besides "everything". A relative
// change in CPU cost is one per request, so it rests on the CPU time too.
typedef struct {
    const char *text;
    const char *unit; // of an absolute limit; NULL if there can be none
    const char *absolute, *relative;
} SubjectRow;

#define LOAD "all but errors"
#define BOTH(touches) touches, touches

static const SubjectRow SUBJECTS[] = {
    {"requests", "", BOTH(LOAD)},
    {"errors", "", BOTH("")},
    {"error_pct", "%", BOTH("")},
    {"duration_s", "s", BOTH(LOAD)},
    {"rps", "", BOTH(LOAD)},
    {"p50_ms", "ms", BOTH(LOAD ", latency")},
    {"p90_ms", "ms", BOTH(LOAD ", latency")},
    {"p95_ms", "ms", BOTH(LOAD ", latency")},
    {"p99_ms", "ms", BOTH(LOAD ", latency")},
    {"max_ms", "ms", BOTH(LOAD ", latency")},
    {"cpu_s", "s", BOTH(LOAD ", CPU")},
    {"cpu_cores", "", BOTH(LOAD ", CPU")},
    {"cpu_pct_of_core", "%", BOTH(LOAD ", CPU")},
    {"cpu_pct_of_machine", "%", BOTH(LOAD ", CPU")},
    {"cpus", "", BOTH("")},
    {"rss_peak_bytes", "B", BOTH(LOAD)},
    {"response_bytes", "B", BOTH(LOAD)},
    {"wall_us_per_req", "us", BOTH(LOAD ", latency")},
    {"wait_us_per_req", "us", BOTH(LOAD ", latency")},
    {"cpu_us_per_req", "us", BOTH(LOAD ", CPU")},
    {"corrected_cpu_us_per_req", NULL, NULL, LOAD ", CPU, profiles"},
    {"unresolved", "%", BOTH(LOAD ", profiles")},
    {"share(\"By thread\")", "%", BOTH(LOAD ", profiles")},
    {"share(\"By symbol\")", "%", BOTH(LOAD ", profiles, symbols")},
    {"share(\"By stack\")", "%", BOTH(LOAD ", profiles, symbols, stacks")},
    {"cost(\"By thread\")", "us", BOTH(LOAD ", CPU, profiles")},
    {"cost(\"By symbol\")", "us", BOTH(LOAD ", CPU, profiles, symbols")},
    {"cost(\"By stack\")", "us", BOTH(LOAD ", CPU, profiles, symbols, stacks")},
    {"self(\"hash\")", "%", LOAD ", profiles, symbols", LOAD ", CPU, profiles, symbols"},
    {"self(\"hash\")", "us", BOTH(LOAD ", CPU, profiles, symbols")},
    {"inclusive(\"handle\")", "%", LOAD ", profiles, symbols, stacks",
     LOAD ", CPU, profiles, symbols, stacks"},
    {"max_inclusive(\"handle\")", "%", LOAD ", profiles, symbols, stacks",
     LOAD ", CPU, profiles, symbols, stacks"},
    {"calls(\"hash\", \"Ir\")", "", BOTH(LOAD ", profiles, symbols")},
    {"total(\"Ir\")", "", BOTH(LOAD ", profiles")},
    {"queue_length", "", BOTH(LOAD)},
    {"page_faults_per_req", "", BOTH(LOAD)},
};

static const char RULES[] = "bucket \"By symbol\"\n  when symbol \"hash\"\n"
                            "bucket \"By stack\"\n  when stack \"handle\"\n"
                            "bucket \"By thread\"\n  when thread \"logger\"\n"
                            "source \"*.csv\"\n"
                            "measure queue_length \"Queue\" mean \"queue\"\n";

// What every run holds, so that each subject has a value and no doubt arises by itself.
static const struct {
    const char *path, *text;
} FILES[] = {
    {"capture.txt", "requests=1000 errors=0 duration_s=10 p50_ms=1 p90_ms=2 p99_ms=3 max_ms=4\n"
                    "cpu_s=5 cpu_pct_of_core=50 cpu_pct_of_machine=25 cpus=2\n"
                    "rss_peak_bytes=4096 response_bytes=512 p95_ms=2 wall_us_per_req=9\n"
                    "wait_us_per_req=4\n"},
    {"stat.txt", "5000.00,msec,task-clock,5000000000,100.00,,\n"
                 "700,,page-faults,5000000000,100.00,,\n"},
    {"queue.csv", "time,queue\n1,3\n2,5\n"},
    {"callgrind.out",
     "# callgrind format\nevents: Ir\nfn=main\n1 10\ncfn=hash\ncalls=3 1\n1 90\nfn=hash\n1 90\n"
     "totals: 100\n"},
};

static const char *const ARMS[] = {"baseline", "candidate", "other"};
typedef enum { ON_REFERENCE, ON_ARM, ON_THIRD_ARM, PLACE_COUNT } Place;
enum { ROUNDS = 3, RUN_COUNT = PLACE_COUNT * ROUNDS };

// The gates of one subject.
typedef enum { ABSOLUTE_MET, ABSOLUTE_MISSED, RELATIVE_MET, RELATIVE_MISSED } Trial;

typedef struct {
    const SubjectRow *subject;
    Trial trial;
} Expectation;

typedef struct {
    Rules rules;
    VEC(Expectation) expectations; // by gate
    Run run;
} Matrix;

static void add_stack(Profile *profile, const char *thread, const char *caller, const char *leaf) {
    const char *const symbols[] = {"main", caller, leaf};
    uint32_t node = NO_ID;
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        node = profile_node(profile, node,
                            profile_frame(profile, (FrameName){.symbol = str(symbols[i])}));
    profile_add(profile, profile->metrics.items[0],
                profile_row(profile, node, profile_thread(profile, str(thread))), 1e6);
}

static Run clean_run(Arena *arena) {
    static const InputKind sampled = {"folded", ROLE_PROFILE, 0, SEVERAL_COMPETE};
    Run run = {0};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        Error error = {0};
        Loaded loaded;
        if (!load_bytes(arena, str(FILES[i].path), str(FILES[i].text), S(""), &loaded, &error))
            fail_msg("%.*s", ARG(error.message));
        error_free(&error);
        PUSH(arena, &run.inputs, loaded.input);
    }
    Profile *profile = profile_new(arena, true);
    const Metric *samples = profile_metric(profile, S("samples"), UNIT_COUNT, METRIC_ON_CPU);
    add_stack(profile, "worker", "handle", "hash");
    add_stack(profile, "worker", "handle", "parse");
    add_stack(profile, "logger", "flush", "write");
    profile->sample_count = metric_total(samples);
    PUSH(arena, &run.inputs,
         (Input){S("cpu.folded"), &sampled, profile, .values = values_missing()});
    return run;
}

static void add_gate(Matrix *matrix, const SubjectRow *subject, Trial trial) {
    static const char *const limits[] = {[ABSOLUTE_MET] = ">= 0",
                                         [ABSOLUTE_MISSED] = "< 0",
                                         [RELATIVE_MET] = "<= +5% vs baseline",
                                         [RELATIVE_MISSED] = "<= -5% vs baseline"};
    Error error = {0};
    Str gate = format(&matrix->rules.arena, "%s %s%s for \"candidate\"", subject->text,
                      limits[trial], trial < RELATIVE_MET ? subject->unit : "");
    if (!rules_add_gate(&matrix->rules, gate, &error))
        fail_msg("%.*s", ARG(error.message));
    error_free(&error);
    PUSH(test_arena(), &matrix->expectations, (Expectation){subject, trial});
}

// `allowed` is a kind's name, or NULL.
static void start_matrix(Matrix *matrix, const char *allowed) {
    *matrix = (Matrix){.run = clean_run(test_arena())};
    Error error = {0};
    Text text = {.arena = test_arena()};
    text_add(&text, str(RULES));
    if (allowed)
        text_printf(&text, "allow %s\n", allowed);
    if (!rules_parse(&matrix->rules, text_str(&text), S("matrix.rules"), &error))
        fail_msg("%.*s", ARG(error.message));
    for (size_t i = 0; i < COUNT_OF(SUBJECTS); i++)
        for (Trial trial = SUBJECTS[i].unit ? ABSOLUTE_MET : RELATIVE_MET; trial <= RELATIVE_MISSED;
             trial++)
            add_gate(matrix, &SUBJECTS[i], trial);
    rules_finish(&matrix->rules);
    assert_true(check_rules(&matrix->rules, &error));
    error_free(&error);
}

static Verdict expected_verdict(Expectation expectation, const Kind *kind, Place place) {
    if (expectation.trial == ABSOLUTE_MISSED || expectation.trial == RELATIVE_MISSED)
        return VERDICT_FAIL;
    bool is_relative = expectation.trial == RELATIVE_MET;
    if (!kind || !str_is(str(kind->effect), "block"))
        return VERDICT_PASS;
    // The arms' runs have the same names, so an empty run is doubted in all.
    bool reaches = place == ON_ARM || (place == ON_REFERENCE && is_relative) ||
                   str_is(str(kind->name), "empty_run");
    const char *touched =
        is_relative ? expectation.subject->relative : expectation.subject->absolute;
    bool touches = str_is(str(kind->touches), "everything") || str_has(str(touched), kind->touches);
    return reaches && touches ? VERDICT_NO_DATA : VERDICT_PASS;
}

// `kind` is NULL where the doubt should have no effect.
static void check_gates(const Matrix *matrix, const Analysis *analysis, const Kind *kind,
                        Place place) {
    assert_int_equal(analysis->gates.len, matrix->expectations.len);
    size_t wrong = 0;
    for (size_t i = 0; i < analysis->gates.len; i++) {
        const GateResult *result = &analysis->gates.items[i];
        Expectation expectation = matrix->expectations.items[i];
        Verdict expected = expected_verdict(expectation, kind, place);
        if (result->verdict == expected && !!result->blocker == (expected == VERDICT_NO_DATA))
            continue;
        print_error("%s on %s, trial %d of %s: %s, not %s (%.*s)\n", kind ? kind->name : "nothing",
                    ARMS[place], (int)expectation.trial, expectation.subject->text,
                    VERDICT_NAMES[result->verdict], VERDICT_NAMES[expected], ARG(result->reason));
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

// The doubt is raised in the second run of the arm at `place`.
static void try_doubt(const Matrix *matrix, const Kind *kind, Place place) {
    Arena arena = {0};
    Error error = {0};
    Settings settings = {.rules = &matrix->rules, .cpus = NAN, .gate_pct = NAN, .confidence = 0.95};
    Matcher matcher = matcher_new(&matrix->rules, &error);
    RunSummary *summaries = NEW_ARRAY(&arena, RunSummary, RUN_COUNT);
    RunSummaries runs = {0};
    for (size_t i = 0; i < RUN_COUNT; i++) {
        Run run = matrix->run;
        run.key =
            (RunKey){.arm = str(ARMS[i / ROUNDS]), .round = format(&arena, "%zu", i % ROUNDS)};
        if (i == (size_t)place * ROUNDS + 1)
            doubt_add(&arena, &run.doubts, doubt_kind_named(str(kind->name)), (RunKey){0}, S(""),
                      "on trial");
        if (!measure_run(&settings, &matcher, &run, &summaries[i], &error))
            fail_msg("%.*s", ARG(error.message));
        PUSH(&arena, &runs, &summaries[i]);
    }
    const Analysis *analysis = analyse(&arena, &settings, runs, (RunSummaries){0}, &error);
    if (str_is(str(kind->effect), "refuse")) {
        assert_null(analysis);
        assert_true(str_has(error.message, "on trial"));
    } else if (analysis) {
        size_t listed = 0;
        EACH (const Doubt, doubt, analysis->doubts)
            listed += str_is(doubt->text, "on trial");
        assert_int_equal(listed, 1);
        check_gates(matrix, analysis, matrix->rules.allowances.len ? NULL : kind, place);
    } else {
        fail_msg("%.*s", ARG(error.message));
    }
    for (size_t i = 0; i < RUN_COUNT; i++)
        arena_free(&summaries[i].arena);
    matcher_free(&matcher);
    error_free(&error);
    arena_free(&arena);
}

DEFINE_TEST(every_kind_and_every_value_is_tried) {
    assert_int_equal(COUNT_OF(KINDS), DOUBT_KIND_COUNT);
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        assert_string_equal(KINDS[i].name, DOUBT_KINDS[i].name);
    for (ValueId id = 0; id < VALUE_COUNT; id++)
        assert_string_equal(SUBJECTS[id].text, value_name(id));
}

DEFINE_TEST(a_doubt_blocks_only_the_passes_that_it_touches) {
    Matrix matrix;
    start_matrix(&matrix, NULL);
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        for (Place place = 0; place < PLACE_COUNT; place++)
            try_doubt(&matrix, &KINDS[i], place);
    rules_free(&matrix.rules);
}

DEFINE_TEST(an_allowed_doubt_blocks_nothing_but_a_refusal_stands) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        Matrix matrix;
        start_matrix(&matrix, KINDS[i].name);
        for (Place place = 0; place < PLACE_COUNT; place++)
            try_doubt(&matrix, &KINDS[i], place);
        rules_free(&matrix.rules);
    }
}

static unsigned topics_named(Str words) {
    static const struct {
        const char *words;
        unsigned topics;
    } names[] = {
        {"everything", ALL_TOPICS},  {LOAD, ALL_TOPICS & ~(TOPIC_ERRORS | TOPIC_SETUP)},
        {"latency", TOPIC_LATENCY},  {"CPU", TOPIC_CPU},
        {"profiles", TOPIC_PROFILE}, {"symbols", TOPIC_SYMBOLS},
        {"stacks", TOPIC_STACKS},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_is(words, names[i].words))
            return names[i].topics;
    assert_text(words, "");
    return 0;
}

DEFINE_TEST(the_manual_has_the_same_table_as_the_code) {
    Error error = {0};
    Str page;
    assert_true(read_text_file(test_arena(), "docs/doubts.md", &page, &error));
    while (page.len && !str_starts(page, "| Kind | Effect | Touches |"))
        take_until(&page, '\n');
    take_until(&page, '\n');
    take_until(&page, '\n');
    DoubtKind kind = 0;
    for (; take_prefix(&page, "| `"); kind++) {
        Str row = take_until(&page, '\n');
        assert_true(kind < DOUBT_KIND_COUNT);
        assert_text(take_until(&row, '`'), DOUBT_KINDS[kind].name);
        take_until(&row, '|');
        assert_text(trim(take_until(&row, '|')), EFFECT_NAMES[doubt_effect(kind, NULL)]);
        assert_int_equal(topics_named(trim(take_until(&row, '|'))), DOUBT_KINDS[kind].topics);
    }
    assert_int_equal(kind, DOUBT_KIND_COUNT);
    error_free(&error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_kind_and_every_value_is_tried),
        TEST(a_doubt_blocks_only_the_passes_that_it_touches),
        TEST(an_allowed_doubt_blocks_nothing_but_a_refusal_stands),
        TEST(the_manual_has_the_same_table_as_the_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
