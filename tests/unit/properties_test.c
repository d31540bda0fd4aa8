// What must hold for any profile, tried on seeded random ones.
#include "base/number.h"
#include "classify/loader.h"
#include "summarize/measure/split.h"
#include "summarize/report/profile_report.h"
#include "summarize/snapshot/snapshot.h"
#include "tests/unit/support.h"

enum { SEEDS = 100, SAMPLES = 60, DEEPEST = 8, FUNCTIONS = 9 };

static const char RULES[] = "skip\n when symbol \"f3\"\n"
                            "bucket \"A\"\n when stack \"f1\" and thread \"t0\"\n"
                            "bucket \"B\"\n when symbol /f[24]/\n when module \"m1\"\n";

typedef struct {
    Str text; // as perf script writes it
    double period;
    unsigned functions; // a bit for each that its stack holds
} RandomSample;

static RandomSample *random_samples(Random *random) {
    RandomSample *samples = NEW_ARRAY(test_arena(), RandomSample, SAMPLES);
    for (RandomSample *sample = samples; sample < samples + SAMPLES; sample++) {
        Text text = {.arena = test_arena()};
        sample->period =
            (double)(1 + random_below(random, 5)); // few values, so that there are ties
        text_printf(&text, "t%d 7 1.000000: %.0f cpu-clock:\n", (int)random_below(random, 3),
                    sample->period);
        for (uint64_t depth = 1 + random_below(random, DEEPEST); depth > 0; depth--) {
            unsigned function = (unsigned)random_below(random, FUNCTIONS);
            text_printf(&text, "\t1 f%u (/m%d)\n", function, (int)random_below(random, 2));
            sample->functions |= 1U << function;
        }
        text_add_char(&text, '\n');
        sample->text = text_str(&text);
    }
    return samples;
}

static Input input_of(const RandomSample *samples) {
    Text text = {.arena = test_arena()};
    for (size_t i = 0; i < SAMPLES; i++)
        text_add(&text, samples[i].text);
    return read_input(str_copy(text.arena, text_str(&text)).data);
}

// The cost of the samples that hold any of these functions.
static double cost_with(const RandomSample *samples, unsigned functions) {
    double cost = 0;
    for (size_t i = 0; i < SAMPLES; i++)
        cost += samples[i].functions & functions ? samples[i].period : 0;
    return cost;
}

// Checks that the buckets add up, and returns all that top, stacks and classify say, as JSON.
static const char *describe(const Input *input) {
    Arena *arena = test_arena();
    Error error = {0};
    Rules rules = {0};
    assert_true(rules_parse(&rules, str(RULES), S("rules"), &error));
    rules_finish(&rules);
    Matcher matcher = matcher_new(&rules, &error);
    const Metric *metric = profile_default_metric(input->profile);
    OpenProfile opened = {input, ruled_view(arena, &matcher, input->profile, metric, NULL, false)};

    Split split = split_view(arena, &opened.ruled);
    double sum = 0;
    for (size_t i = 0; i < bucket_count(&rules); i++)
        sum += split.buckets[i];
    assert_near(sum, metric_total(metric), 0);

    Document *document = document_new(arena, true);
    report_top(document, &opened, BY_SELF, 0);
    report_stacks(document, &opened, 0, 0);
    report_classify(document, &opened, true, 0);
    Str json = json_write(arena, document->json, false);
    matcher_free(&matcher);
    rules_free(&rules);
    return str_copy(arena, json).data;
}

DEFINE_TEST(inclusive_cost_counts_each_stack_once) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        const RandomSample *samples = random_samples(&random);
        const Profile *profile = input_of(samples).profile;
        const View *view =
            view_new(test_arena(), profile, profile_default_metric(profile), (ViewOptions){0});
        unsigned some = (unsigned)random_below(&random, 1 << FUNCTIONS);
        bool *chosen = NEW_ARRAY(test_arena(), bool, view->functions.len);
        EACH (const Function, function, view->functions) {
            unsigned bit = 1U << digit_value(str_last(function->name.symbol)) % FUNCTIONS;
            assert_true(function->self <= function->inclusive &&
                        function->inclusive <= view->total);
            assert_near(function->inclusive, cost_with(samples, bit), 0);
            chosen[function - view->functions.items] = some & bit;
        }
        assert_near(view_inclusive_union(view, chosen).low, cost_with(samples, some), 0);
        assert_near(view->total, cost_with(samples, ~0U), 0);
    }
}

DEFINE_TEST(buckets_add_up_whatever_the_order_of_samples) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        RandomSample *samples = random_samples(&random);
        Input first = input_of(samples);
        for (size_t i = SAMPLES - 1; i > 0; i--) {
            RandomSample *other = &samples[random_below(&random, i + 1)], swapped = *other;
            *other = samples[i];
            samples[i] = swapped;
        }
        Input shuffled = input_of(samples);
        assert_string_equal(describe(&first), describe(&shuffled));
    }
}

DEFINE_TEST(the_order_of_parts_changes_nothing) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        Input a = input_of(random_samples(&random)), b = input_of(random_samples(&random));
        Input a_first = a, b_first = a;
        profile_merge(a_first.profile = profile_new(test_arena(), true), a.profile);
        profile_merge(a_first.profile, b.profile);
        profile_merge(b.profile, a.profile);
        b_first.profile = b.profile;
        assert_string_equal(describe(&a_first), describe(&b_first));
    }
}

DEFINE_TEST(a_snapshot_reports_the_same_as_its_source) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Input input = input_of(random_samples(&(Random){seed}));
        Str run = snapshot_run_json(test_arena(),
                                    &(Run){.key.arm = S("arm"), .inputs = {&input, 1, 1}}, S(""));
        Str file = snapshot_file(test_arena(), (Strs){&run, 1, 1}, S(""));
        Loaded loaded;
        assert_true(load_bytes(test_arena(), S("snapshot"), file, S(""), &loaded, &(Error){0}));
        assert_string_equal(describe(&input), describe(loaded.runs.items[0].inputs.items));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(inclusive_cost_counts_each_stack_once),
        TEST(buckets_add_up_whatever_the_order_of_samples),
        TEST(the_order_of_parts_changes_nothing),
        TEST(a_snapshot_reports_the_same_as_its_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
