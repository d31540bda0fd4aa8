// Turns a command's document into what it prints and the files it writes.
#pragma once

#include "summarize/cli/command.h"
#include "summarize/render/template.h"

typedef struct {
    const char *format; // of standard output; NULL for what suits it
    const char *markdown, *json, *html;
    size_t longest_name;
} OutputOptions;

#define OUTPUT_DEFAULTS                                                                            \
    { .longest_name = DEFAULT_LONGEST_NAME }

// --format, for commands that have no more formats than these; and the rest.
extern const Flag FORMAT_FLAGS[], OUTPUT_FLAGS[];

bool output_is(const OutputOptions *options, const char *format);

Document *output_document(Invocation *invocation, const OutputOptions *options);

// Only the main report has a `template`. Any other document is written in its own order.
bool output_deliver(Invocation *invocation, const OutputOptions *options, const Document *document,
                    const Template *template);

// A NULL path writes nothing, and "-" is standard output.
void output_file(Invocation *invocation, const char *path, Str bytes);

// The text without credentials and home directories, and with paths relative to the repository.
Str output_publishable(Invocation *invocation, Str text);
