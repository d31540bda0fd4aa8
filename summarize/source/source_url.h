// The address of a line of source, from --source-url.
#pragma once

#include "base/error.h"

// `given` is a repository's address, or has {path} and perhaps {commit} and {line}. Gives the
// latter form.
bool parse_source_url(Arena *arena, Str given, Str *pattern, Error *error);

// Holds no character that could end a link in Markdown or HTML. Empty if the pattern needs the
// commit and that is empty.
Str source_url(Arena *arena, Str pattern, Str commit, Str path, uint32_t line);
