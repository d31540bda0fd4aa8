#include "summarize/report/inspect.h"

#include "base/private_text.h"
#include "summarize/measure/profile_choice.h"
#include "summarize/measure/threads.h"
#include "summarize/report/doubts.h"
#include "summarize/report/figures.h"

enum { THREADS_SHOWN = 12 };

const InputKind BROKEN_FILE = {"broken", ROLE_STRANGER, 0, SEVERAL_COMPETE};

static Json *json_add_values(Json *parent, const Values *values) {
    Json *object = json_add_object(parent, "values");
    for (size_t i = 0; i < VALUE_COUNT; i++)
        json_add_number(object, VALUES[i].name.data, values->of[i]);
    return object;
}

static void add_property(Table *table, Str name, Cell value) {
    if (value.kind == CELL_NUMBER && isnan(value.number))
        return;
    table_add(table, text_cell(name));
    table_add(table, value);
}

static void add_properties(Document *document, const Input *input) {
    Table *table = document_table(document, "values", S(""), HEADINGS("Name", "Value"));
    json_add_values(document->json, &input->values);
    for (size_t i = 0; i < VALUE_COUNT; i++)
        add_property(table, VALUES[i].name, raw_cell(input->values.of[i]));
    Json *counters = json_add_object(document->json, "counters"),
         *facts = json_add_object(document->json, "facts");
    EACH (const Counter, counter, input->counters) {
        add_property(table, counter->name, raw_cell(counter->count));
        json_add_number(counters, str_copy(document->arena, counter->name).data, counter->count);
    }
    EACH (const Fact, fact, input->facts) {
        add_property(table, fact->key, name_cell(fact->value));
        json_add_text(facts, fact->key.data, fact->value);
    }
    if (input->profile) {
        add_property(table, S("samples"), raw_cell(input->profile->sample_count));
        add_property(table, S("window_s"), raw_cell(input->profile->window_s));
    }
}

static void add_benchmarks(Document *document, const Input *input) {
    static const Quantity *const counters[] = {&CPU_COST, &ALLOCATED_BYTES, &ALLOCATIONS,
                                               &SIZE_BYTES, &PLAIN_VALUE};
    Table *table =
        document_listing(document, "benchmarks", S(""),
                         HEADINGS("Benchmark", "Repeats", "Errors", "Elapsed us/req", "Requests/s",
                                  "CPU us/req", "Alloc B/req", "Allocs/req", "Size", "Value"));
    EACH (const Benchmark, benchmark, input->benchmarks) {
        double repeats = (double)(benchmark->repeats.len + benchmark->unlisted_repeats);
        Repeat overall = benchmark_mean(document->arena, benchmark);
        Values means = overall.values;
        table_put(table, "name", name_cell(without_credentials(document->arena, benchmark->name)));
        table_put(table, "repeats", raw_cell(repeats));
        table_add(table, raw_cell(means.of[VALUE_ERRORS]));
        table_add(table, raw_cell(means.of[VALUE_WALL_US_PER_REQ]));
        table_add(table, raw_cell(means.of[VALUE_RPS]));
        Json *values = json_add_values(table->object, &means);
        for (size_t i = 0; i < COUNT_OF(counters); i++) {
            double mean = counted(overall.counters, counters[i]);
            table_add(table, raw_cell(mean));
            json_add_number(values, counters[i]->name.data, mean);
        }
    }
}

static Str metric_nature(Arena *arena, const Metric *metric, bool is_default) {
    Text nature = {.arena = arena};
    if (is_default)
        text_add(&nature, S("default"));
    if (metric->traits & METRIC_CPU_CLOCK && !str_is(metric->name, "cpu"))
        text_add_item(&nature, ", ", S("also named cpu"));
    text_add_item(&nature, ", ", metric->traits & METRIC_EXACT ? S("exact") : S("sampled"));
    if (metric->traits & (METRIC_MAXIMUM | METRIC_LEVEL))
        text_add_item(&nature, ", ",
                      metric->traits & METRIC_MAXIMUM ? S("a maximum") : S("a level"));
    return text_str(&nature);
}

static void add_metrics(Document *document, const Profile *profile) {
    Table *table =
        document_listing(document, "metrics", S("Metrics"),
                         HEADINGS("Metric", "Total", "Unit", "Unlisted", "Nature", "Meaning"));
    const Metric *usual = profile_default_metric(profile);
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const Metric *metric = profile->metrics.items[i];
        table_put(table, "name", name_cell(metric->name));
        table_put(table, "total", number_cell(metric_total(metric), 0, NULL));
        table_put(table, "unit", text_cell(str(UNIT_NAMES[metric->unit])));
        table_add(table, percent_cell(metric->unlisted > 0
                                          ? percent_of(metric->unlisted, metric_total(metric))
                                          : NAN));
        table_add(table, text_cell(metric_nature(document->arena, metric, metric == usual)));
        table_put(table, "meaning", text_cell(metric->meaning));
        json_add_number(table->object, "unlisted", metric->unlisted);
        json_add_bool(table->object, "default", metric == usual);
        json_add_bool(table->object, "exact", metric->traits & METRIC_EXACT);
    }
}

static void add_threads(Document *document, const Profile *profile) {
    const View *view =
        view_new(document->arena, profile, profile_default_metric(profile), (ViewOptions){0});
    Table *table =
        document_table(document, "threads", S("Heaviest threads"), HEADINGS("Share", "Thread"));
    Json *list = json_add_array(document->json, "threads");
    ThreadCosts threads = rank_threads(document->arena, view);
    EACH (const ThreadCost, thread, threads) {
        if (thread->name.len && table_rows(table) < THREADS_SHOWN) {
            table_add(table, percent_cell(view_share_pct(view, thread->cost)));
            table_add(table, name_cell(thread->name));
        }
        Json *object = json_add_object(list, NULL);
        json_add_text(object, "name", thread->name);
        json_add_number(object, "value", thread->cost);
    }
}

static const char *profile_shape(const Profile *profile) {
    if (profile->has_stacks)
        return "stacks";
    if (profile->edges.len)
        return "a call graph";
    return profile->has_inclusive_rows ? "self and inclusive cost" : "self cost";
}

static Str content_of(Arena *arena, const Input *input) {
    if (input->profile) {
        const Metric *metric = profile_default_metric(input->profile);
        return format(arena, "%s; %.*s", profile_shape(input->profile),
                      ARG(metric_phrase(arena, metric)));
    }
    if (input->sheet)
        return format(arena, "%s%zu row%s of %zu columns, for source rules",
                      input->sheet->is_preview ? "at least " : "", input->sheet->rows.len,
                      plural(input->sheet->rows.len), input->sheet->headings.len);
    if (input->kind->role == ROLE_STRANGER)
        return format(arena, "%s: %.*s", input->kind == &BROKEN_FILE ? "an error" : "passed over",
                      ARG(input->problem));
    if (input->benchmarks.len)
        return format(arena, "%zu benchmark%s", input->benchmarks.len,
                      plural(input->benchmarks.len));
    Text names = {.arena = arena};
    for (size_t i = 0; i < VALUE_COUNT; i++)
        if (!isnan(input->values.of[i]))
            text_add_item(&names, ", ", VALUES[i].name);
    if (input->counters.len)
        text_add_item(
            &names, ", ",
            format(arena, "%zu counter%s", input->counters.len, plural(input->counters.len)));
    if (names.len)
        return text_str(&names);
    return input->kind->role == ROLE_SIDECAR ? S("names for a profile's addresses")
                                             : S("no figures");
}

void report_input(Document *document, const Input *input) {
    Arena *arena = document->arena;
    document_add(document, BLOCK_HEADLINE, "headline",
                 text_cell(format(arena, NAME ": %s", ARG(input->path), input->kind->name)));
    if (input->profile || input->sheet || input->kind->role == ROLE_SIDECAR)
        document_paragraph(document, "content", "It holds %.*s.", ARG(content_of(arena, input)));
    json_add_text(document->json, "format", str(input->kind->name));
    add_properties(document, input);
    if (input->benchmarks.len)
        add_benchmarks(document, input);
    if (input->profile) {
        add_metrics(document, input->profile);
        add_threads(document, input->profile);
    }
    if (input->sheet) {
        Table *table = document_table(document, "columns", S(""), HEADINGS("Column"));
        Json *list = json_add_array(document->json, "columns");
        EACH (const Str, column, input->sheet->headings) {
            table_add(table, name_cell(*column));
            json_add_text(list, NULL, *column);
        }
    }
    report_doubts(document, input->doubts);
}

RunListing list_run(Arena *arena, const Run *run) {
    SCRATCH(scratch);
    RunListing listing = {.key = run_key_copy(arena, run->key)};
    Candidates candidates = rank_profiles(&scratch, run);
    const Candidate *best = candidate_with(candidates, S(""));
    const Candidate *companion =
        best ? inclusive_companion(candidates, best, best->metric->name) : NULL;
    doubts_adopt(arena, &listing.doubts, run->doubts, run_key_copy(arena, run->key), S(""));
    EACH (const Input, input, run->inputs) {
        const char *use = "";
        if (best && best->input == input)
            use = "used for the split: ";
        else if (companion && companion->input == input)
            use = "used for inclusive cost: ";
        PUSH(arena, &listing.files,
             (FileLine){str_copy(arena, input->path), str(input->kind->name),
                        format(arena, "%s%.*s", use, ARG(content_of(&scratch, input))),
                        input->values});
        doubts_adopt(arena, &listing.doubts, input->doubts, (RunKey){0},
                     run_path_of(&scratch, run, input));
    }
    return listing;
}

void report_listings(Document *document, Str root, const char *kind, const RunListing *runs,
                     size_t count) {
    Arena *arena = document->arena;
    document_add(document, BLOCK_HEADLINE, "headline",
                 text_cell(format(arena, NAME ": %zu run%s", ARG(root), count, plural(count))));
    json_add_text(document->json, "format", str(kind));
    Json *list = json_add_array(document->json, "runs");
    Table *table = document_table(document, "files", S(""),
                                  HEADINGS("Scenario", "Arm", "Run", "File", "Format", "Content"));
    Doubts doubts = {0};
    for (size_t i = 0; i < count; i++) {
        Json *run = json_add_object(list, NULL);
        json_add_optional_text(run, "scenario", runs[i].key.scenario);
        json_add_text(run, "arm", runs[i].key.arm);
        json_add_optional_text(run, "run", runs[i].key.round);
        Json *files = json_add_array(run, "files");
        EACH (const FileLine, file, runs[i].files) {
            table_add(table, name_cell(file == runs[i].files.items ? runs[i].key.scenario : S("")));
            table_add(table, name_cell(file == runs[i].files.items ? runs[i].key.arm : S("")));
            table_add(table, name_cell(file == runs[i].files.items ? runs[i].key.round : S("")));
            table_add(table, name_cell(file->path));
            table_add(table, text_cell(file->format));
            table_add(table, text_cell(file->content));
            Json *object = json_add_object(files, NULL);
            json_add_text(object, "path", file->path);
            json_add_text(object, "format", file->format);
            json_add_text(object, "content", unmarked(arena, file->content));
            json_add_values(object, &file->values);
        }
        PUSH_ALL(arena, &doubts, runs[i].doubts);
    }
    report_doubts(document, doubts);
}
