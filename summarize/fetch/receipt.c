#include "summarize/fetch/receipt.h"

#include "summarize/cli/output.h"
#include "summarize/report/figures.h"

void fetch_announce(Fetch *fetch, const Answer *answer, const Input *input) {
    Text line = {.arena = fetch->receipt->arena};
    text_printf(&line, NAME ": %s", ARG(answer->source), input->kind->name);
    const Metric *metric = input->profile ? profile_default_metric(input->profile) : NULL;
    if (metric)
        text_printf(&line, ", %.*s", ARG(metric_phrase(line.arena, metric)));
    document_add(fetch->receipt, BLOCK_HEADLINE, "headline", text_cell(text_str(&line)));
    fetch->files = document_table(fetch->receipt, "files", S(""), HEADINGS("Saved", "Content"));
}

void fetch_save(Fetch *fetch, Str path, Str bytes, Str content) {
    output_file(fetch->invocation, str_copy(fetch->receipt->arena, path).data, bytes);
    table_add(fetch->files, name_cell(path));
    table_add(fetch->files, text_cell(content));
}
