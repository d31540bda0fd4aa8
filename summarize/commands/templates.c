// profsum templates
#include "summarize/cli/output.h"
#include "summarize/report/doubts.h"
#include "summarize/report/summary.h"

static bool list_names(Invocation *invocation, const OutputOptions *options) {
    Arena *arena = &invocation->arena;
    Document *document = output_document(invocation, options);
    Strs names = builtin_template_names(arena);
    Json *templates = json_add_array(document->json, "templates");
    EACH (const Str, name, names)
        json_add_text(templates, NULL, *name);
    document_paragraph(document, "templates", "Built-in templates: %.*s.",
                       ARG(listed_names(arena, names)));
    Table *table = document_listing(document, "names", S(""), HEADINGS("Tag", "Inside", "Gives"));
    for (const TemplateName *name = SUMMARY_NAMES; name->name; name++) {
        table_add(table, name_cell(format(arena, "{{%s %s}}", NAME_TAGS[name->kind], name->name)));
        table_put(table, "inside", text_cell(str(name->scope)));
        table_put(table, "gives", text_cell(str(name->meaning)));
        json_add_text(table->object, "tag", str(NAME_TAGS[name->kind]));
        json_add_text(table->object, "name", str(name->name));
    }
    report_doubts(document, (Doubts){0});
    return output_deliver(invocation, options, document, NULL);
}

static bool run(Invocation *invocation, const void *given, Strs operands) {
    if (!operands.len)
        return list_names(invocation, given);
    Str name = operands.items[0];
    return builtin_template(name, &invocation->outcome.output) ||
           FAIL(&invocation->error, "no template is named " NAME "%.*s", ARG(name),
                ARG(did_you_mean(&invocation->arena, name,
                                 builtin_template_names(&invocation->arena))));
}

const Command TEMPLATES_COMMAND = {
    .name = "templates",
    .operands = "[TEMPLATE]",
    .summary = "List what templates can show, or print a built-in one",
    .examples = "profsum templates\n"
                "profsum templates report > my-report.md",
    .groups = {{FORMAT_FLAGS, 0}},
    .defaults = &(OutputOptions)OUTPUT_DEFAULTS,
    .options_size = sizeof(OutputOptions),
    .run = run,
};
