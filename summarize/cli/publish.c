#include "summarize/cli/publish.h"

#include "summarize/input/stream.h"
#include "summarize/render/github.h"
#include "summarize/render/junit.h"
#include "summarize/report/summary.h"
#include "summarize/source/source_url.h"

#include <sys/stat.h>

const Flag PUBLISH_FLAGS[] = {
    {"--template", FLAG_TEXT, offsetof(PublishOptions, template), "NAME|FILE",
     "the Markdown's layout: report, comment, brief or your own"},
    {"--comment", FLAG_OUTPUT, offsetof(PublishOptions, comment), "FILE",
     "also write a pull-request comment to FILE"},
    {"--comment-id", FLAG_TEXT, offsetof(PublishOptions, comment_id), "ID",
     "the name in the comment's hidden marker (default: default)"},
    {"--comment-template", FLAG_TEXT, offsetof(PublishOptions, comment_template), "NAME|FILE",
     "the comment's layout (default: comment)"},
    {"--max-bytes", FLAG_COUNT, offsetof(PublishOptions, most_bytes), "N",
     "the comment's largest size (default: 65000)"},
    {"--junit", FLAG_OUTPUT, offsetof(PublishOptions, junit), "FILE",
     "also write the gates as JUnit XML to FILE"},
    {"--source-url", FLAG_TEXT, offsetof(PublishOptions, source_url), "URL",
     "link causes to their source in this repository"},
    {"--github", FLAG_SWITCH, offsetof(PublishOptions, github), NULL,
     "write a GitHub step's summary, annotations and outputs"},
    {0},
};

static bool load_template(Invocation *invocation, const char *name, Template *template) {
    Arena *arena = &invocation->arena;
    Str text, file = str(name);
    if (builtin_template(file, &text))
        file = format(arena, "template %s", name);
    else if (path_kind(name) == PATH_MISSING && !str_is(file, "-"))
        return FAIL(&invocation->error, "no template or file is named " NAME "%.*s", ARG(file),
                    ARG(did_you_mean(arena, file, builtin_template_names(arena))));
    else if (!read_text_file(arena, name, &text, &invocation->error))
        return false;
    PUSH(arena, &invocation->paths_read, file);
    return template_parse(arena, text, file, SUMMARY_NAMES, template, &invocation->error);
}

// The id stands in an HTML comment, which "--" or ">" could end.
static bool is_valid_id(Str id) {
    enum { LONGEST_ID = 100 };
    for (size_t i = 0; i < id.len; i++)
        if (!is_word(id.data[i]) && !strchr(".-/", id.data[i]))
            return false;
    return id.len <= LONGEST_ID && !str_has(id, "--");
}

static const char *environment(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool choose_url_pattern(Invocation *invocation, const PublishOptions *options,
                               Str *pattern) {
    Arena *arena = &invocation->arena;
    *pattern = S("");
    if (options->source_url)
        return parse_source_url(arena, str(options->source_url), pattern, &invocation->error);
    const char *server = environment("GITHUB_SERVER_URL"), *name = environment("GITHUB_REPOSITORY");
    if (options->github && server && name) {
        // An odd environment costs the links, and not the report.
        if (!parse_source_url(arena, format(arena, "%s/%s", server, name), pattern, NULL))
            *pattern = S("");
    }
    return true;
}

bool publisher_open(Invocation *invocation, const PublishOptions *options, Publisher *publisher) {
    publisher->options = options;
    if (!is_valid_id(str(options->comment_id)))
        return FAIL(&invocation->error,
                    "--comment-id takes up to 100 letters, digits and _ . / -, without `--`");
    return choose_url_pattern(invocation, options, &publisher->url_pattern) &&
           load_template(invocation, options->template ? options->template : "report",
                         &publisher->report) &&
           load_template(invocation, options->comment_template, &publisher->comment) &&
           load_template(invocation, "brief", &publisher->brief);
}

// Where even a row of each table is too much, the verdict alone is left.
static bool render_to_fit(Arena *arena, const Publisher *publisher, const Template *template,
                          const Document *document, size_t most_bytes, Str *text) {
    Str excuse = S("\n_The rest is left out to fit the size limit._\n");
    if (template_render(arena, template, document, most_bytes, text))
        return true;
    if (most_bytes < excuse.len ||
        !template_render(arena, &publisher->brief, document, most_bytes - excuse.len, text))
        return false;
    *text = format(arena, "%.*s%.*s", ARG(*text), ARG(excuse));
    return true;
}

static bool write_comment(Invocation *invocation, const Publisher *publisher,
                          const Document *document) {
    const PublishOptions *options = publisher->options;
    Arena *arena = &invocation->arena;
    Str marker = format(arena, "<!-- profsum:%s -->\n", options->comment_id), body;
    if (options->most_bytes < marker.len ||
        !render_to_fit(arena, publisher, &publisher->comment, document,
                       options->most_bytes - marker.len, &body))
        return FAIL(&invocation->error, "--max-bytes %zu leaves no room for the verdict",
                    options->most_bytes);
    output_file(invocation, options->comment,
                format(arena, "%.*s%.*s", ARG(marker), ARG(output_publishable(invocation, body))));
    return true;
}

// GitHub drops a step's whole summary if it is too long, with what others wrote in it.
static bool append_summary(Invocation *invocation, const Publisher *publisher,
                           const Document *document, const char *path) {
    Arena *arena = &invocation->arena;
    struct stat status;
    size_t used = stat(path, &status) == 0 ? (size_t)status.st_size : 0;
    const char *gap = used ? "\n\n" : ""; // ends an open line, and any HTML block that it is in
    used += strlen(gap);
    Str text;
    if (used >= GITHUB_SUMMARY_BYTES ||
        !render_to_fit(arena, publisher, &publisher->report, document, GITHUB_SUMMARY_BYTES - used,
                       &text))
        return false;
    PUSH(arena, &invocation->outcome.appends,
         (FileContent){path,
                       format(arena, "%s%.*s", gap, ARG(output_publishable(invocation, text)))});
    return true;
}

// Annotations go to standard error, which the runner reads too, so that the report can be piped.
static void write_for_github(Invocation *invocation, const Publisher *publisher,
                             const Document *document) {
    Arena *arena = &invocation->arena;
    Outcome *outcome = &invocation->outcome;
    const char *summary = environment("GITHUB_STEP_SUMMARY");
    const char *outputs = environment("GITHUB_OUTPUT");
    Text remarks = {.arena = arena};
    if (summary && !append_summary(invocation, publisher, document, summary))
        text_add(&remarks, S("::notice title=profsum::The step summary is full, so the report is "
                             "not in it\n"));
    text_add(&remarks, output_publishable(invocation, github_annotations(arena, document)));
    outcome->remarks = text_str(&remarks);
    if (outputs)
        PUSH(arena, &outcome->appends,
             (FileContent){
                 outputs,
                 output_publishable(invocation, github_outputs(arena, document, outcome->status))});
}

bool publish(Invocation *invocation, const Publisher *publisher, const Document *document) {
    const PublishOptions *options = publisher->options;
    OutputOptions output = options->output;
    if (options->template && !output.format)
        output.format = "markdown";
    if (options->junit)
        output_file(invocation, options->junit,
                    output_publishable(invocation, junit_report(&invocation->arena, document)));
    if (options->github)
        write_for_github(invocation, publisher, document);
    return (!options->comment || write_comment(invocation, publisher, document)) &&
           output_deliver(invocation, &output, document, &publisher->report);
}
