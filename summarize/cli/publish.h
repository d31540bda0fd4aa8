// The main report's outputs: its template, the pull-request comment, JUnit and GitHub Actions.
#pragma once

#include "summarize/cli/output.h"

typedef struct {
    OutputOptions output;
    const char *template, *comment, *comment_id, *comment_template, *junit, *source_url;
    size_t most_bytes;
    bool github;
} PublishOptions;

#define PUBLISH_DEFAULTS                                                                           \
    {                                                                                              \
        .output = OUTPUT_DEFAULTS, .comment_id = "default", .comment_template = "comment",         \
        .most_bytes = 65000                                                                        \
    }

extern const Flag PUBLISH_FLAGS[];

typedef struct {
    const PublishOptions *options;
    Template report, comment, brief;
    Str url_pattern; // for links to the source; may be empty
} Publisher;

// Checks the options and the templates, so that a mistake shows before the captures are read.
bool publisher_open(Invocation *invocation, const PublishOptions *options, Publisher *publisher);
// The outcome's status must be set.
bool publish(Invocation *invocation, const Publisher *publisher, const Document *document);
