// profsum rules
#include "classify/loader.h"
#include "summarize/cli/output.h"
#include "summarize/report/doubts.h"

// A pack's first line is a comment that says what it is for.
static bool list_packs(Invocation *invocation, const OutputOptions *options) {
    Document *document = output_document(invocation, options);
    Table *table = document_table(document, "packs", S(""), HEADINGS("Pack", "What it is for"));
    Json *list = json_add_array(document->json, "packs");
    Strs names = pack_names(&invocation->arena);
    EACH (const Str, name, names) {
        Str text = S("");
        pack_text(*name, &text);
        Str purpose = trim(str_from(take_until(&text, '\n'), 1));
        table_add(table, name_cell(*name));
        table_add(table, text_cell(purpose));
        Json *object = json_add_object(list, NULL);
        json_add_text(object, "name", *name);
        json_add_text(object, "purpose", purpose);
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
