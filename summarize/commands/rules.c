// profsum rules
#include "classify/loader.h"
#include "summarize/cli/output.h"
#include "summarize/report/doubts.h"

// A pack's first line is a comment that says what it is for.
static bool list_packs(Invocation *invocation, const OutputOptions *options) {
    Document *document = output_document(invocation, options);
    Table *table = document_listing(document, "packs", S(""), HEADINGS("Pack", "What it is for"));
    Strs names = pack_names(&invocation->arena);
    EACH (const Str, name, names) {
        Str text = S("");
        pack_text(*name, &text);
        Str purpose = trim(str_from(take_until(&text, '\n'), 1));
        table_put(table, "name", name_cell(*name));
        table_put(table, "purpose", text_cell(purpose));
    }
    report_doubts(document, (Doubts){0});
    return output_deliver(invocation, options, document, NULL);
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    if (!operands.len)
        return list_packs(invocation, given);
    Str name = operands.items[0];
    return pack_text(name, &invocation->outcome.output) ||
           FAIL(&invocation->error, "no pack is named " NAME "%.*s", ARG(name),
                ARG(did_you_mean(&invocation->arena, name, pack_names(&invocation->arena))));
}

const Command RULES_COMMAND = {
    .name = "rules",
    .operands = "[PACK]",
    .summary = "List the built-in rule packs, or print one",
    .examples = "profsum rules\n"
                "profsum rules auto > my.rules",
    .groups = {{FORMAT_FLAGS, 0}},
    .defaults = &(OutputOptions)OUTPUT_DEFAULTS,
    .options_size = sizeof(OutputOptions),
    .run = run,
};
