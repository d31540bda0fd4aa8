#include "summarize/cli/help.h"

#include "summarize/cli/flags.h"

enum { FLAG_COLUMN = 26 };

static void add_examples(Text *out, const char *examples) {
    text_add(out, S("\nExamples:\n"));
    for (Str rest = str(examples), line; (line = take_until(&rest, '\n')).len;)
        text_printf(out, "  %.*s\n", ARG(line));
}

static void add_item(Text *out, Str spelled, const char *help) {
    if (spelled.len > FLAG_COLUMN) {
        text_printf(out, "  %s\n", spelled.data);
        spelled = S("");
    }
    text_printf(out, "  %-*s  %s\n", FLAG_COLUMN, spelled.data, help);
}

static void add_subjects(Text *out) {
    static const char *const subjects[][2] = {
        {"cpu_us_per_req", "CPU time, for a request or for a run of a program"},
        {"wall_us_per_req", "elapsed time, likewise"},
        {"wait_us_per_req", "the part of that in which the program only waited"},
        {"rss_peak_bytes", "peak memory"},
        {"rps, requests, duration_s", "a load's throughput, size and length"},
        {"p50_ms, p90_ms, p95_ms, p99_ms, max_ms", "its latency"},
        {"errors, error_pct", "its failed requests"},
        {"response_bytes", "the size of its responses"},
        {"cpu_s, cpu_cores, cpu_pct_of_core, cpu_pct_of_machine, cpus",
         "CPU time and use, and the machine's CPUs"},
        {"corrected_cpu_us_per_req", "CPU time, measured against unchanged code"},
        {"alloc_bytes_per_req, allocs_per_req", "a harness's allocations"},
        {"COUNTER_per_req, MEASURE", "a counter of perf stat, or a measure of the rules"},
        {"share(\"B\"), cost(\"B\")", "a bucket of the profile"},
        {"self(F), inclusive(F), max_inclusive(F), calls(F)",
         "the functions that match \"text\" or /regex/"},
        {"total(\"M\"), unresolved", "a metric of the profile, and its share without names"},
    };
    text_add(out, S("\nWhat a gate can judge:\n"));
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        add_item(out, str(subjects[i][0]), subjects[i][1]);
}

static void add_flag(Text *out, const Flag *flag) {
    Str spelled = format(out->arena, "%s%s%s", flag->name, flag->value ? " " : "",
                         flag->value ? flag->value : "");
    add_item(out, spelled, flag->help);
}

Str program_help(Arena *arena, const Command *const *commands) {
    Text out = {.arena = arena};
    text_add(&out, S("Usage: profsum [COMMAND] ARGUMENT... [FLAG]...\n\n"
                     "Tell whether a change made a program slower or bigger, and where: from a\n"
                     "recording of its own, or from what your benchmark tools captured.\n"));
    for (const Command *const *command = commands; *command; command++) {
        if ((*command)->heading)
            text_printf(&out, "\n%s:\n", (*command)->heading);
        text_printf(&out, "  %-10s  %s\n", (*command)->name, (*command)->summary);
    }
    add_examples(&out, "profsum check --build make --run './app in.txt'\n"
                       "profsum captures --gate 'cpu_us_per_req <= +5% vs baseline'");
    text_add(&out,
             S("\nExit status:\n"
               "  0  no gate failed\n"
               "  1  a gate failed\n"
               "  2  bad usage or input\n"
               "  3  a gate had no data, or was undecided beyond its limit or with --strict\n\n"
               "`profsum COMMAND --help` lists a command's flags, and `profsum --version` "
               "gives the version.\n"));
    return text_str(&out);
}

Str command_help(Arena *arena, const Command *command) {
    Text out = {.arena = arena};
    Flags flags = command_flags(arena, command);
    text_printf(&out, "Usage: profsum %s%s%s%s\n\n%s.\n", command->name,
                *command->operands ? " " : "", command->operands, flags.len ? " [FLAG]..." : "",
                command->summary);
    bool has_gates = false;
    EACH (const Flag, flag, flags) {
        if (flag->heading || flag == flags.items)
            text_printf(&out, "\n%s:\n", flag->heading ? flag->heading : "Flags");
        add_flag(&out, flag);
        has_gates |= strcmp(flag->name, "--gate") == 0;
    }
    if (has_gates)
        add_subjects(&out);
    add_examples(&out, command->examples);
    return text_str(&out);
}
