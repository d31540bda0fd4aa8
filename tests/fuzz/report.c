#include "tests/fuzz/report.h"

#include "summarize/capture/load.h"
#include "summarize/capture/records.h"
#include "summarize/measure/measure.h"
#include "summarize/render/html.h"
#include "summarize/render/junit.h"

static Input sample_input(Arena *arena, const char *path, Str text) {
    Error error = {0};
    Loaded loaded;
    if (!load_bytes(arena, str(path), text, S(""), &loaded, &error))
        abort();
    return loaded.input;
}

Runs sample_runs(void) {
    static Arena arena;
    static Runs runs;
    for (size_t i = runs.len; i < 6; i++) {
        Run run = {.key = {.arm = i < 3 ? S("baseline") : S("candidate"),
                           .round = format(&arena, "%zu", i % 3)},
                   .origin = S("run")};
        const struct {
            const char *path;
            Str text;
        } files[] = {
            {"cpu.folded",
             format(&arena,
                    "main;SSL_write;memcpy 90%zu\nmain;parse %zu00\nmain;tcp_sendmsg_[k] 700\n", i,
                    1 + i / 3)},
            {"callgrind.out", S("version: 1\nevents: Ir\nfn=main\n1 5\ncfn=parse\ncalls=2 1\n1 "
                                "7\nfn=parse\n1 7\nsummary: 12\n")},
            {"counters.csv", S("name,rps\nbytes / 2 sec,20\nbytes / 2 sec,40\n")},
            {"capture.txt", format(&arena, "requests=1000 errors=0 duration_s=2 cpu_s=1.%zu\n", i)},
        };
        for (size_t file = 0; file < COUNT_OF(files); file++)
            PUSH(&arena, &run.inputs, sample_input(&arena, files[file].path, files[file].text));
        PUSH(&arena, &runs, run);
    }
    return runs;
}

static void write_out(Arena *arena, const Analysis *analysis, Str template_text, Error *error) {
    enum { MOST_BYTES = 4000 };
    Template template;
    Str text;
    if (!template_parse(arena, template_text, S("template"), SUMMARY_NAMES, &template, error))
        return;
    Document *document = document_new(arena, true);
    document->wants_charts = true;
    report_summary(document, analysis, false);
    if (template_render(arena, &template, document, MOST_BYTES, &text) && text.len > MOST_BYTES)
        abort();
    html_document(arena, document);
    junit_report(arena, document);
}

typedef struct {
    Arena *arena;
    const Settings *settings;
    Matcher *matcher;
    RunSummaries summaries;
} Measuring;

static bool measure_part(void *context, const Run *part) {
    Measuring *measuring = context;
    RunSummary *summary = NEW(measuring->arena, RunSummary);
    PUSH(measuring->arena, &measuring->summaries, summary);
    bool ok = measure_run(measuring->settings, measuring->matcher, part, summary,
                          measuring->matcher->searcher.error);
    arena_adopt(measuring->arena, &summary->arena);
    return ok;
}

void report_on(Runs runs, const Rules *rules, Str template_text) {
    Arena arena = {0};
    Error error = {0};
    Matcher matcher = matcher_new(rules, &error);
    Settings settings = {rules, .cpus = NAN, .host_cpus = 2, .gate_pct = NAN, .confidence = 0.95};
    Measuring measuring = {&arena, &settings, &matcher};
    bool ok = true;
    EACH (const Run, run, runs)
        ok = ok && expand_run(run, (Expansion){.rules = rules}, measure_part, &measuring, &error);
    RunSummaries summaries = measuring.summaries;
    SORT(summaries, compare_summaries);
    const Analysis *analysis =
        ok ? analyse(&arena, &settings, summaries, (RunSummaries){0}, &error) : NULL;
    if (analysis)
        write_out(&arena, analysis, template_text, &error);
    else if (!failed(&error))
        abort(); // every refusal must give its reason

    matcher_free(&matcher);
    error_free(&error);
    arena_free(&arena);
}
